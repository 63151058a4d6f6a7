"""The worth of components, from `impact`."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from boardlab.experiments.analysis.tables import Record, cell_name, varied
from boardlab.experiments.reports.compare import (
    differing,
    effect_columns,
    effect_decimals,
    effect_text,
    score_sheets,
    score_text,
)
from boardlab.experiments.reports.doubt import widest_doubt
from boardlab.experiments.reports.parts import (
    Chart,
    Sheet,
    games_columns,
    keys_in_words,
    peek_note,
    rate_column,
    text_column,
)
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import counted, listed, percent, points

QUESTION = "What is each component worth?"
_MOST_SENTENCES = 20
_RANKS = "A rank such as 2-3 means that the games cannot tell those places apart."


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the sheets of the components alone and in company, of the draws, and of the pairs."""
    for name, whole in _worth_showing(tables).items():
        noun, drawn = whole.attrs["noun"], whole.attrs["drawn"]
        table, idle = _active(whole)
        decimals, keys = effect_decimals(table), [text_column(table, key) for key in varied(whole)]
        rate = rate_column("win\nrate", table["win_rate"], decimals, table["peeks"])
        together = f"A cell's intervals hold together at 95%. {_RANKS}"
        if name == "results":
            keys.append(text_column(table, "component", noun))
            figures = [rate_column(f"no\n{noun}", table["baseline_rate"], decimals), rate]
            figures += [*effect_columns(table, "effect\nin points"), _rank_column(table), *games_columns(table)]
            order = ["The rows go by the lead, which follows below."] if _has_rivals(table) else []
            note = " ".join([together, *order, *_baseline_note(table), *_idle_note(idle, noun)]) + peek_note(table)
            yield Sheet(f"Each {noun} alone, against no {noun}", keys, figures, note)
            yield from score_sheets(table, keys)
            yield from _lead_and_use_sheets(table, keys)
            if not drawn and "from_mean" in table and table["from_mean_high"].gt(0).any():
                yield _mean_sheet(table.dropna(subset="from_mean"), noun)
            if drawn and table["company_high"].any():
                figures = effect_columns(table, "effect\nin points", ("company_effect", "company_low", "company_high"))
                title = f"In company: the draws of {drawn} with the {noun}, against those without it"
                note = f"It takes another {noun}'s place, so a weak one comes out below 0."
                yield Sheet(title, keys, [*figures, _rank_column(table, "company_")], note)
        elif name == "draws":
            figures = [rate, *effect_columns(table, "against the\naverage draw"), _rank_column(table)]
            yield Sheet(f"The draws of {drawn}, ranked", [*keys, text_column(table, "draw")], figures, together)
        else:
            figures = [rate_column("effects\nadded up", table["baseline_rate"], decimals), rate]
            figures += [*effect_columns(table, "extra\npoints"), text_column(table, "verdict", "they")]
            note = "A cell's intervals hold together at 95%. Near a win rate of 100% there is little left to add."
            yield Sheet("Pairs, against their two effects added up", [*keys, text_column(table, "pair")], figures, note)


def _mean_sheet(table: pd.DataFrame, noun: str) -> Sheet:
    keys = [*(text_column(table, key) for key in varied(table)), text_column(table, "component", noun)]
    figures = effect_columns(table, "win rate\nin points", ("from_mean", "from_mean_low", "from_mean_high"))
    if _has_rivals(table):
        ends = zip(table["lead_from_mean_low"], table["lead_from_mean_high"], strict=True)
        figures.append(Column("lead", [f"{effect:+.2f}" for effect in table["lead_from_mean"]]))
        figures.append(Column("95%\ninterval", [f"{low:+.2f} to {high:+.2f}" for low, high in ends]))
    note = f"No baseline has a part in these, so they show best which {noun}s stand out."
    return Sheet(f"Each {noun} against the mean of those measured", keys, figures, note)


def _has_rivals(table: pd.DataFrame) -> bool:
    """Return whether the table has a lead over rivals. For a seat that plays alone, the lead is just its score."""
    return "lead_effect" in table and not table["lead_effect"].equals(table["score_effect"])


def _lead_and_use_sheets(table: pd.DataFrame, keys: list[Column]) -> Iterator[Sheet]:
    if _has_rivals(table):
        ends = zip(table["lead_low"], table["lead_high"], strict=True)
        figures = [
            Column("effect", [f"{effect:+.2f}" if effect else "0.00" for effect in table["lead_effect"]]),
            Column("95%\ninterval", ["same game" if a == b else f"{a:+.2f} to {b:+.2f}" for a, b in ends]),
            _rank_column(table, "lead_"),
        ]
        note = "A stronger seat ends the game sooner, so its own score shows less."
        yield Sheet("The same for the lead: the score less the rivals' mean", keys, figures, note)
    if "mean_uses" in table:
        uses = Column("uses in\na game", [f"{mean:.1f}" for mean in table["mean_uses"]])
        figures = [uses, rate_column("games\nwith a use", table["used_rate"], 0)]
        yield Sheet("How often it was used", keys, figures, "What the agents hardly use may be worth more to people.")


def rank_text(best: int, worst: int) -> str:
    """Write a range of places as "2-3", or as "2" if the place is certain."""
    return str(best) if best == worst else f"{best}-{worst}"


def _rank_column(table: pd.DataFrame, prefix: str = "") -> Column:
    return Column("rank", list(map(rank_text, table[f"{prefix}rank_best"], table[f"{prefix}rank_worst"])))


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the charts of the components' effects and, where the run has them, of the leads, draws and pairs."""
    from boardlab.experiments.charts.heat import MOST_COLUMNS, MOST_ROWS

    table = _active(tables["results"])[0]
    noun, keys = table.attrs["noun"], varied(table)
    company = f", and in company, where it takes another {noun}'s place" if "company_effect" in table else ""
    yield Chart(
        "effects",
        f"Each {noun} alone against no {noun}{company}.",
        "rows.forest",
        table,
        empty=not table["effect"].any(),
    )
    if "lead_effect" in table:
        yield Chart(
            "leads", f"What each {noun} does to the lead over the rivals.", "rows.forest", table, {"of": "lead"}
        )
    across = table[keys[0]].nunique() if keys else 0
    if len(keys) > 1 and across <= MOST_COLUMNS and len(table.drop_duplicates([*keys[1:], "component"])) <= MOST_ROWS:
        yield Chart("heat_map", f"Each {noun}'s effect alone, cell by cell.", "heat.heat_map", table)
    for name, caption in (("draws", "The draws."), ("pairs", "Pairs help each other above 0, and hinder below.")):
        if name in _worth_showing(tables):
            yield Chart(name, caption, "rows.forest", _active(tables[name])[0])


def findings(tables: Tables) -> Iterator[str]:
    """Yield sentences on each component's worth, on the strongest one, and on the draws and pairs."""
    table, idle = _active(tables["results"])
    noun, decimals = table.attrs["noun"], effect_decimals(table)
    if (table["ci_low"] == table["ci_high"]).all():
        yield f"No {noun} is in play under these rules, so every effect is exactly 0."
        return
    cells, ranked = table.groupby(varied(table)).ngroups if varied(table) else 1, _by_mean(table, "component", "effect")
    if len(ranked) > _MOST_SENTENCES:
        yield f"Of {len(ranked):,} {noun}s, these are the five at the top and the three at the bottom."
        ranked = ranked[:5] + ranked[-3:]
    for name, rows in sorted(ranked, key=lambda one: one[0] not in table.attrs.get("own", ())):
        first, own = rows.to_dict("records")[0], len(rows)
        worth = effect_text(first, decimals) if own == 1 else f"{_range(rows['effect'], decimals)} points"
        unclear = rows[(rows["ci_low"] <= 0) & (rows["ci_high"] >= 0) & (rows["ci_low"] < rows["ci_high"])]
        doubt = ""
        if len(unclear):
            doubt = f" That cannot be told from 0{_in_cells(len(unclear), own, 'any cell')}. "
            doubt += widest_doubt(unclear.to_dict("records"), decimals, table["component"].nunique())
        start = f"Alone, {name} changes the win rate by {worth}"
        if own == 1:
            yield f"{start}.{doubt}{_place_text(table, rows)}{score_text(first)}{_lead_text(first)}{_use_text(first)}"
        else:
            yield f"{start}, over the values of {keys_in_words(varied(table))}.{doubt}{_place_text(table, rows)}"
    if is_ranked := tables["results"]["component"].nunique() > 1:
        yield _leader(table, "component", "", f"{noun} alone", cells)
    if is_ranked and "lead_rank" in table:
        yield _leader(table, "component", "lead_", f"{noun} by the lead over the rivals", cells)
    if "draws" in tables:
        yield _leader(table, "component", "company_", f"{noun} in company", cells)
        draws = _active(tables["draws"])[0]
        (best, top), *_, (worst, bottom) = _by_mean(draws, "draw", "effect")
        rates = [f"{percent(rows['win_rate'].mean(), decimals)}%" for rows in (top, bottom)]
        averaged = ", averaged over the cells" if cells > 1 else ""
        yield f"The draws run from {worst} at {rates[1]} to {best} at {rates[0]}{averaged}."
        yield _leader(draws, "draw", "", "draw", cells)
    if "pairs" in tables:
        pairs = _active(tables["pairs"])[0]
        for verdict, sign in (("help", 1), ("hinder", -1)):
            found = _by_mean(pairs[pairs["verdict"] == verdict], "pair", "effect")[::sign]
            named = [
                f"{name} ({_range(rows['effect'], decimals)}{_in_cells(len(rows), cells)})" for name, rows in found
            ]
            start = f"Pairs that {verdict} each other, in points beyond their two effects added up"
            yield f"{start}: {listed(named, 4)}." if named else f"No two {noun}s are seen to {verdict} each other."
    yield from _idle_note(idle, noun)


def _place_text(table: pd.DataFrame, rows: pd.DataFrame) -> str:
    """Say where a component of the user's own ranks among the others."""
    count = table["component"].nunique()
    if rows["component"].iloc[0] not in table.attrs.get("own", ()) or count == 1:
        return ""
    places = rank_text(rows["rank_best"].min(), rows["rank_worst"].max()).replace("-", " to ")
    return f" Among the {count} {table.attrs['noun']}s it takes place {places}."


def _lead_text(row: Record) -> str:
    if "lead_effect" not in row:
        return ""
    return f" The lead changes by {row['lead_effect']:+.2f} ({row['lead_low']:+.2f} to {row['lead_high']:+.2f})."


def _use_text(row: Record) -> str:
    return f" It was used in {percent(row['used_rate'], 0)}% of the games." if "used_rate" in row else ""


def _worth_showing(tables: Tables) -> Tables:
    """Return the first table, and the others in which something changes the game. One table of zeros is enough."""
    first = next(iter(tables))
    return {
        name: table for name, table in tables.items() if name == first or (table["ci_low"] < table["ci_high"]).any()
    }


def _active(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Return the table without the cells in which nothing changes the game, and the names of those cells.

    If all cells are such, all are kept.
    """
    keys = varied(table)
    cells = pd.Series([cell_name(row, keys) for row in table[keys].to_dict("records")] or "", table.index)
    active = cells.isin(cells[differing(table).index])
    return table[active], cells[~active].unique().tolist()


def _baseline_note(table: pd.DataFrame) -> list[str]:
    if "baseline_games" not in table or table["baseline_games"].equals(table["games"]):
        return []
    most = table["baseline_games"].max()
    return [
        f"The baseline has up to {most:,} games. Each row leans on those that it shares, so its rate differs a little."
    ]


def _idle_note(cells: list[str], noun: str) -> list[str]:
    return [f"No {noun} changes the game at {listed(cells, 6, '; ')}, so the effects there are 0."] if cells else []


def _by_mean(table: pd.DataFrame, item: str, figure: str) -> list[tuple[Any, pd.DataFrame]]:
    return sorted(table.groupby(item, sort=False), key=lambda group: -group[1][figure].mean())


def _range(effects: pd.Series, decimals: int) -> str:
    return " to ".join(dict.fromkeys(points(end, decimals) for end in (effects.min(), effects.max())))


def _in_cells(count: int, cells: int, whole: str = "every cell") -> str:
    return "" if cells == 1 else f" in {whole}" if count == cells else f" in {count} of {counted(cells, 'cell')}"


def _leader(table: pd.DataFrame, item: str, prefix: str, what: str, cells: int) -> str:
    """Say which item is the strongest. Only one that the games put ahead of all the others is called so."""
    sure = table.loc[table[f"{prefix}rank_worst"] == 1, item].value_counts()
    clauses = [f"{name}{_in_cells(count, cells)}" for name, count in sure.items()]
    sentences = [f"The strongest {what} is {listed(clauses)}."] if clauses else []
    if open_cells := cells - int(sure.sum()):
        tied = table[item][table[f"{prefix}rank_best"] == 1].tolist()
        which = f": it may be any of {listed(tied, 5)}" if cells == 1 else _in_cells(open_cells, cells, "any cell")
        sentences.append(f"These games cannot tell which {what} is the strongest{which}.")
    return " ".join(sentences)
