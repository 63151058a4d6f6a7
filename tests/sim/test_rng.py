"""Statistical checks here fail by chance once in 10,000 each, and their seeds are fixed."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from boardlab.sim.rng import Rng, stream_key

DRAWS = [
    lambda rng: rng.random(3),
    lambda rng: rng.normal((2, 3)),
    lambda rng: rng.integers(84, 3),
    lambda rng: rng.permutation(7),
    lambda rng: rng.permutation(84, 40),
    lambda rng: rng.lasting("mood").random(),
    lambda rng: rng.subset(slice(None)).random(),
]


def stream(games, name="test"):
    return Rng(stream_key(1, name), np.array(games, np.int64))


def splitmix(state, index):
    word = (state + index * 0x9E3779B97F4A7C15) % 2**64
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return word ^ word >> 31


def halves(game, count):
    words = (splitmix(splitmix(stream_key(1, "test"), position), game) for position in range(count))
    return [half for word in words for half in (word % 2**32, word >> 32)][:count]


def test_the_generator_is_splitmix64():
    assert splitmix(1234567, 1) == 6457827717110365317  # the first output of the published algorithm
    assert stream([10**11]).random(5)[0].tolist() == [half / 2**32 for half in halves(10**11, 5)]


@pytest.mark.parametrize(("size", "first"), [(1, 1), (5, 4), (24, 24), (84, 25), (84, 84), (500, 30)])
def test_a_permutation_is_fisher_yates(size, first):
    for game, drawn in enumerate(stream(range(600)).permutation(size, first)):
        items = list(range(size))
        for place, half in enumerate(halves(game, first)):
            partner = place + (half * (size - place) >> 32)
            items[place], items[partner] = items[partner], items[place]
        assert drawn.tolist() == items[:first]


def test_golden_values():
    rng = stream([5])
    drawn = [rng.random().item(), rng.normal().item(), rng.integers(1000).item(), rng.permutation(6)[0].tolist()]
    assert drawn == [0.04198209708556533, -0.33220982551574707, 478, [1, 0, 3, 2, 5, 4]]


@given(st.lists(st.integers(0, 699), min_size=1, max_size=20))
def test_a_games_values_do_not_depend_on_its_block(games):
    whole, part = stream(range(700)), stream(games)
    for draw in DRAWS:
        assert (draw(whole)[games] == draw(part)).all()


def test_distributions():
    rng = stream(range(100_000))
    assert stats.kstest(rng.random(2).ravel(), "uniform").pvalue > 1e-4
    assert stats.kstest(rng.normal(4).ravel(), "norm").pvalue > 1e-4
    assert stats.chisquare(np.bincount(rng.integers(7, 2).ravel())).pvalue > 1e-4
    orders = np.unique(rng.permutation(5), axis=0, return_counts=True)[1]
    assert len(orders) == 120
    assert stats.chisquare(orders).pvalue > 1e-4


def test_positions_streams_and_neighbouring_games_are_uncorrelated():
    games = range(200_000)
    rng = stream(games)
    columns = [*rng.normal(4).T, *rng.random(2).T, stream(games, "other").normal(), stream(range(1, 200_001)).normal()]
    assert abs(np.corrcoef(columns) - np.eye(8)).max() < 4.7 / 200_000**0.5


def test_integers_take_a_bound_for_each_game():
    assert stream(range(3)).integers([1, 2, 3], 200).max(axis=1).tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="whole numbers from 1"):
        stream(range(3)).integers(0)
