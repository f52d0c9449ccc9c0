"""One line of progress on stderr, which works in a terminal and in a notebook."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Report = Callable[[int, int | None], object]
#: True to show progress, False to hide it, or a function of the count so far and the total.
Progress = bool | Report

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LINES = 0.25


@contextmanager
def reporter(progress: Progress, unit: str) -> Iterator[Report]:
    """Work that is quick shows nothing."""
    if callable(progress):
        yield progress
        return
    due, width = time.monotonic() + _QUIET_SECONDS, 0

    def report(done: int, total: int | None) -> None:
        nonlocal due, width
        if progress and sys.stderr and time.monotonic() >= due:
            line = f"{done} of {total} {unit}" if total else f"{done} {unit}"
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            due, width = time.monotonic() + _SECONDS_BETWEEN_LINES, len(line)

    try:
        yield report
    finally:
        if width:
            print(f"\r{' ' * width}\r", end="", file=sys.stderr, flush=True)
