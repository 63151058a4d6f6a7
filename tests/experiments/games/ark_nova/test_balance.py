"""What the lab says about Ark Nova's balance: components, bands, findings, and the tuning behind them."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import typer
from ark_scene import REAL

import boardlab
from boardlab.agents.ark_nova.weights import NAMES, STYLES, TUNED, of_style
from boardlab.experiments.games.ark_nova import openings, self_play
from boardlab.experiments.games.ark_nova.findings import by_style, questions
from boardlab.experiments.games.ark_nova.findings.page import HABITS, build_page
from boardlab.experiments.games.findings.lab import Lab
from boardlab.sim.ark_nova import ArkNova, tracks
from boardlab.sim.ark_nova.terms import ACTIONS, ALTERNATIVES

RESULTS = Path(__file__).parents[4] / "results"
BANDS = RESULTS / "ark-nova-bands.toml"
PLANTED, COPY = "build+appeal:5", "build"


def changed_rules(monkeypatch, **changes):
    set_up = ArkNova.set_up
    monkeypatch.setattr(ArkNova, "set_up", lambda game, rules: set_up(game, rules.model_copy(update=changes)))


@pytest.mark.slow
def test_the_balance_is_inside_its_bands():
    """A figure on a band's edge is never decided, so the games are limited, and undecided counts as failed."""
    assert boardlab.assert_balanced(BANDS, strict=True, max_games=1_300, jobs=1).attrs["uncovered"] == []


@pytest.mark.slow
def test_the_bands_catch_a_changed_rule(monkeypatch):
    changed_rules(monkeypatch, solo_appeal=0)
    with pytest.raises(AssertionError, match="Fail: case=solo 20"):
        boardlab.assert_balanced(BANDS, set={"case": "solo 20"}, max_games=48, jobs=1)


@pytest.mark.slow
def test_the_bands_catch_a_break_track_that_is_two_steps_short(monkeypatch):
    monkeypatch.setitem(tracks.BREAK_STEPS, 4, 13)
    with pytest.raises(AssertionError, match=r"Fail: case=four.*mean_breaks"):
        boardlab.assert_balanced(BANDS, set={"case": "four"}, max_games=162, jobs=1)


def check_planted_card(table):
    rows = table.set_index("component")
    assert (table["component"][0], rows.loc[PLANTED, "lead_rank"], rows.loc[PLANTED, "rank"]) == (PLANTED, 1, 1)
    assert rows.loc[PLANTED, "lead_low"] > 0
    assert rows.loc[COPY, ["effect", "score_effect", "lead_effect", "mean_uses"]].tolist() == [0] * 4
    assert rows.loc[COPY, "ci_low"] < 0  # it was played, and not taken for the baseline
    assert rows.loc[PLANTED, "used_rate"] == 1


@pytest.mark.slow
def test_a_planted_card_comes_first_and_a_copy_changes_nothing():
    rules = {"players": 4, "homemade": [PLANTED, COPY], "all.depth": 3, "all.width": 3}
    check_planted_card(boardlab.impact("ark-nova", set=rules, only=["cards-1", COPY, PLANTED], games=12, jobs=1))


@pytest.mark.filterwarnings("ignore:Ark Nova has games that were stopped")
def test_the_lead_is_the_score_less_the_rivals_mean_in_plain_sweeps(folder, no_chart):
    rules = {"players": 3, "max_turns": 9, "all": "random", "rotate": True, "action_draft": False, "homemade": PLANTED}
    row = boardlab.impact({"game": "ark-nova"}, set=rules, only=PLANTED, games=30, jobs=1).iloc[0]
    leads = []
    for cards in ([], [PLANTED]):
        boardlab.sweep(
            {"game": "ark-nova"},
            set=rules | {"seat_cards": [cards]},
            games=30,
            jobs=1,
            out="run" * (1 + len(cards)),
            records=True,
        )
        scores = boardlab.load_run("run" * (1 + len(cards))).records().pivot_table("score", "game", "seat")
        leads.append(scores[1] - scores[[2, 3]].mean(axis=1))
    low, high = scipy.stats.ttest_1samp(leads[1] - leads[0], 0).confidence_interval()
    assert row[["lead_effect", "lead_low", "lead_high"]].tolist() == pytest.approx(
        [(low + high) / 2, low, high], abs=0.05
    )


@pytest.mark.thorough
def test_so_it_does_among_all_cards_with_four_players():
    table = boardlab.impact("ark-nova", set={"players": 4, "homemade": [PLANTED, COPY]}, games=32)
    check_planted_card(table)


@pytest.mark.thorough
@pytest.mark.skipif(not REAL.exists(), reason="it needs the published animals")
def test_with_the_published_animals_planners_finish_in_time():
    table = boardlab.sweep("ark-nova", set={"players": 4, "animals": str(REAL)}, games=300)
    assert (table["unfinished"][0] <= 3, table["mean_turns"].mean() <= 38) == (True, True)


@pytest.mark.filterwarnings("ignore:Ark Nova has games that were stopped")
def test_each_kind_of_component_goes_to_seat_1_and_its_uses_are_shown(command):
    words = "impact", "ark-nova", "--set=players=2", "--set=max_turns=8", "--games=4", "--jobs=1"
    code, out, _ = command(*words, "--of=university")
    assert (code, "How often it was used" in out, "Seat 1 alone may take" in out) == (0, True, True)
    maps = boardlab.impact({"game": "ark-nova"}, of="maps", only=["3", "0"], set={"max_turns": 4}, games=2, jobs=1)
    assert maps.set_index("component")["mean_uses"].gt(0).to_dict() == {"3": True, "0": False}
    assert "has no university under these rules" in command(*words, "--of=university", "--set=expansion=false")[2]


@pytest.mark.filterwarnings("ignore:Ark Nova has games that were stopped")
@pytest.mark.slow
def test_one_command_writes_the_findings(folder, monkeypatch, no_chart):
    """With three turns, since only the page is at stake."""
    changed_rules(monkeypatch, max_turns=3)
    monkeypatch.setattr("joblib.cpu_count", lambda: 1)
    build_page(Lab("ark-nova", 2, folder / "runs")).write(folder / "page")
    assert {file.name for file in (folder / "page").iterdir()} == {
        file.name for file in (RESULTS / "ark-nova").iterdir()
    }
    page, base = (folder / "page/README.md").read_text(), boardlab.sweep({"game": "ark-nova"}, games=12, jobs=1)
    assert f"| 4 planners | 12 | 0.0% | 3.0 (0.0) | {base['mean_breaks'][0]:.1f} (" in page
    assert page.count("*Animals: the stand-in. Agent: `planner`, in mixed styles.") == 8


def test_the_reefs_slope_is_a_straight_lines_within_tables():
    dwellers = [0, 1, 2, 5, 1, 1, 3, 0, 2, 2, 2, 2]
    records = pd.DataFrame({"game": sorted([0, 1, 2] * 4), "reef_dwellers": dwellers})
    records["score"] = 1.5 * records["reef_dwellers"] + 40 * records["game"]
    records["lead"] = records["score"] - records.groupby("game")["score"].transform("mean")
    assert questions.lead_per_dweller(records) == pytest.approx((1.5, 1.5, 1.5))


def test_the_stored_findings_meet_the_design_goals():
    play = pd.read_csv(RESULTS / "ark-nova/play.csv", index_col="table")
    agents, cards = (pd.read_csv(RESULTS / f"ark-nova/{name}.csv") for name in ("agents", "cards"))
    assert play.loc["4 search agents", "turns"] < play.loc["4 planners", "turns"] <= 38
    assert (play["finished"] >= 0.99).all()
    assert (agents["win_rate"][0] >= 0.99, agents["ci_low"][1] > 0.5) == (True, True)
    assert sorted(cards["component"]) == sorted(ALTERNATIVES)
    band = next(one for one in boardlab.Study(BANDS).bands if one.get("metric") == "mean_turns" and "low" in one)
    assert band["low"] < play.loc["4 planners", "turns"] < band["high"], "Run `make results`."


def test_the_stored_findings_show_styles_that_play_like_people_and_are_all_strong():
    habits = pd.read_csv(RESULTS / "ark-nova/habits.csv", index_col="players")
    assert all(abs(habits.loc["all", name] - HABITS[name]) <= 0.25 for name in questions.UPGRADED)
    assert habits.loc["all", "turns"] <= 32
    assert (habits["ci_low"] >= 0.15).all()
    assert pd.read_csv(RESULTS / "ark-nova/original.csv")["ci_low"][0] > 0.5


def drawn_zoos(games, seed):
    """sponsors-2 is worth 8 to all, build-1 is worth 8 to one style, and map 3 costs 8."""
    luck, zoos = np.random.default_rng(seed), []
    for game, seat in np.ndindex(games, 4):
        cards = dict.fromkeys(ACTIONS, 0) | {ACTIONS[at]: luck.integers(1, 5) for at in luck.permutation(5)[:2]}
        zoos.append({"game": game, "seat": seat + 1, **{f"{kind}_card": card for kind, card in cards.items()}})
    zoos = questions.with_styles(pd.DataFrame(zoos).assign(map_number=luck.integers(1, 9, 4 * games)))
    planted = (zoos["sponsors_card"] == 2) * 1 + ((zoos["build_card"] == 1) & (zoos["style"] == "cards"))
    planted -= zoos["map_number"] == 3
    tables = luck.normal(0, 30, games).repeat(4)
    return zoos.assign(score=8 * planted + 2 * zoos["seat"] + tables + luck.normal(0, 10, 4 * games))


def test_a_finding_is_what_the_styles_agree_on():
    tables = by_style.worths(drawn_zoos(3_000, 1))
    found = pd.concat(tables.values()).set_index("component")
    assert found.loc[["sponsors-2", "build-1", "3"], "verdict"].tolist() == ["strong", "depends on the style", "weak"]
    assert found.loc["3", "lead_low"] < -7 < found.loc["3", "lead_high"]
    assert all(abs(table[list(STYLES)].sum()).max() < 1e-9 for table in tables.values())


def test_the_intervals_of_a_styles_worths_hold():
    """840 intervals that lean together a little. Chance alone fails this less than once in 200."""
    held = []
    for seed in range(35):
        maps = by_style.worths(drawn_zoos(150, seed))["maps"]
        truth = np.where(maps["component"] == "3", -7, 1)
        held += [(maps[f"{style}_low"] < truth) & (truth < maps[f"{style}_high"]) for style in STYLES]
    assert 0.92 < np.mean(held) < 0.975


def test_tuning_repeats_itself_and_writes_weights_that_a_study_takes(folder, monkeypatch):
    monkeypatch.setattr(self_play, "_MOST_TURNS", 2)
    (folder / "start.toml").write_bytes(b"\xef\xbb\xbftoken = 30\r\n")
    for name, seed in (("one", 1), ("same", 1), ("other", 2)):
        self_play.main(folder / name, folder / "start.toml", generations=1, deals=1, seed=seed, jobs=1)
    one, same, other = (tomllib.loads((folder / name).read_text()) for name in ("one", "same", "other"))
    own = of_style(one, "cards")
    assert (one == same != other, {*own}, 20 < one["token"] < 45) == (True, {*NAMES}, True)
    assert own["upgrade_cards"] == self_play.read_start(self_play.START)["cards"]["upgrade_cards"]
    study = {"game": "ark-nova", "rules": {"players": 1}, "agents": {"all": {"kind": "planner", "weights": own}}}
    assert boardlab.sweep(study, games=1, jobs=1)["mean_turns"][0] == 27


def test_the_openings_regression_finds_planted_worths():
    luck, planted = np.random.default_rng(1), np.r_[np.arange(8) - 3.5, np.arange(20) / 2 - 4.75]
    had = np.zeros((100, 4, 28))
    for seat in had.reshape(-1, 28):
        seat[[luck.integers(8), *8 + luck.choice(20, 2, replace=False)]] = 1
    rows = np.dstack([had, had @ planted + 30 * luck.random((100, 1))])
    found = openings.worths((rows - rows.mean(axis=1, keepdims=True)).reshape(400, 29))
    assert list(found.values()) == pytest.approx(planted.tolist())
    assert tuple(tomllib.loads(TUNED.with_name("openings.toml").read_text())) == tuple(found)


@pytest.mark.parametrize(("text", "message"), [("tokn = 1", 'Did you mean "token"?'), ("token = 1,5", "line 1")])
def test_bad_weights_to_start_from_get_one_message(text, message, folder, capsys):
    (folder / "start.toml").write_text(text)
    with pytest.raises(typer.Exit):
        self_play.main(folder / "out", folder / "start.toml")
    said = capsys.readouterr().err
    assert (said.count("\n"), "start.toml" in said, message in said) == (1, True, True)


@pytest.mark.parametrize("main", [self_play.main, openings.main])
def test_tuning_never_writes_over_a_study(main, folder, capsys):
    (folder / "mine.toml").write_text('game = "ark-nova"')
    with pytest.raises(typer.Exit):
        main(folder / "mine.toml")
    assert ("would be lost" in capsys.readouterr().err, (folder / "mine.toml").read_text()) == (
        True,
        'game = "ark-nova"',
    )
