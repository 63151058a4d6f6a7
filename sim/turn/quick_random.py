"""The generator that turn games and their agents get."""

from collections.abc import MutableSequence
from random import Random
from typing import Any


class QuickRandom(Random):
    """A `Random` whose `shuffle` gives the same order in half the time. Card games spend much of theirs there."""

    def shuffle(self, x: MutableSequence[Any]) -> None:
        draw = self.getrandbits
        for last in range(len(x) - 1, 0, -1):
            bits = (last + 1).bit_length()
            while (other := draw(bits)) > last:
                pass
            x[last], x[other] = x[other], x[last]
