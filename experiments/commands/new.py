"""A commented study to start from."""

import os
import tomllib
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from pydantic import BaseModel

from boardlab.experiments.commands.examples import copy_example, example_named
from boardlab.experiments.loading import registry
from boardlab.experiments.loading.code import InFile
from boardlab.experiments.storage.manifest import relative
from boardlab.experiments.study.cells import Resolver
from boardlab.experiments.study.game_analyses import analysis
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.study import DEFAULT_GAMES, Study
from boardlab.experiments.study.study_file import read_study
from boardlab.experiments.text.formats import as_workbook
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.layout import paragraph
from boardlab.experiments.text.text_file import replace_file
from boardlab.experiments.text.values import DEFAULT, as_toml, is_sheet, plain
from boardlab.sim.errors import BadInput, RunFailed
from boardlab.sim.readers.files import shown
from boardlab.sim.turn.sheet import Sheet


def new(
    name: str | PathLike[str],
    game: str | None = None,
    *,
    log: bool = False,
    deck: bool = False,
    example: str | None = None,
) -> Path:
    """Write the study `name`.toml, with every setting of the game explained, and return its path.

    With `log`, it is a blank playtest log, and with `deck` the game's stand-in deck. Those are workbooks
    if `name` ends in .xlsx, and else as CSV. With `example`, it is that example's study, and beside it are its rules
    in `name`.py and any cards in `name`-cards.csv. No file is ever overwritten.
    """
    if example is not None:
        for option, given in (("--game", game), ("--log", log), ("--deck", deck)):
            if given:
                raise BadInput.at(f"--example and {option}", "each names what to write.", "Give one of them.")
        return copy_example(example, name).study
    if game and game not in registry.games() and (meant := example_named(game)):
        raise BadInput.at(f"--game {game}", "is an example, and no installed game.", f"Use --example {meant}.")
    game, path = game or registry.flagship(), Path(name).expanduser()
    if log and deck:
        raise BadInput.at("--log and --deck", "each names what to write.", "Give one of them.")
    if not path.name:
        raise BadInput.at(str(name), "is no name for a file.", "Give one, such as my-study.")
    ending = ".toml"
    if log or deck:
        ending = ".xlsx" if path.suffix.lower() == ".xlsx" else ".csv"
        table = _blank_log(game) if log else _stand_in(game)
        content = as_workbook(table.read_text("utf-8")) if ending == ".xlsx" else table.read_bytes()
    else:
        content = ("\n".join(_lines(game, path.absolute().parent)) + "\n").encode()
    path = path if path.suffix.lower() == ending else path.with_name(path.name + ending)
    if os.path.lexists(path):
        raise BadInput.at(shown(path), "exists already.", "Choose another name.")
    try:
        replace_file(path, content)
    except RunFailed as error:  # nothing was played
        raise BadInput.at(error.place, error.cause, "Choose another name, or free some space.") from None
    return path


def deck_option(name: str | None) -> str:
    """Return the words after `boardlab sweep` that play a deck of this game, up to the = before the file's name."""
    name = name or registry.flagship()
    return f"{name} --set {Resolver(Given(name, '--game', Path.cwd())).game.file_settings[0]}"


def _blank_log(name: str) -> Path:
    return Path(analysis("calibrate", Plan(Study({"game": name})), "no playtest log").logs["blank"])


def _stand_in(name: str) -> Path:
    game = Resolver(Given(name, "--game", Path.cwd())).game
    if game.stand_in is None:
        raise BadInput.at("--deck", f"{game.title} has no deck to write.", "Name another game with --game.")
    return game.stand_in


def _lines(name: str, folder: Path) -> Iterator[str]:
    resolver = Resolver(Given(name, "--game", Path.cwd()))
    game = resolver.game
    yield f"# A study of {game.title}. Run it with `boardlab sweep` and this file's name."
    yield "# Lines that begin with ## explain. Take the # off a setting to use it."
    if isinstance(resolver.code, InFile):  # a study's paths start from its own folder
        name = f"{relative(resolver.code.path, folder.resolve())}:{resolver.code.name}"
    yield f"game = {as_toml(name)}\ngames = {DEFAULT_GAMES:_}  # for each cell\nseed = 1"
    yield "\n[rules]"
    yield from _settings(game.settings, "", folder)
    if "players" in game.settings.model_fields:
        yield _comment(
            "Rules for one player count are written by_players = { 3 = { KEY = VALUE } }, here or in a case."
        )
    yield "\n[agents]"
    for role, declared in game.roles.items():
        if declared.follows:
            continue
        yield _comment(f"{declared.about}: {', '.join(registry.agents(game.agent_family(role)))}, or file.py:Name")
        yield f"{role}.kind = {as_toml(declared.default)}"
        yield from _settings(resolver.kind(role).settings, f"{role}.", folder)
    yield "\n[sweep]"
    yield _comment('Every combination is a cell. A key is a rule, a role or "role.setting".')
    if bundled := registry.studies().get(name):
        for key, values in list(read_study(bundled).content.get("sweep", {}).items())[:1]:
            yield f"{key} = {as_toml(values)}"
    yield "\n" + _comment("Named proposals, each of which may change several settings. They are one more axis.")
    yield '# [[case]]\n# name = "as it is"\n# [[case]]\n# name = "my proposal"'
    yield "\n" + _comment("Bands for `boardlab check`. With --update it writes them around today's win rates.")
    yield "# [[band]]\n# low = 0.3\n# high = 0.9"


def _settings(model: type[BaseModel], prefix: str, folder: Path) -> Iterator[str]:
    for name, field in model.model_fields.items():
        value = field.examples[0] if field.examples else field.default
        if field.description:
            yield _comment(field.description)
        if field.is_required() and not field.examples:
            yield _comment(f"{prefix}{name} has no default, so give it a value here.")
        elif is_sheet(value):
            yield from _sheet(prefix + name, value, folder)
        else:
            yield f"# {prefix}{name} = {_written(value)}"


def _sheet(key: str, sheet: Sheet, folder: Path) -> Iterator[str]:
    yield _comment(f'A CSV file or a workbook. One cell is set or swept as "{key}.ROW.COLUMN".')
    yield f"# {key} = {as_toml(relative(sheet.path.resolve(), folder.resolve()))}"


def _written(value: object) -> str:
    """Return a default as TOML. For one that TOML cannot hold, such as None, it is the word for any default."""
    try:
        if plain(value) == tomllib.loads(f"value = {as_toml(value)}")["value"]:
            return as_toml(value)
    except (TypeError, ValueError):
        pass
    return as_toml(DEFAULT)


def _comment(text: str) -> str:
    return paragraph(text, 100, "## ", "## ")
