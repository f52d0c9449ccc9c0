"""Functions as bots."""

import contextlib
import inspect
import sys
from collections.abc import Callable
from typing import Any

from sowstone._native import Board, SowstoneError
from sowstone.results import SearchResult

#: It gets a board of its own, which it may change.
Bot = Callable[[Board], str | int | SearchResult]


def move_of(answer: object) -> str:
    return answer.best if isinstance(answer, SearchResult) else str(answer)


def run_bot(bot: Bot, game: str = "konane") -> None:
    """Plays as an engine on the standard input and output, until it is told to quit.

    The referee names the game, so `game` matters only to a GUI that does not. Whatever the bot
    prints goes to stderr. If it raises an exception, the program ends with the traceback.
    """
    board, name = Board(game), getattr(bot, "__name__", "bot")
    held = ""
    for line in sys.stdin:
        command, *words = line.split() or [""]
        reply = ""
        if command in ("ugi", "uci"):
            reply = f"id name {name}\noption name Game type string default {game}\n{command}ok"
        elif command == "isready":
            reply = "readyok"
        elif command == "setoption" and [word.lower() for word in words[:2]] == ["name", "game"]:
            board = Board(words[-1])
        elif command == "position":
            board = Board(board.game, " ".join(words))
        elif command == "go":
            reply = _answer(bot, board)
            if "infinite" in words or "ponder" in words:
                held, reply = reply, ""
        elif command in ("stop", "ponderhit"):
            held, reply = "", held
        elif command == "quit":
            return
        if reply:
            print(reply, flush=True)


def _answer(bot: Bot, board: Board) -> str:
    if board.is_game_over():
        return "bestmove 0000"
    with contextlib.redirect_stdout(sys.stderr):
        found = bot(board.copy())
    if not isinstance(found, SearchResult):
        return f"bestmove {' '.join(move_of(found).split())}"
    score = ""
    if found.mate is not None:
        score = f" score mate {found.mate}"
    elif found.score is not None and float(found.score).is_integer():
        score = f" score cp {int(found.score)}"
    return (
        f"info depth {found.depth or 0}{score} nodes {found.nodes} pv {' '.join(found.pv)}\n"
        f"info string stats evals {found.evals} cutoffs {found.cutoffs} "
        f"branching {found.branching:.2f}\nbestmove {found.best}"
    )


class _Fields(dict[str, Any]):
    """Kaggle's agents read fields both as keys and as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


def kaggle_bot(agent: Callable[..., int]) -> Bot:
    """Turns an agent for Kaggle's ConnectX, `agent(observation, configuration)`, into a bot."""
    # As on Kaggle, an agent may take the observation alone.
    takes_configuration = len(inspect.signature(agent).parameters) != 1

    def bot(board: Board) -> int:
        name = board.game.partition(":")[0]
        if not name.startswith("connect"):
            raise SowstoneError(f"a Kaggle agent plays Connect N, not {board.game}")
        cells = board.to_numpy()
        observation = _Fields(
            board=cells.ravel().tolist(),
            mark=1 + (board.turn ^ board.swapped),
            step=len(board.moves),
            remainingOverageTime=60,
        )
        rows, columns = cells.shape
        configuration = _Fields(
            rows=rows,
            columns=columns,
            inarow=int(name.removeprefix("connect")),
            actTimeout=2,
            timeout=2,
        )
        return 1 + (
            agent(observation, configuration) if takes_configuration else agent(observation)
        )

    bot.__name__ = getattr(agent, "__name__", "kaggle")
    return bot
