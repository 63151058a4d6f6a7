"""The intervals alone, on games that are coin flips with known chances."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from known import assert_mostly, tally_of
from scipy.stats import binom, binomtest, ttest_1samp

from boardlab.experiments.stats.intervals import clopper_pearson, metric_estimate, wilson
from boardlab.experiments.stats.paired import contrast, difference, mean_of, minus, ranks, unpaired_difference
from boardlab.experiments.stats.tally import MEAN_ROUNDS, Tally
from boardlab.sim.game import Metric, Outcomes


@pytest.mark.parametrize("games", [50, 20_000])
def test_the_win_rates_interval_has_no_deep_dip_near_0_or_1(games):
    wins = np.arange(games + 1)
    low, high = np.array([wilson(count, games) for count in wins]).T
    rare = np.geomspace(0.01, 20, 150) / games
    coverage = [binom.pmf(wins[(low <= rate) & (rate <= high)], games, rate).sum() for rate in [*rare, *1 - rare]]
    assert min(coverage) > 0.92  # Wilson's own falls to 0.84
    assert np.mean(coverage) > 0.95


@pytest.mark.parametrize(("wins", "games"), [(0, 9), (9, 9), (1, 1000), (400, 1000)])
def test_clopper_pearson_agrees_with_scipy(wins, games):
    assert clopper_pearson(wins, games, 1e-4) == pytest.approx(tuple(binomtest(wins, games).proportion_ci(1 - 1e-4)))


@pytest.mark.parametrize("games", [40, 2_000])
@pytest.mark.parametrize(("gained", "lost"), [(0.3, 0), (1, 0), (2.8, 0), (4, 0), (5.5, 0), (2, 2), (4, 1), (20, 10)])
@pytest.mark.slow
def test_a_paired_interval_covers_when_few_games_differ(games, gained, lost):
    """`gained` and `lost` are the expected numbers of games that differ."""
    hits = []
    for lot in np.random.default_rng(1).random((600, games)) * games:
        both = lot > 0.9 * games
        effect = difference(tally_of(both | (lot < gained)), tally_of(both | (gained <= lot) & (lot < gained + lost)))
        hits.append(effect.low <= (gained - lost) / games <= effect.high)
    assert_mostly(hits)


@pytest.mark.parametrize(("games", "shared"), [((3_000, 1_000), True), ((100, 900), True), ((700, 500), False)])
def test_runs_of_different_lengths_are_covered_and_not_wastefully(games, shared):
    effects = []
    for lots in np.random.default_rng(2).random((600, 2, max(games))):
        one, other = tally_of(lots[0, : games[0]] < 0.6), tally_of(lots[int(not shared), : games[1]] < 0.5)
        effects.append((difference if shared else unpaired_difference)(one, other))
    value, low, high = np.array(effects).T
    assert_mostly((low <= 0.1) & (high >= 0.1))
    assert np.mean(high - low) / 2 == pytest.approx(1.96 * value.std(), rel=0.2)


def test_intervals_and_ranks_hold_for_all_together():
    rates, hits = np.array([0.5, 0.5, 0.5, 0.5, 0.51, 0.7]), []
    for lots in np.random.default_rng(3).random((300, 7, 1_000)):
        none, *cells = (tally_of(won) for won in lots < np.array([0.4, *rates])[:, None])
        effects = [minus(mean_of([cell]), mean_of([none])) for cell in cells]
        _, low, high = np.array([contrast(effect, len(effects)) for effect in effects]).T
        _, best, worst = np.array(ranks(effects)).T
        # Four are equal, so each of them may stand anywhere from third to sixth.
        in_place = (best <= [3, 3, 3, 3, 2, 1]) & (worst >= [6, 6, 6, 6, 2, 1])
        hits.append([((low <= rates - 0.4) & (rates - 0.4 <= high)).all(), in_place.all(), worst[-1] == 1])
    assert_mostly(hits)


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=600))
def test_a_difference_mirrors_its_opposite_and_stays_in_range(games):
    one, other = (tally_of(side) for side in zip(*games, strict=True))
    there, back = difference(one, other), difference(other, one)
    assert there == pytest.approx((-back.value, -back.high, -back.low))
    assert -1 <= there.low <= there.value <= there.high <= 1
    assert there.low < there.high
    assert difference(one, one) == (0, 0, 0)


@given(
    st.lists(st.tuples(st.booleans(), st.integers(1, 100), st.integers(0, 100)), min_size=2, max_size=300), st.data()
)
def test_tallies_merge_exactly_and_know_their_spread(games, data):
    won, rounds, hits = (np.array(part, kind) for part, kind in zip(zip(*games, strict=True), "?bb", strict=True))
    ratio, cut = Metric("ratio", of="hits", per="rounds", heading=""), data.draw(st.integers(1, len(games) - 1))
    first, second = (
        Tally.of(Outcomes(won[part], rounds[part], {"hits": hits[part]}), np.arange(len(games))[part], [ratio])
        for part in (slice(cut), slice(cut, None))
    )
    whole = second + first
    assert (whole.lane_wins == tally_of(won).lane_wins).all()
    assert whole.scatter(MEAN_ROUNDS) == pytest.approx(rounds.var() * len(games))
    assert whole.scatter(ratio) == pytest.approx(((hits - hits.sum() / rounds.sum() * rounds) ** 2).sum(), abs=1e-6)


def test_a_means_interval_is_students_with_a_floor():
    rounds = np.random.default_rng(4).integers(3, 9, 5_000)
    estimate = metric_estimate(tally_of(rounds > 0, rounds), MEAN_ROUNDS, 0.01)
    assert estimate[1:] == pytest.approx(tuple(ttest_1samp(rounds, 0).confidence_interval(0.99)), abs=1e-4)
    # 5,000 equal games still leave room for one in a thousand that is a round longer.
    assert metric_estimate(tally_of(rounds > 0, rounds * 0 + 3), MEAN_ROUNDS, 0.01).high > 3.001


def test_a_ratio_whose_base_is_rare_is_covered():
    ratio, hits = Metric("ratio", of="hits", per="wins", heading=""), []
    for lots in np.random.default_rng(5).random((500, 1_000)):
        tally = Tally.of(Outcomes(lots < 0.01, np.ones(1_000, int), {"hits": lots < 0.009}), np.arange(1_000), [ratio])
        estimate = metric_estimate(tally, ratio, 0.01)
        hits.append(estimate.low <= 0.9 <= estimate.high)
    assert_mostly(hits, 0.99)
