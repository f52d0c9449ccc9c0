# Runs a Konane player class. The arguments are its file and, optionally, its name.

import ast
import inspect
import json
import re
import sys
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

#: A statement that calls one of these while its file is loaded has begun to play a game.
PLAYING = {"getMove", "playOneGame", "playNGames"}
#: The course's own players.
GIVEN = {"Player", "HumanPlayer", "RandomPlayer", "SimplePlayer"}
strings: list[str] = []


class GameBegun(BaseException):
    pass


def watch(frame: FrameType, event: str, argument: Any) -> None:
    if frame.f_code.co_name in PLAYING:
        raise GameBegun


class QuietLoader(SourceFileLoader):
    """Runs a file statement by statement, and breaks off each one that plays a game."""

    def exec_module(self, module: ModuleType) -> None:
        tree, has_played = ast.parse(Path(self.path).read_bytes(), self.path), False
        constants = (it.value for it in ast.walk(tree) if isinstance(it, ast.Constant))
        strings.extend(it for it in constants if isinstance(it, str))
        flags, outer = 0, sys.gettrace()
        for statement in tree.body:
            code = compile(ast.Module([statement], []), self.path, "exec", flags)
            if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                flags = code.co_flags
            sys.settrace(watch)
            try:
                exec(code, vars(module))
            except (GameBegun, EOFError):
                has_played = True
            except (Exception, SystemExit):
                # What sets a game up or uses its result may fail, since no game is played.
                if not has_played and not PLAYING.intersection(code.co_names):
                    raise
            finally:
                sys.settrace(outer)


def load(path: str) -> ModuleType:
    folder = sys.path[0]
    sys.path_importer_cache[folder] = FileFinder(folder, (QuietLoader, SOURCE_SUFFIXES))
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__ = path
    QuietLoader("submission", path).exec_module(module)
    return module


def player_class(module: ModuleType) -> Any:
    names = vars(module)
    players = [name for name, it in names.items() if inspect.isclass(it) and hasattr(it, "getMove")]
    own = [name for name in players if name not in GIVEN and not re.search("(?i)human", name)]
    wanted = sys.argv[1:] or [name for name in own if name == "MinimaxPlayer"] or own[-1:]
    if not wanted or wanted[0] not in players:
        name = (wanted or ["MinimaxPlayer"])[0]
        sys.exit(f"{sys.argv[0]} has no class {name} with a method getMove")
    print("the player is", wanted[0], file=sys.stderr)
    return names[wanted[0]]


def main() -> None:
    requests, answers = vars(sys).pop("referee")
    make = player_class(load(sys.argv[0]))
    # Courses differ in their letters, so take the pair that this code speaks of most.
    symbols = "." + max(["BW", "XO", "xo"], key=lambda pair: min(map(strings.count, pair)))
    wanted = len(inspect.signature(make).parameters)
    seated, player = None, make
    for line in requests:
        turn = json.loads(line)
        if seated != (turn["game"], turn["side"], turn["depth"]):
            seated = turn["game"], turn["side"], turn["depth"]
            player = make(*[len(turn["rows"]), turn["depth"]][:wanted])
            player.initialize(symbols[1 + turn["side"]])
        move = player.getMove([[symbols[int(cell)] for cell in row] for row in turn["rows"]])
        try:
            numbers = [float(it) for it in move]
            print([int(it) if it.is_integer() else it for it in numbers], file=answers)
        except (TypeError, ValueError):
            print(ascii(move), file=answers)


main()
