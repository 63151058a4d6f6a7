"""Simultaneous moves, teams, sheets and the like in a turn game's environment."""

from dataclasses import dataclass

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test
from prototypes import Draft, Sealed, Tricks
from toys import Nim

import boardlab
from boardlab import Sheet, TurnGame


def first(seen):
    return seen["action_mask"].argmax()


def played(env, policy=first):
    """Each agent's last reward and info."""
    ends = {}
    for agent in env.agent_iter():
        seen, reward, ended, stopped, info = env.last()
        ends[agent] = reward, info
        env.step(None if ended or stopped else policy(seen))
    return ends


@pytest.fixture(scope="module")
def sealed():
    return boardlab.environment({"game": Sealed}, render_mode="ansi")


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice on names, and on observations that are dicts
@pytest.mark.parametrize(("game", "rotate"), [(Sealed, False), (Draft, True)])
def test_pettingzoos_own_tests(game, rotate):
    api_test(boardlab.environment({"game": game}, set={"rotate": rotate}), num_cycles=50)
    seed_test(lambda: boardlab.environment({"game": game}, set={"rotate": rotate}), num_cycles=50)


def test_a_pending_pick_shows_nowhere_and_still_counts(sealed):
    def after(bid):
        sealed.reset(seed=1)
        sealed.step(sealed.actions.index(bid))
        seen = [part.tolist() for agent in sealed.agents for part in sealed.observe(agent).values()]
        shown = sealed.agent_selection, seen, repr(sealed.infos), sealed.render(), sealed.render("seat_2")
        sealed.step(sealed.actions.index(1))
        return shown, sealed.agent_selection

    (low, low_buyer), (high, high_buyer) = after(0), after(2)
    assert low == high
    assert (low[0], low_buyer, high_buyer) == ("seat_2", "seat_2", "seat_1")


def test_a_draw_gives_nobody_a_share_and_is_told(sealed):
    sealed.reset(seed=1)
    sell = sealed.actions.index("sell")
    ends = played(sealed, lambda seen: sell if seen["action_mask"][sell] else first(seen))
    assert list(ends.values()) == [(0, {"round": 2, "draw": True})] * 2


def test_a_team_shares_its_reward_and_each_seat_gets_its_own_infos():
    env = boardlab.environment({"game": Tricks})
    env.reset(seed=3)
    assert env.infos["seat_2"] == {"faction": "BLUE", "team": "east", "round": 1}
    ends = [played(env) for seed in range(6) if not env.reset(seed=seed)]
    rewards = {tuple(one[agent][0] for agent in env.possible_agents) for one in ends}
    assert {(1, 0, 1, 0), (0, 1, 0, 1)} & rewards
    assert rewards <= {(1, 0, 1, 0), (0, 1, 0, 1), (0.5,) * 4}
    assert sum(info["metrics"]["cards"] for _, info in ends[0].values()) == 8


def test_rotation_moves_an_agent_with_its_setting():
    env = boardlab.environment({"game": Draft}, set={"rotate": True, "bonus": [0, 99, 0]})
    ends = [played(env)["seat_2"] for _ in range(3) if not env.reset()]
    assert ends == [(1, {"seat": 1}), (1, {"seat": 2}), (1, {"seat": 0})]


def test_rendering(sealed, capsys):
    render_test(lambda render_mode: boardlab.environment({"game": Sealed}, render_mode=render_mode))
    assert capsys.readouterr().out.startswith("Round 1. Purse: [")
    sealed.reset(seed=1)
    assert "[" not in sealed.render("seat_1")
    with pytest.raises(boardlab.BadInput, match='Did you mean "seat_'):
        sealed.render("seat_9")
    with pytest.raises(boardlab.BadInput, match="Use one of: ansi, human"):
        boardlab.environment({"game": Sealed}, render_mode="rgb_array")
    with pytest.raises(boardlab.BadInput, match=r"Nim has no render mode.*def render"):
        boardlab.environment({"game": Nim}, render_mode="ansi")


@dataclass
class Shop(TurnGame):
    """Each buys one card for at most 3."""

    cards: Sheet = Sheet("unused.csv")  # noqa: RUF009

    def start(self, rng):
        self.bought = []

    def actions(self):
        return [("buy", card) for card in self.cards.values() if card.cost <= 3]

    def play(self, action, rng):
        self.bought.append(action[1])
        self.seat = 1

    def over(self):
        return len(self.bought) == 2

    def scores(self):
        return [card.cost for card in self.bought] + [0] * (2 - len(self.bought))


def test_a_sheets_rows_keep_their_numbers_when_a_cell_changes(folder):
    def shop(more):
        (folder / "cards.csv").write_text("name,cost\nAxe,1\nBow,2\nCrown,9\n" + more)
        return boardlab.environment({"game": Shop}, set={"cards": "cards.csv"})

    longer, env = shop("Dome,8\n"), shop("")
    assert [repr(card) for _, card in env.actions] == ["Axe", "Bow", "Crown"]
    assert longer.observation_space("seat_1")["observation"] == env.observation_space("seat_1")["observation"]
    last = env.agent(lambda seen: np.flatnonzero(seen["action_mask"])[-1])
    rules = {"cards": "cards.csv", "all": last}
    table = boardlab.sweep({"game": Shop}, set=rules, vary={"cards.Crown.cost": [9, 3]}, games=2, jobs=1)
    assert table.mean_score.tolist() == [2, 2, 3, 3]
