"""Installs Parlour into .venv/ and starts it, on any system and without make: `python start.py --lan`.

The arguments go to `parlour serve`. This file must run on an old Python too, so that it can ask for a newer one.
"""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PINS = ROOT / "requirements" / "run.txt"
OLDEST_PYTHON = (3, 11)


def python_of(venv: Path) -> str:
    return str(venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def has_pip(venv: Path) -> bool:
    """False too for the half-made environment that `venv` leaves when it fails."""
    with contextlib.suppress(OSError):
        return subprocess.call([python_of(venv), "-c", "import pip"], stderr=subprocess.DEVNULL) == 0
    return False


def create(venv: Path) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Parlour needs Python 3.11 or later. Name one: python3.12 start.py, or make run PYTHON=python3.12")
    if subprocess.call([sys.executable, "-m", "venv", str(venv)]) != 0:
        sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv and try again.")


def install(folder: str = ".venv") -> Path:
    """Returns the environment, having made it or brought it up to date with the pins."""
    venv = ROOT / folder
    installed = venv / ".run"
    if installed.exists() and installed.stat().st_mtime >= PINS.stat().st_mtime:
        return venv
    if not has_pip(venv):
        create(venv)
    print(f"Installing what Parlour needs into {folder}. This takes a minute, once.", flush=True)
    pip = [python_of(venv), "-m", "pip", "--disable-pip-version-check", "install", "--quiet"]
    if subprocess.call([*pip, "-r", str(PINS)]) or subprocess.call([*pip, "--no-deps", "--editable", str(ROOT)]):
        sys.exit("The installation failed, for the reason above. Run this again to go on with it.")
    installed.touch()
    return venv


def main() -> int:
    python = python_of(install())
    command = [python, "-m", "config", "serve", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(python, command)
    # Windows cannot replace a process. Ctrl-C reaches the server too, and this waits for it to stop.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
