"""Findings on the players, and on luck and skill."""

from collections.abc import Iterator
from itertools import pairwise
from math import isnan

from boardlab.experiments.analysis.diagnosis.examination import Diagnosis
from boardlab.experiments.analysis.diagnosis.ladder import ALL_ALIKE, COMPETENT, LUCKY, RANDOM, Result
from boardlab.experiments.analysis.diagnosis.panel import Measured
from boardlab.experiments.reports.findings.finding import FINE, PROBLEM, UNCLEAR, Finding, roughly, share
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.text.numbers import capitalized, listed

_NEARLY_ALWAYS = 0.95


def _met(found: Diagnosis, result: Result) -> str:
    """Return a clause on one meeting."""
    own, other = roughly(result.rate.estimate(1, 0, 1)), share(result.opponent_rate.value)
    agent, opponent = (name if name != RANDOM else "random play" for name in (result.agent, result.opponent))
    if not found.look.rivals:
        return f"{agent} wins {own}, and {opponent} {other}"
    if found.look.cell.seats == 2:
        return f"{agent} wins {own} against {opponent}, which wins {other}"
    return f"{agent} wins {own} against {found.look.cell.seats - 1} seats of {opponent}, which win {other} each"


def _margins(found: Diagnosis) -> Measured:
    results = {name: found.ladder.results[name, RANDOM] for name in found.panel.equals}
    return Measured({name: one.rate - one.opponent_rate for name, one in results.items()}, {})


def is_pure_luck(found: Diagnosis) -> bool:
    """Return whether no player beats random play, and the games are enough to show that."""
    return found.standing == ALL_ALIKE and _margins(found).figure.estimate().high < LUCKY


def doubts(found: Diagnosis) -> Iterator[Finding]:
    """Yield the finding that must come first, if the players cannot be trusted or others are stronger."""
    ladder, learned = found.ladder, found.panel.learned
    with_random = capitalized(
        _met(found, min((ladder.results[one, RANDOM] for one in found.panel.equals), key=lambda one: one.margin.value))
    )
    betters = ladder.betters(tuple(found.look.traits.above))
    beaten = f" {capitalized(_met(found, ladder.between(betters[-1], ladder.main)))}." if betters else ""
    fix = (
        "Leave the agent out of the study, or add --set all=learned."
        if found.look.traits.agent
        else "Try a stronger one."
    )
    if learned:
        fix = "Check that `observe` gives all that a choice depends on, or train for longer with --set all.training=N."
    example = found.play.free_example(0), "one of their games"
    if is_pure_luck(found):
        is_easy = not found.look.rivals and ladder.results[ladder.main, RANDOM].opponent_rate.value > _NEARLY_ALWAYS
        looks = "too easy for choices to matter" if is_easy else "like pure luck"
        text = (
            f"No player does clearly better than random play, so the game looks {looks}. {with_random}. If people can "
            "do better, then none of these players is competent. Either way, no action is judged."
        )
        yield Finding("luck", PROBLEM, text, 1, *example)
    elif found.standing == ALL_ALIKE:
        text = f"No player is shown to be competent, so nothing is judged. {with_random}."
        yield Finding(
            "players",
            UNCLEAR,
            f"{text} The game may be pure luck, or --games {4 * found.games} may show skill.",
            1,
            *example,
        )
    elif found.standing != COMPETENT:
        easier = "" if found.look.rivals else " Easier rules may help too."
        text = f"The players are not competent at this game, so nothing is judged. {with_random}.{beaten} {fix}{easier}"
        yield Finding("players", UNCLEAR, text, 1, *example)
    elif betters:
        text = f"The findings below hold for {ladder.main}, which is a weak player here.{beaten} {fix}"
        yield Finding("players", UNCLEAR, text, 1, depends=True)


def ladder(found: Diagnosis) -> Iterator[Finding]:
    """Yield the ladder of players, with how many of its steps are clear."""
    ladder, order = found.ladder, found.ladder.order
    steps = [ladder.between(upper, lower) for lower, upper in pairwise(order)]
    if clear := [one for one in steps if one.is_ahead]:
        text = f"Better players win more often. From the weakest up, those tried are {listed(order)}. "
        text += "Not all of them clearly beat the one before. " if len(clear) < len(steps) else ""
        text += " ".join(f"{capitalized(_met(found, one))}." for one in clear)
        yield Finding("skill", FINE, text, 0.35)


def luck(found: Diagnosis) -> Iterator[Finding]:
    """Yield how much skill shows, and how much of the result the deal decides."""
    deal, dealt = Estimate(*(max(one, 0) for one in found.deal.rate())), ""
    if not isnan(deal.value):
        dealt = f" Between equally good players, the deal alone decides {roughly(deal)} of the result."
        dealt += " That is the luck of the set-up, without any dice or shuffles after it."
    if found.standing != COMPETENT:
        yield from [Finding("deal", FINE, dealt.strip(), 0.4)] if dealt else []
        return
    margins, result = _margins(found), found.ladder.results[found.ladder.main, RANDOM]
    margin, met = margins.figure.estimate(), f"{capitalized(_met(found, result))}.{dealt}"
    is_saturated = not found.look.rivals and result.opponent_rate.value > 1 - LUCKY
    if margin.low > LUCKY:
        finding, dissent = Finding("luck", FINE, f"Skill matters. {met}", 0.4), margins.dissent(least=LUCKY)
    elif is_saturated or found.ladder.betters() or margin.high >= LUCKY:
        finding, dissent = Finding("luck", UNCLEAR, f"Skill matters somewhat. {met}", 0.4), []
    else:
        text = f"The game is mostly luck for these players: skill adds little. {met}"
        finding = Finding("luck", PROBLEM, text, 0.6, found.play.free_example(0), "an ordinary game")
        dissent = margins.dissent(most=LUCKY)
    yield finding.disputed("the edge over random play is", margins, dissent, share)
