import hashlib
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

import boardlab
from boardlab.agents.greenville import RandomGuesser
from boardlab.experiments.charts import win_rates
from boardlab.sim.greenville.deck import STAND_IN

STUDY = """\
game = "greenville"
games = 300
seed = 5
[rules]
deck = "cards.csv"
[agents]
tactics = "mine.py:Mine"
[sweep]
players = [3, 4]
guesser = ["random", { kind = "similarity", noise = 0.3 }]
[[case]]
name = "printed"
[[case]]
name = "long"
paths = [5, 5]
"""


@pytest.fixture
def table(folder):
    (folder / "work").mkdir()
    shutil.copy(STAND_IN, folder / "work/cards.csv")
    (folder / "work/mine.py").write_text("from boardlab.agents.greenville import Eager\nclass Mine(Eager): ...\n")
    (folder / "work/s.toml").write_text(STUDY)
    return boardlab.sweep("work/s.toml", set={"assigner.noise": 0.4}, jobs=1, out="runs/first")


def test_a_run_folder_holds_the_table_a_chart_and_the_manifest(table, folder):
    run = folder / "runs/first"
    pd.testing.assert_frame_equal(pd.read_parquet(run / "results.parquet"), table)
    pd.testing.assert_frame_equal(pd.read_csv(run / "results.csv"), table)
    assert imread(run / "win_rate.png").std() > 0
    text = (run / "manifest.json").read_text()
    manifest = json.loads(text)
    assert (manifest["format_version"], manifest["rules_version"], manifest["boardlab"]) == (1, 1, boardlab.__version__)
    assert manifest["study"]["agents"]["assigner"] == {
        "kind": "similarity",
        "noise": 0.4,
        "taste": 0,
        "choice": "total",
    }
    assert manifest["files"] == {
        f"../../work/{name}": hashlib.sha256((folder / "work" / name).read_bytes()).hexdigest()
        for name in ("cards.csv", "mine.py")
    }
    assert str(folder) not in text


@pytest.mark.slow
def test_lanes_hold_the_wins_by_game_number(table):
    lanes = np.stack(pd.read_parquet("runs/first/tallies.parquet").lane_wins)
    assert (lanes.sum(axis=1) == table.wins).all()
    where = {"players": 3, "guesser": {"kind": "similarity", "noise": 0.3}, "case": "printed"}
    for lane in range(8):
        assert lanes[2, lane] == sum(
            boardlab.replay("runs/first", where=where, index=n).won for n in (lane, lane + 256)
        )


def test_a_run_repeats_from_its_manifest_from_any_folder(table, folder, monkeypatch):
    (folder / "work/s.toml").unlink()
    monkeypatch.chdir(folder / "runs")
    pd.testing.assert_frame_equal(boardlab.sweep("first", jobs=1), table)


@pytest.mark.parametrize("file", ["cards.csv", "mine.py"])
def test_a_run_is_not_replayed_with_changed_files(table, folder, file):
    with (folder / "work" / file).open("a") as changed:
        changed.write("\n")
    with pytest.raises(boardlab.BadInput, match=f"{file}: has changed"):
        boardlab.replay("runs/first")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format_version": 2}, "Upgrade"), ({"rules_version": 0}, "other rules"), ({"study": None}, "damaged")],
)
def test_a_manifest_that_cannot_be_repeated(table, folder, change, message):
    path = folder / "runs/first/manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(boardlab.BadInput, match=message):
        boardlab.replay("runs/first")


def test_a_run_with_an_object_from_python_says_that_it_cannot_be_repeated(folder):
    boardlab.sweep({"game": "greenville", "agents": {"guesser": RandomGuesser()}}, games=9, jobs=1, out="run")
    with pytest.raises(boardlab.BadInput, match=r"objects from Python \(RandomGuesser\)"):
        boardlab.replay("run")


def test_only_the_same_run_is_overwritten_unasked(folder):
    def sweep(**options):
        return boardlab.sweep({"game": "greenville"}, jobs=1, out="run", **options)

    sweep(games=9)
    (folder / "run/notes.txt").write_text("mine")
    sweep(games=9)
    with pytest.raises(boardlab.BadInput, match="--overwrite"):
        sweep(games=7)
    assert pd.read_csv("run/results.csv").games[0] == 9
    sweep(games=7, overwrite=True)
    assert (pd.read_csv("run/results.csv").games[0], (folder / "run/notes.txt").read_text()) == (7, "mine")


@pytest.mark.parametrize(
    "vary",
    [
        {},
        {"players": [5, 3, 4]},
        {"variant": ["easy", "hard"], "players": [3, 4]},
        {"players": [3, 4], "variant": ["easy", "hard"], "cards_to_win": [2, 3], "decoys": [0, 1]},
        {"players": [3, 4], "guesser.noise": np.linspace(0, 1, 13)},
    ],
)
def test_the_chart_draws_every_cell_once(vary):
    table = boardlab.sweep({"game": "greenville", "rules": {"objects": "none"}}, vary=vary, games=50, jobs=1)
    drawn = [rate for axes in win_rates(table).axes for line in axes.containers for rate in line[0].get_ydata()]
    assert sorted(drawn) == sorted(table.win_rate)
