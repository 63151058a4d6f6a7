"""A diagnosis in sentences, the worst problems first."""

from dataclasses import replace

from boardlab.experiments.analysis.diagnosis.examination import Diagnosis
from boardlab.experiments.analysis.diagnosis.ladder import COMPETENT
from boardlab.experiments.reports.findings import actions, course, sides, skill
from boardlab.experiments.reports.findings.finding import FINE, PROBLEM, UNCLEAR, Finding

_ORDER = {PROBLEM: 0, UNCLEAR: 1, FINE: 2}


def findings_of(found: Diagnosis) -> list[Finding]:
    """Return a cell's findings. A doubt about the players comes before all, and what does not apply after all."""
    first, described = list(skill.doubts(found)), [*course.description(found), *skill.ladder(found)]
    if found.standing == COMPETENT or skill.is_pure_luck(found):  # then any players would find the same course
        judged = [*described, *course.lead(found), *sides.seats(found), *sides.factions(found), *skill.luck(found)]
    else:
        judged = [replace(one, verdict=UNCLEAR) for one in described]
    judged += actions.findings(found) if found.standing == COMPETENT else []
    left_out = [Finding(topic, UNCLEAR, text, applies=False) for topic, text in found.look.traits.left_out]
    return [*first, *sorted(judged, key=lambda one: (not one.applies, _ORDER[one.verdict], -one.weight)), *left_out]
