"""What each release wrote and offered, kept in `tests/stored/`. A change that breaks these needs a migration."""

import json
import re
import runpy
import shutil
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest
from release import BUNDLED_GAMES, command_lines, flags, public_names

import boardlab
from boardlab.experiments.games.greenville.calibration import Calibration
from boardlab.experiments.running import released_games, saved_games
from boardlab.sim.greenville import Greenville

RELEASE = Path(__file__).parent / "stored/release-899c08c"
COMMANDS = command_lines(RELEASE)
# `mcts` played in the first, and was unfair. The planner of the second knew only one strategy.
CORRECTED = ("turn-game", "ark-nova")
pytestmark = pytest.mark.filterwarnings("ignore:.*the engine or the agents have changed")


@pytest.fixture
def stored(folder):
    return shutil.copytree(RELEASE, folder, dirs_exist_ok=True)


def assert_holds(today, released):
    """A later release may add columns."""
    pd.testing.assert_frame_equal(today[released.columns], released, rtol=1e-9)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_run_folder_opens_whole_and_reports(name, stored, monkeypatch):
    if name not in ("sweep", "compare", "cards"):  # drawing is slow
        monkeypatch.setattr("boardlab.experiments.reports.page._pictures", lambda _: [("wide", ""), ("narrow", "")])
    run = boardlab.load_run(f"folders/{name}")
    assert (run.command, run.finished) == (COMMANDS[name][0], True)
    assert {f"{table}.parquet" for table in run.tables} | {"records.parquet"} >= {
        file.name for file in run.path.glob("*.parquet")
    }
    assert len(run.results) == len(pd.read_csv(run.path / "results.csv"))
    assert run.results.attrs["game"] in boardlab.report(run.path).read_text("utf-8")


@pytest.mark.usefixtures("no_chart")
@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in ("exact", "compare-runs", *CORRECTED)])
def test_todays_keys_find_all_the_saved_games(name, stored, command, monkeypatch):
    """The keys are worked out here, and not taken from the manifest. A game that they miss would be saved twice."""
    # The release did not ask what each group would win, so those games are rightly new.
    monkeypatch.setattr(Calibration, "_group_rates", lambda *_: pd.DataFrame())
    before = boardlab.load_run(f"folders/{name}")
    saved, words = before.games_saved, [word for word in COMMANDS[name] if word not in ("--jobs", "1")]
    assert command(*words, "--jobs=1", "--format=csv")[0] == 0
    after = boardlab.load_run(before.path)
    assert (after.games_saved, after.manifest["code"] == before.manifest["code"]) == (saved, False)
    assert_holds(after.results, before.results)


@pytest.mark.usefixtures("no_chart")
def test_an_unfinished_run_goes_on(stored, played, monkeypatch):
    monkeypatch.setattr(saved_games, "_SECONDS", 0)  # or a faster machine would check more games
    assert boardlab.load_run("folders/unfinished").games_saved == 400
    table = boardlab.sweep("folders/unfinished", out="folders/unfinished", jobs=1)
    assert_holds(table, boardlab.load_run("folders/sweep").results)
    assert played.take() == 400 + 800  # the sample, and what was lacking
    boardlab.sweep("study.toml", out="folders/unfinished", jobs=1)
    assert 0 < played.take() <= 400  # only the check of a user's agent


@pytest.mark.usefixtures("no_chart")
@pytest.mark.parametrize("whole_up_to", [4_096, 0])
def test_saved_games_that_come_out_otherwise_today_are_never_counted(whole_up_to, stored, monkeypatch):
    monkeypatch.setattr(released_games, "_WHOLE_UP_TO", whole_up_to)
    monkeypatch.setattr(released_games, "_SAMPLE", 30)
    shutil.copytree("folders/unfinished", "folders/copy")
    boardlab.sweep("study.toml", out="folders/copy", jobs=1)
    play = Greenville.play
    monkeypatch.setattr(Greenville, "play", lambda *given: play(*given[:4], given[4] + 1))
    with pytest.raises(boardlab.BadInput, match="do not come out the same today"):
        boardlab.sweep("study.toml", out="folders/unfinished", jobs=1)
    assert boardlab.load_run("folders/unfinished").games_saved == 400
    table = boardlab.sweep("study.toml", out="folders/unfinished", overwrite=True, jobs=1)
    assert table.equals(boardlab.sweep("study.toml", jobs=1))


@pytest.mark.usefixtures("no_chart")
@pytest.mark.parametrize("name", CORRECTED)
def test_a_run_of_a_corrected_agent_is_kept_and_never_blended_and_its_replay_warns(name, stored, command):
    before = boardlab.load_run(f"folders/{name}")
    released, records = before.results, before.records() if before.manifest["records"] else None
    code, _, err = command(*COMMANDS[name], "--jobs=1")
    assert code == 2
    assert re.search("do not come out the same today|other rules or agents", " ".join(err.split()))
    assert boardlab.load_run(before.path).results.equals(released)
    with pytest.warns(boardlab.StudyWarning, match="games may differ"):
        boardlab.replay(before.path, where={"players": 2}, index=1)
    assert command(*COMMANDS[name], "--jobs=1", "--overwrite")[0] == 0
    after = boardlab.load_run(before.path)
    assert {*released.columns} <= {*after.results.columns}
    assert records is None or {*records.columns} <= {*after.records().columns}


@pytest.mark.usefixtures("no_chart")
@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in CORRECTED])
def test_a_command_line_gives_the_released_tables(name, stored, command):
    assert command(*COMMANDS[name][:-1], "today", *(["--jobs=1"] if name not in ("exact", "sweep") else []))[0] == 0
    released, today = boardlab.load_run(f"folders/{name}"), boardlab.load_run("today")
    assert today.manifest.keys() >= released.manifest.keys()
    for table, content in released.tables.items():
        assert_holds(today.tables[table], content)
        assert today.tables[table].attrs.keys() >= content.attrs.keys()
    if released.manifest["records"]:
        assert_holds(today.records(), released.records())


@pytest.mark.parametrize("name", BUNDLED_GAMES)
def test_a_bundled_study_gives_the_released_table(name, command):
    released = ["--set=all.style=original"] if name == "ark-nova" else []
    out = command("sweep", name, *released, f"--games={BUNDLED_GAMES[name]}", "--format=csv", "--jobs=1")[1]
    table = pd.read_csv(RELEASE / f"bundled/{name}.csv")
    assert_holds(pd.read_csv(StringIO(out)), table.drop(columns="mean_aquariums", errors="ignore"))  # it had the tunnel


def test_stored_studies_play(stored):
    for name in ("folders/sweep", "folders/unfinished"):
        assert_holds(boardlab.sweep(name, jobs=1), boardlab.load_run("folders/sweep").results)
    assert "is fitted to" in " ".join(boardlab.sweep("fitted.toml", games=10, jobs=1).attrs["assumptions"])


@pytest.mark.usefixtures("no_chart")
def test_the_program_runs(stored, capsys):
    runpy.run_path("program.py", run_name="__main__")
    assert capsys.readouterr().out.splitlines() == (RELEASE / "program.txt").read_text().splitlines()


def test_every_flag_is_kept():
    for name, released in json.loads((RELEASE / "flags.json").read_text()).items():
        today = flags()[name]
        assert {*released} <= {*today}, name
        arguments = [word for word in released if not word.startswith("-")]
        assert [word for word in today if not word.startswith("-")][: len(arguments)] == arguments


def test_every_name_and_parameter_is_kept():
    modules = public_names()
    for module, names in json.loads((RELEASE / "names.json").read_text()).items():
        for name, released in names.items():
            today = modules[module][name]
            # A parameter that had to be given may gain a default.
            today = [[*one[:2], ""] if [*one[:2], ""] in released else one for one in today]
            assert [one for one in released if one not in today] == [], f"{module}.{name}"
            by_place = [one for one in released if one[1] != "KEYWORD_ONLY"]
            assert today[: len(by_place)] == by_place
            assert all(one[2] or one[1] == "VAR_POSITIONAL" for one in today if one not in released)


def test_a_released_sweep_is_told_from_the_game_as_it_is(stored, monkeypatch):
    monkeypatch.setattr("boardlab.experiments.reports.page._pictures", lambda _: [("wide", ""), ("narrow", "")])
    assert "Under the printed rules, with variant=hard, programmed" in boardlab.report("folders/precision").read_text()
