import numpy as np
import pytest
from scipy import stats

from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.samples import independent_difference, sample_mean, sample_ratio


def test_a_mean_has_students_interval():
    values = [3.0, 5.5, 4.0, 9.0, 1.5]
    assert sample_mean(values)[1:] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert sample_mean(values, 5)[1:] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval(0.99))


def test_a_ratio_covers_its_truth_where_a_games_seats_move_together():
    """Chance alone leaves this range about once in 10,000 seeds."""
    luck, covered = np.random.default_rng(1), 0
    for _ in range(2_000):
        seats = luck.integers(0, 5, 200)
        found = sample_ratio(seats * (1.5 + luck.normal(size=200)), seats)
        covered += found.low <= 1.5 <= found.high
    assert 1_860 < covered < 1_940


def test_too_little_gives_no_bounds():
    assert sample_mean([2.0]).reach == sample_ratio([0, 0], [0, 0]).reach == np.inf


def test_independent_errors_add_in_squares():
    assert independent_difference(Estimate(10, 7, 13), Estimate(4, 0, 8)) == (6, 1, 11)
