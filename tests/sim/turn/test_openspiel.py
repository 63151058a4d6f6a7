"""OpenSpiel's games in the lab.

Each comparison with OpenSpiel's own play has fixed seeds. Sound code would fail it for 1 seed in 10,000.
"""

import math
import statistics
from collections import Counter
from random import Random

import pyspiel
import pytest
from scipy.stats import chisquare, norm

import boardlab
from boardlab.experiments.benchmarks import mcts_bot
from boardlab.sim.turn.moves import carry_out, random_move
from boardlab.sim.turn.openspiel import lab_game, library, traits

Z = norm.isf(1e-4 / 2)
pytestmark = pytest.mark.filterwarnings("ignore::boardlab.StudyWarning")

OPEN = "breakthrough clobber connect_four dots_and_boxes mancala nim othello oware pentago tic_tac_toe"
CHANCE = "backgammon catch einstein_wurfelt_nicht maedn pig"
AT_ONCE = "blotto goofspiel matching_pennies_3p matrix_pd matrix_rps oshi_zumo snake"
HIDDEN = """bargaining blackjack crazy_eights dark_hex euchre first_sealed_auction hanabi hearts kuhn_poker leduc_poker
liars_dice oh_hell phantom_ttt sheriff tiny_hanabi"""
QUICK = {"tic_tac_toe", "goofspiel", "kuhn_poker"}
GAMES = [
    name if name in QUICK else pytest.param(name, marks=pytest.mark.slow)
    for name in f"{OPEN} {CHANCE} {AT_ONCE} {HIDDEN}".split()
]


def sweep(name, games=20, **settings):
    return boardlab.sweep({"game": f"openspiel:{name}"}, set=settings, games=games, jobs=1, progress=False)


def own_random_game(name, rng):
    """Return the returns and the number of moves of a random game, played without the lab."""
    seeded = {"seed": rng.getrandbits(30)} if name == "hanabi" else {}
    state, moves = pyspiel.load_game(name, seeded).new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
        elif state.is_simultaneous_node():
            legal = [state.legal_actions(seat) for seat in range(state.num_players())]
            state.apply_actions([rng.choice(own) if own else -1 for own in legal])
            moves += sum(map(bool, legal))
        else:
            state.apply_action(rng.choice(state.legal_actions()))
            moves += 1
    return state.returns(), moves


@pytest.mark.parametrize("name", GAMES)
def test_random_play_agrees_with_openspiels_own(name):
    games, rng = 400, Random(1)
    table, own = sweep(name, games), [own_random_game(name, rng) for _ in range(games)]
    firsts = [returns[0] if "seat" in table else statistics.mean(returns) for returns, _ in own]
    pairs = [(table["mean_score"][0], firsts), (table["mean_turns"].sum(), [moves for _, moves in own])]
    if "seat" in table:
        pairs.append((table["draw_rate"][0], [len(set(returns)) == 1 for returns, _ in own]))
    assert not table["unfinished"].any()
    for ours, theirs in pairs:
        rare = max(statistics.mean(theirs) ** 2, 1) / games  # such as a game that ends at once, which may not have come
        spread = math.sqrt(2 * (statistics.pvariance(theirs) + rare) / games)
        assert abs(ours - statistics.mean(theirs)) < Z * spread


@pytest.mark.slow
@pytest.mark.parametrize("name", f"{OPEN} {CHANCE} {AT_ONCE} {HIDDEN}".split())
def test_it_passes_verify(name):
    table = boardlab.verify(f"openspiel:{name}", games=4)
    assert set(table["verdict"]) == {"pass"}, list(table["problem"])


@pytest.mark.slow
def test_every_game_that_is_not_refused_can_be_swept():
    solved = {"bridge", "bridge_uncontested_bidding"}  # these take seconds to score one deal
    for name in sorted(set(library.playable()) - solved):
        assert set(sweep(name, 1)["games"]) == {1}, name


@pytest.mark.parametrize("name", sorted(traits.REDEALT))
def test_a_redeal_keeps_what_the_seat_knows_and_follows_the_generator(name):
    changed = False
    for seed in range(5):
        rng, game = Random(seed), lab_game(name).state()
        game.start(rng)
        for _ in range(40):
            if game.over():
                break
            twins = game.copy(), game.copy()
            for twin in twins:
                twin.redeal(game.seat, Random(seed))
            assert twins[0].render(None) == twins[1].render(None)
            assert (twins[0].observe(game.seat), twins[0].actions()) == (game.observe(game.seat), game.actions())
            changed |= twins[0].render(None) != game.render(None)
            carry_out(game, random_move(game, rng), rng)
    assert changed


def test_a_redeal_of_kuhn_poker_gives_the_rival_either_other_card():
    game, rng, cards = lab_game("kuhn_poker").state(), Random(1), Counter()
    game.start(rng)
    for _ in range(400):
        (twin := game.copy()).redeal(0, rng)
        cards[twin.render(1)] += 1
    assert len(cards) == 2
    assert chisquare(list(cards.values())).pvalue > 1e-4


def test_parameters_are_settings():
    table = boardlab.sweep({"game": "openspiel:pig"}, vary={"players": [2, 3]}, set={"winscore": 10}, games=20, jobs=1)
    assert list(table["seat"]) == [1, 2, 1, 2, 3]
    assert table["mean_turns"].max() < 15


def test_partners_win_together():
    wins = sweep("euchre")["wins"]
    assert (wins[0], wins[1]) == (wins[2], wins[3])


def test_mcts_beats_random_where_cards_are_hidden():
    table = sweep("leduc_poker", 100, seat1="mcts", rotate=True, **{"seat1.budget": 20})
    assert table["ci_low"][0] > 0.5


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["openspiel:conect_four"], 'Did you mean "connect_four"'),
        (["openspiel:pig(players=3)"], "--set"),
        (["openspiel:mfg_garnet"], "mean-field"),
        (["openspiel:misere"], "another game as a parameter"),
        (["openspiel:pig", "--set=players=9"], "Use 2 to 8"),
        (["openspiel:connect_four", "--set=rows=-1"], "cannot be played with rows=-1"),
        (["openspiel:goofspiel", "--set=imp_info=true"], "hides part of the position"),
        (["openspiel:hearts", "--set=all=mcts"], "cannot deal the hidden part"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_cause(words, said, command):
    code, out, err = command("sweep", *words, "--games=2", "--jobs=1")
    assert (code, out) == (2, "")
    assert said in " ".join(err.split())


def test_the_benchmark_counts_every_game_against_openspiels_bot():
    score = mcts_bot.play(playouts=10, games=6)
    assert score.games == 6
    assert mcts_bot.Score(won=3, drawn=2, lost=5).share == 0.4
