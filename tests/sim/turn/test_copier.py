"""`copier` takes short cuts for plain states, which must give what `copy.deepcopy` gives."""

import copy
from enum import Enum

from hypothesis import given
from hypothesis import strategies as st

from boardlab.sim.turn.copying import copier


class State:
    pass


class Colour(Enum):
    RED = 1


PLAIN = st.integers() | st.text(max_size=2) | st.none() | st.just(Colour.RED)
VALUES = st.recursive(
    PLAIN,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(PLAIN, inner, max_size=3)
        | st.sets(PLAIN)
    ),
    max_leaves=8,
)


def mutable_parts(value):
    """The address of each, as often as it is reached."""
    parts = list(value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ())
    own = [id(value)] if isinstance(value, list | dict | set) else []
    return own + [one for part in parts for one in mutable_parts(part)]


def sharing(state):
    parts = mutable_parts(vars(state))
    return [parts.index(one) for one in parts]


@given(st.lists(VALUES, min_size=1, max_size=4), st.booleans())
def test_a_copy_is_equal_and_shares_only_what_the_original_shares_with_itself(values, shares):
    state = State()
    vars(state).update({f"part{at}": value for at, value in enumerate(values + values[:1] * shares)})
    make = copier(state)
    first, second = make(), make()
    assert vars(first) == vars(second) == vars(state)
    assert sharing(first) == sharing(copy.deepcopy(state))
    assert not {*mutable_parts(vars(first))} & {*mutable_parts(vars(second)), *mutable_parts(vars(state))}
