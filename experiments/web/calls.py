"""A call of one of the lab's public functions that writes a run folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from boardlab.experiments.text.values import parse_value, parse_values, split_assignment

_FLAGS = ("each", "strict", "update")
_REPEATED = ("only", "across")
_TEXTS = ("of", "agents", "agent", "action", "setting", "metric", "study")


@dataclass(frozen=True)
class Call:
    """A function's name and arguments. Its paths start from the served folder or, if it is `inside`, from `run`."""

    command: str
    run: str
    arguments: list[Any]
    options: dict[str, Any] = field(default_factory=dict)
    written: str = ""  # the study or the bands that it writes
    inside: bool = False
    #: Whether saved games that no longer hold, as after an edit of the game, may be dropped.
    replaces: bool = False


def call_of(run: str, manifest: Mapping[str, Any]) -> Call:
    """Return the call that goes on with a run from anywhere, from the command that its manifest records."""
    command, *words = map(str, manifest["command"])
    arguments: list[Any] = []
    options: dict[str, Any] = {"records": True} if manifest["records"] else {}
    rest = iter(words)
    for word in rest:
        name = word.removeprefix("--").replace("-", "_")
        if not word.startswith("--"):
            arguments.append(word)
        elif name in _FLAGS:
            options[name] = True
        elif name in _REPEATED:
            options.setdefault(name, []).append(next(rest, ""))
        elif name in ("baseline", "solve"):
            key, text = split_assignment(word, next(rest, ""))
            options.setdefault(name, {})[key] = (parse_values if name == "solve" else parse_value)(text, word)
        else:
            options[name] = next(rest, "") if name in _TEXTS else parse_value(next(rest, ""), word)
    return Call(command, run, arguments, options, inside=True)
