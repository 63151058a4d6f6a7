"""A game's own analyses, which the lab finds through entry points."""

from typing import Any

from boardlab.experiments.loading import registry
from boardlab.experiments.loading.code import Installed
from boardlab.experiments.study.plan import Plan


def analysis(name: str, plan: Plan, lacks: str, fix: str = "Use `boardlab sweep`.") -> Any:
    """`lacks` ends the sentence "This game has ..." for a game without it."""
    target = registry.analyses().get(f"{plan.game.name}.{name}")
    if target is None or not isinstance(plan.resolver.code, Installed):
        raise plan.study.game.bad(f"{plan.game.title} has {lacks}.", fix)
    return Installed(target).load()
