"""What a release offers and writes. As a script, it stores that in a folder of `tests/stored/`.

Run it with the release's own Python, on a folder that has the inputs: `python release.py FOLDER`.
"""

import importlib
import inspect
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import typer

import boardlab

PUBLIC = [
    "boardlab",
    "boardlab.sim",
    "boardlab.agents",
    "boardlab.agents.greenville",
    "boardlab.agents.meadow",
    "boardlab.agents.ark_nova",
    "boardlab.experiments",
    "boardlab.experiments.charts",
    "boardlab.agents.turn",
]
BUNDLED_GAMES = {"greenville": 300, "meadow": 16, "meadow-duel": 16, "ark-nova": 2}


def flags():
    """Return each command's arguments and options, as the words that name them."""
    from boardlab.experiments.cli import app

    commands = typer.main.get_command(app).commands
    return {name: [word for one in command.params for word in one.opts] for name, command in commands.items()}


def public_names():
    """Return each public module's names, with the parameters of those that are functions."""
    modules = {name: importlib.import_module(name) for name in PUBLIC}
    return {
        name: {one: _parameters(getattr(module, one)) for one in module.__all__} for name, module in modules.items()
    }


def _parameters(value):
    if not inspect.isfunction(value):
        return []
    found = inspect.signature(value).parameters.values()
    named = (one for one in found if one.kind is not one.VAR_KEYWORD)
    return [[one.name, one.kind.name, "" if one.default is one.empty else repr(one.default)] for one in named]


def command_lines(folder):
    """Return the stored commands as words, by the name of the run folder that each writes."""
    lines = map(shlex.split, (folder / "commands.txt").read_text().splitlines())
    return {Path(words[-1]).name: words for words in lines}


def _store_unfinished(folder):
    stop = threading.Event()
    options = {"block_size": 100, "stop": stop, "progress": lambda event: event.games_done and stop.set()}
    with suppress(boardlab.Stopped):
        boardlab.sweep(folder / "study.toml", jobs=1, out=folder / "folders/unfinished", **options)


def _store(folder):
    def python(*words, cwd=folder):
        return subprocess.check_output([sys.executable, "-B", *words], cwd=cwd, text=True)

    for words in command_lines(folder).values():
        python("-m", "boardlab", *words)
    _store_unfinished(folder)
    (folder / "bundled").mkdir()
    for name, games in BUNDLED_GAMES.items():
        table = python("-m", "boardlab", "sweep", name, f"--games={games}", "--format=csv")
        (folder / f"bundled/{name}.csv").write_text(table)
    with tempfile.TemporaryDirectory() as scratch:
        (folder / "program.txt").write_text(python("program.py", cwd=shutil.copytree(folder, Path(scratch, "copy"))))
    (folder / "flags.json").write_text(json.dumps(flags()).replace("], ", "],\n") + "\n")
    (folder / "names.json").write_text(json.dumps(public_names()).replace(']], "', ']],\n"') + "\n")


if __name__ == "__main__":
    _store(Path(sys.argv[1]).absolute())
