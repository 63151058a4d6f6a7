"""What a turn game's own methods must keep to, tried on random games. This runs in a worker."""

import sysconfig
import traceback
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from boardlab.experiments.loading.prints import prints_to_stderr
from boardlab.experiments.study.cells import Match
from boardlab.experiments.verification.conservation import check_conservation
from boardlab.experiments.verification.contract import LEGAL, Breach, Violation, rule_of
from boardlab.experiments.verification.imagined import check_onlooker, checked_redeal, goes_by_seat, try_actions
from boardlab.experiments.verification.questions import Attributes, ask_all, check_whole_game
from boardlab.experiments.verification.random_game import RandomGame, choosing
from boardlab.experiments.verification.sharing import check_asking, check_thinking, sharing
from boardlab.experiments.verification.unmoved_secrets import check_deals, check_move
from boardlab.sim.errors import BrokenGame
from boardlab.sim.turn.copy_checks import think_ahead
from boardlab.sim.turn.state import can_be_imagined, hides_state
from boardlab.sim.turn.table import Table

_BY_SEAT = (
    "What `play_together` does depends on `seat`, which on an agent's copy is that agent's own. So agents that think "
    "ahead misjudge what follows. Set `seat` there for the next move, and do not read it."
)


@dataclass
class Findings:
    """The first breach by a game's own methods, and remarks on what is allowed and may still be a slip."""

    breach: Breach | None = None
    notes: list[str] = field(default_factory=list)


def check_game(match: Match, games: range, seed: int) -> Findings:
    """Examine the positions of one game, as `random` plays it."""
    examination = _Examination(RandomGame(match, games[0], seed))
    return examination.findings(examination.of_positions)


def check_redeal(match: Match, games: range, seed: int) -> Findings:
    """Compare `redeal` with many real games, from this one on."""
    examination = _Examination(RandomGame(match, games[0], seed))
    return examination.findings(examination.of_redeal)


class _Examination:
    """The trial of one game. It knows how far it has come, so that a failure can say where."""

    def __init__(self, game: RandomGame) -> None:
        self._game, self._rng, self._found = game, Random(game.number), Findings()
        state = type(game.make())
        # No agent gets a copy of a game that has `observe` but no `redeal`.
        self._copied, self._hides = can_be_imagined(state), hides_state(state)
        self._in_position = self._imagining = False

    def findings(self, trial: Callable[[], None]) -> Findings:
        """Run a trial, and return what it found."""
        with prints_to_stderr():
            try:
                trial()
            except Exception as error:
                self._found.breach = self._breach(error)
        return self._found

    def of_positions(self) -> None:
        """Try the copies first, since the other checks play on them, and then each position."""
        game = self._game
        first = next(game.positions())
        if self._copied:
            first.state.copy()
        course = game.course()
        if self._copied:
            check_thinking(game, course)
        self._in_position = True
        self._found.notes += check_whole_game(game.positions())
        examined: list[Hashable] = game.course(self._examine)
        self._in_position = False
        if examined != course:
            check_asking(game, course)

    def of_redeal(self) -> None:
        """Try whether `redeal` moves all that is hidden, and neither adds nor drops anything."""
        if self._copied and self._hides:
            check_conservation(self._game)
            check_deals(self._game)

    def _examine(self, table: Table) -> None:
        state, rng, watched = table.state, self._rng, Attributes(table.state)
        ask_all(table, watched)
        if not table.running or not self._copied:
            return
        self._imagining, seats = True, choosing(table)
        for seat in seats:
            try_actions(checked_redeal(state, seat, rng), rng)
        if watched.changed():
            self._in_position = False
            raise sharing(self._game)
        if not table.moves:
            think_ahead(state, rng)
        if self._hides:
            check_move(state, rng)
        if self._hides and table.has.render and (others := [one for one in range(state.players) if one not in seats]):
            check_onlooker(state, rng.choice(others), rng)
        if table.together() and _BY_SEAT not in self._found.notes and goes_by_seat(state, rng):
            self._found.notes.append(_BY_SEAT)
        self._imagining = False

    def _breach(self, error: Exception) -> Breach:
        if isinstance(error, Violation):
            rule, problem, fix = error.rule, error.problem, error.fix
        elif isinstance(error, BrokenGame):
            rule, problem, fix = rule_of(error.rule), error.cause, error.fix
        else:
            rule, problem, fix = _crash(error)
        if self._imagining and not isinstance(error, Violation):
            problem += " That was on a copy with moves of verify's own, so the replay only leads up to it."
            fix = fix or "Offer only actions that `play` can carry out, also on a copy that is dealt anew."
        if self._in_position and (table := self._game.table):
            when = {0: "At the start", 1: "After one move"}.get(table.moves, f"After {table.moves} moves")
            problem = f"{when}, {problem}"
        fix = fix or ("Mend that line." if rule == LEGAL else "")
        return Breach(rule, self._game.number, problem[:1].upper() + problem[1:], fix, of_game=True)


def breach_of(error: Exception, game: int) -> Breach:
    """Return the breach for an exception from a game's own code."""
    rule, problem, _ = _crash(error)
    return Breach(rule, game, problem[:1].upper() + problem[1:], of_game=True)


def _crash(error: Exception) -> tuple[str, str, str]:
    """Return the rule, the problem and no fix for an exception, with the last line of the game's own code."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not _is_library(frame.filename)] or frames[-1:]
    place = f"`{own[-1].name}`, line {own[-1].lineno} of {Path(own[-1].filename).name}"
    return rule_of(f"`{own[0].name}`"), f"the game raised {error!r} in {place}.", ""


def _is_library(file: str) -> bool:
    lab = Path(file).parent.parts[-2:] in (("experiments", "verification"), ("sim", "turn"), ("turn", "compiled"))
    return lab or file.startswith((sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), "<frozen"))
