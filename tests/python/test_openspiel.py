"""Random games, held against OpenSpiel's rules on every legal move and on the result."""

import random
import subprocess

import pyspiel
import pytest

GAMES = 1000
# OpenSpiel gives up on Oware here, where Sowstone plays on.
LAST_OWARE_PLY = 999


def oware_move(player, action):
    return ("ABCDEF", "abcdef")[player][action]


def kalah_move(_, action):
    return " ABCDEF abcdef"[action]


def column(_, action):
    return str(action + 1)


def connect(goal, width, height):
    rules = f"connect_four(columns={width},rows={height},x_in_row={goal})"
    return f"connect{goal}:{width}x{height}", rules, column


@pytest.mark.parametrize(
    ("spec", "rules", "name"),
    [
        ("oware", "oware", oware_move),
        ("kalah", "mancala", kalah_move),
        connect(4, 7, 6),
        connect(3, 4, 4),
        connect(4, 5, 4),
        connect(4, 8, 7),
        connect(5, 9, 6),
        connect(5, 7, 9),
        connect(6, 15, 15),
    ],
)
def test_random_games_agree(sowstone, spec, rules, name):
    game, choose = pyspiel.load_game(rules), random.Random(spec).choice
    commands, expected = [], []
    for _ in range(GAMES):
        state = game.new_initial_state()
        commands.append("position startpos")
        while not state.is_terminal() and state.move_number() < LAST_OWARE_PLY:
            player, actions = state.current_player(), state.legal_actions()
            action = choose(actions)
            commands += ["query p1turn", "query moves", f"moves {name(player, action)}"]
            expected += [{str(player == 0).lower()}, {name(player, legal) for legal in actions}]
            state.apply_action(action)
        if state.is_terminal():
            commands += ["query moves", "query result"]
            expected += [set(), {{1: "p1win", 0: "draw", -1: "p2win"}[state.returns()[0]]}]

    output = subprocess.check_output(
        [sowstone, "--game", spec], input="\n".join(commands), text=True
    )
    answers = [set(line.split()[1:]) for line in output.splitlines()]
    for number, (answer, wanted) in enumerate(zip(answers, expected, strict=True)):
        assert answer == wanted, f"answer {number}"
    assert commands.count("query result") == GAMES
