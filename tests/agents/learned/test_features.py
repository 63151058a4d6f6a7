"""How decisions become features, and how hindsight judges them."""

import marshal
from collections import Counter, deque
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardlab.agents.learned import features, scouting
from boardlab.agents.learned.gradient import Hindsight, look_back
from boardlab.agents.learned.layers import FIRST_FEATURE, UNITS
from boardlab.agents.learned.learner import Learner
from boardlab.agents.learned.network import Manner, Network, Policy
from boardlab.agents.learned.packing import packed_plainly
from boardlab.agents.learned.rewards import Aim

MANNER = Manner(False, True, 100, Aim(0, 1, False))


def blank(layout):
    weights = np.zeros((FIRST_FEATURE, UNITS), np.float32)
    return Network(layout, np.zeros(0, np.int64), weights[:, :2].copy(), weights, MANNER)


def features_of(observation, actions=(0, 1), seat=0, scouted=(), seats=2):
    """Return the sums of the observation's features by key, and the same for the actions."""
    layout = scouting._layout([(0, packed_plainly(one, actions)) for one in scouted], seats)
    (policy := Policy(blank(layout))).judge(observation, actions, seat)
    data = np.frombuffer(policy.data, np.uint8)
    _, news = Learner.of(blank(layout))._encoded(data, np.array([len(data)]), np.array([seat]))
    assert len(news) <= features.PER_BYTE * len(data)  # which the kernels' scratch space relies on
    sums = Counter(), Counter()
    for key, value, of_action in zip(news[:, 0].tolist(), news[:, 1].copy().view(float), news[:, 2], strict=True):
        sums[of_action][key] += value
    return sums


def pooled(sums):
    return {key: value for key, value in sums.items() if key & features.POOLED}


def test_a_hands_cards_are_counted_in_any_order():
    one, other = (features_of({"hand": hand})[0] for hand in (["ace", "two", "ace"], ["two", "ace", "ace"]))
    assert pooled(one) == pooled(other)
    assert sorted(pooled(one).values()) == [1, 2]
    assert one != other  # an action may name a card by its position


def test_a_list_with_an_item_for_each_seat_starts_at_the_own():
    hands, scouted = [["ace"], ["two", "two"], []], [{"hands": [[], ["x"], []]}]
    own = [features_of({"hands": hands[-at:] + hands[:-at]}, seat=at, scouted=scouted, seats=3)[0] for at in range(3)]
    assert [len(own[0].keys() ^ one.keys()) for one in own] == [0, 2, 2]  # only the seat's own number differs


def test_a_board_as_one_text_is_read_letter_by_letter():
    boards = [{"board": f"{number:09b}"} for number in range(400)]
    one, other = (features_of(boards[at], scouted=boards)[0] for at in (0, 1))
    assert len(one.keys() & other.keys()) >= 8


def test_actions_share_their_parts():
    def shared(one, other):
        return len(features_of({}, (one,))[1].keys() & features_of({}, (other,))[1].keys())

    assert shared(("buy", "axe"), ("sell", "bow")) == 0
    assert shared(("buy", "axe"), ("buy", "bow")) == shared(("buy", "axe"), ("sell", "axe")) == 1


class Suit(IntEnum):
    HEARTS = 2


@dataclass
class Pawn:
    at: int
    _notes: str = "private"


def test_objects_and_arrays_count_as_the_plain_data_in_them():
    fancy = {"a": np.array([1, 2]), "b": deque([Suit.HEARTS]), "c": Pawn(np.int64(3)), "d": Counter(x=1)}
    assert features_of(fancy) == features_of({"a": [1, 2], "b": [2], "c": {"at": 3}, "d": {"x": 1}})
    assert features_of({"a": np.float64(0.5)}) == features_of({"a": 0.5})


def test_a_web_of_objects_is_entered_once():
    class Space:
        pass

    spaces = [Space() for _ in range(40)]
    for space in spaces:
        space.near = spaces[:3]
    assert len(marshal.loads(packed_plainly(spaces, ()))[0]) == 40


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12) | st.binary(max_size=3)
KEYS = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=4).map(tuple) | st.frozensets(inner, max_size=3), max_leaves=4
)
VALUES = st.recursive(
    KEYS | st.sets(SCALARS, max_size=3), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=20
)


@given(st.lists(VALUES, min_size=1, max_size=3), st.lists(KEYS, min_size=1, max_size=5), st.integers(0, 1))
def test_any_data_gives_finite_features(observations, actions, seat):
    for sums in features_of(observations[0], tuple(actions), seat, observations):
        assert sums
        assert np.isfinite(list(sums.values())).all()


@pytest.mark.parametrize(
    ("values", "targets"),
    [
        # Each decision has a value for both seats, from the mover on. The first seat wins.
        ([[0.5, 0.5], [0.2, 0.8], [0.6, 0.4]], [[0.8, 0.2], [0.2, 0.8], [1, 0]]),
        # With secrets, a seat passes over the other's decisions.
        ([[0.5], [0.2], [0.6]], [[0.8], [0], [1]]),
    ],
)
def test_a_decision_is_judged_by_what_came_after_it(values, targets):
    values = np.array(values, np.float32)
    found, seats = np.empty_like(values), np.array([0, 1, 0])
    look_back(seats, np.array([3]), np.array([[1.0, 0]]), values, Hindsight(1.0, 0.5, 0.0), np.empty((2, 2)), found)
    assert found == pytest.approx(np.array(targets))


@given(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6), st.floats(0.05, 0.8))
def test_the_turn_limit_is_worse_than_any_loss_and_a_win_better_than_the_same_lead(one, other, share):
    endings = np.array([[[np.nan], [one]], [[0], [other]], [[1], [other]]])
    stalled, lost, won = Aim(0, 1, False).rewards(endings, share)[:, 0]
    assert stalled < lost < won
