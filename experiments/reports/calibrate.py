"""A fit to a playtest log, from `calibrate`."""

from collections.abc import Iterator

import pandas as pd

from boardlab.experiments.reports.parts import Chart, Sheet, key_columns, peek_note, rate_column, text_column
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import counted, listed, percent, rate_span

QUESTION = "Which agent plays like the testers?"
BAD_FIT = 0.01  # a p-value


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the sheets of the fit, of the rounds' matches and of the predictions, for the tables that are given."""
    if (fits := tables.get("results")) is not None:
        spans = zip(fits["ci_low"], fits["ci_high"], strict=True)
        figures = [
            Column(fits["parameter"].iloc[0], [f"{value:.3f}" for value in fits["estimate"]]),
            Column("95%\ninterval", [f"{low:.3f} to {high:.3f}" for low, high in spans]),
            *(_counts(fits, name, name.replace("_", "\n")) for name in ("games", "rounds", "left_out")),
        ]
        note = ""
        if len(fits) > 2:
            note = "Overall is the average group, and its interval allows for the groups' differences."
        yield Sheet("The fit", [text_column(fits, "group")], figures, note)
    if (rounds := tables.get("distribution")) is not None:
        figures = [
            _counts(rounds, "observed", "observed\nrounds"),
            Column("fitted", [f"{n:.1f}" for n in rounds["fitted"]]),
        ]
        yield Sheet("Matches in a round", [text_column(rounds, key) for key in ("players", "matched")], figures)
    if (rates := tables.get("predictions")) is not None:
        spans = zip(rates["ci_low"], rates["ci_high"], strict=True)
        figures = [rate_column("win\nrate", rates["win_rate"], 1, rates["peeks"])]
        figures.append(Column("95%\ninterval", [rate_span(*span, 1) for span in spans]))
        note = "The intervals carry the fit's uncertainty." + peek_note(rates)
        yield Sheet("Predicted win rates", key_columns(rates), figures, note)


def _counts(table: pd.DataFrame, name: str, heading: str) -> Column:
    return Column(heading, [f"{count:,}" for count in table[name]])


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the charts of the log beside its fit, of the groups if there are several, and of the predictions."""
    fits = tables["results"]
    yield Chart("fit", "The log beside the fitted agent.", "distribution.observed_and_fitted", tables["distribution"])
    if len(fits) > 2:
        options = {"column": "estimate", "axis": fits["parameter"].iloc[0]}
        yield Chart("groups", "Each group, and the average one.", "rows.estimates", fits, options)
    yield Chart(
        "win_rate", "Predicted win rates, with the fit's uncertainty.", "lines.win_rates", tables["predictions"]
    )


def findings(tables: Tables) -> Iterator[str]:
    """Yield sentences on the fitted value, on how far to trust it, and on the win rates that it predicts."""
    fits, rates = tables["results"], tables["predictions"]
    yield fits.attrs["fitted"]["note"]
    if len(groups := fits[1:]) > 1:
        least, *_, most = (f"{row.estimate:.3g} ({row.group})" for row in groups.sort_values("estimate").itertuples())
        yield f"The groups run from {least} to {most}."
    yield from cautions(fits)
    rows = sorted(rates.to_dict("records"), key=lambda row: row["win_rate"])
    ends = (
        f"{percent(row['win_rate'], 0)}% ({rate_span(row['ci_low'], row['ci_high'], 0)})" for row in (rows[0], rows[-1])
    )
    yield f"With 95% intervals, that agent wins {' to '.join(dict.fromkeys(ends))} of its games."


def cautions(fits: pd.DataFrame) -> Iterator[str]:
    """Yield sentences on how far to trust the fit."""
    overall, chance = fits.iloc[0], fits.attrs["misfit_p"]
    if chance is None:
        yield "The rounds are too few or too alike to test how well the model fits."
    elif chance < BAD_FIT:
        yield (
            f"The model fits badly (p = {chance:.1g}): the rounds' matches are not spread as this agent's would be, so "
            "distrust the intervals and the predictions. Try the other agent, or name the groups in the log."
        )
    else:
        some = "No" if chance > 0.05 else "Some"
        yield f"{some} misfit shows in how the rounds' matches are spread (p = {chance:.2f})."
    if min(abs(overall["estimate"] - end) for end in fits.attrs["range"]) < 1e-9:
        yield f"The {overall['parameter']} is at the end of its range, so this agent may not play like the testers."
    if len(groups := fits[1:]) in (2, 3):
        yield f"With {len(groups)} groups little is known of how groups differ. More would narrow the overall fit."
    if names := fits.attrs["unfitted_groups"]:
        yield f"A tile gave answers in every round of {listed(names)}, so there is no fit for them."
    if names := fits.attrs["passed_over"]:
        yield f"These columns of the log were passed over: {listed(names)}."
    if left_out := int(overall["left_out"]):
        yield (
            f"{counted(left_out, 'round')} of {left_out + int(overall['rounds']):,} left out, since a tile gave "
            "answers. Teams tend to ask when they are unsure, so the other rounds may flatter them a little."
        )
