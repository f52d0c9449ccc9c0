"""Each course's interface, with small bots that check what they are told."""

import shutil

import pytest

# It prints, and plays a game against a person when it is imported, as the course's own file does.
KONANE = """
class Konane:
    def __init__(self, size):
        self.size = size
    def playOneGame(self, *players):
        while True:
            input("your move")
    def generateMoves(self, board, side):
        cells = {(r, c): it for r, row in enumerate(board) for c, it in enumerate(row)}
        assert set(cells.values()) <= {"B", "W", "."} and board[0][0] != "W"
        holes = [at for at, it in cells.items() if it == "."]
        for (r, c), it in cells.items():
            for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)] * (it == side):
                if not holes and r == c == self.size // 2:
                    yield [self.size / 2] * 4
                elif holes == [(r + dr, c + dc)]:
                    yield [r, c, r, c]
                elif holes[1:] and cells.get((r + dr, c + dc)) not in (".", side):
                    if cells.get((r + 2 * dr, c + 2 * dc)) == ".":
                        yield [r, c, r + 2 * dr, c + 2 * dc]
class Player:
    def getMove(self, board):
        raise NotImplementedError
Konane(8).playOneGame()
"""
MINIMAX = """
from konane import *
TABLE = []
for it in range(3):
    TABLE.append(it)
class MinimaxPlayer(Konane, Player):
    def __init__(self, size, depthLimit):
        Konane.__init__(self, size)
        assert depthLimit == 3 and len(TABLE) == 3
    def initialize(self, side):
        self.side = side
    def getMove(self, board):
        print("[0, 0, 0, 0]")
        return next(self.generateMoves(board, self.side))
while True:
    winner = MinimaxPlayer(8, 3).getMove([])
print(winner)
"""


@pytest.mark.parametrize("letters", ["BW", "XO"])
def test_swarthmore(referee, letters):
    referee.write(
        "konane.py", KONANE.replace('"B"', repr(letters[0])).replace('"W"', repr(letters[1]))
    )
    referee.write("mine.py", MINIMAX)
    referee.plays("konane:6x6", "bot=mine.py proto=swarthmore depth=3", "--openings=none")
    referee.plays("konane", "cmd=python3 arg=mine.py proto=swarthmore depth=3")
    referee.write("mine.py", MINIMAX.replace("return next(", "return [] and ("))
    assert "'[]'" in referee.games("konane", "bot=mine.py proto=swarthmore depth=3")[0]["detail"]


def test_kaggle(referee):
    agent = """
def helper(): pass
def act(obs, config):
    print(0)
    assert (config.rows, config["columns"], config.inarow) == (5, 8, 3)
    assert obs.mark - 1 == obs.step % 2 == obs["board"].count(1) - obs.board.count(2)
    return max(it for it in range(8) if obs.board[it] == 0)
"""
    referee.write("submission.py", agent)
    game = referee.plays("connect3:8x5", "bot=submission.py proto=kaggle", "--openings=none")[1]
    assert game["moves"][0] == "8"
    said = referee("match --engine --engine bot=submission.py proto=kaggle", code=2).stderr
    assert "is for Connect N" in said


@pytest.mark.skipif(not shutil.which("node"), reason="there is no Node.js")
def test_codingame_oware_in_its_own_javascript(referee):
    referee.write(
        "bot.js",
        """while (true) {
  const pits = readline().split(" ").map(Number);
  const feeds = pits.slice(6).some(Boolean) ? 0 : 1;
  console.log("thinking");
  print(pits.slice(0, 6).findIndex((seeds, pit) => seeds > feeds * (5 - pit)));
}""",
    )
    referee.plays("oware", "bot=bot.js proto=codingame")


def test_codingame_connect_four(referee):
    referee.write(
        "bot.py",
        """
me, other = input().split()
stones, turn = [], int(me) - 2
def note(action, player):
    if action == -2:
        stones[0] = (stones[0][0], player)
    elif action >= 0:
        stones.append((action, player))
while True:
    turn += 2
    assert int(input()) == turn
    rows = [input() for _ in range(7)]
    actions = [int(input()) for _ in range(int(input()))]
    note(int(input()), other)
    for column in range(9):
        own = [player for at, player in stones if at == column]
        assert [row[column] for row in rows[::-1]] == own + ["."] * (7 - len(own))
    note(actions[-1], me)
    print("STEAL" if actions[-1] == -2 else actions[-1], "a message")
""",
    )
    games = referee.plays("connect4:9x7+swap", "bot=bot.py proto=codingame", count=20)
    assert {game["p1"] for game in games if "swap" in game["moves"]} == {"bot", "random"}


def test_mankalah(referee):
    referee.write(
        "bot.py",
        """
import sys
south = input() == "START;South"
may_swap, waiting = not south, south
print("MOVE;1" if south else "hello")
for line in sys.stdin:
    if line == "END\\n":
        open(sys.argv[1], "a").write(turn + "\\n")
        break
    _, move, state, turn = line.strip().split(";")
    seeds = [int(it) for it in state.split(",")]
    assert sum(seeds) == 98 and not (waiting and move == "SWAP")
    south, waiting = south ^ (move == "SWAP"), False
    if turn == "YOU" and may_swap:
        south, may_swap = True, False
        print("SWAP")
    elif turn == "YOU":
        waiting = True
        print(f"MOVE;{1 + [it > 0 for it in seeds[8 * south :]].index(True)}")
""",
    )
    keys = f"bot=bot.py proto=mankalah arg={referee.folder}/ends"
    games = referee.plays("kalah:7x7+swap", keys, count=20)
    assert {game["p1"] for game in games if "swap" in game["moves"]} == {"bot", "random"}
    assert (referee.folder / "ends").read_text() == "END\n" * 20
    flags = f"match --game kalah:7x7+swap --openings random:4 --engine --engine {keys}"
    assert "give --openings none" in referee(flags, code=2).stderr
    assert (
        "ok    legal moves in games"
        in referee(f"check --game kalah:7x7+swap --engine {keys}").stdout
    )


KGP = """
import os, socket, sys
address = os.environ["KGP_HOST"], int(os.environ["KGP_PORT"])
link = socket.create_connection(address).makefile("rw", newline="")
def say(line):
    link.write(line + "\\r\\n")
    link.flush()
assert link.readline() == "kgp 1 0 1\\r\\n"
print("move 1")
say('1 set info:name "x"')
say("3 mode freeplay")
for line in link:
    name, command, *board = line.split()
    if command == "state":
        size, *numbers = map(int, board[0].strip("<>").split(","))
        legal = [1 + pit for pit in range(size) if numbers[2 + pit]]
        say(f"5@{name} move {legal[0]}\\r\\n@{name} move {legal[-1]}\\r\\n@1 move 99")
        if sys.argv[1:]:
            say(f"@{name} yield")
"""


@pytest.mark.parametrize("keys", ["arg=yields movetime=5000", "movetime=30 port=0"])
def test_kgp_takes_the_last_move_at_a_yield_or_when_the_time_is_up(referee, keys):
    referee.write("bot.py", KGP)
    flags = ["--openings=none", "--concurrency=2"]
    games = referee.plays("kalah:4x3", f"bot=bot.py proto=kgp {keys}", *flags, count=4)
    assert all(game["moves"][0] == "D" for game in games if game["p1"] == "bot")


def test_mcgill_bots_share_a_fixed_port_and_get_longer_for_their_first_move(referee):
    referee.write(
        "bot.py",
        """
import socket, time
link = socket.create_connection(("localhost", 8123)).makefile("rw")
print("START me", file=link, flush=True)
me = int(link.readline().split()[1][-1])
pits, pause = [6] * 12, 1.2
for line in link:
    word, *rest = line.split()
    if word == "PIT":
        at = 6 * int(rest[0]) + int(rest[1])
        seeds, pits[at] = pits[at], 0
        for _ in range(seeds):
            at = (at + 1) % 12
            pits[at] += 1
        while pits[at] in (2, 4, 6):
            pits[at], at = 0, at - 1
    elif word == "PLAY":
        time.sleep(pause)
        pause, legal = 0, [pit for pit in range(6) if pits[6 * me + pit]]
        print(f"PIT {me} {legal[0]}" if legal else f"SKIP {me}", file=link, flush=True)
""",
    )
    flags = ["--margin=300", "--concurrency=2"]
    referee.plays("bohnenspiel-mcgill", "bot=bot.py proto=mcgill", *flags, count=4)
    games = referee.games("bohnenspiel-mcgill", "bot=bot.py proto=mcgill firstmove=0", *flags)
    assert [game["reason"] for game in games] == ["time"] * 2


@pytest.mark.skipif(not shutil.which("cc") or not shutil.which("stdbuf"), reason="it needs C")
def test_boardfile_with_a_c_bot_that_never_flushes(referee):
    referee.write(
        "bot.c",
        r"""
#include <stdio.h>
int main(int count, char **words) {
    char rows[8][10], reply[20] = "", own = words[2][0];
    do {
        FILE *file = fopen(words[1], "r");
        for (int r = 0; r < 8; r++) fscanf(file, "%s", rows[r]);
        fclose(file);
        if (reply[0] && (reply[2] != '-' || rows['8' - reply[1]][reply[0] - 'A'] != 'O')) return 1;
        puts("thinking");
        for (int it = 0, done = 0; it < 256 && !done; it++) {
            int r = it / 32, c = it / 4 % 8;
            int dr = (int[]){0, 0, 1, -1}[it % 4], dc = (int[]){1, -1, 0, 0}[it % 4];
            unsigned y = r + 2 * dr, x = c + 2 * dc;
            done = y < 8 && x < 8 && rows[r][c] == own;
            done = done && rows[r + dr][c + dc] != 'O' && rows[y][x] == 'O';
            if (done) printf("%c%d-%c%d\n", 'A' + c, 8 - r, 'A' + x, 8 - y);
        }
    } while (scanf("%19s", reply) == 1);
}""",
    )
    referee.plays("konane", "bot=bot.c proto=boardfile")
