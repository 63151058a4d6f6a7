"""Folders as format 1 wrote them. They are never written again: a change that breaks these needs a migration."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import boardlab
from boardlab.experiments.storage.checkpoint import RECORDS, TALLY, Checkpoint
from boardlab.experiments.storage.encoding import records_in, tally_in
from boardlab.experiments.storage.manifest import FORMAT_VERSION

STORED = Path(__file__).parents[2] / "stored"
pytestmark = pytest.mark.filterwarnings("ignore:.*the engine or the agents have changed")


@pytest.fixture
def stored(folder):
    return shutil.copytree(STORED / "format-1", folder / "stored")


def test_a_sweep_opens_whole(stored):
    run = boardlab.load_run(stored / "sweep")
    assert (run.command, run.finished, run.games_saved, list(run.tables)) == (
        "sweep",
        True,
        400,
        ["results", "tallies"],
    )
    pd.testing.assert_frame_equal(run.results, pd.read_csv(stored / "sweep/results.csv"))
    assert run.records().groupby("players").won.sum().tolist() == run.results.wins.tolist()
    assert "stand-in" in boardlab.report(run.path).read_text()
    assert boardlab.compare(run.path, run.path).effect.tolist() == [0, 0]


def test_its_checkpoint_holds_the_same_games(stored):
    run, checkpoint = boardlab.load_run(stored / "sweep"), Checkpoint(stored / "sweep/checkpoint.sqlite")
    keys = [f"{cell}-7" for cell in run.manifest["cells"]]
    sums = [tally_in(checkpoint.read(TALLY, key, range(200))).wins for key in keys]
    singly = [records_in(checkpoint.read(RECORDS, key, range(200)), 0)["won"].sum() for key in keys]
    checkpoint.close()
    assert sorted(sums) == sorted(singly) == sorted(run.results.wins)


def test_an_unfinished_run_opens_and_its_study_gives_the_table(stored):
    run = boardlab.load_run(stored / "unfinished")
    assert (run.finished, run.games_saved) == (False, 200)
    assert boardlab.sweep(run.path, jobs=1).wins.tolist() == boardlab.load_run(stored / "sweep").results.wins.tolist()


@pytest.mark.usefixtures("no_chart")
def test_today_s_folders_are_of_the_stored_format(folder):
    pinned = boardlab.load_run(STORED / f"format-{FORMAT_VERSION}/sweep")
    boardlab.sweep(pinned.path, jobs=1, out="run", records=True)
    run = boardlab.load_run("run")
    assert json.loads((folder / "run/manifest.json").read_text()).keys() >= pinned.manifest.keys()
    pd.testing.assert_frame_equal(run.records(), pinned.records())
    for name, table in pinned.tables.items():
        assert (set(table) <= set(run.tables[name]), table.attrs.keys() <= run.tables[name].attrs.keys()) == (
            True,
            True,
        )
