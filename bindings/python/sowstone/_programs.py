"""The three programs. Run as a script, this file is the referee's built-in engine."""

import os
import signal
import sys

if __name__ == "__main__":
    # The referee starts many engines, and the rest of the package would only delay each.
    sys.path.append(os.path.dirname(__file__))
    _native = __import__("_native")
else:
    from sowstone import _native

# Isolated, so that neither the environment nor a student's folder can replace a module.
_native.set_own_command([sys.executable or "python3", "-I", "-S", os.path.abspath(__file__)])


def _run(name: str) -> None:
    # Python's own handler would only set a flag that nothing reads until the program has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_program([name, *sys.argv[1:]]))


def engine() -> None:
    _run("sowstone")


def referee() -> None:
    _run("sowstone-referee")


def lab() -> None:
    _run("sowstone-lab")


if __name__ == "__main__":
    engine()
