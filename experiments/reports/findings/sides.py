"""Findings on seats and factions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from boardlab.experiments.analysis.diagnosis.examination import Diagnosis
from boardlab.experiments.analysis.diagnosis.panel import Measured
from boardlab.experiments.analysis.diagnosis.tables import seat_rates
from boardlab.experiments.analysis.tournament.factions import dealt_standings
from boardlab.experiments.analysis.tournament.standings import Standings
from boardlab.experiments.reports.findings.finding import FINE, PROBLEM, UNCLEAR, Finding, roughly, share
from boardlab.experiments.stats.lanes import Figure
from boardlab.experiments.text.numbers import capitalized, listed
from boardlab.sim.errors import RunFailed
from boardlab.sim.game import first_seats

#: A side is favoured or hampered from this many wins in 100 above or below an even share on.
_UNEVEN, _LOPSIDED = 0.05, 0.15


def seats(found: Diagnosis) -> Iterator[Finding]:
    """Yield whether a seat has an edge."""
    if rates := {f"seat {at}": rate for at, rate in enumerate(seat_rates(found), 1)}:
        finding = _evenness("seats", rates)
        if finding.verdict == PROBLEM and not found.look.traits.bans:
            # The watched seat's results are kept for the first games.
            results = found.free[found.panel.main[0]].sums["first results"]
            best = int(np.argmax([rate.value for rate in rates.values()]))
            won = (first_seats(np.arange(len(results)), len(rates)) == best) * results
            example = found.play.free_example(int(won.argmax()))
            finding = replace(finding, example=example, shows=f"a game that seat {best + 1} wins")
        yield finding


def _evenness(topic: str, rates: Mapping[str, Measured]) -> Finding:
    first = next(iter(rates.values()))
    players = [*first.equals, *first.weaker]
    by_player = {name: {one: {**rate.equals, **rate.weaker}[name] for one, rate in rates.items()} for name in players}
    means = {name: Figure.mean(list(own.values())) for name, own in by_player.items()}
    edges = {
        side: Measured(
            *({name: by_player[name][side] - means[name] for name in part} for part in (first.equals, first.weaker))
        )
        for side in rates
    }
    side = max(edges, key=lambda one: round(abs(edges[one].value), 9) + 1e-6 * (edges[one].value > 0))
    spans = [edge.figure.estimate(len(edges) if len(edges) > 2 else 1) for edge in edges.values()]
    edge, even = spans[list(edges).index(side)], Figure.mean([means[name] for name in first.equals]).value
    limit = min(_UNEVEN, max(even / 5, 0.02))
    others = listed([f"{name} {share(rate.value)}" for name, rate in rates.items() if name != side], 7)
    evidence = f"{capitalized(side)} wins {roughly(rates[side].rate())}, beside {others}."
    if edge.low > limit or edge.high < -limit:
        text = f"The {topic} are uneven: {side} is {'favoured' if edge.value > 0 else 'hampered'}. {evidence}"
        finding = Finding(topic, PROBLEM, text, min(abs(edge.value) / max(even, 0.05), 0.9))
        dissent = edges[side].dissent(least=limit) if edge.value > 0 else edges[side].dissent(most=-limit)
    elif all(-limit < one.low and one.high < limit for one in spans):
        is_clear = edge.low > 0 or edge.high < 0
        finding = Finding(topic, FINE, f"The {topic} are {'nearly even' if is_clear else 'even'}. {evidence}", 0.25)
        dissent = edges[side].dissent(-limit, limit)
    else:
        text = f"These games cannot tell whether the {topic} are even enough."
        if edge.low > 0 or edge.high < 0:
            text = f"{capitalized(side)} is {'ahead' if edge.value > 0 else 'behind'}, perhaps by enough to matter."
        text += f" {evidence} A side counts as uneven outside {share(even - limit)} to {share(even + limit)}."
        finding, dissent = Finding(topic, UNCLEAR, text, 0.25), []
    return finding.disputed(f"{side} wins", rates[side], dissent, share)


def factions(found: Diagnosis) -> Iterator[Finding]:
    """Yield whether a faction has an edge, and whether a match-up is lopsided."""
    plan = found.look.plan
    if not (plan.game.has_factions and found.look.rivals):
        return
    try:
        standings = {name: dealt_standings(plan, [tally]) for name, tally in found.free.items()}
    except RunFailed as error:
        yield Finding("factions", UNCLEAR, f"The factions are not compared. {error.cause}", applies=False)
        return
    dealt = {name: one for name, one in standings.items() if isinstance(one, Standings)}
    if len(dealt) < len(standings):
        text = "Each seat always has the same faction, so what is said of the seats may be the factions' doing."
        yield Finding("factions", UNCLEAR, f"{text} `boardlab tournament` moves them through the seats.", applies=False)
        return
    names = sorted(set.intersection(*(set(one.overall) for one in dealt.values())))
    pairs = sorted(set.intersection(*(set(one.against) for one in dealt.values())))
    if len(names) > 1:
        overall = {one: found.panel.of({name: own.overall[one].rate for name, own in dealt.items()}) for one in names}
        yield _evenness("factions", overall)
    if found.look.cell.seats == 2 and len(names) > 2:
        met = {pair: found.panel.of({name: own.against[pair].rate for name, own in dealt.items()}) for pair in pairs}
        yield _matchups(met)


def _matchups(met: Mapping[tuple[str, str], Measured]) -> Finding:
    order = sorted(met, key=lambda pair: -met[pair].value)
    lopsided = [pair for pair in order if met[pair].rate(len(met) // 2).low > 0.5 + _LOPSIDED]
    said = [f"{pair[0]} wins {roughly(met[pair].rate())} against {pair[1]}" for pair in lopsided or order[:1]]
    if not lopsided:
        is_open = met[order[0]].rate(len(met) // 2).high > 0.5 + _LOPSIDED
        return Finding(
            "match-ups", UNCLEAR if is_open else FINE, f"No match-up is shown to be lopsided. At the most, {said[0]}."
        )
    text = f"{'Some match-ups are' if len(said) > 1 else 'One match-up is'} lopsided. {listed(said, 5, '; ')}."
    worst = met[order[0]]
    finding = Finding("match-ups", PROBLEM, text, worst.value - 0.3)
    return finding.disputed(f"{order[0][0]} wins that one at", worst, worst.dissent(least=0.5 + _LOPSIDED), share)
