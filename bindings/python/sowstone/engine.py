"""The engine."""

import os
from collections.abc import Callable, Iterable
from typing import Any

from sowstone import _native
from sowstone._native import Board
from sowstone.results import Analysis, MoveScore, ReviewedMove, SearchResult

Option = str | int | bool | os.PathLike[str]


def word(value: object) -> str:
    """A value as the protocol and the command line write it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _keyword(name: str) -> str:
    return name.replace("_", "").replace(" ", "").lower()


def _with_scores(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {"scores": [MoveScore(**score) for score in fields["scores"]]}


class Engine:
    """Chooses moves in any game, in this process.

    The keywords are the protocol's options, in Python's spelling: `level=3`, `agent="alphabeta"`,
    `eval="terms"`, `threads=2`, `hash=256`, `own_book=True` and so on. `elo=1500` sets both
    `UCI_LimitStrength` and `UCI_Elo`. `depth`, `nodes` and `movetime`, in milliseconds, are the
    limits of each search that names none of its own. With no limit at all, a search takes one
    second.

    A search releases the GIL, and Ctrl-C ends it. The engine remembers what it has searched until
    `new_game`.
    """

    def __init__(
        self,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        movetime: int | None = None,
        **options: Option,
    ) -> None:
        self._engine = _native.Engine()
        self._limits = (depth, nodes, movetime)
        self._options: dict[str, str] = {}
        self.configure(**options)

    def configure(self, **options: Option) -> None:
        """Sets more options."""
        names = {_keyword(name): name for name in self._engine.option_names()}
        if "elo" in options:
            options |= {"uci_limit_strength": True, "uci_elo": options.pop("elo")}
        for keyword, value in options.items():
            name = names.get(_keyword(keyword), keyword)
            self._engine.set_option(name, word(value))
            self._options[name] = word(value)

    def search(
        self,
        board: Board,
        depth: int | None = None,
        *,
        nodes: int | None = None,
        movetime: int | None = None,
        moves: Iterable[str] = (),
        on_depth: Callable[[SearchResult], object] | None = None,
    ) -> SearchResult:
        """Chooses a move, among `moves` if any are given.

        `on_depth` gets the result so far after each depth, with `nodes` as its only counter.
        """
        tell = (lambda fields: on_depth(SearchResult._of(fields))) if on_depth else None
        listed = moves if isinstance(moves, str) else " ".join(moves)
        return SearchResult._of(
            self._engine.search(board, self._limit(depth, nodes, movetime), listed, tell)
        )

    def analyse(
        self,
        board: Board,
        depth: int | None = None,
        *,
        nodes: int | None = None,
        movetime: int | None = None,
    ) -> Analysis:
        """Scores every legal move."""
        return Analysis(
            **_with_scores(self._engine.analyse(board, self._limit(depth, nodes, movetime)))
        )

    def review(
        self,
        board: Board,
        depth: int | None = None,
        *,
        nodes: int | None = None,
        movetime: int | None = None,
    ) -> list[ReviewedMove]:
        """Grades each move that has been played on the board. The limit is for each position."""
        plies = self._engine.review(board, self._limit(depth, nodes, movetime))
        return [ReviewedMove(**_with_scores(ply)) for ply in plies]

    def evaluate(self, board: Board) -> int | None:
        """The static evaluation for the side to move, or None if the game is over."""
        return self._engine.evaluate(board)

    def new_game(self) -> None:
        """Forgets all earlier searches."""
        self._engine.new_game()

    def stop(self) -> None:
        """Makes the search that another thread is running return what it has found so far."""
        self._engine.stop()

    def _limit(
        self, depth: int | None, nodes: int | None, movetime: int | None
    ) -> tuple[int | None, int | None, int | None]:
        given = (depth, nodes, movetime)
        return self._limits if given == (None, None, None) else given

    def _own_limits(self) -> dict[str, int]:
        limits = zip(["depth", "nodes", "movetime"], self._limits, strict=True)
        return {name: limit for name, limit in limits if limit is not None}

    def _keywords(self) -> dict[str, Any]:
        return {
            name.replace(" ", "").lower(): value for name, value in self._options.items()
        } | self._own_limits()

    def __getstate__(self) -> dict[str, Any]:
        # A state that is empty would not be passed to `__setstate__`.
        return {"depth": None} | self._keywords()

    def __setstate__(self, keywords: dict[str, Any]) -> None:
        Engine.__init__(self, **keywords)

    def __repr__(self) -> str:
        return (
            f"Engine({', '.join(f'{name}={value!r}' for name, value in self._keywords().items())})"
        )
