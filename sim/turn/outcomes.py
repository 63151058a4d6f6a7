"""A block of turn games' endings as the outcomes that the lab sums up."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from boardlab.sim.game import SHARE_UNIT, Metric, Outcomes
from boardlab.sim.turn import signals
from boardlab.sim.turn.metric_values import Value, metric_values
from boardlab.sim.turn.table import Ending

#: What stands for 1 in a score or a metric, which so has four decimals.
DECIMAL_UNIT = 10_000
# The families of metrics that the lab makes itself. A game's own texts are each a family under their name.
FACTION, TEAM = "faction", "team"
FACTION_WINS, TEAM_WINS, ACTIONS, MATCHUPS = "wins by faction", "wins by team", "actions taken", "match-ups"
#: A sum in `Outcomes.sums` of each seat, in a game with teams: the shares of all seats together.
ALL_SHARES = "all shares"
# A metric with such a name would take the place of one of the lab's columns.
_TAKEN = {"score", "turns", "rounds"}


@dataclass(frozen=True)
class Seated:
    """One game's ending, and by how many seats its agents were moved."""

    ending: Ending
    shift: int

    def seat_of(self, row: int) -> int:
        """Return the seat in which a row's agent sat."""
        return (row + self.shift) % len(self.ending.scores)

    def share(self, seat: int) -> int:
        """Return a seat's share of the win, in `SHARE_UNIT`."""
        return self.ending.share if seat in self.ending.winners else 0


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

    def taken(self, game: int, counts: Mapping[str, int]) -> None:
        """Count how often each action was taken."""
        for action, count in counts.items():
            name, group = f"mean_{action}_actions", "Actions taken, on average"
            self._arrays(name, action, 1, False, kind="mean", group=group, family=ACTIONS)[0][game] = count
            self._detail(name, game, count)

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
    """Makes the outcomes of a block. The metrics in `declared` are whole numbers that every game gives."""

    def __init__(self, games: Sequence[Seated], competitive: bool, declared: Collection[str], score_unit: int) -> None:
        self._games, self._competitive, self._declared, self._score_unit = games, competitive, declared, score_unit
        self._players = len(games[0].ending.scores)
        self._signals: Counter[str] = Counter()
        self._values = [self._metric_values(game.ending) for game in games]

    def _metric_values(self, ending: Ending) -> dict[str, Value | list[Value]]:
        values, remarks = metric_values(ending.metrics, self._players)
        taken = _TAKEN | {name for name, used in ((FACTION, ending.factions), (TEAM, ending.teams)) if used}
        for name in (values.keys() & taken).difference(self._declared):
            values[f"own_{name}"] = values.pop(name)
            remarks.append(f'the metric "{name}" is shown as "own_{name}", since boardlab has a column of that name.')
        self._signals.update(map(signals.remark, remarks))
        return values

    def outcomes(self, seen: Mapping[str, int], with_draws: bool) -> Outcomes:
        """Return the whole table's outcomes, with each seat's in a competitive game. `seen` are the games' signals."""
        endings, all_signals = [game.ending for game in self._games], self._signals + Counter(seen)
        rounds = self._counts(0).get("rounds", np.array([one.rounds for one in endings], np.int64))
        common = {"unfinished": np.array([one.unfinished for one in endings])}
        if with_draws:
            common["draws"] = np.array([not (one.winners or one.unfinished) and self._players > 1 for one in endings])
        seats = [self._of_row(row, rounds, common) for row in range(self._players if self._competitive else 0)]
        scores = np.array([one.scores for one in endings], float).mean(axis=1)
        counts = {"score": self._whole(scores), "turns": np.array([sum(one.turns) for one in endings]), **common}
        if self._declared:  # the lab sums a game's declared metrics for the whole table too
            counts = dict(Outcomes.of_table(seats).counts)
        found = self._matchups() if self._competitive else self._findings(None)
        return Outcomes(
            np.array([bool(one.winners) for one in endings]),
            rounds,
            counts,
            self._units(found),
            seats,
            found=found.found,
            details=found.details,
            signals=all_signals,
        )

    def _of_row(self, row: int, rounds: Any, common: Mapping[str, Any]) -> Outcomes:
        seated = [(game, game.seat_of(row)) for game in self._games]
        counts = {
            "score": self._whole(np.array([game.ending.scores[seat] for game, seat in seated], float)),
            "turns": np.array([game.ending.turns[seat] for game, seat in seated], np.int64),
            **{name: count for name, count in self._counts(row).items() if name != "rounds"},
            **common,
        }
        shares, found = np.array([game.share(seat) for game, seat in seated], np.int64), self._findings(row)
        in_all = sum(game.ending.share * len(game.ending.winners) for game in self._games)
        sums = {ALL_SHARES: np.array([in_all])} if self._games[0].ending.teams else {}
        units = {"wins": SHARE_UNIT, **self._units(found)}
        return Outcomes(shares, rounds, counts, units, sums=sums, found=found.found, details=found.details)

    def _whole(self, scores: Any) -> Any:
        return np.rint(scores * self._score_unit).astype(np.int64)

    def _units(self, found: _Findings) -> dict[str, int]:
        return ({"score": self._score_unit} if self._score_unit > 1 else {}) | found.units

    def _counts(self, row: int) -> dict[str, Any]:
        """Return the declared metrics of a row. They take the place of the lab's own counts of the same names."""
        counts = {}
        for name in self._declared:
            given = [(game.ending.metrics[name], game.seat_of(row)) for game in self._games]
            counts[name] = np.array([value[seat] if isinstance(value, list) else value for value, seat in given])
        return counts

    def _findings(self, row: int | None) -> _Findings:
        """Return the metrics of one row, or with None those of a cooperative game's whole table."""
        found = _Findings(len(self._games))
        for at, (game, values) in enumerate(zip(self._games, self._values, strict=True)):
            ending = game.ending
            seats = range(self._players) if row is None else [game.seat_of(row)]
            for name, value in values.items():
                if name not in self._declared:
                    _count(found, at, name, value, seats)
            if ending.factions:
                _count(found, at, FACTION, list(ending.factions), seats)
            if ending.teams and row is not None:
                _count(found, at, TEAM, list(ending.teams), seats)
            if ending.taken:
                found.taken(at, sum((Counter(ending.taken[seat]) for seat in seats), Counter()))
            for name, heading, share, family in _sides(game):
                found.wins(at, name, heading, share, family)
        return found

    def _matchups(self) -> _Findings:
        """Return each faction's wins by seat and by opponent, for a tournament. With two seats, by both at once."""
        found, duel = _Findings(len(self._games)), self._players == 2
        for at, game in enumerate(self._games):
            seated = [(seat, one) for seat, one in enumerate(game.ending.factions) if one is not None]
            keys = {(seat, own, None if not duel else other) for (seat, own), (_, other) in permutations(seated, 2)}
            names = [(matchup_name(*key), key[0]) for key in keys]
            if not duel:
                pairs = {(seat, own, other) for (seat, own), (_, other) in permutations(seated, 2)}
                names += [(matchup_name(None, own, other), seat) for seat, own, other in pairs]
            for name, seat in names:
                found.wins(at, name, "", game.share(seat), MATCHUPS)
        return found


def _count(found: _Findings, game: int, name: str, value: Value | list[Value], seats: Sequence[int]) -> None:
    """Count a metric for these seats: the mean of their numbers, and each of their texts."""
    own = [value[seat] for seat in seats] if isinstance(value, list) else [value]
    if numbers := [one for one in own if isinstance(one, float)]:
        found.number(game, name, sum(numbers) / len(numbers), not isinstance(value, list))
    if texts := sorted({one for one in own if isinstance(one, str)}):
        found.texts(game, name, texts, not isinstance(value, list))


def _sides(game: Seated) -> Iterator[tuple[str, str, int, str]]:
    """Yield each faction and each team of a game: its metric's name, its label, its share and the metric's family."""
    for seat, faction in enumerate(game.ending.factions):
        if faction is not None:
            yield f"win_rate_{faction}", faction, game.share(seat), FACTION_WINS
    for team, seat in {team: seat for seat, team in enumerate(game.ending.teams) if team is not None}.items():
        yield f"win_rate_team_{team}", team, game.share(seat), TEAM_WINS
