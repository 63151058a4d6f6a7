"""Giving each cell's learned players their weights: from a run folder, from the cache, or by training them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from boardlab.agents.learned import archive
from boardlab.agents.learned.course import SHARED_TERMS, TERMS, Course
from boardlab.agents.learned.network import Network
from boardlab.agents.learned.scouting import Scouted
from boardlab.experiments.loading.code import Pickled
from boardlab.experiments.loading.fingerprint import Fingerprints
from boardlab.experiments.running.classroom import Classroom, Pupil
from boardlab.experiments.running.progress import Monitor
from boardlab.experiments.running.training_time import TrainingTime
from boardlab.experiments.storage.players import Shelves
from boardlab.experiments.study.agents import Player
from boardlab.experiments.study.cells import Cell, Match
from boardlab.experiments.study.learners import Trainee, lacking_weights
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.workers.lessons import Scouting
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.files import read_bytes, shown
from boardlab.sim.rng import stream_key
from boardlab.sim.turn.turn_based import TurnBased


class Regime(NamedTuple):
    """Training for restricted play. `focus` is the one action that all restrictions are about, if there is one."""

    apart: int  # players with another number share no game of their training
    focus: str = ""


@dataclass(frozen=True)
class Need:
    """A player that some cells need. `rules` is their match without its players."""

    rules: Match
    games: int | None  # of training
    start: bytes  # the file that it goes on from
    seats: int = field(compare=False)
    cell: str = field(compare=False)
    regime: Regime | None = None


class Trainer:
    """Finds or trains the players of one plan. `classroom` is called only if workers are needed."""

    def __init__(
        self,
        plan: Plan,
        shelves: Shelves,
        classroom: Callable[[], Classroom],
        monitor: Monitor,
        caution: Callable[[Iterable[str]], None],
    ) -> None:
        assert isinstance(plan.game, TurnBased)
        self._plan, self._game, self._shelves, self._open_classroom = plan, plan.game, shelves, classroom
        self._monitor, self._caution = monitor, caution
        # A run folder's keys leave the engine out, so that a later release plays its games with the very same players.
        self._lasting = Fingerprints()
        self._cached = Fingerprints(plan.engine_hash, plan.study.seed, sorted(plan.resolver.reads.files.values()))
        self._weights: dict[Need, bytes] = {}
        self._scouted: dict[Match, Scouted] = {}
        self._trunks: dict[str, Course] = {}

    def equipped(self, cells: Sequence[Cell]) -> dict[Match, Match]:
        """Return each cell's match with its weights."""
        needs = {
            (cell.match, one): self.need(cell, one) for cell in cells for one in lacking_weights(cell.match.players)
        }
        untrained = [
            need for need in dict.fromkeys(needs.values()) if need not in self._weights and not self._find(need)
        ]
        self.train(untrained, lambda need, course: None)
        equipped = {}
        for match in {cell.match for cell in cells}:
            lacking = lacking_weights(match.players)
            own: dict[Player, Player] = {one: one.equipped(self._weights[needs[match, one]]) for one in lacking}
            equipped[match] = replace(match, players=tuple((role, own.get(one, one)) for role, one in match.players))
        return equipped

    def need(self, cell: Cell, player: Trainee) -> Need:
        """Return what a trainee needs in a cell."""
        name = self._plan.describe(cell, seat=False)
        return Need(self._rules(cell), player.settings["training"], player.start, self._seats(cell), name)

    def _rules(self, cell: Cell) -> Match:
        return Match(cell.match.game, self._game.for_training(cell.match.setup), ())

    def _seats(self, cell: Cell) -> int:
        return self._game.seats(cell.match.setup)

    def facts(self, need: Need, games: int) -> dict[str, object]:
        """Return what a file says of a player."""
        code = "" if isinstance(need.rules.game, Pickled) else self._lasting(need.rules.game)
        keys = {"code": code, "rules": self._lasting(need.rules.setup), "seats": need.seats}
        return {"game": self._game.title, "cell": need.cell, "games": games, "seed": self._plan.study.seed, **keys}

    def scouted(self, need: Need) -> Scouted:
        """Return what random games showed of the rules of a player that `train` has had."""
        return self._scouted[need.rules]

    def _key(self, need: Need) -> str:
        return self._lasting([need.rules.game, need.rules.setup, need.games, need.start, *(need.regime or ())])

    def _find(self, need: Need) -> bool:
        """Take the weights from the study's file or from a run folder, and return whether that was possible."""
        network = self._from_file(need) if need.start else None
        if network and not need.games:
            self._weights[need] = archive.dump_players([(network, {})])
        elif file := self._shelves.player(self._key(need)):
            try:
                self._keep(need, *archive.load_players(read_bytes(file, archive.MOST_BYTES))[0])
            except BadInput as error:
                fix = "Restore it, or delete it to have a new player trained."
                raise BadInput.at(shown(file), error.cause, fix) from None
        return need in self._weights

    def _from_file(self, need: Need) -> Network:
        """Return the file's player for these rules. If it has none, return the nearest, with a caution."""
        wanted, players = self.facts(need, 0), archive.load_players(need.start)
        network, facts = max(players, key=lambda one: [one[1].get(key) == wanted[key] for key in ("rules", "seats")])
        other_code = wanted["code"] and facts.get("code") and facts["code"] != wanted["code"]
        if facts.get("game") != wanted["game"] or (
            not need.games and (other_code or facts.get("rules") != wanted["rules"])
        ):
            what = "another version of the game's code" if other_code else "other settings than some cells have"
            what = f"the game {facts.get('game')!s:.60}" if facts.get("game") != wanted["game"] else what
            fix = "Leave out `file`, or give it some `training` to let it adapt."
            self._caution([f"The learned player's file was trained for {what}, so it may play badly. {fix}"])
        return network

    def _keep(self, need: Need, network: Network, facts: Mapping[str, object]) -> None:
        self._weights[need] = archive.dump_players([(network, {})])
        self._shelves.keep_player(self._key(need), archive.dump_players([(network, facts)]))

    @cached_property
    def _classroom(self) -> Classroom:
        (classroom := self._open_classroom()).compile()
        return classroom

    def train(self, needs: Sequence[Need], done: Callable[[Need, Course], None]) -> None:
        """Bring these players' courses to their end, and hand each to `done`. What is saved is not trained again."""
        if not needs:
            return
        firsts = self._scout(needs)
        keys = {need: self._course_keys(need, firsts[need]) for need in needs}
        left = {need: self._terms_done(key) for need, (key, _) in keys.items()}
        for need in [need for need, term in left.items() if term == TERMS]:
            self._finish(need, self._load(keys[need][0]), done)
            del left[need]
        if not left:
            return
        trunks = {keys[need][1]: firsts[need] for need, term in left.items() if not term and not need.start}
        shared = [self._pupil(key, first, self._trunk(key, first), SHARED_TERMS) for key, first in trunks.items()]
        with TrainingTime(self._monitor, self._classroom.width) as clock:
            for pupil in shared:
                clock.plan(pupil.course, SHARED_TERMS, self._scouted[pupil.match])
            for need in left:
                clock.plan(self._start(need, *keys[need], firsts[need]), TERMS, self._scouted[need.rules], SHARED_TERMS)
            clock.announce(len(left), len({need.rules for need in left}), self._game.title)
            self._classroom.teach(shared, clock.watching(shared))
            # A few at a time, so that memory does not grow with the cells.
            for at in range(0, len(left), size := self._classroom.width):
                some = list(left)[at : at + size]
                pupils = [
                    self._pupil(keys[need][0], need, self._start(need, *keys[need], firsts[need]), TERMS)
                    for need in some
                ]
                self._classroom.teach(pupils, clock.watching(pupils))
                for need, pupil in zip(some, pupils, strict=True):
                    self._finish(need, pupil.course, done)

    def _scout(self, needs: Sequence[Need]) -> dict[Need, Need]:
        """Scout the rules, and return for each need the one whose first terms it shares. That may be itself."""
        firsts = {}
        for need in needs:
            # Of two that are trained apart, one starts from the other end, so that they share no habit from there.
            cells = self._plan.cells[:: -1 if need.regime and need.regime.apart % 2 else 1]
            first = next((cell for cell in cells if self._seats(cell) == need.seats), None)
            name = first and self._plan.describe(first, seat=False)
            firsts[need] = (
                replace(need, rules=self._rules(first), cell=name or "") if first and not need.start else need
            )
        new = {need.rules: need.cell for need in (*firsts.values(), *needs) if need.rules not in self._scouted}
        seed, timeout = self._plan.study.seed, self._classroom.timeout
        tasks = [(Scouting(rules, seed, timeout=timeout), cell) for rules, cell in new.items()]
        self._scouted |= zip(new, self._classroom.results(tasks), strict=True)
        alike = {need: self._scouted[need.rules].is_like(self._scouted[firsts[need].rules]) for need in needs}
        return {need: firsts[need] if alike[need] else need for need in needs}

    def _course_keys(self, need: Need, first: Need) -> tuple[str, str]:
        """Return the keys of a need's own course, and of the terms that it shares."""
        own, shared = ([self._key(one), self._scouted[one.rules].digest] for one in (need, first))
        return self._cached([own, shared]), self._cached(shared)

    def _load(self, key: str) -> Course | None:
        courses = []
        for content in self._shelves.courses(key):
            with suppress(BadInput):  # it is trained again
                courses.append(archive.load_course(content))
        return max(courses, key=lambda course: course.counts.term, default=None)

    def _terms_done(self, key: str) -> int:
        return course.counts.term if (course := self._load(key)) else 0

    def _trunk(self, key: str, first: Need) -> Course:
        if key not in self._trunks:
            scouted = self._scouted[first.rules]
            self._trunks[key] = self._load(key) or _under(first, Course.fresh(scouted, first.games, self._seed(first)))
        return self._trunks[key]

    def _start(self, need: Need, key: str, shared_key: str, first: Need) -> Course:
        """Return the course of a need's own terms, as far as it has come."""
        scouted = self._scouted[need.rules]
        if course := self._load(key):
            return course
        if need.start:
            return _under(need, Course.further(self._from_file(need), scouted, need.games or 0, self._seed(need)))
        return self._trunks[shared_key].branch(scouted, need.rules == first.rules)

    def _seed(self, need: Need) -> int:
        return stream_key(self._plan.study.seed, "apart", need.regime.apart) if need.regime else self._plan.study.seed

    def _pupil(self, key: str, need: Need, course: Course, until: int) -> Pupil:
        return Pupil(
            need.rules, need.cell, course, until, lambda one: self._shelves.keep_course(key, archive.dump_course(one))
        )

    def _finish(self, need: Need, course: Course | None, done: Callable[[Need, Course], None]) -> None:
        assert course
        self._keep(need, course.stages[-1], self.facts(need, course.counts.games))
        done(need, course)


def _under(need: Need, course: Course) -> Course:
    """Return a new course, set to the need's regime."""
    return course.restrict(need.regime.focus) if need.regime else course
