"""Going on in a run folder: the same table as without a stop, only new games played, and nothing mixed or lost."""

import json
import shutil
import sqlite3
from pathlib import Path

import pandas as pd
import pytest
from known import ORACLE, ORACLE_TOML

import boardlab
from boardlab.agents.greenville import RandomGuesser
from boardlab.experiments.running import session
from boardlab.experiments.storage.game_digests import MOST_DIGESTS
from boardlab.experiments.workers import orders
from boardlab.sim.greenville import Greenville
from boardlab.sim.greenville.deck import STAND_IN

pytestmark = pytest.mark.usefixtures("folder", "no_chart")
PLAYERS = {"players": [3, 4]}
BANDS = ORACLE | {"band": [{"where": {"players": 4}, "low": 0.63, "high": 0.7}]}
COMMANDS = {
    "sweep": lambda **options: boardlab.sweep(ORACLE, vary=PLAYERS, games=3_000, **options),
    "precision": lambda **options: boardlab.sweep(ORACLE, vary=PLAYERS, precision=0.015, **options),
    "compare": lambda **options: boardlab.compare(ORACLE, baseline={"variant": "easy"}, games=3_000, **options),
    "impact": lambda **options: boardlab.impact({"game": "greenville"}, games=100, **options),
    "tune": lambda **options: boardlab.tune(ORACLE, target=0.5, solve="guesser.skill", games=2_000, **options),
    "check": lambda **options: boardlab.check(BANDS, vary=PLAYERS, games=500, max_games=9_000, **options),
    "cards": lambda **options: boardlab.cards(games=3_000, **options),
    "calibrate": lambda **options: boardlab.calibrate("sample", agent="noisy-oracle", games=300, **options),
}


@pytest.fixture(autouse=True)
def _an_answer_for_each_block(monkeypatch):
    monkeypatch.setattr(orders, "_ANSWER_AFTER", -1)


def sweep(study=ORACLE, **options):
    return boardlab.sweep(study, **{"games": 1_000, "jobs": 1, "out": "run"} | options)


def stop(played, run, after):
    played.clear()
    played.stop_after = after
    with pytest.raises(KeyboardInterrupt):
        run()
    return played.take()


def contents(folder="run"):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_goes_on_after_a_stop_and_plays_no_game_twice(name, played, capsys):
    whole = COMMANDS[name](jobs=1, out="whole")
    total = played.take()
    before = stop(played, lambda: COMMANDS[name](jobs=1, out="run", block_size=700), after=total // 2)
    assert f"Stopped. {before:,} games are saved in run. The same command goes on" in capsys.readouterr().err
    resumed = COMMANDS[name](jobs=1, out="run")
    assert 0 < played.take() == total - before
    assert resumed.attrs == whole.attrs
    files = [
        {name: body for name, body in contents(run).items() if "checkpoint" not in name} for run in ("run", "whole")
    ]
    assert files[0] == files[1]


def test_more_games_and_more_cells_play_only_what_is_new(played):
    sweep(set={"players": 4})
    assert played.take() == 1_000
    for options, new in [({"games": 1_500}, 2_000), ({"games": 1_500}, 0), ({"games": 1_501}, 2)]:
        table = sweep(vary=PLAYERS, **options)
        assert played.take() == new
    pd.testing.assert_frame_equal(table, sweep(vary=PLAYERS, games=1_501, out=None))


def test_a_finer_precision_uses_games_of_a_coarser_one(played):
    sweep(games=None, precision=0.02)
    played.clear()
    fine = sweep(games=None, precision=0.005)
    assert played.take() < fine.games[0]
    pd.testing.assert_frame_equal(fine, sweep(games=None, precision=0.005, out=None))


def test_a_moved_project_goes_on(folder, played, monkeypatch):
    (folder / "a").mkdir()
    (folder / "a/mine.py").write_text("from boardlab.agents.greenville import Eager as Mine\n")
    sweep(set={"tactics": "a/mine.py:Mine"}, out="a/run")
    (folder / "a").rename(folder / "b")
    monkeypatch.chdir(folder / "b")
    sweep("run", games=1_200)
    assert 1_200 < played.take() <= 1_200 + MOST_DIGESTS  # some are played again as a check


MINE = """\
import json, pathlib
from boardlab.agents.greenville import OracleGuesser
from neighbour import BONUS
SKILL = json.loads(pathlib.Path(__file__).with_name("skill.json").read_text())
class Mine(OracleGuesser):
    def __init__(self):
        super().__init__(skill=SKILL + BONUS + 0.0)
        open("log.csv", "a").write("made")
"""


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


CHANGES = {
    "agent": (lambda _: edit("mine.py", "0.0", "0.2"), "before mine.py changed"),
    "its import": (lambda _: edit("neighbour.py", "0.0", "0.2"), "before neighbour.py changed"),
    "its data": (lambda _: edit("skill.json", "0.5", "0.7"), "before skill.json changed"),
    "deck": (lambda _: Path("cards.csv").write_text("".join(STAND_IN.read_text().splitlines(True)[:30])), "cards.csv"),
    "rule": (lambda _: edit("s.toml", "[4, 4, 4]", "[3, 3, 3]"), r"paths=\[4,4,4\], which this one lacks"),
    "seed": (lambda _: edit("s.toml", "[rules]", "seed = 2\n[rules]"), "with the seed 1"),
    "rules version": (lambda patch: patch.setattr(Greenville, "rules_version", 99), "another version of the game's"),
    "boardlab": (lambda patch: patch.setattr(boardlab, "__version__", "99"), "of another boardlab"),
}


@pytest.mark.parametrize("finished", [False, True])
@pytest.mark.parametrize("what", CHANGES)
def test_a_change_is_never_mixed_with_old_games_nor_written_over_them_unasked(what, finished, played, monkeypatch):
    study = ORACLE_TOML.replace("[agents]", 'deck = "cards.csv"\n[agents]').partition("guesser")[0]
    files = {"s.toml": study + 'guesser = "mine.py:Mine"', "mine.py": MINE, "neighbour.py": "BONUS = 0.0"}
    for name, text in (files | {"skill.json": "0.5"}).items():
        Path(name).write_text(text)
    shutil.copy(STAND_IN, "cards.csv")
    stop(played, lambda: sweep("s.toml", block_size=300), after=600)
    if finished:
        sweep("s.toml")
    change, reason = CHANGES[what]
    change(monkeypatch)
    before = contents()
    with pytest.raises(boardlab.BadInput, match=f"{reason}.*--overwrite"):
        sweep("s.toml")
    assert contents() == before
    played.clear()
    table = sweep("s.toml", overwrite=True)
    assert played.take() == 1_000
    pd.testing.assert_frame_equal(table, sweep("s.toml", out=None))


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (lambda: sweep(vary=PLAYERS, games=999, records=True), "of 1,000 games a cell"),
        (lambda: sweep(vary=PLAYERS, games=None, precision=0.1, records=True), "of 1,000 games a cell"),
        (lambda: sweep(set={"players": 3}), "players=4, which this one lacks"),
        (lambda: sweep(vary=PLAYERS), "with --records. Add that to go on"),
        (lambda: boardlab.exact(ORACLE, vary=PLAYERS, out="run"), r"another command \(sweep\)"),
    ],
)
def test_a_run_that_would_lose_results_is_refused(other, reason):
    sweep(vary=PLAYERS, records=True)
    with pytest.raises(boardlab.BadInput, match=reason):
        other()


def test_a_stopped_extension_keeps_the_earlier_tables_safe(played):
    sweep()
    stop(played, lambda: sweep(games=2_000, block_size=300), after=300)
    with pytest.warns(boardlab.StudyWarning, match="tables of the one before"):
        assert boardlab.load_run("run").results.games[0] == 1_000
    with pytest.raises(boardlab.BadInput, match="of 1,000 games a cell"):
        sweep(games=500)


@pytest.mark.parametrize("records", [False, True])
def test_a_stopped_extension_goes_on_by_its_folder_and_keeps_its_games_under_overwrite(records, played):
    sweep(records=records)
    stop(played, lambda: sweep(games=2_000, block_size=300, records=records), after=300)
    shutil.copytree("run", "copy")
    with pytest.warns(boardlab.StudyWarning, match="latest run is unfinished"):
        assert sweep("run", games=None, records=records).games[0] == 2_000
    assert played.take() == 700
    sweep(games=2_000, out="copy", overwrite=True, records=records)
    assert played.take() == 700


def test_overwrite_keeps_the_cells_of_an_unfinished_run_that_a_change_does_not_touch(played):
    Path("mine.py").write_text("from boardlab.agents.greenville import Eager as Mine\n")
    options = {"vary": {"tactics": ["safe", "mine.py:Mine"]}, "set": {"objects": "all"}, "block_size": 500}
    stop(played, lambda: sweep(**options), after=1_500)  # the cells take turns, so the first is complete
    edit("mine.py", "Eager", "Careful")
    sweep(**options, overwrite=True)
    assert played.take() == 1_000
    assert boardlab.load_run("run").games_saved == 2_000


def test_a_data_file_that_changes_during_the_run_ends_it():
    Path("neighbour.py").write_text("BONUS = 0.0")
    Path("skill.json").write_text("0.5")
    meddle = '    def guess(self, view, rng):\n        open("skill.json", "w").write("0.9")\n'
    Path("mine.py").write_text(MINE + meddle + "        return super().guess(view, rng)\n")
    with pytest.raises(boardlab.RunFailed, match=r"skill\.json: has changed during the run"):
        sweep(set={"guesser": "mine.py:Mine"})
    assert not Path("run").exists()


def test_objects_from_python_are_not_resumable(played, capsys):
    stop(played, lambda: sweep(set={"guesser": RandomGuesser()}, block_size=100), after=300)
    assert "not resumable" in capsys.readouterr().err
    assert not Path("run").exists()


def test_a_stop_without_a_folder_says_how_to_keep_games(command, played):
    played.stop_after = 0
    code, out, err = command("sweep", "--jobs=1")
    assert (code, out) == (130, "")
    assert "With --out DIR" in err


def test_an_unfinished_run_opens_and_says_so(played):
    stop(played, lambda: sweep(block_size=300), after=600)
    run = boardlab.load_run("run")
    assert (run.finished, run.games_saved, run.tables, run.manifest["study"]["games"]) == (False, 600, {}, 1_000)
    for use in (
        lambda: run.results,
        run.records,
        lambda: boardlab.report("run"),
        lambda: boardlab.compare("run", "run"),
    ):
        with pytest.raises(boardlab.BadInput, match=r"600 games are saved\. Go on with: boardlab sweep run --out run"):
            use()
    assert sweep("run").equals(sweep(out=None))


def test_a_stop_at_any_step_of_writing_the_tables_can_be_resumed(monkeypatch, played):
    expected, replace = sweep(games=1_200, out=None), Path.replace
    for steps in range(5):
        sweep(overwrite=True)
        left = iter(range(steps))

        def failing(path, target, left=left):
            if next(left, None) is None:
                raise KeyboardInterrupt
            return replace(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", failing)
            with pytest.raises(KeyboardInterrupt):
                sweep(games=1_200)
        sweep(games=1_200)
        pd.testing.assert_frame_equal(boardlab.load_run("run").results, expected)
        assert not [name for name in contents() if name.startswith((".", "unfinished"))]


@pytest.mark.parametrize("name", ["checkpoint.sqlite", "unfinished.json"])
@pytest.mark.parametrize("damage", [lambda body: b"", lambda body: body[: len(body) // 2], lambda body: body[::-1]])
def test_a_damaged_file_gets_a_message_and_the_right_table(name, damage, played):
    stop(played, lambda: sweep(block_size=300), after=600)
    Path("run", name).write_bytes(damage(Path("run", name).read_bytes()))
    with pytest.warns(boardlab.StudyWarning, match=f"{name}: is damaged"):
        assert sweep().equals(sweep(out=None))


def test_only_the_damaged_cell_is_played_again(played):
    table = sweep(vary=PLAYERS)
    with sqlite3.connect("run/checkpoint.sqlite") as database:
        database.execute("UPDATE work SET body = (SELECT body FROM work WHERE rowid = 2) WHERE rowid = 1")
    database.close()
    played.clear()
    with pytest.warns(boardlab.StudyWarning, match="Its sound parts are kept"):
        assert sweep(vary=PLAYERS).equals(table)
    assert played.take() == 1_000


def test_a_full_disk_ends_the_run_and_keeps_what_was_saved(monkeypatch, played):
    connect, vary = sqlite3.connect, {"guesser.skill": [skill / 40 for skill in range(40)]}

    def on_a_small_disk(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 5")
        return database

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", on_a_small_disk)
        patch.setattr(session, "SAVE_SECONDS", 0)
        with pytest.raises(boardlab.RunFailed, match=r"(?s)checkpoint.sqlite: .*disk is full.*games are saved in run"):
            sweep(vary=vary)
    saved = boardlab.load_run("run").games_saved
    played.clear()
    table = sweep(vary=vary)
    assert 0 < played.take() == 40_000 - saved
    assert table.equals(sweep(vary=vary, out=None))


def test_a_full_disk_at_the_end_leaves_the_earlier_tables_and_the_new_games(monkeypatch, played):
    sweep()
    before = contents()
    with monkeypatch.context() as patch:
        patch.setattr(
            "boardlab.experiments.reports.save_main_chart", lambda *_: Path("/dev/full").write_text("a chart")
        )
        with pytest.raises(boardlab.RunFailed, match=r"(?s)run: could not be written.*2,000 games are saved"):
            sweep(games=2_000)
    assert all(contents()[name] == before[name] for name in ("results.csv", "manifest.json"))
    played.clear()
    sweep(games=2_000)
    assert played.take() == 0


def test_a_later_format_is_left_alone():
    sweep()
    manifest = Path("run/manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 2}))
    with pytest.raises(boardlab.BadInput, match="Upgrade boardlab"):
        sweep()
