import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from known import assert_mostly
from logs import sample, simulated_log
from pages import sentences
from scipy.stats import binom

import boardlab
from boardlab.experiments.games.greenville.calibration import Calibration
from boardlab.experiments.games.greenville.match_model import oracle_model
from boardlab.experiments.games.greenville.playtest_log import read_log

LOG = """\
game,round,players,matched,group,objects_used
1,1,4,3,Müller,
1,2,4,1,Müller,duck
1,3,4,2,Müller,d20
2,1,3,3,B,
"""
AGENTS = {"skill": "noisy-oracle", "noise": "similarity"}
pytestmark = pytest.mark.usefixtures("folder")


def calibrate(log, agent="noisy-oracle", **options):
    log.to_csv("log.csv", index=False)
    return boardlab.calibrate("log.csv", agent=agent, **{"games": 1, "jobs": 1} | options)


@pytest.mark.parametrize("logs", [30, pytest.param(1000, marks=pytest.mark.thorough)])
@pytest.mark.parametrize(("parameter", "truth", "spread"), [("skill", 0.45, 0.1), ("noise", 0.8, 0.2)])
@pytest.mark.slow
def test_intervals_cover_the_truth_for_one_group_and_for_five_unlike_ones(parameter, truth, spread, logs, monkeypatch):
    # The model of the similarity agents depends on the seed and not on the log, so each is played once.
    models, model = {}, Calibration._model
    monkeypatch.setattr(
        Calibration, "_model", lambda self, cache: models.get(0) or models.setdefault(0, model(self, cache))
    )
    for name in ("_predictions", "_group_rates"):
        monkeypatch.setattr(Calibration, name, lambda *_: pd.DataFrame())
    rng, hits = np.random.default_rng(1), []
    for seed in range(logs):
        [one] = calibrate(simulated_log(30, seed, **{parameter: truth}), AGENTS[parameter]).itertuples()
        own = rng.normal(truth, spread, 5).clip(0.01)
        groups = (simulated_log(6, 10**6 + 5 * seed + n, **{parameter: own[n]}).assign(group=n) for n in range(5))
        overall, first, *_ = calibrate(pd.concat(groups), AGENTS[parameter]).itertuples()
        hits.append(
            [row.ci_low <= value <= row.ci_high for row, value in ((one, truth), (overall, truth), (first, own[0]))]
        )
    print(parameter, "coverage of one group, the mean of five, and one of five:", np.mean(hits, axis=0))
    assert_mostly(hits)


@pytest.mark.parametrize(
    ("rounds", "truth", "spread"), [([120, 8, 8, 8, 8], 0.5, 0.1), ([140, 10], 0.5, 0.1), ([1] * 150, 0.15, 0)]
)
def test_the_overall_interval_covers_for_lopsided_and_tiny_groups(rounds, truth, spread):
    model, rng, hits = oracle_model({4: 5}), np.random.default_rng(2), []
    for _ in range(300):
        places = np.searchsorted(model.values, rng.normal(truth, spread, len(rounds)).clip(0, 1))
        fit = model.fit_over(
            [{4: rng.multinomial(n, model.chances[4][at])} for n, at in zip(rounds, places, strict=True)]
        )
        hits.append(fit.low <= truth <= fit.high)
    print(rounds[:5], "coverage", np.mean(hits))
    assert_mostly(hits)


def test_cells_that_are_merged_hold_for_each_of_their_rows():
    book = openpyxl.Workbook()
    for row in (
        ["Not simulated"],
        ["Group", "Game", "Round", "Players", "Matched", "Objects used", "Hostile"],
        ["A", 1, 1, 4, 2, "duck"],
        [None, 1, 2, 4, 3],
        [None, 2, 1, 4, 0],
    ):
        book.active.append(row)
    for span in ("A1:E1", "A3:A5", "F3:F4"):
        book.active.merge_cells(span)
    book.save("log.xlsx")
    log = read_log(Path("log.xlsx"))
    assert [(one.group, one.answered) for one in log.rounds] == [("A", True), ("A", True), ("A", False)]
    assert (log.simulated, log.passed_over) == (False, ["hostile"])


def test_the_fitted_distribution_is_the_engines():
    log = pd.concat(
        simulated_log(2_000, 1, 0.4, players=n, variant="hard").assign(game=lambda t, n=n: t.game + 0.1 * n)
        for n in (3, 6)
    )
    table = calibrate(log, show="distribution")
    assert table.observed.sum() == len(log) == round(table.fitted.sum())
    assert (abs(table.observed - table.fitted) < 4 * table.fitted**0.5 + 1).all()
    assert table.attrs["misfit_p"] > 0.001


def test_a_bad_fit_is_said(command):
    log = simulated_log(30, 1, 0.5)
    log.assign(matched=4 * (log.matched > 2)).to_csv("log.csv", index=False)
    assert "The model fits badly" in command("calibrate", "log.csv", "--agent=noisy-oracle", "--games=9", "--jobs=1")[1]


def test_rounds_with_answers_are_left_out_and_counted():
    log = simulated_log(30, 2, 0.4)
    answered = log.objects_used.str.contains("duck|cube|simon")
    whole, clean = calibrate(log).iloc[0], calibrate(log[~answered]).iloc[0]
    assert (whole.left_out, whole.rounds, whole.estimate) == (answered.sum(), clean.rounds, clean.estimate)
    assert whole.left_out > 0 < log[~answered].objects_used.str.contains("gnome|d20").sum()


def test_predictions_carry_the_fits_uncertainty():
    log, options = simulated_log(30, 3, 0.4), {"set": {"variant": "hard"}, "games": 20_000}
    fit, rate = calibrate(log, **options).iloc[0], calibrate(log, show="predictions", **options).iloc[0]
    ends = {"guesser.skill": [fit.ci_low, fit.estimate, fit.ci_high]}
    exact = boardlab.exact({"game": "greenville"}, set={"variant": "hard", "guesser": "noisy-oracle"}, vary=ends)
    assert [rate.ci_low, rate.win_rate, rate.ci_high] == pytest.approx(exact.win_rate.tolist(), abs=0.02)
    assert rate.ci_high - rate.ci_low > 0.15


def test_the_written_study_has_the_fitted_agent_and_says_so_only_while_it_does(command, folder):
    (folder / "s.toml").write_text(
        'game = "greenville"\ngames = 300\n[agents]\nguesser = { kind = "similarity", team = "leader" }\n'
    )
    words = [
        "calibrate",
        "sample",
        "--agent=similarity",
        "--study=s.toml",
        "--set=players=4",
        "--jobs=1",
        "--format=json",
    ]
    code, out, err = command(*words, "--show=predictions", "--out=run")
    assert code == 0
    assert "fitted to the simulated log" in err
    assert "holds only for that deck" in err
    table = boardlab.sweep("sample-fitted.toml", jobs=1)
    assert table.win_rate.tolist() == [row["win_rate"] for row in json.loads(out)]
    assert 'team = "leader"' in (folder / "sample-fitted.toml").read_text()
    assert "not fitted" not in " ".join(table.attrs["assumptions"])
    changed = boardlab.sweep("sample-fitted.toml", set={"guesser.noise": 2}, jobs=1)
    assert "simulated log" not in " ".join(changed.attrs["assumptions"])
    assert "boardlab calibrate sample --study . --agent similarity" in boardlab.report("run").read_text()
    assert "exists already" in command(*words, "--write=s.toml")[2]


def test_the_bundled_logs(command):
    assert Calibration.logs["sample"].read_text() == sample()
    assert command("new", "mine", "--log")[1] == "mine.csv\n"
    assert "Reveal every card" in Path("mine.csv").read_text()
    assert "has no rounds yet" in command("calibrate", "mine.csv", "--agent=similarity")[2]
    with Path("mine.csv").open("a") as log:
        log.write("1,1,4,4,,,\n")
    table = boardlab.calibrate("mine.csv", agent="noisy-oracle", games=9, jobs=1, out="run")
    assert (table.estimate[0], table.attrs["misfit_p"]) == (1, None)
    assert "simulated" not in boardlab.report("run").read_text()


def rounds(content):
    Path("log.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(one.group, one.game, one.players, one.matched, one.answered) for one in read_log(Path("log.csv")).rounds]


@pytest.mark.parametrize(
    "content",
    [
        LOG,
        ("Tests;;\n\n" + LOG.replace(",", ";").replace("objects_used", " Objects Used").replace(";4;", ";4,0;")).encode(
            "cp1252"
        ),
        LOG.replace(",", "\t").encode("utf-16"),
        LOG.replace("\n1,2,4,1,Müller", "\n,2,,1,").replace("\n1,3,4,2,Müller", "\n,3,,2,müller"),
        LOG.replace("duck", '"Gnome, Duck"').replace("B,", "B,none"),
        LOG.replace("duck", "yes"),
    ],
)
def test_a_log_as_people_save_it(content):
    assert rounds(content) == [
        ("Müller", "1", 4, 3, False),
        ("Müller", "1", 4, 1, True),
        ("Müller", "1", 4, 2, False),
        ("B", "2", 3, 3, False),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2,1,3,3", "2,1,3,4", "line 5: matched is 4, above the 3 players"),
        ("2,1,3,3", "2,1,3,", 'line 5: the column "matched" is empty'),
        ("2,1,3,3", "2,1,3,2.5", 'line 5: the column "matched" holds "2.5"'),
        ("2,1,3,3", "2,1,9,3", 'line 5: the column "players" holds "9"'),
        ("2,1,3,3", ",1,3,3", "line 5: a new game begins here"),
        ("1,3,4", "1,2,4", "line 4: round 2 of game 1 is on line 3 too"),
        ("1,3,4", "1,3,5", "line 4: game 1 had 4 players before"),
        (",B,", ",,", "line 5: names no group"),
        ("duck", "duk", 'line 3: objects_used names "duk".*Did you mean "duck"'),
        ("objects_used", "tiles", 'Call it "objects_used"'),
        ("round", "turn", 'has no column "round"'),
    ],
)
def test_a_bad_log_is_named_with_its_line(old, new, message):
    with pytest.raises(boardlab.BadInput, match=f"^log.csv.*{message}"):
        rounds(LOG.replace(old, new))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"agent": "oracle"}, 'Did you mean "noisy-oracle"'),
        ({"agent": "similarity", "vary": {"intent": [0, 0.5]}}, "its cells differ in how a round is guessed"),
        ({"vary": {"decoys": [1, 2]}}, "its cells differ"),
        ({"set": {"decoys": 0}}, "line 2: without decoys one character cannot miss alone"),
    ],
)
def test_what_cannot_be_fitted(options, message):
    rounds(LOG)
    with pytest.raises(boardlab.BadInput, match=message):
        boardlab.calibrate("log.csv", **{"agent": "noisy-oracle"} | options)


def three_groups(games=4):
    skills = {"A": 0.35, "B": 0.5, "C": 0.65}
    logs = (
        simulated_log(games, seed, skill, variant="hard").assign(group=name)
        for seed, (name, skill) in enumerate(skills.items())
    )
    return pd.concat(logs, ignore_index=True)


def exact_rates(skills):
    bare = {"variant": "hard", "guesser": "noisy-oracle"}
    return [boardlab.exact({"game": "greenville"}, set=bare | {"guesser.skill": one}).win_rate[0] for one in skills]


@pytest.mark.usefixtures("no_chart")
def test_the_groups_that_played_come_first_and_are_predicted_more_sharply():
    calibrate(three_groups(), set={"variant": "hard"}, games=20_000, out="run")
    tables = boardlab.load_run("run").tables
    groups, fits, anybody = tables["groups"], tables["results"][1:], tables["predictions"].iloc[0]
    assert groups.group.tolist() == ["(together)", "A", "B", "C"]
    for column, fitted in (("win_rate", "estimate"), ("ci_low", "ci_low"), ("ci_high", "ci_high")):
        assert groups[column][1:].tolist() == pytest.approx(exact_rates(fits[fitted]), abs=0.02)
    assert groups.ci_high[0] - groups.ci_low[0] < (anybody.ci_high - anybody.ci_low) / 2
    first, each, any_group, *_ = sentences()
    assert f"the 3 groups that played, taken together, would win {groups.win_rate[0]:.0%}" in first
    assert (each.count("%"), any_group[:13]) == (3, "For any group")


@pytest.mark.slow
@pytest.mark.usefixtures("no_chart")
def test_without_an_agent_both_are_fitted_and_the_likelier_is_written(command, monkeypatch, folder):
    simulated_log(60, 1, noise=0.8).to_csv("log.csv", index=False)
    options = ["--games=500", "--format=csv", "--show=groups"]
    code, out, _ = command("calibrate", "log.csv", "--set=guesser.team=average", *options, "--out=run")
    assert (code, [line.split(",")[-1] for line in out.splitlines()]) == (0, ["agent", "similarity", "noisy-oracle"])
    assert 'kind = "noisy-oracle"' not in Path("log-fitted.toml").read_text()
    assert "by the model similarity and" in sentences()[0]
    assert command("calibrate", "log.csv", "--study=run", *options)[1] == out
    assert "by the model noisy-oracle" in boardlab.report("run").read_text()


@pytest.mark.usefixtures("no_chart")
@pytest.mark.parametrize(("result", "verdict"), [("yes", "too gloomy"), ("no", "too hopeful")])
def test_the_games_won_are_set_against_the_fit(result, verdict):
    log = three_groups(10)
    log["won"] = np.where(log.duplicated(["group", "game"], keep="last"), "", result)
    table = calibrate(log, set={"variant": "hard"}, games=20_000, show="won", out="run")
    assert table.won.tolist() == [(result == "yes") * games for games in (30, 10, 10, 10)]
    rates = exact_rates(boardlab.load_run("run").results.estimate[1:])
    assert table.expected.tolist() == pytest.approx([10 * sum(rates), *(10 * rate for rate in rates)], abs=0.3)
    assert [table.expected_low[1], table.expected_high[1]] == list(binom.interval(0.95, 10, table.expected[1] / 10))
    assert verdict in sentences()[2]


@pytest.mark.parametrize(
    ("marks", "won"),
    [(",,Yes,", {"1": True}), ("no,no,TRUE,0", {"1": True, "2": False}), ("verloren,,,?", {"1": False}), (",,,", {})],
)
def test_results_as_people_mark_them(marks, won):
    Path("log.csv").write_text("".join(map("{},{}\n".format, LOG.splitlines(), ["Won", *marks.split(",")])), "utf-8")
    assert {game: result for (_, game), result in read_log(Path("log.csv")).won.items()} == won


@pytest.mark.parametrize(
    ("marks", "message"), [(",maybe,,", 'line 3: the column "won" holds'), ("yes,,no,", "line 4: .* lost here")]
)
def test_a_result_that_cannot_be_read(marks, message):
    with pytest.raises(boardlab.BadInput, match=message):
        rounds("".join(map("{},{}\n".format, LOG.splitlines(), ["won", *marks.split(",")])))


def test_a_log_may_name_the_studys_homemade_tiles():
    log = simulated_log(3, 1, 0.5, variant="hard")
    log.loc[:3, "objects_used"] = ["Old torch", "rope, d20", "twins x2", "gnome and old torch"]
    tiles = {"old torch": "decoy", "rope": "step-back", "twins": "duck"}
    homemade = {name: {"effect": effect} for name, effect in tiles.items()}
    assert calibrate(log, set={"homemade": homemade, "objects": list(tiles)}).left_out[0] == 3
    with pytest.raises(boardlab.BadInput, match="name the study that declares it"):
        calibrate(log)
