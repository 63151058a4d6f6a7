"""A diagnosis, from `diagnose`."""

import json
from collections.abc import Iterable, Iterator
from math import isnan
from typing import Any

import pandas as pd

from boardlab.experiments.analysis.tables import cell_name, varied
from boardlab.experiments.reports.parts import Chart, Sheet, key_columns, rate_column, text_column
from boardlab.experiments.reports.replay import replay_text
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import MISSING, listed, point_span, rate_span
from boardlab.sim.game import Event

QUESTION = "What is wrong with the game?"
#: What `show` may name, and the table's name in a run folder.
TABLES = {"findings": "results", **{name: name for name in ("actions", "course", "skill")}}
_MOST_LINES = 600  # of a replay on the page


def findings(tables: Tables) -> Iterator[str]:
    """Yield each finding as a line, with its number and its verdict."""
    for one in verdicts(tables, replays=False):
        place = f" at {one['cell']}" if one["cell"] else ""
        yield f"{one['number']}. {one['label']}{place}: {one['head']} {one['rest']}".strip()


def verdicts(tables: Tables, replays: bool = True) -> Iterator[dict[str, Any]]:
    """Yield each finding for the page: its first sentence, the rest, and the replay that shows it."""
    table = tables["results"]
    keys = varied(table)
    for row in table.to_dict("records"):
        head = row["text"][: row["headline"]]
        label = row["verdict"].capitalize() if row["applies"] else "Not examined"
        said = {"number": row["finding"], "label": label, "head": head, "rest": row["text"][len(head) :].strip()}
        said |= {"kind": row["verdict"] if row["applies"] else "left-out", "cell": cell_name(row, keys), "replay": ""}
        if replays and (stored := stored_replay(tables, row["finding"])):
            lines = replay_text(stored["title"], stored["events"], [], stored["counts_rounds"], 100).split("\n")
            cut = [f"... and {len(lines) - _MOST_LINES:,} more lines."] if len(lines) > _MOST_LINES else []
            said |= {"replay": "\n".join([*lines[:_MOST_LINES], *cut]), "shows": row["replay"]}
        yield said


def stored_replay(tables: Tables, finding: int) -> dict[str, Any] | None:
    """Return the parts of the replay that a run has kept for a finding, if it has one."""
    for row in tables["replays"].to_dict("records"):
        if row["finding"] == finding:
            parts: dict[str, Any] = json.loads(row["game"])
            return parts | {"events": [Event(*one) for one in parts["events"]]}
    return None


def _numbers(heading: str, values: Iterable[float], form: str) -> Column:
    return Column(
        heading, [MISSING if isnan(value) else format(value, f"z{form}" if form != "," else form) for value in values]
    )


def effect_columns(table: pd.DataFrame, heading: str) -> list[Column]:
    """Return the columns of a ban's effect, with its interval and the lead."""
    spans = [
        MISSING if isnan(low) else point_span(low, high, 1)
        for low, high in zip(table["ci_low"], table["ci_high"], strict=True)
    ]
    return [
        _numbers(heading, 100 * table["effect"], ".1f"),
        Column("likely\nrange", spans),
        _numbers("lead\nlost", table["lead_effect"], ".1f"),
    ]


def starred_verdicts(table: pd.DataFrame) -> Column:
    """Return the verdicts, with a * after each that depends on the players."""
    pairs = zip(table["verdict"], table["depends_on_players"], strict=True)
    return Column("verdict", [f"{verdict} *" if depends else verdict for verdict, depends in pairs], right=False)


def _actions(table: pd.DataFrame) -> Sheet:
    is_tried = table["effect"].notna().any()
    verdicts = table.assign(
        verdict=table["verdict"].where((table["games"] > 0) | (table["verdict"] != "unclear"), "not tried")
    )
    figures = [starred_verdicts(verdicts), _numbers("offered\na game", table["offered"], ".2f")]
    figures += [rate_column("take\nrate", table["take_rate"], 1), rate_column("when", table["when"], 0)]
    note = '"When" is how much of a game has passed, on average, when the action is taken.'
    if is_tried:
        figures += effect_columns(table, "wins lost\nby a ban")
        figures += [_numbers("wins lost by\nalways taking", 100 * table["always_effect"], ".1f")]
        must, dead = (listed([f"{100 * one:.3g}" for one in table[name].unique()]) for name in ("must", "dead"))
        note += " Wins are in 100 games, and the lead is in the game's score."
        note += (
            f" An action is essential, or a must, from {must} lost wins on, and unused below a take rate of {dead}%."
        )
    note += " * depends on the players." if table["depends_on_players"].any() else ""
    return Sheet("Actions and cards", [*key_columns(table), text_column(table, "action")], figures, note)


def _course(table: pd.DataFrame) -> Sheet:
    keys = [*key_columns(table), rate_column("share of\nthe game", table["progress"], 0)]
    spans = Column("likely\nrange", [rate_span(*one, 0) for one in zip(table["ci_low"], table["ci_high"], strict=True)])
    if table["rivals"].all():
        headings = {
            "led": "games with\na leader",
            "favourite_wins": "the favourite\nwins",
            "decided": "the winner\nleads for good",
        }
        first = "the leader\nwins"
        note = "The leader is ahead in the score. The favourite is ahead as the learned players judge it."
    else:
        headings = {"trailer_wins": "won when\ngoing badly", "chance_when_won": "chance in\nwon games"}
        headings |= {"chance_when_lost": "chance in\nlost games", "decided": "all but\ndecided"}
        first, note = (
            "won when\ngoing well",
            "The share is of a usual game. One is going well when its chance of winning is above that at the start.",
        )
    shown = {name: heading for name, heading in headings.items() if table[name].notna().any()}
    figures = [rate_column(heading, table[name], 0) for name, heading in shown.items()]
    return Sheet("The course of a game", keys, [rate_column(first, table["leader_wins"], 0), spans, *figures], note)


def _skill(table: pd.DataFrame) -> Sheet:
    spans = [rate_span(*one, 0) for one in zip(table["ci_low"], table["ci_high"], strict=True)]
    figures = [rate_column("wins", table["win_rate"], 0), Column("likely\nrange", spans)]
    figures += [rate_column("the other\nwins", table["opponent_rate"], 0), _numbers("games", table["games"], ",")]
    note = "The agent takes each seat in turn, and the other has the rest."
    note = note if table["rivals"].all() else "Without rivals, each plays the same deals with its own kind."
    names = [*key_columns(table), text_column(table, "agent"), text_column(table, "opponent", "beside")]
    return Sheet("The ladder of players", names, figures, note)


def _players(table: pd.DataFrame) -> Sheet:
    names = [*key_columns(table), text_column(table, "action"), text_column(table, "player")]
    figures = [
        rate_column("take\nrate", table["take_rate"], 1),
        _numbers("wins lost\nby a ban", 100 * table["effect"], ".1f"),
    ]
    return Sheet("Actions and cards, player by player", names, figures)


def _comebacks(table: pd.DataFrame) -> Sheet:
    rows = table.to_dict("records")
    spans = [
        f"over {one['above']:g}, up to {one['up_to']:g}"
        if one["rivals"]
        else f"{one['above']:.0%} to {one['up_to']:.0%}"
        for one in rows
    ]
    heading = "behind by" if table["rivals"].all() else "chance"
    ranges = Column("likely\nrange", [rate_span(one["ci_low"], one["ci_high"], 0) for one in rows])
    figures = [_numbers("games", table["games"], ","), rate_column("won", table["win_rate"], 0), ranges]
    return Sheet("Comebacks from half time", [*key_columns(table), Column(heading, spans)], figures)


_SHEETS = {"actions": _actions, "course": _course, "skill": _skill, "comebacks": _comebacks, "players": _players}


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the sheet of each table that is given and has rows. Cells with rivals and without get one each."""
    for name, sheet in _SHEETS.items():
        table = tables.get(name, pd.DataFrame())
        if len(table) and (name != "players" or table["player"].nunique() > 1):
            yield from (sheet(part) for _, part in table.groupby("rivals", sort=False))


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the actions' worth, the course, and the spread of the lengths and the margins."""
    actions, course = tables["actions"], tables["course"]
    if len(actions) and actions["effect"].notna().any():
        caption = (
            "The further right a dot lies, the more a ban on that action hurts. Beyond the dashed line it is a must."
        )
        yield Chart("actions", caption, "diagnosis.action_worth", actions[actions["effect"].notna()])
    caption = "How often the side that is ahead at some point of the game goes on to win."
    if not course["rivals"].all():
        caption = "How the chance of winning moves, on average, in the games that end in a win and in a loss."
    yield Chart("course", caption, "diagnosis.course", course)
    for name, what in (("length", "take that long"), ("margin", "are won by that much")):
        if len(table := tables[f"{name}s"]):
            caption, is_flat = f"The share of the games that {what}.", table[name].nunique() == 1
            yield Chart(f"{name}s", caption, "diagnosis.spread", table, {"name": name}, empty=is_flat)
