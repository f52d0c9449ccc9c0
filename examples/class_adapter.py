"""Enters a student's class, which is given a board and returns a move.

    cmd=python3 arg=/path/to/class_adapter.py arg=player.py arg=Player arg=getMove proto=line

The method is called with as many of `board, side, moves, seconds` as it takes:

    board    Konane and Connect N: a list of rows from the top, each a list of "x", "o" and ".".
             Sowing games: a list of South's pits and North's, then South's store and North's.
    side     "x" or "o"; "S" or "N"
    moves    the legal moves, as the referee writes them
    seconds  the time for this move

It returns one of `moves`, or in its own terms, all counted from 0: a column of Connect N, one of
its own pits, or for Konane `(row, column)` to remove and `(row, column, row, column)` to jump.
Whatever it prints goes to stderr. Change `read_board` and `write_move` to suit another course.
"""

import inspect
import os
import re
import runpy
import sys
from numbers import Integral
from pathlib import Path
from typing import Any

Board = list[list[str]] | list[int]


def read_board(fen: str) -> tuple[Board, str]:
    if "-" in fen:
        counts, side, _ = re.split("-([SN])", fen)
        return [int(count) for count in counts.split("-")], side
    rows, side = fen.split()[:2]
    rows = re.sub(r"\d+", lambda run: "." * int(run[0]), rows)
    return [list(row) for row in rows.split("/")], side


def write_move(move: Any, fen: str) -> str:
    """Anything unexpected is passed on as it is, for the referee to refuse and report."""
    board, side = read_board(fen)
    if isinstance(move, Integral) and side in "SN":
        return dict(enumerate("ABCDEFGH" if side == "S" else "abcdefgh")).get(int(move), str(move))
    if isinstance(move, Integral):
        return str(int(move) + 1)
    if isinstance(move, tuple | list) and all(isinstance(part, Integral) for part in move):
        squares = dict.fromkeys(zip(move[::2], move[1::2], strict=False))
        return "".join(f"{chr(97 + column)}{len(board) - row}" for row, column in squares) or "()"
    return " ".join(str(move).split()) or repr(move)


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    path, class_name, method_name = sys.argv[1:]
    # The referee's pipes move out of the student's reach, even that of C code and subprocesses.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    sys.path[0] = str(Path(path).resolve().parent)
    get_move = getattr(runpy.run_path(path)[class_name](), method_name)
    wanted = len(inspect.signature(get_move).parameters)
    for line in requests:
        fen, moves, milliseconds = line.rstrip("\n").split("\t")
        arguments = [*read_board(fen), moves.split(), int(milliseconds) / 1000]
        print(write_move(get_move(*arguments[:wanted]), fen), file=answers, flush=True)


if __name__ == "__main__":
    main()
