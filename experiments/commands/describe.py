"""A game or a study as a form needs it: each setting with its kind, its range, its help and its usual value."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from boardlab.experiments.analysis.reference import PRINTED, PROPOSED, own_rules, reference_cell
from boardlab.experiments.commands.listing import summary
from boardlab.experiments.loading import registry
from boardlab.experiments.loading.code import Installed
from boardlab.experiments.running.run_record import RunRecord
from boardlab.experiments.storage.manifest import relative
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.study.cells import Layer, Resolver
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study import Study
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.numbers import listed
from boardlab.experiments.text.values import DEFAULT, is_sheet, plain
from boardlab.sim.errors import BadInput
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.turn_based import TurnBased

#: For a game that comes without a study, and whose speed is therefore not known.
OWN_GAMES = 2_000
_MOST_COUNTS = 6


@dataclass(frozen=True)
class Setting:
    """One key of a study. A "value" is a list, a table or anything else that is written as on the command line."""

    key: str
    kind: Literal["choice", "whole", "number", "text", "file", "value"] = "value"
    usual: Any = DEFAULT
    about: str = ""
    choices: list[Any] = field(default_factory=list)
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Start:
    """What a study says, as plain data, with paths that start from the working folder."""

    game: str
    games: int = OWN_GAMES
    seed: int = 1
    counts: list[Any] = field(default_factory=list)  # of players; none in a game without that setting
    printed: dict[str, Any] = field(default_factory=dict)  # the rules and agents that every case shares
    proposed: dict[str, Any] = field(default_factory=dict)
    swept: dict[str, list[Any]] = field(default_factory=dict)
    fitted: dict[str, Any] = field(default_factory=dict)
    own_rules: list[str] = field(default_factory=list)  # by which `printed` is not the game as it is
    left_out: str = ""  # a sentence on what the study has besides


@dataclass(frozen=True)
class Description:
    """A game's settings and abilities. It holds none of the game's objects, so it can leave the process."""

    title: str
    about: str
    start: Start
    rules: list[Setting]
    agents: list[Setting]  # each role, and then the settings of the agents that are chosen for it
    roles: dict[str, list[str]]  # each with the names of the classes that an agent for it may derive from
    players: Setting | None
    seats: int  # of the usual game; 0 if it has none
    competitive: bool
    has_factions: bool
    has_teams: bool
    is_turn_game: bool
    analyses: dict[str, str]  # the game's own, as `module:Name`
    components: dict[str, list[str]]  # by their kind
    sheets: dict[str, dict[str, dict[str, Any]]]  # by setting, row and column


def describe(source: str, values: Mapping[str, Any]) -> Description:
    """Describe a game or a study file. `values` may choose other agents or sheets, which are then described."""
    study = Study(source)
    resolver = Resolver(study.game)
    game, start = resolver.game, _start(study, resolver)
    values = start.printed | dict(values)
    rules = {one.key: one for one in _settings(game.settings, "", start.printed)}
    rules |= {key: replace(rules[key], kind="file") for key in (*game.file_settings, *game.sheet_settings)}
    players = rules.pop(PLAYERS, None)
    seats, components = 0, {}
    with suppress(BadInput):  # the run will say what is wrong, and the form is needed to mend it
        cell = resolver.cell((), [_layer({key: one for key, one in values.items() if key.partition(".")[0] in rules})])
        seats = cell.seats
        components = {kind: list(one.names) for kind, one in game.component_kinds(cell.rules).items()}
    if players and not start.counts:
        start = replace(start, counts=_counts(players))
    most_seats = max([seats, *(count for count in start.counts if type(count) is int)])
    own = f"{game.name}." if isinstance(resolver.code, Installed) else ":"
    return Description(
        game.title,
        summary(type(game)),
        start,
        list(rules.values()),
        list(_agents(resolver, start.printed, values, most_seats)),
        {name: _agent_classes(resolver, name) for name in game.roles},
        players,
        seats,
        game.competitive,
        game.has_factions,
        isinstance(game, TurnBased) and further_methods(game.state).team_of,
        isinstance(game, TurnBased),
        {name.removeprefix(own): target for name, target in registry.analyses().items() if name.startswith(own)},
        components,
        dict(_sheets(resolver, values)),
    )


def _start(study: Study, resolver: Resolver) -> Start:
    if study.document.file is None:  # a game, of whose bundled study only the size and the player counts are taken
        counts = [given.value for given in study.axes.get(PLAYERS, ())]
        games = study.games if "games" in study.document.content else OWN_GAMES
        return Start(str(study.game.value), games, study.seed, counts)
    plan = Plan(study)
    study, record = plan.study, RunRecord(plan, Path.cwd())

    def stored(layer: Layer) -> dict[str, Any]:
        """Return a layer's values as plain data."""
        return {key: record.stored(key, given) for key, given in layer.items()}

    cases = {name: stored(case) for name, case in study.cases.items()}
    before, fixed = cases.pop(PRINTED if PRINTED in cases else next(iter(cases), ""), {}), stored(study.fixed)
    after = cases.pop(PROPOSED if PROPOSED in cases else next(iter(cases), ""), before)
    proposed = {key: fixed.get(key, DEFAULT) for key in before} | after
    printed = fixed | before
    swept = {key: [record.stored(key, given) for given in axis] for key, axis in study.axes.items()}
    count = printed.pop(PLAYERS, None)
    return Start(
        record.stored("game", study.game),
        study.games,
        study.seed,
        swept.pop(PLAYERS, [] if count is None else [count]),
        {key: value for key, value in printed.items() if not (key == SEAT and resolver.game.competitive)},
        {key: value for key, value in proposed.items() if value != printed.get(key, DEFAULT)},
        {key: axis for key, axis in swept.items() if key != "case" and not (key == SEAT and resolver.game.competitive)},
        dict(study.fitted or {}),
        [rule for rule in own_rules(plan, [reference_cell(plan)]) if rule.partition("=")[0] not in swept],
        f"Two cases of the study are open here. Left out: {listed(list(cases))}." if cases else "",
    )


def _counts(players: Setting) -> list[Any]:
    """Return the player counts that a game declares, or else its usual one."""
    if players.low is not None and players.high is not None and players.high - players.low < _MOST_COUNTS:
        return list(range(int(players.low), int(players.high) + 1))
    return players.choices[:_MOST_COUNTS] or [players.usual]


def _layer(values: Mapping[str, Any]) -> Layer:
    return {key: Given(value, key, Path.cwd()) for key, value in values.items()}


def _settings(model: type[BaseModel], prefix: str, usual: Mapping[str, Any]) -> Iterator[Setting]:
    for name, declared in model.model_fields.items():
        key, types = prefix + name, [one for one in _members(declared.annotation) if one is not NoneType]
        setting = Setting(key, "value", usual.get(key, _default(declared)), declared.description or "")
        if types and all(one is bool or get_origin(one) is Literal for one in types):
            choices = [choice for one in types for choice in (get_args(one) or (True, False))]
            setting = replace(setting, kind="choice", choices=choices)
        elif types and all(one in (int, float) for one in types):
            low, high = (_bound(declared, end) for end in ("ge", "le"))
            setting = replace(setting, kind="number" if float in types else "whole", low=low, high=high)
        elif types == [str]:
            setting = replace(setting, kind="text")
        yield setting


def _members(annotation: Any) -> Iterator[Any]:
    """Yield the types of a union, without what they are annotated with."""
    if get_origin(annotation) is Annotated:
        yield from _members(get_args(annotation)[0])
    elif get_origin(annotation) in (Union, UnionType):
        yield from (member for one in get_args(annotation) for member in _members(one))
    else:
        yield annotation


def _bound(declared: FieldInfo, end: str) -> float | None:
    return next((getattr(one, end) for one in declared.metadata if hasattr(one, end)), None)


def _default(declared: FieldInfo) -> Any:
    """Return a default as plain data, or the word that stands for any default."""
    default = declared.default
    if is_sheet(default):
        return relative(default.path.resolve(), Path.cwd())
    with suppress(TypeError, ValueError):
        return DEFAULT if default is None else json.loads(json.dumps(plain(default)))
    return DEFAULT


def _agents(resolver: Resolver, printed: Mapping[str, Any], values: Mapping[str, Any], seats: int) -> Iterator[Setting]:
    game = resolver.game
    followers = [name for name, role in game.roles.items() if role.follows]
    for name, role in game.roles.items():
        if name in followers[seats:]:
            continue
        table = printed.get(name, role.default or DEFAULT)
        table = table if isinstance(table, dict) else {"kind": table}
        yield Setting(name, "choice", table["kind"], role.about, list(registry.agents(game.agent_family(name))))
        chosen, settings = values.get(name, table["kind"]), dict[str, Setting]()
        for one in chosen if isinstance(chosen, list) else [chosen]:
            usual = {f"{name}.{key}": value for key, value in table.items()} | dict(printed)
            with suppress(BadInput):
                kind = resolver.kind(name, Given(one, name, Path.cwd()))
                own = _settings(kind.settings, f"{name}.", usual if kind.name == table["kind"] else {})
                settings |= {setting.key: setting for setting in own}
        yield from settings.values()


def _agent_classes(resolver: Resolver, role: str) -> list[str]:
    targets = [resolver.game.roles[role].base, *registry.agents(resolver.game.agent_family(role)).values()]
    return [target.rpartition(":")[2] for target in targets]


def _sheets(resolver: Resolver, values: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, dict[str, Any]]]]:
    """Yield each sheet's cells as its file has them."""
    files = {key: values[key] for key in resolver.game.sheet_settings if values.get(key, DEFAULT) != DEFAULT}
    with suppress(BadInput):
        for key, given in resolver.sheets.filled_in(_layer(files)).items():
            sheet = given.value
            yield key, {name: {column: card[column] for column in sheet.columns[1:]} for name, card in sheet.items()}
