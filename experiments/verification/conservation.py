"""Whether `redeal` makes things appear or vanish.

Nothing is assumed of the game. Real games show what holds after so many moves, such as that each card is somewhere
once. A redealt copy must agree with that. Dice that are rolled anew, or cards from a remainder that is not stored,
vary in real games too, so nothing is demanded of them.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from random import Random
from typing import Any, NamedTuple

import numpy as np

from boardlab.experiments.verification.contract import NO_LEAK, Violation
from boardlab.experiments.verification.piles import Pile, as_counts, as_stock, as_things, piles_of
from boardlab.experiments.verification.random_game import RandomGame, choosing

_STEPS = (0, 1, 2, 3, 4, 5, 6, 7, 9, 12, 16, 21, 27, 36, 47, 62, 81, 110)  # the positions that are looked at
_FIRST_GAMES, _GAMES, _DEALS = 12, 200, 600
_MOST_STEPS, _MOST_ZONES, _MOST_THINGS = 6, 7, 1_000
_FEWEST_GAMES = 40  # to learn anything from
# So many redealt copies must break what no real game breaks. Chance does that less than once in 10,000 tries.
_ENOUGH = 12
_FIX = "Pool the hidden things that are really left, shuffle them, and give each place as many as it had."

Piles = dict[str, Pile]
Reading = Callable[[Pile], Counter[Hashable]]


class _Pair(NamedTuple):
    """A real position, and the same after `redeal`."""

    real: Piles
    redealt: Piles


def check_conservation(game: RandomGame) -> None:
    """Raise if redealt copies hold more, fewer or other things than real games ever do."""
    first = _sample(game, range(_FIRST_GAMES), _STEPS)
    steps = [step for step, pairs in first.items() if not all(map(_only_shuffled, pairs))]
    if not steps:
        return
    steps = sorted({*steps[:3], *steps[3 :: 1 + len(steps) // (_MOST_STEPS - 3)]})
    for step, pairs in _sample(game, range(_GAMES), steps).items():
        pairs += _sample(game, range(_GAMES, _DEALS), [0])[0] if step == 0 else []
        if len(pairs) >= _FEWEST_GAMES and (problem := next(_problems(pairs), "")):
            when = "At the start" if not step else "After one move" if step == 1 else f"After {step} moves"
            raise Violation(NO_LEAK, f"{when}, `redeal` {problem}.", _FIX)


def _sample(game: RandomGame, deals: range, steps: Collection[int]) -> dict[int, list[_Pair]]:
    pairs: dict[int, list[_Pair]] = {step: [] for step in steps}
    rng = Random(deals.start)
    for deal in deals:
        with suppress(Exception):  # a fault is reported from a game that can be replayed
            for step, table in zip(range(max(steps) + 1), game.positions(deal), strict=False):
                if step in pairs and table.running:
                    twin = table.state.copy()
                    twin.seat = choosing(table)[0]
                    real = piles_of(twin)
                    twin.redeal(twin.seat, rng)
                    pairs[step].append(_Pair(real, piles_of(twin)))
    return pairs


def _moved(pair: _Pair) -> list[str]:
    return [place for place in pair.real | pair.redealt if pair.real.get(place) != pair.redealt.get(place)]


def _things(piles: Piles, place: str) -> tuple[Hashable, ...]:
    return piles[place].things if place in piles else ()


def _only_shuffled(pair: _Pair) -> bool:
    before, after = ([_things(piles, place) for place in _moved(pair)] for piles in pair)
    return list(map(len, before)) == list(map(len, after)) and Counter(sum(before, ())) == Counter(sum(after, ()))


def _problems(pairs: Sequence[_Pair]) -> Iterator[str]:
    """Yield what the redealt copies of one step do that real games never do."""
    zones = {place: pile.zone for pair in pairs for piles in pair for place, pile in piles.items()}
    # A zone that is alike in all real games holds nothing yet, as dice before their first roll.
    varied = {zones[place] for place in zones if len({pair.real.get(place) for pair in pairs}) > 1}
    moves = [(at, _things(pair.real, at), _things(pair.redealt, at)) for pair in pairs for at in _moved(pair)]
    # A zone from which things are only struck out is a log or a cache.
    dealt = {zones[place] for place, real, redealt in moves if not _is_within(redealt, real)} & varied
    still = varied - {zones[place] for place, _, _ in moves}
    for reading in (as_things, as_stock, as_counts):
        yield from _miscounts(pairs, sorted(dealt), sorted(still), reading)
    # A dict may or may not list what it has none of, so its length says nothing.
    for place in [place for place, pile in pairs[0].real.items() if pile.zone in dealt and pile.keys is None]:
        sizes = {len(_things(pair.real, place)) for pair in pairs}
        odd = [size for pair in pairs if (size := len(_things(pair.redealt, place))) not in sizes]
        if len(sizes) == 1 and len(odd) >= _ENOUGH:
            yield f"changes how many things `{place}` holds: {odd[0]}, where every real game has {sizes.pop()}"


def _is_within(part: Sequence[Hashable], whole: Sequence[Hashable]) -> bool:
    rest = iter(whole)
    return all(thing in rest for thing in part)


def _miscounts(pairs: Sequence[_Pair], dealt: list[str], still: list[str], reading: Reading) -> Iterator[str]:
    """Yield the breaches of each group of zones that has one that `redeal` deals to, the smallest groups first."""
    things = list(dict.fromkeys(one for pair in pairs for piles in pair for one in _bag(piles, dealt, reading)))
    if not 0 < len(things) <= _MOST_THINGS:
        return
    index = {thing: at for at, thing in enumerate(things)}
    counts = {zone: _counts(pairs, zone, index, reading) for zone in dealt + still}
    alike = sorted(still, key=lambda zone: -counts[zone][0].any(axis=0).sum())
    zones = [zone for zone in dealt + alike if counts[zone].any()][:_MOST_ZONES]
    for size in range(1, len(zones) + 1):
        for group in (group for group in combinations(zones, size) if group[0] in dealt):
            if found := _miscount(np.array([counts[zone] for zone in group]), reading is as_things):
                thing, count, real = found
                places = " + ".join(f"`{zone}`" for zone in group)
                name = f"{things[thing]!r:.40}"
                yield f"makes things appear or vanish. The count of {name} in {places} is {count}, {real}"


def _bag(piles: Piles, zones: Collection[str], reading: Reading) -> Iterator[Hashable]:
    return (thing for pile in piles.values() if pile.zone in zones for thing in reading(pile))


def _counts(pairs: Sequence[_Pair], zone: str, index: dict[Hashable, int], reading: Reading) -> Any:
    """Return how often each thing lies in a zone, as (real or redealt, game, thing)."""
    counts = np.zeros((2, len(pairs), len(index)), np.int32)
    for game, pair in enumerate(pairs):
        for side, piles in enumerate(pair):
            row = [0] * len(index)
            for thing, count in (one for pile in piles.values() if pile.zone == zone for one in reading(pile).items()):
                if thing in index:
                    row[index[thing]] += count
            counts[side, game] = row
    return counts


def _miscount(by_zone: Any, are_things: bool) -> tuple[int, int, str] | None:
    """Return a thing whose number in a group of zones is impossible, with that number and what real games have."""
    real, redealt = by_zone.sum(axis=0)
    fixed, most = (real == real[0]).all(axis=0), real.max(axis=0)
    travels = (by_zone[:, 0] != by_zone[:, 0, :1]).any(axis=(0, 1))
    # Either the group always holds the same things, or some things only go from one of its zones to another.
    whole = fixed.all() and (len(by_zone) == 1 or travels.any()) and most.any()
    laws = [((redealt != real[0]) & (whole | (fixed & travels)), "{}")]
    if are_things:
        laws.append((redealt > max(most.max(), 1), "at most {}"))
        # A limit for each thing is learnt from half of the games, and must hold in the others.
        limit = real[::2].max(axis=0)
        if not ((real > limit) & (limit > 0)).any():
            laws.append(((redealt > limit) & (limit > 0) & (np.arange(len(real)) % 2 == 1)[:, None], "at most {}"))
    for broken, words in laws:
        if broken.any(axis=1).sum() >= _ENOUGH:
            game, thing = np.argwhere(broken)[0]
            return int(thing), int(redealt[game, thing]), f"where real games have {words.format(most[thing])}"
    return None
