"""What a student writes into the Python kit, with switches for bugs and for styles.

The tests put this text before the kit's `main`, after a line that sets `WAYS`.
"""
# ruff: noqa: F821

KNOWS_RULES = True


def has(way):
    return way in WAYS


def konane_moves(position):
    cells, own, moves = position.cells, position.mover + 1, []
    name = lambda at: f"{chr(97 + at % WIDTH)}{HEIGHT - at // WIDTH}"  # noqa: E731
    holes = [divmod(at, WIDTH) for at, cell in enumerate(cells) if cell == 0]
    for at in (at for at, cell in enumerate(cells) if cell == own):
        row, column = divmod(at, WIDTH)
        if not holes:
            is_middle = abs(2 * row + 1 - HEIGHT) <= 1 and abs(2 * column + 1 - WIDTH) <= 1
            moves += [name(at)] * (
                is_middle or (row in (0, HEIGHT - 1) and column in (0, WIDTH - 1))
            )
        elif len(holes) == 1:
            moves += [name(at)] * (abs(row - holes[0][0]) + abs(column - holes[0][1]) == 1)
        for down, right in [(-1, 0), (0, 1), (1, 0), (0, -1)][has("no-up") :] * (len(holes) > 1):
            r, c, step = row + 2 * down, column + 2 * right, down * WIDTH + right
            while 0 <= r < HEIGHT and 0 <= c < WIDTH:
                if cells[r * WIDTH + c] or cells[r * WIDTH + c - step] != 3 - own:
                    break
                moves.append(name(at) + name(r * WIDTH + c))
                r, c = (-1, -1) if has("no-multiple") else (r + 2 * down, c + 2 * right)
    return moves


def konane_play(position, move):
    squares = [(HEIGHT - int(r)) * WIDTH + ord(c) - 97 for c, r in re.findall(r"(\D)(\d+)", move)]
    low, high = min(squares), max(squares)
    path = range(low, high + 1, 1 if high - low < WIDTH else WIDTH)
    for at in [low, (low + high) // 2, high] if has("midpoint") else path:
        position.cells[at] = 0
    if len(squares) == 2:
        position.cells[squares[1]] = position.mover + 1


def lines():
    ways = [(0, 1), (1, 0), (1, 1), (1, -1)][: 4 - has("no-diagonal")]
    return [
        [(row + it * down) * WIDTH + column + it * right for it in range(4)]
        for down, right in ways
        for row in range(HEIGHT - 3 * down)
        for column in range(WIDTH)
        if 0 <= column + 3 * right < WIDTH
    ]


def sow(position, move):
    cells, own = position.cells, position.mover
    row, across = range(6 * own, 6 * own + 6), range(6 - 6 * own, 12 - 6 * own)
    origin = row[ord(move.lower()) - 97]
    circuit = [*row, 12 + own, *across] if "kalah" in GAME else [*row, *across]
    seeds, cells[origin], at = cells[origin], 0, origin
    while seeds:
        at = circuit[(circuit.index(at) + 1) % len(circuit)]
        if at != origin or "kalah" in GAME or has("no-skip"):
            cells[at], seeds = cells[at] + 1, seeds - 1
    if "kalah" in GAME:
        taken = [at, 11 - at] * (
            at in row and cells[at] == 1 and (cells[11 - at] > 0 or has("empty"))
        )
        position.mover ^= at == 12 + own and not has("no-extra")
    else:
        taken = []
        while at in across and cells[at] in (2, 3):
            taken, at = [*taken, at], at - 1
        if not has("slam") and all(pit in taken or not cells[pit] for pit in across):
            taken = []
    for pit in taken:
        cells[12 + own], cells[pit] = cells[12 + own] + cells[pit], 0


FAMILY = GAME[:3]
LINES = lines() if FAMILY == "con" else []


def legal_moves(position):
    cells, own = position.cells, position.mover
    if FAMILY == "kon":
        return konane_moves(position)
    if FAMILY == "con":
        return [str(it + 1) for it in range(WIDTH) if not cells[it] or has("full")]
    must_feed = FAMILY == "owa" and not any(cells[6 - 6 * own : 12 - 6 * own]) and not has("starve")
    pits = [it for it in range(6) if cells[6 * own + it] > (5 - it if must_feed else 0)]
    return [chr([65, 97][own] + it) for it in pits]


def play(position, move):
    position = position.copy()
    if FAMILY == "kon":
        konane_play(position, move)
    elif FAMILY == "con":
        column = range(int(move) - 1, WIDTH * HEIGHT, WIDTH)
        position.cells[max(at for at in column if not position.cells[at])] = position.mover + 1
    else:
        sow(position, move)
    position.mover ^= 1
    return position


def result(position):
    cells, wins = position.cells, ["p1win", "p2win"]
    if FAMILY == "kon":
        return "none" if legal_moves(position) else wins[1 - position.mover]
    if FAMILY == "con":
        if any(cells[a] and cells[a] == cells[b] == cells[c] == cells[d] for a, b, c, d in LINES):
            return wins[1 - position.mover]
        return "none" if 0 in cells else "draw"
    if FAMILY == "owa" and max(cells[12:]) > 24:
        return wins[cells[13] > 24]
    if (any(cells[:6]) and any(cells[6:12])) if FAMILY == "kal" else legal_moves(position):
        return "none"
    lead = sum(cells[:6]) + cells[12] - sum(cells[6:12]) - cells[13]
    return wins[lead < 0] if lead else "draw"


def evaluate(position):
    cells, own = position.cells, position.mover
    if FAMILY == "kon":
        return len(legal_moves(position)) - len(legal_moves(Position(cells, 1 - own, [])))
    if FAMILY == "con":
        winning = [set(), set()]
        for line in LINES:
            stones = sorted(cells[at] for at in line)
            if stones[0] == 0 and 0 < stones[1] == stones[3]:
                winning[stones[1] - 1].add(min(line, key=cells.__getitem__))
        return len(winning[own]) - len(winning[1 - own])
    return cells[12 + own] - cells[13 - own]


def ordered(position, moves):
    if has("shuffled"):
        return random.sample(moves, len(moves))
    if has("best-first") or has("worst-first"):
        return sorted(
            moves, key=lambda it: evaluate(play(position, it)), reverse=has("worst-first")
        )
    return moves[::-1] if has("reversed") else moves


def value(position, root, depth, ply, alpha, beta, counters):
    """For the side `root`."""
    outcome, is_max = result(position), position.mover == root
    if depth == 0 or outcome != "none":
        counters.evals += 1
        if outcome == "none" or has("unfinished"):
            sign = 1 if is_max or has("odd-sign") else -1
            return sign * evaluate(position) * (100 if has("hundreds") else 1)
        win = WIN if has("flat-wins") else WIN - ply
        return 0 if outcome == "draw" else win if outcome == ["p1win", "p2win"][root] else -win
    if has("alternating"):
        is_max = ply % 2 == 0
    best = -2 * WIN if is_max or has("no-min") else 2 * WIN
    for move in ordered(position, legal_moves(position)):
        found = value(play(position, move), root, depth - 1, ply + 1, alpha, beta, counters)
        best = max(best, found) if is_max or has("no-min") else min(best, found)
        alpha, beta = (max(alpha, best), beta) if is_max else (alpha, min(beta, best))
        slack = -2 if has("eager") else has("strict")
        if alpha >= beta + slack and not has("no-pruning") and not has("no-min"):
            counters.cutoffs += 1
            break
    return max(alpha, best) if has("fail-hard") and not is_max and alpha >= beta else best


def search(position, moves, depth, counters):
    depth += has("deeper") - (has("shallower") and depth > 1)
    for limit in range(1 if has("deepening") else depth, depth + 1):
        best, ties = -2 * WIN, []
        for move in ordered(position, moves):
            floor = best - (has("random-ties") or has("last-tie"))
            found = value(
                play(position, move), position.mover, limit - 1, 1, floor, 2 * WIN, counters
            )
            if found > best:
                best, ties = found, [move]
            elif found == best and (has("random-ties") or has("last-tie") or has("bound-ties")):
                ties.append(move)
    if has("no-counters"):
        counters.evals = 0
    return random.choice(ties) if has("random-ties") else ties[-1], None if has(
        "no-score"
    ) else best
