"""What is installed: games, agents and bundled studies, all found through entry points and loaded late."""

from functools import cache
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path

from boardlab.sim.turn import openspiel


@cache
def _group(name: str) -> dict[str, str]:
    return {point.name: point.value for point in entry_points(group=f"boardlab.{name}")}


def games() -> dict[str, str]:
    """Return each installed game's class as `module:Name`, by the game's name."""
    return _group("games")


def names_game(name: str) -> bool:
    """Return whether a name stands for an installed game, or for one of OpenSpiel's."""
    return name in games() or name.startswith(openspiel.PREFIX)


def agents(family: str) -> dict[str, str]:
    """Return the classes of the agents that are registered as `family.name`, by name. Most families are `game.role`."""
    prefix = f"{family}."
    return {name.removeprefix(prefix): target for name, target in _group("agents").items() if name.startswith(prefix)}


def studies() -> dict[str, Path]:
    """Return the file of each bundled study, by the study's name."""
    folders = (Path(str(files(package))) / "studies" for package in _group("studies").values())
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def analyses() -> dict[str, str]:
    """Return the games' own analyses as `module:Name`, by `game.name`."""
    return _group("analyses")


def flagship() -> str:
    """Return the name of the game, and of the study, that a command uses when it is given none."""
    return next(iter(_group("flagship")))
