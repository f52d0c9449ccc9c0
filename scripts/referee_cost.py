#!/usr/bin/env python3
"""The referee's own CPU time a move, beside a peer's in the same run. It needs Linux.

Both referees should be given engines that answer at once. The engines' time is not counted.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path

REFEREE = os.environ.get("SOWSTONE_REFEREE", "sowstone-referee")


def own_seconds(command: list[str]) -> float:
    """User and system time of all the command's threads, without that of its children."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        # The figures can be read only while the process has ended but is not yet reaped.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    if process.returncode != 0:
        raise SystemExit(f"{shlex.join(command)} failed")
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def own_cost(game: str, games: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder) / "games.jsonl"
        flags = f"--game {game} --games {games} --tc 10+0.1 --engine --engine --each agent=random"
        seconds = own_seconds([REFEREE, "match", *flags.split(), "--out", str(record)])
        lines = record.read_text().splitlines()
    return seconds / sum(len(json.loads(line).get("stats", [])) for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="oware")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer", help="the command that runs the peer's match")
    parser.add_argument("--peer-moves", help="a command that then prints how many moves it had")
    arguments = parser.parse_args()
    if bool(arguments.peer) != bool(arguments.peer_moves):
        parser.error("--peer and --peer-moves go together")

    own, peer = [], []
    for _ in range(arguments.rounds):
        own.append(own_cost(arguments.game, arguments.games))
        if arguments.peer:
            seconds = own_seconds(shlex.split(arguments.peer))
            peer.append(seconds / int(subprocess.check_output(shlex.split(arguments.peer_moves))))
    print(f"sowstone-referee {1e6 * statistics.median(own):.1f} microseconds a move")
    if peer:
        ratios = sorted(ours / theirs for ours, theirs in zip(own, peer, strict=True))
        print(f"peer {1e6 * statistics.median(peer):.1f} microseconds a move")
        print(f"ratio {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})")


if __name__ == "__main__":
    main()
