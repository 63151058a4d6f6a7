import json
import shlex

import numpy as np
import pandas as pd
import pytest
from known import EXACT, ORACLE, ORACLE_TOML, assert_mostly, covers

import boardlab

CASES = '[[case]]\nname = "printed"\n[[case]]\nname = "short game"\ncards_to_win = 3\n'
PLAYERS = {"players": [3, 4]}


def compare(study=ORACLE, after=None, **options):
    return boardlab.compare(study, after, jobs=1, **options)


def sweep(study=ORACLE, games=1_000, **options):
    return boardlab.sweep(study, games=games, jobs=1, **options)


def test_each_cell_stands_against_the_cell_that_differs_only_in_the_baseline():
    axes = {"variant": ["easy", "standard", "hard"], **PLAYERS}
    table, rates = compare(vary=axes, baseline={"variant": "standard"}, games=1_000), sweep(vary=axes).win_rate
    assert table.win_rate.tolist() == rates.tolist()
    assert table.baseline_rate.tolist() == rates[2:4].tolist() * 3
    assert table.effect.tolist() == (table.win_rate - table.baseline_rate).tolist()
    assert (table.ci_low[:2] > 0).all()
    assert (table.loc[2:3, ["effect", "ci_low", "ci_high"]] == 0).all(axis=None)
    # Without tiles hard plays like standard. The lab sees only that no game differed, so it keeps an interval.
    assert (table.effect[4:] == 0).all()
    assert (table.ci_high[4:] > 0.003).all()


def test_a_baseline_need_not_be_swept():
    table = compare(vary=PLAYERS, baseline={"cards_to_win": 3, "guesser": "random"}, games=1_000)
    expected = sweep(vary=PLAYERS, set={"cards_to_win": 3, "guesser": "random"})
    assert table.baseline_rate.tolist() == expected.win_rate.tolist()


@pytest.mark.parametrize(
    ("options", "own"),
    [([], 0), (["--baseline=short game"], 1), (["--baseline=case=short game"], 1)],
)
def test_the_baseline_may_be_a_case(command, folder, options, own):
    (folder / "s.toml").write_text(ORACLE_TOML + CASES)
    rows = json.loads(command("compare", "s.toml", "--games=500", "--jobs=1", "--format=json", *options)[1])
    assert [row["baseline_rate"] for row in rows] == [rows[own]["win_rate"]] * 2
    assert rows[own]["effect"] == 0 != rows[1 - own]["effect"]
    if own:  # also when --set leaves that case out
        [row] = compare("s.toml", set={"case": "printed"}, baseline="short game", games=500).to_dict("records")
        assert row["effect"] == rows[0]["effect"]


@pytest.mark.parametrize(
    ("seeds", "effort"),
    [
        (300, {"games": 500}),
        (100, {"precision": 0.025}),
        *(pytest.param(2000, effort, marks=pytest.mark.thorough) for effort in ({"games": 500}, {"precision": 0.025})),
    ],
)
@pytest.mark.slow
def test_intervals_cover_the_exact_effects_also_when_0_to_5_games_differ(seeds, effort):
    axis, baseline = {"guesser.skill": [0.5001, 0.501, 0.502, 0.504, 0.7]}, {"guesser.skill": 0.5}
    truth = boardlab.exact(ORACLE, vary=axis).win_rate.to_numpy() - EXACT[0.5][1]
    tables = [compare(vary=axis, baseline=baseline, seed=seed, **effort) for seed in range(seeds)]
    assert truth[3] * 500 < 5
    assert np.mean([table.effect[0] == 0 for table in tables]) > 0.5
    hits = [covers(table, truth) for table in tables]
    print(effort, "true effects", truth, "coverage", np.mean(hits, axis=0))
    assert_mostly(hits)


def test_pairing_saves_a_third_of_the_games_for_easy_against_standard():
    row = compare({"game": "greenville"}, set={"variant": "easy"}, baseline={"variant": "standard"}, games=30_000).iloc[
        0
    ]
    unpaired = sum(rate * (1 - rate) for rate in (row.win_rate, row.baseline_rate)) / row.games
    assert ((row.ci_high - row.ci_low) / 2 / 1.96) ** 2 < 2 / 3 * unpaired


def test_the_precision_is_that_of_the_effects():
    table = compare(
        vary={"variant": ["standard", "easy"], **PLAYERS}, baseline={"variant": "standard"}, precision=0.005
    )
    assert (table.ci_high - table.effect)[2:].between(0.004, 0.005).all()


def test_an_illegal_move_in_a_baseline_can_be_replayed(command, folder):
    (folder / "s.toml").write_text(ORACLE_TOML)
    (folder / "bad.py").write_text(
        "from boardlab.agents.greenville import Tactics\n"
        "class Stray(Tactics):\n"
        "    def choose_path(self, view, rng):\n"
        "        return 9 * (view.game == 17)\n"
    )
    options = ["--vary=tactics=safe,eager", "--baseline=tactics=bad.py:Stray", "--games=40", "--seed=3", "--jobs=1"]
    code, _, err = command("compare", "s.toml", *options)
    assert code == 1
    code, out, _ = command(*shlex.split(err.partition("See that game: boardlab")[2]))
    assert code == 1
    assert "game 17 of seed 3" in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--vary=players=3,4"], "Add --baseline players=4"),
        (["--baseline=varaint=easy"], '--baseline varaint: Greenville 1989 has no setting "varaint". Did you mean'),
        (["--baseline=players=9"], "--baseline players: 9 is out of range"),
        (["--baseline=easy"], "Write the baseline as KEY=VALUE"),
        (["s.toml"], "s.toml: is no run folder"),
        (["s.toml", "--games=4"], "--games: two run folders are compared as they were played"),
    ],
)
def test_bad_input(command, folder, options, message):
    (folder / "s.toml").write_text(ORACLE_TOML)
    code, out, err = command("compare", "s.toml", *options)
    assert (code, out) == (2, "")
    assert message in err


@pytest.mark.usefixtures("folder")
class TestTwoRuns:
    def test_they_are_paired_like_cells_of_one_study_in_any_order(self):
        sweep(vary={"players": [3, 4], "decoys": [0, 1]}, out="before")
        sweep(vary={"decoys": [1, 0], "players": [4, 3]}, set={"variant": "easy"}, out="after")
        table = compare("before", "after", out="both")
        options = {"vary": {"decoys": [1, 0], "players": [4, 3]}, "set": {"variant": "easy"}, "games": 1_000}
        expected = compare(baseline={"variant": "standard"}, **options)
        pd.testing.assert_frame_equal(table[expected.columns], expected)
        assert table.attrs["changes"] == ["variant from standard to easy"]
        assert "from standard to easy" in boardlab.report("both").read_text()

    def test_a_run_against_itself_has_no_effect_and_still_an_interval(self):
        sweep(vary=PLAYERS, out="run")
        table = compare("run", "run")
        assert (table.effect == 0).all()
        assert table.ci_high.between(0.003, 0.005).all()

    def test_only_the_games_that_both_played_are_paired(self):
        for name, options in {"short": {}, "long": {"games": 1_500}, "other": {"games": 1_500, "seed": 2}}.items():
            sweep(out=name, **options)
        partly, unpaired = compare("short", "long").iloc[0], compare("short", "other").iloc[0]
        assert (partly.paired_games, unpaired.paired_games) == (1_000, 0)
        variance = EXACT[0.5][1] * (1 - EXACT[0.5][1])
        for row, sign in ((partly, -1), (unpaired, 1)):
            expected = 1.96 * (variance * (1 / 1_000 + sign / 1_500)) ** 0.5
            assert (row.ci_high - row.ci_low) / 2 == pytest.approx(expected, rel=0.15)

    def test_a_fixed_value_finds_its_cell_in_a_run_that_sweeps_the_key(self):
        alone = sweep(ORACLE | {"case": [{"name": "five", "players": 5}]}, out="one")
        sweep(vary={"players": [4, 5]}, out="two")
        for runs in (("one", "two"), ("two", "one")):
            with pytest.warns(boardlab.StudyWarning, match="two: the other run has no partner for players=4"):
                [row] = compare(*runs).to_dict("records")
            assert (row["players"], row["baseline_rate"], row["effect"]) == (5, alone.win_rate[0], 0)

    def test_a_change_inside_a_case_is_named(self):
        for run, cards in (("before", 3), ("after", 5)):
            sweep(ORACLE | {"case": [{"name": "as it is"}, {"name": "mine", "cards_to_win": cards}]}, out=run)
        assert compare("before", "after").attrs["changes"] == ["cards_to_win from 3 to 5 in 1 of the cells"]

    def test_runs_that_cannot_be_compared(self, folder):
        sweep(vary=PLAYERS, out="a")
        sweep(vary={"players": [5, 6]}, out="b")
        boardlab.exact(ORACLE, out="c")
        for other, options, message in [
            ("b", {}, "no cell in common"),
            ("c", {}, "`exact` wrote it"),
            ("a", {"out": "a", "overwrite": True}, "is one of the two runs"),
        ]:
            with pytest.raises(boardlab.BadInput, match=message):
                compare("a", other, **options)
        (folder / "a/tallies.parquet").write_bytes(b"PAR1")
        with pytest.raises(boardlab.BadInput, match=r"tallies\.parquet: is missing or damaged"):
            compare("a", "a")
