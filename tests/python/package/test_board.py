"""`sowstone.Board`."""

import copy
import pickle
import random
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest

import sowstone
from sowstone import Board

SPECS = [
    "konane",
    "konane:5x9",
    "konane:16x16",
    "connect4",
    "connect5:12x9",
    "oware",
    "awari",
    "bohnenspiel",
    "bohnenspiel-mcgill",
    "kalah",
    "kalah:8x12+empty-capture",
    "kalah:7x7+swap",
    "konane:18x18+any-opening",
    "connect4:9x7+swap",
]


def positions(spec):
    board, choices = Board(spec), random.Random(1)
    yield board
    while not board.is_game_over():
        board.push(choices.choice(board.legal_moves()))
        yield board


@pytest.mark.parametrize("spec", SPECS)
def test_a_board_survives_every_round_trip(spec):
    for board in positions(spec):
        twins = [
            board.copy(),
            copy.deepcopy(board),
            pickle.loads(pickle.dumps(board)),
            eval(repr(board)),
        ]
        for twin in twins:
            assert (twin, hash(twin), twin.moves) == (board, hash(board), board.moves)
        assert (
            Board.from_array(spec, board.to_numpy(), board.turn, board.swapped).fen() == board.fen()
        )
        assert board.fen() in ElementTree.fromstring(board._repr_svg_())[0].text
    assert board.result() in ["p1win", "p2win", "draw"] and board.legal_moves() == []
    while board.moves:
        board.pop()
    assert board == Board(spec) != twins[0]


@pytest.mark.parametrize("spec", SPECS)
def test_each_legal_move_has_an_action_of_its_own_that_never_changes(spec):
    meanings = {}
    for board in positions(spec):
        actions = board.legal_actions()
        assert np.flatnonzero(board.action_mask()).tolist() == sorted(actions)
        assert [board.move_of(action) for action in actions] == board.legal_moves()
        for action, move in zip(actions, board.legal_moves(), strict=True):
            assert meanings.setdefault(action, move.lower()) == move.lower()


def test_arrays_are_as_documented():
    board = Board("connect4", "445")
    assert board.to_numpy()[4:].tolist() == [[0, 0, 0, 2, 0, 0, 0], [0, 0, 0, 1, 1, 0, 0]]
    assert np.array_equal(board.observation()[..., 0], board.to_numpy() == 2)
    assert np.array_equal(board.observation(0)[..., 0], board.to_numpy() == 1)
    for cells in [board.to_numpy().ravel().tolist(), board.to_numpy().astype("float32")]:
        assert Board.from_array("connect4", cells) == board
    kalah = Board("kalah", "F")
    assert kalah.to_numpy().tolist() == [4, 4, 4, 4, 4, 0, 5, 5, 5, 4, 4, 4, 1, 0]
    assert kalah.observation().tolist() == [5, 5, 5, 4, 4, 4, 4, 4, 4, 4, 4, 0, 0, 1]
    konane = Board("konane", "d5 e5")
    assert konane.legal_actions() == [11 * 13 + 3, 25 * 13 + 2, 43 * 13 + 1]


def test_after_a_swap_the_first_player_sows_norths_pits():
    board = Board("kalah:7x7+swap", "A swap")
    assert (board.turn, board.swapped, board.stores()) == (0, True, (0, 1))
    assert board.legal_moves() == list("abcdefg") and board.observation()[-2:].tolist() == [0, 1]
    with pytest.raises(ValueError, match="swapped"):
        Board.from_array(board.game, board.to_numpy(), 0)


def test_transpositions_are_one_key():
    assert len({Board("connect4", line) for line in ["123", "321", "132"]}) == 2
    assert Board("oware") != Board("awari") and Board("oware") != "oware"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Board("chess"), "the games are"),
        (lambda: Board("connect4", "48"), "illegal move '8'"),
        (lambda: Board("oware", "fen 1-2"), "a position is"),
        (lambda: Board("connect4").push(0), "off the board"),
        (lambda: Board("connect4").push(None), "illegal move 'None'"),
        (lambda: Board("connect4").move_of(7), "action 7 is not legal"),
        (lambda: Board("connect4").observation(2), "0 or 1"),
        (lambda: Board.from_array("connect4", np.zeros((7, 6))), r"shape \[6, 7\]"),
        (lambda: Board.from_array("connect4", [1] + [0] * 41), "floats"),
        (lambda: Board.from_array("connect4", [0] * 41 + [-1]), "-1 is in no cell"),
        (lambda: Board.from_array("connect4", [0] * 41 + [0.5]), "no whole number"),
        (lambda: Board.from_array("connect4", ["x"] * 42), "numbers"),
        (lambda: Board.from_array("oware", Board("oware", "A").to_numpy()), "give the turn"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(sowstone.SowstoneError, match=cause):
        call()


def test_there_is_nothing_to_pop_at_the_start():
    with pytest.raises(IndexError):
        Board("oware").pop()
