"""A game as a PettingZoo environment."""

from collections.abc import Mapping
from typing import Any

from boardlab.experiments.loading.data_files import forget_users_modules
from boardlab.experiments.study.cells import Resolver
from boardlab.experiments.study.game_analyses import analysis
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.study import Source, Study, plain_game
from boardlab.experiments.text.given import as_pairs
from boardlab.sim.errors import BadInput
from boardlab.sim.extras import needed
from boardlab.sim.turn.adapter import TurnAdapter
from boardlab.sim.turn.state import can_be_imagined


def environment(game: Source = None, *, set: Mapping[str, Any] | None = None, render_mode: str | None = None) -> Any:
    """Return an AEC environment with action masks, for a game or a study of one cell.

    The environment's `agent` turns a trained policy into an agent for a sweep. `render_mode` is "ansi" or "human",
    for a turn game that has `render`.
    """
    needed("pettingzoo", "rl", "An environment")
    forget_users_modules()
    study = Study(plain_game(game))
    played = Resolver(study.game).game
    # The default agent is refused in a game without `redeal`, though an environment seats none.
    idle = {"all": "random"} if isinstance(played, TurnAdapter) and not can_be_imagined(played.state) else {}
    plan = plan_of(study.changed(set=idle | dict(as_pairs("set", set))))
    if len(plan.matches) > 1:
        swept = next(key for key, axis in plan.axes.items() if len(axis) > 1)
        raise BadInput(f"an environment is one cell, and the study has {len(plan.matches)}.", f"Fix {swept} with set=.")
    if isinstance(plan.game, TurnAdapter):
        from boardlab.experiments.rl.turn_environment import TurnEnvironment

        made = TurnEnvironment(plan.cells[0].match, plan.study.seed)
    else:
        made = analysis("environment", plan, "no environment")(plan.cells[0].match, plan.study.seed)
    made.set_render_mode(render_mode)
    return made
