"""`check` names the bugs that are planted in a kit, and passes right bots of every style."""

import shutil
from pathlib import Path

import pytest

SOLUTIONS = (Path(__file__).parent / "solutions.py").read_text()
GAMES = ["konane:6x6", "connect4", "oware", "kalah"]


def check(referee, game, ways, flags="", code=0):
    referee(f"starter --game {game} kit")
    source = (referee.folder / "kit/bot.py").read_text()
    source = source.replace("def main(", f"WAYS = {set(ways.split())}\n{SOLUTIONS}\n\ndef main(")
    if "mute" in ways:
        source = source.replace('command == "query"', "False")
    referee.write("kit/bot.py", source)
    limits = "--depth 1" if "mute" in ways else "--depth 2"
    return referee(
        f"check --game {game} {limits} {flags} --engine bot=kit/bot.py", code=code
    ).stdout


@pytest.mark.parametrize(
    "game, bug, named",
    [
        ("konane", "no-multiple", "what is missing is a multiple jump"),
        ("konane", "no-up", "what is missing is a jump upward"),
        ("konane", "midpoint", "which is a multiple jump"),
        ("connect4", "no-diagonal", "the game is over after"),
        ("connect4", "full", "illegal because the column is full"),
        ("oware", "no-skip", "a sowing that goes all the way round"),
        ("oware", "slam", "which is a grand slam"),
        ("oware", "starve", "it leaves the other side without seeds"),
        ("kalah", "no-extra", "the wrong side to move after C, which is a move that earns another"),
        ("kalah", "empty", "it plays this move wrongly"),
        ("konane", "no-multiple mute", "its rules seem to lack a multiple jump"),
        ("connect4", "no-diagonal mute", "seem to lack a diagonal line that rises to the right"),
    ],
)
def test_a_bug_in_the_rules_is_named(referee, game, bug, named):
    said = check(referee, game, bug, code=1)
    assert named in said, said


@pytest.mark.parametrize(
    "game, bug, named",
    [
        ("konane:6x6", "odd-sign", "a wrong sign at odd plies"),
        ("oware", "odd-sign no-score", "a wrong sign at odd plies"),
        ("connect4", "deeper", "one ply too many"),
        ("kalah", "shallower", "one ply too few"),
        ("oware", "no-pruning", "is no pruning"),
        ("konane:6x6", "no-pruning deepening", "is no pruning"),
        ("konane:6x6", "eager", "pruning too much"),
        ("kalah", "eager", "pruning too much"),
        ("connect4", "unfinished", "a finished game that is scored as unfinished"),
        ("konane:6x6", "unfinished", "a finished game that is scored as unfinished"),
        ("oware", "no-min", "MIN must minimise"),
        ("kalah", "alternating", "lets the turns alternate"),
        ("oware", "bound-ties", "only if it is strictly better"),
    ],
)
def test_a_bug_in_the_search_is_named(referee, game, bug, named):
    said = check(referee, game, bug, "--search kit/evaluation.toml", code=1)
    assert named in said and "node path" in said and said.count("FAIL") == 1, said


STYLES = [
    "plain",
    "reversed flat-wins",
    "shuffled random-ties",
    "best-first deepening",
    "worst-first strict",
    "last-tie fail-hard hundreds",
    "no-score no-counters mute",
]


@pytest.mark.parametrize("number", range(20))
def test_a_right_bot_passes_whatever_its_style(referee, number):
    said = check(referee, GAMES[number % 4], STYLES[number % 7], "--search kit/evaluation.toml")
    assert "ok    its search: moves and scores" in said


@pytest.mark.parametrize(
    "language, game",
    [
        ("python", "bohnenspiel-mcgill"),
        ("python", "konane:10x10+swap"),
        ("java", "kalah:7x7+swap"),
        ("java", "konane:12x11"),
        ("cpp", "connect4:11x7+swap"),
        ("cpp", "bohnenspiel-mcgill"),
    ],
)
def test_a_kit_plays_as_it_is(referee, language, game):
    if not shutil.which({"python": "python3", "java": "javac", "cpp": "c++"}[language]):
        pytest.skip("its compiler is missing")
    referee(f"starter --game {game} --language {language} kit")
    said = referee(f"check --game {game} --margin 9000 --depth 1 --engine bot=kit").stdout
    assert "it takes its legal moves from the referee" in said
    referee.plays(game, "bot=kit")
    assert "it exists" in referee("starter --game oware kit", code=1).stderr


@pytest.mark.parametrize(
    "answer, hint, wrong_hint",
    [
        ('print("DEBUG bestmove 4")', "must be the first word of its line", "clock"),
        ("time.sleep(600)", "it is idle", "flush"),
        ("sum(range(10**12))", "still computing", "flush"),
        ('kept.write("bestmove 4\\n")', "flush the output", "clock"),
        ('print("bestmove 0")', "counted from 1", "flush"),
    ],
)
def test_a_hint_fits_the_fault(referee, answer, hint, wrong_hint):
    replies = '{"ugi": "ugiok", "isready": "readyok"}'
    referee.write(
        "bot.py",
        f"""import sys, time
kept = open(1, "w", closefd=False)
for line in sys.stdin:
    print({replies}.get(line.strip(), "info string"))
    if line.startswith("go"):
        {answer}
kept.flush()
""",
    )
    said = referee("check --game connect3:4x3 --movetime 200 --engine bot=bot.py", code=1).stdout
    first = next(line for line in said.splitlines() if "hint:" in line)
    assert hint in first and wrong_hint not in first, said
