"""Exact figures for guessers that ignore the cards, on a board without tiles. It shares no step with the engine.

Each round every player matches or misses, so the misses alone are the state. After r rounds the game is won
if nobody has more than r - matches_needed misses, and lost if somebody has used up their lives. One reveal
cannot bring both, since whoever has the most misses is also the last to get their cards. So neither the order
of the cards nor the guide plays a part.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, perm
from typing import Any

import numpy as np

from boardlab.agents.greenville import Careful, Eager, OracleGuesser, RandomGuesser, Safe
from boardlab.sim.errors import BadInput
from boardlab.sim.greenville.settings import Rules
from boardlab.sim.kernels.arrays import Floats, Ints


def solve(rules: Rules, agents: Mapping[str, Any]) -> dict[str, float]:
    """Return the exact win rate, mean rounds and rates of both losses, or raise `BadInput` if they are not known."""
    guesser, tactics = agents["guesser"], agents["tactics"]
    if type(guesser) not in (RandomGuesser, OracleGuesser):
        raise BadInput(
            "only the random and noisy-oracle guessers have known chances to match, whatever the cards.",
            "Use --set guesser=noisy-oracle, or sample this one with `boardlab sweep`.",
        )
    if rules.objects or rules.starting_objects:
        key = "objects" if rules.objects else "starting_objects"
        raise BadInput(
            "with tiles in play the outcome depends on the team's choices.",
            f"Use --set {key}=none, or sample it with `boardlab sweep`.",
        )
    if type(tactics) not in (Safe, Eager, Careful):
        raise BadInput(
            "every pawn must take a longest path, which is known only of the built-in tactics.",
            "Use --set tactics=safe, or sample these with `boardlab sweep`.",
        )
    table = rules.players + rules.decoys
    return _figures(
        miss_chances(rules.players, table, getattr(guesser, "skill", 0)),
        lives=max(rules.paths) + (rules.variant == "easy"),
        matches_needed=rules.cards_to_win - 1,
        rounds_in_deck=(len(rules.deck) - rules.players) // table,
    )


def miss_chances(players: int, table: int, skill: float) -> Floats:
    """Return, for each k, the chance that k named characters miss in a round and all the others match."""
    knows = Fraction(skill)

    def binomial(known: int, among: int) -> Fraction:
        """Return the chance that the guesser knows exactly `known` out of `among` characters."""
        return comb(among, known) * knows**known * (1 - knows) ** (among - known)

    # Named characters all match if those that are not known get the right ones of the cards left.
    all_match = [
        sum(
            binomial(inside, named)
            * binomial(outside, players - named)
            / perm(table - inside - outside, named - inside)
            for inside in range(named + 1)
            for outside in range(players - named + 1)
        )
        for named in range(players + 1)
    ]
    # Inclusion and exclusion, in exact fractions since the terms nearly cancel.
    return np.array(
        [
            float(
                sum(
                    (-1) ** more * comb(missed, more) * all_match[players - missed + more] for more in range(missed + 1)
                )
            )
            for missed in range(players + 1)
        ]
    )


def _figures(chances: Floats, lives: int, matches_needed: int, rounds_in_deck: int) -> dict[str, float]:
    rounds = min(matches_needed + lives - 1, rounds_in_deck)
    most_misses, steps = _states(len(chances) - 1, min(lives, rounds + 1))
    chance = np.zeros(len(most_misses))
    chance[0] = 1
    mean_rounds = 0.0
    for played in range(rounds):
        mean_rounds += float(chance[most_misses > played - matches_needed].sum())
        # Won games play on here. They stay won, since they cannot use up their lives in the rounds that are left.
        by_missed = np.zeros((len(chances), len(chance)))
        by_missed[0] = chance
        for level in steps:
            before = by_missed.copy()
            for missed, source, target, ways in level:
                by_missed[missed:, target] += ways * before[:-missed, source]
        chance = chances @ by_missed
    won = most_misses <= rounds - matches_needed
    win_rate, lost_deck = min(float(chance[won].sum()), 1.0), float(chance[~won].sum())
    lost_path = max(1 - win_rate - lost_deck, 0.0)
    return {"win_rate": win_rate, "mean_rounds": mean_rounds, "lost_path": lost_path, "lost_deck": lost_deck}


_Step = tuple[int, Ints, Ints, Floats]  # how many miss; the states before and after; the ways to pick them


@lru_cache(maxsize=8)
def _states(players: int, levels: int) -> tuple[Ints, list[list[_Step]]]:
    """Return the most misses of any player in each state, and the steps between states, level by level.

    A state says how many players have 0, 1, ... misses.

    The highest level comes first, so that nobody misses twice in a round. No step leaves the top: that is a loss.
    """
    misses = np.array(list(combinations_with_replacement(range(levels), players)))
    digit = (players + 1) ** np.arange(levels)
    codes = digit[misses].sum(axis=1)
    order = codes.argsort()

    def steps(level: int) -> Iterator[_Step]:
        """Yield the steps in which 1, 2, ... of the players with `level` misses miss again."""
        here = (misses == level).sum(axis=1)
        for missed in range(1, players + 1):
            source = np.flatnonzero(here >= missed)
            target = codes[source] + missed * (digit[level + 1] - digit[level])
            ways = np.array([comb(count, missed) for count in range(players + 1)], float)[here[source]]
            yield missed, source, order[np.searchsorted(codes, target, sorter=order)], ways

    return misses.max(axis=1), [list(steps(level)) for level in reversed(range(levels - 1))]
