"""`match`, `run_bot`, `read_record`, and the programs in the wheel."""

import csv
import io
import subprocess
import sys
import sysconfig
import threading
import time
from pathlib import Path

import pytest

import sowstone
from sowstone import Board, Engine, Program

SCRIPTS = Path(sysconfig.get_path("scripts"))


def referee(*words, check=True):
    """The wheel's own referee, with nothing on the PATH."""
    command = [SCRIPTS / "sowstone-referee", *words]
    return subprocess.run(command, env={"PATH": ""}, capture_output=True, text=True, check=check)


def first_move(board):
    assert threading.current_thread() is threading.main_thread()
    return board.legal_moves()[0]


def test_functions_engines_and_programs_play_the_same_games_as_under_the_command():
    line_bot = ["-c", "while True: print(input().split('\\t')[1].split()[0])"]
    flags = {"games": 6, "seed": 3, "depth": 2, "concurrency": 2}
    engines = ["--engine", "name=a", f"cmd={sys.executable}", *(f"arg={it}" for it in line_bot)]
    engines += ["proto=line", "--engine", "name=b", "level=2"]
    words = [f"--{name}={value}" for name, value in flags.items()]
    expected = referee("match", "--game=kalah", *words, *engines).stdout
    played = [
        sowstone.match("kalah", {"a": player, "b": Engine(level=2)}, **flags)
        for player in [first_move, Program(sys.executable, *line_bot, proto="line")]
    ]
    assert played[0].games == played[1].games and str(played[0]) == expected.rstrip()
    assert played[0].players[0].score + played[0].players[1].score == pytest.approx(1)


def test_a_faulty_function_forfeits_and_is_told_why():
    def divides(board):
        return 1 / 0

    def exits(board):
        sys.exit(3)

    def forgets(board):
        board.push(board.legal_moves()[0])

    with pytest.warns(UserWarning) as warned:
        result = sowstone.match(
            "oware", [first_move, divides, exits, forgets], games=2, format="gauntlet"
        )
    assert [it.forfeits for it in result.players] == [
        {},
        {"crash": 2},
        {"crash": 2},
        {"illegal-move": 2},
    ]
    assert "divides raised ZeroDivisionError" in result.games[0]["detail"]
    assert "return 1 / 0" in result.games[0]["stderr"]
    assert sum("Traceback" in str(it.message) for it in warned) == 2


@pytest.mark.filterwarnings("ignore")
def test_a_function_is_on_a_clock_only_if_one_is_asked_for():
    def slow(board):
        time.sleep(0.3)
        return first_move(board)

    for flags, forfeits in [({}, {}), ({"movetime": 10}, {"time": 2})]:
        result = sowstone.match(
            "connect2:2x2", [slow, first_move], games=2, openings="none", **flags
        )
        assert result.players[0].forfeits == forfeits


def test_a_record_gives_the_rows_of_the_csv(tmp_path):
    def searches(board):
        return sowstone.alphabeta(board, 2, lambda it: len(it.legal_moves()))

    path, players = tmp_path / "r.jsonl", {"=1+1": searches, "other": Engine(depth=1)}
    result = sowstone.match("konane:6x6", players, games=2, seed=1, out=path)
    games, moves = sowstone.read_record(path)
    assert (games, moves) == (result.games, result.moves) and games[0]["p1"] == "=1+1"
    rows = list(csv.DictReader(io.StringIO(referee("report", path, "--csv", "move").stdout)))
    assert [(it["fen"], it["move"]) for it in rows] == [(it["fen"], it["move"]) for it in moves]
    for move in moves:
        if move["player"] == "=1+1" and not move["opening"]:
            found = searches(Board("konane:6x6", move["fen"]))
            assert (move["move"], move["evals"]) == (found.best, found.evals)

    path.write_text("".join(path.read_text().splitlines(keepends=True)[:2]))
    assert "is a function" in referee("match", "--resume", "--out", path, check=False).stderr
    with pytest.warns(UserWarning, match="only 1 of 2 games"):
        sowstone.read_record(path)
    assert sowstone.match("konane:6x6", players, out=path, resume=True).games == games[1:]


def test_run_bot_makes_a_program_that_passes_check(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import sowstone\n"
        "def bot(board):\n"
        "    print('bestmove nonsense')\n"
        "    return sowstone.alphabeta(board, 2, lambda it: 1)\n"
        "sowstone.run_bot(bot)\n"
    )
    engine = ["--engine", f"cmd={sys.executable}", "arg=bot.py", f"dir={tmp_path}"]
    assert "ready to play" in referee("check", "--game=kalah", "--margin=9000", *engine).stdout
    program = Program(sys.executable, "bot.py", dir=tmp_path)
    result = sowstone.match("oware", [program, first_move], games=2, depth=1, openings="none")
    assert [game["reason"] for game in result.games] == ["rules"] * 2
    assert (result.moves[0]["player"], result.moves[0]["depth"], result.moves[0]["evals"]) == (
        "bot",
        2,
        11,
    )


def test_a_kaggle_agent_sees_kaggles_board():
    def agent(observation, configuration):
        assert len(observation.board) == configuration["rows"] * configuration.columns == 20
        assert observation["mark"] == 1 + sum(map(bool, observation.board)) % 2
        return observation.board.index(0)

    bot = sowstone.kaggle_bot(agent)
    assert bot(Board("connect3:5x4", "1111")) == 2
    assert (
        sowstone.match("connect3:5x4", [bot, first_move], games=2, seed=1).players[0].forfeits == {}
    )


@pytest.mark.parametrize(
    ("players", "flags", "cause"),
    [
        ([first_move], {}, "2 to 1000 engines"),
        ([first_move, "bot.py"], {}, "is no player"),
        ([first_move] * 2, {"games": 3}, "make it even"),
        ([first_move] * 2, {"colour": "red"}, "--colour"),
        ([first_move, Program("./missing")], {}, "could not run './missing'"),
    ],
)
def test_a_bad_match_names_its_cause(players, flags, cause):
    with pytest.raises(sowstone.SowstoneError, match=cause):
        sowstone.match("oware", players, **flags)


def test_the_wheels_programs_have_their_names_and_exit_codes():
    for name in ["sowstone", "sowstone-referee", "sowstone-lab"]:
        version = subprocess.check_output([SCRIPTS / name, "--version"], text=True)
        assert version == f"{name} {sowstone.__version__}\n"
    assert referee("match", "--games=3", "--engine", "--engine", check=False).returncode == 2
    engine = subprocess.run([SCRIPTS / "sowstone"], input=b"castle\nisready\n", capture_output=True)
    assert engine.returncode == 1 and engine.stdout.endswith(b"readyok\n")
