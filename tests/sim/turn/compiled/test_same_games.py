"""A compiled game's kernels play the very games that Python does."""

from functools import partial

import numpy as np
import ported
import pytest
from two_forms import assert_same_games, in_python, played

from boardlab.agents.learned.agent import Learned
from boardlab.agents.learned.archive import dump_players
from boardlab.agents.learned.course import Course
from boardlab.agents.learned.restrictions import Lottery
from boardlab.agents.learned.scouting import scout
from boardlab.agents.learned.self_play import Round, SelfPlay
from boardlab.agents.native.self_play import experience
from boardlab.agents.turn import Greedy, Mcts, RandomPlayer
from boardlab.sim.examples.connect_four import ConnectFour
from boardlab.sim.examples.foundry import Foundry
from boardlab.sim.examples.hearts import Hearts
from boardlab.sim.examples.pig import Pig
from boardlab.sim.probes.probe import Probe, Restriction, commitment
from boardlab.sim.turn.adapter import adapted
from boardlab.sim.turn.compiled.kernel_block import KernelBlock


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


GAMES = [
    (Pig, {"goal": 30, "players": 3}),
    (Foundry, {"rounds": 5, "gifts": ("Dynamo",)}),
    (ConnectFour, {"columns": 5, "rows": 4}),
    (Hearts, {}),
    (ported.Draft, {"rounds": 1, "teams": True}),
    slow(ported.Draft, {"rounds": 1, "players": 3}),
    slow(ported.Flood, {"pilot": True, "engineer": True}),
    slow(ported.Duel, {"factions": ("Pikes",), "veterans": "Riders"}),
]


@pytest.fixture(autouse=True)
def kernel_blocks(monkeypatch):
    """The sizes of the blocks that the kernel has played. A silent fall back to Python would prove nothing."""
    sizes, play = [], KernelBlock.play
    monkeypatch.setattr(KernelBlock, "play", lambda self: (sizes.append(len(self._block.games)), play(self))[1])
    return sizes


@pytest.mark.parametrize(("game", "settings"), GAMES)
@pytest.mark.parametrize(("agent", "games"), [(RandomPlayer, 60), (Greedy, 12), (partial(Mcts, budget=12), 4)])
def test_built_in_agents(game, settings, agent, games, kernel_blocks):
    assert_same_games(game, games, agent(), first=2, **settings)
    assert kernel_blocks == [games]


def test_a_search_with_sure_wins_in_sight(kernel_blocks):
    assert_same_games(ConnectFour, 3, Mcts(budget=300), first=9, columns=4, rows=4, line=3)
    assert kernel_blocks == [3]


def test_an_agent_in_python_sits_beside_kernels(kernel_blocks):
    class Last(Greedy):
        def act(self, view, rng):
            return view.actions[-1]

    endings = assert_same_games(Foundry, 6, [Last(), Mcts(budget=10)], rounds=4)
    assert endings.taken["pass"][0, 0] == 4
    assert not kernel_blocks


def test_games_that_are_stopped():
    assert assert_same_games(Pig, 2, first=10, goal=10**6).unfinished.all()


PROBES = {
    "survey": Probe(survey=True, glance=True, course=True),
    "ban": Probe(Restriction("Silver"), names=("Silver",)),
    "duty of all": Probe(Restriction("pass", always=True), for_all=True, names=("pass",)),
    "commitment": Probe(commitment("Junk"), names=("Junk",)),
    "slips": Probe(twice=True, slips=0.3),
}


@pytest.mark.parametrize("name", PROBES)
@pytest.mark.parametrize(("agent", "games"), [(Greedy, 8), (partial(Mcts, budget=8), 2)])
def test_restricted_play(name, agent, games, kernel_blocks):
    block = {"probe": PROBES[name], "watched": np.arange(games) % 2, "again": name == "slips"}
    assert_same_games(Foundry, games, agent(), first=62, block=block, rounds=5)
    assert kernel_blocks == [games]


@pytest.mark.parametrize(("game", "settings"), GAMES)
def test_a_survey(game, settings):
    block = {"probe": PROBES["survey"], "watched": np.zeros(6, int)}
    assert_same_games(game, 6, Greedy(), first=64, block=block, **settings)


@pytest.mark.parametrize(("game", "settings"), GAMES)
def test_training_and_the_learned_agent(game, settings, kernel_blocks):
    adapter = adapted(game)()
    setup = adapter.set_up(adapter.settings(**settings))
    new_state = partial(adapter.numbered_state, setup)
    course = Course.fresh(scout(new_state, 0), None, 0)
    first = course.next_round()[0]
    (players := SelfPlay(new_state, first)).play(0)
    course.learn(players.experience())
    network, names = course.next_round()[0].network, dict.fromkeys(["Silver", "pass", "hold", "wine", "walk", "3"], 2)
    planned = Round(network, first.network, 2**63 + 5, (0.3, 6), Lottery(names))

    players = SelfPlay(new_state, planned)
    for number in range(5, 45):
        players.play(number)
    own = experience(partial(adapter.numbered_machine, setup), planned, range(5, 45))
    for name, wanted in players.experience()._asdict().items():
        np.testing.assert_array_equal(getattr(own, name), wanted, name)

    (agent := Learned()).take(dump_players([(network, {})]))
    block = {"probe": PROBES["survey"], "watched": np.zeros(10, int)}
    assert_same_games(game, 10, agent, first=64, block=block, **settings)
    assert kernel_blocks == [10]


def test_a_subclass_runs_in_python(kernel_blocks):
    assert played(in_python(Pig), 3).endings.won.sum() == 3
    assert not kernel_blocks
