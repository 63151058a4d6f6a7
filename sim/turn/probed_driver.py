"""Playing one turn game under a probe, and noting what it asks for."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import nan
from random import Random
from typing import Any

from boardlab.sim.game import Event
from boardlab.sim.probes.probe import Binding, Probe, Restriction
from boardlab.sim.rng import stream_key
from boardlab.sim.turn.copy_checks import Course
from boardlab.sim.turn.driver import Driver
from boardlab.sim.turn.moves import Move, carry_out, random_move
from boardlab.sim.turn.narration import Narrator, Tell
from boardlab.sim.turn.restricted import namer
from boardlab.sim.turn.sheet import Card
from boardlab.sim.turn.standing import checked_scores, judgements, leads
from boardlab.sim.turn.table import Ending, Table
from boardlab.sim.turn.view import TurnView

GLANCED_GAMES, _MOST_GLANCES, _MOST_TRIED = 64, 400, 60  # the last two are actions: of one game, and of one move
_LEAST_ROUNDS = 4  # of a game with fewer, the turns round the table are the steps of its course


@dataclass
class Mark:
    """A moment at which all seats have had equally many turns."""

    scores: Sequence[float]
    values: list[float]
    standing: float  # without rivals: the heuristic, or the score
    begins_round: bool


@dataclass
class Notes:
    """What a probe has noted of one game."""

    moments: list[Mark] = field(default_factory=list)
    choices: int = 0
    narrowed: int = 0  # choices, by the restriction
    offered: Counter[str] = field(default_factory=Counter)
    taken: list[tuple[str, int]] = field(default_factory=list)  # each with the moves before it
    glances: Counter[str] = field(default_factory=Counter)

    @property
    def marks(self) -> list[Mark]:
        """The start, the end, and the moments between: the rounds' ends if there are enough of those."""
        rounds = [mark for mark in self.moments if mark.begins_round]
        return rounds if len(rounds) > _LEAST_ROUNDS else self.moments


def restriction_in(probe: Probe, watched: int, players: int, cooperative: bool) -> Restriction | None:
    """Return the probe's restriction with the seats that it binds in one game."""
    seats = tuple(range(players)) if probe.for_all or cooperative else (watched,)
    return probe.restriction and replace(probe.restriction, seats=seats)


class ProbedDriver(Driver, Narrator):
    """Plays one game, and looks on. With `again`, all luck after the set-up is another."""

    def __init__(
        self, probe: Probe, agents: Sequence[Any], number: int, seed: int, watched: int, again: bool, tell: Tell | None
    ) -> None:
        super().__init__(agents, number, stream_key(seed, "again") if again else seed)
        self._probe, self._watched, self._again, self._tell, self._seed = probe, watched, again, tell, seed
        self._counts, self._follows = bool(probe.names or probe.survey), probe.course or probe.survey
        self._own_luck = Random(stream_key(seed, "probe", again, number))
        self._glances_left = _MOST_GLANCES if probe.glance and number < GLANCED_GAMES else 0
        self._restriction: Restriction | None = None
        self._binding: Binding | None = None
        self._values, self.notes = [nan] * len(agents), Notes()

    def _play_out(self, table: Table, narrator: Narrator | None, course: Course | None) -> Ending:
        self._narrator, self._name_of = narrator or Narrator(), namer(table.state)
        return super()._play_out(table, self, course)

    def started(self, table: Table) -> None:
        state = table.state
        if self._again:
            table.reseed(stream_key(self._seed, "later luck", table.number))
        self._restriction = restriction_in(self._probe, self._watched, state.players, state.cooperative)
        if self._restriction:
            self._binding = Binding(self._restriction, self._name_of)
            if self._tell:
                self._tell(Event(0, "restriction", _in_words(self._restriction, state.players)))
        self._narrator.started(table)
        self._opener: int | None = None
        if self._follows:
            self._round = table.round_number() if table.has.round_number and table.running else 0
            self._mark(table, True)

    def before(self, table: Table, move: Move) -> None:
        self._narrator.before(table, move)
        self._mover = None if isinstance(move, dict) else table.state.seat
        self._opener = self._mover if self._opener is None else self._opener
        self._values = list(self._values)  # the last mark keeps what was judged before this move

    def after(self, table: Table) -> None:
        self._narrator.after(table)
        if not self._follows:
            return
        state, running, before = table.state, table.running, self._round
        if table.has.round_number and running:
            self._round = table.round_number()
        gone_round = self._mover is None or state.players == 1 or self._mover != state.seat == self._opener
        if not running or self._round != before or gone_round:
            self._mark(table, not running or self._round != before)

    def _mark(self, table: Table, begins_round: bool) -> None:
        state = table.state
        scores = standings = list(checked_scores(state))
        if (state.cooperative or state.players == 1) and table.has.heuristic and table.running:
            standings = judgements(state)
        self.notes.moments.append(Mark(scores, self._values, sum(standings) / len(standings), begins_round))

    def _ask(self, table: Table, actions: tuple[Hashable, ...]) -> Hashable:
        if len(actions) == 1:
            return super()._ask(table, actions)
        self.notes.choices += 1
        if self._binding:
            actions = self._binding.allowed(table.state.seat, actions)
            self.notes.narrowed = sum(self._binding.narrowed.values())
        if self._probe.slips and self._own_luck.random() < self._probe.slips:
            actions = (self._own_luck.choice(actions),)
        action = super()._ask(table, actions)
        if self._counts and len(names := set(map(self._name_of, actions))) > 1:
            self.notes.offered.update(names)
            self.notes.taken.append((self._name_of(action), table.moves))
            if len(actions) <= min(self._glances_left, _MOST_TRIED):
                self._glances_left -= len(actions)
                with suppress(Exception):  # a game that no agent searches need not be fit for copies
                    self._glance(table, actions)
        return action

    def _view(self, table: Table, actions: tuple[Hashable, ...], peeks: bool) -> TurnView:
        view = super()._view(table, actions, peeks)
        view.__dict__.update(_restriction=self._restriction, _values=self._values if self._follows else None)
        return view

    def _glance(self, table: Table, actions: tuple[Hashable, ...]) -> None:
        """Count which actions give points at once, and which one looks best by the score alone."""
        state, seat, luck = table.state, table.state.seat, self._own_luck.getrandbits(64)
        others, before = random_move(state.copy(), Random(luck)), checked_scores(state)[seat]
        best: dict[str, tuple[float, bool]] = {}
        for action in actions:
            twin, name = state.copy(), self._name_of(action)
            carry_out(twin, others | {seat: action} if isinstance(others, dict) else action, Random(luck))
            scores = checked_scores(twin)
            seen = leads(twin, scores)[seat], scores[seat] > before
            best[name] = max(seen, best.get(name, seen))
        kinds = {one[:2] for one in actions if isinstance(one, tuple) and one[1:] and isinstance(one[1], str | Card)}
        if not table.has.action_name:
            self.notes.glances.update(
                f"lumps {name}" for name, count in Counter(map(self._name_of, kinds)).items() if count > 1
            )
        *_, second, first = sorted(lead for lead, _ in best.values())
        for name, (lead, gains) in best.items():
            self.notes.glances.update({f"glanced {name}": 1, f"gains {name}": int(gains)})
            self.notes.glances[f"tempts {name}"] += int(lead == first > second)


def _in_words(restriction: Restriction, players: int) -> str:
    for_all, name = len(restriction.seats) == players > 1, restriction.name
    who = "Every seat" if for_all else f"Seat {restriction.seats[0] + 1}"
    if restriction.always:
        when = f"at its first {restriction.times} chances" if restriction.times else "whenever it can"
        return f"{who} takes {name} {when}."
    return f"{'No seat may' if for_all else f'{who} may not'} take {name}, except when nothing else is legal."
