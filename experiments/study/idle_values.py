"""Warnings about a study's values that change nothing, or that do not hold where their author may think."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from boardlab.experiments.study.by_players import PLAYERS, is_by_players
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.text.values import label

if TYPE_CHECKING:
    from boardlab.experiments.study.plan import Plan


def idle_values(plan: "Plan") -> list[str]:
    """Return the warnings on the plan's axes, its fixed values and its rules by player count."""
    return [*_idle_axes(plan), *_overruled(plan), *_idle_counts(plan)]


def _idle_axes(plan: "Plan") -> Iterator[str]:
    if all(len(axis) == 1 for axis in plan.axes.values()):
        return
    idle = [
        plan.game.idle_keys(match.setup, {role: kind.agent for role, kind in cell.kinds.items()})
        for match, cell in plan.matches.items()
    ]
    numbers = {match: number for number, match in enumerate(plan.matches)}
    played = [(cell.position, numbers[cell.match]) for cell in plan.cells]
    for place, (key, axis) in enumerate(plan.axes.items()):
        owner = key.partition(".")[0]
        lines = {(position[:place], position[place + 1 :], number) for position, number in played}
        if key == SEAT and plan.game.competitive:
            continue
        if len(axis) > 1 and len(lines) == len({line[:2] for line in lines}):
            yield f"{axis[0].place}: changes nothing, since all its values give the same game."
        elif len(axis) > 1 and all(owner in reasons for reasons in idle):
            yield f"{axis[0].place}: cannot change the win rate, since {idle[0][owner]}."


def _idle_counts(plan: "Plan") -> Iterator[str]:
    """Yield a warning for rules by player count that reach no cell, or that overrule a `--set`."""
    if not (rules := plan.resolver.count_rules):
        return
    written = [(key, given) for key, given in plan.written_values() if is_by_players(key)]
    entries = [entry for key, given in written for entry in rules.entries(key, given)]
    in_force = [entry for entry in entries if id(entry[2]) in plan.resolver.applied]
    if entries and not in_force and PLAYERS not in (text.partition("=")[0] for _, text in plan.study.options):
        why = "every cell has another player count, or its own value"
        yield f"{entries[0][2].place}: changes nothing, since {why}."
    elif swept := [(count, rule, own) for count, rule, own in entries if len(plan.axes.get(rule, ())) > 1]:
        count, rule, own = swept[0]
        yield f"{own.place}: does not hold, since the swept values of {rule} are played with {count} players too."
    for count, rule, _ in in_force:
        if (given := plan.study.fixed.get(rule)) and given.place.startswith("--set"):
            yield f"{given.place}: does not hold with {count} players, who have their own {rule} in by_players."


def _overruled(plan: "Plan") -> Iterator[str]:
    for key, given in plan.study.fixed.items():
        role = key.partition(".")[0]
        if role in plan.game.roles and not any(role in cell.kinds for cell in plan.cells):
            yield f"{given.place}: changes nothing, since no cell has a {role}."
            continue
        if not given.place.startswith("--set") or (plan.resolver.count_rules and is_by_players(key)):
            continue
        played = (label(case.value) for case in plan.axes.get("case", ()))
        if id(given) not in plan.resolver.applied:
            yield f"{given.place}: changes nothing, since every cell has its own {key} or takes none."
        elif own := [name for name in played if key in plan.study.cases[name]]:
            yield f'{given.place}: does not hold in the case "{own[0]}", which has its own {key}.'
