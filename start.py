"""Installs Parlour into .venv/ and starts it, on any system and without make: `python start.py --lan`.

The arguments go to `parlour serve`. This file must run on an old Python too, so that it can ask for a newer one.
"""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PINS = ROOT / "requirements" / "run.txt"
MODEL_PINS = ROOT / "requirements" / "model.txt"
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
    """Returns the environment, having made it or brought it up to date with the pins and the version."""
    venv = ROOT / folder
    installed = venv / ".run"
    changed = max(path.stat().st_mtime for path in (PINS, ROOT / "pyproject.toml"))
    if installed.exists() and installed.stat().st_mtime >= changed:
        return venv
    if not has_pip(venv):
        create(venv)
    print(f"Installing what Parlour needs into {folder}. This takes a minute, once.", flush=True)
    pip = [python_of(venv), "-m", "pip", "--disable-pip-version-check", "install", "--quiet"]
    if subprocess.call([*pip, "-r", str(PINS)]) or subprocess.call([*pip, "--no-deps", "--editable", str(ROOT)]):
        sys.exit("The installation failed, for the reason above. Run this again to go on with it.")
    if subprocess.call([*pip, "--only-binary", ":all:", "-r", str(MODEL_PINS)], stderr=subprocess.DEVNULL):
        print("ONNX Runtime could not be installed here, so cards will be compared by spelling.", flush=True)
    installed.touch()
    return venv


def fetch_model(folder: str, arguments: "list[str]") -> None:
    """Downloads the model to the data folder that these arguments name. Parlour starts without it if that fails."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--data", nargs="?")
    parser.add_argument("-h", "--help", action="store_true")
    known = parser.parse_known_args(arguments)[0]
    if not known.help:
        command = [python_of(ROOT / folder), "-m", "config", "model", *(["--data", known.data] if known.data else [])]
        subprocess.call(command)


def main() -> int:
    python = python_of(install())
    fetch_model(".venv", sys.argv[1:])
    command = [python, "-m", "config", "serve", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(python, command)
    # Windows cannot replace a process. Ctrl-C reaches the server too, and this waits for it to stop.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
