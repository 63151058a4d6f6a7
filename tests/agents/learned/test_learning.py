"""What the learned agent learns. Seeds are fixed, and each limit lies four standard errors or more from the truth."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import pytest
from lessons import Doors, Gifts, Keys, Labels, Peek, Standoff
from sided import Coins, HiddenPicks, Picks

import boardlab
from boardlab.agents.learned import archive
from boardlab.agents.learned.agent import Learned
from boardlab.agents.learned.network import Policy
from boardlab.experiments.benchmarks import exact_play
from boardlab.sim.examples.first_orchard import FirstOrchard
from boardlab.sim.examples.noughts_and_crosses import NoughtsAndCrosses
from boardlab.sim.examples.pig import Pig
from boardlab.sim.turn.view import TurnView

pytestmark = pytest.mark.usefixtures("no_chart")
STORED = Path(__file__).parents[2] / "stored/players"


def sweep(game, training=2_000, games=200, out=None, **settings):
    settings = {"all": "learned", "all.training": training} | settings
    return boardlab.sweep({"game": game}, set=settings, games=games, jobs=1, out=out, progress=False)


def trained(folder, game, training, **settings):
    """Return a trained player's weights."""
    sweep(game, training, 1, folder / "run", **settings)
    [file] = (folder / "run/players").iterdir()
    return file.read_bytes()


def agent_of(weights, **settings):
    (agent := Learned(**settings)).take(weights)
    return agent


@pytest.mark.parametrize("game", [Doors, Keys, Labels])
def test_it_learns_from_its_observation_alone_with_any_kind_of_action(game):
    assert sweep(game)["win_rate"][0] == 1


def test_it_finds_the_one_good_action_among_hundreds():
    @dataclass
    class Needle(Doors):
        def won(self):
            return self.opened == 277

    assert sweep(Needle, 4_000, 20, doors=300)["win_rate"][0] == 1


def test_partners_learn_to_help_each_other():
    assert sweep(Gifts)["mean_give_actions"].min() > 0.95


def test_it_does_not_stall_although_the_one_who_ends_the_game_is_likelier_to_lose():
    assert sweep(Standoff, 3_000)["unfinished"].max() <= 4


@pytest.mark.parametrize("game", [Picks, HiddenPicks])
def test_it_mixes_as_the_equilibrium_does(game, folder):
    [(network, _)] = archive.load_players(trained(folder, game, 10_000))
    state = game()
    state.start(Random(0))
    (policy := Policy(network)).judge(state.observe(0), (0, 1, 2), 0)
    assert network.manner.mixes
    assert policy.chances(3) == pytest.approx([1 / 3] * 3, abs=0.08)


@pytest.mark.parametrize("budget", [0, 16])
def test_changing_what_is_hidden_changes_no_move(budget, folder):
    agent, moves = agent_of(trained(folder, Peek, 500), budget=budget), {0: [], 1: []}
    for seed in range(60):
        for coin, own in moves.items():
            (state := Peek()).start(Random(seed))
            state.coin = coin
            own.append(agent.act(TurnView(state, 0, 0, (0, 1), False), Random(seed)))
    assert moves[0] == moves[1]
    assert set(moves[0]) == {0, 1}


def test_a_search_on_top_makes_a_weak_player_stronger():
    table = sweep(NoughtsAndCrosses, 300, 60, rotate=True, **{"seat1.budget": 80})
    assert table["wins"][0] > 3 * table["wins"][1] + 15


def test_a_search_plays_simultaneous_moves():
    table = sweep(Picks, 0, 100, payoffs=[[0, -1], [1, 0]], rounds=2, seat2="random", **{"all.budget": 32})
    assert table["mean_score"][0] > 0.25


def test_a_search_says_that_it_needs_redeal():
    with pytest.raises(
        boardlab.BadInput, match=r"all\.budget: with a budget, learned thinks ahead.*leave out `budget`"
    ):
        sweep(Doors, **{"all.budget": 5})


def test_a_game_without_choices_needs_no_training():
    assert sweep(Coins, None).equals(boardlab.sweep({"game": Coins}, set={"all": "random"}, games=200, jobs=1))


def test_too_many_actions_or_too_large_an_observation_is_refused_at_once():
    @dataclass
    class Chatty(Doors):
        def observe(self, seat):
            return list(range(50_000))

    with pytest.raises(boardlab.BadInput, match="offers 6,000 actions at once, and the learned agent's limit is 5,000"):
        sweep(Doors, None, doors=6_000)
    with pytest.raises(boardlab.BadInput, match="limit is 200,000"):
        sweep(Chatty, None)


def test_a_player_of_the_first_format_plays_its_games():
    table = sweep(Pig, None, 100, goal=20, **{"all.file": str(STORED / "pig-format-1.npz")})
    assert table[["wins", "mean_score"]].to_numpy().tolist() == [[58.0, 12.77], [42.0, 9.13]]


@pytest.mark.slow
def test_it_hardly_loses_noughts_and_crosses_to_perfect_play(folder):
    assert exact_play.noughts_lost(agent_of(trained(folder, NoughtsAndCrosses, 60_000))) < 0.03


@pytest.mark.slow
def test_it_picks_nearly_as_well_as_possible_in_first_orchard(folder):
    agent = agent_of(trained(folder, FirstOrchard, 60_000))
    assert exact_play.orchard_won(None) == pytest.approx(0.631357, abs=1e-6)
    assert exact_play.orchard_won(agent) > 0.62


@pytest.mark.slow
def test_its_kuhn_poker_is_hard_to_exploit(folder):
    assert exact_play.kuhn_exploitability(agent_of(trained(folder, "openspiel:kuhn_poker", 100_000))) < 0.08


def test_the_measures_know_random_play():
    from boardlab.agents.turn import RandomPlayer

    assert exact_play.kuhn_exploitability(RandomPlayer()) == pytest.approx(0.458, abs=0.02)
    assert exact_play.noughts_lost(RandomPlayer()) > 0.8


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ark-nova", "openspiel:hanabi", "openspiel:goofspiel", "openspiel:liars_dice"])
def test_it_plays_games_that_were_not_written_for_it(game):
    assert set(sweep(game, 8 if game == "ark-nova" else 300, 2, players=2)["games"]) == {2}
