"""Does my agent or game keep the contract?"""

import inspect
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import Any

import pandas as pd

from boardlab.agents import Agent
from boardlab.experiments.commands.run_options import open_session
from boardlab.experiments.loading import registry
from boardlab.experiments.loading.code import Installed, find_code
from boardlab.experiments.running.progress import Progress
from boardlab.experiments.study.cells import Cell, Resolver
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.study import Source, Study
from boardlab.experiments.text.given import Given, as_pairs, whole_number
from boardlab.experiments.text.values import label
from boardlab.experiments.verification.contract import ENDS, FIXES, LEGAL, WORKERS, Breach, rules_for
from boardlab.experiments.verification.trial import Trial
from boardlab.sim.turn.signals import SECRET_PICKS
from boardlab.sim.turn.state import can_be_imagined
from boardlab.sim.turn.turn_based import TurnBased

DEFAULT_GAMES, DEFAULT_TIMEOUT = 40, 30
_MOST_CELLS = 4


def verify(
    spec: Any,
    *,
    game: Source = None,
    set: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    timeout: int | None = None,
    progress: Callable[[Progress], object] | bool | None = None,
    stop: Event | None = None,
) -> pd.DataFrame:
    """Try an agent or a game, and return a row for each rule of the contract.

    A row's `verdict` is pass, fail or skipped, and `attrs["passed"]` sums them up.
    `spec` is an agent or a game: `file.py:Name`, a class, or an agent itself. An agent plays in `game`, which is a
    game or a study. Up to four cells play `games` games each, and one game may take `timeout` seconds.
    """
    session, here = open_session({"progress": progress, "stop": stop}), Path.cwd()
    count = whole_number(Given(DEFAULT_GAMES if games is None else games, "--games", here), 2, 100_000)
    seconds = whole_number(Given(DEFAULT_TIMEOUT if timeout is None else timeout, "--timeout", here), 1, 86_400)
    plan, is_game = _plan(Given(spec, "verify", here), game, dict(as_pairs("set", set)), seed)
    cells = _spread(plan)
    state = plan.game.state if isinstance(plan.game, TurnBased) else None
    rules = rules_for(state if is_game else None)
    doubts = [plan.game.warnings(cell.rules) for cell in cells]  # which also refuses code that cannot be compiled
    found: dict[str, tuple[Cell, Breach]] = {}
    session.monitor.games_planned = count * len(cells)
    with session, closing(Trial(plan, count, seconds, session.monitor)) as trial:
        for cell in session.equipped(plan, cells):
            for breach in trial.breaches(cell.match, is_game and state is not None):
                found.setdefault(breach.rule if breach.rule in rules else LEGAL, (cell, breach))
            if found.keys() & {ENDS, WORKERS}:  # each further cell would take as long to fail
                break
    table = pd.DataFrame([_row(plan, rule, found.get(rule), rule in trial.open) for rule in rules])
    table = table.astype({"game": "Int64"})
    notes = [note for kind in cells[0].kinds.values() for note in kind.misspellings()]
    if cells[0].peeks:
        notes.append("It declares that it peeks, so it may see hidden state.")
    if is_game:
        signals = {name: count for name, count in trial.signals.items() if name == SECRET_PICKS}
        notes += [
            *doubts[0],
            *plan.game.cautions(signals),
            *trial.notes,
            *plan.game.assumptions(cells[0].rules),
        ]
    if is_game and state and not can_be_imagined(state):
        notes.append(f"{plan.game.title} has `observe` but no `redeal`, so agents that think ahead cannot play it.")
    # An agent is not blamed for its game's faults.
    games_fault = not is_game and found and all(breach.of_game for _, breach in found.values())
    subject = f"The game {plan.game.title}" if games_fault else label(spec)
    table.attrs = {"passed": not found, "subject": subject, "notes": list(dict.fromkeys(filter(None, notes)))}
    return table


def _plan(spec: Given, game: Source, settings: dict[str, Any], seed: int | None) -> tuple[Plan, bool]:
    """Return the plan in which to try `spec`, and whether `spec` is a game and not an agent."""
    if isinstance(spec.value, str) and spec.value.endswith(".toml"):
        raise spec.bad(
            f"{spec.value} is a study.", "Name an agent or a game as file.py:Name, and the study with --game."
        )
    made = find_code(spec, registry.games(), "game or agent").load()
    agent = made if inspect.isclass(made) else type(made)
    if not issubclass(agent, Agent):
        if game is not None:
            raise spec.bad(f"{label(spec.value)} is no agent, so --game has no use.", "Leave it out.")
        study = Study(spec.value if isinstance(spec.value, str) else {"game": spec.value})
        # Random play reaches more of a game than good play does.
        careless = {"all": "random"} if isinstance(Resolver(study.game).game, TurnBased) else {}
        return plan_of(study.changed(set=careless | settings, seed=seed)), True
    titles = []
    for source in [game] if game is not None else dict.fromkeys([registry.flagship(), *registry.games()]):
        study = Study(source)
        played = Resolver(study.game).game
        if game is None and isinstance(played, TurnBased):  # any turn agent would fit, also one for the user's own game
            continue
        for role, declared in played.roles.items():
            if issubclass(agent, Installed(declared.base).load()):
                return plan_of(study.changed(set={role: spec.value} | settings, seed=seed)), False
        titles.append(played.title)
    raise spec.bad(
        f"{label(spec.value)} has no role in {' or '.join(titles)}.", "Name its game with --game file.py:Name."
    )


def _spread(plan: Plan) -> list[Cell]:
    """Pick a few evenly spaced cells, which in most studies differ in the first key."""
    cells = plan.cells[:: -(-len(plan.cells) // _MOST_CELLS)]
    return list({cell.match: cell for cell in cells}.values())


def _row(plan: Plan, rule: str, found: tuple[Cell, Breach] | None, skipped: bool) -> dict[str, Any]:
    if not found:
        return {
            "rule": rule,
            "verdict": "skipped" if skipped else "pass",
            "game": None,
            "problem": "",
            "fix": "",
            "replay": "",
        }
    cell, breach = found
    said = {"game": breach.game, "problem": breach.problem, "fix": breach.fix or FIXES[rule]}
    return {"rule": rule, "verdict": "fail", **said, "replay": plan.replay_hint(cell, breach.game, plan.study.seed)}
