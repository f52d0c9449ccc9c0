"""Training data as arrays."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from sowstone import _native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class TrainingData(NamedTuple):
    """The labelled positions of a file. Each array has a row for each position."""

    game: str
    #: The position as the side to move sees it, as from `Board.observation`.
    observations: NDArray[np.int16]
    #: The points that the side to move can expect, from 0 for a loss to 1 for a win.
    labels: NDArray[np.float32]
    #: The labels blended with those that follow, which is what `sowstone-lab train` learns.
    targets: NDArray[np.float32]
    #: Whether the label is exact.
    proven: NDArray[np.bool_]
    #: The number of the position's game in the file, from 0.
    games: NDArray[np.int64]


def read_training_data(path: str | os.PathLike[str]) -> TrainingData:
    """Reads a file that `sowstone-lab self-play` has written, or any other in its format."""
    return TrainingData(*_native.read_training_data(path))
