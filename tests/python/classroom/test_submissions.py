"""Bots as they are handed in, and a class's grades."""

import csv
import io
import shutil
import subprocess
import time
import zipfile

import pytest

FIRST = 'import sys\nfor line in sys.stdin:\n    print(line.split("\\t")[1].split()[0])\n'
JAVA = """package edu.games;
public class Bot { public static void main(String[] words) {
    var input = new java.util.Scanner(System.in);
    while (input.hasNextLine()) System.out.println(Helper.first(input.nextLine()));
} }"""
HELPER = r"""package edu.games;
class Helper { static String first(String line) { return line.split("\t")[1].split(" ")[0]; } }"""
CPP = r"""#include <iostream>
char first(const std::string& line);
int main() {
    for (std::string line; getline(std::cin, line);) std::cout << first(line) << std::endl;
}"""
PART = "#include <string>\nchar first(const std::string& line) { return line[line.find(9) + 1]; }"
RUST = r"""fn main() { for line in std::io::stdin().lines() {
    println!("{}", &line.unwrap().split('\t').nth(1).unwrap()[..1]);
} }"""
NODE = r"""require("readline").createInterface(process.stdin)
    .on("line", (it) => console.log(it.split("\t")[1][0]));"""
FOLDERS = {
    "python3": {
        "src/go.py": f"import util\nopen('book.txt')\n{FIRST}",
        "book.txt": "",
        "src/util.py": "",
        "test_go.py": "import go",
    },
    "javac": {"Bot (2).java": "\ufeff" + JAVA, "Helper.java": HELPER, "old/Helper.java": HELPER},
    "c++": {"main.cpp": CPP, "first.cc": PART, "tests/try.cpp": "int main() {}"},
    "make": {"a.cpp": CPP, "b.cpp": PART, "Makefile": "all:\n\tc++ -o player a.cpp b.cpp\n"},
    "node": {"index.js": NODE},
    "cargo": {"Cargo.toml": '[package]\nname = "b"\nedition = "2021"', "src/main.rs": RUST},
    "sh": {"run": "#!/bin/sh\r\nexec python3 two.py\r\n", "one.py": "", "two.py": FIRST},
}
CAN_CONTAIN = subprocess.run("bwrap --unshare-all --ro-bind / / true", shell=True).returncode == 0


@pytest.mark.parametrize("contain", ["false", "2048"])
@pytest.mark.parametrize("tool", FOLDERS)
def test_each_kind_of_folder_is_built_away_from_its_files(referee, tool, contain):
    place = "/usr/bin" if contain != "false" and tool != "cargo" else None
    if not shutil.which(tool, path=place) or (contain != "false" and not CAN_CONTAIN):
        pytest.skip("a tool is missing")
    for name, text in FOLDERS[tool].items():
        referee.write(f"team/{name}", text)
    before = set(referee.folder.rglob("*"))
    games = referee.plays("kalah:3x2", f"bot=team proto=line contain={contain}")
    assert games[0]["p2"] == "team" and set(referee.folder.rglob("*")) == before


@pytest.mark.skipif(not CAN_CONTAIN, reason="there is no container")
def test_a_contained_bot_and_its_build_see_no_other_file(referee):
    secret = referee.write("secret", "")
    referee.write("bot.py", f"import os\nassert not os.path.exists(os.environ['SEEN'])\n{FIRST}")
    keys = f"bot=bot.py proto=line env.SEEN={secret}"
    referee.plays("kalah:3x2", f"{keys} contain=true", "build=test ! -e $SEEN")
    assert "AssertionError" in referee(f"check --engine {keys}", code=1).stdout


@pytest.mark.parametrize(
    "files, keys, said",
    [
        ({"bot.py": "def f(:"}, [], "SyntaxError"),
        ({"bot.py": ""}, ["build=echo <b>; sleep 600", "buildtime=1"], "sh failed"),
        ({"bot.py": ""}, ["build=echo begun; sleep 600", "buildtime=1"], "did not end within 1 s"),
        ({"report.pdf": ""}, [], "has no program, but only 'report.pdf'"),
        ({"one.py": FIRST, "two.py": FIRST}, [], "could be any of 'one.py', 'two.py'"),
        ({"one.py": FIRST}, ["main=two.py"], "has no file 'two.py'"),
    ],
)
def test_what_gives_no_program_says_why(referee, files, keys, said):
    for name, text in files.items():
        referee.write(f"team/{name}", text)
    assert said in referee("check --engine bot=team", *keys, code=1).stdout


def zip_of(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


DOWNLOAD = {
    "ace_1_10_bot.py": "syntax error",
    "ace_1_11_bot-1.py": FIRST,
    "ace_1_12_report.pdf": "",
    "tardy_LATE_2_20_work.zip": zip_of({"x/y/bot.py": FIRST, "__MACOSX/x/._bot.py": "\0"}),
    "Équipe Deux_3_assignsubmission_file/bot.py": "import course\n" + FIRST,
    "twin_4_assignsubmission_file/bot.py": FIRST,
    "Twin_5_assignsubmission_file/bot.py": "import sys\ninput()\nsys.exit('<script>')",
    "=1+1/bot.py": "print('<script>'",
    "escape/a.zip": zip_of({"../../escaped.py": FIRST}),
    "bomb.zip": zip_of({"bot.py": FIRST, "zeros": bytes(101 << 20)}),
    "torn.zip": "PK",
    "essay.pdf": "",
    "quitter.py": "raise ValueError",
    "index.html": "",
    "../outside.py": FIRST,
}
STATUSES = {
    "'=1+1": "build-failed",
    "ace": "ok",
    "bomb": "unreadable",
    "escape": "unreadable",
    "essay": "no-program",
    "quitter": "cannot-start",
    "tardy": "ok",
    "torn": "unreadable",
    "twin (4)": "ok",
    "Twin (5)": "ok",
    "Équipe Deux": "ok",
}
GRADE = "grade class.zip --game connect4:5x4 --games 2 --each proto=line provide=course.py"


def grades(referee, folder):
    with open(referee.folder / folder / "grades.csv", encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


@pytest.fixture
def download(referee):
    referee.write("course.py", "")
    (referee.folder / "class.zip").write_bytes(zip_of(DOWNLOAD))


def test_a_class_is_graded_and_regraded_where_it_has_changed(referee, download):
    run = referee(f"{GRADE} --out out")
    assert "index.html" in run.stderr and "outside.py" in run.stderr
    rows = grades(referee, "out")
    assert {name: row["status"] for name, row in rows.items()} == STATUSES
    assert rows["quitter"]["problems"] == "start: ValueError"
    assert [rows[it]["late"] for it in ["ace", "tardy"]] == ["no", "yes"]
    assert rows["ace"]["score"] == rows["tardy"]["score"] and float(rows["ace"]["score"]) >= 40
    assert [rows["Twin (5)"][it] for it in ["score", "forfeits"]] == ["10", "2"]
    pages = {it.stem: it.read_text() for it in (referee.folder / "out/feedback").iterdir()}
    assert len(pages) == len(rows) and not any("<script>" in page for page in pages.values())
    assert "SyntaxError" in pages["=1+1"] and "<svg" in pages["ace"] and "tardy" not in pages["ace"]
    assert not list(referee.folder.parent.glob("**/escaped.py"))

    changed = {name: text for name, text in DOWNLOAD.items() if name != "essay.pdf"}
    (referee.folder / "class.zip").write_bytes(zip_of(changed | {"quitter.py": FIRST}))
    referee.write("rubric.toml", "format = 1\n[points]\nstart = 110")
    assert (
        "10 submissions, of which 9 unchanged"
        in referee(f"{GRADE} --out out --config rubric.toml").stdout
    )
    again = grades(referee, "out")
    assert float(again["quitter"]["score"]) == float(rows["ace"]["score"]) + 100
    assert not (referee.folder / "out/feedback/essay.html").exists()


def test_kills_change_no_grade(referee, download):
    referee(f"{GRADE} --out whole")
    for done, signal in [(1, 9), (4, 15), (6, 9)]:
        run = subprocess.Popen([referee.program, *GRADE.split(), "--out=cut"], cwd=referee.folder)
        while len(list(referee.folder.glob("cut/work/*.json"))) < done and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(signal)
        run.wait()
    referee(f"{GRADE} --out cut")
    assert grades(referee, "cut") == grades(referee, "whole")


def test_a_rubric_names_the_teachers_own_rungs(referee):
    referee.write("class/one/bot.py", FIRST)
    referee.write("class/two/bot.py", FIRST.replace("[0]", "[-1]"))
    referee.write("resigner.py", FIRST.replace("[0]", "[0] * 9"))
    rungs = (
        '[[rung]]\nbot = "resigner.py"\nproto = "line"\npoints = 7\n[[rung]]\nlevel = 9\npoints = 0'
    )
    referee.write("rubric.toml", f'game = "kalah"\ngames = 2\n[each]\nproto = "line"\n{rungs}')
    referee("grade class --config rubric.toml")
    row = grades(referee, "grades")["two"]
    assert [row[it] for it in ["score", "out_of", "highest_rung"]] == ["47", "47", "resigner"]


def test_a_match_takes_a_download(referee, download):
    flags = "--games 2 --skip-broken --format knockout --margin 9000"
    run = referee(
        f"match --game kalah:3x2 {flags} --engines class.zip proto=line provide=course.py"
    )
    assert "Round 3" in run.stdout and run.stderr.count("cannot start") == 6


def test_an_untouched_kit_earns_no_points_for_the_rules(referee):
    referee("starter --game kalah:3x2 class/one")
    referee("grade class --game kalah:3x2 --games 2")
    row = grades(referee, "grades")["one"]
    assert [row[it] for it in ["status", "protocol", "rules"]] == ["ok", "10", "0"]
