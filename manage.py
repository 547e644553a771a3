#!/usr/bin/env python
"""The same as the `dnwm` command."""

from dnwm.cli import main

if __name__ == "__main__":
    main()
