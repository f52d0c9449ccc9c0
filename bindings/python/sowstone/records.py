"""The referee's records as rows."""

import os
from typing import Any, NamedTuple

from sowstone import _native


class Record(NamedTuple):
    """Two lists of dicts, each of which `pandas.DataFrame` takes as it is.

    Their keys are the columns of `sowstone-referee report --csv game` and `--csv move`.
    """

    games: list[dict[str, Any]]
    moves: list[dict[str, Any]]


def read_record(
    path: str | os.PathLike[str], *more: str | os.PathLike[str], pool: bool = False
) -> Record:
    """Reads a record, or the shards of one match. `pool` joins different matches of one game."""
    return Record(*_native.read_records([path, *more], pool))
