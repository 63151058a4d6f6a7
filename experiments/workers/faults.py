"""A block's failure as plain data, since the user's own exception might not survive the way back from a worker."""

import traceback
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from boardlab.sim.errors import IllegalMove, RunFailed

if TYPE_CHECKING:
    from boardlab.experiments.study.cells import Cell
    from boardlab.experiments.study.plan import Plan

#: The last frames of the lab before an agent's or a game's own.
CALLERS = (
    "sim/batch/seat.py",
    *(f"sim/turn/{name}.py" for name in ("driver", "table", "moves", "standing", "narration", "probed_driver")),
    *(f"sim/turn/compiled/{name}.py" for name in ("side_by_side", "seating")),
    *(f"agents/turn/{name}.py" for name in ("greedy", "mcts", "search", "judging")),
    *(f"agents/learned/{name}.py" for name in ("agent", "search", "scouting", "self_play", "rewards")),
    "experiments/workers/blocks.py",
    "experiments/workers/lessons.py",
    "experiments/study/agents.py",
)


@dataclass(frozen=True)
class Fault:
    """What went wrong in some games: a broken rule, an exception, a move that never ended, or a worker's death."""

    role: str  # or "" for the game's own code, or where it is not known
    games: range  # none if the code could not be loaded
    rule: str = ""  # that was broken
    trace: str = ""
    stalled: float = 0  # the seconds that a move was given
    death: str = ""  # how its worker ended
    fix: str = ""  # of the rule that a game broke

    def error(self, plan: "Plan", cell: "Cell", seed: int) -> RunFailed:
        """Return the error for the user, with the command that replays the game if there is just one."""
        first, last = self.games[0], self.games[-1]
        place = f"game {first}" if first == last else f"the games {first} to {last}"
        if named := plan.describe(cell, seat=False):
            place += f" of the cell {named}"
        who = f"The {self.role} {cell.kinds[self.role].name}" if self.role else f"The code of {plan.game.title}"
        error = self._explained(who, place)
        error.place = place
        if probe := getattr(cell.match, "probe", None):  # no command replays such a game
            rule = probe.restriction
            error.place += f", with {'the duty to take' if rule.always else 'a ban on'} {rule.name}" if rule else ""
            return self._explained(who, error.place)
        if first == last:
            error.replay = plan.replay_hint(cell, first, seed)
        return error

    def error_in_training(self, title: str, cell_name: str) -> RunFailed:
        """Return the error for a game of training, which no command replays."""
        place = "a game of training" + (f" for the cell {cell_name}" if cell_name else "")
        error = replace(self, games=range(1))._explained(f"The code of {title}", place)
        error.place = place
        return error

    def _explained(self, who: str, place: str) -> RunFailed:
        trace = f"\n{self.trace}" if self.trace else ""
        smaller = ", or lower --block-size" if len(self.games) > 1 else ""
        if self.rule and self.role:
            message = f"{who} made an illegal move in {place}: {self.rule}."
            return IllegalMove(self.role, self.rule, self.games[0], message)
        if self.rule:
            cause, fix = f"{who} failed in {place}: {self.rule}.", self.fix
        elif self.stalled:
            who = who if self.role else "The game or an agent"
            seconds = "1 second" if self.stalled == 1 else f"{self.stalled:g} seconds"
            cause = f"{who} took more than {seconds} over one move in {place}."
            fix = f"If it is only slow, raise --timeout{smaller}."
        elif self.death:
            cause = f"A worker process died each time that it played {place}: {self.death}."
            fix = f"Look for a crash in native code, a call of os._exit or a lack of memory{smaller}."
        else:
            cause = f"{who} raised an exception in {place}:{trace}"
            return RunFailed(cause, "Mend the line that the traceback ends in.", message=cause)
        return RunFailed(cause + trace, fix, message=f"{cause} {fix}{trace}")


def users_trace(error: BaseException) -> str:
    """Return the error's traceback, from the user's own code on."""
    report = traceback.TracebackException.from_exception(error)
    report.stack = users_frames(report.stack)
    return "".join(report.format()).rstrip()


def users_frames(stack: traceback.StackSummary) -> traceback.StackSummary:
    """Return the stack without the lab's way down to the user's code."""
    calls = [depth for depth, frame in enumerate(stack[:-1]) if frame.filename.replace("\\", "/").endswith(CALLERS)]
    below = stack[calls[-1] + 1 :] if calls else stack
    return traceback.StackSummary.from_list([frame for frame in below if not frame.filename.startswith("<frozen")])
