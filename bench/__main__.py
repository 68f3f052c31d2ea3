"""`python -m bench [NAME ...]` runs the named benchmarks, or all, and fails if any misses its target."""

import importlib
import subprocess
import sys
from pathlib import Path


def main(names: list[str]) -> int:
    if len(names) == 1:
        return 0 if importlib.import_module(f"bench.{names[0]}").main() else 1
    found = [path.stem for path in sorted(Path(__file__).parent.glob("[a-z]*.py")) if "\ndef main(" in path.read_text()]
    # A process each, so that none inherits another's data or memory.
    return max(subprocess.call([sys.executable, "-m", "bench", name]) for name in names or found)


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
