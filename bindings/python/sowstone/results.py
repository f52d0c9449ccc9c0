"""What searches return. Every score is for the side that is to move."""

import math
from dataclasses import dataclass
from typing import Any, Literal

Verdict = Literal["win", "draw", "loss"]


def _score(cp: float | None, mate: int | None) -> float | None:
    return cp if mate is None else math.copysign(math.inf, mate)


@dataclass(frozen=True)
class SearchResult:
    """The move that a search chose, and the work that it took."""

    best: str
    #: The estimate, or an infinity if there is a `mate`. An agent that does not search has none.
    score: float | None
    #: The plies to a win, or minus those to a loss.
    mate: int | None
    proven: Verdict | None
    #: The principal variation: `best`, and the play that is expected after it.
    pv: list[str]
    depth: int | None
    nodes: int
    #: The leaves that were scored, finished games included.
    evals: int
    cutoffs: int
    #: The mean number of legal moves at the nodes that were expanded.
    branching: float

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> "SearchResult":
        return cls(best=fields["pv"][0], score=_score(fields.pop("cp"), fields["mate"]), **fields)


@dataclass(frozen=True)
class MoveScore:
    """What one move is worth to its player."""

    move: str
    #: The estimate, unless there is a `mate`.
    cp: int | None
    mate: int | None
    proven: Verdict | None
    #: The share of the points that the player can expect, from 0 to 1.
    chance: float
    pv: list[str]

    @property
    def score(self) -> float | None:
        """The estimate, or an infinity if there is a `mate`."""
        return _score(self.cp, self.mate)


@dataclass(frozen=True)
class Analysis:
    """The score of every legal move, the best first, and the search's counters."""

    scores: list[MoveScore]
    depth: int
    nodes: int
    evals: int
    cutoffs: int
    branching: float | None


@dataclass(frozen=True)
class ReviewedMove(Analysis):
    """One move of a game, with the analysis of the position in which it was played."""

    #: Its place in the game, from 1.
    ply: int
    side: Literal["first", "second"]
    fen: str
    played: str
    grade: Literal["mistake", "blunder"] | None
    #: The best move, if the one that was played has a grade.
    better: str | None
    #: "win", "draw" or "loss" for that side before and after the move, where that is proven.
    before: Literal["win", "draw", "loss"] | None
    after: Literal["win", "draw", "loss"] | None
