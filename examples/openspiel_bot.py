"""Enters an OpenSpiel bot for Oware, Kalah or Connect N: cmd=python3 arg=openspiel_bot.py

It needs `pip install open_spiel`. The bot is OpenSpiel's MCTS; change `choose` for another.
OpenSpiel cannot set up a position, so openings have to begin at `startpos`.
"""

import re
import sys

import pyspiel

# Part of the time is kept back for building and freeing the tree.
SHARE_OF_TIME = 0.8
SIMULATIONS_WITHOUT_CLOCK = 1000


def load(spec: str) -> tuple[pyspiel.Game, dict[str, int]]:
    """OpenSpiel's game, and its action for each of the referee's moves."""
    if spec == "oware":
        pits = {pit: at % 6 for at, pit in enumerate("ABCDEFabcdef")}
        return pyspiel.load_game("oware"), pits
    if spec == "kalah:6x4":
        pits = {pit: at for at, pit in enumerate(" ABCDEF abcdef") if pit != " "}
        return pyspiel.load_game("mancala"), pits
    if size := re.fullmatch(r"connect(\d+):(\d+)x(\d+)", spec):
        rules = dict(zip(["x_in_row", "columns", "rows"], map(int, size.groups()), strict=True))
        columns = {str(column + 1): column for column in range(rules["columns"])}
        return pyspiel.load_game("connect_four", rules), columns
    sys.exit(f"OpenSpiel has no {spec}: it plays oware, kalah:6x4 and Connect N")


def choose(state: pyspiel.State, limits: dict[str, int], seed: int) -> int:
    side = f"p{state.current_player() + 1}"
    millis = [limits["movetime"]] if "movetime" in limits else []
    if (clock := limits.get(f"{side}time")) is not None:
        millis.append(min(clock // 20 + limits.get(f"{side}inc", 0), clock // 2))
    bot = pyspiel.MCTSBot(
        state.get_game(),
        pyspiel.RandomRolloutEvaluator(1, seed),
        uct_c=2.0,
        max_simulations=max(2, limits.get("nodes", 10**9 if millis else SIMULATIONS_WITHOUT_CLOCK)),
        max_memory_mb=500,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=SHARE_OF_TIME * max(min(millis), 1) / 1000 if millis else -1,
    )
    return int(bot.step(state))


def main() -> None:
    (game, actions), seed = load("oware"), 0
    state = game.new_initial_state()
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("id name OpenSpiel MCTS\noption name Game type string default oware")
                print("option name Seed type spin default 0 min 0 max 2147483647\nugiok")
            case ["isready"]:
                print("readyok")
            case ["setoption", "name", "Game", "value", spec]:
                game, actions = load(spec)
            case ["setoption", "name", "Seed", "value", number]:
                seed = int(number)
            case ["position", "startpos", *words]:
                state = game.new_initial_state()
                for move in words[1:]:
                    state.apply_action(actions[move])
            case ["position", *_]:
                sys.exit("OpenSpiel cannot start from a fen")
            case ["go", *words]:
                pairs = zip(words[::2], words[1::2], strict=False)
                action = choose(state, {name: int(number) for name, number in pairs}, seed)
                names = [name for name, known in actions.items() if known == action]
                print("bestmove", names[state.current_player() % len(names)])
            case ["quit"]:
                return
        sys.stdout.flush()


if __name__ == "__main__":
    main()
