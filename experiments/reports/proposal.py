"""A comparison across the player counts: the win rates before and after, and how far the counts lie apart."""

from collections.abc import Iterator

import pandas as pd

from boardlab.experiments.analysis.reference import PRINTED, PROPOSED
from boardlab.experiments.analysis.tables import cell_name, columns, varied
from boardlab.experiments.reports.parts import Chart, Sheet
from boardlab.experiments.stats.intervals import Estimate, wilson
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import listed, percent

_MOST_SENTENCES, _MOST_LINES = 3, 7


def in_words(name: str) -> str:
    """Return a cell's or a baseline's name for a sentence, in which a case needs no key."""
    if not name.startswith("case=") or ", " in name:
        return name
    case = name.removeprefix("case=")
    return f"the {case} rules" if case == PROPOSED else f'"{case}"'


def baseline_in_words(table: pd.DataFrame) -> str:
    """Name a comparison's baseline. Whatever its case is called, only the game as it is counts as printed."""
    rules = table.attrs.get("baseline_rules")
    if table.attrs["baseline"] != f"case={PRINTED}" or rules is None:
        return in_words(table.attrs["baseline"])
    return f"today's rules ({listed(rules, 3)})" if rules else "the printed rules"


def _proposals(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the rows of each change at all player counts, by its name. Shares of seats have no such spread."""
    keys = varied(table)
    if PLAYERS not in keys or table.attrs["competitive"] or f"{PLAYERS}=" in table.attrs["baseline"]:
        return {}
    others = [key for key in keys if key != PLAYERS]
    parts = [part for _, part in table.groupby(others, sort=False)] if others else [table]
    changed = (part for part in parts if (part["ci_low"] < part["ci_high"]).any())
    return {in_words(cell_name(part.iloc[0].to_dict(), others)) or "the change": part for part in changed}


def _rates(rows: pd.DataFrame, column: str) -> list[Estimate]:
    games = rows.get("baseline_games", rows["games"]) if column == "baseline_rate" else rows["games"]
    return [
        Estimate(rate, *wilson(round(rate * count), count)) for rate, count in zip(rows[column], games, strict=True)
    ]


def rate_range(rates: pd.Series, decimals: int) -> str:
    """Write the lowest and the highest of some rates, as in "42.5% to 74.7%"."""
    return " to ".join(dict.fromkeys(f"{percent(end, decimals)}%" for end in (rates.min(), rates.max())))


def spread_text(rates: pd.Series, decimals: int) -> str:
    """Write how many points lie between the lowest and the highest of some rates."""
    return f"{100 * (rates.max() - rates.min()):.{decimals}f}"


def spread_findings(table: pd.DataFrame, decimals: int) -> Iterator[str]:
    """Yield a sentence for each of a few changes on the win rates and their spread across the player counts."""
    proposals, baseline = _proposals(table), baseline_in_words(table)
    for name, rows in proposals.items() if len(proposals) <= _MOST_SENTENCES else ():
        before, after = rows["baseline_rate"], rows["win_rate"]
        reach = max(rate.reach for column in ("baseline_rate", "win_rate") for rate in _rates(rows, column))
        yield (
            f"With {name}, programmed players win {rate_range(after, decimals)} of the games, depending on the player "
            f"count, and with {baseline} {rate_range(before, decimals)}. So the spread across player counts goes from "
            f"{spread_text(before, decimals)} points to {spread_text(after, decimals)}. "
            f"Chance may shift each win rate by up to {percent(reach, decimals)} points."
        )


def spread_sheets(table: pd.DataFrame, decimals: int) -> Iterator[Sheet]:
    """Yield the sheet of each change's spread across the player counts, if sentences are too few to give them."""
    if len(proposals := _proposals(table)) > _MOST_SENTENCES:
        figures = [
            Column(f"{word}\n{when}", [text(rows[column], decimals) for rows in proposals.values()])
            for when, column in (("before", "baseline_rate"), ("after", "win_rate"))
            for word, text in (("win rates", rate_range), ("spread", spread_text))
        ]
        yield Sheet(
            "The spread across player counts, in points", [Column("change", list(proposals), right=False)], figures
        )


def before_and_after(table: pd.DataFrame, differing: pd.DataFrame) -> Chart:
    """Return the chart of before and after. A few changes of one baseline are lines by player count."""
    proposals, baseline = _proposals(table), baseline_in_words(table)
    caption = "The win rate before and after."
    if not 0 < len(proposals) <= _MOST_LINES or len({tuple(rows["baseline_rate"]) for rows in proposals.values()}) > 1:
        return Chart("before_after", caption, "rows.before_and_after", differing, empty=not table["effect"].any())
    lines = [(f"before: {baseline}", next(iter(proposals.values())), "baseline_rate")]
    lines += [(f"after: {name}", rows, "win_rate") for name, rows in proposals.items()]
    rates = pd.DataFrame(
        {PLAYERS: count, "rules": name, **columns("win_rate", rate)}
        for name, rows, column in lines
        for count, rate in zip(rows[PLAYERS], _rates(rows, column), strict=True)
    )
    return Chart("before_after", f"{caption} A level line is equally hard at every count.", "lines.win_rates", rates)
