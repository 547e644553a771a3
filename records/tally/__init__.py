"""Counts from detectors' own result files.

`mapping`, `limits` and `suggestions` are safe to import anywhere. `engine` and `survey` load
polars, whose threads do not survive a fork: import them inside the process that does the work.
"""
