"""Meadow through the lab's commands."""

import io
import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pettingzoo.test import api_test, seed_test

import boardlab
from boardlab.agents.meadow import RandomPlayer
from boardlab.experiments.games.findings.lab import Lab
from boardlab.experiments.games.meadow import self_play
from boardlab.experiments.games.meadow.findings.page import build_page
from boardlab.sim.meadow import Meadow
from boardlab.sim.meadow.card_file import STAND_IN

RESULTS = Path(__file__).parents[4] / "results"
BANDS = RESULTS / "meadow-bands.toml"
QUICK = {"game": "meadow", "games": 300, "rules": {"players": 2, "rounds": 2}, "agents": {"all": "greedy"}}


@pytest.mark.slow
def test_the_balance_is_inside_its_bands():
    assert boardlab.assert_balanced(BANDS, strict=True, jobs=1).attrs["uncovered"] == []


@pytest.mark.parametrize("fault", [{"bonuses": (2, 3)}, {"hourglass": 4}])
@pytest.mark.slow
def test_the_bands_catch_a_changed_rule(fault, monkeypatch):
    set_up = Meadow.set_up
    monkeypatch.setattr(Meadow, "set_up", lambda game, rules: set_up(game, rules.model_copy(update=fault)))
    with pytest.raises(AssertionError, match="Fail: case=solo"):
        boardlab.assert_balanced(BANDS, set={"case": "solo"}, jobs=1)


def test_a_sweep_has_each_seats_share_and_score_and_names_the_stand_in(command):
    code, out, err = command("sweep", "meadow", "--set=all=random", "--games=40", "--jobs=1", "--format=csv")
    table = pd.read_csv(io.StringIO(out))
    assert (code, table["seat"].tolist()) == (0, [1, 1, 2, 1, 2, 3, 1, 2, 3, 4])
    assert table.groupby("players")["win_rate"].sum()[1:].tolist() == pytest.approx([1, 1, 1])
    assert table.filter(regex="^(market|action_.|bench)_rate").sum(axis=1).tolist() == pytest.approx([1] * 10)
    assert table["mean_rover"].notna().tolist() == [True] + [False] * 9
    assert "cards are a stand-in" in err


def test_rotation_takes_the_turn_order_out_of_a_duel():
    rules = {"all": "random", "head_start": [50, 0]}
    fixed, rotated = (boardlab.sweep(QUICK, set=rules | {"rotate": one}, games=512, jobs=1) for one in (False, True))
    assert (fixed["win_rate"].tolist(), rotated["win_rate"].tolist()) == ([1, 0], [0.5, 0.5])


def test_tune_finds_the_fair_head_start():
    table = boardlab.tune(QUICK, target="fair", vary={"head_start": [[6, 0], [0, 0], [0, 6]]}, jobs=1)
    assert table["head_start"][0] == "[0,0]"


def test_the_effect_on_the_score_is_paired_also_between_run_folders(folder, no_chart):
    start = {"head_start": [3, 0]}
    table = boardlab.compare(QUICK, set=start, baseline={"head_start": [0, 0]}, jobs=1)
    assert table["score_effect"].tolist() == pytest.approx([3, 0], abs=0.1)
    assert (table["score_high"] - table["score_low"]).max() < 0.2  # unpaired it would be about 0.8
    boardlab.sweep(QUICK, jobs=1, out="before")
    after = boardlab.sweep(QUICK, set=start, jobs=1, out="after", block_size=70)
    assert after["mean_score"].tolist() == pytest.approx(table["mean_score"].tolist())
    pd.testing.assert_frame_equal(boardlab.compare("before", "after").filter(like="score"), table.filter(like="score"))


def planted(folder):
    (folder / "cards.csv").write_text(STAND_IN.read_text() + "Unicorn,observation,S,7,grass / litterfall,,wolf,\n")
    return {"deck": "cards.csv"}


@pytest.mark.slow
def test_a_planted_overpowered_card_comes_out_first(command, folder):
    """A dozen cards of each kind stand against it here, and all do in the thorough test."""
    others = [line.split(",")[0] for line in STAND_IN.read_text().splitlines()[3:183:15]]
    only = [f"--only={name}" for name in (*others, "Unicorn")]
    words = ["meadow", "--set=players=2", "--set=rounds=2", f"--set=deck={planted(folder)['deck']}", "--games=150"]
    code, out, _ = command("impact", *words, "--of=cards", *only, "--jobs=1", "--out=run")
    table = boardlab.load_run("run").results
    assert (code, table["component"][0], table["rank_worst"][0], {*table["seat"]}) == (0, "Unicorn", 1, {1})
    assert all(part in " ".join(out.split()) for part in ("dealt to seat 1", "seats are rotated", "for the score"))
    assert "The strongest card alone is Unicorn" in boardlab.report("run").read_text()
    assert json.loads((folder / "run/manifest.json").read_text())["command"][2:5] == ["--of", "cards", "--only"]


@pytest.mark.thorough
def test_it_does_so_among_all_cards_in_the_printed_game(folder):
    table = boardlab.impact("meadow", of="cards", set={"players": 2, **planted(folder)}, games=1_000)
    print(table[["component", "effect", "score_effect", "rank_worst"]].head())
    assert (len(table), table["component"][0], table["rank_worst"][0]) == (181, "Unicorn", 1)


def test_each_cell_measures_its_own_cards_and_envelopes_count_for_every_seat():
    tiny = {"set": {"all": "random", "rounds": 1}, "games": 2, "jobs": 1}
    table = boardlab.impact(QUICK, show="components", **tiny)
    assert sorted(zip(table["seat"], table["component"], strict=True)) == [
        (at, name) for at in (1, 2) for name in "TUWXY"
    ]
    with pytest.raises(boardlab.BadInput, match="no such card at envelopes=none"):
        boardlab.impact(QUICK, of="cards", only="Elk", vary={"envelopes": ["U", "none"]}, **tiny)
    with pytest.raises(boardlab.BadInput, match='Did you mean "cards"'):
        boardlab.impact(QUICK, of="card", **tiny)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("players=5", "out of range"),
        ("envelopes=Z", "not a choice"),
        ("envelopes=[U,u]", "an item twice"),
        ("hourglass=8", "would not turn"),
        ("goals=2", "at least three"),
        ("goals=12", "there are 11"),
        ("roads=3", "starts with a road"),
        ("dealt=Hopoe", 'Did you mean "Hoopoe"?'),
        ("seat5=greedy", 'no setting "seat5"'),
    ],
)
def test_a_bad_setting_gets_one_message(setting, message, command):
    code, out, err = command("sweep", "meadow", f"--set={setting}")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_tokens_must_find_a_place_and_an_idle_refresh_gets_a_warning():
    with pytest.raises(boardlab.BadInput, match="16 path tokens would not all find a place"):
        boardlab.sweep({"game": "meadow"}, set={"benches": 1, "campfire_notches": 2})
    with pytest.warns(boardlab.StudyWarning, match="No row is refreshed after round 1, 5"):
        boardlab.sweep(QUICK, set={"refresh": [1, 5]}, games=1, jobs=1)


def test_a_replay_is_the_game_that_the_sweep_counted(folder, no_chart):
    boardlab.sweep(QUICK, set={"rotate": True}, games=10, jobs=1, out="run", records=True)
    scores = boardlab.load_run("run").records(where={"game": 7})["score"].tolist()
    told = boardlab.replay("run", index=7)
    assert [event.facts["score"] for event in told.events if event.kind == "score"] == scores
    assert all(part in str(told) for part in ("Seat 2 is the start player", "The hourglass turns", "stand-in"))
    assert "Rover has" in str(boardlab.replay(QUICK, set={"players": 1}))


class Stubborn(RandomPlayer):
    def place(self, view, rng):
        return 0


def test_an_illegal_move_names_the_agent_the_rule_and_the_game():
    with pytest.raises(
        boardlab.IllegalMove, match=r"Stubborn(?s:.*)`place` must give an option(?s:.*)index=0"
    ) as error:
        boardlab.sweep(QUICK, set={"seat2": Stubborn}, jobs=1)
    assert error.value.role == "seat2"


def test_verify_finds_an_agents_game_and_its_breach(command, folder):
    (folder / "nosy.py").write_text(
        "from boardlab.agents.meadow import Planner\n\n\nclass Nosy(Planner):\n"
        "    def side(self, view, rng):\n        return len(view._positions) * 0\n"
    )
    code, out, _ = command("verify", "nosy.py:Nosy", "--set=players=2", "--set=rounds=1", "--games=3")
    assert (code, re.findall("FAIL +(.*)", out)) == (1, ["no leak of hidden state"])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("players", [1, 3])
def test_the_environment_keeps_pettingzoos_contract(players):
    def make():
        return boardlab.environment("meadow", set={"players": players, "rounds": 1})

    api_test(make(), num_cycles=40)
    seed_test(make, num_cycles=40)


def test_a_policy_plays_the_same_games_in_the_environment_and_in_a_sweep():
    env, shares = boardlab.environment(QUICK), np.zeros(2)

    def policy(seen):
        legal = np.flatnonzero(seen["action_mask"])
        return legal[int(seen["observation"].sum()) % len(legal)]

    for game in range(6):
        env.reset(seed=None if game else 1)
        for agent in env.agent_iter():
            seen, reward, ended, _, _ = env.last()
            shares[env.possible_agents.index(agent)] += reward
            env.step(None if ended else policy(seen))
    table = boardlab.sweep(QUICK, set={"all": env.agent(policy)}, games=6, jobs=1)
    assert table["wins"].tolist() == shares.tolist()
    assert table["mean_score"].sum() > 0


@pytest.mark.slow
def test_a_greenville_user_never_loads_meadow(tmp_path):
    code = "import sys, boardlab; boardlab.sweep({'game': 'greenville'}, games=9, jobs=1); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert ("greenville" in loaded, "meadow" in loaded, "ark_nova" in loaded) == (True, False, False)


@pytest.mark.filterwarnings("ignore:.*changes nothing", "ignore:invalid value")
def test_one_command_writes_the_findings(folder, monkeypatch, no_chart):
    """With two rounds, since only the page is at stake. Then no third goal is placed, and no row refreshed."""
    set_up = Meadow.set_up
    monkeypatch.setattr(Meadow, "set_up", lambda game, rules: set_up(game, rules.model_copy(update={"rounds": 2})))
    monkeypatch.setattr(Meadow, "warnings", lambda *_: [])
    monkeypatch.setattr("joblib.cpu_count", lambda: 1)
    build_page(Lab("meadow", 8, folder / "runs")).write(folder := folder / "page")
    assert {file.name for file in folder.iterdir()} == {file.name for file in (RESULTS / "meadow").iterdir()}
    seats = boardlab.sweep({"game": "meadow"}, set={"players": 3}, games=8, jobs=1)
    assert f"{seats['mean_score'].mean():.1f} with 3" in (folder / "README.md").read_text()


def test_the_stored_findings_are_those_of_todays_game():
    """The gate ties the bands to the code, and this ties the findings to the bands."""
    bands = boardlab.Study(BANDS).bands
    seats = pd.read_csv(RESULTS / "meadow/seats.csv").query("case == 'printed'")
    for row in seats.itertuples():
        where = {"case": ["two", "three", "four"][row.players - 2], "seat": row.seat}
        band = next(one for one in bands if (one.get("metric"), one.get("where")) == ("mean_score", where))
        assert band["low"] < row.mean_score < band["high"], "Run `make results`."


def test_tuning_repeats_itself_and_says_how_its_weights_fare(folder, capsys):
    for name in ("one", "same"):
        self_play.main(folder / f"{name}.toml", generations=2, games=4, jobs=1)
    one, same = (tomllib.loads((folder / f"{name}.toml").read_text()) for name in ("one", "same"))
    assert (one == same != self_play.START, tuple(one)) == (True, self_play.NAMES)
    assert "Against the built-in weights, these lead by -" in capsys.readouterr().out
