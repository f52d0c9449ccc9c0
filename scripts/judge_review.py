#!/usr/bin/env python3
"""Compares the marks of `analyse --review` with the solver, in games between various levels.

A mark is right if its move changes the exact result, and its better move keeps that result.
"""

import argparse
import json
import subprocess
import time
from collections import Counter
from typing import Any

#: The time for a whole game, as in the browser.
GAME_MS = 9000


def objects(command: str, text: str = "") -> list[Any]:
    output = subprocess.check_output(command.split(), input=text, text=True)
    return [json.loads(line) for line in output.splitlines()]


def games(spec: str, count: int) -> list[list[str]]:
    levels = " ".join(f"--engine name=level-{it} level={it}" for it in [1, 3, 5, 7, 9])
    flags = f"--games {2 * -(-count // 20)} --nodes 200000 --openings none --seed 1 --out -"
    record = objects(f"sowstone-referee match --game {spec} {flags} {levels}")
    return [game["moves"] for game in record[1 : count + 1]]


def judge(spec: str, moves: list[str], counts: Counter[str]) -> float:
    """Counts the game's marks, and returns the seconds that its review took."""
    started, movetime = time.monotonic(), min(2000, GAME_MS // len(moves))
    command = f"sowstone analyse --game {spec} --review --json --movetime {movetime}"
    review = objects(command, " ".join(moves))
    seconds = time.monotonic() - started
    # From the last position to the first, so that each solve helps the next.
    asked = [(ply, ply["played"]) for ply in review[::-1]]
    asked += [(ply, ply["better"]) for ply in review if ply["better"]]
    lines = [f"startpos moves {' '.join([*moves[: ply['ply'] - 1], it])}" for ply, it in asked]
    solve = f"sowstone solve --game {spec} --weak --json --hash 256"
    *solved, start = objects(solve, "\n".join([*lines, "startpos"]))
    after = {}
    for (ply, move), child in zip(asked, solved, strict=True):
        sign = ["loss", "draw", "win"].index(child["value"]) - 1
        after[ply["ply"], move] = sign if child["fen"][-1] == ply["fen"][-1] else -sign
    before = ["loss", "draw", "win"].index(start["value"]) - 1
    for ply, following in zip(review, [*review[1:], review[-1]], strict=True):
        result = after[ply["ply"], ply["played"]]
        counts["moves"] += 1
        counts["that change the result"] += result != before
        counts["missed"] += result != before and not ply["grade"]
        counts["falsely marked"] += result == before and bool(ply["grade"])
        counts["wrong better moves"] += after.get((ply["ply"], ply["better"]), before) != before
        before = result if following["side"] == ply["side"] else -result
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", help="a spec without +swap, small enough to solve")
    parser.add_argument("--games", type=int, default=100)
    arguments, counts = parser.parse_args(), Counter[str]()
    times = [judge(arguments.game, it, counts) for it in games(arguments.game, arguments.games)]
    print(", ".join(f"{count} {what}" for what, count in counts.items()))
    print(f"{sum(times) / len(times):.1f} s a game, and {max(times):.1f} s at most")


if __name__ == "__main__":
    main()
