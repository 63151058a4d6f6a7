"""A block's failure as plain data, since the user's own exception might not survive the way back from a worker."""

import traceback
from dataclasses import dataclass
from typing import TYPE_CHECKING

from boardlab.sim.errors import IllegalMove, RunFailed

if TYPE_CHECKING:
    from boardlab.experiments.study.cells import Cell
    from boardlab.experiments.study.plan import Plan

#: The last frames of the lab before an agent's or a game's own.
CALLERS = ("sim/batch/seat.py", "sim/turn/driver.py", "experiments/workers/blocks.py", "experiments/study/agents.py")


@dataclass(frozen=True)
class Fault:
    role: str  # or "" for the game's own code, or where it is not known
    games: range
    rule: str = ""  # that was broken
    trace: str = ""
    stalled: float = 0  # the seconds that a move was given
    death: str = ""  # how its worker ended

    def error(self, plan: "Plan", cell: "Cell", seed: int) -> RunFailed:
        who = f"The {self.role} {cell.kinds[self.role].name}" if self.role else f"The code of {plan.game.title}"
        first, last = self.games[0], self.games[-1]
        where = f"game {first}" if first == last else f"the games {first} to {last}"
        where += f" of the cell {named}" if (named := plan.describe(cell, seat=False)) else ""
        see = f"\nSee that game: {plan.replay_hint(cell, first, seed)}" * (first == last)
        trace = f"\n{self.trace}" * bool(self.trace)
        if self.rule and self.role:
            message = f"{who} made an illegal move in {where}: {self.rule}."
            return IllegalMove(self.role, self.rule, first, message + see)
        if self.rule:
            return RunFailed(f"{who} failed in {where}: {self.rule}.{see}")
        smaller = ", or lower --block-size" * (first != last)
        if self.stalled:
            late = f"took more than {self.stalled:g} second{'s' * (self.stalled != 1)} over one move in {where}"
            fix = f"If it is only slow, raise --timeout{smaller}."
            return RunFailed(f"{who if self.role else 'The game or an agent'} {late}. {fix}{trace}{see}")
        if self.death:
            fix = f"Look for a crash in native code, a call of os._exit or a lack of memory{smaller}."
            return RunFailed(f"A worker process died each time that it played {where}: {self.death}. {fix}{trace}{see}")
        return RunFailed(f"{who} raised an exception in {where}:{trace}{see}")


def users_trace(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack = users_frames(report.stack)
    return "".join(report.format()).rstrip()


def users_frames(stack: traceback.StackSummary) -> traceback.StackSummary:
    """Without the lab's way down to the user's code."""
    calls = [depth for depth, frame in enumerate(stack[:-1]) if frame.filename.replace("\\", "/").endswith(CALLERS)]
    below = stack[calls[-1] + 1 :] if calls else stack
    return traceback.StackSummary.from_list([frame for frame in below if not frame.filename.startswith("<frozen")])
