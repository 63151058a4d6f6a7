"""The lab: studies, running, storing, statistics, commands and pictures."""

from typing import TYPE_CHECKING

from boardlab.sim.lazy import lazy_names

if TYPE_CHECKING:
    from boardlab.experiments.commands.listing import list
    from boardlab.experiments.commands.new import new
    from boardlab.experiments.commands.replay import Replay, replay
    from boardlab.experiments.commands.sweep import sweep
    from boardlab.experiments.study import Study

__all__ = ["Replay", "Study", "list", "new", "replay", "sweep"]
__getattr__ = lazy_names(
    __name__,
    {
        "Replay": "boardlab.experiments.commands.replay",
        "Study": "boardlab.experiments.study",
        "list": "boardlab.experiments.commands.listing",
        "new": "boardlab.experiments.commands.new",
        "replay": "boardlab.experiments.commands.replay",
        "sweep": "boardlab.experiments.commands.sweep",
    },
)
