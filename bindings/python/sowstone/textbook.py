"""Minimax and alpha-beta as in Russell and Norvig, with an evaluation of your own."""

from collections.abc import Callable

from sowstone import _native
from sowstone._native import Board
from sowstone.engine import Engine
from sowstone.results import SearchResult

Evaluation = Callable[[Board], float] | str


def minimax(board: Board, depth: int, evaluate: Evaluation = "builtin") -> SearchResult:
    """Searches every line to `depth` plies.

    `evaluate(board)` gives any number, which is higher the better the board is for the player who
    is to move on it, `board.turn`. It is not called for a finished game: a win outranks every
    number, a quicker win a slower one, and a draw is 0. `evaluate` may also be the name of a
    built-in or published evaluation, or the path of a weights file.

    Moves are tried in the order of `legal_moves`, and the first of equal moves is the best.
    """
    return _search("minimax", board, depth, evaluate)


def alphabeta(board: Board, depth: int, evaluate: Evaluation = "builtin") -> SearchResult:
    """Finds the same move and score as `minimax`, and skips the lines that cannot matter."""
    return _search("alphabeta", board, depth, evaluate)


def _search(agent: str, board: Board, depth: int, evaluate: Evaluation) -> SearchResult:
    if not callable(evaluate):
        return Engine(agent=agent, eval=evaluate).search(board, depth)
    fields, estimate = _native.textbook_search(board, depth, agent == "alphabeta", evaluate)
    return SearchResult._of(fields | {"cp": estimate})
