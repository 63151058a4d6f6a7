"""The questions about Ark Nova and Marine Worlds, each put to the lab."""

from typing import Any

import pandas as pd

import boardlab
from boardlab.agents.ark_nova.styles import mixed_table
from boardlab.agents.ark_nova.weights import ORIGINAL, STYLES
from boardlab.experiments.analysis.tables import columns
from boardlab.experiments.games.findings.lab import Lab
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.samples import sample_mean, sample_ratio
from boardlab.sim.ark_nova.tracks import UNKNOWN_REPUTATION

_RATE = ["games", "win_rate", "ci_low", "ci_high"]
#: Four-player games that differ from the printed one.
CASES: dict[str, dict[str, Any]] = {
    "base game": {"expansion": False},
    "no waves": {"waves": False},
    "no reef chains": {"reefs": False},
}
#: Two agents, whether they pick maps and action cards, and the share of the games.
_DUELS = (("planner", "random", True, 1 / 3), ("search", "planner", True, 1 / 3), ("search", "planner", False, 1 / 2))
_OUTSIDERS: dict[str, dict[str, Any]] = {
    "standard cards": {"seat_cards": [[]]},
    "map 0": {"seat_maps": ["0"]},
    "map A": {"seat_maps": ["A"]},
}
UPGRADED = [f"upgraded_{kind}" for kind in ("animals", "build", "cards", "association", "sponsors")]
MOST_DWELLERS = 4  # more are counted with these


def records(lab: Lab, name: str, share: float, **rules: Any) -> pd.DataFrame:
    """Return a row for each game and seat under these rules. `lead` is its score less its table's mean."""
    run = lab.ask(name, boardlab.sweep, share, set=rules, records=True)
    rows = run.records().sort_values(["game", "seat"], ignore_index=True)
    return rows.assign(lead=rows["score"] - rows.groupby("game")["score"].transform("mean"))


def with_styles(records: pd.DataFrame) -> pd.DataFrame:
    """Return the records of a mixed table with each seat's style."""
    players, seats = records["seat"].max(), zip(records["game"], records["seat"], strict=True)
    return records.assign(style=[mixed_table(game, players)[seat - 1] for game, seat in seats])


def habits(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Return how each group of zoos fares, what it upgrades, and what it ends with."""
    rows = []
    for name, zoos in tables.items():
        means = zoos[["won", "lead", "turns", *UPGRADED, "donations", "reputation", "animals", "sponsors", "projects"]]
        wins = columns("win_rate", _ratio(zoos["won"], zoos["won"] * 0 + 1, zoos["game"]))
        capped = ((zoos["reputation"] == UNKNOWN_REPUTATION) & (zoos["upgraded_cards"] == 0)).mean()
        rows.append({"players": name, "zoos": len(zoos), **wins, **means.drop(columns="won").mean(), "capped": capped})
    return pd.DataFrame(rows)


def match_ups(lab: Lab) -> pd.DataFrame:
    """Return how each style fares against each other one, between two players."""
    agents = [{"kind": "planner", "style": style} for style in STYLES]
    table = lab.ask("styles", boardlab.tournament, 1 / 2, agents=agents, set={"players": 2}).tables["matchups"]
    named = {side: table[side].str.extract(f"({'|'.join(STYLES)})")[0] for side in ("entrant", "opponent")}
    return table.assign(**named)[["entrant", "opponent", *_RATE]]


def against_original(lab: Lab) -> pd.DataFrame:
    """Return how two mixed planners fare against two of the first release, with the seats rotated."""
    old = {f"seat{seat}": {"kind": "planner", "style": ORIGINAL} for seat in (2, 4)}
    zoos = records(lab, "original", 4, rotate=True, **old)
    new = zoos[zoos["seat"] % 2 == 1].groupby("game")
    figures = columns("win_rate", sample_mean(new["won"].sum())) | columns(
        "lead", sample_mean(new["lead"].sum()), "lead"
    )
    return pd.DataFrame([{"games": new.ngroups, **figures}])


def outsiders(lab: Lab) -> pd.DataFrame:
    """Return the lead of a seat with what its rivals cannot draw. The seats are rotated, so without that it is 0."""
    rows = []
    for name, rules in _OUTSIDERS.items():
        zoos = records(lab, name, 1 / 3, rotate=True, **rules)
        lead = zoos.loc[zoos["seat"] == 1, "lead"] * 4 / 3  # over the rivals' mean, and not the table's
        rows.append({"seat 1 has": name, "games": len(lead), **columns("lead", sample_mean(lead), "lead")})
    return pd.DataFrame(rows)


def _by_game(records: pd.DataFrame) -> pd.DataFrame:
    games = records.groupby("game")
    table = games[["turns", "breaks", "score", "top_score", "refills", "waves", "unfinished"]].mean()
    table["gap"] = table["top_score"] - games["score"].min()
    return table.assign(refills_a_round=table["refills"] / table["turns"])


def play(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Return how the games go. The score's standard deviation is over all seats, and the others' over games."""
    rows = []
    for name, records in tables.items():
        games = _by_game(records)
        figures = {one: games[one].mean() for one in ("turns", "breaks", "score", "top_score")}
        spreads = {f"sd_{one}": (records if one == "score" else games)[one].std() for one in figures}
        counts = {"table": name, "games": len(games), "finished": 1 - games["unfinished"].mean()}
        uses = records[["animals", "sponsors", "projects", "aquariums", "reef_dwellers", "new_universities"]].mean()
        rows.append(counts | figures | columns("turns", sample_mean(games["turns"]), "turns") | spreads | dict(uses))
    return pd.DataFrame(rows)


def duels(lab: Lab) -> pd.DataFrame:
    """Return how each agent fares against the next weaker one, with the seats rotated."""
    rows = []
    for number, (agent, rival, choice, share) in enumerate(_DUELS):
        rules = {"players": 2, "rotate": True, "seat1": agent, "seat2": rival}
        if not choice:
            rules |= {"map": "0", "action_draft": False}
        table = lab.ask(f"duel {number}", boardlab.sweep, share, set=rules).results
        scores = dict(zip(("mean_score", "rival_score"), table["mean_score"], strict=True))
        rows.append(table[_RATE][:1].assign(agent=agent, rival=rival, picks="yes" if choice else "no", **scores))
    return pd.concat(rows, ignore_index=True)


def seats(tables: dict[int, pd.DataFrame]) -> pd.DataFrame:
    """Return each seat against its table's average. The intervals of a table's seats hold together."""
    rows = []
    for players, records in tables.items():
        fair = records.groupby("game")["won"].transform("mean")
        for seat, own in records.assign(excess=records["won"] - fair).groupby("seat"):
            row = {"players": players, "seat": seat, "games": len(own), "win_rate": own["won"].mean()}
            row |= columns("effect", sample_mean(own["excess"], players))
            rows.append(row | columns("score_effect", sample_mean(own["lead"], players), "score"))
    return pd.DataFrame(rows)


def changes(printed: pd.DataFrame, cases: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Return what the printed game has more than each case, on the same luck."""
    rows = []
    for name, records in cases.items():
        without = _by_game(records)
        own = _by_game(printed).loc[without.index]
        for figure in ("turns", "breaks", "score", "top_score", "gap", "refills_a_round", "waves"):
            means = {"without": without[figure].mean(), "printed": own[figure].mean()}
            effect = columns("effect", sample_mean(own[figure] - without[figure]))
            rows.append({"case": name, "figure": figure, "games": len(own), **means, **effect})
    return pd.DataFrame(rows)


def reefs(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Return how the zoos fare, by their reef dwellers at the end."""
    rows = []
    for name, records in tables.items():
        for dwellers, own in records.groupby(records["reef_dwellers"].clip(upper=MOST_DWELLERS)):
            means = {"reef_effects": own["reef_effects"].mean(), "win_rate": own["won"].mean()}
            lead = columns("lead", _ratio(own["lead"], own["lead"] * 0 + 1, own["game"]), "lead")
            rows.append({"case": name, "dwellers": dwellers, "zoos": len(own), "share": len(own) / len(records)})
            rows[-1] |= means | lead
    return pd.DataFrame(rows)


def lead_per_dweller(records: pd.DataFrame) -> Estimate:
    """Return the points of lead that go with each reef dweller: the slope of a straight line, within tables."""
    more = records["reef_dwellers"] - records.groupby("game")["reef_dwellers"].transform("mean")
    return _ratio(more * records["lead"], more**2, records["game"])


def _ratio(above: "pd.Series[float]", below: "pd.Series[float]", game: "pd.Series[int]") -> Estimate:
    return sample_ratio(above.groupby(game).sum(), below.groupby(game).sum())


def solo(lab: Lab) -> pd.DataFrame:
    """Return the solo game's win rate at each starting appeal."""
    table = lab.ask("solo", boardlab.sweep, 2 / 3, set={"players": 1}, vary={"solo_appeal": [0, 10, 20]}).results
    return table[["solo_appeal", *_RATE, "mean_score"]]
