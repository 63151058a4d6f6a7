"""The steps that were planned for an action, which are then followed for as long as nothing new is seen."""

from dataclasses import dataclass
from typing import Any

from boardlab.agents.ark_nova.model.association import UNIVERSITY_NAMES
from boardlab.agents.ark_nova.model.from_game import Easel
from boardlab.agents.ark_nova.sketch import operations
from boardlab.agents.ark_nova.sketch.sketch import KINDS, MOST_PLANNED
from boardlab.sim.ark_nova.play import Play
from boardlab.sim.ark_nova.sponsoring import TIPPED
from boardlab.sim.ark_nova.state import Zoo
from boardlab.sim.ark_nova.terms import CONTINENTS, DONE, Move

#: For each effect that asks, the moves that will do.
_Wishes = dict[str, list[Move]]
#: These ask for an action's next step.
_LOOPS = ("build", "play-animal", "task", "sponsor")
_END: _Wishes = {key: [DONE] for key in _LOOPS}
_PLAYS = ("card", "card-alone", "card-by-tile", "card-alone-by-tile")


@dataclass(frozen=True)
class Intention:
    """The steps that were planned for one action, as the moves that carry them out."""

    seat: int
    actions: int  # that the seat has taken, with this one
    hand: frozenset[int]
    wishes: list[_Wishes]  # for each step

    def move(self, game: Play, zoo: Zoo, key: str) -> Move | None:
        """Return the planned answer to the effect `key`, or None if there is none or the plan no longer holds."""
        action = game.action
        if not action or (zoo.seat, sum(zoo.taken.values())) != (self.seat, self.actions):
            return None
        has_side_offers = action.kind == "sponsors" and action.variant not in (0, TIPPED)
        if has_side_offers or not self.hand.issuperset(game.hands[zoo.seat]):
            return None
        begun = len(action.done) + sum(extra in ("extra-building", "repeat") for extra in action.extras)
        step = begun if key in _LOOPS or action.kind == "cards" else begun - 1
        wished = self.wishes[step].get(key, ()) if 0 <= step < len(self.wishes) else ()
        return next((move for move in wished if move in game.offered), None)


def intention_of(game: Play, zoo: Zoo, easel: Easel, leaf: Any) -> Intention:
    """Return the steps that the search planned for the chosen action. `leaf` is a sketch that it has led to."""
    planned = int(leaf["planned"])
    wishes = [found for step in leaf["plan"][:planned].tolist() if (found := _wishes(easel, *step))]
    wishes = (
        [*wishes, _END]
        if planned <= MOST_PLANNED and "repeat building" not in zoo.perks
        else wishes[: MOST_PLANNED - 1]
    )
    return Intention(zoo.seat, sum(zoo.taken.values()) + 1, frozenset(game.hands[zoo.seat]), wishes)


def _task(name: str, **more: list[Move]) -> _Wishes:
    return {"task": [("task", name, extra) for extra in range(3)], **more}


def _wishes(easel: Easel, operation: int, what: int, detail: int) -> _Wishes:
    match operation:
        case operations.ERECT:
            return {"build": [("build", KINDS[what])], "site": [("at", detail)]}
        case operations.EXTRA:
            return {"build": [("extra-building", KINDS[what]), ("repeat", KINDS[what])], "site": [("at", detail)]}
        case operations.PLAY:
            return {"play-animal": [(verb, easel.names[what]) for verb in _PLAYS]}
        case operations.LOBBY:
            return _task("reputation")
        case operations.PARTNER:
            return _task("partner", partner=[("partner", CONTINENTS[what])])
        case operations.UNIVERSITY:
            return _task("university", university=[("university", UNIVERSITY_NAMES[what])])
        case operations.SUPPORT:
            return _task("support", support=[("card", list(easel.goals)[what])], slot=[("slot", detail >> 1)])
        case operations.HIRE | operations.SWAP:
            return {"task": [("hire",) if operation == operations.HIRE else ("swap",)]}
        case operations.DRAW:
            return {"draw-or-snap": [("draw",)]}
        case operations.SNAP:
            return {"draw-or-snap": [("snap",)], "snapping": [("card", easel.names[what])]}
        case operations.SPONSOR:
            return {"sponsor": [("card", easel.names[what])]}
        case operations.BREAK:
            return {"sponsor": [("break",)]}
    return {}
