"""A planner that searches further, and chooses its map and its action cards."""

import tomllib
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from pathlib import Path
from random import Random
from typing import Annotated, cast

from pydantic import Field

from boardlab.agents.ark_nova.lookahead.decision import Effort, Judge, Verdict
from boardlab.agents.ark_nova.lookahead.planned_steps import Intention
from boardlab.agents.ark_nova.styles import Judges, OwnWeights, Style
from boardlab.agents.turn import TurnAgent, TurnView
from boardlab.sim.ark_nova.play import Play
from boardlab.sim.ark_nova.terms import Move

_CANDIDATES, _DEPTH = 3, 8
#: The weights are tuned for the own pace, and so call breaks that help the rivals as much.
_RIVALRY = {"break_cost": 0.8}
_OPENING = ("map", "alternative", "alternatives")


@dataclass
class Search(TurnAgent):
    """Searches eight turns ahead from each of its three best actions, and picks its map and action cards by worth."""

    budget: Annotated[int, Field(ge=3, le=192, description="3 to 192: the plans that it keeps after each turn")] = 96
    weights: OwnWeights = field(default_factory=dict)
    style: Style = "mixed"

    assumption = "The search agent is tuned by self-play, and not fitted to people."

    def __post_init__(self) -> None:
        self._judges = Judges(self.style, _RIVALRY | self.weights, Effort(_DEPTH, self.budget // _CANDIDATES, 2))

    def act(self, view: TurnView, rng: Random) -> Hashable:
        if len(view.actions) == 1:
            return view.actions[0]
        game, judge = cast(Play, view.sample(rng)), self._judges.of(view)
        if game.offered[0][0] in _OPENING:
            return max(game.offered, key=lambda move: _opening_worth(move, game.picks[game.seat]))
        move = judge.choose(game, rng)
        if game.stack[-1][1] != (("choose-action",),) or move[0] == "use" or len(judge.verdicts) == 1:
            return move
        tried = [_tried(judge, game, verdict) for verdict in judge.verdicts[:_CANDIDATES]]
        _, move, judge.intention = max(tried, key=itemgetter(0))
        return move


def _tried(judge: Judge, game: Play, verdict: Verdict) -> tuple[float, Move, Intention | None]:
    """Search one action with a beam of its own, and return its value, its move and its planned steps.

    In a shared beam, an action that pays late is crowded out by those that pay at once.
    """
    alone = judge.reweighed(verdict)
    return alone.value, *judge.worked_out(game, alone)


@cache
def _openings() -> dict[str, float]:
    return tomllib.loads(Path(__file__).with_name("openings.toml").read_text("utf-8"))


def _opening_worth(move: Move, picked: tuple[str, ...]) -> float:
    """Return the worth of choosing a map or action cards, as `openings.toml` gives it.

    A second card for the same action is ranked last, since it is of no use beside the first.
    """
    verb, *names = move
    if verb == "alternative" and any(names[0][:-2] == other[:-2] for other in picked):
        return _openings()[names[0]] - 99
    return sum(_openings()[f"map-{name}" if verb == "map" else name] for name in names)
