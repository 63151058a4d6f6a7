"""boardlab balances board games by letting agents play them."""

from typing import TYPE_CHECKING

from boardlab.sim import BadInput, IllegalMove, RunFailed, Stopped, StudyWarning
from boardlab.sim.lazy import lazy_names

if TYPE_CHECKING:
    from boardlab.experiments import (
        Progress,
        Replay,
        Run,
        Study,
        assert_balanced,
        calibrate,
        cards,
        charts,
        check,
        compare,
        environment,
        exact,
        impact,
        list,
        load_run,
        new,
        replay,
        report,
        sweep,
        tune,
        verify,
    )
    from boardlab.sim import TurnGame

__version__ = "0.1.0"
__all__ = [
    "BadInput",
    "IllegalMove",
    "Progress",
    "Replay",
    "Run",
    "RunFailed",
    "Stopped",
    "Study",
    "StudyWarning",
    "TurnGame",
    "assert_balanced",
    "calibrate",
    "cards",
    "charts",
    "check",
    "compare",
    "environment",
    "exact",
    "impact",
    "list",
    "load_run",
    "new",
    "replay",
    "report",
    "sweep",
    "tune",
    "verify",
]
__getattr__ = lazy_names(__name__, dict.fromkeys(__all__, "boardlab.experiments") | {"TurnGame": "boardlab.sim"})
