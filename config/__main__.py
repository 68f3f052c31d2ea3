"""Runs the `parlour` command as `python -m config`."""

from config.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
