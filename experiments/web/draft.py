"""A designer's changes to one game, and the studies that they stand for."""

from dataclasses import asdict, dataclass, field
from itertools import product
from math import prod
from typing import Any

from boardlab.experiments.analysis.reference import PRINTED, PROPOSED
from boardlab.experiments.commands.describe import Description, Start
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.text.values import label
from boardlab.experiments.web.store import digest
from boardlab.sim.errors import BadInput

MOST_CASES = 50
Study = dict[str, Any]


@dataclass
class Draft:
    """What the forms hold. A key is in `changed` or in `swept`, or else it is as printed."""

    opened: str  # the digest of the study that it began with
    games: Any
    seed: Any
    counts: list[Any]
    changed: dict[str, Any] = field(default_factory=dict)
    swept: dict[str, list[Any]] = field(default_factory=dict)
    answers: dict[str, Any] = field(default_factory=dict)  # in the other pages' forms

    @classmethod
    def of(cls, start: Start) -> "Draft":
        """Return the draft with which a game or a study opens."""
        return cls(opening(start), start.games, start.seed, [*start.counts], {**start.proposed}, {**start.swept})

    def reset(self, key: str) -> None:
        """Put a key back to printed, with its parts: a role's settings, or a sheet's cells."""
        for values in (self.changed, self.swept):
            for other in [other for other in values if f"{other}.".startswith(f"{key}.")]:
                del values[other]

    def in_words(self) -> str:
        """Name the changes, or return "" if there are none."""
        swept = (f"{key} = {' or '.join(map(label, values))}" for key, values in self.swept.items())
        return "; ".join([*(f"{key} = {label(value)}" for key, value in self.changed.items()), *swept])


def opening(start: Start) -> str:
    """Return the digest of the values that a draft takes from its study."""
    return digest([value for name, value in asdict(start).items() if name not in ("printed", "fitted", "own_rules")])


def flat_study(about: Description, draft: Draft, counts: list[Any], with_sweeps: bool = True) -> Study:
    """Return the study of the changed game, at these player counts."""
    return _study(about, draft, counts, draft.changed, draft.swept if with_sweeps else {})


def comparison(about: Description, draft: Draft) -> Study:
    """Return the study that sets the changed rules beside the printed ones. Changed agents play in both."""
    changed, swept = _rules_of(about, draft.changed), _rules_of(about, draft.swept)
    agents = {key: value for key, value in draft.changed.items() if key not in changed}
    study = _study(
        about, draft, draft.counts, agents, {key: one for key, one in draft.swept.items() if key not in swept}
    )
    if (size := prod(map(len, swept.values()))) > MOST_CASES:
        cause = f"the values to try make {size:,} sets of rules, and the chart takes {MOST_CASES}."
        raise BadInput.at(f"the study, {list(swept)[-1]}", cause, "Try fewer, or let tune search them under Ask.")
    if changed or swept:
        study["case"] = [{"name": PRINTED}]
        for values in product(*swept.values()):
            own = dict(zip(swept, values, strict=True))
            name = ", ".join(f"{key}={label(value)}" for key, value in own.items())
            name = f"{name} and the other changes" if name and changed else name or PROPOSED
            if all(name != case["name"] for case in study["case"]):
                study["case"].append({"name": name} | changed | own)
    return study


def _rules_of(about: Description, values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key.partition(".")[0] not in about.roles}


def _study(
    about: Description, draft: Draft, counts: list[Any], changed: dict[str, Any], swept: dict[str, list[Any]]
) -> Study:
    # The printed agent's settings go with it when another takes its role.
    replaced = about.roles.keys() & {*changed, *swept}
    printed = {key: one for key, one in about.start.printed.items() if key.partition(".")[0] not in replaced}
    fixed = {key: value for key, value in (printed | changed).items() if key not in swept}
    rules = _rules_of(about, fixed)
    return {
        "game": about.start.game,
        "games": draft.games,
        "seed": draft.seed,
        "rules": rules,
        "agents": {key: value for key, value in fixed.items() if key not in rules},
        "sweep": ({PLAYERS: counts} if about.players else {}) | swept,
    } | ({"fitted": about.start.fitted} if about.start.fitted else {})
