"""Assigners and guessers against exact values and plain.py.

Each comparison allows four standard errors, which chance exceeds once in 16,000. Seeds are fixed.
"""

import numpy as np
import pytest
from known import EXACT
from playing import first_view, play, rules_of, wins
from scipy.optimize import linear_sum_assignment

from boardlab.agents import greenville as gv
from boardlab.agents.greenville.taste import bias
from boardlab.experiments.benchmarks import plain

BARE = {"variant": "hard", "paths": (4, 4, 4)}


def assert_near(won, chance):
    assert abs(won.mean() - chance) <= 4 * (max(chance * (1 - chance), 5e-7) / len(won)) ** 0.5


@pytest.mark.parametrize("players", [4, *(pytest.param(count, marks=pytest.mark.slow) for count in (3, 5, 6))])
@pytest.mark.parametrize("skill", EXACT)
def test_a_million_games_give_the_exact_win_chance(skill, players):
    guesser = gv.OracleGuesser(skill) if skill else gv.RandomGuesser()
    assert_near(wins(1_000_000, None, guesser, players=players, **BARE), EXACT[skill][players - 3])


def test_the_mean_length_and_the_match_rate():
    games = play(400_000, None, gv.OracleGuesser(0.5), **BARE)
    assert abs(games.rounds.mean() - 5.200664) < 4 * games.rounds.std() / 400_000**0.5
    # An unknown character is one of 1 + Binomial(3, 1/2) unknown ones, who share their cards with the decoy.
    rate = 0.5 + 0.5 * (1 / 2 + 3 / 3 + 3 / 4 + 1 / 5) / 8
    excess = games.counts["matched"] - rate * games.counts["guessed"]
    assert abs(excess.mean()) < 4 * excess.std() / 400_000**0.5


@pytest.mark.parametrize("assigner", [gv.OracleAssigner(0.7), gv.SimilarityAssigner(0, choice="greedy")])
def test_the_oracle_wins_equally_often_under_any_assigner(assigner):
    assert_near(wins(200_000, assigner, gv.OracleGuesser(0.5), intent=0.6, **BARE), EXACT[0.5][1])


@pytest.mark.parametrize(("players", "noise"), [(3, 0.8), (4, 0.5), (6, 0.5)])
@pytest.mark.slow
def test_similarity_agents_agree_with_plain_py(players, noise):
    agents = gv.SimilarityAssigner(noise), gv.SimilarityGuesser(noise)
    ours = wins(300_000, *agents, players=players, intent=0, **BARE).mean()
    theirs = plain.similarity_win_rate(rules_of().deck.features.astype(float), players, 4, noise, 50_000)
    assert abs(ours - theirs) < 4 * (ours * (1 - ours) * (1 / 300_000 + 1 / 50_000)) ** 0.5


@pytest.fixture
def smooth_deck(tmp_path):
    """No two fits are equal."""
    rows = np.random.default_rng(0).normal(size=(84, 6))
    lines = ["name,a,b,c,d,e,f", *(f"card {card}," + ",".join(map(str, row)) for card, row in enumerate(rows))]
    (tmp_path / "deck.csv").write_text("\n".join(lines))
    return str(tmp_path / "deck.csv")


def best_totals(fit):
    return np.array([linear_sum_assignment(one, maximize=True)[1] for one in fit])


def test_the_oracle_assigner_keeps_the_best_fit_with_its_skill(smooth_deck):
    fit, placed = first_view(
        20_000, lambda view, rng: (view.fit, gv.OracleAssigner(0.5).assign(view, rng)), deck=smooth_deck
    )
    kept = (placed == best_totals(fit)).mean(axis=1)
    assert abs(kept.mean() - (0.5 + 0.5 * (1 / 2 + 3 / 3 + 3 / 4 + 1 / 5) / 8)) < 4 * kept.std() / 20_000**0.5


def test_greedy_takes_the_best_pair_first(smooth_deck):
    greedy = gv.SimilarityAssigner(0, choice="greedy")
    fit, placed = first_view(500, lambda view, rng: (view.fit, greedy.assign(view, rng)), deck=smooth_deck)
    expected = np.empty_like(placed)
    for game, left in enumerate(np.array(fit)):
        for _ in range(4):
            seat, card = np.unravel_index(left.argmax(), left.shape)
            expected[game, seat], left[seat], left[:, card] = card, -np.inf, -np.inf
    assert (placed == expected).all(axis=1).mean() > 0.98  # all but near-ties
    assert (placed == best_totals(fit)).all(axis=1).mean() < 0.8


@pytest.mark.parametrize("team", ["average", "vote", "leader"])
def test_a_team_decides_as_its_members_would(smooth_deck, team):
    guesser, luck = gv.SimilarityGuesser(1.0, team=team), np.random.default_rng(1)
    fit, guess = first_view(8_000, lambda view, rng: (view.fit, guesser.guess(view, rng)), deck=smooth_deck)
    members = fit + luck.normal(size=(3, *fit.shape))
    if team == "vote":
        pooled = sum(np.eye(5)[best_totals(member)] for member in members) + 0.01 * luck.random(fit.shape)
    else:
        pooled = members.mean(axis=0) if team == "average" else members[0]
    ideal = best_totals(fit)
    gap = (guess.placement == ideal).mean(axis=1) - (best_totals(pooled) == ideal).mean(axis=1)
    assert abs(gap.mean()) < 4 * gap.std() / 8_000**0.5


@pytest.mark.parametrize("choice", ["total", "greedy"])
def test_guide_and_team_share_no_tie_break(tmp_path, choice):
    # Where the odd card is not in play, all fits are equal, and the team can only be right by luck.
    (tmp_path / "deck.csv").write_text("name,tags\nodd,other\n" + "".join(f"c{card},same\n" for card in range(499)))

    def both(view, rng):
        secret = gv.SimilarityAssigner(0, choice=choice).assign(view, rng)
        tied = np.ptp(view.fit, axis=(1, 2)) == 0
        return (secret == gv.SimilarityGuesser(0, choice=choice).guess(view, rng).placement)[tied, 0]

    assert_near(first_view(40_000, both, deck=str(tmp_path / "deck.csv"), intent=0), 1 / 5)


@pytest.mark.slow
def test_taste_is_a_seats_own_weights_on_the_features(smooth_deck):
    def look(view, rng):
        tastes = rng.lasting("taste").subset(slice(None)).normal((4, 6))
        team = tastes.sum(axis=1) - tastes[np.arange(len(view)), view.guide]
        cards = view.rules.deck.features[view.table]
        weighted = np.einsum("gpf,gf,gcf->pcg", view.story_features, team / 3, cards) / view.rules.deck.deviation
        return bias(view, rng, range(1, 4)), weighted

    ours, expected = first_view(25_000, look, deck=smooth_deck)  # more games than are drawn at once
    assert ours == pytest.approx(expected, abs=1e-4)


def test_a_seats_taste_is_the_same_in_every_round_and_role():
    draws = []

    class Both(gv.RandomAssigner, gv.OracleGuesser):
        def assign(self, view, rng):
            draws.append(rng.lasting("taste").normal().tolist())
            return super().assign(view, rng)

        def guess(self, view, rng):
            draws.append(rng.lasting("taste").normal().tolist())
            return super().guess(view, rng)

    play(5, Both(1), Both(1))
    assert draws == [draws[0]] * 6
    assert len(set(draws[0])) == 5


def test_the_defaults_win_about_two_standard_games_in_three():
    assert 0.63 < wins(20_000, gv.SimilarityAssigner(), gv.SimilarityGuesser()).mean() < 0.70
