import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from toys import TIDE_POOLS, Dice, Doors, Nim

import boardlab


def reward_of(env, policy):
    for _ in env.agent_iter():
        seen, reward, ended, stopped, _ = env.last()
        env.step(None if ended or stopped else policy(seen))
    return reward


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice on names, and on observations that are dicts
@pytest.mark.parametrize("game", ["greenville", "game.py:TidePools", {"game": Dice}, {"game": Doors}, {"game": Nim}])
def test_pettingzoos_own_tests(game, folder):
    (folder / "game.py").write_text(TIDE_POOLS)
    api_test(boardlab.environment(game), num_cycles=200)
    seed_test(lambda: boardlab.environment(game), num_cycles=100)


def test_a_policy_trained_there_wins_in_a_sweep():
    env, worth, rng = boardlab.environment({"game": Nim}), {}, np.random.default_rng(1)

    def policy(seen):
        return np.where(seen["action_mask"], worth.get(seen["observation"].tobytes(), 0), -np.inf).argmax()

    for _ in range(1_500):
        env.reset()
        taken = []
        for agent in env.agent_iter():
            seen, reward, ended, _, _ = env.last()
            explores = agent == "seat_2" or rng.random() < 0.2
            action = None if ended else rng.choice(np.flatnonzero(seen["action_mask"])) if explores else policy(seen)
            if agent == "seat_1" and not ended:
                taken.append((worth.setdefault(seen["observation"].tobytes(), np.full(3, 0.5)), action))
            for values, move in taken if agent == "seat_1" and ended else ():
                values[move] += 0.05 * (reward - values[move])
            env.step(action)
    table = boardlab.sweep(
        {"game": Nim},
        vary={"seat1": ["random", env.agent(policy)]},
        set={"seat2": "random", "seat": 1},
        games=400,
        jobs=2,
    )
    assert table.win_rate[0] < 0.6 < 0.9 < table.win_rate[1]


@pytest.mark.slow
def test_greenvilles_policies_win_as_often_in_a_sweep_as_in_the_environment():
    def best_fit(seen):
        fit, turn = seen["observation"][:20].reshape(4, 5), seen["observation"][-4:].argmax()
        return np.where(seen["action_mask"], fit[turn], -np.inf).argmax()

    rules = {"variant": "hard", "paths": [7]}
    env = boardlab.environment("greenville", set=rules)
    rewards = [env.reset() or reward_of(env, best_fit) for _ in range(300)]
    agents = {"assigner": env.agent(best_fit, "guide"), "guesser": env.agent(best_fit, "team")}
    rate = boardlab.sweep({"game": "greenville"}, set=rules | agents, games=2_000, jobs=1).win_rate[0]
    assert 0.3 < rate < 0.9
    assert abs(np.mean(rewards) - rate) < 4 * 0.5 * (1 / 300 + 1 / 2_000) ** 0.5


def test_guide_and_team_cannot_agree_on_positions():
    env = boardlab.environment("greenville", set={"variant": "hard"})
    assert sum(env.reset() or reward_of(env, lambda seen: seen["action_mask"].argmax()) for _ in range(40)) <= 1


def test_what_is_refused(monkeypatch):
    env = boardlab.environment("greenville")
    env.reset(seed=1)
    env.step(0)
    with pytest.raises(boardlab.IllegalMove, match="the mask allows"):
        env.step(0)
    with pytest.raises(boardlab.BadInput, match="Fix players with set="):
        boardlab.environment({"game": "greenville", "sweep": {"players": [3, 4]}})
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(boardlab.BadInput, match=r'pip install "\.\[rl\]"'):
        boardlab.environment()


def test_homemade_tiles_help_in_greenvilles_environment():
    def wins(**rules):
        env = boardlab.environment("greenville", set=rules)
        return sum(
            (env.reset(seed=seed), reward_of(env, lambda seen: seen["action_mask"].argmax()))[1] for seed in range(8)
        )

    # A policy that takes the first free card only guesses, and a duck for every miss wins anyway.
    assert wins(objects="none") == 0
    assert wins(homemade={"flock": {"effect": "duck", "uses": 99}}, starting_objects="flock") == 8
