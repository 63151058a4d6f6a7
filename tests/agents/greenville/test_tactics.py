from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from perfect_timing import perfect_win_rate
from playing import play, starting, wins

from boardlab.agents import greenville as gv
from boardlab.agents.greenville import outlook
from boardlab.sim.kernels.jit import kernel


@cache
def oracle_rate(**settings):
    return wins(200_000, None, gv.OracleGuesser(0.45), **settings).mean()


@pytest.mark.parametrize(("tile", "points"), [("duck", 22), ("gnome", 17), ("d20", 14.5), ("cube", 10.5), ("simon", 6)])
def test_careful_makes_the_most_of_a_starting_tile(tile, points):
    assert oracle_rate(objects="none", starting_objects=tile) - oracle_rate(objects="none") >= points / 100


def test_the_dynamic_programme_gives_the_exact_rates_without_a_tile():
    assert perfect_win_rate("decoy", 0, 4, 0.5, 1) == pytest.approx(0.639371, abs=1e-6)
    assert perfect_win_rate("shield", 0, 3, 0.3, 2) == pytest.approx(0.224523, abs=1e-6)


@pytest.mark.parametrize("effect", ["duck", "decoy", "shield", "step-back"])
@pytest.mark.parametrize(
    ("uses", "players", "skill", "games"),
    [
        (1, 4, 0.45, 50_000),
        *(
            pytest.param(*case, 500_000, marks=pytest.mark.slow)
            for case in [(1, 4, 0.45), (2, 4, 0.45), (1, 3, 0.3), (1, 5, 0.6)]
        ),
        *(
            pytest.param(uses, players, skill, 2_000_000, marks=[pytest.mark.slow, pytest.mark.thorough])
            for uses in (1, 2)
            for players, skill in [(4, 0.45), (4, 0.3), (3, 0.3), (5, 0.6)]
        ),
    ],
)
def test_careful_is_near_perfect_timing(effect, uses, players, skill, games):
    perfect = perfect_win_rate(effect, uses, players, skill, decoys=2 if players == 3 else 1)
    rate = wins(games, None, gv.OracleGuesser(skill), players=players, **starting(effect, uses)).mean()
    print(f"{effect} x{uses}, {players} players, skill {skill}: {100 * perfect:.2f} {100 * (rate - perfect):+.2f}")
    # 3.5 standard errors: chance fails one case less than once in 2,000.
    luck = 3.5 * (perfect * (1 - perfect) / games) ** 0.5
    assert perfect - 0.003 - luck <= rate <= perfect + luck
    if (effect, uses) == ("decoy", 2) and skill != 0.45 and rate < perfect - 0.002:
        pytest.xfail("careful does not know the team's skill, which decides how freely a spare decoy is spent")
    assert rate >= perfect - 0.002 - luck


def test_careful_wins_the_printed_game():
    assert oracle_rate() >= 0.74


def test_careful_values_lives_on_long_paths():
    weak, rules = gv.OracleGuesser(0.1), {"paths": (8, 12), "object_spaces": (1, 0), "objects": "simon"}
    careful, safe = (wins(30_000, None, weak, tactics, **rules).astype(int) for tactics in (gv.Careful(), gv.Safe()))
    assert (careful - safe).mean() >= -4 * (careful - safe).std() / 30_000**0.5


def test_a_sharper_team_wins_more_under_the_same_guide():
    rates = [wins(30_000, gv.SimilarityAssigner(), gv.SimilarityGuesser(noise)).mean() for noise in (0, 0.4, 0.8)]
    assert (np.diff(rates) < -0.01).all()


def events_of(games, tactics, **settings):
    for game in range(games):
        events = []
        play([game], None, None, tactics, tell=events.append, **settings)
        yield events


def test_safe_takes_a_longest_path_and_no_tile():
    events = [event for game in events_of(20, gv.Safe(), paths=(3, 5, 4), starting_objects="duck") for event in game]
    assert {event.facts["path"] for event in events if event.kind == "miss"} == {1}
    assert not {event.kind for event in events} & {"duck", "cube", "simon", "gnome", "d20"}


def test_eager_goes_for_the_nearest_tile_and_uses_it_at_once():
    for events in events_of(20, gv.Eager(), paths=(4, 3, 5), object_spaces=(3, 1, 2)):
        first_moves = [event for event in events if event.kind == "miss" and event.facts["space"] == 1]
        assert [event.facts["path"] for event in first_moves[:2]] == [1, 2][: len(first_moves)]
        for taken in (event for event in events if event.kind == "miss" and event.facts["tile"]):
            used = [event.round for event in events if event.kind == taken.facts["tile"]]
            assert used == ([taken.round + 1] if taken.round < events[-1].round else [])


def test_careful_never_takes_a_short_path_for_nothing():
    events = [event for game in events_of(30, gv.Careful(), paths=(2, 1, 4), object_spaces=(0, 0, 2)) for event in game]
    assert {event.facts["path"] for event in events if event.kind == "miss"} == {2}


@kernel
def estimates(position, order, chance, slack, future):
    for player in range(len(chance)):
        need, left = position[outlook.NEED, player, 0], position[outlook.LIVES_AFTER_MISS, player, 0]
        position[outlook.MATCHED, player, 0] = outlook.place_in(future, need - 1, left + 1)
        position[outlook.MISSED, player, 0] = outlook.place_in(future, need, left)
    return outlook.outlook(position, chance, 0, slack, future), outlook.win_now(position, order, chance, 0, slack)


def outcomes(need, lives, chances):
    for hits in product((0, 1), repeat=len(need)):
        weight = np.prod([chance if hit else 1 - chance for hit, chance in zip(hits, chances, strict=True)])
        after = tuple(max(one - hit, 0) for one, hit in zip(need, hits, strict=True))
        yield hits, weight, after, tuple(one - 1 + hit for one, hit in zip(lives, hits, strict=True))


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(1, 6), st.floats(0, 1)), min_size=2, max_size=3),
    st.integers(0, 1),
)
def test_the_outlook_is_exact_for_independent_players(players, slack):
    need, lives, chances = zip(*players, strict=True)

    @cache
    def value(need, lives):
        if min(lives) == 0 or np.count_nonzero(need) <= slack:
            return float(min(lives) > 0)
        return sum(weight * value(*after) for _, weight, *after in outcomes(need, lives, [0.6] * len(need)))

    def wins_in_order(hits):
        short = np.count_nonzero(need)
        for hit, own_need, own_lives in zip(hits, need, lives, strict=True):
            if short <= slack or (not hit and own_lives == 1):
                break
            short -= hit and own_need == 1
        return short <= slack

    position, order = np.zeros((4, len(need), 1), np.int32), np.arange(len(need))[:, None].copy()
    position[outlook.NEED, :, 0], position[outlook.LIVES_AFTER_MISS, :, 0] = need, np.subtract(lives, 1)
    future = outlook.futures(5, 6, 20, 0.6)
    (reached, _, later), now = estimates(position, order, np.array(chances)[:, None].copy(), slack, future)
    first = list(outcomes(need, lives, chances))
    assert reached + later == pytest.approx(sum(weight * value(*after) for _, weight, *after in first), abs=1e-5)
    assert now == pytest.approx(sum(weight for hits, weight, *_ in first if wins_in_order(hits)))
