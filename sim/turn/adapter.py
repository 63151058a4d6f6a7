"""A turn game as the lab sees every game: with settings, roles and metrics, and played in blocks."""

import copy
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, partial
from itertools import combinations
from typing import Any, ClassVar

import numpy as np

from boardlab.sim.errors import BadInput
from boardlab.sim.game import (
    SHARE_UNIT,
    Components,
    Game,
    Metric,
    Outcomes,
    Role,
    Rules,
    Settings,
    SettingsClash,
    Setup,
)
from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.parameters import annotations_of, identity, parameters_of, settings_model
from boardlab.sim.turn.driver import MAX_SEATS, SEAT_ROLES, Ending, Tell, play_game
from boardlab.sim.turn.state import TurnGame, hides_state

_SCORE_UNIT = 10_000
_AGENT = "boardlab.agents.turn:TurnAgent"


@dataclass(frozen=True)
class TurnSetup:
    """A turn game's settings and number of seats. Set-ups with the same `key` and `players` are equal."""

    key: str
    players: int
    values: dict[str, Any] = field(compare=False)

    @property
    def essence(self) -> object:
        """The settings' values, for a fingerprint that outlives the process. `key` may hold addresses, which do not."""
        return self.values


def seat_roles(default: str, family: str, seats: int) -> dict[str, Role]:
    """Return the role "all", and a role for each seat that follows it unless it is given its own agent."""
    own = {name: Role("", _AGENT, "that seat alone", family=family, follows="all") for name in SEAT_ROLES[:seats]}
    return {"all": Role(default, _AGENT, "every seat that is given no agent of its own", family=family), **own}


class TurnBased(Game[Rules, Setup]):
    """A game that is played move by move on a `TurnGame`."""

    @abstractmethod
    def new_state(self, setup: Setup) -> TurnGame:
        """Return a new game with these settings, not yet started."""

    def roles_in(self, setup: Setup) -> Sequence[str]:
        return ["all", *SEAT_ROLES[: self.seats(setup)]]

    def block_size(self, setup: Setup) -> int:
        return 100


class TurnAdapter(TurnBased[Settings, TurnSetup]):
    """The `Game` that plays a user's `TurnGame`. `adapted` makes a subclass for each one."""

    state: ClassVar[type[TurnGame]]
    roles: ClassVar[Mapping[str, Role]] = seat_roles("greedy", "turn", MAX_SEATS)
    metrics = (
        Metric("mean_score", of="score", heading="mean score", kind="mean"),
        Metric("mean_turns", of="turns", heading="mean turns", kind="mean"),
        Metric("unfinished", of="unfinished", heading="unfinished games", kind="total"),
    )

    def set_up(self, rules: Settings) -> TurnSetup:
        values = dict(rules)
        try:
            players = self.state(**copy.deepcopy(values)).players
        except Exception as error:
            raise SettingsClash(
                f"{self.state.__name__} refuses these settings ({error!r}).", "Check them.", *values
            ) from error
        if type(players) is not int or not 1 <= players <= MAX_SEATS:
            raise SettingsClash(f"{players!r} players are not possible.", f"Use 1 to {MAX_SEATS}", "players")
        return TurnSetup(identity(values), players, values)

    def new_state(self, setup: TurnSetup) -> TurnGame:
        return self.state(**copy.deepcopy(setup.values))

    def seats(self, setup: TurnSetup) -> int:
        return setup.players

    def play(
        self, setup: TurnSetup, agents: Mapping[str, Any], games: Ints, seed: int, tell: Tell | None = None
    ) -> Outcomes:
        seated = [agents[role] for role in SEAT_ROLES[: setup.players]]
        endings = [play_game(partial(self.new_state, setup), seated, number, seed, tell) for number in games.tolist()]
        return _outcomes(endings, self.competitive)

    def warnings(self, rules: Settings) -> list[str]:
        own, optional = vars(self.state).keys() - vars(TurnGame).keys(), vars(TurnGame).keys() - vars(self.state).keys()
        notes = [
            f"{self.name} defines `{name}`, which boardlab never uses. Did you mean `{near[0]}`?"
            for name in sorted(own)
            if not name.startswith("_")
            and name not in type(rules).model_fields
            and (near := get_close_matches(name, optional, 1, 0.9))
        ]
        if self.competitive and self.state.winners is TurnGame.winners and self.set_up(rules).players == 1:
            notes.append(
                "A seat alone always has the highest score, and so always wins. Define `winners`, or see the score."
            )
        return notes

    def assumptions(self, rules: Settings) -> list[str]:
        open_handed = f"{self.title} declares no hidden state, so agents see all of it, even a shuffled deck's order."
        return [self.state.assumption] if hides_state(self.state) else [self.state.assumption, open_handed]


def _outcomes(endings: Sequence[Ending], competitive: bool) -> Outcomes:
    """Turn the games' endings into outcomes. Arrays are (games, seats) here, or (games,) where all seats fare alike."""
    turns = np.array([one.turns for one in endings], np.int64)
    scores = np.array([one.scores for one in endings], float)
    shares = np.zeros(turns.shape, np.int64)
    for row, one in enumerate(endings):
        shares[row, list(one.winners)] = SHARE_UNIT // max(len(one.winners), 1)
    rounds, unfinished = turns.max(axis=1), np.array([one.unfinished for one in endings])

    def outcomes(won: Any, score: Any, moves: Ints, units: dict[str, int], seats: Sequence[Outcomes] = ()) -> Outcomes:
        """Return the outcomes of one seat or of the whole table, with the scores as whole numbers."""
        counts = {"score": np.rint(score * _SCORE_UNIT).astype(np.int64), "turns": moves, "unfinished": unfinished}
        return Outcomes(won, rounds, counts, {"score": _SCORE_UNIT, **units}, seats)

    seats = [
        outcomes(shares[:, seat], scores[:, seat], turns[:, seat], {"wins": SHARE_UNIT})
        for seat in range(turns.shape[1] if competitive else 0)
    ]
    return outcomes(shares.any(axis=1), scores.mean(axis=1), turns.sum(axis=1), {}, seats)


@cache
def adapted(state: type[TurnGame]) -> type[TurnAdapter]:
    """Return the `Game` class for a `TurnGame` class, or raise `BadInput` if that is declared wrongly."""
    _check_declared(state)
    declared = {
        "state": state,
        "name": state.__name__,
        "title": state.title or state.__name__,
        "rules_version": state.rules_version,
        "competitive": not state.cooperative,
        "settings": settings_model(state, Settings),
        "components": _components(state.components),
        "__doc__": state.__doc__,
    }
    return type(state.__name__, (TurnAdapter,), declared)


def _check_declared(state: type[TurnGame]) -> None:
    name = state.__name__
    if missing := sorted(state.__abstractmethods__):
        signature = ", ".join(parameters_of(getattr(TurnGame, missing[0])))
        raise BadInput(f"{name} lacks a method.", f"Add `def {missing[0]}({signature})`.")
    if state.cooperative and state.won is TurnGame.won and state.winners is TurnGame.winners:
        raise BadInput(f"{name} is cooperative, and does not say when it is won.", "Add `def won(self)`.")
    if not state.cooperative and state.won is not TurnGame.won and state.winners is TurnGame.winners:
        raise BadInput(f"{name} defines `won`, which only cooperative and solo games use.", "Add `cooperative = True`.")
    if annotations_of(state).keys() - vars(TurnGame).keys() and state.__init__ is object.__init__:
        raise BadInput(
            f"{name} has annotated fields and no constructor, so none is a setting.", "Put @dataclass above it."
        )
    if (state.observe is not TurnGame.observe) != hides_state(state):
        fix = "`redeal(self, seat, rng)`" if not hides_state(state) else "`observe(self, seat)`"
        raise BadInput(f"{name} hides state only by half, so agents would still see it.", f"Add {fix}.")
    parts: Any = state.components
    if not isinstance(parts, Mapping) or not all(isinstance(changes, Mapping) for changes in parts.values()):
        raise BadInput(f"{name}.components is no dict of dicts.", 'Write it as {"name": {"setting": value}}.')


def _components(declared: Mapping[str, Mapping[str, Any]]) -> Components | None:
    def settings(names: tuple[str, ...]) -> dict[str, Any]:
        """Return the changes of settings that put these components into play."""
        return {key: value for name in names for key, value in declared[name].items()}

    apart = not any(one.keys() & other.keys() for one, other in combinations(declared.values(), 2))
    return Components("component", tuple(declared), settings, combine=apart) if declared else None
