"""A game's own analyses, which the lab finds through entry points."""

from typing import Any

from boardlab.experiments.loading import registry
from boardlab.experiments.loading.code import Installed
from boardlab.experiments.study.plan import Plan


def analysis(name: str, plan: Plan, lacks: str, fix: str = "Use `boardlab sweep`.") -> Any:
    """Load the game's own analysis of that name, or raise BadInput if it has none.

    `lacks` ends the error's sentence "This game has ...".
    """
    target = registry.analyses().get(f"{plan.game.name}.{name}")
    if target is None or not isinstance(plan.resolver.code, Installed):
        raise plan.study.game.bad(f"{plan.game.title} has {lacks}.", fix)
    return Installed(target).load()
