#!/usr/bin/env python3
"""The speed of `bench` in two builds of Sowstone, which take turns on each game.

It fails if they search different nodes, since their speeds could then not be compared.
"""

import argparse
import statistics
import subprocess
import sys


def bench(program: str, *flags: str) -> dict[str, tuple[int, float]]:
    """The nodes and the seconds of each game."""
    lines = subprocess.check_output([program, "bench", *flags], text=True).splitlines()
    rows = [line.split() for line in lines[1:-1]]
    return {game: (int(nodes), int(nodes) / int(nps)) for game, nodes, nps, *_ in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", help="the path of one `sowstone`")
    parser.add_argument("new", help="the path of the other")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--game", action="append", help="default: all that `bench` has")
    arguments = parser.parse_args()

    print(f"{'game':<20}{'nodes':>12}  new speed / old speed")
    all_nodes, totals = 0, [0.0, 0.0]
    for game in arguments.game or bench(arguments.new):
        times: list[list[float]] = [[], []]
        counts = set()
        for _ in range(arguments.rounds):
            for program, seconds in zip([arguments.old, arguments.new], times, strict=True):
                [(nodes, spent)] = bench(program, "--game", game).values()
                counts.add(nodes)
                seconds.append(spent)
        if len(counts) > 1:
            sys.exit(f"{game}: the node counts differ: {sorted(counts)}")
        old, new = map(statistics.median, times)
        all_nodes, totals = all_nodes + nodes, [totals[0] + old, totals[1] + new]
        print(f"{game:<20}{nodes:>12}  {old / new:.3f}", flush=True)
    print(f"{'all':<20}{all_nodes:>12}  {totals[0] / totals[1]:.3f}")


if __name__ == "__main__":
    main()
