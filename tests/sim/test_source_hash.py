"""A change to one game's source leaves the other games' kernels and run folders valid."""

import shutil
from pathlib import Path

import pytest
from toys import Nim

from boardlab.experiments.loading.fingerprint import engine_hash
from boardlab.sim import source_hash
from boardlab.sim.ark_nova import ArkNova
from boardlab.sim.greenville import Greenville
from boardlab.sim.kernels.cache import cache_folder
from boardlab.sim.meadow import Meadow
from boardlab.sim.turn.adapter import adapted

GAMES = {"greenville": Greenville, "meadow": Meadow, "ark_nova": ArkNova, "own": adapted(Nim)}
KERNELS = ["sim.rng", "sim.greenville.moves", "agents.greenville.lattice", "sim.meadow.turn", "agents.ark_nova.model"]


@pytest.fixture
def source(tmp_path, monkeypatch):
    for package in ("sim", "agents"):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(Path(__file__).parents[2] / package, tmp_path / package, ignore=ignored)
    monkeypatch.setattr(source_hash, "_ROOT", tmp_path)
    monkeypatch.setattr(source_hash, "_read", source_hash._read.__wrapped__)
    monkeypatch.setenv("BOARDLAB_CACHE", str(tmp_path / "cache"))
    return tmp_path


def hashes():
    games = {name: engine_hash(game) for name, game in GAMES.items()}
    return games | {module: cache_folder.__wrapped__(f"boardlab.{module}") for module in KERNELS}


@pytest.mark.parametrize(
    ("file", "changed"),
    [
        ("agents/ark_nova/evaluation/prices.py", {"ark_nova", "agents.ark_nova.model"}),
        ("agents/ark_nova/weights.toml", {"ark_nova", "agents.ark_nova.model"}),
        ("sim/ark_nova/tracks.py", {"ark_nova", "agents.ark_nova.model"}),
        ("agents/greenville/careful.py", {"greenville", "agents.greenville.lattice"}),
        ("sim/meadow/cards.csv", {"meadow", "sim.meadow.turn"}),
        ("agents/turn/mcts.py", {"ark_nova", "own"}),
        ("sim/readers/tables.py", {*GAMES}),
        ("sim/rng.py", {*GAMES, *KERNELS}),
        ("sim/kernels/arrays.py", {*GAMES, *KERNELS}),
    ],
)
def test_a_change_reaches_just_what_rests_on_it(file, changed, source):
    before = hashes()
    with (source / file).open("a") as opened:
        opened.write("# a comment\n")
    assert {name for name, digest in hashes().items() if digest != before[name]} == changed
