"""boardlab balances board games by letting agents play them."""

from typing import TYPE_CHECKING

from boardlab.sim import BadInput, IllegalMove, RunFailed, StudyWarning
from boardlab.sim.lazy import lazy_names

if TYPE_CHECKING:
    from boardlab.experiments import (
        Replay,
        Study,
        assert_balanced,
        charts,
        check,
        compare,
        exact,
        impact,
        list,
        new,
        replay,
        report,
        sweep,
        tune,
    )

__version__ = "0.1.0"
__all__ = [
    "BadInput",
    "IllegalMove",
    "Replay",
    "RunFailed",
    "Study",
    "StudyWarning",
    "assert_balanced",
    "charts",
    "check",
    "compare",
    "exact",
    "impact",
    "list",
    "new",
    "replay",
    "report",
    "sweep",
    "tune",
]
__getattr__ = lazy_names(__name__, dict.fromkeys(__all__, "boardlab.experiments"))
