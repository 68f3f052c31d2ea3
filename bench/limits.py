"""Each file past a limit is refused within two seconds of processor time, by a reader that may have 512 MB."""

import resource

from decks.core import subprocesses
from decks.formats.reading import read
from decks.pack import PackError
from tests.support.oversized_files import FILES

SECONDS = 2


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> bool:
    passed = True
    for name, (make, reason) in FILES.items():
        data, before, answer = make(), children_cpu_seconds(), "accepted"
        try:
            subprocesses.run(read, data, name=name, megabytes=512)
        except PackError as error:
            answer = str(error)
        seconds = children_cpu_seconds() - before
        met = reason in answer and seconds <= SECONDS
        print(f"{'ok  ' if met else 'FAIL'} {name:30} {seconds:5.2f} s  {answer}")
        passed &= met
    return passed
