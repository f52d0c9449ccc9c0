"""`env`, `Batch` and training data."""

from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import sowstone
from sowstone import Batch, Board

GAMES = ["konane", "connect4", "oware", "awari", "bohnenspiel", "bohnenspiel-mcgill", "kalah"]
GAMES += ["kalah:7x7+swap", "konane:5x5+any-opening+swap"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_own_tests_pass(game):
    api_test(sowstone.env(game), num_cycles=500)
    seed_test(lambda: sowstone.env(game), num_cycles=500)


def test_the_winner_is_rewarded():
    env, rewards = sowstone.env("connect4"), {}
    env.reset(options={"position": "121212"})
    env.step(0)
    for agent in env.agent_iter():
        rewards[agent] = env.last()[1]
        env.step(None)
    assert rewards == {"player_0": 1, "player_1": -1}


@pytest.mark.parametrize("game", GAMES)
def test_a_batch_plays_as_boards_do(game):
    batch, boards, rewards = Batch(game, 8, seed=1), [Board(game) for _ in range(8)], set()
    for _ in range(400):
        actions = batch.random_actions()
        step = batch.step(actions)
        for place, board in enumerate(boards):
            won = ["p1win", "p2win"][board.turn]
            board.push(board.move_of(actions[place]))
            reward = {None: 0, "draw": 0, won: 1}.get(board.result(), -1)
            assert (step.rewards[place], step.done[place]) == (reward, board.is_game_over())
            if step.done[place]:
                boards[place] = Board(game)
        assert np.array_equal(step.observations, [board.observation() for board in boards])
        assert np.array_equal(step.masks, [board.action_mask() for board in boards])
        assert step.turns.tolist() == [board.turn for board in boards]
        rewards |= set(step.rewards)
    assert 1 in rewards and batch.board(7).fen() == boards[7].fen()


def test_a_batch_on_several_threads_keeps_its_rows_in_order():
    actions = np.arange(5001) % 7
    observations = Batch("connect4", 5001).step(actions).observations
    assert np.array_equal(observations[:, 5, :, 1].argmax(axis=1), actions)


def test_a_bad_step_changes_nothing():
    batch = Batch("connect4", 2)
    for actions, cause in [([0, 7], "in game 1"), ([0, -1], "action -1"), ([0], "for 2 games")]:
        with pytest.raises(ValueError, match=cause):
            batch.step(actions)
    assert batch.board(0) == Board("connect4")
    with pytest.raises(ValueError, match="memory"):
        Batch("oware", 10**15)


def test_training_data_is_read_as_arrays(tmp_path):
    sample = Path(__file__).parents[2] / "data/training-format-1.data"
    data = sowstone.read_training_data(sample)
    assert data.game == "connect4:7x6"
    assert data.labels.tolist() == pytest.approx([0.612, 0.402, 0.871, 0.14, 0, 1])
    assert data.targets.tolist() == pytest.approx([0.6022, 0.402, 0.8633, 0.14, 0, 1])
    assert data.proven.tolist() == [False] * 4 + [True] * 2
    assert data.games.tolist() == [0, 0, 0, 0, 1, 3]
    assert np.array_equal(data.observations[3], Board("connect4", "414").observation())
    (tmp_path / "bad").write_text(sample.read_text() + "44 3\n")
    with pytest.raises(sowstone.SowstoneError, match="line 8: '3' is no label"):
        sowstone.read_training_data(tmp_path / "bad")
