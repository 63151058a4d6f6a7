"""A fit to a playtest log, from `calibrate`. It leads with the groups that played."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from boardlab.experiments.analysis.tables import Record, varied
from boardlab.experiments.reports.parts import Chart, Sheet, peek_note, text_column
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import capitalized, counted, listed, percent
from boardlab.experiments.text.values import label

QUESTION = "How often would the testers win?"
BAD_FIT = 0.01  # a p-value
#: In place of a group's name: the average group of all who might play, and one agent for all who did.
OVERALL, TOGETHER = "(overall)", "(together)"
_MOST_NAMED = 6  # groups


def _by_agent(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """Split a table by the kind of agent. With one kind, its name is left empty."""
    if "agent" not in table or table["agent"].nunique() == 1:
        return [("", table)]
    return [(str(agent), rows) for agent, rows in table.groupby("agent", sort=False)]


def _names(table: pd.DataFrame, *keys: str) -> list[Column]:
    return [text_column(table, key) for key in (*(["agent"] if len(_by_agent(table)) > 1 else []), *keys)]


def _rate(row: Record) -> str:
    return f"{percent(row['win_rate'], 0)}% ({percent(row['ci_low'], 0)} to {percent(row['ci_high'], 0)})"


def _has_groups(tables: Tables) -> bool:
    return "groups" in tables and tables["groups"]["group"].nunique() > 1


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the sheets of the predictions, the games won, the fit and the rounds' matches, for the tables given."""
    if (rates := tables.get("groups")) is not None:
        yield _rate_sheet("Predicted win rates for the groups that played", rates, ["group"])
    if (won := tables.get("won")) is not None:
        ends = zip(won["expected_low"], won["expected_high"], strict=True)
        figures = [_counts(won, "games", "games"), _counts(won, "won", "won")]
        figures.append(Column("expected", [f"{wins:.1f}" for wins in won["expected"]]))
        figures.append(Column("95%\nrange", [f"{low:,} to {high:,}" for low, high in ends]))
        yield Sheet("Games won, beside what the fit expects", _names(won, "group"), figures)
    if (rates := tables.get("predictions")) is not None and ("groups" not in tables or _has_groups(tables)):
        yield _rate_sheet("Predicted win rates for any group: the average of all who might play", rates, [])
    if (fits := tables.get("results")) is not None:
        spans = zip(fits["ci_low"], fits["ci_high"], strict=True)
        figures = [
            Column(" or\n".join(fits["parameter"].unique()), [f"{value:.3f}" for value in fits["estimate"]]),
            Column("95%\ninterval", [f"{low:.3f} to {high:.3f}" for low, high in spans]),
            *(_counts(fits, name, name.replace("_", "\n")) for name in ("games", "rounds", "left_out")),
        ]
        note = ""
        if fits["group"].nunique() > 2:
            note = "Overall is the average of all groups who might play. Its interval allows for their differences."
        yield Sheet("The fit", _names(fits, "group"), figures, note)
    if (rounds := tables.get("distribution")) is not None:
        (_, first), *_ = parts = _by_agent(rounds)
        figures = [_counts(first, "observed", "observed\nrounds")]
        figures += [Column(f"fitted\n{agent}".strip(), [f"{n:.1f}" for n in own["fitted"]]) for agent, own in parts]
        yield Sheet("Matches in a round", [text_column(first, key) for key in ("players", "matched")], figures)


def _rate_sheet(title: str, rates: pd.DataFrame, keys: list[str]) -> Sheet:
    """Return a sheet of win rates with their intervals, with the player counts laid across."""
    parts = list(rates.groupby(PLAYERS, sort=False)) if PLAYERS in rates else [(None, rates)]
    figures = [
        Column(f"{label(count)} players" if count else "win rate", list(map(_rate, rows.to_dict("records"))))
        for count, rows in parts
    ]
    names = _names(parts[0][1], *keys, *(key for key in varied(rates) if key != PLAYERS))
    peeking = " The noisy oracle peeks." if peek_note(rates) else ""
    return Sheet(title, names, figures, f"In brackets are 95% intervals, which carry the fit's uncertainty.{peeking}")


def _counts(table: pd.DataFrame, name: str, heading: str) -> Column:
    return Column(heading, [f"{count:,}" for count in table[name]])


def _in_reference(rates: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of the study's reference cell, at the log's usual player count."""
    if not (reference := rates.attrs.get("reference")):
        return rates.head(1)
    for key, value in reference["cells"][reference["usual"]].items():
        rates = rates[rates[key].map(label) == label(value)]
    return rates


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the charts of the groups' win rates, and of the log beside each fit."""
    if "groups" in tables:
        rates = _in_reference(tables["groups"])
        rows = rates[["agent", "group", "win_rate", "ci_low", "ci_high"]].drop(
            columns=[] if len(_by_agent(rates)) > 1 else "agent"
        )
        caption = f"Predicted win rates for the groups that played, {_about(rates)}."
        options = {"column": "win_rate", "axis": "win rate"}
        yield Chart("groups", caption, "rows.estimates", rows, options, empty=len(rows) == 1)
    for place, (agent, rounds) in enumerate(_by_agent(tables["distribution"])):
        caption = f"The log beside the fitted {agent or 'agent'}."
        yield Chart("fit", caption, "distribution.observed_and_fitted", rounds, main=not place)


def _about(rates: pd.DataFrame) -> str:
    about: str = rates.attrs.get("reference", {}).get("about", "in the study's first cell")
    return about + (f", with {rates[PLAYERS].iloc[0]} players" if PLAYERS in rates else "")


def _by_each_agent(rates: pd.DataFrame) -> str:
    return listed(
        [_rate(own.iloc[0].to_dict()) + (f" by the model {agent}" if agent else "") for agent, own in _by_agent(rates)]
    )


def findings(tables: Tables) -> Iterator[str]:
    """Yield sentences on the groups that played, on the games that they won, on any group, and on the fit."""
    fits, anybody = tables["results"], _in_reference(tables["predictions"])
    if "groups" in tables:
        rates = _in_reference(tables["groups"])
        together, each = rates[rates["group"] == TOGETHER], rates[rates["group"] != TOGETHER]
        who = f"the {each['group'].nunique()} groups that played, taken together," if len(each) else "the testers"
        sentence = f"{capitalized(_about(rates))}, {who} would win {_by_each_agent(together)}."
        if "won" in tables and (doubt := against_results(tables["won"].iloc[0])):
            sentence += f" {doubt}"
        yield f"{sentence} In brackets are 95% intervals."
        for agent, own in _by_agent(each) if len(each) else ():
            yield _each_group(agent, own)
    if "won" in tables:
        yield _won(tables["won"])
    if _has_groups(tables) or "groups" not in tables:
        yield f"For any group, as the average of all who might play, the prediction is {_by_each_agent(anybody)}."
    yield from (fit["fitted"]["note"] for fit in _fits(fits))
    if len(agents := _by_agent(fits)) > 1:
        yield f"The model {agents[0][0]} is the likelier for this log. Where the two differ, either may be right."
    yield from cautions(fits)


def against_results(row: pd.Series) -> str:
    """Return a warning if the games that all testers won are outside the fit's range, and else nothing."""
    if row["expected_low"] <= row["won"] <= row["expected_high"]:
        return ""
    return f"But the testers won {row['won']:,} of {counted(int(row['games']), 'game')}, so do not rely on this level."


def _each_group(agent: str, rates: pd.DataFrame) -> str:
    rows = rates.sort_values("win_rate").to_dict("records")
    named = [f"{row['group']} {_rate(row)}" for row in rows]
    start = f"By the model {agent}, " if agent else ""
    if len(named) > _MOST_NAMED:
        return capitalized(f"{start}the groups run from {named[0]} to {named[-1]}.")
    return capitalized(f"{start}each group alone would win: {listed(named)}.")


def _won(table: pd.DataFrame) -> str:
    rows = [(agent, own.iloc[0]) for agent, own in _by_agent(table)]
    sentences = [
        f"The testers won {rows[0][1]['won']:,} of the {counted(int(rows[0][1]['games']), 'game')} with a result."
    ]
    for agent, row in rows:
        verdict = "which agrees"
        if against_results(row):
            verdict = (
                f"so it is too {'hopeful' if row['won'] < row['expected'] else 'gloomy'}, or they played other rules"
            )
        span = f"95% range {row['expected_low']:,} to {row['expected_high']:,}"
        sentences.append(
            f"The {f'model {agent}' if agent else 'fit'} expects {row['expected']:.1f} ({span}), {verdict}."
        )
    if table.attrs["all_won"]:
        sentences.append('The log marks only wins, so write "no" for the games that were lost.')
    return " ".join(sentences)


def _fits(fits: pd.DataFrame) -> list[dict[str, Any]]:
    return list(fits.attrs.get("fits", {"": fits.attrs}).values())


def cautions(table: pd.DataFrame) -> Iterator[str]:
    """Yield sentences on how far to trust the fit."""
    for (agent, own), fit in zip(_by_agent(table), _fits(table), strict=True):
        for sentence in _misfit(own.iloc[0], fit):
            yield f"{agent}: {sentence}" if agent else sentence
    fits = _by_agent(table)[0][1]
    overall = fits.iloc[0]
    if len(groups := fits[1:]) in (2, 3):
        yield f"With {len(groups)} groups little is known of how groups differ, so what is said of any group is vague."
    if names := fits.attrs["unfitted_groups"]:
        yield f"A tile gave answers in every round of {listed(names)}, so there is no fit for them."
    if names := fits.attrs["passed_over"]:
        yield f"These columns of the log were passed over: {listed(names)}."
    if left_out := int(overall["left_out"]):
        yield (
            f"{counted(left_out, 'round')} of {left_out + int(overall['rounds']):,} left out, since a tile gave "
            "answers. Teams tend to ask when they are unsure, so the other rounds may flatter them a little."
        )


def _misfit(overall: pd.Series, fit: dict[str, Any]) -> Iterator[str]:
    chance = fit["misfit_p"]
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
    if min(abs(overall["estimate"] - end) for end in fit["range"]) < 1e-9:
        yield f"The {overall['parameter']} is at the end of its range, so this agent may not play like the testers."
