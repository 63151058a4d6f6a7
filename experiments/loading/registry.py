"""What is installed: games, agents and bundled studies, all found through entry points and loaded late."""

from functools import cache
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path


@cache
def _group(name: str) -> dict[str, str]:
    return {point.name: point.value for point in entry_points(group=f"boardlab.{name}")}


def games() -> dict[str, str]:
    """Each game's class, as `module:Name`."""
    return _group("games")


def agents(family: str) -> dict[str, str]:
    """The classes of the agents that are registered as `family.name`, by name. A family is mostly `game.role`."""
    prefix = f"{family}."
    return {name.removeprefix(prefix): target for name, target in _group("agents").items() if name.startswith(prefix)}


def studies() -> dict[str, Path]:
    folders = (Path(str(files(package))) / "studies" for package in _group("studies").values())
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def analyses() -> dict[str, str]:
    """Games' own analyses, by `game.name`."""
    return _group("analyses")


def flagship() -> str:
    """The game, and the study, for a command that names none."""
    return next(iter(_group("flagship")))
