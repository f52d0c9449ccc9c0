"""The solver."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from sowstone import _native
from sowstone._native import Board, SowstoneError
from sowstone._progress import Progress, reporter
from sowstone.results import Verdict

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Value = int | Verdict | None


@dataclass(frozen=True)
class Solution:
    """The value of a position under perfect play, for the side to move.

    In Connect N it is 0 for a draw, and otherwise higher the sooner the win. In a sowing game it is
    the net seeds that are still to be won. In Konane, and for a weak solution, it is "win", "draw"
    or "loss". It is None if the time limit came first.
    """

    value: Value
    #: The value of each legal move, if `all_moves` asked for them.
    moves: dict[str, Value]
    nodes: int
    seconds: float


class Sample(NamedTuple):
    """Positions of a sowing game with their exact values."""

    #: A row for each position: the pits of the side to move, and then the other side's.
    pits: NDArray[np.int16]
    #: The net seeds that the side to move will still win.
    values: NDArray[np.int16]


class Solver:
    """Finds exact values, in this process. It releases the GIL, and Ctrl-C ends it.

    By default `solve` uses one thread, and `solve_many` one for each core. `hash` is the megabytes
    of a transposition table, `book` says whether to look up solved openings, and `tables` is a
    folder of endgame tables to use in place of the cache.
    """

    def __init__(
        self,
        threads: int | None = None,
        hash: int = 64,
        book: bool = True,
        tables: str | os.PathLike[str] | None = None,
    ) -> None:
        self._arguments = (threads, hash, book, tables)
        self._solver = _native.Solver(*self._arguments)

    def solve(
        self,
        board: Board,
        *,
        weak: bool = False,
        all_moves: bool = False,
        time_limit: float | None = None,
    ) -> Solution:
        """Solves a position. `weak` asks only who wins, and `time_limit` is in seconds."""
        return Solution(*self._solver.solve(board, (weak, all_moves, time_limit)))

    def solve_many(
        self,
        game: str,
        lines: Iterable[str | Board],
        *,
        weak: bool = False,
        all_moves: bool = False,
        time_limit: float | None = None,
        progress: Progress = True,
    ) -> list[Solution]:
        """Solves position lines or boards, and returns their solutions in order.

        Each thread takes whole positions, and has a table of `hash` megabytes to itself. The time
        limit is for each position. `progress` may be False, or a function of the count so far and
        the total.
        """
        if isinstance(lines, str):
            raise SowstoneError("solve_many takes a list of position lines, not one string")
        rules = Board(game)
        texts = [_line(rules, position) for position in lines]
        with reporter(progress, "positions") as report:
            question = (weak, all_moves, time_limit)
            solved = self._solver.solve_many(
                rules, texts, question, lambda done: report(done, len(texts))
            )
            report(len(texts), len(texts))
        return [Solution(*fields) for fields in solved]

    def sample(self, game: str, count: int, *, seeds: int = 12, seed: int | None = None) -> Sample:
        """Draws positions that have `seeds` seeds on the board from the endgame tables.

        Each position is as likely as any other. Small tables are built if they are missing.
        """
        return Sample(*self._solver.sample(Board(game), seeds, count, seed))

    def __reduce__(self) -> tuple[type[Solver], tuple[object, ...]]:
        return Solver, self._arguments


def _line(rules: Board, position: str | Board) -> str:
    if not isinstance(position, Board):
        return position
    if position.game != rules.game:
        raise SowstoneError(f"{position!r} is no board of {rules.game}")
    return position.line()
