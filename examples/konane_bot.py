"""A whole UGI engine for Konane of any size. Enter it with: cmd=python3 arg=konane_bot.py"""

import re
import sys

Square = tuple[int, int]  # the column from 0 and the rank from 1
Board = dict[Square, str]  # "x", "o" or "."
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
OTHER = {"x": "o", "o": "x"}


def read_board(rows: list[str]) -> Board:
    cells = [re.sub(r"\d+", lambda run: "." * int(run[0]), row) for row in rows]
    return {(c, len(rows) - r): cell for r, row in enumerate(cells) for c, cell in enumerate(row)}


def moves(board: Board, side: str) -> list[list[Square]]:
    """Each move is the list of the squares that it touches."""
    holes = [square for square, cell in board.items() if cell == "."]
    own = [square for square, cell in board.items() if cell == side]
    if not holes:  # the corners are legal too, but the middle will do
        right, top = max(board)
        return [[(c, r)] for c, r in own if abs(2 * c - right) <= 1 and abs(2 * r - top - 1) <= 1]
    if len(holes) == 1:
        return [[(c, r)] for c, r in own if abs(c - holes[0][0]) + abs(r - holes[0][1]) == 1]
    jumps = []
    for origin in own:
        for dc, dr in STEPS:
            (c, r), path = origin, [origin]
            while board.get((c + dc, r + dr)) == OTHER[side]:
                path = [*path, (c + dc, r + dr), (c + 2 * dc, r + 2 * dr)]
                c, r = path[-1]
                if board.get((c, r)) != ".":
                    break
                jumps.append(path)
    return jumps


def play(board: Board, side: str, path: list[Square]) -> Board:
    return board | dict.fromkeys(path, ".") | ({path[-1]: side} if len(path) > 1 else {})


def read_move(text: str) -> list[Square]:
    ends = [(ord(letter) - 97, int(rank)) for letter, rank in re.findall(r"([a-r])(\d+)", text)]
    (c, r), (to_c, to_r) = ends[0], ends[-1]
    length = max(abs(to_c - c), abs(to_r - r), 1)
    path = [(c + i * (to_c - c) // length, r + i * (to_r - r) // length) for i in range(length + 1)]
    return path if len(ends) == 2 else ends


def choose(board: Board, side: str) -> str:
    """The move that leaves the opponent the fewest."""
    best = min(
        moves(board, side), key=lambda path: len(moves(play(board, side, path), OTHER[side]))
    )
    return "".join(f"{chr(97 + c)}{r}" for c, r in dict.fromkeys([best[0], best[-1]]))


def main() -> None:
    width, height, board, side = 8, 8, Board(), "x"
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("id name Example\noption name Game type string default konane:8x8\nugiok")
            case ["isready"]:
                print("readyok")
            case ["setoption", "name", "Game", "value", spec]:
                width, height = map(int, re.findall(r"\d+", spec))
            case ["position", start, *words]:
                rows, side = [("xo" * 10)[r % 2 :][:width] for r in range(height)], "x"
                if start == "fen":
                    rows, side, words = words[0].split("/"), words[1], words[2:]
                board = read_board(rows)
                for text in words[1:]:
                    board, side = play(board, side, read_move(text)), OTHER[side]
            case ["go", *_]:
                print("bestmove", choose(board, side))
            case ["quit"]:
                return
        sys.stdout.flush()


if __name__ == "__main__":
    main()
