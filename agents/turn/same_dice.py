"""Dice that fall the same way for each action that an agent tries."""

from collections.abc import MutableSequence
from random import Random
from typing import Any

from boardlab.sim.turn.quick_random import QuickRandom

# `Random.seed` spends a third of its time on tests of the seed's type, which its base class leaves out.
_seed = vars(Random.__mro__[1])["seed"]


def _start(dice: Any) -> None:
    """Turn dice into a plain generator, which stands where they do."""
    dice.__class__ = QuickRandom
    _seed(dice, dice.luck)
    if dice.shuffled:
        dice.shuffle([0] * dice.shuffled)


def _starting_first(method: Any) -> Any:
    def call(dice: Any, *arguments: Any, **options: Any) -> Any:
        if dice.__class__ is not QuickRandom:
            _start(dice)
        return method(dice, *arguments, **options)

    return call


class _Unseeded(QuickRandom):
    """It is seeded only when it must be. Many moves need no luck, or just one shuffle that the last one needed too."""

    shuffled: int  # the items of its one shuffle so far, or 0
    orders: dict[int, list[int]]  # that a first shuffle gives, by the number of items

    random, getrandbits = _starting_first(Random.random), _starting_first(Random.getrandbits)
    seed, getstate, setstate = map(_starting_first, (Random.seed, Random.getstate, Random.setstate))
    __reduce__ = _starting_first(Random.__reduce__)

    def shuffle(self, x: MutableSequence[Any]) -> None:
        if self.__class__ is QuickRandom or self.shuffled or type(x) is not list:
            _shuffle(self, x)
            return
        if order := self.orders.get(len(x)):
            self.shuffled = len(x)
        else:
            _shuffle(self, order := self.orders.setdefault(len(x), list(range(len(x)))))
        x[:] = [x[at] for at in order]


_shuffle = _starting_first(QuickRandom.shuffle)


def same_dice(luck: int) -> Any:
    """Return dice that `rewound` turns into the likeness of `Random(luck)`, again and again."""
    dice: Any = Random.__new__(QuickRandom)
    dice.luck, dice.orders = luck, {}
    return dice


def rewound(dice: Any) -> Random:
    """Return the dice as they were before their first use."""
    if dice.__class__ is not _Unseeded:
        dice.gauss_next, dice.__class__ = None, _Unseeded
    dice.shuffled = 0
    return dice  # type: ignore[no-any-return]
