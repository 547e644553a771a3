"""The only code that writes. Pages, the API, tasks and commands all call these."""
