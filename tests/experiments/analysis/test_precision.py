import numpy as np
import pandas as pd
import pytest
from known import EXACT, ORACLE, ORACLE_TOML, assert_mostly, covers

import boardlab

SKILLS = {"guesser.skill": [0, 0.3, 0.7, 0.9, 1]}


def test_each_cell_stops_soon_after_its_interval_is_narrow_enough():
    table = boardlab.sweep(ORACLE, vary=SKILLS, precision=0.004, jobs=1)
    assert (np.maximum(table.ci_high - table.win_rate, table.win_rate - table.ci_low) <= 0.004).all()
    needed = 1.96**2 * (table.win_rate * (1 - table.win_rate) / 0.004**2 + 2 / 0.004)
    assert (table.games < 1.3 * needed).all()
    assert (table.wins.iloc[-1], table.ci_high.iloc[-1]) == (table.games.iloc[-1], 1)
    for row in table.to_dict("records"):  # they are the games that a plain sweep plays
        plain = boardlab.sweep(ORACLE, set={"guesser.skill": row["guesser.skill"]}, games=row["games"], jobs=1)
        assert (plain.wins[0], plain.mean_rounds[0]) == (row["wins"], row["mean_rounds"])


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (boardlab.sweep, {}),
        (boardlab.compare, {"baseline": {"variant": "easy"}}),
        (boardlab.tune, {"target": 0.3}),
        (boardlab.tune, {"target": 0.3, "solve": "guesser.skill", "vary": {"players": [3, 6]}}),
    ],
)
@pytest.mark.slow
def test_it_is_the_same_for_any_jobs_and_block_size(function, options):
    first, second = (
        function(ORACLE, **{"vary": SKILLS} | options, precision=0.02, jobs=jobs, block_size=size)
        for jobs, size in [(1, None), (2, 333)]
    )
    pd.testing.assert_frame_equal(first, second, check_exact=True)


@pytest.mark.parametrize(("seeds", "precision"), [(200, 0.03), pytest.param(1000, 0.005, marks=pytest.mark.thorough)])
@pytest.mark.slow
def test_intervals_cover_the_exact_values_also_near_0_and_100_percent(seeds, precision):
    cells = {"players": [3], "guesser.skill": [0, 0.05, 0.1, 0.5, 0.8, 0.9]}
    truth = boardlab.exact(ORACLE, vary=cells).win_rate.to_numpy()
    assert truth[0] == pytest.approx(EXACT[0][0], abs=1e-6)
    hits = [
        covers(boardlab.sweep(ORACLE, vary=cells, precision=precision, seed=n, jobs=1), truth) for n in range(seeds)
    ]
    print("true rates", truth, "coverage", np.mean(hits, axis=0))
    assert_mostly(hits)


def test_a_study_may_state_it_and_its_run_repeats(command, folder):
    (folder / "s.toml").write_text('precision = "2%"\n' + ORACLE_TOML)
    code, out, _ = command("sweep", "s.toml", "--jobs=1", "--out=run")
    assert code == 0
    assert "a precision of 2 points" in out
    pd.testing.assert_frame_equal(boardlab.sweep("run", jobs=1), pd.read_parquet("run/results.parquet"))
    assert boardlab.sweep("s.toml", games=7, jobs=1).games[0] == 7


@pytest.mark.parametrize(
    ("top", "options", "message"),
    [
        ("", ["--precision=0.01", "--games=5"], "Give one of them"),
        ("", ["--precision=0"], "--precision: 0 is not allowed"),
        ("", ["--precision=2"], "0.01 is 1%"),
        ("", ["--precision=0,002"], "Use a decimal point"),
        ("", ["--precision=nan"], "is not allowed"),
        ("games = 5\nprecision = 0.01\n", [], "s.toml, line 2, precision: takes the place of games"),
    ],
)
def test_bad_input(command, folder, top, options, message):
    (folder / "s.toml").write_text(top + ORACLE_TOML)
    code, out, err = command("sweep", "s.toml", *options)
    assert (code, out) == (2, "")
    assert message in err
