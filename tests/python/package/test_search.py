"""`Engine`, `Solver`, `minimax` and `alphabeta`."""

import dataclasses
import math
import pickle
import subprocess
import sys
import threading

import pytest

import sowstone
from sowstone import Board, Engine, Solver


def test_the_engine_searches_as_the_program_does(binaries):
    script = "position startpos moves B d\ngo depth 9\n"
    said = subprocess.check_output(
        [binaries / "sowstone", "--game", "oware"], input=script, text=True
    )
    depths = []
    found = Engine().search(
        Board("oware", "B d"), depth=9, on_depth=lambda it: depths.append(it.depth)
    )
    assert f"score cp {found.score} nodes {found.nodes} " in said
    assert said.endswith(f"bestmove {found.best}\n") and depths == list(range(1, 10))


def test_options_and_limits_survive_pickling():
    engine = pickle.loads(pickle.dumps(Engine(agent="alphabeta", move_ordering=True, depth=3)))
    assert repr(engine) == "Engine(agent='alphabeta', moveordering='true', depth=3)"
    assert engine.search(Board("kalah")).depth == 3
    assert engine.search(Board("kalah"), moves=["A"]).best == "A"
    assert pickle.loads(pickle.dumps(Solver(hash=1))).solve(Board("konane:4x4")).value == "loss"


def test_analysis_and_review():
    board = Board("connect4:9x7", "51514191")
    blunder = Engine().review(board, depth=4)[6]
    assert (blunder.played, blunder.grade, blunder.better) == ("9", "blunder", "1")
    board.pop()
    best = Engine().analyse(board, depth=2).scores[0]
    assert (best.move, best.mate, best.score, best.proven) == ("1", 1, math.inf, "win")


@pytest.mark.parametrize("search", [sowstone.minimax, sowstone.alphabeta])
@pytest.mark.parametrize(
    ("spec", "line"),
    [("konane", "d5 e5 b5d5"), ("kalah", "C"), ("oware", ""), ("connect4", "4455")],
)
def test_a_python_evaluation_gives_the_textbooks_counters(search, spec, line):
    board, terms = Board(spec, line), Engine(eval="terms")
    assert search(board, 3, terms.evaluate) == search(board, 3, "terms")
    # Values that differ by less than 1 must not be rounded into ties.
    scaled = search(board, 3, lambda it: terms.evaluate(it) / 2**20)
    assert dataclasses.replace(scaled, score=scaled.score * 2**20) == search(board, 3, "terms")


def test_an_evaluation_gets_a_board_of_its_own_with_the_moves_so_far():
    seen = []

    def vandal(board):
        seen.append(board.moves)
        board.pop()
        return -math.inf

    assert sowstone.minimax(Board("connect3:3x3", "1"), 1, vandal).score == math.inf
    assert seen == [["1", "1"], ["1", "2"], ["1", "3"]]
    assert sowstone.minimax(Board("connect4", "717171"), 1, vandal).best == "7"


def test_an_exception_in_a_callback_comes_through():
    with pytest.raises(ZeroDivisionError):
        sowstone.alphabeta(Board("oware"), 3, lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        Engine().search(Board("oware"), depth=250, on_depth=lambda _: 1 / 0)


def test_solutions():
    solver = Solver()
    assert solver.solve(Board("connect4"), all_moves=True).moves["1"] == -2
    assert solver.solve(Board("connect4", "4"), weak=True).value == "loss"
    assert solver.solve(Board("konane"), time_limit=0.01).value is None


@pytest.mark.parametrize("threads", [None, 1, 3, 50])
def test_many_solutions_come_in_order(threads):
    boards = [Board("connect4:5x4", f"{one}{other}") for one in "123" for other in "12345"]
    lines = [
        board if place % 2 else "".join(board.moves) + " -9\n" for place, board in enumerate(boards)
    ]
    counts = []
    solved = Solver(threads, hash=1).solve_many(
        "connect4:5x4", lines, progress=lambda *it: counts.append(it)
    )
    assert [it.value for it in solved] == [Solver(hash=1).solve(it).value for it in boards]
    assert counts[-1] == (15, 15) and len({it.value for it in solved}) > 1


def test_a_score_that_could_be_a_move_gets_a_warning():
    with pytest.warns(UserWarning, match="line 2: the last number, 5"):
        Solver().solve_many("connect4", ["44 1", "44 5"])


@pytest.mark.parametrize(("spec", "total"), [("kalah", 48), ("awari", 48), ("bohnenspiel", 72)])
def test_sampled_values_are_the_solvers(spec, total):
    solver = Solver()
    pits, values = solver.sample(spec, 50, seeds=6, seed=1)
    assert pits.shape == (50, 12) and set(pits.sum(axis=1)) == {6} and len(set(values)) > 2
    boards = [Board.from_array(spec, [*row, total // 2 - 3, total // 2 - 3], 0) for row in pits]
    assert [solver.solve(board).value for board in boards] == values.tolist()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Engine(level=11), "from 1 to 10"),
        (lambda: Engine(elo=399), "from 400 to"),
        (lambda: Engine(colour="red"), "unknown option 'colour'"),
        (lambda: Engine(hash=2**20), "no Hash of"),
        (lambda: Engine(agent="strategy").search(Board("oware"), 1), "for another game"),
        (lambda: Engine().search(Board("oware"), depth=-1), "bad number -1"),
        (lambda: Engine().search(Board("oware"), depth=251), "250 at most"),
        (lambda: Engine().search(Board("connect4", "1212121"), 1), "the game is over"),
        (lambda: sowstone.minimax(Board("oware"), 2**40, len), "250 at most"),
        (lambda: sowstone.minimax(Board("oware"), 1, lambda _: None), "gave None"),
        (lambda: sowstone.minimax(Board("oware"), 1, lambda _: math.nan), "gave nan"),
        (lambda: Solver(threads=0), "from 1 to 256"),
        (lambda: Solver().solve(Board("oware"), time_limit=math.nan), "seconds"),
        (lambda: Solver().solve_many("connect4", ["4", "48"]), "line 2: illegal move"),
        (lambda: Solver().solve_many("connect4", ["4", "\n"]), "line 2: it has no position"),
        (lambda: Solver().solve_many("connect4", [Board("oware")]), "no board of connect4"),
        (lambda: Solver().sample("oware", 1), "exact values"),
        (lambda: Solver().sample("bohnenspiel-mcgill", 1), "exact values"),
        (lambda: Solver().sample("kalah", 1, seeds=99), "no table"),
        (lambda: Solver().sample("kalah", 10**15), "memory"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(sowstone.SowstoneError, match=cause):
        call()


def test_another_thread_runs_during_a_search_and_can_stop_it():
    engine, has_begun = Engine(), threading.Event()
    threading.Thread(target=lambda: has_begun.wait() and engine.stop()).start()
    assert engine.search(Board("konane"), depth=250, on_depth=lambda _: has_begun.set()).depth < 250


@pytest.mark.parametrize(
    "endless",
    [
        "Engine(threads=2).search(board, depth=250)",
        "Engine().review(Board('konane', 'd5 e5'), depth=250)",
        "Solver().solve(board)",
        "Solver().solve_many('konane', ['startpos'] * 9)",
        "minimax(board, 30)",
        "alphabeta(board, 30, hash)",
        "match('konane', [Engine(), Engine()], depth=250, timeout=9999)",
        "match('konane', [lambda _: time.sleep(9999), Engine()], depth=1)",
    ],
)
def test_ctrl_c_ends_the_work_and_not_the_interpreter(endless):
    script = f"""
import signal, time
from sowstone import *
signal.signal(signal.SIGALRM, signal.default_int_handler)
board = Board("konane")
signal.setitimer(signal.ITIMER_REAL, 0.5)
try:
    {endless}
except KeyboardInterrupt:
    print(Engine().search(board, depth=1).depth)
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60) == b"1\n"


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize(
    ("rounds", "work"),
    [(1_000_000, "board.push('B'); board.pop()"), (10_000, "solver.solve(ending)")],
)
def test_memory_stays_flat(rounds, work):
    script = f"""
from sowstone import *
board, ending, solver = Board("oware"), Board("connect4", "445566"), Solver()
for _ in range(2):
    for _ in range({rounds}):
        {work}
    print(open("/proc/self/statm").read().split()[1])
"""
    first, second = map(int, subprocess.check_output([sys.executable, "-c", script]).split())
    assert second - first < 50


def test_the_lowest_rating_searches_one_ply():
    board = Board("oware")
    assert Engine(elo=400).search(board, 9).depth == 1
    assert Engine(uci_elo=400).search(board, 9).depth == 9
