"""Many games at once, for reinforcement learning."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from sowstone import _native
from sowstone._native import Board

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Step(NamedTuple):
    """New arrays with a row for each game. A game that has ended has already begun again."""

    #: The position, as the player to move sees it.
    observations: NDArray[np.int16]
    #: 1 for each legal action.
    masks: NDArray[np.int8]
    #: For the player who has just moved: 1 if that won the game, -1 if it lost, and otherwise 0.
    rewards: NDArray[np.float32]
    #: Whether that move ended the game.
    done: NDArray[np.bool_]
    #: The player to move, 0 or 1.
    turns: NDArray[np.int8]


class Batch:
    """`size` games that are stepped together in Rust. `seed` is for `random_actions`."""

    def __init__(self, game: str, size: int, seed: int | None = None) -> None:
        self._games = _native.Batch(Board(game), size, seed)
        self._game, self._size = game, size

    def reset(self) -> Step:
        """Begins every game again."""
        return Step(*self._games.reset())

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action in each game. If any is illegal, none is played."""
        return Step(*self._games.step(actions))

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, each as likely as any other."""
        return self._games.random_actions()

    def board(self, index: int) -> Board:
        """The position of one game, without its history."""
        return Board(self._game, f"fen {self._games.fen(index)}")

    def __len__(self) -> int:
        return self._size
