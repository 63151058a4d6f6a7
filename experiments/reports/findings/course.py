"""Findings on the course of a game."""

from collections.abc import Iterator
from math import isnan

import numpy as np

from boardlab.experiments.analysis.diagnosis import figures
from boardlab.experiments.analysis.diagnosis.examination import Diagnosis
from boardlab.experiments.analysis.diagnosis.panel import Measured
from boardlab.experiments.analysis.diagnosis.tables import (
    comebacks,
    distribution,
    endings,
    quantile,
    share_at,
    wins_from,
)
from boardlab.experiments.reports.findings.finding import FINE, PROBLEM, UNCLEAR, Finding, amount, roughly, share
from boardlab.experiments.text.numbers import listed
from boardlab.sim.game import SHARE_UNIT
from boardlab.sim.probes.probe import STAGES
from boardlab.sim.probes.sums import FIRST, HALF_TIME, SETTLED

#: By stage: how far from an even chance toward certainty a leader must be to be running away.
#: Where every round is a fresh throw for both of two seats, it is at about 0.4 and 0.55.
_RUNAWAY = {3: 0.68, HALF_TIME: 0.8}
_WHEN = {3: "after three tenths of the game", HALF_TIME: "at half time"}
_LED = 0.25  # the least share of games with a leader, for the leader's chances to count
_TOO_MANY = {"at the turn limit": 0.02, "in a draw": 0.5, "in a shared win": 0.5}
_MOSTLY_SETTLED, _FEW_GAMES = 0.75, 30


def description(found: Diagnosis) -> Iterator[Finding]:
    """Yield how long the games are, how they end, and how many of their moves are choices."""
    lengths, unit = distribution(found, "length"), "rounds" if found.look.plan.game.counts_rounds else "moves a seat"
    short, usual, long = (quantile(lengths, part) for part in (0.1, 0.5, 0.9))
    text = f"A game usually takes {usual:,g} {unit}, and four in five take {short:,g} to {long:,g}."
    text = (
        f"{'Every' if len(lengths) == 1 else 'Nearly every'} game takes {usual:,g} {unit}." if short == long else text
    )
    if margins := distribution(found, "margin"):
        close, usual_margin, wide = (amount(quantile(margins, part)) for part in (0.1, 0.5, 0.9))
        text += f" The winner's lead in the score is usually {usual_margin}"
        text += "." if close == wide else f", and in four games of five {close} to {wide}."
    if found.look.traits.shows_forced_moves:
        choices = found.panel.measured(lambda name: figures.real_choices(found.free[name])).value
        text += "" if isnan(choices) else f" {share(choices)} of the moves are real choices, with more than one action."
    typical = int(abs(_first(found, "lengths") - usual).argmin())
    yield Finding("length", FINE, text, 0.1, found.play.free_example(typical), "a game of the usual length")
    yield _endings(found)


def _endings(found: Diagnosis) -> Finding:
    shares = endings(found)
    plain = {name: part for (kind, name), part in shares.items() if not kind}
    faults = [name for name, most in _TOO_MANY.items() if plain.get(name, 0) > most]
    said = [f"{share(plain[name])} {name}" for name in sorted(plain, key=lambda name: name not in faults)]
    text = [f"Of the games, {listed([said[0].replace('% ', '% end ', 1), *said[1:]])}." if said else ""]
    text[0] = text[0] or ("Every game has one winning side." if found.look.rivals else "No game is won.")
    if "at the turn limit" in faults:
        text.append("Nobody wins those. Either the rules allow stalling, or `turn_limit` is too low.")
    for family in list(dict.fromkeys(kind for kind, _ in shares if kind))[:3]:
        ways = {name: share(part) for (kind, name), part in shares.items() if kind == family and part}
        if family != "losses":
            text.append(f'At the end, "{family}" is {listed([f"{name} in {one}" for name, one in ways.items()], 5)}.')
        elif ways:
            text.append(f"{listed([f'{one} are {name}' for name, one in ways.items()])}.")
    weight = max((plain[name] for name in faults), default=0.05)
    if not faults:
        return Finding("endings", FINE, " ".join(text), weight)
    results = _first(found, "results")
    fitting = _first(found, "lengths") if "limit" in faults[0] else (results > 0) & (results < SHARE_UNIT)
    example = found.play.free_example(int(fitting.argmax()))
    return Finding("endings", PROBLEM, " ".join(text), weight, example, f"a game that ends {faults[0]}")


def _first(found: Diagnosis, name: str) -> np.ndarray:
    """Return a figure of each of the main player's first games."""
    tally = found.free[found.panel.main[0]]
    return np.asarray(tally.sums[f"first {name}"][: min(tally.games, FIRST)])


def lead(found: Diagnosis) -> Iterator[Finding]:
    """Yield whether the game is decided early, and who comes back."""
    yield _race(found) if found.look.rivals else _chances(found)
    rows = [row for row in comebacks(found) if row["games"] >= _FEW_GAMES]
    if not rows:
        return
    if found.look.rivals:
        whole = all(margin.is_integer() for margin in distribution(found, "margin"))
        said = [
            f"{share(row['win_rate'])} from {_deficit(row['above'], row['up_to'], whole)} behind" for row in rows[-6:]
        ]
        can = "can still win" if max(row["win_rate"] for row in rows) >= SETTLED else "hardly ever wins"
        text = f"A side that trails in the score at half time {can}. It wins {listed(said)}."
    else:
        worst = rows[0]
        can = "can still be won" if worst["win_rate"] >= SETTLED else "is hardly ever won"
        text = (
            f"A game that looks bad at half time {can}. The {share(worst['games'] / found.pooled.games)} of the games "
            f"that look worst then are won in {share(worst['win_rate'])}."
        )
    example = found.play.free_example(int(own.argmax())) if (own := _first(found, "comebacks")).any() else None
    yield Finding("comebacks", FINE, text, 0.2, example, f"the greatest comeback in the first {len(own)} games")


def _deficit(above: float, most: float, whole: bool) -> str:
    if not whole:
        return f"{above:g} to {most:g}"
    return f"{most:g}" if most <= 2 else f"{above + 1:g} to {most:g}"


def _race(found: Diagnosis) -> Finding:
    even = float(np.mean([one.win_rate for one in found.pooled.seats]))
    seen: dict[tuple[str, int], tuple[Measured, float]] = {
        (who, stage): (wins_from(found, who, stage), even + part * (1 - even))
        for who in ("leader", "favourite")
        for stage, part in _RUNAWAY.items()
        if share_at(found, f"{who} games", stage).value >= _LED
    }
    if not seen:
        blind = "The score shows no leader in the first half of most games, so a runaway leader would not be seen."
        return Finding("runaway leader", UNCLEAR, f"{blind} Let `scores` show the progress.", applies=False)
    rates = {key: figure.rate(len(seen)) for key, (figure, _) in seen.items()}
    away = [key for key in seen if rates[key].low > seen[key][1]]
    is_open = any(rates[key].high > seen[key][1] for key in seen)
    who, stage = key = away[0] if away else max(seen, key=lambda key: rates[key].value - seen[key][1])
    shown = stage if away or is_open or not any(one == HALF_TIME for _, one in seen) else HALF_TIME
    text = ["The game has a runaway leader: it is mostly decided early." if away else "No runaway leader shows."]
    text = ["These games cannot tell whether the leader runs away."] if is_open and not away else text
    if ("leader", shown) in seen:
        text.append(f"Whoever leads in the score {_WHEN[shown]} wins {roughly(seen['leader', shown][0].rate())}.")
    if ("favourite", shown) in seen:
        text.append(
            f"The side that the players themselves see ahead {'then' if len(text) > 1 else _WHEN[shown]} wins "
            f"{roughly(seen['favourite', shown][0].rate())}."
        )
    running_away = share(even + _RUNAWAY[shown] * (1 - even))
    text.append(f"An even chance is {share(even)}, and from {running_away} on it counts as running away.")
    held = [at for at in range(STAGES) if share_at(found, "leader held", at).value >= 0.5]
    text.append(
        f"In half of the games, the winner leads for good from {share(held[0] / STAGES)} of the way on."
        if held
        else "In most games, the winner does not yet lead for good at nine tenths of the way."
    )
    if away:
        example, shows = int(_first(found, f"{who} held").argmax()), "a game in which the early leader is never caught"
        finding = Finding("runaway leader", PROBLEM, " ".join(text), 0.7, found.play.free_example(example), shows)
    else:
        finding = Finding("runaway leader", UNCLEAR if is_open else FINE, " ".join(text), 0.3)
    figure, limit = seen[key]
    dissent = figure.dissent(least=limit) if away else figure.dissent(most=limit)
    return finding.disputed(f"the {who} {_WHEN[stage]} wins", figure, dissent, share)


def _chances(found: Diagnosis) -> Finding:
    rate = found.panel.measured(lambda name: figures.share(found.free[name]))
    settled = share_at(found, "settled", HALF_TIME)
    if not 2 * SETTLED < rate.value < 1 - 2 * SETTLED:
        text = f"The result is seldom in doubt, since these players win {roughly(rate.rate())} of the games."
        return Finding("tension", UNCLEAR, f"{text} Whether that suits the level is for you to say.")
    is_early = settled.rate().low > _MOSTLY_SETTLED
    text = "The game is mostly decided by half time." if is_early else "The game is often still open at half time."
    if is_open := not is_early and settled.rate().high > _MOSTLY_SETTLED:
        text = "These games cannot tell whether the game is decided too early."
    text += f" By then {roughly(settled.rate())} of the games are all but won or lost."
    better, worse = (wins_from(found, who, HALF_TIME).rate() for who in ("leader", "trailer"))
    if not isnan(better.value + worse.value):
        text += (
            f" The chance of winning starts at {share(rate.value)}. Of the games that have gone well until half time, "
            f"{share(better.value)} are won, and of the others {share(worse.value)}."
        )
    example = found.play.free_example(int(_first(found, "settled").argmax())) if is_early else None
    verdict = PROBLEM if is_early else UNCLEAR if is_open else FINE
    finding = Finding("tension", verdict, text, 0.6 if is_early else 0.3, example, "a game that is decided early")
    dissent = settled.dissent(least=_MOSTLY_SETTLED) if is_early else settled.dissent(most=_MOSTLY_SETTLED)
    return finding.disputed("the share that is decided is", settled, dissent, share)
