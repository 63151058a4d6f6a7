"""Copying an example game, with its study and its cards, under a name of the user's."""

import ast
import os
import re
import shlex
import site
import sys
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.machinery import PathFinder
from os import PathLike
from pathlib import Path
from typing import NoReturn

from boardlab.experiments.loading import registry
from boardlab.experiments.text.shell import shell_line
from boardlab.experiments.text.text_file import replace_file
from boardlab.experiments.text.values import as_toml
from boardlab.sim import examples
from boardlab.sim.errors import BadInput, RunFailed
from boardlab.sim.readers.files import shown

_FOLDER = Path(examples.__file__).parent
#: A command in the comment at the top of an example's study.
_COMMAND = re.compile(r"^#   (boardlab .*)$", re.MULTILINE)


@dataclass(frozen=True)
class Copy:
    """The files of a copied example, the commands to try on them, and why a file has an unexpected name."""

    files: list[Path]
    study: Path
    rules: Path
    commands: list[str]
    note: str


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold().removesuffix(".py").removesuffix(".toml").replace("&", "and"))


_SPELLINGS = {_letters(word): name for name, words in examples.EXAMPLES.items() for word in (name, *words)}


def example_named(word: str) -> str | None:
    """Return the example that a word stands for, whatever its case and punctuation, or None."""
    return _SPELLINGS.get(_letters(word))


def example_summaries() -> dict[str, str]:
    """Return what each example shows, from the first line of its file."""
    texts = {name: ast.get_docstring(ast.parse(_text(name, ".py"))) or "" for name in examples.EXAMPLES}
    return {name: text.partition(": ")[2] for name, text in texts.items()}


def copy_example(word: str, name: str | PathLike[str]) -> Copy:
    """Write all of an example's files, or none. If `name` can only be a folder, they go there under their own name."""
    example = example_named(str(word)) or _refuse(str(word))
    base, own = _base(name, example), example.replace("-", "_")
    # Python looks in the working folder first, so a random.py there would break every worker and script.
    hides = _is_library(base.name)
    study, cards = base.with_name(f"{base.name}.toml"), base.with_name(f"{base.name}-cards.csv")
    rules = base.with_name(f"{base.name}_game.py" if hides else f"{base.name}.py")

    plan = _text(example, ".toml")
    game = tomllib.loads(plan)["game"]
    of_class = game.removeprefix(f"{own}.py")  # such as ":Pig"
    commands = [_naming(shlex.split(line), study) for line in _COMMAND.findall(plan)]
    commands.insert(1, _naming(["boardlab", "verify"], f"{rules}{of_class}"))
    plan = _COMMAND.sub(lambda line: f"#   {_naming(shlex.split(line[1]), study.name)}", plan)
    plan = plan.replace(as_toml(game), as_toml(rules.name + of_class))
    # The examples lie below the import root, and may not import from it themselves.
    code = _text(example, ".py").replace("from boardlab.sim import", "from boardlab import")
    texts = {study: plan, rules: code.replace(f'"{own}-cards.csv"', as_toml(cards.name))}
    if (_FOLDER / f"{own}-cards.csv").exists():
        texts[cards] = _text(example, "-cards.csv")
    _write_all(texts)
    note = f"A {base.name}.py would hide Python's module of that name." if hides else ""
    return Copy(list(texts), study, rules, commands, note)


def _text(example: str, ending: str) -> str:
    return (_FOLDER / (example.replace("-", "_") + ending)).read_text("utf-8")


def _refuse(word: str) -> NoReturn:
    place, known = f"--example {word[:60]}".strip(), f"The examples are {', '.join(examples.EXAMPLES)}."
    if word in registry.games():
        raise BadInput.at(place, "is an installed game, and no example.", f"Use --game {word} for its study. {known}")
    near = get_close_matches(_letters(word[:100]), _SPELLINGS, n=1)
    raise BadInput.at(place, "is no example.", f'Did you mean "{_SPELLINGS[near[0]]}"? {known}' if near else known)


def _base(name: str | PathLike[str], example: str) -> Path:
    """Return the path to which each file's ending is added."""
    text = os.fspath(name)
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises for a name such as ~draft)
    if text.endswith(("/", os.sep)) or text == "~" or (text and path.name in ("", "..")):
        return path / example
    stem = path.stem if path.suffix.lower() in (".toml", ".py") else path.name
    # A study reads a backslash as a folder's end and a first ~ as a home folder.
    if not stem.strip(". ") or not stem.isprintable() or "\\" in stem or stem.startswith("~"):
        raise BadInput.at(text or "NAME", "is no name for a game's files.", "Give one, such as my-game.")
    return path.with_name(stem)


def _is_library(name: str) -> bool:
    libraries = [*site.getsitepackages(), site.getusersitepackages()]
    if name == "boardlab" or name in sys.stdlib_module_names:
        return True
    return name.isidentifier() and PathFinder.find_spec(name, libraries) is not None


def _naming(words: list[str], file: Path | str) -> str:
    """Return a command of the form `boardlab VERB FILE ...` with this file."""
    path = f"./{file}" if str(file).startswith("-") else str(file)  # or it would be taken for an option
    return shell_line([*words[:2], path, *words[3:]])


def _write_all(texts: dict[Path, str]) -> None:
    for path in texts:
        if os.path.lexists(path):
            raise BadInput.at(shown(path), "exists already, so nothing was written.", "Choose another name.")
    try:
        for path, text in texts.items():
            replace_file(path, text.encode())
    except RunFailed as error:  # nothing was played
        for path in texts:
            with suppress(OSError):
                path.unlink()
        raise BadInput.at(error.place, error.cause, "Choose another name, or free some space.") from None
