from random import Random

import pytest

from boardlab.agents.turn.same_dice import rewound

DRAWS = [
    lambda rng: rng.random(),
    lambda rng: [rng.randint(1, 6) for _ in range(9)],
    lambda rng: rng.sample(range(50), 5),
    lambda rng: rng.gauss(0, 1),  # it keeps a second value, which must not outlast a rewinding
    lambda rng: rng.getstate(),
    lambda rng: (rng.seed(5), rng.random()),
    lambda rng: [draw() for draw in [rng.random] * 3],
]


@pytest.mark.parametrize("draw", DRAWS)
def test_rewound_dice_fall_as_new_ones_do(draw):
    dice = None
    for luck in (7, 7, 2**63 + 1):
        dice = rewound(dice, luck)
        assert draw(dice) == draw(Random(luck))
