import copy
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from boardlab.agents.turn.same_dice import rewound, same_dice
from boardlab.sim.turn.quick_random import QuickRandom


def shuffled(rng, items):
    rng.shuffle(items)
    return list(items)


DRAWS = [
    *(lambda rng, size=size: shuffled(rng, list(range(size))) for size in (0, 1, 9, 16)),
    lambda rng: shuffled(rng, bytearray(range(9))),
    lambda rng: rng.random(),
    lambda rng: [rng.randint(1, 6) for _ in range(9)],
    lambda rng: rng.sample(range(50), 5),
    lambda rng: rng.gauss(0, 1),  # it keeps a second value, which must not outlast a rewinding
    lambda rng: rng.getstate(),
    lambda rng: copy.deepcopy(rng).random(),
    lambda rng: (rng.seed(5), rng.random()),
    lambda rng: [draw() for draw in [rng.random] * 3],
]


@given(st.lists(st.lists(st.sampled_from(DRAWS), max_size=3), max_size=6), st.integers(0, 2**64 - 1))
def test_rewound_dice_fall_as_new_ones_do(moves, luck):
    dice = same_dice(luck)
    for draws in moves * 2:
        ours, quick, plain = rewound(dice), QuickRandom(luck), Random(luck)
        assert [draw(ours) for draw in draws] == [draw(quick) for draw in draws] == [draw(plain) for draw in draws]
