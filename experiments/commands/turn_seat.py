"""A person's seat in any turn game, with `render` as the board and the actions as choices."""

from collections.abc import Hashable, Mapping
from dataclasses import is_dataclass
from itertools import groupby
from random import Random
from typing import Any

from boardlab.agents.turn import TurnAgent
from boardlab.experiments.commands.prompts import Ask, Prompt, Visitor
from boardlab.sim.errors import BrokenGame
from boardlab.sim.game import Event
from boardlab.sim.turn import openspiel
from boardlab.sim.turn.driver import SEAT_ROLES
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.narration import rendered
from boardlab.sim.turn.state import TurnGame, hides_state
from boardlab.sim.turn.view import TurnView

_DEALS = 20  # of the hidden parts, in all of which an action must read alike
_SECRET = "This game has hidden parts, so the others' moves are told only when it is over."
_NO_RENDER = (
    "The game has no method render, so the board lists what this seat knows, with any numbers as the code has them."
)


class TurnSeat(TurnAgent):
    """The agent that asks a person. A replay's words are written for one who sees all, so it passes few of them on."""

    def __init__(self, setup: object, visitor: Visitor, ask: Ask) -> None:
        self._roles = SEAT_ROLES[visitor.seat - 1 : visitor.seat] if visitor.seat else SEAT_ROLES
        self._ask, self._has_secrets = ask, False
        self._events: list[Event] = []
        self._known: list[str] = []  # the game so far, if it has secrets

    def wrap(self, role: str, agent: Any) -> Any:
        """Return this seat for the person's roles, and the agent for any other."""
        return self if role in self._roles else agent

    def tell(self, event: Event) -> None:
        """Keep an event for later. Of another seat's move, the person learns for now only that it was made."""
        self._events.append(event)
        if event.kind == "move" and SEAT_ROLES[event.facts["seat"]] not in self._roles:
            self._known.append(f"Seat {event.facts['seat'] + 1} has moved.")

    def act(self, view: TurnView, rng: Random) -> Hashable:
        try:
            prompt = self._prompt(view, rng)
        except BrokenGame:
            raise
        except Exception as error:  # in the game's own `render`, `observe` or `describe`
            raise BrokenGame from error
        [choice] = self._ask(prompt)
        self._known.append(f"Seat {view.seat + 1} (you): {prompt.choices[choice]}")
        return view.actions[choice]

    def _prompt(self, view: TurnView, rng: Random) -> Prompt:
        state = view._now()
        has_render = further_methods(type(state)).render
        board = rendered(state, view.seat) if has_render else observation_text(view.observation)
        self._has_secrets |= hides_state(type(state)) or (has_render and board != rendered(state, None))
        told = [line for line, _ in groupby(self._known)] if self._has_secrets else self._told()
        notes = [note for note, holds in ((_SECRET, self._has_secrets), (_NO_RENDER, not has_render)) if holds]
        question, names = f"Seat {view.seat + 1}: choose a move.", self._names(view, rng)
        return Prompt(question, told, board, names, note=" ".join(notes), is_open=not self._has_secrets)

    def _names(self, view: TurnView, rng: Random) -> list[str]:
        """Return the actions in words. Words that depend on what is hidden, such as a drawn card, are not used."""
        state = view._now()
        if not self._has_secrets or type(state).__module__.startswith(openspiel.__name__):
            return [str(state.describe(action)) for action in view.actions]
        deals = [] if type(state).redeal is TurnGame.redeal else [view.sample(rng) for _ in range(_DEALS)]
        readings = ({str(deal.describe(action)) for deal in deals} for action in view.actions)
        return [own.pop() if len(own) == 1 else _words(one) for one, own in zip(view.actions, readings, strict=True)]

    def _told(self) -> list[str]:
        return [event.text for event in self._events if event.kind != "position"]

    def ending(self) -> Prompt:
        """Return the result, the whole game and its last pictures."""
        pictured = [event for event in self._events if event.picture]
        last = pictured[-1:] if pictured and pictured[-1].kind == "position" else pictured
        board = "\n\n".join(event.picture for event in last)
        return Prompt(self._events[-1].text, self._told(), board, is_open=not self._has_secrets)


def observation_text(seen: Any) -> str:
    """Write what `observe` gives with a line for each part, and for each item of a list of lists."""
    if not isinstance(seen, Mapping):
        return _words(seen)
    lines = []
    for name, value in seen.items():
        if isinstance(value, list | tuple) and any(isinstance(one, list | tuple | Mapping) for one in value):
            lines += [f"{name}:", *(f"  {place}. {_words(one)}" for place, one in enumerate(value, 1))]
        else:
            lines.append(f"{name}: {_words(value)}")
    return "\n".join(lines)


def _words(value: Any, inner: bool = False) -> str:
    if is_dataclass(value) and hasattr(value, "__dict__") and not isinstance(value, type):
        value = vars(value)
    if isinstance(value, dict):
        text = ", ".join(f"{name}: {_words(one, True)}" for name, one in value.items())
    elif isinstance(value, list | tuple | set | frozenset):
        text = ", ".join(_words(one, True) for one in value)
    else:
        return "-" if value is None else str(value)
    return f"({text})" if inner else text or "none"
