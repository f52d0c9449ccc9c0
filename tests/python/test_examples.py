"""Each example passes `check` and plays."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
ADAPTER = [f"arg={EXAMPLES / 'class_adapter.py'}", "proto=line"]
# No test should fail because the machine is busy.
PATIENT = ["--margin", "5000"]


@pytest.fixture
def referee(binaries, monkeypatch):
    # The referee has to arrange this itself.
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    return lambda *words: subprocess.check_output(
        [binaries / "sowstone-referee", *words], text=True
    )


def games_of(referee, game, keys):
    flags = ["--game", game, "--games", "4", "--movetime", "5", "--seed", "1", *PATIENT]
    engines = ["--engine", f"cmd={sys.executable}", *keys, "--engine", "agent=random"]
    record = referee("match", *flags, "--out", "-", *engines)
    return [json.loads(line) for line in record.splitlines()[1:]]


@pytest.mark.parametrize(
    ("game", "keys"),
    [
        ("bohnenspiel-mcgill", ["arg=line_bot.py", "proto=line"]),
        ("konane", ["arg=line_bot.py", "proto=line", "restart=game"]),
        ("konane", ["arg=konane_bot.py"]),
        ("konane:11x6", ["arg=konane_bot.py"]),
        ("connect4", [*ADAPTER, "arg=student_player.py", "arg=Player", "arg=getMove"]),
        ("oware", ["arg=openspiel_bot.py"]),
        ("kalah", ["arg=openspiel_bot.py"]),
        ("connect5:9x6", ["arg=openspiel_bot.py"]),
    ],
)
def test_an_example_passes_check_and_plays(referee, game, keys):
    keys = [f"dir={EXAMPLES}", *keys]
    verdict = referee("check", "--game", game, *PATIENT, "--engine", f"cmd={sys.executable}", *keys)
    assert "is ready to play" in verdict
    assert ("note " in verdict) == ("arg=openspiel_bot.py" in keys), "only OpenSpiel lacks fen"
    assert [played["reason"] for played in games_of(referee, game, keys)] == ["rules"] * 4


def test_a_python_bot_need_not_flush(referee):
    bot = "import sys\nfor line in sys.stdin: print(line.split('\\t')[1].split()[0])"
    games = games_of(referee, "kalah", ["arg=-c", f"arg={bot}", "proto=line", "name=lazy"])
    assert {game["reason"] for game in games} == {"rules"}


@pytest.mark.parametrize(
    ("game", "body", "reason", "stderr"),
    [
        ("oware", "return 'abcdef'.index(moves[0].lower())", "rules", None),
        ("konane", "return [n for c, r in zip(moves[0][::2], moves[0][1::2]) for n in (8 - int(r), ord(c) - 97)]", "rules", None),  # noqa: E501
        ("oware", "print('hmm')", "illegal-move", "hmm"),
        ("oware", "return input()", "crash", "EOFError"),
    ],
)  # fmt: skip
def test_the_adapter_translates_moves_and_keeps_prints(
    referee, tmp_path, game, body, reason, stderr
):
    (tmp_path / "p.py").write_text(f"class P:\n  def move(self, board, side, moves):\n    {body}\n")
    for played in games_of(
        referee, game, [*ADAPTER, f"dir={tmp_path}", "arg=p.py", "arg=P", "arg=move"]
    ):
        assert played["reason"] == reason
        assert stderr is None or stderr in played["stderr"]
