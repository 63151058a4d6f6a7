"""A user's turn game as the lab sees every game: with settings, roles, metrics and components."""

import copy
import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache
from typing import Any, ClassVar

from pydantic import Field, create_model

from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.game import Components, Metric, Role, Settings, SettingsClash
from boardlab.sim.parameters import annotations_of, identity, parameters_of, settings_model
from boardlab.sim.turn.compiled.declaring import is_compiled
from boardlab.sim.turn.components import check_components, component_kinds
from boardlab.sim.turn.driver import MAX_SEATS
from boardlab.sim.turn.further_methods import PARAMETERS, further_methods, unused_methods
from boardlab.sim.turn.sheet import Sheet
from boardlab.sim.turn.state import TurnGame, can_be_imagined, hides_state
from boardlab.sim.turn.turn_based import TurnBased, seat_roles

_METRICS = (
    Metric("mean_score", of="score", heading="mean score", kind="mean"),
    Metric("mean_turns", of="turns", heading="mean turns", kind="mean"),
    Metric("unfinished", of="unfinished", heading="unfinished games", kind="total"),
)
DRAW_RATE = Metric("draw_rate", of="draws", heading="drawn games", of_table=True)


@dataclass(frozen=True)
class TurnSetup:
    """A turn game's settings and number of seats. Set-ups with the same `key`, `players` and `rotate` are equal."""

    key: str
    players: int
    values: dict[str, Any] = field(compare=False)
    rotate: bool = False

    @property
    def essence(self) -> object:
        """The settings' values, for a fingerprint that outlives the process. `key` may hold addresses, which do not."""
        return (_by_content(self.values), "rotated") if self.rotate else _by_content(self.values)


def _by_content(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value.digest if isinstance(value, Sheet) else value for name, value in values.items()}


class TurnAdapter(TurnBased[Settings, TurnSetup]):
    """The `Game` that plays a user's `TurnGame`. `adapted` makes a subclass for each one."""

    #: The settings that are lists with an item for each seat, and that move with the agents.
    seat_settings: ClassVar[tuple[str, ...]] = ()

    def set_up(self, rules: Settings) -> TurnSetup:
        values = dict(rules)
        rotate = values.pop(self.rotation)
        players = self._made(values).players
        if type(players) is not int or not 1 <= players <= MAX_SEATS:
            raise SettingsClash(f"{players!r} players are not possible.", f"Use 1 to {MAX_SEATS}", "players")
        for key in self.seat_settings:
            if not isinstance(values[key], list | tuple):
                raise SettingsClash(f"{key} is no list.", "Give one with an item for each seat, from the first.", key)
        return TurnSetup(identity(_by_content(values)), players, values, rotate and players > 1)

    def _made(self, values: Mapping[str, Any]) -> TurnGame:
        try:
            return self.state(**copy.deepcopy(values))
        except BadInput:
            raise
        except Exception as error:
            cause = f"{self.state.__name__} refuses these settings ({error!r})."
            raise SettingsClash(cause, "Check them.", *values) from error

    def new_state(self, setup: TurnSetup, shift: int = 0) -> TurnGame:
        values, players = copy.deepcopy(setup.values), setup.players
        for key in self.seat_settings:
            items = [*values[key], *[None] * players]
            values[key] = type(values[key])(items[(seat - shift) % players] for seat in range(players))
        return self.state(**values)

    def for_training(self, setup: TurnSetup) -> TurnSetup:
        return replace(setup, rotate=setup.rotate and any(setup.values[key] for key in self.seat_settings))

    def rotates(self, setup: TurnSetup) -> bool:
        return setup.rotate

    def seats(self, setup: TurnSetup) -> int:
        return setup.players

    def component_kinds(self, rules: Settings) -> Mapping[str, Components]:
        declared: Any = self.state.components
        if callable(declared):
            declared = declared(self._made({key: value for key, value in rules if key != self.rotation}))
            check_components(self.name, declared)
        return component_kinds(declared, self.seat_settings if self.competitive else (), self.rotation)

    def warnings(self, rules: Settings) -> list[str]:
        known = vars(TurnGame).keys() | PARAMETERS.keys() | {"seat_settings"}
        own, optional = vars(self.state).keys() - known, known - vars(self.state).keys()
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
        return [*notes, *unused_methods(self.state)]

    def assumptions(self, rules: Settings) -> list[str]:
        notes = [self.state.assumption]
        if not hides_state(self.state) and not self.state._open_handed:
            notes.append(
                f"{self.title} declares no hidden state, so agents see all of it, even a shuffled deck's order."
            )
        if getattr(rules, self.rotation):
            given = [key for key in self.seat_settings if getattr(rules, key)]
            along = f", each with its {' and '.join(given)}" if given else ""
            notes.append(f"The agents are rotated through the seats{along}. So a row is no place in turn order.")
        return notes


@cache
def adapted(state: type[TurnGame]) -> type[TurnAdapter]:
    """Return the `Game` class for a `TurnGame` class, or raise `BadInput` if that is declared wrongly."""
    _check_declared(state)
    own, has = settings_model(state, Settings), further_methods(state)
    rotation = "rotate_seats" if "rotate" in own.model_fields else "rotate"  # a game's own setting stays its own
    added: dict[str, Any] = {rotation: (bool, Field(False, description="true moves the agents through the seats"))}
    built_in = state.__module__.startswith("boardlab.sim.turn.")
    roles: Mapping[str, Role] = seat_roles(
        "random" if built_in and not can_be_imagined(state) else "greedy", "turn", MAX_SEATS
    )
    declared = {
        "state": state,
        "name": state.__name__,
        "title": state.title or state.__name__,
        "rules_version": state.rules_version,
        "competitive": not state.cooperative,
        "roles": roles,
        "metrics": _METRICS if state.cooperative else (*_METRICS, DRAW_RATE),
        "settings": create_model(state.__name__, __base__=own, **added),
        "sheet_settings": tuple(
            name for name, one in own.model_fields.items() if isinstance(one.default, Sheet) or one.annotation is Sheet
        ),
        "seat_settings": _seat_settings(state, own.model_fields),
        "added_settings": (rotation,),
        "rotation": rotation,
        "counts_rounds": has.round_number,
        "finds_metrics": has.metrics or has.faction_of or has.team_of or has.action_name,
        "has_factions": has.faction_of,
        "checked": not built_in,
        "components": None
        if callable(state.components)
        else component_kinds(state.components, (), "").get("components"),
        "__doc__": state.__doc__,
    }
    if is_compiled(state):
        from boardlab.sim.turn.compiled.adapter import CompiledAdapter  # it builds on this module

        return type(state.__name__, (CompiledAdapter,), declared)
    return type(state.__name__, (TurnAdapter,), declared)


def _seat_settings(state: type[TurnGame], settings: Mapping[str, object]) -> tuple[str, ...]:
    named = inspect.getattr_static(state, "seat_settings", ())
    names = [named] if isinstance(named, str) else named
    if "seat_settings" in settings or not isinstance(names, list | tuple) or not all(type(one) is str for one in names):
        return ()  # the game uses that name for something of its own
    for name in names:
        if name not in settings:
            raise BadInput(
                f'{state.__name__}.seat_settings names "{name}", which is no setting.', suggest(name, settings)
            )
    return tuple(names)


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
    if state.redeal is not TurnGame.redeal and state.observe is TurnGame.observe:
        raise BadInput(f"{name} hides state only by half, so agents would still see it.", "Add `observe(self, seat)`.")
    if not inspect.isfunction(state.components):
        check_components(name, state.components)
