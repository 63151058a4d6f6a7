"""Finding the game that a block failed in, since a batch agent fails for all its games at once."""

import re
import time
from contextlib import suppress
from dataclasses import replace

from boardlab.experiments.running.progress import Monitor
from boardlab.experiments.workers.blocks import Block
from boardlab.experiments.workers.faults import CALLERS, Fault
from boardlab.experiments.workers.orders import Order
from boardlab.experiments.workers.pools import Answer, Pool, answer_to
from boardlab.experiments.workers.process import DUMP, Death

_SECONDS = 90  # after which the whole block is named


def fault_in(answer: Answer, order: Order) -> Fault | None:
    """Return the fault that a worker reported, or the one that its death stands for."""
    if not isinstance(answer, Death):
        return answer.fault
    games, trace = order.blocks[0].games, _last_place(answer.last_words)
    if answer.silent and (trace or not DUMP):  # without that signal, a hang in native code leaves no trace
        return Fault("", games, trace=trace, stalled=order.timeout)
    return Fault("", games, trace=trace, death=answer.how)


def bisect_failure(pool: Pool, block: Block, fault: Fault, seed: int, timeout: float, monitor: Monitor) -> Fault:
    """Return the same fault in one game alone, if there is such a game."""
    # Nobody would wait out the whole limit a dozen times over.
    limit = min(timeout, max(1, timeout / 50)) if fault.stalled else timeout
    deadline = time.monotonic() + _SECONDS

    def keep_waiting() -> None:
        monitor.check_stop()
        if time.monotonic() >= deadline:
            raise TimeoutError

    def probe(games: range) -> Fault | None:
        order = Order((replace(block, games=games),), seed, whole=True, timeout=limit)
        found = fault_in(answer_to(pool, order, keep_waiting), order)
        return found if found and found.games and _kind(found) == _kind(fault) else None

    suspects, size = fault.games, 1  # most faults show in any game, so the first is tried alone
    with suppress(TimeoutError):
        while len(fault.games) > 1 and suspects:
            found = probe(suspects[:size])
            if found and len(found.games) == 1:
                return replace(found, stalled=fault.stalled)
            suspects = found.games if found else suspects[size:]
            size = max(len(suspects) // 2, 1)
    return fault


def _kind(fault: Fault) -> tuple[object, ...]:
    """Return what two faults share if they are the same. An agent may fail otherwise on a block of one."""
    raised = "" if fault.stalled or fault.death else fault.trace.rpartition("\n")[2].partition(":")[0]
    return bool(fault.stalled), bool(fault.death), bool(fault.rule), raised


def _last_place(dump: str) -> str:
    """Return the user's frames in what `faulthandler` wrote. It lists the main thread last, the latest call first."""
    frames = []
    for file, line, name in re.findall(
        r'File "(.*)", line (\d+) in (.*)', dump.rpartition("most recent call first")[2]
    ):
        if file.replace("\\", "/").endswith(CALLERS):
            break
        frames.append(f'  File "{file}", line {line}, in {name}')
    return "\n".join(["It stood here (most recent call last):", *reversed(frames)]) if frames else ""
