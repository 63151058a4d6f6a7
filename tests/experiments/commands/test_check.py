import json
from xml.etree import ElementTree

import numpy as np
import pytest
from known import EXACT, ORACLE, ORACLE_TOML, assert_mostly
from scipy.stats import binomtest

import boardlab
from boardlab.experiments.analysis.bands.verdicts import schedule

PLAYERS = "[sweep]\nplayers = [3, 4, 5, 6]\n"
# One cell passes, one fails, one lies on its band's edge, and one has no band.
BANDS = f"""\
games = 2_000
{ORACLE_TOML}{PLAYERS}
[[band]]
where = {{ players = 3, guesser.skill = 0.5 }}
low = 0.6
high = "70%"

[[band]]
where = {{ players = 4, variant = "standard", guesser = "noisy-oracle" }}
low = 0.7

[[band]]
where = {{ players = 5 }}
high = {EXACT[0.5][2]}
"""


@pytest.fixture
def check(command, folder):
    def run(*options, bands=BANDS):
        (folder / "bands.toml").write_text(bands, "utf-8")
        return command("check", "bands.toml", "--jobs=1", *options)

    return run


def test_cells_play_on_until_they_are_decided(check):
    code, out, err = check("--max-games=20,000", "--format=json")
    rows = json.loads(out)
    assert code == 1
    assert [(row["players"], row["verdict"]) for row in rows] == [(3, "pass"), (4, "fail"), (5, "undecided")]
    assert [(row["low"], row["high"]) for row in rows] == [(0.6, 0.7), (0.7, 1), (0, EXACT[0.5][2])]
    assert rows[1]["games"] == 2_000 < rows[2]["games"] == 20_000
    assert "No band covers 1 cell: players=6." in err


def test_people_are_told_the_cells_by_name(check):
    _, out, _ = check("--max-games=5000")
    assert max(map(len, out.splitlines())) <= 80
    for words in (
        "1 pass, 1 fail, 1 undecided",
        "Fail: players=4: win_rate is 6",
        "below its band",
        "Undecided: players=5",
        "players=6.",
    ):
        assert words in " ".join(out.split())


@pytest.mark.parametrize(
    ("options", "code"), [("--set=players=3 --strict", 0), ("--set=players=5", 0), ("--set=players=5 --strict", 1)]
)
def test_undecided_fails_only_a_strict_check(check, options, code):
    assert check("--max-games=20000", *options.split())[0] == code


@pytest.mark.parametrize(("strict", "failures"), [([], 1), (["--strict"], 2)])
def test_junit_and_markdown(check, folder, strict, failures):
    named = BANDS + '[[case]]\nname = "<b>|$x$\\u0001"\n'
    check("--max-games=9000", "--junit=ci/bands.xml", "--summary=ci/bands.md", *strict, bands=named)
    suite = ElementTree.parse(folder / "ci/bands.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["4", str(failures), str(3 - failures)]
    failed = [case.get("name") for case in suite.iter("testcase") if case.find("failure") is not None]
    assert (len(failed), failed[0]) == (failures, "players=4, case=<b>|$x$\\x01: win_rate")
    summary = (folder / "ci/bands.md").read_text()
    assert "The check fails" in summary
    assert r"players=4, case=\<b\>\|\$x\$" in summary
    assert sum(line.startswith("|") for line in summary.splitlines()) == 2 + 3


def test_from_a_users_test_suite(folder):
    (folder / "bands.toml").write_text(BANDS)
    with pytest.raises(AssertionError, match="Fail: players=4"):
        boardlab.assert_balanced("bands.toml", max_games=5_000, jobs=1)
    assert boardlab.assert_balanced("bands.toml", strict=True, set={"players": 3}, jobs=1).verdict.tolist() == ["pass"]
    with pytest.raises(boardlab.BadInput, match="could never fail"):
        boardlab.assert_balanced("bands.toml", update=True)


def test_other_metrics():
    # The exact values are 5.200664 rounds, 36.06% lost on a path, and 65.25% matches.
    limits = {"mean_rounds": (5.15, 5.25), "lost_path": (0.34, 0.38), "match_rate": (0.645, 0.66)}
    for shift, verdict in ((0, "pass"), (1, "fail")):
        bands = [
            {"metric": name, "low": low + shift * (high - low), "high": high + shift * (high - low)}
            for name, (low, high) in limits.items()
        ]
        table = boardlab.check(ORACLE | {"band": bands}, jobs=1)
        assert table.verdict.tolist() == [verdict] * 3
        assert table.value.tolist() == pytest.approx([5.2007, 0.3606, 0.6525], abs=0.02)


@pytest.mark.parametrize("seeds", [100, pytest.param(3000, marks=pytest.mark.thorough)])
@pytest.mark.slow
def test_with_every_truth_on_an_edge_one_check_in_100_fails_at_most(seeds):
    """A band of no width has both edges on the truth, which is the worst case."""
    cells = {"players": [3, 6], "guesser.skill": [0.1, 0.5]}
    bands = [
        {"where": {key: row[key] for key in cells}, "metric": metric, "low": row[metric], "high": row[metric]}
        for row in boardlab.exact(ORACLE, vary=cells).to_dict("records")
        for metric in ("win_rate", "mean_rounds")
    ]
    study = ORACLE | {"sweep": cells, "band": bands, "games": 300}
    passed = [boardlab.check(study, max_games=1_500, seed=seed, jobs=1).attrs["passed"] for seed in range(seeds)]
    print("false failures", seeds - sum(passed), "of", seeds)
    assert_mostly(passed, 0.99)


def test_the_risk_is_split_over_all_cells_and_looks():
    table = boardlab.check(ORACLE | {"band": [{"low": 0.1}]}, vary={"players": [3, 4, 5]}, games=900, jobs=1)
    looks = schedule(900, 1_000_000)
    assert (looks[0], looks[-1], (np.diff(looks) > 0).all()) == (900, 1_000_000, True)
    expected = binomtest(round(table.win_rate[0] * 900), 900).proportion_ci(1 - 0.01 / 3 / len(looks))
    assert (table.ci_low[0], table.ci_high[0]) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("band", "message"),
    [
        ("where = { players = 7 }\nlow = 0.1", "line 11, [[band]] where: no cell has players = 7. Use one of: 3, 4"),
        ('where = { variant = "hard" }\nlow = 0.1', "no cell has variant = hard. Use one of: standard"),
        ("where = { player = 3 }\nlow = 0.1", 'Did you mean "players"'),
        ("players = 3\nlow = 0.1", "write where = { players = ... }"),
        ('where = "players = 3"\nlow = 0.1', "must be a table"),
        ("low = 60\nhigh = 70", "line 11, [[band]] low: 60 is not allowed"),
        ("low = 0.7\nhigh = 0.6", "Swap them"),
        ("low = nan", "is not allowed"),
        ("hihg = 0.6", 'Did you mean "high"'),
        ("where = { players = 3 }", "line 10, [[band]]: has neither low nor high"),
        ('metric = "rounds"\nlow = 3', 'Did you mean "mean_rounds"'),
        ("seat = 1\nlow = 0.1", "all seats win or lose together"),
        ('locked = "yes"\nlow = 0.1', "is not true or false"),
    ],
)
def test_a_bad_band_is_named_before_play(check, band, message):
    code, out, err = check(bands=f"{ORACLE_TOML}{PLAYERS}[[band]]\n{band}\n")
    assert (code, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("bands", "options", "message"),
    [
        (ORACLE_TOML, "", "has no [[band]]"),
        (ORACLE_TOML + "[band]\nlow = 0.1", "", "Begin each band with [[band]]"),
        (BANDS, "--set=players=6", "no band matches"),
        (BANDS, "--width=0.02", "Add --update"),
        (BANDS, "--junit=bands.toml", "is a file of another kind"),
        (BANDS, "--summary=.", "cannot be written"),
        (BANDS, "--max-games=0", "--max-games: 0 is not allowed"),
    ],
)
def test_a_check_that_cannot_run(check, bands, options, message):
    code, out, err = check(*options.split(), bands=bands)
    assert (code, out) == (2, "")
    assert message in err
