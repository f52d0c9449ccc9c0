#!/usr/bin/env python3
"""Nodes a second of `best` and of a peer, on the same positions and in the same run.

The peer is any command that takes the milliseconds for each position as its last argument, reads
one `FEN<TAB>MOVES` line for each position, and ends its output with `N nodes M nps`.
"""

import argparse
import os
import random
import shlex
import statistics
import subprocess

SOWSTONE = os.environ.get("SOWSTONE", "sowstone")


def ask(game: str, commands: str) -> list[list[str]]:
    output = subprocess.check_output([SOWSTONE, "--game", game], input=commands, text=True)
    return [line.split() for line in output.splitlines()]


def random_position(game: str, plies: int, choices: random.Random) -> tuple[str, str]:
    """A position's FEN, and the moves that lead to it."""
    moves = ""
    for _ in range(plies):
        legal = ask(game, f"position startpos moves {moves}\nquery moves")[0][1:]
        moves = f"{moves} {choices.choice(legal)}".strip()
    return " ".join(ask(game, f"position startpos moves {moves}\nquery fen")[0][1:]), moves


def own_speed(game: str, positions: list[tuple[str, str]], millis: int) -> float:
    nodes = spent = 0
    for _, moves in positions:
        lines = ask(game, f"isready\nposition startpos moves {moves}\ngo movetime {millis}")
        last = [words for words in lines if "nps" in words][-1]
        nodes += int(last[last.index("nodes") + 1])
        spent += int(last[last.index("time") + 1])
    return 1000 * nodes / max(spent, 1)


def peer_speed(command: str, positions: list[tuple[str, str]], millis: int) -> float:
    lines = "".join(f"{fen}\t{moves}\n" for fen, moves in positions)
    output = subprocess.check_output([*shlex.split(command), str(millis)], input=lines, text=True)
    return float(output.split()[-2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--peer", help="the peer's command")
    parser.add_argument("--movetime", type=int, default=1000, metavar="MS")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--plies", type=int, nargs="+", default=[4, 6, 8, 10, 12, 14, 16, 18])
    arguments = parser.parse_args()

    choices = random.Random(1)
    positions = [random_position(arguments.game, plies, choices) for plies in arguments.plies]
    own, peer = [], []
    for _ in range(arguments.rounds):
        own.append(own_speed(arguments.game, positions, arguments.movetime))
        if arguments.peer:
            peer.append(peer_speed(arguments.peer, positions, arguments.movetime))
    print(f"sowstone {statistics.median(own):.0f} nps")
    if peer:
        ratios = sorted(ours / theirs for ours, theirs in zip(own, peer, strict=True))
        print(f"peer {statistics.median(peer):.0f} nps")
        print(f"ratio {statistics.median(ratios):.1f} ({ratios[0]:.1f} to {ratios[-1]:.1f})")


if __name__ == "__main__":
    main()
