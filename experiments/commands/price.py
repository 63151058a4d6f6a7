"""What should this card cost?"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from boardlab.experiments.analysis.diagnosis.examination import FirstLook
from boardlab.experiments.analysis.diagnosis.panel import panels
from boardlab.experiments.analysis.diagnosis.pricing import price_rows
from boardlab.experiments.analysis.diagnosis.survey import card_names
from boardlab.experiments.analysis.diagnosis.tables import whole_table
from boardlab.experiments.commands.probed_study import (
    players_note,
    probed_study,
    recorded_options,
    thresholds_of,
    whole_cells,
)
from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.study import Source
from boardlab.experiments.text.given import Given, whole_number
from boardlab.experiments.text.values import label, parse_values, plain
from boardlab.sim.errors import BadInput, suggest

DEFAULT_STEPS, MOST_STEPS, MOST_CELLS = 9, 25, 50
_FORM = "Write it as KEY=LOW,HIGH, such as cards.Dynamo.cost=3,9."


@takes_run_options
def price(
    study: Source = None,
    *,
    action: str,
    setting: str | Mapping[str, Sequence[float]],
    steps: int | None = None,
    must: float | None = None,
    dead: float | None = None,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Vary one setting, such as a card's cost, and return the action's take rate, worth and verdict at each value.

    `setting` is {KEY: (LOW, HIGH)}, or "KEY=LOW,HIGH". It gets at most `steps` values, which are whole numbers if both
    ends are. The action is too cheap above the effect `must`, and too dear below the take rate `dead`.
    The players and the rest are as for `diagnose`.
    """
    session, thresholds, name = open_session(options), thresholds_of(must, dead), label(action)
    key, low, high = _span(setting)
    count = whole_number(Given(DEFAULT_STEPS if steps is None else steps, "--steps", Path()), 2, MOST_STEPS)
    if key in (set or {}) or key in (vary or {}):
        raise BadInput.at(f"--setting {key}", "is also given with --set or --vary.", "Keep one of them.")
    changed = probed_study(study, set, {**(vary or {}), key: _values(low, high, count)}, games, seed)
    changed.axes = {**changed.axes, key: [replace(one, place=f"--setting {key}") for one in changed.axes[key]]}
    plan, games = plan_of(changed.with_last_axis(key)), None if games is None else changed.games
    cells, (sheet, _, address) = whole_cells(plan, MOST_CELLS), key.partition(".")
    if plan.resolver.sheets.is_cell(key):
        row, column = (cards := getattr(cells[0].rules, sheet)).cell(address)
        if isinstance(cards[row][column], str):
            raise BadInput.at(f"--setting {key}", f'the column "{column}" holds texts.', "Name one that holds numbers.")
    command = ["price", "--action", name, "--setting", f"{key}={low},{high}", "--steps", str(count)]
    with session:
        store = session.claim(plan, [*command, *recorded_options(thresholds, games)])
        plan.warn()
        looks = [FirstLook(plan, session, cell, games) for cell in cells]
        _check_action(looks, name)
        own, axis = panels(plan, session, cells, looks[0].traits.role, name), list(plan.axes).index(key)
        rows = [
            (cell, {"value": plan.axes[key][cell.position[axis]].value, **row})
            for cell, row in zip(cells, price_rows(looks, own, name, thresholds), strict=True)
        ]
        sample = (
            f"at least {min(row['games'] for _, row in rows):,} games for each player and value, seed {plan.study.seed}"
        )
        attrs = {"sample": sample, "action": name, "setting": key, "players": players_note(own)}
        table = whole_table(plan, rows, cells[0], **attrs).drop(columns=key)
        table.attrs["keys"] = [one for one in table.attrs["keys"] if one != key]
        return store({"results": table})["results"]


def _span(setting: str | Mapping[str, Sequence[float]]) -> tuple[str, float, float]:
    """Return the setting's key and its two ends, or raise BadInput."""
    place, key, ends = f"--setting {label(setting)[:80]}", "", None
    if isinstance(setting, str) and "=" in setting:
        key, _, text = setting.rpartition("=")
        ends = parse_values(text.strip("[]").replace("..", ","), place)
    elif isinstance(setting, Mapping) and len(setting) == 1:
        [(key, ends)] = plain(setting).items()
    if not (key and isinstance(ends, list) and len(ends) == 2 and all(type(end) in (int, float) for end in ends)):
        raise BadInput.at(place, "must name one setting with two numbers.", _FORM)
    if not -1e12 < ends[0] < ends[1] < 1e12:
        raise BadInput.at(place, "needs a low number, and then a higher one.", _FORM)
    return str(key).strip(), ends[0], ends[1]


def _values(low: float, high: float, count: int) -> list[float]:
    spaced = np.linspace(low, high, count).tolist()
    is_whole = type(low) is int and type(high) is int
    return list(dict.fromkeys(round(one) if is_whole else float(f"{one:.6g}") for one in spaced))


def _check_action(looks: Sequence[FirstLook], name: str) -> None:
    """Raise BadInput, before any training, for an action that the game does not have or that cannot be banned."""
    first, place = looks[0], f"--action {name[:60]}"
    known = sorted({one for look in looks for one in look.names})
    if not first.can_ban(name):
        able = f"Name one of: {', '.join(first.traits.bans)}." if first.traits.bans else "Use `boardlab impact`."
        raise BadInput.at(place, f"the agents of {first.plan.game.title} cannot plan for a ban on it.", able)
    # Random games may never be able to afford a dear card.
    cards = card_names(first.plan, first.cell)
    if name not in known and not (name in cards and any(one in cards for one in known)):
        raise BadInput.at(place, f"{first.plan.game.title} offers no such choice.", suggest(name, known))
