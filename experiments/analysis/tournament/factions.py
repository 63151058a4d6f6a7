"""A tournament of factions. The game deals them, or its settings fix them; either way each seat counts alike."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product

from boardlab.experiments.analysis.precision import Group, play_groups
from boardlab.experiments.analysis.tournament.standings import MOST_ENTRANTS, Result, Standings
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.lanes import Figure, sums_by_lane
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.numbers import listed
from boardlab.sim.errors import RunFailed
from boardlab.sim.game import Metric
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.turn.outcomes import MATCHUPS
from boardlab.sim.turn.table import label_of

_SCOUTED_GAMES = 32  # a seat that has one faction in all of these is taken to have it by the rules
_MOST_TRIED = 8

#: A seat or None for any, a faction, and an opponent or None for any.
_Key = tuple[int | None, str, str | None]
#: Each seat's faction, or None where that changes from game to game.
_Seating = tuple[str | None, ...]


@dataclass(frozen=True)
class Field:
    """The cells whose games count for one ranking. `cell` stands for them in the tables."""

    cell: Cell
    played: list[Cell]


def fields(plan: Plan, cache: TallyCache, cells: Sequence[Cell]) -> tuple[list[Field], list[str]]:
    """Group the cells into fields, and return those with the swept keys that only say who plays.

    Cells that differ in such keys are one field. A cell whose settings fix the factions is played in every rotation.
    """
    tables = [replace(cell, seat=0) for cell in cells]
    scouted = cache.tallies([(cell, _SCOUTED_GAMES) for cell in tables])
    seatings = [_seating(tally, cell.seats) for cell, tally in zip(cells, scouted, strict=True)]
    pooled = [key for key in plan.axes if key != PLAYERS and _differ_along(plan, key, cells, seatings)]
    found: dict[tuple[int, ...], Field] = {}
    for cell, table, seating in zip(cells, tables, seatings, strict=True):
        place = tuple(index for key, index in zip(plan.axes, cell.position, strict=True) if key not in pooled)
        field = found.setdefault(place, Field(cell, []))
        known = {one.match for one in field.played}
        field.played.extend(
            {one.match: one for one in _rotations(plan, cache, table, seating) if one.match not in known}.values()
        )
    return list(found.values()), pooled


def _keys(tally: Tally) -> Iterable[tuple[_Key, Metric]]:
    return ((tuple(json.loads(name)), one) for name, one in tally.found.items() if one.family == MATCHUPS)


def _seating(tally: Tally, seats: int) -> _Seating:
    seen = [{faction for (at, faction, _), _ in _keys(tally) if at == seat} for seat in range(seats)]
    return tuple(own.pop() if len(own) == 1 else None for own in seen)


def _differ_along(plan: Plan, key: str, cells: Sequence[Cell], seatings: Sequence[_Seating]) -> bool:
    at, lines = list(plan.axes).index(key), dict[object, _Seating]()
    others = ((cell.position[:at], cell.position[at + 1 :], cell.seats) for cell in cells)
    return any(lines.setdefault(line, seating) != seating for line, seating in zip(others, seatings, strict=True))


def _rotations(plan: Plan, cache: TallyCache, cell: Cell, seating: _Seating) -> list[Cell]:
    """Return the cell with its factions moved through the seats, if some of its settings really do that."""
    for cells in _likely_rotations(plan, cell, seating) if len(set(seating)) > 1 else ():
        [tried] = cache.tallies([(cells[-1], _SCOUTED_GAMES)])
        if len(cells) == 1 or _seating(tried, cell.seats) == (*seating[1:], seating[0]):
            return cells
    return [cell]


def _likely_rotations(plan: Plan, cell: Cell, seating: _Seating) -> Iterator[list[Cell]]:
    """Yield the cell in every rotation of settings that look as if they named the factions: a list, or one for each."""
    rules, given = dict(cell.rules), partial(Given, place="the tournament", folder=plan.study.game.folder)
    shifts = [[(seat - shift) % cell.seats for seat in range(cell.seats)] for shift in range(1, cell.seats)]
    for key, value in rules.items():
        items = [*value, *[None] * cell.seats][: cell.seats] if isinstance(value, list | tuple) else []
        if tuple(map(label_of, items)) == seating and None not in items:
            moved = ([*(items[at] for at in to), *value[cell.seats :]] for to in shifts)
            yield [cell, *(plan.changed(cell, {key: given(one)}) for one in moved)]
        elif tuple(map(label_of, items)) == seating and key in getattr(plan.game, "seat_settings", ()):
            yield [plan.changed(cell, {plan.game.rotation: given(True)})]
    naming = [[key for key, value in rules.items() if isinstance(value, str) and value == one] for one in seating]
    for keys in islice((keys for keys in product(*naming) if len(set(keys)) == len(keys)), _MOST_TRIED):
        changes = ({key: given(seating[at]) for key, at in zip(keys, to, strict=True)} for to in shifts)
        yield [cell, *(plan.changed(cell, one) for one in changes)]


def play(plan: Plan, cache: TallyCache, fields: Sequence[Field]) -> tuple[list[Standings], list[str]]:
    """Play the fields, and return their standings, with warnings on where a seat may pass for a faction."""

    def reach(tallies: Sequence[Tally]) -> float:
        """Return the widest half-width of a field's match-ups."""
        return _Counts(plan, tallies).standings().reach()

    played = play_groups(cache, plan.study, [Group(field.played, reach) for field in fields])
    counts = [_Counts(plan, tallies) for tallies in played]
    return [one.standings() for one in counts], list(dict.fromkeys(note for one in counts for note in one.doubts()))


def dealt_standings(plan: Plan, tallies: Sequence[Tally]) -> Standings | _Seating:
    """Return the factions' standings in some games, or each seat's faction if the seats always have the same."""
    seating = _seating(tallies[0], len(tallies[0].seats))
    return seating if None not in seating else _Counts(plan, tallies).standings()


class _Counts:
    """The wins and the appearances of each faction by seat and opponent, in each lane, over a field's cells."""

    def __init__(self, plan: Plan, tallies: Sequence[Tally]) -> None:
        self._seats, self._sums = len(tallies[0].seats), dict[_Key, tuple[Floats, Floats]]()
        for tally in tallies:
            for key, metric in _keys(tally):
                if key[1] != key[2]:  # against itself a faction shows nothing
                    (wins, games), known = sums_by_lane(tally, metric), self._sums.get(key, (0, 0))
                    self._sums[key] = wins + known[0], games + known[1]
        self._names = sorted({key[1] for key in self._sums})
        if len(self._names) > MOST_ENTRANTS or any(MATCHUPS in tally.crowded for tally in tallies):
            cause = f"{plan.game.title} has more than the limit of {MOST_ENTRANTS} factions."
            raise RunFailed(cause, "Let fewer take part, or let `faction_of` give them fewer names.")
        if len(self._names) < 2:
            fix = "Let `start` deal them at random, or sweep the setting that names them, as in --vary KEY=A,B."
            raise RunFailed(f"No two different factions met in the games of {plan.game.title}.", fix)

    def _result(self, keys: Iterable[_Key]) -> Result | None:
        """Return the mean of the win rates under those of the keys that came up."""
        sums = [self._sums[key] for key in keys if key in self._sums]
        rates = [Figure.ratio(*own) for own in sums]
        return Result(Figure.mean(rates), int(sum(games.sum() for _, games in sums))) if sums else None

    def standings(self) -> Standings:
        """Return the standings. Every seat has the same weight in them, and with two seats so has every opponent."""
        names, seats = self._names, range(self._seats)
        places = list(seats) if self._seats == 2 else [None]
        met = {(one, other): self._result((seat, one, other) for seat in places) for one in names for other in names}
        against = {pair: result for pair, result in met.items() if result}
        overall = {}
        for name in names:
            if own := self._result((seat, name, None) for seat in seats):
                overall[name] = own
            else:
                results = [result for (entrant, _), result in against.items() if entrant == name]
                overall[name] = Result(Figure.mean([one.rate for one in results]), sum(one.games for one in results))
        return Standings(overall, against, self._seats)

    def doubts(self) -> list[str]:
        """Return warnings on factions that never sat in some seat, and on those that never met."""
        places: dict[str, set[int]] = {}
        for seat, name, other in self._sums:
            if seat is not None:
                places.setdefault(" against ".join(sorted([name, other])) if other else name, set()).add(
                    seat if not other or name < other else 1 - seat
                )
        notes = []
        if lopsided := sorted(name for name, own in places.items() if len(own) < self._seats):
            notes.append(
                f"Not every seating was played of {listed(lopsided, 3, '; ')}, so a seat's advantage may pass for a "
                "faction's. Play more games, or let the game deal the factions at random."
            )
        if self._seats == 2 and len(places) < len(self._names) * (len(self._names) - 1) // 2:
            notes.append("Some factions never met, so the win rates are against different opponents.")
        return notes
