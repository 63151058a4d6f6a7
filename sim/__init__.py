"""The rules: what a game is, its random streams, and the readers of users' files."""

from typing import TYPE_CHECKING

from boardlab.sim.errors import BadInput, IllegalMove, RunFailed, Stopped, StudyWarning
from boardlab.sim.lazy import lazy_names

if TYPE_CHECKING:
    from boardlab.sim.rng import Rng
    from boardlab.sim.turn.compiled.declaring import compiled, state
    from boardlab.sim.turn.sheet import Sheet
    from boardlab.sim.turn.state import TurnGame

__all__ = [
    "BadInput",
    "IllegalMove",
    "Rng",
    "RunFailed",
    "Sheet",
    "Stopped",
    "StudyWarning",
    "TurnGame",
    "compiled",
    "state",
]
__getattr__ = lazy_names(
    __name__,
    {"Rng": "boardlab.sim.rng", "Sheet": "boardlab.sim.turn.sheet", "TurnGame": "boardlab.sim.turn.state"}
    | dict.fromkeys(["compiled", "state"], "boardlab.sim.turn.compiled.declaring"),
)
