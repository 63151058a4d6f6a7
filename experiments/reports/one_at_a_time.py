"""A cooperative game's win rates, told from the game as it is. No figure is an average over experiments."""

from collections.abc import Callable, Iterator
from math import comb

import pandas as pd

from boardlab.experiments.analysis.tables import Record
from boardlab.experiments.reports.baseline import Baseline
from boardlab.experiments.reports.doubt import SMALL, doubt_text, widest_doubt
from boardlab.experiments.reports.parts import Chart, Sheet, peek_note
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import MISSING, capitalized, listed, percent, point_span, points, rate_span
from boardlab.experiments.text.values import label

_MOST_VALUES = 24  # of a key, for a sheet or a forest plot
_MOST_NAMED = 6  # in a sentence
_MOST_LINES = 8


def findings(base: Baseline, decimals: int) -> Iterator[str]:
    """Yield sentences on the game as it is, on its player counts, and on each key alone: its modes first."""
    rows = base.along().to_dict("records")
    start = f"{capitalized(base.about)}, programmed players win"
    if base.by_count:
        rates = [f"{percent(row['win_rate'], decimals)}% with {row[PLAYERS]}" for row in rows]
        rates[0] = f"{percent(rows[0]['win_rate'], decimals)}% of the games with {_players(rows[0])}"
        yield f"{start} {listed(rates)}."
        yield _spread(base, decimals)
    else:
        [row] = rows
        interval = f" (95% interval {rate_span(row['ci_low'], row['ci_high'], decimals)}%)" if base.tallies else ""
        yield f"{start} {percent(row['win_rate'], decimals)}% of the games{base.with_players}{interval}."
    if missing := base.table.attrs.get("reference", {}).get("default_not_played"):
        yield f"The sweep does not play the default of {listed(missing)}, so these findings start from its first value."
    for key in sorted(base.keys, key=lambda key: (key not in base.modes, key != base.components)):
        yield _key_finding(base, key, decimals)


def _players(row: Record) -> str:
    return f"{row[PLAYERS]} player{'' if row[PLAYERS] == 1 else 's'}"


def _spread(base: Baseline, decimals: int) -> str:
    """Say how far the player counts lie apart. The widest gap is picked, so its interval holds for all pairs."""
    rates = base.along()["win_rate"].sort_values(kind="stable")
    pairs, counts = comb(len(rates), 2), base.table[PLAYERS]
    low, high = rates.index[0], rates.index[-1]
    gap = base.difference(high, low, pairs)
    if gap.high < 1e-12:
        return "All player counts give the same win rate."
    if gap.low <= 0:
        return f"Do the player counts differ? {doubt_text(gap, base.tallies[low].games, decimals, pairs)}"
    interval = f" (95% interval {point_span(gap.low, gap.high, decimals)})" if base.tallies else ""
    return (
        f"The game is easiest with {counts[high]} players and hardest with {counts[low]}. "
        f"That is a spread of {100 * gap.value:.{decimals}f} points{interval}."
    )


def _key_finding(base: Baseline, key: str, decimals: int) -> str:
    """Say what each of a key's values does at the usual player count."""
    effects = base.effects(key)
    rows = effects[effects["usual"]].to_dict("records")
    at = f"With {_players(base.usual)}, " if base.by_count else ""
    against = base.without_components() if key == base.components else f"{key}={label(base.usual[key])}"
    if not effects[["ci_low", "ci_high"]].any(axis=None):
        if base.matters_anywhere(key):
            return f"In that game {key} changes nothing. It does in other cells, which the table of every cell has."
        return f"The values of {key} all give the same win rate."
    clear = sorted((row for row in rows if not row["ci_low"] <= 0 <= row["ci_high"]), key=lambda row: -row["effect"])
    unclear = [row for row in rows if row["ci_low"] <= 0 <= row["ci_high"] and row["ci_low"] < row["ci_high"]]
    if len(clear) > _MOST_NAMED:  # the ends say most
        clear = clear[: _MOST_NAMED // 2] + clear[-_MOST_NAMED // 2 :]

    def name(value: str) -> str:
        """Name a value. One component needs no key."""
        if key != base.components or value.startswith("["):
            return f"{key}={value}"
        return f"the game's own draw ({key}={value})" if value in ("all", "default") else f"{value} alone"

    def step(row: Record) -> str:
        """Write one value's effect and its win rate."""
        rate = percent(base.table["win_rate"].iloc[row["row"]], decimals)
        verb = "adds" if row["effect"] > 0 else "loses"
        return f"{name(row['component'])} {verb} {100 * abs(row['effect']):.{decimals}f} points (to {rate}%)"

    start = capitalized(f"{at.removesuffix(', ')} and against {against}" if at else f"against {against}")
    sentences = [f"{start}, {listed(list(map(step, clear)))}."] if clear else []
    if clear and base.tallies:
        reach = max(row["ci_high"] - row["effect"] for row in clear)
        sentences.append(f"Chance may shift that by up to {percent(reach, decimals)} points.")
    if unclear:
        names = listed([name(row["component"]) for row in unclear], 4)
        sentences.append(f"What about {names}?" if clear else f"{start}, what about {names}?")
        sentences.append(widest_doubt(unclear, decimals, len(rows)))
    if not sentences:
        sentences.append(capitalized(f"{at}the values of {key} all give the same win rate."))
    # What holds at the usual count may be far from what holds at another.
    ends = effects.groupby("component", sort=False)["effect"].agg(["min", "max"])
    ranges = [
        f"{points(low, decimals)} to {points(high, decimals)} for {name(str(value))}"
        for value, low, high in ends.itertuples()
        if high - low > SMALL + (effects["ci_high"] - effects["effect"]).max()
    ]
    if ranges:
        sentences.append(f"Depending on the player count, the effect is {listed(ranges, 3)}.")
    return " ".join(sentences)


def sheets(base: Baseline, decimals: int) -> Iterator[Sheet]:
    """Yield the game as it is by player count and mode, what each component adds, and each other change alone."""
    mode = next(iter(base.modes), None)
    rates = base.along(mode)
    if len(rates) > 1:
        names = list(map(label, rates[mode].tolist())) if mode else ["win rate"] * len(rates)
        about = ", ".join(
            part for part in base.about.split(", ") if not (mode and part == f"with {mode}={base.usual[mode]}")
        )
        grid = _grid(
            base, rates.assign(component=names), mode or "", lambda row: f"{percent(row['win_rate'], decimals)}%"
        )
        yield Sheet(f"Win rates {about}", *grid, _reach(base, rates, "win_rate", decimals) + peek_note(rates))

    def effect(row: Record) -> str:
        """Write an effect in points."""
        return points(row["effect"], decimals)

    if base.components and len(base.values(base.components)) <= _MOST_VALUES:
        added, own = _by_worth(base), label(base.usual[base.components])
        note = f"{base.components}={own} is the game {base.about}. {_reach(base, added, 'effect', decimals)}"
        title = f"Points of win rate that each {base.noun} adds, against {base.without_components()}"
        yield Sheet(title, *_grid(base, added, base.components, effect), note)
    if (changes := _other_changes(base, mode)) is not None:
        title = f"One change at a time: points of win rate, against the game {base.about}"
        yield Sheet(title, *_grid(base, changes, "change", effect), _reach(base, changes, "effect", decimals))


def _by_worth(base: Baseline) -> pd.DataFrame:
    assert base.components
    added = base.effects(base.components)
    usual = added[added["usual"]].set_index("component")["effect"]
    return added.sort_values("component", key=lambda names: -names.map(usual), kind="stable")


def _other_changes(base: Baseline, shown: str | None) -> pd.DataFrame | None:
    keys = [key for key in base.keys if key not in (shown, base.components) and len(base.values(key)) <= _MOST_VALUES]
    keys = [key for key in keys if not base.is_idle(key)]
    parts = ((key, base.effects(key)) for key in keys)
    return (
        pd.concat([one.assign(component=f"{key}=" + one["component"]) for key, one in parts], ignore_index=True)
        if keys
        else None
    )


def _grid(
    base: Baseline, table: pd.DataFrame, heading: str, text: Callable[[Record], str]
) -> tuple[list[Column], list[Column]]:
    """Return a sheet's keys and figures, with a row for each `component` and a column for each player count."""
    cells = {
        (row["component"], row.get(PLAYERS) if base.by_count else None): text(row) for row in table.to_dict("records")
    }
    names = list(dict.fromkeys(table["component"]))
    counts = (
        {cell[PLAYERS]: _players(cell) for cell in base.cells}
        if base.by_count
        else {None: "points" if "effect" in table else "win rate"}
    )
    figures = [Column(title, [cells.get((name, count), MISSING) for name in names]) for count, title in counts.items()]
    return [Column(heading, names, right=False)], figures


def _reach(base: Baseline, table: pd.DataFrame, column: str, decimals: int) -> str:
    if not base.tallies:
        return ""
    most = max((table["ci_high"] - table[column]).max(), (table[column] - table["ci_low"]).max())
    return f"No 95% interval reaches further than {100 * most + 10.0**-decimals / 2:.{decimals}f} points."


def charts(base: Baseline) -> Iterator[Chart]:
    """Yield the win rates along each key with the others as they are, and the effects of components and changes."""
    from boardlab.experiments.charts.lines import skill_key

    counts = " and player count" if base.by_count else ""
    for key in base.keys or [None]:  # type: ignore[list-item]
        rates = base.along(key)
        if key and key == base.components and key != base.keys[0]:
            continue
        others = " The other keys are as in the first finding." if len(base.keys) > 1 else ""
        caption = f"Win rate by {key}{counts}.{others}" if key else f"Win rate {base.about}."
        empty = len(rates) == 1 or bool(
            key and len(base.values(key)) <= _MOST_VALUES and key != base.keys[0] and base.is_idle(key)
        )
        if key and skill_key(rates) == key:
            yield Chart("win_rate", caption, "lines.skill_curve", rates, empty=empty)
        else:
            many = key and base.by_count and len(base.values(key)) > _MOST_LINES
            across = {"across": key if many else PLAYERS} if base.by_count else {}
            yield Chart("win_rate", caption, "lines.win_rates", rates, across, empty=empty)
    if base.components and len(base.values(base.components)) <= _MOST_VALUES:
        against = base.without_components()
        yield _forest(_by_worth(base), f"What each {base.noun} adds, against {against}.", against)
    if (changes := _other_changes(base, next(iter(base.modes), None))) is not None:
        yield _forest(changes, f"One change at a time, against the game {base.about}.", "the reference")


def _forest(effects: pd.DataFrame, caption: str, against: str) -> Chart:
    table = effects.drop(columns=["row", "usual"])
    table = table.sort_values(PLAYERS, kind="stable") if PLAYERS in table else table
    table.attrs = {"baseline": against}
    return Chart("effects", caption, "rows.forest", table, empty=len(table) == 1 or not table["effect"].any())
