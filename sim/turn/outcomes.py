"""A block of turn games' endings as the outcomes that the lab sums up."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from boardlab.sim.game import SHARE_UNIT, Metric, Outcomes
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.turn import signals
from boardlab.sim.turn.endings import Endings
from boardlab.sim.turn.metric_columns import number_columns
from boardlab.sim.turn.metric_values import Value, metric_values
from boardlab.sim.turn.standing import MAX_SCORE

#: What stands for 1 in a score or a metric, which so has four decimals.
DECIMAL_UNIT = 10_000
# The families of metrics that the lab makes itself. A game's own texts are each a family under their name.
FACTION, TEAM = "faction", "team"
FACTION_WINS, TEAM_WINS, ACTIONS, MATCHUPS = "wins by faction", "wins by team", "actions taken", "match-ups"
#: A sum in `Outcomes.sums` of each seat, in a game with teams: the shares of all seats together.
ALL_SHARES = "all shares"
# A metric with such a name would take the place of one of the lab's columns.
_TAKEN = {"score", "turns", "rounds"}


def matchup_name(seat: int | None, faction: str, opponent: str | None) -> str:
    """Return the name of the metric that counts a faction's wins in that seat, against that opponent, or both."""
    return json.dumps([seat, faction, opponent])


class _Findings:
    """The metrics that one row's games show, collected game by game."""

    def __init__(self, games: int) -> None:
        self._games = games
        self._counts: dict[str, tuple[Metric, Any, Any]] = {}
        self.details: dict[str, list[Value]] = {}
        self.units: dict[str, int] = {}

    def _arrays(self, name: str, heading: str, unit: int, per: bool, **more: Any) -> tuple[Any, Any]:
        if name not in self._counts:
            metric = Metric(name, f"sum of {name}", heading, f"games with {name}" if per else None, **more)
            of: Any = np.zeros(self._games, np.int64 if unit else np.bool_)
            self._counts[name] = metric, of, np.zeros(self._games, np.int64) if per else None
            self.units |= {metric.of: unit} if unit > 1 else {}
        return self._counts[name][1:]

    def _detail(self, name: str, game: int, value: Value) -> None:
        if name not in self.details:
            self.details[name] = [None] * self._games
        self.details[name][game] = value

    def number(self, game: int, name: str, value: float, of_table: bool) -> None:
        """Count a number, whose mean is over the games that give it."""
        heading = f"mean {name.replace('_', ' ')}"
        of, per = self._arrays(f"mean_{name}", heading, DECIMAL_UNIT, True, kind="mean", of_table=of_table)
        of[game], per[game] = round(value * DECIMAL_UNIT), 1
        self._detail(f"mean_{name}", game, value)

    def texts(self, game: int, name: str, texts: Sequence[str], of_table: bool) -> None:
        """Count the game for the share of each of these texts."""
        group = f"Share of the games by {name.replace('_', ' ')}"
        for text in texts:
            self._arrays(f"{name}_{text}", text, 0, False, group=group, family=name, of_table=of_table)[0][game] = True
        self._detail(name, game, "+".join(texts))

    def numbers(self, name: str, values: Floats, of_table: bool) -> None:
        """Count a number that every game gives."""
        self.number(0, name, 0, of_table)
        _, of, per = self._counts[f"mean_{name}"]
        of[:], per[:], self.details[f"mean_{name}"] = np.rint(values * DECIMAL_UNIT), 1, values.tolist()

    def taken(self, action: str, counts: Ints) -> None:
        """Count how often an action was taken in each game."""
        name, group = f"mean_{action}_actions", "Actions taken, on average"
        self._arrays(name, action, 1, False, kind="mean", group=group, family=ACTIONS)[0][:] = counts
        self.details[name] = np.array([None, *range(1, counts.max() + 1)], object)[counts].tolist()

    def wins(self, game: int, name: str, heading: str, share: int, family: str) -> None:
        """Count one appearance of a faction or a team, with its share of the win."""
        group = f"Win rate {family.removeprefix('wins ')}"
        of, per = self._arrays(name, heading, SHARE_UNIT, True, group=group, family=family, of_table=True)
        of[game] += share
        per[game] += 1

    @property
    def found(self) -> dict[Metric, tuple[Any, Any]]:
        """Each metric with its counts, as `Outcomes` holds them."""
        return {metric: (of, per) for metric, of, per in self._counts.values()}


class BlockOutcomes:
    """Makes the outcomes of a block. The metrics in `declared` are whole numbers that every game gives.

    `shifts` says for each game by how many seats its agents were moved.
    """

    def __init__(
        self, endings: Endings, shifts: Ints, competitive: bool, declared: Collection[str], score_unit: int
    ) -> None:
        self._ends, self._competitive, self._declared, self._score_unit = endings, competitive, declared, score_unit
        self._games, self._players = endings.scores.shape
        self._shifts, self._signals = shifts, Counter[str]()
        self._taken = _TAKEN | {name for name, used in ((FACTION, endings.factions), (TEAM, endings.teams)) if used}
        self._numbers = self._plain_numbers()
        self._values = list(map(self._metric_values, endings.metrics)) if self._numbers is None else []

    def _plain_numbers(self) -> dict[str, Floats] | None:
        """Return the metrics as arrays, if all games give the same ones and those are all numbers."""
        found = number_columns(self._ends.metrics, self._players) if self._ends.metrics else {}
        if found is None or any(type(name) is not str or name in self._taken for name in found):
            return None
        return found if all((abs(own) <= MAX_SCORE).all() for own in found.values()) else None

    def _metric_values(self, given: Any) -> dict[str, Value | list[Value]]:
        values, remarks = metric_values(given, self._players)
        for name in (values.keys() & self._taken).difference(self._declared):
            values[f"own_{name}"] = values.pop(name)
            remarks.append(f'the metric "{name}" is shown as "own_{name}", since boardlab has a column of that name.')
        self._signals.update(map(signals.remark, remarks))
        return values

    def outcomes(self, seen: Mapping[str, int], with_draws: bool) -> Outcomes:
        """Return the whole table's outcomes, with each seat's in a competitive game. `seen` are the games' signals."""
        ends, all_signals = self._ends, self._signals + Counter(seen)
        rounds, won = self._counts(0).get("rounds", ends.rounds), np.asarray(ends.won.any(axis=1))
        common = {"unfinished": ends.unfinished}
        if with_draws:
            common["draws"] = ~(won | ends.unfinished) & (self._players > 1)
        seats = [self._of_row(row, rounds, common) for row in range(self._players if self._competitive else 0)]
        counts = {"score": self._whole(ends.scores.mean(axis=1)), "turns": ends.turns.sum(axis=1), **common}
        if self._declared:  # the lab sums a game's declared metrics for the whole table too
            counts = dict(Outcomes.of_table(seats).counts)
        found = self._matchups() if self._competitive else self._findings(None)
        units = self._units(found)
        return Outcomes(
            won, rounds, counts, units, seats, found=found.found, details=found.details, signals=all_signals
        )

    def _seats_of(self, row: int) -> Ints:
        """Return the seat in which a row's agent sat in each game."""
        return (row + self._shifts) % self._players  # type: ignore[no-any-return]

    def _own(self, by_seat: Any, row: int) -> Any:
        return by_seat[np.arange(self._games), self._seats_of(row)]

    def _of_row(self, row: int, rounds: Any, common: Mapping[str, Any]) -> Outcomes:
        ends, found = self._ends, self._findings(row)
        counts = {
            "score": self._whole(self._own(ends.scores, row)),
            "turns": self._own(ends.turns, row),
            **{name: count for name, count in self._counts(row).items() if name != "rounds"},
            **common,
        }
        sums = {ALL_SHARES: np.array([ends.shares.sum()])} if ends.teams else {}
        shares, units = self._own(ends.shares, row), {"wins": SHARE_UNIT, **self._units(found)}
        return Outcomes(shares, rounds, counts, units, sums=sums, found=found.found, details=found.details)

    def _whole(self, scores: Any) -> Any:
        return np.rint(scores * self._score_unit).astype(np.int64)

    def _units(self, found: _Findings) -> dict[str, int]:
        return ({"score": self._score_unit} if self._score_unit > 1 else {}) | found.units

    def _counts(self, row: int) -> dict[str, Any]:
        """Return the declared metrics of a row. They take the place of the lab's own counts of the same names."""
        counts = {}
        for name in self._declared:
            given = zip((one[name] for one in self._ends.metrics), self._seats_of(row).tolist(), strict=True)
            counts[name] = np.array([value[seat] if isinstance(value, list) else value for value, seat in given])
        return counts

    def _findings(self, row: int | None) -> _Findings:
        """Return the metrics of one row, or with None those of a cooperative game's whole table."""
        ends, found = self._ends, _Findings(self._games)
        for name, given in (self._numbers or {}).items():
            if name not in self._declared:
                own = given if given.ndim == 1 else given.mean(axis=1) if row is None else self._own(given, row)
                found.numbers(name, own, given.ndim == 1)
        for at, seat in enumerate(
            self._seats_of(row or 0).tolist() if self._values or ends.factions or ends.teams else ()
        ):
            seats = range(self._players) if row is None else [seat]
            for name, value in self._values[at].items() if self._values else ():
                if name not in self._declared:
                    _count(found, at, name, value, seats)
            if ends.factions:
                _count(found, at, FACTION, list(ends.factions[at]), seats)
            if ends.teams and row is not None:
                _count(found, at, TEAM, list(ends.teams[at]), seats)
            for name, heading, share, family in _sides(ends, at):
                found.wins(at, name, heading, share, family)
        for action, counts in ends.taken.items():
            if (own := counts.sum(axis=1) if row is None else self._own(counts, row)).any():
                found.taken(action, own)
        return found

    def _matchups(self) -> _Findings:
        """Return each faction's wins by seat and by opponent, for a tournament. With two seats, by both at once."""
        found, duel = _Findings(self._games), self._players == 2
        for at, factions in enumerate(self._ends.factions):
            seated = [(seat, one) for seat, one in enumerate(factions) if one is not None]
            keys = {(seat, own, None if not duel else other) for (seat, own), (_, other) in permutations(seated, 2)}
            names = [(matchup_name(*key), key[0]) for key in keys]
            if not duel:
                pairs = {(seat, own, other) for (seat, own), (_, other) in permutations(seated, 2)}
                names += [(matchup_name(None, own, other), seat) for seat, own, other in pairs]
            for name, seat in names:
                found.wins(at, name, "", self._ends.shares[at, seat], MATCHUPS)
        return found


def _count(found: _Findings, game: int, name: str, value: Value | list[Value], seats: Sequence[int]) -> None:
    """Count a metric for these seats: the mean of their numbers, and each of their texts."""
    own = [value[seat] for seat in seats] if isinstance(value, list) else [value]
    if numbers := [one for one in own if isinstance(one, float)]:
        found.number(game, name, sum(numbers) / len(numbers), not isinstance(value, list))
    if texts := sorted({one for one in own if isinstance(one, str)}):
        found.texts(game, name, texts, not isinstance(value, list))


def _sides(ends: Endings, game: int) -> Iterator[tuple[str, str, int, str]]:
    """Yield each faction and each team of a game: its metric's name, its label, its share and the metric's family."""
    for seat, faction in enumerate(ends.factions[game] if ends.factions else ()):
        if faction is not None:
            yield f"win_rate_{faction}", faction, ends.shares[game, seat], FACTION_WINS
    teams = ends.teams[game] if ends.teams else ()
    for team, seat in {team: seat for seat, team in enumerate(teams) if team is not None}.items():
        yield f"win_rate_team_{team}", team, ends.shares[game, seat], TEAM_WINS
