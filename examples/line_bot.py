"""A bot for any game. Enter it with: cmd=python3 arg=line_bot.py proto=line"""

import random
import sys

for line in sys.stdin:
    position, moves, milliseconds = line.rstrip("\n").split("\t")
    print(f"{milliseconds} ms for {position}", file=sys.stderr)  # stdout is for the move alone
    print(random.choice(moves.split()), flush=True)
