"""No generated game differs between its two forms."""

import pytest
from generated_games import generated_game
from two_forms import assert_same_games, game_from

from boardlab.agents.turn import Greedy, Mcts

SEEDS = [
    *range(2),
    *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 16)),
    *(pytest.param(seed, marks=pytest.mark.thorough) for seed in range(16, 200)),
]


@pytest.mark.parametrize("seed", SEEDS)
def test_both_forms_play_the_same_games(seed, monkeypatch):
    monkeypatch.setattr("boardlab.sim.turn.compiled.adapter.FIRST_CHECKED", 30)  # those compare every state
    game = game_from(generated_game(seed))
    assert_same_games(game, 60, seed=seed)
    assert_same_games(game, 8, Greedy(), first=30, knob=seed)
    assert_same_games(game, 2, Mcts(budget=20), first=30, bonus=(seed,))
