"""What a sweep shows of a turn game's draws, factions and teams."""

from collections.abc import Iterator
from math import comb

from boardlab.experiments.reports.baseline import Baseline
from boardlab.experiments.reports.metric_sheets import fixed_labels
from boardlab.experiments.stats.lanes import Figure, sums_by_lane
from boardlab.experiments.text.numbers import capitalized, percent
from boardlab.sim.turn.outcomes import FACTION, FACTION_WINS, TEAM, TEAM_WINS


def side_findings(base: Baseline, decimals: int) -> Iterator[str]:
    """Yield sentences on the game as it is: on its draws, and on the factions and teams that it deals out."""
    if not (rows := base.rows(base.usual)):
        return
    table, tally = base.table, base.tallies[rows[0]] if base.tallies else None
    start = capitalized(base.about) + (f" with {base.usual['players']} players" if base.by_count else "")
    if "draw_rate" in table and (draws := table["draw_rate"].iloc[rows[0]]):
        most = percent(table["draw_rate"].max(), decimals)
        elsewhere = f" Among the cells it goes up to {most}%." if most != percent(draws, decimals) else ""
        yield f"{start}, {percent(draws, decimals)}% of the games end without a winner.{elsewhere}"
    for noun, family in ((FACTION, FACTION_WINS), (TEAM, TEAM_WINS)):
        if tally is None or all(fixed_labels(table, noun)[row] for row in rows):  # the seats' sentences have those
            continue
        own = [one for one in tally.found.values() if one.family == family]
        rates = {one.heading: Figure.ratio(*sums_by_lane(tally, one)) for one in own}
        if len(rates) > 1:
            worst, *_, best = sorted(rates, key=lambda name: (rates[name].value, name))
            high, low = (percent(rates[name].value, decimals) for name in (best, worst))
            verb = "wins" if table.attrs["competitive"] else "is on the winning side in"
            text = f"{start}, the {noun} {best} {verb} {high}% of its games and {worst} {low}%"
            clear = (rates[best] - rates[worst]).estimate(comb(len(rates), 2)).low > 0
            text += (
                ", the most and the least." if clear and len(rates) > 2 else "." if clear else ", which may be chance."
            )
            ranked = noun == FACTION and table.attrs["competitive"]
            yield text + (" The command tournament ranks the factions with every seat counted alike." if ranked else "")
