"""Playing games while watching what the agents do with their views. This runs in a worker."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from boardlab.experiments.loading.code import load_game
from boardlab.experiments.study.cells import Match
from boardlab.experiments.verification.contract import ENDS, LEGAL, NO_LEAK, UNCHANGED, Breach, rule_of
from boardlab.experiments.workers.blocks import only, play_block
from boardlab.experiments.workers.faults import Fault
from boardlab.sim.batch.view import seen
from boardlab.sim.game import Outcomes
from boardlab.sim.turn.outside import changed_parts, contents, outside_parts
from boardlab.sim.turn.state import TurnGame
from boardlab.sim.turn.turn_based import TurnBased


@dataclass(frozen=True)
class Watched:
    """The outcomes of games that were played under watch, and the breaches that were seen in them."""

    outcomes: list[tuple[object, ...]]  # for each game, all that is known of it; none after a fault
    breaches: list[Breach]
    signals: Mapping[str, int] = field(default_factory=dict)
    #: The globals and class attributes of a user's turn game that its first game has changed.
    shared: Sequence[str] = ()


def watch(match: Match, games: range, seed: int) -> Watched:
    """Play games with every agent watched, and return their outcomes and the first breach of each rule."""
    breaches: list[Breach] = []
    game = load_game(match.game)
    own = game.state if games == only(0) and issubclass(game, TurnBased) and game.checked else TurnGame
    before = contents(outside_parts(own))
    played = play_block(match, games, seed, wrap=lambda _, agent: _Watcher(agent, breaches))
    shared = list(changed_parts(outside_parts(own), before))
    if isinstance(played, Fault):
        return Watched([], [*breaches[:1], _breach(played)])
    stopped = np.flatnonzero(played.counts.get("unfinished", []))
    if len(stopped):
        fix = "Give the game an ending that any play reaches, or raise its `turn_limit`."
        breaches.append(Breach(ENDS, games[stopped[0]], "It was still running at the game's turn limit.", fix))
    first_of_each = {breach.rule: breach for breach in reversed(breaches)}
    figures = list(zip(*_figures(played), strict=True))
    return Watched(figures, [*first_of_each.values()], played.signals, shared)


def _figures(outcomes: Outcomes) -> list[list[object]]:
    own = [figure.tolist() for figure in (outcomes.won, outcomes.rounds, *outcomes.counts.values())]
    details = sorted(outcomes.details.items())  # a block has the names that any of its games gave
    own.append([[(name, one[at]) for name, one in details if one[at] is not None] for at in range(len(outcomes.won))])
    return own + [figure for seat in outcomes.seats for figure in _figures(seat)]


def _breach(fault: Fault) -> Breach:
    """Return the breach that a fault stands for. A view raises when it is written to or asked for its secrets."""
    lines = fault.trace.splitlines()
    place = next((line.strip() for line in reversed(lines) if "File " in line and "boardlab" not in line), "")
    who = "It" if fault.role else "The game"
    problem = f"{fault.rule[:1].upper()}{fault.rule[1:]}." if fault.rule else f"{who} raised {lines[-1]} ({place})."
    if not fault.role:
        method = next((f"`{line.rpartition(', in ')[2]}`" for line in lines if "File " in line), "")
        rule = UNCHANGED if fault.rule.startswith("thinking ahead") else rule_of(fault.rule or method)
        return Breach(rule, fault.games[0], problem.replace(" ()", ""), fault.fix, of_game=True)
    rule = UNCHANGED if "read-only" in problem else NO_LEAK if "`secret` is hidden" in problem else LEGAL
    return Breach(rule, fault.games[0], problem.replace(" ()", ""))


class _Watcher:
    """A stand-in for an agent, which notes when the agent writes to a view or reads its private names."""

    def __init__(self, agent: Any, breaches: list[Breach]) -> None:
        self._agent, self._breaches = agent, breaches

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._agent, name)
        return self._watched(name, found) if callable(found) else found

    def _watched(self, name: str, method: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
        def call(view: Any, rng: Any) -> Any:
            """Call the agent's method, and note a breach for each array of the view that it changed."""
            game, before = int(np.ravel(view.game)[0]), _arrays(view)
            copies = {part: array.copy() for part, array in before.items()}

            def pried(part: str) -> None:
                """Note the reading of a private name as a breach, unless the agent declares that it peeks."""
                if not self._agent.peeks:
                    self._breaches.append(Breach(NO_LEAK, game, f"`{name}` reads `view.{part}`, which is private."))

            object.__setattr__(view, "__class__", _spying(type(view), pried))
            move = method(view, rng)
            for part, array in before.items():
                if not np.array_equal(array, copies[part], equal_nan=True):
                    self._breaches.append(Breach(UNCHANGED, game, f"`{name}` writes to `view.{part}`."))
            return move

        return call


def _arrays(view: Any) -> dict[str, np.ndarray]:
    arrays = {}
    for name in dir(type(view)):
        with suppress(AttributeError):  # hidden, or not there yet
            if isinstance(getattr(type(view), name), seen) and isinstance(value := getattr(view, name), np.ndarray):
                arrays[name] = value
    return arrays


def _spying(kind: type, pried: Callable[[str], None]) -> type:
    def get(view: Any, name: str) -> Any:
        """Return a view's attribute, and report it if it is private and the reader is not boardlab."""
        private = name == "__dict__" or (name.startswith("_") and not name.startswith("__"))
        if private and not sys._getframe(1).f_globals.get("__name__", "").startswith("boardlab."):
            pried(name)
        return object.__getattribute__(view, name)

    return type(kind.__name__, (kind,), {"__getattribute__": get})
