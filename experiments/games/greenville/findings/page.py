"""The findings page on Greenville 1989: which questions it asks, and how it shows the answers."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from boardlab.experiments import charts
from boardlab.experiments.analysis.tables import Record
from boardlab.experiments.games.findings.lab import Lab
from boardlab.experiments.games.findings.page import Page
from boardlab.experiments.games.greenville.findings.questions import LEVELS, NEW_TILES, USUAL, Questions
from boardlab.experiments.games.greenville.findings.robustness import (
    ASSUMED,
    BOARDS,
    CLAIMS,
    SHARE,
    Board,
    layout,
    robustness,
)
from boardlab.experiments.reports import impact
from boardlab.experiments.reports.parts import Sheet, sheet_markdown
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import percent, points
from boardlab.experiments.text.values import as_toml, label
from boardlab.sim.greenville.homemade import checked_homemade, tiles_by_name


def build_page(lab: Lab, boards: Sequence[Board] = BOARDS) -> Page:
    """Play for the page. `lab.games` are for each cell of the assumed board."""
    ask = Questions(lab)
    tiles, levers = ask.tiles(), ask.levers()
    spreads = levers.groupby("lever", sort=False)["win_rate"].agg(lambda rates: rates.max() - rates.min())
    lever = str(spreads.idxmin())
    chosen = levers[levers["lever"] == lever]
    change = {count: {lever: value} for count, value in zip(chosen["players"], chosen["value"], strict=True)}
    tables = {
        "win_rates": ask.rates(),
        "player_counts": ask.player_counts(),
        "decoys": ask.decoys(),
        "variants": ask.variants(),
        "tiles": tiles["results"],
        "draws": tiles["draws"],
        "pairs": tiles["pairs"],
        "levers": levers.assign(value=levers["value"].map(label)),
        "one_change": ask.one_value_for_all(),
        "skills": ask.skills(),
        "new_tiles": ask.new_tiles(),
        "robustness": robustness(lab, ask.teams, change, boards),
    }
    drawn = {
        "win_rates": charts.win_rates(_by_model(tables["win_rates"]), series="variant"),
        "tiles": charts.forest(_by_model(tables["tiles"]), width=10),
    }
    values = dict(
        {"games": lab.games, "usual_rate": ask.usual_rate, "skill": ask.skill, "boards": len(boards)},
        assumptions=tables["win_rates"].attrs["assumptions"],
        **_counts_and_variants(tables),
        **_tiles(tables),
        **_rule_change(tables, spreads, lever),
        **_new_tiles(tables),
        **_skills(tables["skills"]),
        by_players=as_toml({str(count): own for count, own in change.items()}),
        world_games=round(SHARE * lab.games),
        **_survival(tables["robustness"]),
    )
    return Page(__package__, tables, drawn, values)


def _counts_and_variants(tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    counts, decoys, variants = tables["player_counts"], tables["decoys"], tables["variants"]
    rates = counts[counts["case"] == "similarity"].set_index("players")["win_rate"]
    return {
        "rates": rates,
        "counts_differ": bool((counts["ci_low"] > 0).any() or (counts["ci_high"] < 0).any()),
        "counts_table": _grid(counts, ["case"], "players", _rate_and_effect),
        "decoy_gaps": {model: own.set_index("decoys")["effect"] for model, own in decoys.groupby("case", sort=False)},
        "decoys_table": _grid(decoys, ["case"], "decoys", _rate_and_effect),
        "steps": {variant: own["effect"] for variant, own in variants.groupby("variant")},
        "variants_table": _grid(variants, ["case", "variant"], "players", _rate_and_effect),
        "reach": max((one["ci_high"] - one["effect"]).max() for one in (counts, decoys, variants)),
    }


def _tiles(tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    usual = {
        name: table[(table["players"] == USUAL) & (table["case"] == "similarity")]
        for name, table in {"results": tables["tiles"], "draws": tables["draws"], "pairs": tables["pairs"]}.items()
    }
    tiles = tables["tiles"]
    by_model = tiles.sort_values("case", ascending=False, kind="stable")
    return {
        "tiles_table": _grid(by_model, ["case", "component"], "players", _effect_and_rank),
        "tile_reach": (tiles["ci_high"] - tiles["effect"]).max(),
        "tile_findings": list(impact.findings(usual))[len(usual["results"]) :],
    }


def _new_tiles(tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    new, printed = tables["new_tiles"].sort_values("case", ascending=False, kind="stable"), tables["tiles"]
    usual, known = (one[(one["players"] == USUAL) & (one["case"] == "similarity")] for one in (new, printed))
    return {
        "new_tiles": [tiles_by_name(checked_homemade(NEW_TILES))[name].definition for name in NEW_TILES],
        "new_alone": usual[usual["place"] == "alone"].set_index("component")["effect"],
        "printed_alone": known["effect"],
        "new_reach": (new["ci_high"] - new["effect"]).max(),
        "new_tables": {
            place: _grid(own, ["case", "component"], "players", lambda row: points(row["effect"], 1))
            for place, own in new.groupby("place")
        },
    }


def _skills(skills: pd.DataFrame) -> dict[str, Any]:
    three = skills[skills["players"] == USUAL - 1]
    return {
        "levels": LEVELS,
        "skills_table": _grid(skills, ["case"], "players", _rate_and_effect),
        "reversed_for": [f"`{case}`" for case in three.loc[three["ci_high"] < 0, "case"]],
    }


def _rule_change(tables: dict[str, pd.DataFrame], spreads: pd.Series, lever: str) -> dict[str, Any]:
    levers, single = tables["levers"], tables["one_change"]
    return {
        "lever": lever,
        "spreads": spreads,
        "change": [
            f"`{row['value']}` for {row['players']}" for row in levers.to_dict("records") if row["lever"] == lever
        ],
        "levers_table": _grid(
            levers, ["lever"], "players", lambda row: f"{row['value']}: {percent(row['win_rate'], 1)}%"
        ),
        "single": single["case"].iloc[0],
        "single_spread": single["win_rate"].max() - single["win_rate"].min(),
    }


def _survival(worlds: pd.DataFrame) -> dict[str, Any]:
    assumed = {key: label(value) for key, value in layout(ASSUMED).items()}
    same = {key: worlds[key] == value for key, value in assumed.items()}
    same |= {"gnome_lasts": worlds["gnome_lasts"] == "round", "model": worlds["model"] == "similarity"}
    teams = {level: worlds["team"] == level for level in ("usual", *LEVELS)}
    # A board lists its paths by object space, so the assumed lengths may stand in another order.
    lengths = worlds["paths"].map(sorted) == pd.Series([sorted(assumed["paths"])] * len(worlds))
    board, rest = same["paths"] & same["object_spaces"], same["gnome_lasts"] & same["model"] & teams["usual"]
    groups = {
        "As assumed": board & rest,
        "Other paths": same["object_spaces"] & ~same["paths"] & rest,
        "Other object spaces": lengths & ~board & rest,
        "Lasting gnome": board & ~same["gnome_lasts"] & same["model"] & teams["usual"],
        "Oracle": board & same["gnome_lasts"] & ~same["model"] & teams["usual"],
        **{f"{level.capitalize()} teams": board & same["gnome_lasts"] & teams[level] for level in LEVELS},
        "All worlds": worlds["model"].notna(),
    }
    columns = [Column(name, [_held(worlds.loc[rows, claim]) for claim in CLAIMS]) for name, rows in groups.items()]
    return {
        "worlds": len(worlds),
        "survival_table": sheet_markdown(Sheet("", [Column("Claim", list(CLAIMS), right=False)], columns)),
        "survivors": [claim for claim in CLAIMS if (worlds[claim] == "holds").all()],
    }


def _held(verdicts: pd.Series) -> str:
    holds, unclear = (int((verdicts == word).sum()) for word in ("holds", "unclear"))
    if len(verdicts) == 1:
        return str(verdicts.iloc[0])
    return f"{holds} of {len(verdicts)}" + (f" ({unclear} unclear)" if unclear else "")


def _by_model(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values("case", ascending=False, kind="stable").rename(columns={"case": "model"})


def _grid(table: pd.DataFrame, down: list[str], across: str, text: Callable[[Record], str]) -> str:
    """Return a Markdown table with the values of `across` as its columns."""
    rows: dict[tuple[str, ...], dict[Any, str]] = {}
    for row in table.to_dict("records"):
        rows.setdefault(tuple(row[key] for key in down), {})[row[across]] = text(row)
    names = {"case": "model", "component": "tile", "lever": "rule"}
    keys = [Column(names.get(key, key), [one[place] for one in rows], right=False) for place, key in enumerate(down)]
    figures = [
        Column(f"{value} {across.removesuffix('s') if value == 1 else across}", [row[value] for row in rows.values()])
        for value in table[across].unique().tolist()
    ]
    return sheet_markdown(Sheet("", keys, figures))


def _rate_and_effect(row: Record) -> str:
    return f"{percent(row['win_rate'], 1)}%" + (f" ({points(row['effect'], 1)})" if row["effect"] else "")


def _effect_and_rank(row: Record) -> str:
    return f"{points(row['effect'], 1)} ({impact.rank_text(row['rank_best'], row['rank_worst'])})"
