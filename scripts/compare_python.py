#!/usr/bin/env python3
"""The Python package's speed beside OpenSpiel's, pgx's and that of `sowstone solve`, in one run.

The two sides of each comparison take turns, and the median of their ratios is printed.
"""

import argparse
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import sowstone

#: Does some work, and returns how many steps or positions that was.
Work = Callable[[], int]


def our_games(game: str, games: int) -> int:
    steps, choose = 0, random.Random(1).choice
    for _ in range(games):
        board = sowstone.Board(game)
        while moves := board.legal_moves():
            board.push(choose(moves))
            steps += 1
    return steps


def openspiel_games(game: str, games: int) -> int:
    import pyspiel

    steps, choose, rules = 0, random.Random(1).choice, pyspiel.load_game(game)
    for _ in range(games):
        state = rules.new_initial_state()
        while actions := state.legal_actions():
            state.apply_action(choose(actions))
            steps += 1
    return steps


def our_batch(size: int, steps: int) -> Work:
    batch = sowstone.Batch("connect4", size, seed=1)

    def work() -> int:
        for _ in range(steps):
            batch.step(batch.random_actions())
        return size * steps

    return work


def pgx_batch(size: int, steps: int) -> Work:
    """One compiled step chooses legal actions, plays them, and restarts the games that end."""
    import jax
    import pgx

    env = pgx.make("connect_four")
    keys = jax.random.split(jax.random.PRNGKey(1), size)
    start = jax.jit(jax.vmap(env.init))(keys)
    # The noise is drawn beforehand, so that pgx is not charged for JAX's slow random numbers.
    noises = list(
        jax.random.uniform(keys[0], (steps, *start.legal_action_mask.shape), minval=1, maxval=2)
    )

    def step_one(state: "pgx.State", fresh: "pgx.State", noise: "jax.Array") -> "pgx.State":
        state = env.step(state, (noise * state.legal_action_mask).argmax())
        return jax.tree.map(partial(jax.numpy.where, state.terminated), fresh, state)

    step = jax.jit(jax.vmap(step_one))

    def work() -> int:
        state = start
        for noise in noises:
            state = step(state, start, noise)
        state.observation.block_until_ready()
        return size * steps

    work()
    return work


def solve_in_python(path: Path, threads: int) -> int:
    lines = path.read_text().splitlines()
    return len(sowstone.Solver(threads).solve_many("connect4", lines, progress=False))


def solve_by_command(program: str, path: Path, threads: int) -> int:
    command = [program, "solve", "--game=connect4", f"--threads={threads}", str(path)]
    return subprocess.check_output(command).count(b"\n")


def rate(work: Work) -> float:
    started = time.perf_counter()
    return work() / (time.perf_counter() - started)


def compare(name: str, ours: Work, theirs: Work, rounds: int) -> None:
    rates = [(rate(ours), rate(theirs)) for _ in range(rounds)]
    own, peer = map(statistics.median, zip(*rates, strict=True))
    ratios = sorted(one / other for one, other in rates)
    print(
        f"{name}: {own:,.0f} a second against {peer:,.0f}, "
        f"ratio {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--openspiel", action="store_true", help="random games, move by move")
    parser.add_argument("--pgx", action="store_true", help="Connect Four in batches of 4,096")
    parser.add_argument("--solve", type=Path, metavar="FILE", help="Connect Four positions")
    parser.add_argument("--program", default="sowstone", help="the program that --solve runs")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    games, rounds = arguments.games, arguments.rounds

    if arguments.openspiel:
        for ours, theirs in [("connect4", "connect_four"), ("oware", "oware")]:
            both = partial(our_games, ours, games), partial(openspiel_games, theirs, games)
            compare(f"steps of {ours}, beside OpenSpiel", *both, rounds)
    if arguments.pgx:
        compare("steps in a batch, beside pgx", our_batch(4096, 500), pgx_batch(4096, 500), rounds)
    for threads in [1, 2] if arguments.solve else []:
        in_python = partial(solve_in_python, arguments.solve, threads)
        by_command = partial(solve_by_command, arguments.program, arguments.solve, threads)
        compare(f"positions with --threads {threads}, beside solve", in_python, by_command, rounds)


if __name__ == "__main__":
    main()
