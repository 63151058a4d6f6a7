"""Keeping a pool of workers busy with a plan's blocks, and playing again what a dead worker held."""

import warnings
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace

from boardlab.experiments.running.bisect_failure import bisect_failure, fault_in
from boardlab.experiments.running.block_queue import BlockQueue, unplayed
from boardlab.experiments.running.progress import COMPILING, PLAYING, Monitor
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.workers.blocks import Block, Played
from boardlab.experiments.workers.faults import Fault
from boardlab.experiments.workers.orders import Order, Reply
from boardlab.experiments.workers.pools import Answer, Pool
from boardlab.experiments.workers.process import Death
from boardlab.sim.errors import RunFailed, StudyWarning

Work = Sequence[tuple[Cell, range]]

MOST_DEATHS = 3
_TICK = 0.25
ORDER_SECONDS: float = 0.25  # small blocks are sent together, up to about this much play
_LAST_ANSWERS_SECONDS = 1


class Scheduler:
    """Plays rounds of work on one pool, and tells the monitor when workers have to compile."""

    def __init__(self, pool: Pool, block_size: int | None, timeout: float, monitor: Monitor) -> None:
        self.pool, self._block_size, self._timeout, self._monitor = pool, block_size, timeout, monitor
        self._games_a_second = 0.0
        self._reported: set[str] = set()

    def play(self, plan: Plan, work: Work, seed: int, records: bool) -> Generator[list[Played], None, None]:
        """Yield finished games as they come in, numbered by their place in `work`, and an empty list while none do."""
        pool, cells = self.pool, (self._blocks(plan, work, number) for number in range(len(work)))
        queue = BlockQueue(cells, sum(len(games) for _, games in work))
        pool.prepare(plan.resolver)
        flying: dict[Future[Answer], Order] = {}
        while queue.games or flying:
            while queue.games and len(flying) < pool.depth:
                blocks = queue.take(min(self._games_a_second * ORDER_SECONDS, queue.games / pool.depth))
                announced = self._monitor.stage == COMPILING
                order = Order(
                    blocks, seed, records, bool(self._block_size), timeout=self._timeout, may_compile=announced
                )
                flying[pool.submit(order)] = order
            done = wait(flying, _TICK, FIRST_COMPLETED).done
            self._follow_stage([(flying[future], reply) for future in done if (reply := _reply(future))])
            yield _played(done)
            for future in done:
                if failed := self._settle(flying.pop(future), future.result(), queue):
                    yield _played(wait(flying.keys() - done, _LAST_ANSWERS_SECONDS).done)
                    pool.abandon()
                    raise self._error(plan, work, seed, *failed)
            pool.check()

    def _blocks(self, plan: Plan, work: Work, number: int) -> Iterator[Block]:
        """Yield equal blocks of one piece of work, and enough of them to give every worker one."""
        cell, games = work[number]
        count = max(-(-len(games) // plan.game.block_size(cell.match.setup)), -(-self.pool.width // len(work)))
        size = self._block_size or -(-len(games) // count)
        for start in range(0, len(games), size):
            yield Block(number, cell.match, games[start : start + size])

    def _follow_stage(self, replies: Sequence[tuple[Order, Reply]]) -> None:
        if any(reply.must_compile for _, reply in replies):
            self._monitor.enter(COMPILING)
        elif any(order.may_compile and reply.played for order, reply in replies):
            self._monitor.enter(PLAYING)

    def _settle(self, order: Order, answer: Answer, queue: BlockQueue) -> tuple[Block, Fault] | None:
        """Put back what is still to be played, or return the fault that ends the run."""
        fault = fault_in(answer, order)
        if isinstance(answer, Reply):
            left = unplayed(order.blocks, answer.played, self.pool.width)
            if fault:
                return (left or order.blocks)[0], fault
            if seconds := sum(one.seconds for one in answer.played):
                self._games_a_second = sum(len(one.games) for one in answer.played) / seconds
            queue.put_back(left, first=answer.must_compile)
        elif fault and len(order.blocks) == 1 and (fault.stalled or order.blocks[0].deaths + 1 >= MOST_DEATHS):
            return order.blocks[0], fault
        else:
            queue.put_back([replace(block, deaths=block.deaths + 1) for block in order.blocks], first=True)
            self._report(answer)
        return None

    def _report(self, death: Death) -> None:
        if death.how not in self._reported:
            self._reported.add(death.how)
            message = f"A worker was lost: {death.how}. Another takes its place, and plays its games again."
            warnings.warn(message, StudyWarning, stacklevel=2)

    def _error(self, plan: Plan, work: Work, seed: int, block: Block, fault: Fault) -> RunFailed:
        if not fault.games:
            cause = "A worker could not load the game or an agent."
            fix = "Install what it imports there too, and read data files at import or in a constructor."
            return RunFailed(f"{cause}\n{fault.trace}", fix, message=f"{cause} {fix}\n{fault.trace}")
        fault = bisect_failure(self.pool, block, fault, seed, self._timeout, self._monitor)
        return fault.error(plan, work[block.number][0], seed)


def _reply(future: "Future[Answer]") -> Reply | None:
    answer = None if future.exception() else future.result()
    return answer if isinstance(answer, Reply) else None


def _played(futures: "Iterable[Future[Answer]]") -> list[Played]:
    return [one for reply in filter(None, map(_reply, futures)) for one in reply.played]
