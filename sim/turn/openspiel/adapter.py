"""Making the class that the lab plays for one of OpenSpiel's games."""

from collections.abc import Mapping
from dataclasses import field, make_dataclass
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import Field

from boardlab.sim.errors import BadInput
from boardlab.sim.game import Settings, SettingsClash
from boardlab.sim.turn.adapter import TurnAdapter, TurnSetup, adapted
from boardlab.sim.turn.driver import MAX_SEATS
from boardlab.sim.turn.openspiel import library, traits, trial
from boardlab.sim.turn.openspiel.settings import parameters, settings_of
from boardlab.sim.turn.openspiel.states import Competitive, Cooperative, Partnership, Redealt, Simultaneous, Wrapped
from boardlab.sim.turn.turn_based import seat_roles

PREFIX = "openspiel:"

_GOAL = Annotated[float | None, Field(description="the least return that wins; left out, OpenSpiel's upper bound")]


class OpenSpielAdapter(TurnAdapter):
    """The `Game` that plays one of OpenSpiel's games. It tries their settings first, and asks nobody to edit them."""

    state: ClassVar[type[Wrapped]]

    def set_up(self, rules: Settings) -> TurnSetup:
        values, state = dict(rules), self.state
        changed = [key for key, setting in state._settings.items() if values[key] != setting.default]
        self._check_seats(values)
        for key, effect in traits.FIXED.get(state._name, {}).items():
            if key in changed:
                raise SettingsClash(f"this {effect}.", "Leave it out.", key)
        readers, redealt = (state._observer, state._teller), issubclass(state, Redealt)
        if changed and (fault := trial.fault(state._name, parameters(state._settings, values), readers, redealt)):
            given = ", ".join(f"{key}={values[key]!r:.40}" for key in changed)
            fix = "Give it another value." if len(changed) == 1 else "Change one of these."
            raise SettingsClash(f"{state._name} cannot be played with {given}: {fault}.", fix, *changed)
        return super().set_up(rules)

    def _check_seats(self, values: Mapping[str, Any]) -> None:
        kind = library.game_type(self.state._name)
        least, most = max(kind.min_num_players, 2 if self.competitive else 1), min(kind.max_num_players, MAX_SEATS)
        if not least <= (players := values.get("players", least)) <= most:
            fix = f"Use {least} to {most}." if least < most else f"Use {least}."
            raise SettingsClash(f"{self.state._name} cannot be played by {players}.", fix, "players")

    def assumptions(self, rules: Settings) -> list[str]:
        if self.competitive:
            win = "The highest return wins, and a game in which all returns are equal is a draw."
        else:
            state: Any = self._made({key: value for key, value in rules if key != self.rotation})
            why = "the setting `goal`" if state.goal is not None else "OpenSpiel's upper bound; `goal` sets another"
            win = f"The game names no winner, so a return of {state.winning_return():g} counts as a win ({why})."
        source, *others = super().assumptions(rules)
        if self.state._name in traits.KNOWN_FAULTS:
            others.append(f"OpenSpiel reports faults in its rules for {self.title}.")
        return [f"{source} {win}", *others]

    def refusal(self, agent: object) -> BadInput | None:
        if super().refusal(agent) is None:
            return None
        cause = f"thinks ahead on copies, and OpenSpiel cannot deal the hidden part of {self.title} anew for those."
        return BadInput(cause, "Use an agent that does not think ahead, such as learned or random.")

    def cautions(self, signals: Mapping[str, int]) -> list[str]:
        return [note.replace("Give the game a `heuristic`, or use", "Use") for note in super().cautions(signals)]


@cache
def lab_game(name: str) -> type[TurnAdapter]:
    """Return the `Game` class for OpenSpiel's game of this name, or raise `BadInput` if the lab cannot play it."""
    general = adapted(_state_class(name))
    declared = {
        "__module__": __package__,
        "__qualname__": f"games.{name}",
        "__doc__": general.__doc__,
        "name": PREFIX + name,
        # Most of these games score only at their end, and none has a heuristic, so greedy would be blind.
        "roles": seat_roles("random", "turn", MAX_SEATS),
    }
    return type(name, (OpenSpielAdapter, general), declared)


def _state_class(name: str) -> type[Wrapped]:
    library.game_type(name)
    rules = library.shared(name, ())
    kind = rules.get_type()
    settings, seed = settings_of(library.game_type(name), rules), library.seed_parameter(kind)
    # A copy would foretell what the game's own generator brings, so that is hidden state too.
    hidden = kind.information.name == "IMPERFECT_INFORMATION" or bool(seed)
    cooperative = rules.num_players() == 1 or kind.utility.name == "IDENTICAL" or name in traits.COMMON_PAYOFF
    parts = {
        Simultaneous: kind.dynamics.name == "SIMULTANEOUS",
        Redealt: name in traits.REDEALT,
        Partnership: name in traits.PARTNERSHIPS,
        Cooperative if cooperative else Competitive: True,
    }
    fields = [(key, setting.annotation, field(default=setting.default)) for key, setting in settings.items()]
    if cooperative:
        fields.append(("goal", _GOAL, field(default=None)))
    # An information state holds all that the seat has seen. An observation has only the present, which is shorter.
    sources = ("information_state", "observation") if hidden else ("observation", "information_state")
    declared = {
        "__doc__": f"OpenSpiel's {name}.",
        "title": kind.long_name,
        "assumption": f"The rules are those of {name} in OpenSpiel {library.version()}, and a score is its return.",
        "_name": name,
        "_settings": settings,
        "_seed": seed,
        "_observer": _first_provided(kind, sources, ("tensor", "string")),
        "_teller": _first_provided(kind, sources, ("string", "tensor")),
        "_open_handed": not hidden,
    }
    bases = tuple(part for part, applies in parts.items() if applies)
    made = make_dataclass(name, fields, bases=bases, namespace=declared, eq=False, repr=False)
    made.__module__, made.__qualname__ = str(__package__), f"games.{name}.state"
    return made


def _first_provided(kind: Any, sources: tuple[str, ...], forms: tuple[str, ...]) -> str:
    methods = (f"{source}_{form}" for form in forms for source in sources)
    return next(method for method in methods if getattr(kind, f"provides_{method}"))
