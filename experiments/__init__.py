"""The lab: studies, running, storing, statistics, commands and pictures."""

from typing import TYPE_CHECKING

from boardlab.sim.lazy import lazy_names

if TYPE_CHECKING:
    from boardlab.experiments import charts
    from boardlab.experiments.commands.calibrate import calibrate
    from boardlab.experiments.commands.cards import cards
    from boardlab.experiments.commands.check import assert_balanced, check
    from boardlab.experiments.commands.compare import compare
    from boardlab.experiments.commands.diagnose import diagnose
    from boardlab.experiments.commands.environment import environment
    from boardlab.experiments.commands.exact import exact
    from boardlab.experiments.commands.impact import impact
    from boardlab.experiments.commands.learn import learn
    from boardlab.experiments.commands.listing import list
    from boardlab.experiments.commands.new import new
    from boardlab.experiments.commands.price import price
    from boardlab.experiments.commands.replay import Replay, replay
    from boardlab.experiments.commands.report import report
    from boardlab.experiments.commands.sweep import sweep
    from boardlab.experiments.commands.tournament import tournament
    from boardlab.experiments.commands.tune import tune
    from boardlab.experiments.commands.verify import verify
    from boardlab.experiments.running.progress import Progress
    from boardlab.experiments.storage.stored_run import Run, load_run
    from boardlab.experiments.study.study import Study
    from boardlab.experiments.web.serve import serve

__all__ = [
    "Progress",
    "Replay",
    "Run",
    "Study",
    "assert_balanced",
    "calibrate",
    "cards",
    "charts",
    "check",
    "compare",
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
    "sweep",
    "tournament",
    "tune",
    "verify",
]
__getattr__ = lazy_names(
    __name__,
    {
        "Progress": "boardlab.experiments.running.progress",
        "Replay": "boardlab.experiments.commands.replay",
        "Run": "boardlab.experiments.storage.stored_run",
        "load_run": "boardlab.experiments.storage.stored_run",
        "Study": "boardlab.experiments.study.study",
        "assert_balanced": "boardlab.experiments.commands.check",
        "charts": "boardlab.experiments.charts",
        "check": "boardlab.experiments.commands.check",
        "compare": "boardlab.experiments.commands.compare",
        "diagnose": "boardlab.experiments.commands.diagnose",
        "price": "boardlab.experiments.commands.price",
        "exact": "boardlab.experiments.commands.exact",
        "impact": "boardlab.experiments.commands.impact",
        "report": "boardlab.experiments.commands.report",
        "tournament": "boardlab.experiments.commands.tournament",
        "tune": "boardlab.experiments.commands.tune",
        "calibrate": "boardlab.experiments.commands.calibrate",
        "cards": "boardlab.experiments.commands.cards",
        "environment": "boardlab.experiments.commands.environment",
        "verify": "boardlab.experiments.commands.verify",
        "learn": "boardlab.experiments.commands.learn",
        "list": "boardlab.experiments.commands.listing",
        "new": "boardlab.experiments.commands.new",
        "replay": "boardlab.experiments.commands.replay",
        "serve": "boardlab.experiments.web.serve",
        "sweep": "boardlab.experiments.commands.sweep",
    },
)
