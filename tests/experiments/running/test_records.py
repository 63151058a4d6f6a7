from pathlib import Path

import pandas as pd
import pytest
import toys
from known import ORACLE

import boardlab
from boardlab.experiments.running import records

pytestmark = pytest.mark.usefixtures("folder", "no_chart")
VARY = {"variant": ["hard", "easy"], "objects": ["duck", ["duck", "cube"]], "guesser.skill": [0.5, 1]}


def sweep(study=ORACLE, **options):
    return boardlab.sweep(study, **{"vary": VARY, "games": 300, "jobs": 1, "out": "run", "records": True} | options)


def test_the_rows_sum_to_the_table_and_are_the_games_that_replay_tells(monkeypatch):
    monkeypatch.setattr(records, "_ROW_GROUP", 500)
    table = sweep(jobs=2, block_size=70).set_index(list(VARY))
    run = boardlab.load_run("run")
    cells = run.records().groupby(list(VARY), observed=True, sort=False)
    assert cells.won.sum().tolist() == table.wins.tolist()
    assert cells.rounds.mean().tolist() == pytest.approx(table.mean_rounds.tolist())
    assert (cells.matched.sum() / cells.guessed.sum()).tolist() == table.match_rate.tolist()
    assert all(cell.game.tolist() == list(range(300)) for _, cell in cells)
    where = {"variant": "easy", "objects": ["duck", "cube"], "guesser.skill": 0.5}
    for game, won, rounds in run.records(["game", "won", "rounds"], where).iloc[::37].itertuples(index=False):
        told = boardlab.replay("run", where=where, index=game)
        assert (told.won, told.rounds) == (won, rounds)


def test_they_are_the_same_after_a_stop_an_extension_or_being_asked_for_late(played):
    sweep(out="whole")
    total = played.take()
    sweep(games=100, records=False)
    played.clear()
    played.stop_after = 500
    with pytest.raises(KeyboardInterrupt):
        sweep(games=400, block_size=90)
    sweep()
    pd.testing.assert_frame_equal(*(pd.read_parquet(f"{run}/records.parquet") for run in ("run", "whole")))
    played.clear()
    sweep(games=600, out="whole")
    assert played.take() == total


def test_a_competitive_game_has_a_row_for_each_seat():
    table = sweep({"game": toys.Dice}, vary={"players": [2, 3]}, set={"all": "random", "edge": 0.0})
    run = boardlab.load_run("run")
    rows = run.records()
    seats = rows.groupby(["players", "seat"])
    assert seats.won.sum().tolist() == pytest.approx(table.wins.tolist())
    assert seats.score.mean().tolist() == pytest.approx(table.mean_score.tolist())
    assert rows.groupby(["players", "game"]).won.sum().tolist() == pytest.approx([1] * 600)
    assert sorted(file.name for file in Path("run").iterdir() if not file.name.startswith("re")) == [
        "manifest.json",
        "tallies.parquet",
    ]


def test_a_setting_keeps_its_name_beside_an_outcome_of_that_name():
    class Long(toys.Dice):
        def __init__(self, rounds=1):
            super().__init__()

    sweep({"game": Long}, vary={"rounds": [5, 6]}, games=3)
    rows = boardlab.load_run("run").records()
    assert (set(rows.rounds), set(rows.outcome_rounds)) == ({5, 6}, {1})


def test_late_records_of_an_agent_that_does_not_repeat_itself_get_a_warning(monkeypatch):
    """Where it does so too seldom for the check of saved games to notice."""
    monkeypatch.setattr("boardlab.experiments.running.saved_games.SavedGames.check", lambda *_: None)
    Path("moody.py").write_text(
        "import os\nfrom boardlab.agents.greenville import OracleGuesser\n"
        "class Moody(OracleGuesser):\n"
        "    def __init__(self):\n        super().__init__(skill=float(os.environ['MOOD']))\n"
    )
    monkeypatch.setenv("MOOD", "0.1")
    sweep(vary={}, set={"guesser": "moody.py:Moody"}, records=False)
    monkeypatch.setenv("MOOD", "0.9")
    with pytest.warns(boardlab.StudyWarning, match="does not repeat itself"):
        sweep(vary={}, set={"guesser": "moody.py:Moody"})


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda run: run.records(["round"]), 'Did you mean "rounds"'),
        (lambda run: run.records(where={"variant": "esay"}), 'Did you mean "easy"'),
        (lambda run: run.records(where={"won": "yes"}), "another type"),
        (lambda run: (Path("run/records.parquet").write_text("x"), run.records()), "damaged"),
        (lambda run: (sweep(out="bare", records=False), boardlab.load_run("bare").records()), "has no records"),
        (lambda run: sweep(out=None), "Name one with --out"),
        (lambda run: boardlab.load_run("nowhere"), "no such folder"),
    ],
)
def test_bad_input(use, message):
    sweep(games=5)
    with pytest.raises(boardlab.BadInput, match=message):
        use(boardlab.load_run("run"))
