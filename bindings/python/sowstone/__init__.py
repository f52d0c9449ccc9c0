"""An engine, a solver and a referee for Konane, Connect N, Oware, Awari, Bohnenspiel and Kalah.

>>> import sowstone
>>> board = sowstone.Board("connect4", "4453")
>>> sowstone.Solver().solve(board).value
-2
"""

from typing import TYPE_CHECKING

from sowstone._native import VERSION, Board, SowstoneError
from sowstone.batch import Batch, Step
from sowstone.bots import kaggle_bot, run_bot
from sowstone.engine import Engine
from sowstone.records import Record, read_record
from sowstone.referee import Match, Program, Standing, match
from sowstone.results import Analysis, MoveScore, ReviewedMove, SearchResult
from sowstone.solver import Sample, Solution, Solver
from sowstone.textbook import alphabeta, minimax
from sowstone.training import TrainingData, read_training_data

if TYPE_CHECKING:
    from sowstone.environment import Environment

__version__ = VERSION
__all__ = [
    "Analysis",
    "Batch",
    "Board",
    "Engine",
    "Match",
    "MoveScore",
    "Program",
    "Record",
    "ReviewedMove",
    "Sample",
    "SearchResult",
    "Solution",
    "Solver",
    "SowstoneError",
    "Standing",
    "Step",
    "TrainingData",
    "alphabeta",
    "env",
    "kaggle_bot",
    "match",
    "minimax",
    "read_record",
    "read_training_data",
    "run_bot",
]


def env(game: str, render_mode: str | None = None) -> "Environment":
    """A PettingZoo environment for the game. It needs the package `pettingzoo`."""
    try:
        from sowstone.environment import Environment
    except ModuleNotFoundError as missing:
        raise ModuleNotFoundError(
            "sowstone.env needs PettingZoo: pip install pettingzoo"
        ) from missing
    return Environment(game, render_mode)
