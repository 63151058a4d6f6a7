"""Playing a block of a compiled game in the games' kernel: its inputs, and its logs as endings and notes."""

import marshal
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from boardlab.sim.game import SHARE_UNIT
from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.native import games as g
from boardlab.sim.native.games import Seated, play_games
from boardlab.sim.native.stream_keys import stream_keys
from boardlab.sim.rng import stream_key
from boardlab.sim.turn import signals
from boardlab.sim.turn.block import Block, Played, roles_by_seat
from boardlab.sim.turn.compiled.logs import Logs
from boardlab.sim.turn.compiled.machine import Machine, address_of
from boardlab.sim.turn.compiled.seating import name_key
from boardlab.sim.turn.endings import Endings
from boardlab.sim.turn.metric_columns import PackedMetrics
from boardlab.sim.turn.probed_driver import Mark, Notes, restriction_in
from boardlab.sim.turn.table import label_of

_TUPLE_HEAD = 5  # bytes before the metrics in a game's report


class KernelBlock:
    """One try at a block. `machines` are by shift, and `kernels` by role, with None for random play."""

    def __init__(
        self, block: Block, machines: Mapping[int, Machine], kernels: Mapping[str, Seated | None], room: int
    ) -> None:
        self._block, self._machine = block, next(iter(machines.values()))
        self._players, count = self._machine.players, len(block.games)
        self._logs = Logs(room, self._players + 2)
        self._games = np.zeros((count, g.REPORT_END + 1), np.int64)
        self._seats = np.zeros((count, self._players, g.SIGHTED + 1), np.int64)
        self._scores = np.zeros((count, self._players))
        self._logs.registers[g.COUNTS_TAKEN] = self._machine.source.has.action_name
        for shift, machine in machines.items():
            self._games[block.shifts == shift, g.SPACE] = machine.space
        for moved in np.unique(block.moved).tolist():
            for seat, role in enumerate(roles_by_seat(moved, self._players)):
                if own := kernels[role]:
                    agent = address_of(own.kernel), own.data.ctypes.data, own.told(seat, None)
                    self._seats[block.moved == moved, seat, : g.TOLD + 1] = agent
        seed = stream_key(block.seed, "again") if block.again else block.seed
        self._seeds = [stream_keys(block.games, block.seed, "rules")]
        self._seeds += [stream_keys(block.games, seed, "agent", seat) for seat in range(self._players)]
        if block.probe:
            self._add_probe(kernels)

    def _add_probe(self, kernels: Mapping[str, Seated | None]) -> None:
        block, probe, own = self._block, self._block.probe, self._logs.registers
        assert probe
        own[g.COUNTS_CHOICES], own[g.FOLLOWS] = bool(probe.names or probe.survey), probe.course or probe.survey
        own.view(float)[g.SLIPS] = probe.slips
        if probe.slips:
            self._seeds.append(stream_keys(block.games, block.seed, "probe", block.again))
        if block.again:
            self._games[:, g.RESEEDS], self._games[:, g.LATER_SEED] = (
                1,
                stream_keys(block.games, block.seed, "later luck"),
            )
        for watched in range(self._players):
            if bound := restriction_in(probe, watched, self._players, self._machine.source.game.cooperative):
                own[g.NAME], own[g.ALWAYS], own[g.TIMES] = name_key(bound.name), bound.always, bound.times
                self._games[block.watched == watched, g.BOUND] = sum(1 << seat for seat in bound.seats)
                for seat, role in enumerate(roles_by_seat(0, self._players)):
                    if kernel := kernels[role]:
                        self._seats[block.watched == watched, seat, g.TOLD] = kernel.told(seat, bound)

    @property
    def place(self) -> int:
        """The place of the game that is being played."""
        return int(self._logs.registers[g.GAME])

    def play(self) -> Played:
        """Play all the games."""
        logs, arrays = self._logs, (np.stack(self._seeds, axis=1), self._games, self._seats, self._scores)
        logs.in_slices(self._block.games, lambda stop: play_games(logs.address, stop, *arrays))
        events, names = logs.written(g.EVENTS).reshape(-1, g.EVENT_WORDS), logs.names()
        notes = self._notes(events, names) if self._block.probe else []
        return Played(self._endings(events, names), self._signals(), notes)

    def _endings(self, events: Ints, names: list[str]) -> Endings:
        games, players, has = self._games, self._players, self._machine.source.has
        _, game, seat, name, _ = events[events[:, 0] == g.TAKEN].T if self._block.probe else events.T
        counts = np.bincount((name * len(games) + game) * players + seat, minlength=len(names) * len(games) * players)
        taken = dict(zip(names, counts.reshape(-1, len(games), players), strict=True)) if has.action_name else {}
        starts, stops, reports = games[:, g.REPORT], games[:, g.REPORT_END], []
        metrics: Sequence[Any] = []
        if has.metrics and not (has.faction_of or has.team_of) and not np.ptp(stops - starts):
            metrics = PackedMetrics(self._logs.rows(starts + _TUPLE_HEAD, int(stops[0] - starts[0]) - _TUPLE_HEAD))
        elif has.metrics or has.faction_of or has.team_of:
            reports = list(map(marshal.loads, self._logs.texts(starts, stops)))
            metrics = [one[0] for one in reports] if has.metrics else []
        return Endings(
            games[:, g.WINNERS, None] >> np.arange(players) & 1 == 1,
            SHARE_UNIT // games[:, g.SIDES],
            self._scores,
            self._seats[:, :, g.TURNS],
            games[:, g.ROUNDS].copy(),
            games[:, g.UNFINISHED] == 1,
            metrics,
            [list(map(label_of, one[1])) for one in reports] if has.faction_of else [],
            [list(map(label_of, one[2])) for one in reports] if has.team_of else [],
            taken,
        )

    def _signals(self) -> Counter[str]:
        seen = Counter[str]()
        for moved in np.unique(self._block.moved).tolist():
            counts = self._seats[self._block.moved == moved].sum(axis=0)
            for seat, role in enumerate(roles_by_seat(moved, self._players)):
                seen[signals.of_role(signals.BLIND, role)] += int(counts[seat, g.BLIND])
                seen[signals.of_role(signals.SIGHTED, role)] += int(counts[seat, g.SIGHTED])
        return +seen

    def _notes(self, events: Ints, names: list[str]) -> list[Notes]:
        notes = [Notes([], *counts) for counts in self._games[:, [g.CHOICES, g.BINDINGS]].tolist()]
        offers = events[events[:, 0] == g.OFFERED]
        pairs, counts = np.unique(offers[:, 1] * len(names) + offers[:, 3], return_counts=True)
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
            notes[pair // len(names)].offered[names[pair % len(names)]] = count
        for _, game, _, name, before in events[events[:, 0] == g.CHOSEN].tolist():
            notes[game].taken.append((names[name], before))
        values = g.MARK_HEAD + self._players
        for row in self._logs.written(g.MARKS).view(float).reshape(-1, values + self._players).tolist():
            notes[int(row[0])].moments.append(Mark(row[g.MARK_HEAD : values], row[values:], row[2], bool(row[1])))
        return notes
