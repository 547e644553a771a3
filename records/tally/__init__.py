"""Counts from detectors' own result files.

`mapping`, `feedback`, `limits` and `suggestions` are safe to import anywhere. The rest load
polars, whose threads do not survive a fork: import them inside the process that does the work.
"""
