"""Runs each command in the docs that needs only Sowstone, in a quick form, and checks the links."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "protocol.md", *sorted((ROOT / "docs").glob("*.md"))]

# Commands that need another program, or that are the build and the tests themselves.
NOT_OURS = re.compile(
    r"sbatch|prove-slurm|cutechess-cli|^auale|hyperfine|contain\.sh|fuzz\.sh|outside-crates"
    r"|site\.sh|site-bench|rustup|http\.server"
    r"|pip |cargo (test|install|doc)|\.ci/run"
)
# A word in capitals stands for something of the reader's own.
TEMPLATE = re.compile(r"(?<![$\w])[A-Z]{3,}\b|…")
# A page that takes longer has a command without a quick form.
PATIENCE_S = 180
QUICK = [
    (r"\b(GAME|SPEC)\b", "kalah"),
    (r"cargo run --release --bin (\S+) --", r"\1"),
    (r"cargo run --release --example clobber( --)?", "target/release/examples/clobber"),
    (r"cargo build --release", "true"),
    (r"(\S+ serve\b.*)", r"timeout 1 \1 --port 0 || [ $? = 124 ]"),
    (r"(scripts/compare_bench.*)", r"\1 --game konane:4x4 --rounds 1"),
    (r"(target/(old|new)|sowstone) bench", r"\1 --version"),
    (r"--games \d+", "--games 2"),
    (r"--movetime \d+", "--movetime 10 --margin 9000"),
    (r"(analyse .*|ladder .*|compare_speed.*) --margin 9000", r"\1"),
    (r"--id 7", "--id 2"),
    (r"--tc \S+", "--nodes 1000"),
    (r"--sprt 0:10", "--sprt 0:10 --games 2"),
    (r"study all", "study konane-search"),
    (r" --quick| --size \S+", ""),
    (r"(study \S+)", r"\1 --quick"),
    (r"arg=bot\.py$", "arg=examples/konane_bot.py"),
    (
        r" --(population|generations|judge-games|rounds|positions|table-seeds|nodes(?= \d+$)) \d+",
        "",
    ),
    (r"(lab tune.*?) --depth \d+", r"\1"),
    (r"(lab tune.*?) --games \d+", r"\1"),
    (r"(lab tune.*?)( --out \S+)?$", r"\1 --depth 1 --games 2 --out tuned.toml"),
    (r"(lab tune.*)", r"\1 --judge-games 2 --generations 1"),
    (r"(lab train.*)", r"\1 --rounds 1 --positions 24 --table-seeds 2"),
    (r"(lab train.* --data .*) --table-seeds 2", r"\1"),
    (r"lab self-play", "lab self-play --positions 24"),
    (r"(yardstick --game \S+)", r"\1 --positions 5"),
    (r"(spsa|calibrate) --game .*", r"\1 --game konane:4x4 --games 2 --nodes 9"),
    (r"--nodes 1000000", "--nodes 1000"),
    (r"book --game connect4 --out \S+", "book --game connect4:4x4 --out solved.book"),
    (r"book --game kalah --all-plies.*", "book --game kalah:6x3 --all-plies 0 --plies 0"),
    (r"(book --game (?!connect)\S+)(.*--out )", r"\1 --positions 2 --nodes 1000 --out "),
    (r"(tables (build|verify) --game \w+)( --seeds \d+)?", r"\1 --seeds 4"),
    (r"solve --game kalah --no-book.*", "solve --game connect4:4x4 --no-book --threads 2 --stats"),
    (r"proofs/\S+ --verify.*", "tests/data/proof-format-1.proof --verify"),
    (r"proofs/konane-8x8\S+ (.*) --hash \d+", r"small.proof --game konane:4x4 \1"),
    (r"konane:6x[68] --proof", "konane:5x5 --proof"),
    (r"konane:6x6( --json| --option OwnBook)", r"konane:5x5\1"),
    (r"(lab proof-cost).*", r"\1 --walks 10"),
    (r"echo go \|", "echo go depth 2 |"),
    (r"counters\.sh konane 6", "counters.sh konane 2"),
    (r"levels\.sh kalah", "levels.sh connect3:4x4 2"),
    (r"scripts/ladder$", "scripts/ladder kalah"),
    (r"(scripts/ladder .*)", r"\1 --games 2 --movetime 10"),
    (r"even-openings\.sh (\S+)( \d+)*", r"even-openings.sh \1 4 20"),
    (r"--movetime 10 --margin 9000 --openings", "--games 2 --depth 2 --openings"),
    (r"judge_review\.py kalah", "judge_review.py kalah:3x2 --games 4"),
    (r"scripts/compare_python.*", "true"),
    (r"scripts/soak\.py", "scripts/soak.py --games 200 --interleavings 50"),
]


def commands(page):
    """Those of the shell blocks, then those in the text, and rows of flags under their command."""
    text = page.read_text().replace("\\\n", "")
    blocks = re.findall(r"```sh\n(.*?)```", text, re.S)
    lines = [re.sub(r"\s+#.*", "", line) for block in blocks for line in block.splitlines()]
    command = ""
    for line in re.sub(r"```.*?```", "", text, flags=re.S).splitlines():
        command = next(iter(re.findall(r"flags of `(sowstone-lab \w+)`", line)), command)
        for span in re.findall(r"`([^`]+)`", line.replace("\\|", "|")):
            if re.match(r"(echo|printf) .*\||sowstone.* (--|bench)|scripts/\S+ ", span):
                lines.append(span)
            elif command and span.startswith("--game ") and line.startswith("|"):
                lines.append(
                    f"{command} {span}" + f" --out {len(lines)}.network" * ("train" in command)
                )
    return lines


def quick_form(command):
    for pattern, replacement in QUICK:
        command = re.sub(pattern, replacement, command)
    return command


@pytest.fixture(scope="module")
def clobber(binaries):
    subprocess.run(["cargo", "build", "--quiet", "--example", "clobber"], cwd=ROOT, check=True)
    return binaries / "examples/clobber"


@pytest.mark.parametrize("page", [it for it in PAGES if commands(it)], ids=lambda it: it.name)
def test_the_commands_of_a_page_work_in_turn(page, binaries, clobber, tmp_path):
    for folder in ["examples", "scripts", "tests"]:
        (tmp_path / folder).symlink_to(ROOT / folder)
    (tmp_path / "target").mkdir()
    (tmp_path / "target/release").symlink_to(binaries)
    quick = [quick_form(command) for command in commands(page) if not NOT_OURS.search(command)]
    script = "\n".join(command for command in quick if not TEMPLATE.search(command))
    environment = os.environ | {"PATH": f"{binaries}{os.pathsep}{os.environ['PATH']}"}
    run = subprocess.run(
        ["timeout", str(PATIENCE_S), "bash", "-euxo", "pipefail", "-c", script],
        cwd=tmp_path,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr[-1500:]


def test_an_added_game_is_refereed_to_its_end(clobber):
    def run(*words):
        return subprocess.check_output([clobber, *words], text=True)

    assert "ready to play clobber:6x5" in run("check", "--engine", "--margin", "9000")
    flags = ["--games", "10", "--seed", "1", "--depth", "4", "--out", "-"]
    record = run("match", *flags, "--engine", "name=best", "--engine", "agent=random")
    assert record.count('"reason":"rules"') == 10
    assert len(re.findall(r'"p(\d)":"best".*"result":"p\1win"', record)) >= 9


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.name)
def test_each_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings
            ]
