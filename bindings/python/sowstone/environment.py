"""The PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from sowstone._native import Board, SowstoneError

Observation = dict[str, NDArray[Any]]


class Environment(AECEnv[str, Observation, int | None]):  # type: ignore[misc]
    """Any game as an AEC environment, like PettingZoo's own classic games.

    An observation has an `observation` and an `action_mask`. The winner gets 1 and the loser -1. An
    illegal action raises an error and changes nothing. `board` is the game so far.
    """

    metadata = {
        "name": "sowstone_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, game: str, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise SowstoneError(f"bad render mode {render_mode!r}: it takes 'ansi' or 'human'")
        self.board, self.render_mode = Board(game), render_mode
        self.possible_agents = ["player_0", "player_1"]
        self.action_spaces = {
            agent: spaces.Discrete(len(self.board.action_mask())) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: self._new_observation_space() for agent in self.possible_agents
        }
        self.reset()

    def _new_observation_space(self) -> spaces.Dict:
        board = self.board
        position = spaces.Box(0, board.observation_limit, board.observation().shape, np.int16)
        mask = spaces.Box(0, 1, board.action_mask().shape, np.int8)
        return spaces.Dict({"observation": position, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins a game, at the position line `options["position"]` if there is one."""
        self.board = Board(self.board.game, (options or {}).get("position"))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, self.board.is_game_over())
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.board.turn]

    def observe(self, agent: str) -> Observation:
        player, mask = self.possible_agents.index(agent), self.board.action_mask()
        if player != self.board.turn:
            mask[:] = 0
        return {"observation": self.board.observation(player), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.board.is_game_over():
            self._was_dead_step(action)
            return
        if action is None:
            raise SowstoneError("the game is not over, so it needs an action")
        self.board.push(self.board.move_of(action))
        if result := self.board.result():
            reward = {"p1win": 1.0, "p2win": -1.0, "draw": 0.0}[result]
            self.rewards = dict(zip(self.agents, [reward, 0.0 - reward], strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        self.agent_selection = self.possible_agents[self.board.turn]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.board, end="\n\n")
            return None
        return str(self.board)

    def close(self) -> None:
        """There is nothing to release."""
