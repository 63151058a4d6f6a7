"""A first look at a game through random play: how its observations are laid out, and how long and large it is."""

import hashlib
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from statistics import fmean, pstdev
from typing import Any, Self

import numpy as np

from boardlab.agents.learned import features
from boardlab.agents.learned.hashing import Bytes, table_of
from boardlab.agents.learned.layers import KEYS, VALUES
from boardlab.agents.learned.network import Manner, check_size, scratch
from boardlab.agents.learned.packing import packed_plainly, unpacked
from boardlab.agents.learned.rewards import Aim, ending
from boardlab.sim import heartbeat
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.kernels.jit import kernel
from boardlab.sim.rng import stream_key
from boardlab.sim.turn.moves import Turn, carry_out, legal_actions, random_move
from boardlab.sim.turn.state import TurnGame, hides_state
from boardlab.sim.turn.table import Table

_MOST_GAMES, _LEAST_GAMES, _ENOUGH_BYTES, _ENOUGH_MOVES = 300, 3, 3_000_000, 10_000
_ALIKE = 1.5  # the ratio of two games' lengths
_SECRETS_IN = 12  # games, in which it is tried whether a seat knows what another does not
_LONGEST_SHORT = 16  # items of a list whose positions matter
_MOST_TEXTS = 300  # in one place; more are no names, and are read letter by letter

NewState = Callable[[int], TurnGame]


@dataclass(frozen=True)
class Scouted:
    """What random games showed."""

    layout: Ints
    decisions: list[tuple[int, bytes]]  # each with its seat
    games: int
    moves: int
    seats: int
    rivals: bool
    manner: Manner
    #: Of all that was seen. It shows most changes to a file that the game reads only in play.
    digest: str
    seconds: float  # in the game's own code, and in packing

    def is_like(self, other: Self) -> bool:
        """Return whether the two games are so alike that a player of the one is a good start for the other."""
        lengths = sorted(one.moves / one.games for one in (self, other))
        same = (self.seats, self.manner.mixes, bool(self.decisions)) == (
            other.seats,
            other.manner.mixes,
            bool(other.decisions),
        )
        return same and lengths[1] <= _ALIKE * lengths[0]


def scout(new_state: NewState, seed: int) -> Scouted:
    """Play random games on the states that `new_state` gives for each game's number."""
    decisions: list[tuple[int, bytes]] = []
    endings: list[tuple[list[float], list[float]]] = []
    games = moves = size = 0
    secrets, has_luck, seconds = False, False, 0.0
    while games < _LEAST_GAMES or (games < _MOST_GAMES and size < _ENOUGH_BYTES and moves < _ENOUGH_MOVES):
        table, rng = Table(new_state(games), games, seed), Random(stream_key(seed, "scouting", games))
        state, began = table.state, time.perf_counter()
        rivals = not state.cooperative and state.players > 1
        while table.running:
            heartbeat.mark("", games)
            for seat in (together := table.together()) or [state.seat]:
                with Turn(state, seat):
                    if len(actions := legal_actions(state)) > 1:
                        check_size(data := packed_plainly(state.observe(seat), actions), len(actions))
                        if (size := size + len(data)) < 4 * _ENOUGH_BYTES:
                            decisions.append((int(seat), data))
            if rivals and not secrets and (together or games < _SECRETS_IN):
                paused = time.perf_counter()
                secrets = len(together) > 1 or _has_secrets(state, Random(table.moves))
                began += time.perf_counter() - paused
            table.play(random_move(state, rng))
        table.ending()
        has_luck |= table.luck.random() != Random(stream_key(seed, "rules", games)).random()
        endings.append(ending(state))
        games, moves, seconds = games + 1, moves + table.moves, seconds + time.perf_counter() - began
    leads = [lead for _, own in endings for lead in own]
    aim = Aim(fmean(leads), pstdev(leads) or 1, state._plays_for_score)
    digest = hashlib.sha256(b"".join(data for _, data in decisions) + repr(endings).encode()).hexdigest()
    layout, manner = _layout(decisions, state.players), Manner(secrets, has_luck, 0, aim)
    return Scouted(layout, decisions, games, moves, state.players, rivals, manner, digest, seconds)


def _has_secrets(state: TurnGame, rng: Random) -> bool:
    """Return whether the seats see different things here, or one of them cannot tell two moves of another apart."""
    if not hides_state(type(state)):
        return False

    def views(position: TurnGame) -> list[bytes]:
        return [packed_plainly(position.observe(seat), ()) for seat in range(position.players)]

    with suppress(Exception):  # a game that no agent searches need not be fit for copies
        if len(set(views(state))) > 1:
            return True
        twins, luck = (state.copy(), state.copy()), rng.getrandbits(64)
        for twin in twins:
            carry_out(twin, random_move(state, rng), Random(luck))
        whole = {packed_plainly(vars(twin), ()) for twin in twins}
        return len(whole) > 1 and views(twins[0]) == views(twins[1])
    return True


def _layout(decisions: list[tuple[int, bytes]], seats: int) -> Ints:
    """Return which lists have a fixed length, an item for each seat or many items, and which texts are no names."""
    most = max((len(data) for _, data in decisions), default=0)
    stack, whole, real = scratch(most, 0)
    blank, survey = table_of(np.array([features.SEATS_KEY]), np.array([seats])), np.zeros((most + 1, 3), np.int64)
    facts: set[tuple[int, int, int]] = set()
    actions: set[Hashable] = set()
    for seat, data in decisions[:: 1 + len(decisions) // 4_001]:
        survey[0, 0] = 0
        _survey(np.frombuffer(data, np.uint8), seat, blank, stack, whole[KEYS], real[VALUES], survey)
        facts.update(zip(*survey[1 : survey[0, 0] + 1].T.tolist(), strict=True))
        actions.update(unpacked(data)[1])
    seen: dict[tuple[int, int], list[int]] = {}
    for shape, kind, fact in sorted(facts):
        seen.setdefault((shape, kind), []).append(fact)
    layout = {features.SEATS_KEY: seats, features.LARGEST_KEY: int(min(max(_numbers(actions), default=0), 2**31))}
    for (shape, kind), found in seen.items():
        if kind == features.OF_TEXT:
            layout |= {shape: features.SPELLED} if len(found) > _MOST_TEXTS else {}
        elif found == [seats] and seats > 1:
            layout[shape] = features.BY_SEAT
        elif kind == features.OF_LIST and found != [0] and (len(found) == 1 or max(found) > _LONGEST_SHORT):
            layout[shape] = features.FIXED if len(found) == 1 else features.LONG
    return np.array(list(layout.items()), np.int64)


def _numbers(parts: Any) -> Iterator[float]:
    for part in parts:
        if isinstance(part, tuple):
            yield from _numbers(part)
        elif isinstance(part, int | float) and abs(part) < 1e15:
            yield abs(part)


@kernel
def _survey(data: Bytes, seat: int, layout: Ints, stack: Ints, keys: Ints, values: Floats, survey: Ints) -> None:
    features.read_observation(data, seat, layout, stack, keys, values, survey)
