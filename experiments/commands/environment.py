"""A game as a PettingZoo environment."""

from collections.abc import Mapping
from typing import Any

from boardlab.experiments.loading.data_files import forget_users_modules
from boardlab.experiments.study.game_analyses import analysis
from boardlab.experiments.study.open_plan import open_plan
from boardlab.experiments.study.study import Source, plain_game
from boardlab.sim.errors import BadInput
from boardlab.sim.extras import needed
from boardlab.sim.turn.adapter import TurnAdapter


def environment(game: Source = None, *, set: Mapping[str, Any] | None = None) -> Any:
    """Return an AEC environment with action masks, for a game or a study of one cell.

    The environment's `agent` turns a trained policy into an agent for a sweep.
    """
    needed("pettingzoo", "rl", "An environment")
    forget_users_modules()
    plan = open_plan(plain_game(game), set=set)
    if len(plan.matches) > 1:
        swept = next(key for key, axis in plan.axes.items() if len(axis) > 1)
        raise BadInput(f"an environment is one cell, and the study has {len(plan.matches)}.", f"Fix {swept} with set=.")
    if isinstance(plan.game, TurnAdapter):
        from boardlab.experiments.rl.turn_environment import TurnEnvironment

        return TurnEnvironment(plan.cells[0].match, plan.study.seed)
    return analysis("environment", plan, "no environment")(plan.cells[0].match, plan.study.seed)
