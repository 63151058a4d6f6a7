"""Which games, agents, settings and studies are there?"""

import inspect
import warnings
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from boardlab.experiments.loading import registry
from boardlab.experiments.study.cells import Resolver
from boardlab.experiments.study.study_file import read_study
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.values import as_toml, is_sheet
from boardlab.sim.errors import BadInput, StudyWarning

_Row = tuple[str, str, str, str]  # kind, name, default, about


def list(game: str | None = None) -> pd.DataFrame:
    """Return a row for each game, rule, role, agent, agent's setting, component and bundled study.

    With `game`, only that game's are listed. The columns are `game`, `kind`, `name`, `default` and `about`.
    """
    rows = [(name, *row) for name in ([game] if game else registry.games()) for row in _rows(name)]
    return pd.DataFrame(rows, columns=["game", "kind", "name", "default", "about"])


def _rows(name: str) -> Iterator[_Row]:
    resolver = Resolver(Given(name, "the game to list", Path.cwd()))
    game = resolver.game
    yield "game", name, "", f"{game.title}. {summary(type(game))}"
    yield from _settings("rule", game.settings, "")
    for role, declared in game.roles.items():
        if declared.follows:
            continue
        others = [name for name, one in game.roles.items() if one.follows == role]
        yield (
            "role",
            role,
            declared.default,
            declared.about + (f"; {others[0]} to {others[-1]} name one" if others else ""),
        )
        for agent in registry.agents(game.agent_family(role)):
            try:
                kind = resolver.kind(role, Given(agent, f"the installed {role} {agent}", Path()))
            except BadInput as error:  # one broken plug-in must not hide the others
                warnings.warn(str(error), StudyWarning, stacklevel=3)
                continue
            about = summary(kind.agent)
            yield "agent", agent, "", f"{about} It peeks." if kind.agent.peeks else about
            yield from _settings("setting", kind.settings, f"{role}.")
    kinds = game.component_kinds(game.settings.model_construct())
    for plural, components in kinds.items():
        if len(kinds) > 1:
            yield "component", f"--of {plural}", "", "" if components.about else ", ".join(components.names)
        if len(kinds) == 1 or components.about:
            yield from (("component", one, "", components.about.get(one, "")) for one in components.names)
    for study, path in registry.studies().items():
        if read_study(path).content.get("game") == name:
            yield "study", study, "", _opening_comment(path)


def _settings(kind: str, model: type[BaseModel], prefix: str) -> Iterator[_Row]:
    for name, field in model.model_fields.items():
        default = (
            ""
            if field.is_required() or field.default is None
            else as_toml(str(field.default) if is_sheet(field.default) else field.default)
        )
        yield kind, prefix + name, default, field.description or ""


def summary(described: type) -> str:
    """Return the first paragraph of a class's docstring, on one line."""
    return " ".join(inspect.cleandoc(described.__doc__ or "").partition("\n\n")[0].split())


def _opening_comment(study: Path) -> str:
    lines = takewhile(lambda line: line.startswith("#"), study.read_text("utf-8").splitlines())
    return " ".join(line.lstrip("# ") for line in lines)
