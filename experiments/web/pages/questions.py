"""The questions that can be asked of a game: each one's form, and the call that its answers stand for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from boardlab.experiments.commands.calibrate import SAMPLE
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.web.calls import Call
from boardlab.experiments.web.contents import Contents
from boardlab.experiments.web.draft import Study, flat_study
from boardlab.experiments.web.pages.frame import Game
from boardlab.experiments.web.typed_values import as_typed, read_count, read_value, read_values
from boardlab.experiments.web.workspace import RUNS
from boardlab.sim.errors import BadInput

Answers = Mapping[str, Any]
_MOST_SUGGESTIONS = 2_000


@dataclass(frozen=True)
class Entry:
    """A form's field. Its `usual` value says what it is: a text or one choice, a list of choices, or a tick box."""

    key: str  # the option that an error names
    title: str
    usual: str | list[str] | bool = ""
    about: str = ""
    choices: list[str] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Question:
    """A command as a form. `lacks` says why this game cannot be asked, and is empty if it can."""

    command: str
    title: str
    about: str
    entries: list[Entry]
    #: From the answers and the study, which it may add to.
    options: Callable[[Answers, Study], dict[str, Any]]
    lacks: str = ""


def questions(game: Game) -> list[Question]:
    """Return every question's form for a game."""
    return [make(game) for make in (_impact, _tune, _tournament, _diagnose, _price, _calibrate)]


def call_for(game: Game, question: Question, answers: Answers, name: str) -> Call:
    """Return the call that asks a question, with its run and any study that it writes under this name."""
    counts = read_values(answers[PLAYERS], f"--{PLAYERS}") if PLAYERS in answers else game.draft.counts
    study = flat_study(game.about, game.draft, counts)
    options = question.options(answers, study)
    if answers["games"].strip():
        options["games"] = read_count(answers["games"], "--games")
    written = f"{name}.toml" if question.command in ("tune", "calibrate") else ""
    arguments = [answers["log"] if question.command == "calibrate" else study]
    return Call(
        question.command, f"{RUNS}/{name}", arguments, options | ({"write": written} if written else {}), written
    )


def _sizes(game: Game, every_count: bool, by_length: bool = False) -> list[Entry]:
    counts = game.draft.counts if every_count else [game.usual_count]
    left_out = "as many as the game's length allows" if by_length else "as many as under Explore"
    games = Entry("games", "Games for each figure", about=f"Left empty, {left_out}.")
    return [Entry(PLAYERS, "Player counts", ", ".join(map(as_typed, counts))), games] if game.about.players else [games]


def _keys(game: Game, numbers_only: bool) -> list[str]:
    about = game.about
    rules = [one.key for one in about.rules if not numbers_only or one.kind in ("whole", "number")]
    cells = [
        f"{key}.{row}.{column}"
        for key, sheet in about.sheets.items()
        for row, own in sheet.items()
        for column, value in own.items()
        if type(value) in (int, float)
    ]
    return [*rules, *cells[:_MOST_SUGGESTIONS]]


def _needed(answers: Answers, key: str, fix: str) -> str:
    if not (typed := str(answers[key] or "").strip()):
        raise BadInput.at(f"--{key}", "This is empty.", fix)
    return typed


def _impact(game: Game) -> Question:
    kinds = {kind: names for kind, names in game.about.components.items() if names}
    entries = [Entry("of", "Kind of component", next(iter(kinds)), choices=list(kinds))] if len(kinds) > 1 else []
    names = list(dict.fromkeys(name for own in kinds.values() for name in own))
    entries.append(Entry("only", "Only these", [], "Left empty, all are measured.", names))

    def options(answers: Answers, study: Study) -> dict[str, Any]:
        return {"of": answers.get("of"), "only": answers["only"]}

    about = "Each tile or card is put into play by itself, and the win rate is set against that without it."
    lacks = "" if kinds else "This game declares no `components` to measure."
    sizes = _sizes(game, not game.about.competitive)
    return Question("impact", "What is each tile or card worth?", about, [*entries, *sizes], options, lacks)


def _tune(game: Game) -> Question:
    several = len(game.draft.counts) > 1
    target = "fair" if game.about.competitive else "even" if several else "60%"
    aims = "A win rate such as 60%; even, for the same at all player counts; or fair, for an equal share for each seat."
    entries = [
        Entry("target", "Target", target, aims),
        Entry(
            "key",
            "Setting to search",
            "",
            "Settings with several values under Explore are searched too.",
            _keys(game, False),
        ),
        Entry("values", "Values to try", "", "Separate them by commas, as in 2, 3, 4 or [3,3,3], [3,4,4]."),
        Entry("each", "Let each player count have its own value", False),
    ]

    def options(answers: Answers, study: Study) -> dict[str, Any]:
        if answers["key"] or not study["sweep"].keys() - {PLAYERS}:
            key = _needed(answers, "key", "Choose the setting whose values are tried.")
            study["rules"].pop(key, None)
            study["sweep"][key] = read_values(_needed(answers, "values", "Give at least two values."), "--values")
        across = [PLAYERS] if len(study["sweep"].get(PLAYERS, ())) > 1 else []
        aim = read_value(_needed(answers, "target", aims), "--target")
        return {"target": aim, "across": across, "each": answers["each"] and bool(across)}

    about = (
        "The values are tried against each other, and the best are written as a study that you can open. "
        "In that study your other changes count as today's rules, and only a homemade tile is part of the proposal."
    )
    sizes = _sizes(game, not game.about.competitive)
    return Question("tune", "Which settings hit my target?", about, [*entries, *sizes], options)


def _tournament(game: Game) -> Question:
    role = next(one for one in game.about.agents if one.key in game.about.roles)
    agents = [*role.choices, *Contents(game.bench.workspace).classes(game.about.roles[role.key])]
    has_factions = game.about.has_factions
    usual = [] if has_factions else list(dict.fromkeys([role.usual, "random"]))
    entry = Entry(
        "agents", "Agents that enter", usual, "Left empty, the factions enter." if has_factions else "", agents
    )

    def options(answers: Answers, study: Study) -> dict[str, Any]:
        return {"agents": answers["agents"] or (None if has_factions else [])}

    about = "Each plays against each other one, with the seats rotated."
    lacks = "" if game.about.competitive else "In this game all win or lose together, so nobody can be ranked."
    entries = [entry, *_sizes(game, False)]
    return Question("tournament", "Which faction or agent is the strongest?", about, entries, options, lacks)


def _diagnose(game: Game) -> Question:
    about = (
        "It looks for unfair seats, actions that are a must or are never used, runaway leaders and too much luck. "
        "For a game of your own, players first teach themselves the game, which takes some minutes."
    )
    return Question("diagnose", "What is wrong with the game?", about, _sizes(game, False, True), lambda *_: {})


def _price(game: Game) -> Question:
    cards = [row for sheet in game.about.sheets.values() for row in sheet][:_MOST_SUGGESTIONS]
    entries = [
        Entry("action", "Card or action", "", "Its name, as a diagnosis lists it.", suggestions=cards),
        Entry("key", "Number to vary", "", "Such as that card's cost.", _keys(game, True)),
        Entry("setting", "Lowest and highest value", "", "As in 3, 9."),
    ]

    def options(answers: Answers, study: Study) -> dict[str, Any]:
        action, key = _needed(answers, "action", "Name one."), _needed(answers, "key", "Choose one.")
        for part in ("rules", "sweep"):
            study[part].pop(key, None)
        return {"action": action, "setting": f"{key}={_needed(answers, 'setting', 'Give two numbers.')}"}

    about = "It finds the values at which the card is neither a must nor never taken. That takes some minutes."
    lacks = "" if entries[1].choices else "This game has no number to vary."
    return Question(
        "price", "What should this card cost?", about, [*entries, *_sizes(game, False, True)], options, lacks
    )


def _calibrate(game: Game) -> Question:
    workspace = game.bench.workspace
    logs = [SAMPLE, *Contents(workspace).tables]
    about = 'Upload a log under Cards and tiles, or make one under Play. The log "sample" is a simulated one.'
    entries = [Entry("log", "Playtest log", SAMPLE, about, logs), _sizes(game, True)[-1]]

    def options(answers: Answers, study: Study) -> dict[str, Any]:
        beside = f"{_needed(answers, 'log', 'Choose one.').rpartition('.')[0]}.toml"
        return {"study": beside if answers["log"] != SAMPLE and workspace.path(beside).is_file() else study}

    about = (
        "It fits the programmed players to real rounds, and writes a study with them. If a study of the log's name "
        "lies beside it, as after Play, the fit is made under that study's rules."
    )
    lacks = "" if "calibrate" in game.about.analyses else "This game has no playtest log to fit its agents to."
    return Question("calibrate", "Which agent plays like my testers?", about, entries, options, lacks)
