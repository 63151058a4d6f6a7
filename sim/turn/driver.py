"""Playing a turn game, move by move."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from boardlab.sim import heartbeat
from boardlab.sim.errors import AgentCrash, BrokenCopy, BrokenGame, IllegalMove
from boardlab.sim.rng import stream_key
from boardlab.sim.turn import signals
from boardlab.sim.turn.copy_checks import Course, check_copies, check_course, explain_crash
from boardlab.sim.turn.moves import Move, Turn
from boardlab.sim.turn.narration import Narrator
from boardlab.sim.turn.quick_random import QuickRandom
from boardlab.sim.turn.secret_picks import has_secret_picks
from boardlab.sim.turn.state import TurnGame
from boardlab.sim.turn.table import Ending, Table
from boardlab.sim.turn.view import TurnView

MAX_SEATS = 8
SEAT_ROLES = tuple(f"seat{seat + 1}" for seat in range(MAX_SEATS))
# Which games are checked goes by their numbers, so that a replay meets the same check.
FIRST_CHECKED, _THEN_EVERY, _TRIAL_EVERY = 4, 32, 512


class Driver:
    """Plays one game with an agent in each seat. `roles` names them for errors and signals."""

    def __init__(self, agents: Sequence[Any], number: int, seed: int, roles: Sequence[str] = SEAT_ROLES) -> None:
        self.agents, self._number, self._seed, self.roles = agents, number, seed, roles
        self._luck = [QuickRandom(stream_key(seed, "agent", seat, number)) for seat in range(len(agents))]
        self._thought = False
        self.new_table: Callable[[TurnGame, int, int], Table] = Table
        self.signals: Counter[str] = Counter()

    def play(
        self, make: Callable[[], TurnGame], narrate: Callable[[TurnGame], Narrator] | None = None, checked: bool = False
    ) -> Ending:
        """Play the game that `make` gives. With `checked`, some games also try whether its copies can be trusted."""
        number, narrator, table, ending = self._number, None, None, None
        course: Course | None = [] if checked and (number < FIRST_CHECKED or not number % _THEN_EVERY) else None
        heartbeat.mark("", number)
        try:
            try:
                state = make()
                narrator = narrate(state) if narrate else None
                table = self.new_table(state, number, self._seed)
                ending = self._play_out(table, narrator, course)
            except Exception as error:
                if checked and self._thought and not isinstance(error, BrokenCopy):
                    explain_crash(make, number, self._seed)
                raise
            finally:
                if narrator:
                    narrator.ended(table, ending)
            if course is not None:
                self._check(make, course, ending)
        except (AgentCrash, IllegalMove):
            raise
        except BrokenGame as error:
            error.game = number
            raise
        except (Exception, SystemExit) as error:
            broken = BrokenGame()
            broken.game = number
            raise broken from error
        return ending

    def _play_out(self, table: Table, narrator: Narrator | None, course: Course | None) -> Ending:
        if narrator:
            narrator.started(table)
        move: Move
        while table.running:
            if seats := table.together():
                offered, move = (), self._ask_all(table, seats)
            else:
                move = self._ask(table, offered := table.actions())  # type: ignore[assignment]
            if narrator:
                narrator.before(table, move)
            if course is not None:
                course.append((offered, move))
            table.play(move)
            if narrator:
                narrator.after(table)
        return table.ending()

    def _ask_all(self, table: Table, seats: Sequence[int]) -> dict[int, Hashable]:
        choices = {}
        for seat in seats:
            with Turn(table.state, seat):
                choices[seat] = self._ask(table, table.actions())
        return choices

    def _ask(self, table: Table, actions: tuple[Hashable, ...]) -> Hashable:
        seat = table.state.seat
        agent, role = self.agents[seat], self.roles[seat]
        view = self._view(table, actions, agent.peeks)
        heartbeat.mark(role, table.number)
        try:
            action = agent.act(view, self._luck[seat])
        except BrokenGame:  # in a position that the agent imagined
            raise
        except (Exception, SystemExit) as error:
            raise AgentCrash(role, table.number) from error
        finally:
            heartbeat.mark("", table.number)
            view._expire()
            self._thought |= view._copied
        if view._all_alike is not None:
            self.signals[signals.of_role(signals.BLIND if view._all_alike else signals.SIGHTED, role)] += 1
        try:
            return actions[actions.index(action)]
        except ValueError:
            rule = f"an action is one of `view.actions`, {list(actions)!r:.80}, but the move was {action!r:.60}"
            raise IllegalMove(role, rule, table.number) from None

    def _view(self, table: Table, actions: tuple[Hashable, ...], peeks: bool) -> TurnView:
        return TurnView(table.state, table.number, table.moves, actions, peeks)

    def _check(self, make: Callable[[], TurnGame], course: Course, ending: Ending) -> None:
        number, seed = self._number, self._seed
        if self._thought:
            check_course(make, number, seed, course, ending)
        if number < FIRST_CHECKED or not number % _TRIAL_EVERY:
            if self._thought:
                check_copies(make, number, seed)
            if has_secret_picks(make, number, seed):
                self.signals[signals.SECRET_PICKS] += 1
