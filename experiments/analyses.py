"""A game's own analyses, which the lab finds through entry points."""

from typing import Any

from boardlab.experiments import registry
from boardlab.experiments.code import Installed
from boardlab.experiments.plan import Plan


def analysis(name: str, plan: Plan, lacks: str) -> Any:
    """`lacks` ends the sentence "This game has ..." for a game without it."""
    target = registry.analyses().get(f"{plan.game.name}.{name}")
    if target is None or not isinstance(plan.resolver.code, Installed):
        raise plan.study._game.bad(f"{plan.game.title} has {lacks}. Use `boardlab sweep`.")
    return Installed(target).load()
