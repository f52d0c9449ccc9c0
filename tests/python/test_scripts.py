"""The scripts, in their quick forms."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"


@pytest.fixture
def script(binaries):
    def run(name, *arguments):
        environment = os.environ | {"PATH": f"{binaries}{os.pathsep}{os.environ['PATH']}"}
        command = [SCRIPTS / name, *arguments]
        return subprocess.check_output(command, env=environment, text=True).splitlines()

    return run


def test_counters(script):
    rows = script("counters.sh", "connect4", "3")
    assert len(rows) == 7
    assert rows[3] == "minimax,3,343,0,7.00"


def test_rank_moves(script):
    rows = script("rank-moves.sh", "connect4", "4", "startpos moves 172737")
    assert len(rows) == 7
    assert rows[0] == "4\tmate 1"


def test_self_play(script):
    assert script("self-play.sh", "konane:4x4", "20")[-1] == "the second player has won"


def test_levels(script):
    rows = [row.split() for row in script("levels.sh", "connect3:4x4", "2")]
    assert [level for level, _ in rows] == [str(level) for level in range(1, 11)]
    assert all(0 <= float(score.rstrip("%")) <= 100 for _, score in rows)


def test_even_openings(script):
    assert 0 < len(script("even-openings.sh", "konane", "6", "20")) < 20
    # Every opening of so small a board is proven won or lost.
    assert script("even-openings.sh", "konane:5x5", "6", "5") == []


def test_compare_speed(script):
    peer = "sh -c 'echo $(wc -l) nodes $0 nps'"
    lines = script("compare_speed.py", "oware", "--peer", peer, "--movetime", "20", "--plies", "2")
    assert lines[1] == "peer 20 nps"


def test_compare_solvers(script, tmp_path):
    positions = tmp_path / "few.txt"
    positions.write_text("4455 18\n44556 -18\n")
    lines = script("compare_solvers.py", positions, "--peer", "slow", "sed 's/$/ 7 3000/'")
    assert lines[2].split()[:4] == ["few", "slow", "3.0000", "7"]
    with pytest.raises(subprocess.CalledProcessError):
        script("compare_solvers.py", positions, "--peer", "wrong", "sed 's/18/17 7 3000/'")


@pytest.mark.parametrize("game", ["connect4:5x4", "konane:5x5"])
def test_judge_games(script, binaries, sowstone, tmp_path, game):
    record = tmp_path / "games.jsonl"
    flags = ["--game", game, "--games", "10", "--seed", "1", "--nodes", "999999", "--out", record]
    engines = ["--engine", "name=best", "--engine", "name=random", "agent=random"]
    subprocess.run([binaries / "sowstone-referee", "match", *flags, *engines], check=True)
    judge = ["--judge", f"{shlex.quote(sowstone)} solve --game {game}"]
    assert script("judge_games.py", record, "--player", "best", *judge)[0].endswith(" 0 slips")
    with pytest.raises(subprocess.CalledProcessError) as failure:
        script("judge_games.py", record, "--player", "random", *judge)
    assert failure.value.output.startswith("slip: ")


MATCH = ["--game", "kalah", "--games", "8", "--depth", "2", "--seed", "1"]
ENGINES = ["--engine", "name=a {} {#} $(b) 'c'", "--engine", "agent=random"]


def test_shards_with_gnu_parallel(script, binaries, tmp_path):
    whole = subprocess.check_output(
        [binaries / "sowstone-referee", "match", *MATCH, *ENGINES], text=True
    )
    assert (
        script("shards-parallel.sh", "3", tmp_path / "my shards", *MATCH, *ENGINES)
        == whole.splitlines()
    )


def test_a_slurm_task_plays_its_shard(script, tmp_path, monkeypatch):
    monkeypatch.setenv("SLURM_ARRAY_TASK_ID", "2")
    assert script("shards-slurm.sh", "4", tmp_path, *MATCH, *ENGINES)[0] == "kalah:6x4, 2 games"
    assert '"shard":"2/4"' in (tmp_path / "shard-2.jsonl").read_text()


def test_a_proof_on_gnu_parallel_outlives_its_workers(script, binaries, tmp_path, monkeypatch):
    proof, flaky, real = tmp_path / "my proof", tmp_path / "flaky", binaries / "sowstone"
    flaky.write_text(
        f"""#!/bin/sh
        if [ "$1" = solve ] && {{ mkdir {tmp_path}/first || mkdir {tmp_path}/second; }} 2>/dev/null
        then kill -9 $$
        fi
        exec {real} "$@"
        """
    )
    flaky.chmod(0o755)
    monkeypatch.setenv("SOWSTONE", str(flaky))
    begin = ["--game", "connect4:6x4", "--proof", proof, "--time-limit", "0"]
    subprocess.run([real, "prove", *begin], check=True)
    assert script("prove-parallel.sh", proof, "6", tmp_path / "my work")[-1] == "startpos -1"
    assert (tmp_path / "second").exists()


def test_referee_cost(script):
    peer = [
        "--peer",
        "sh -c 'i=0; while [ $i -lt 99999 ]; do i=$((i+1)); done'",
        "--peer-moves",
        "echo 9",
    ]
    lines = script("referee_cost.py", "--games", "50", "--rounds", "1", *peer)
    assert [line.split()[0] for line in lines] == ["sowstone-referee", "peer", "ratio"]


def test_ladder_gives_no_credit_for_a_forfeit(script, tmp_path):
    peers = ["--peer", "kalah", "a|b", "agent=random", "--movetime", "5"]
    peers += ["--peer", "kalah", "cheat", "proto=line cmd=sh arg=-c 'arg=yes Z'"]
    flags = ["kalah", "--games", "4", "--records", tmp_path, *peers]
    rows = script("ladder", *flags)
    assert [row.split(" | ")[1] for row in rows[2:]] == ["mcts", "a&#124;b", "cheat"]
    assert rows[3].endswith(" | 0 |") and rows[4].endswith("| 0, 0, 0 | - | - | 4 |")
    assert script("ladder", *flags) == rows


@pytest.fixture
def contain(tmp_path):
    if subprocess.run("bwrap --unshare-all --ro-bind / / true", shell=True).returncode:
        pytest.skip("bubblewrap is missing, or may not make namespaces here")

    def run(*arguments):
        command = [SCRIPTS / "contain.sh", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("folder", ["/", "/dev", "/dev/shm", "/tmp", "/etc", "/bot"])
def test_a_contained_bot_cannot_write_past_its_cap(contain, folder):
    def writes(size):
        return contain("16", "sh", "-c", f"head -c {size} /dev/zero >{folder}/big").returncode == 0

    assert not writes(40_000_000)
    assert writes(1000) == (folder in ["/tmp", "/dev/shm"])


@pytest.mark.skipif(not shutil.which("javac", path="/usr/bin"), reason="there is no JDK")
def test_an_ordinary_java_bot_runs_contained(contain, tmp_path):
    (tmp_path / "Bot.java").write_text(
        """class Bot { public static void main(String[] arguments) {
            java.util.logging.Logger.getLogger("bot").info("thinking");
            System.out.println(java.util.UUID.randomUUID().toString().length());
        } }"""
    )
    run = contain("1024", "java", "Bot.java")
    assert run.stdout == "36\n", run.stderr


def test_contain_names_the_bubblewrap_that_it_needs(tmp_path):
    command = [SCRIPTS / "contain.sh", "16", "true"]
    run = subprocess.run(command, env={"PATH": tmp_path}, capture_output=True, text=True)
    assert run.returncode == 1 and "bubblewrap 0.7" in run.stderr


def test_compare_python(binaries, tmp_path):
    (tmp_path / "few").write_text("4455 18\n")
    flags = ["--openspiel", "--games=5", "--rounds=1", "--solve", tmp_path / "few"]
    command = [sys.executable, SCRIPTS / "compare_python.py", *flags]
    said = subprocess.check_output([*command, "--program", binaries / "sowstone"], text=True)
    assert said.count(" ratio ") == 4
