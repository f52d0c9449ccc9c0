#!/usr/bin/env python3
"""Soaks the engine: many games through one pair of processes, then commands in random order.

It fails if an engine's memory grows, or if any `go` does not get exactly one legal `bestmove`.
Memory is read from /proc, so it needs Linux.
"""

import argparse
import queue
import random
import subprocess
import sys
import threading
import time
from pathlib import Path

GAMES = ["konane", "connect4", "oware", "bohnenspiel-mcgill", "kalah"]
SEARCHES = [
    "depth 3",
    "nodes 2000",
    "movetime 2",
    "wtime 40 btime 40",
    "infinite",
    "ponder movetime 2",
]
PATIENCE_S = 60
# A leak of 70 bytes a game would exceed this in a match of the default length.
GROWTH_KB = 1024


def engines_of(referee: int) -> dict[int, int]:
    """The resident kB of each engine process."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            status = dict(
                line.split(":", 1) for line in (folder / "status").read_text().splitlines()
            )
            if int(status["PPid"]) == referee and b"engine" in (folder / "cmdline").read_bytes():
                found[int(folder.name)] = int(status["RssAnon"].split()[0])
        except (OSError, KeyError):
            continue
    return found


def soak_games(game: str, games: int) -> None:
    command = ["sowstone-referee", "match", "--game", game, "--games", str(games), "--nodes", "500"]
    command += ["--seed", "1", "--out", "-", "--each", "option.Hash=1", "--engine", "--engine"]
    # The last games may be over, and the engines gone, before their lines are read.
    looks, forfeits = [], 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as referee:
        for number, line in enumerate(referee.stdout or []):
            forfeits += number > 0 and b'"reason":"rules"' not in line
            if number in (games // 10, games // 2, games * 9 // 10):
                looks.append(engines_of(referee.pid))
    print(
        f"{games} games of {game}; kB at 10%, 50% and 90%:", *(sorted(it.values()) for it in looks)
    )
    if referee.returncode != 0 or forfeits or len(looks[0]) != 2:
        sys.exit(f"the match failed, with {forfeits} forfeits")
    if looks[0].keys() != looks[-1].keys():
        sys.exit("an engine was restarted")
    if any(looks[-1][engine] > first + GROWTH_KB for engine, first in looks[0].items()):
        sys.exit("an engine's memory has grown")


class Engine:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(["sowstone"], stdin=pipe, stdout=pipe, text=True, bufsize=1)
        self.lines: queue.Queue[list[str]] = queue.Queue()
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self) -> None:
        for line in self.process.stdout or []:
            self.lines.put(line.split())

    def send(self, line: str) -> None:
        print(line, file=self.process.stdin)

    def ask(self, query: str) -> tuple[list[str], list[list[str]]]:
        """The answer, which comes after those to all earlier commands, and the lines before it."""
        self.send(f"query {query}")
        before = []
        while (words := self.lines.get(timeout=PATIENCE_S))[0] != "response":
            before.append(words)
        return words[1:], before


def random_positions(engine: Engine, chance: random.Random) -> list[tuple[str, list[str]]]:
    """The positions of one game, each with its legal moves."""
    line, found = "position startpos moves", []
    while True:
        engine.send(line)
        legal = engine.ask("moves")[0]
        found.append((line, legal or ["0000"]))
        if not legal:
            return found
        line += " " + chance.choice(legal)


def interleave(
    engine: Engine, positions: list[tuple[str, list[str]]], chance: random.Random
) -> int:
    """Sends a burst of commands and checks the answers. Returns how many were `go`."""
    kinds = chance.choices(["go", "stop", "isready", "ponderhit", "position"], [3, 2, 2, 2, 2], k=8)
    script, due = [], []
    legal: list[str] = []
    for kind in ["position", *kinds, "stop"]:
        line = kind
        if kind == "position":
            line, legal = chance.choice(positions)
        elif kind == "go":
            line = f"go {chance.choice(SEARCHES)}"
            due.append(legal)
        script.append(line)
        engine.send(line)
        time.sleep(chance.choice([0, 0, 0, 0.0002, 0.002]))
    heard = engine.ask("fen")[1]
    moves = [words[1] for words in heard if words[0] == "bestmove"]
    is_right = len(moves) == len(due) and all(map(list.__contains__, due, moves))
    is_ready = heard.count(["readyok"]) == script.count("isready")
    if not is_right or not is_ready or any("error:" in words for words in heard):
        sys.exit("\n".join([*script, "got:", *map(" ".join, heard)]))
    return len(due)


def soak_commands(bursts: int, seed: int) -> None:
    engine, chance, searches = Engine(), random.Random(seed), 0
    for burst in range(bursts):
        if burst % max(1, bursts // 50) == 0:
            engine.send(f"setoption name Game value {chance.choice(GAMES)}")
            engine.send(
                f"setoption name Agent value {chance.choice(['best', 'best', 'alphabeta', 'mcts'])}"
            )
            engine.send(f"setoption name Threads value {chance.choice([1, 2])}")
            positions = random_positions(engine, chance)
        searches += interleave(engine, positions, chance)
    engine.send("quit")
    if engine.process.wait(PATIENCE_S) != 0:
        sys.exit("the engine did not quit cleanly")
    print(f"{bursts} interleavings; each of {searches} searches had one legal bestmove")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="konane")
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--interleavings", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    soak_games(arguments.game, arguments.games)
    soak_commands(arguments.interleavings, arguments.seed)


if __name__ == "__main__":
    main()
