"""Which style a planner plays in a game, and a judge for each."""

from collections.abc import Mapping
from functools import lru_cache
from random import Random
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from boardlab.agents.ark_nova.lookahead.decision import Effort, Judge
from boardlab.agents.ark_nova.weights import ORIGINAL, STYLES, checked, tuned
from boardlab.agents.turn import TurnView

MIXED = "mixed"
Style = Annotated[
    Literal["mixed", "sponsors", "cards", "association", "original"],
    Field(description="sponsors, cards or association; mixed seats all three; original is the first release's planner"),
]
OwnWeights = Annotated[
    dict[str, float], AfterValidator(checked), Field(description="a table of weights that replace the tuned ones")
]


@lru_cache(64)
def mixed_table(game: int, players: int) -> tuple[str, ...]:
    """Return each seat's style in a game of mixed planners: all different, and a fourth seat's by lot.

    It follows from the game's number alone, so that cells which share their luck share their styles too.
    """
    lot = Random(f"styles {game}")
    styles = [*lot.sample(STYLES, len(STYLES)), lot.choice(STYLES)][:players]
    return tuple(lot.sample(styles, players))


class Judges:
    """An agent's judge for each style that it comes to play."""

    def __init__(self, style: str, own: Mapping[str, float], effort: Effort) -> None:
        self._style, self._own, self._effort = style, own, effort
        self._made: dict[str, Judge] = {}

    def of(self, view: TurnView) -> Judge:
        """Return the judge for this seat in this game."""
        style = mixed_table(view.game, view.players)[view.seat] if self._style == MIXED else self._style
        if style not in self._made:
            effort = self._effort._replace(thorough=style != ORIGINAL)
            self._made[style] = Judge(tuned(style) | dict(self._own), effort)
        return self._made[style]
