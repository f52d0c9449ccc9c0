#!/usr/bin/env python3
"""Counts the wins and draws that one player let slip in a record of Connect N or Konane games.

The judge is any command that reads lines of moves, run together if each is one character. It prints
each line again, followed by `win`, `draw`, `loss` or a signed score for the side to move.
"""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path

RESULTS = {"p1win": 1, "draw": 0, "p2win": -1}
VERDICTS = {"win": "1", "draw": "0", "loss": "-1"}

Line = tuple[str, ...]


def spell(line: Line) -> str:
    return ("" if all(len(move) == 1 for move in line) else " ").join(line) or "startpos"


def value_to_first_player(line: Line, answer: str) -> int:
    word = answer.split()[len(spell(line).split())]
    score = int(VERDICTS.get(word, word))
    return ((score > 0) - (score < 0)) * (-1 if len(line) % 2 else 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, nargs="+", metavar="RECORD")
    parser.add_argument("--player", required=True)
    parser.add_argument("--judge", required=True, metavar="COMMAND")
    arguments = parser.parse_args()

    entries = [json.loads(line) for path in arguments.records for line in path.open()]
    games = [entry for entry in entries if entry["type"] == "game"]
    # What each position is worth to the first player, and the moves that the player made.
    values = {tuple(game["moves"]): RESULTS[game["result"]] for game in games}
    steps = {
        (tuple(game["moves"][:ply]), tuple(game["moves"][: ply + 1]))
        for game in games
        for ply in range(game["opening_plies"], len(game["moves"]))
        if game[f"p{1 + ply % 2}"] == arguments.player
    }
    # The longest first, so that a judge that keeps its table gains from it.
    asked = sorted({line for step in steps for line in step} - values.keys(), key=len, reverse=True)
    questions = "".join(f"{spell(line)}\n" for line in asked)
    answers = subprocess.check_output(shlex.split(arguments.judge), input=questions, text=True)
    for line, answer in zip(asked, answers.splitlines(), strict=True):
        values[line] = value_to_first_player(line, answer)

    slips = sorted(after for before, after in steps if values[before] != values[after])
    for line in slips:
        print(f"slip: {spell(line)}")
    print(f"{len(games)} games, {len(steps)} different moves, {len(slips)} slips")
    sys.exit(1 if slips else 0)


if __name__ == "__main__":
    main()
