"""How fair a competitive game's seats are, from a sweep."""

import json
import re
from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import pandas as pd

from boardlab.experiments.analysis.tables import cell_name, columns
from boardlab.experiments.reports.baseline import Baseline, Values
from boardlab.experiments.reports.doubt import bound_text, doubt_text, games_to_tell, is_small
from boardlab.experiments.reports.metric_sheets import fixed_labels
from boardlab.experiments.reports.parts import Chart
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.paired import contrast, mean_of, minus
from boardlab.experiments.stats.tally import SCORE
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.text.numbers import capitalized, listed, percent, point_span
from boardlab.sim.turn.outcomes import FACTION, TEAM

_MOST_SENTENCES = 12


class _Gap(NamedTuple):
    """The best and the worst seat of one cell, as rows, and the gap between them."""

    best: int
    worst: int
    gap: Estimate
    pairs: int  # of seats; the gap is picked, so its interval holds for all of them


def _gap(base: Baseline, cell: Values) -> _Gap:
    rows = sorted(base.rows(cell), key=lambda row: base.tallies[row].win_rate)
    pairs = max(comb(len(rows), 2), 1)
    return _Gap(rows[-1], rows[0], base.difference(rows[-1], rows[0], pairs), pairs)


def more_than_seats(tables: Tables, row: int) -> str:
    """Return why the rows of this row's cell differ by more than their place in turn order, or "" if they do not."""
    table, settings = tables["results"], json.loads(tables["tallies"]["settings"].iloc[row])
    if _is_rotated(tables, row):
        return "The players take every seat in turn, so this says nothing of the seats."
    agents: dict[str, list[tuple[str, str]]] = {}
    for key, value in settings.items():
        if seat := re.fullmatch(r"(seat\d+)(\..*)?", key):
            agents.setdefault(seat[1], []).append((seat[2], value))
    cell = table[[key for key in table.attrs["keys"] if key != SEAT]]
    beside = (cell == cell.iloc[row]).all(axis=1).tolist()
    factions = {one for one, same in zip(fixed_labels(table, FACTION), beside, strict=True) if same}
    uneven = tables["tallies"]["uneven"].iloc[row].replace(",", "").split() if "uneven" in tables["tallies"] else []
    kinds = ["agents"] if len(set(map(tuple, agents.values()))) > 1 else []
    kinds += ["factions"] if len(factions) > 1 else uneven
    return f"The seats have different {listed(kinds)}, so this is no test of the seats alone." if kinds else ""


def _is_rotated(tables: Tables, row: int) -> bool:
    rotation = tables["results"].attrs.get("rotation")
    return bool(json.loads(tables["tallies"]["settings"].iloc[row]).get(rotation) == "true")


def _name(tables: Tables, row: int) -> str:
    """Name a row as "seat 1", or where the seats are rotated as "player 1", with any fixed faction and team."""
    table = tables["results"]
    faction, team = (fixed_labels(table.iloc[[row]], family)[0] for family in (FACTION, TEAM))
    sides = ", ".join(filter(None, [faction, team and f"team {team}"]))
    return f"{'player' if _is_rotated(tables, row) else 'seat'} {table[SEAT].iloc[row]}" + (sides and f" ({sides})")


def seat_findings(tables: Tables, base: Baseline, decimals: int, brief: bool = False) -> Iterator[str]:
    """Yield the verdict on the game as it is, a sentence for each player count, and one for each change alone.

    `brief` leaves out what a table beside them shows at a glance.
    """
    counts = [PLAYERS] if base.by_count else []
    verdict = _verdict(tables, base, decimals)
    cells = [(cell, counts) for cell in base.cells if not brief or not (verdict or len(base.rows(cell)) < 2)]
    for key in base.keys:
        cells += [({**base.usual, key: one}, [*counts, key]) for one in base.values(key) if one != base.usual[key]]
    cells = [(cell, keys) for cell, keys in cells if base.rows(cell)]
    if verdict:
        yield verdict
    for cell, keys in cells[:_MOST_SENTENCES]:
        start = f"At {cell_name(cell, keys)}" if keys else "" if verdict else capitalized(base.about)
        yield capitalized(f"{start}, {_cell_text(tables, base, cell, decimals)}".removeprefix(", "))
    if brief:
        return
    if len(cells) > _MOST_SENTENCES or len(base.keys) + base.by_count > 1:
        yield "The table has the other cells."
    teams = any(one.get("family") == TEAM for one in base.table.attrs["metrics"])
    yield "A seat's win rate is its team's." if teams else "A shared win is split among its winners."


def _verdict(tables: Tables, base: Baseline, decimals: int) -> str:
    """Say whether the game as it is favours a seat, or nothing if no cell compares the seats alone."""
    found: dict[str, list[str]] = {}
    gaps = [(cell, _gap(base, cell)) for cell in base.cells]
    gaps = [(cell, one) for cell, one in gaps if one.best != one.worst and not more_than_seats(tables, one.best)]
    small = [one.gap for _, one in gaps if one.gap.low <= 0 and is_small(one.gap)]
    needed = [
        games_to_tell(one.gap, base.tallies[one.best].games, one.pairs)
        for _, one in gaps
        if one.gap.low <= 0 and not is_small(one.gap)
    ]
    for cell, one in gaps:
        if one.gap.low > 0:
            best, worst = (_name(tables, row) for row in (one.best, one.worst))
            clause = f"{best} wins {100 * one.gap.value:.{decimals}f} points more often than {worst}"
        elif is_small(one.gap):
            bound = bound_text(max(small, key=lambda gap: gap.high), decimals)
            clause = f"the seats show no difference beyond {bound} points"
        else:
            clause = (
                f"the games are too few to tell yet whether the seats are fair (about {max(needed):,} a cell would)"
            )
        found.setdefault(clause, []).append(str(cell.get(PLAYERS)))
    clauses = [
        f"with {listed(counts)} players {clause}" if base.by_count else f"{base.with_players} {clause}".strip()
        for clause, counts in found.items()
    ]
    who = "programmed players" + (" and stand-in cards" if base.table.attrs.get("stand_in") else "")
    return f"{capitalized(base.about)}, with {who}: {'; '.join(clauses)}." if clauses else ""


def _cell_text(tables: Tables, base: Baseline, cell: Values, decimals: int) -> str:
    best, worst, gap, pairs = _gap(base, cell)
    ahead, behind = base.tallies[best], base.tallies[worst]
    text = f"{_name(tables, best)} wins {percent(ahead.win_rate, decimals)}%"
    if best == worst:
        text += " of the games."
    elif gap.low > 0:
        text += (
            f" and {_name(tables, worst)} {percent(behind.win_rate, decimals)}%. That is an advantage of "
            f"{100 * gap.value:.{decimals}f} points (95% interval {point_span(gap.low, gap.high, decimals)})."
        )
    else:
        text += f" and {_name(tables, worst)} {percent(behind.win_rate, decimals)}%. "
        text += doubt_text(gap, ahead.games, decimals, pairs)
    if best != worst and (reason := more_than_seats(tables, best)):
        text += f" {reason}"
    if "mean_score" in base.table:
        scores = base.table["mean_score"].iloc[base.rows(cell)]
        ends = dict.fromkeys(f"{end:.1f}" for end in (scores.min(), scores.max()))
        varying = f", depending on the {'player' if _is_rotated(tables, best) else 'seat'}" if len(ends) > 1 else ""
        text += f" The mean score is {' to '.join(ends)}{varying}."
    return text


def seat_charts(base: Baseline) -> Iterator[Chart]:
    """Yield the seats' win shares, for the game as it is or along each key, and how their scores differ."""
    for key in base.keys or [None]:  # type: ignore[list-item]
        rates = base.along(key)
        caption = f"Each seat's win rate{f', by {key}' if key else f' {base.about}'}."
        if rates[SEAT].nunique() > 1:
            line = "a fair share" if _shares_add_up(rates) else "the seats' mean"
            yield Chart("win_rate", f"{caption} The dashed line is {line}.", "lines.win_rates", rates)
        else:
            yield Chart("win_rate", caption, "lines.win_rates", rates, empty=len(rates) == 1)
    scores = []
    for cell in base.cells:
        seats = {row: base.tallies[row] for row in base.rows(cell)}
        for row, tally in seats.items() if len(seats) > 1 and SCORE in base.tallies[0].counts else ():
            lead = contrast(minus([(1, tally)], mean_of(seats.values())), len(seats), SCORE)
            count = {PLAYERS: cell[PLAYERS]} if base.by_count else {}
            name = f"seat {base.table[SEAT].iloc[row]}"
            scores.append(count | {"component": name} | columns("score_effect", lead, "score"))
    if scores:
        table = pd.DataFrame(scores)
        table.attrs = {"baseline": "the table's mean"}
        flat = not table["score_effect"].any() or base.tallies[0].games < 2
        caption = f"Each seat's score against its table's mean, {base.about}."
        yield Chart("scores", caption, "rows.forest", table, {"of": "score"}, empty=flat)


def _shares_add_up(rows: pd.DataFrame) -> bool:
    """Return whether each game gives the seats one win in all, which draws and teams do not."""
    undecided = any(rows[name].any() for name in ("draw_rate", "unfinished") if name in rows)
    return not undecided and not any(one.get("family") == TEAM for one in rows.attrs["metrics"])
