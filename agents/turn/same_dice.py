"""Dice that fall the same way for each action that an agent tries."""

from random import Random
from typing import Any

# `Random.seed` spends a third of its time on tests of the seed's type, which its base class leaves out.
_seed = vars(Random.__mro__[1])["seed"]


def _seeding_first(method: Any) -> Any:
    def call(dice: Any, *arguments: Any, **options: Any) -> Any:
        if hasattr(dice, "is_unseeded"):
            dice.__class__ = Random
            _seed(dice, dice.luck)
        return method(dice, *arguments, **options)

    return call


class _Unseeded(Random):
    """It turns into a `Random` at its first use. Many moves need no luck, and seeding costs as much as a move."""

    is_unseeded = True
    random, getrandbits = _seeding_first(Random.random), _seeding_first(Random.getrandbits)
    seed, getstate, setstate = map(_seeding_first, (Random.seed, Random.getstate, Random.setstate))


def rewound(dice: Any, luck: int) -> Random:
    """Return these dice, or new ones for None, as `Random(luck)` would be."""
    own: Any = dice or Random.__new__(Random)
    own.__class__, own.luck, own.gauss_next = _Unseeded, luck, None
    return own  # type: ignore[no-any-return]
