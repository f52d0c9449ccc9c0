#!/usr/bin/env python3
"""Search times of `sowstone solve` and of peers, on the same positions and in the same run.

Each FILE has one `MOVES SCORE` line for each position. A peer is any command that reads such lines,
solves each with an empty table, and prints `MOVES SCORE NODES MICROSECONDS` for it. The solvers
take turns every few lines, so that a change in the machine's speed hits all alike.
"""

import argparse
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SOWSTONE = os.environ.get("SOWSTONE", "sowstone")
LINES_A_TURN = 10


@dataclass
class Work:
    nodes: int = 0
    microseconds: float = 0


def solve(name: str, command: list[str], lines: list[str], work: Work) -> None:
    output = subprocess.check_output(command, input="\n".join(lines) + "\n", text=True)
    for line, answer in zip(lines, output.splitlines(), strict=True):
        *solution, nodes, microseconds = answer.split()
        if solution != line.split():
            sys.exit(f"{name} answered '{answer}' to '{line}'")
        work.nodes += int(nodes)
        work.microseconds += float(microseconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--peer", nargs=2, action="append", default=[], metavar=("NAME", "COMMAND"))
    parser.add_argument("--game", default="connect4")
    parser.add_argument("--lines", type=int, default=100, help="of each file, from its start")
    parser.add_argument("--hash", default="64", metavar="MB")
    arguments = parser.parse_args()

    flags = ["--game", arguments.game, "--hash", arguments.hash, "--no-book", "--cold", "--stats"]
    solvers = {"sowstone": [SOWSTONE, "solve", *flags]}
    solvers |= {name: shlex.split(command) for name, command in arguments.peer}
    print(f"{'set':<16}{'solver':<18}{'mean ms':>12}{'mean nodes':>12}{'ratio':>8}")
    for file in arguments.files:
        lines = file.read_text().splitlines()[: arguments.lines]
        works = {name: Work() for name in solvers}
        for start in range(0, len(lines), LINES_A_TURN):
            for name, command in solvers.items():
                solve(name, command, lines[start : start + LINES_A_TURN], works[name])
        for name, work in works.items():
            millis, nodes = work.microseconds / len(lines) / 1000, work.nodes // len(lines)
            ratio = work.microseconds / max(works["sowstone"].microseconds, 1)
            print(f"{file.stem:<16}{name:<18}{millis:>12.4f}{nodes:>12}{ratio:>8.2f}", flush=True)


if __name__ == "__main__":
    main()
