"""Counting what becomes of each card, and how many characters each round matches. It reads the first placements."""

import numpy as np

from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.settings import Rules
from boardlab.sim.greenville.state import Games, Table, Talk
from boardlab.sim.kernels.arrays import Ints


class Census(Chronicle):
    """A chronicle that counts the rounds by their matches and, if asked, what becomes of each card.

    A card lies on the table at most once in a game, so each of its counts is a count of independent games.
    """

    def __init__(self, rules: Rules) -> None:
        cards = len(rules.deck)
        self.sums: dict[str, Ints] = {"rounds_by_matches": np.zeros(rules.players + 1, np.int64)}
        if rules.census == "cards":
            self.sums |= {name: np.zeros(cards, np.int64) for name in ("laid_out", "assigned", "matched")}
            # (cards, cards), with each pair under its lower card first
            self.sums |= {name: np.zeros((cards, cards), np.int64) for name in ("together", "confused")}

    def assigned(self, games: Games, table: Table, secret: Ints) -> None:
        self._secret = secret

    def guessed(self, games: Games, table: Table, talk: Talk) -> None:
        right = talk.placement == self._secret
        self._count("rounds_by_matches", right.sum(axis=0))
        if "laid_out" not in self.sums:
            return
        cards = table.cards.astype(np.int64)
        meant, taken = (np.take_along_axis(cards, one.astype(np.intp), 0) for one in (self._secret, talk.placement))
        self._count("laid_out", cards)
        self._count("assigned", meant)
        self._count("matched", meant[right])
        first, second = np.triu_indices(len(cards), 1)
        self._count("together", self._pairs(cards[first], cards[second]))
        # Two characters that swapped their cards are one confusion.
        mix_ups = np.sort(np.where(right, -1, self._pairs(meant, taken)), axis=0)
        self._count("confused", mix_ups[(mix_ups >= 0) & (np.diff(mix_ups, axis=0, prepend=-1) != 0)])

    def _pairs(self, one: Ints, other: Ints) -> Ints:
        pairs: Ints = np.minimum(one, other) * len(self.sums["laid_out"]) + np.maximum(one, other)
        return pairs

    def _count(self, name: str, indices: Ints) -> None:
        total = self.sums[name]
        total += np.bincount(indices.ravel(), minlength=total.size).reshape(total.shape)
