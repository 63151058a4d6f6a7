import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from boardlab.sim.native.stream_keys import stream_keys
from boardlab.sim.rng import stream_key


@given(
    st.lists(st.integers(0, 2**63 - 1), max_size=20), st.integers(-(10**130), 10**130) | st.integers(0, 9), st.text()
)
def test_the_keys_are_those_of_hashlib(games, seed, name):
    keys = stream_keys(np.array(games, np.int64), seed, name, 3)
    assert keys.view(np.uint64).tolist() == [stream_key(seed, name, 3, game) for game in games]
