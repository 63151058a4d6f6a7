"""An action's worth along a setting, from `price`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import pandas as pd

from boardlab.experiments.analysis.diagnosis.pricing import FAIR, TOO_CHEAP, TOO_DEAR
from boardlab.experiments.analysis.tables import Record, cell_name, varied
from boardlab.experiments.reports.diagnose import effect_columns, starred_verdicts
from boardlab.experiments.reports.findings.finding import share
from boardlab.experiments.reports.parts import Chart, Sheet, key_columns, rate_column
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import capitalized, listed

QUESTION = "What should it cost?"


def question(tables: Tables) -> str:
    """Return the question, with the action's name."""
    return f"What should {tables['results'].attrs['action']} cost?"


def findings(tables: Tables) -> Iterator[str]:
    """Yield the range in which the action is neither a must nor dead, what lies beside it, and the thresholds."""
    table = tables["results"]
    keys = varied(table)
    for part in [part for _, part in table.groupby(keys, sort=False)] if keys else [table]:
        rows = part.to_dict("records")
        place = f"At {cell_name(rows[0], keys)}: " if keys else ""
        yield from (place + one for one in _of_cell(rows, table.attrs["action"], table.attrs["setting"]))
    musts, deads = (listed([f"{100 * one:.3g}" for one in table[name].unique()]) for name in ("must", "dead"))
    yield (
        f"A must is an action whose ban costs more than {musts} wins in 100. It is dead if it is taken at less than "
        f"{deads}% of the times that it is on offer or can hardly ever be afforded, "
        "and if going for it loses. "
        "--must and --dead set these thresholds."
    )


def _values(rows: Sequence[Record]) -> str:
    return listed([f"{row['value']:g}" for row in rows], 12)


def _of_cell(rows: Sequence[Record], action: str, setting: str) -> Iterator[str]:
    if weak := [row for row in rows if not row["competent"]]:
        yield (
            f"With {setting} at {_values(weak)}, the players are too weak to judge by: they do not clearly beat "
            "random play, or greedy beats them. Train for longer, with --set all.training=N."
        )
    runs = [list(own) for verdict, own in groupby(rows, lambda row: row["verdict"]) if verdict == FAIR]
    spans = [
        f"from {run[0]['value']:g} to {run[-1]['value']:g}" if len(run) > 1 else f"at {run[0]['value']:g}"
        for run in runs
    ]
    if spans:
        doubt = (
            ", though the players differ on that"
            if any(row["depends_on_players"] for run in runs for row in run)
            else ""
        )
        yield f"{action} is neither a must nor dead with {setting} {listed(spans)}{doubt}."
    elif len(weak) < len(rows):
        verdicts = {row["verdict"] for row in rows}
        fix = "Try a wider range." if len(verdicts) == 1 else "Try values between these, or change what it does."
        fix = "One of those that are unclear may be fair." if "unclear" in verdicts else fix
        yield f"No fair value of {setting} was found for {action}. {fix}"
    for row in (row for row in rows if row["verdict"] == FAIR and pd.notna(row["going_for_it"])):
        lost = max(round(100 * row["going_for_it"]), 0)
        yield (
            f"At {row['value']:g} it is at the dear end: the players choose other ways, but a seat that goes for it "
            f"loses {f'only {lost}' if lost else 'no'} wins in 100."
        )
    if cheap := [row for row in rows if row["verdict"] == TOO_CHEAP]:
        least, more = min(row["effect"] for row in cheap), " or more" if len(cheap) > 1 else ""
        yield f"At {_values(cheap)} it is too cheap: a ban on it costs about {100 * least:.0f} wins in 100{more}."
    if dear := [row for row in rows if row["verdict"] == TOO_DEAR]:
        most = 100 * max(row["taken"] for row in dear)
        taken = f"at most {most:.0f} times" if most >= 1.5 else "hardly once"
        yield f"At {_values(dear)} it is too dear: a seat takes it {taken} in 100 games."
    if unclear := [
        row for row in rows if row["verdict"] == "unclear" and row["competent"] and not row["depends_on_players"]
    ]:
        yield f"At {_values(unclear)} it lies too near a threshold for these games to tell."
    for row in (row for row in rows if row["depends_on_players"]):
        players = [name.removeprefix("effect_") for name in row if name.startswith("effect_")]
        said = [
            f"the {one.replace('_', ' ')} {'gains' if row[f'effect_{one}'] < 0 else 'loses'} "
            f"{100 * abs(row[f'effect_{one}']):.0f} wins in 100 by a ban, and takes it at "
            f"{share(row[f'take_rate_{one}'])}"
            for one in players
            if pd.notna(row[f"take_rate_{one}"])
        ]
        yield f"At {row['value']:g} the verdict depends on the players. {capitalized('; '.join(said))}."


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield a row for each value."""
    table = tables["results"]
    names = [*key_columns(table), Column(table.attrs["setting"], [f"{value:g}" for value in table["value"]])]
    figures = [starred_verdicts(table), rate_column("take\nrate", table["take_rate"], 1)]
    figures += [
        Column("taken\na game", [f"{one:.2f}" for one in table["taken"]]),
        *effect_columns(table, "wins lost\nby a ban"),
    ]
    note = "Wins are in 100 games, and the lead is in the game's score."
    note += " * depends on the players." if table["depends_on_players"].any() else ""
    yield Sheet(table.attrs["action"], names, figures, note)


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the worth and the take rate along the setting."""
    caption = "What a ban costs, and how readily it is taken. Dashed lines are thresholds, and fair values are shaded."
    yield Chart("price", caption, "diagnosis.price_curve", tables["results"])
