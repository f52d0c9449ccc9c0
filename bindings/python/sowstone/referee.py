"""Matches between functions, engines and programs, played by the referee."""

import os
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sowstone import _native, _programs  # noqa: F401 - `_programs` says how to start an engine.
from sowstone._native import Board, SowstoneError
from sowstone._progress import Progress, reporter
from sowstone.bots import Bot, move_of
from sowstone.engine import Engine, Option, word
from sowstone.results import SearchResult


class Program:
    """A bot in a process of its own: its command, and any of the referee's keys for an engine.

    For example `Program("python3", "bot.py", proto="line", dir="team")`, or `Program(bot="team")`.
    """

    def __init__(
        self,
        command: str | os.PathLike[str] | None = None,
        *arguments: str | os.PathLike[str],
        options: Mapping[str, Option] | None = None,
        **keys: Option,
    ) -> None:
        self._keys = [f"cmd={command}"] * (command is not None) + [f"arg={it}" for it in arguments]
        self._keys += [*_keys(keys), *_keys(options or {}, "option.")]


Player = Bot | Engine | Program


@dataclass(frozen=True)
class Standing:
    """One player's results. Its Elo is measured from the last player's."""

    name: str
    rank: int
    wins: int
    draws: int
    losses: int
    elo: float | None
    elo_error: float | None
    #: The forfeits by their reason.
    forfeits: dict[str, int]

    @property
    def score(self) -> float:
        """The share of the points, from 0 to 1."""
        return (self.wins + self.draws / 2) / max(1, self.wins + self.draws + self.losses)


@dataclass(frozen=True, repr=False)
class Match:
    """The outcome of a match, which prints as the referee's table."""

    #: In the order in which the players were given.
    players: list[Standing]
    #: The rows of the games that this call played, and of their moves, as `read_record` gives them.
    games: list[dict[str, Any]]
    moves: list[dict[str, Any]]
    #: All the statistics, as `sowstone-referee match --json` prints them.
    summary: dict[str, Any]
    _text: str = field(compare=False)

    def __repr__(self) -> str:
        return self._text.rstrip()


def match(
    game: str,
    players: Iterable[Player] | Mapping[str, Player],
    *,
    progress: Progress = True,
    **flags: Option | float | None,
) -> Match:
    """Plays a match, or a tournament if there are more than two players.

    A player is an `Engine`, a `Program`, or a function that takes a board and returns a move or a
    `SearchResult`. A dict gives the players their names. The keywords are the flags of
    `sowstone-referee match`, such as `games=40`, `movetime=50`, `seed=1` and `out="games.jsonl"`.

    A function runs on the calling thread. If it raises an exception, it forfeits that game, and the
    traceback is in the game's `stderr`. It is on a clock only if `movetime` or `tc` is given.
    """
    rules = Board(game)
    words = [f"--game={rules.game}"]
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if value is not None and value is not False:
            words.append(flag if value is True else f"{flag}={value}")
    bots: dict[str, Callable[[Board], object]] = {}
    for given_name, player in _named(players):
        words += ["--engine", *_engine_keys(player)]
        if given_name is not None:
            words.append(f"name={given_name}")
            if callable(player):
                bots[given_name] = _guarded(player)
    with reporter(progress, "games") as report:
        text, summary, (games, moves) = _native.play_match(rules, words, bots, report)
    _warn_of_forfeits(games)
    return Match([Standing(**fields) for fields in summary["players"]], games, moves, summary, text)


def _keys(values: Mapping[str, object], prefix: str = "") -> list[str]:
    return [f"{prefix}{name}={word(value)}" for name, value in values.items()]


def _engine_keys(player: Player) -> list[str]:
    if isinstance(player, Engine):
        return [*_keys(player._options, "option."), *_keys(player._own_limits())]
    if isinstance(player, Program):
        return player._keys
    if callable(player):
        return []
    raise SowstoneError(f"{player!r} is no player: give a function, an Engine or a Program")


def _named(players: Iterable[Player] | Mapping[str, Player]) -> Iterator[tuple[str | None, Player]]:
    """Each player with a name of its own. The referee names a program."""
    if isinstance(players, Mapping):
        yield from ((str(name), player) for name, player in players.items())
        return
    taken: list[str] = []
    for player in players:
        if isinstance(player, Program):
            yield None, player
            continue
        if isinstance(player, Engine):
            name = " ".join(_keys(player._keywords())) or "sowstone"
        else:
            name = getattr(player, "__name__", type(player).__name__)
        taken.append(name.lower())
        count = taken.count(name.lower())
        yield (name if count == 1 else f"{name}-{count}"), player


def _guarded(bot: Bot) -> Callable[[Board], object]:
    def call(board: Board) -> object:
        fen = board.fen()
        try:
            answer = bot(board)
            return _clean(move_of(answer)), answer if isinstance(answer, SearchResult) else None
        # A bot that calls `exit` must not end the match, and Ctrl-C must.
        except (Exception, SystemExit) as error:
            frames = error.__traceback__ and error.__traceback__.tb_next
            lines = traceback.format_exception(type(error), error, frames)
            return type(error).__name__, _clean("".join(lines).rstrip()), fen

    return call


def _clean(text: str) -> str:
    """A Python string may hold surrogates, which a record cannot."""
    return text.encode(errors="backslashreplace").decode()


def _warn_of_forfeits(games: list[dict[str, Any]]) -> None:
    """Shows each player's first forfeit, since a table alone would not say what to mend."""
    first: dict[str, dict[str, Any]] = {}
    for game in games:
        if game["detail"]:
            first.setdefault(game["p2" if game["result"] == "p1win" else "p1"], game)
    for game in first.values():
        lines = [f"game {game['id']}: {game['detail']}", game["stderr"]]
        warnings.warn("\n".join(filter(None, lines)), stacklevel=3)
