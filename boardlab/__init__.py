"""boardlab balances board games by letting agents play them."""

from pathlib import Path as _Path
from typing import TYPE_CHECKING

# In a clone, `sim`, `agents` and `experiments` here are links to the folders one level up. Where git makes no links,
# as on Windows, they are small text files, and the folders are imported from where they lie.
if not _Path(__file__).with_name("sim").is_dir():
    __path__.append(str(_Path(__file__).parents[1]))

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
        diagnose,
        environment,
        exact,
        impact,
        learn,
        list,
        load_run,
        new,
        price,
        replay,
        report,
        serve,
        sweep,
        tournament,
        tune,
        verify,
    )
    from boardlab.sim import Sheet, TurnGame, compiled, state

__version__ = "0.1.0"
__all__ = [
    "BadInput",
    "IllegalMove",
    "Progress",
    "Replay",
    "Run",
    "RunFailed",
    "Sheet",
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
    "compiled",
    "diagnose",
    "environment",
    "exact",
    "impact",
    "learn",
    "list",
    "load_run",
    "new",
    "price",
    "replay",
    "report",
    "serve",
    "state",
    "sweep",
    "tournament",
    "tune",
    "verify",
]
__getattr__ = lazy_names(
    __name__,
    dict.fromkeys(__all__, "boardlab.experiments")
    | dict.fromkeys(["Sheet", "TurnGame", "compiled", "state"], "boardlab.sim"),
)
