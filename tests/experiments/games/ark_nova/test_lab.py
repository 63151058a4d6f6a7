"""Ark Nova through the lab's commands."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from pettingzoo.test import api_test, seed_test
from PIL import Image

import boardlab

pytestmark = pytest.mark.filterwarnings("ignore:Ark Nova has games that were stopped")
SHORT = {"game": "ark-nova", "games": 6, "rules": {"players": 2, "max_turns": 12}, "agents": {"all": "random"}}


def test_a_sweep_by_players_map_and_expansion_counts_turns_and_unfinished_games(command):
    words = [
        "--set=all=random",
        "--set=max_turns=30",
        "--vary=players=1,2",
        "--vary=map=A,3",
        "--vary=expansion=true,false",
    ]
    code, out, err = command("sweep", "ark-nova", *words, "--games=3", "--jobs=1", "--format=csv")
    table = pd.read_csv(io.StringIO(out))
    assert (code, len(table)) == (0, 4 + 8)
    assert table.groupby("players")[["mean_turns", "unfinished"]].mean().to_numpy().tolist() == [[27, 0], [30, 3]]
    assert (table.filter(like="_actions").sum(axis=1) >= table["mean_turns"] - 1e-9).all()
    assert all(part in err for part in ("turn limit", "animals are a stand-in"))


def test_results_do_not_depend_on_blocks_or_workers():
    assert boardlab.sweep(SHORT, jobs=1, block_size=1).equals(boardlab.sweep(SHORT, jobs=2))


def test_rotation_moves_the_starting_appeal():
    rules = {"players": 3, "max_turns": 1, "all": "random"}
    fixed, rotated = (boardlab.sweep(SHORT, set=rules | {"rotate": one}, games=30, jobs=1) for one in (False, True))
    assert fixed["mean_appeal"].tolist() == pytest.approx([0, 1, 2], abs=0.2)
    assert rotated["mean_appeal"].tolist() == pytest.approx([1, 1, 1], abs=0.2)


def test_a_replay_is_the_game_that_the_sweep_counted_and_draws_each_zoo(command, no_chart):
    boardlab.sweep(SHORT, set={"seat_maps": ["A"], "seat_cards": [["build-3"]]}, jobs=1, out="run", records=True)
    scores = boardlab.load_run("run").records(where={"game": 4})["score"].tolist()
    code, out, _ = command("replay", "run", "--index=4", "--picture=zoos.png")
    assert (code, out.count("a   b   c"), f"Scores: {scores[0]}, {scores[1]}." in out) == (0, 2, True)
    assert all(part in out for part in ("Seat 1 on map A", "Round 12", "\n      K   "))
    assert Image.open("zoos.png").width > 1_000
    events = json.loads(command("replay", "run", "--index=4", "--format=json")[1])
    assert next(one for one in events if one["kind"] == "zoo")["buildings"][0] == ["kiosk", [[0, 3]], 0]
    assert "has no picture of a game" in command("replay", "meadow", "--where=players=1", "--picture=a.png")[2]
    assert "end in .png" in command("replay", "run", "--picture=a.jpg")[2]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("map=9", "not a choice"),
        ("seat_maps=[1,9]", '"9" is no map'),
        ("seat_cards=bild-3", 'Did you mean "build-3"?'),
        ("seat_cards=[[build-1,build-2]]", "one card for each action"),
        ("homemade=build+apeal:1", '"apeal:1" is no gain'),
        ("homemade=build+money:21", "with 1 to 20"),
        ("homemade=[cards,bilt+money:1]", 'Did you mean "build"?'),
        ("all.weights={tokn=1}", 'Did you mean "token"?'),
        ("all.weights={token=-1}", "Use a number from"),
        ("all.depth=13", "12"),
        ("solo_appeal=5", "not a choice"),
    ],
)
def test_a_bad_setting_gets_one_message(setting, message, command):
    code, out, err = command("sweep", "ark-nova", f"--set={setting}")
    assert (code, out, err.count("\n"), message in err) == (2, "", 1, True)
    assert not re.search(r"[?.]\.$", err.strip())


def test_settings_that_do_nothing_are_named(command):
    words = (
        "--set=all=random",
        "--set=players=1",
        "--set=expansion=false",
        "--set=reefs=false",
        "--set=homemade=build+money:1",
    )
    err = command("sweep", "ark-nova", *words, "--games=1", "--jobs=1", "--format=csv")[2]
    assert all(part in " ".join(err.split()) for part in ("reefs changes nothing", "No seat has a homemade card"))
    assert "Add --of maps" in command("impact", "ark-nova", "--only=3")[2]
    assert "named in `homemade`" in command("impact", "ark-nova", "--only=build+money:2")[2]


@pytest.mark.slow
def test_it_keeps_the_contract_of_a_turn_game():
    assert boardlab.verify("ark-nova", set={"players": 1}, games=2).attrs["passed"]
    table = boardlab.verify("ark-nova", set={"players": 3, "max_turns": 8}, games=2)
    assert table.query("verdict != 'pass'")["rule"].tolist() == ["every game ends"]


@pytest.mark.slow
def test_the_planner_keeps_the_contract_of_an_agent():
    table = boardlab.verify("ark-nova", set={"players": 1, "all": "planner"}, games=2)
    assert table.attrs["passed"]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_environment_keeps_pettingzoos_contract_and_seats_a_policy():
    api_test(boardlab.environment(SHORT), num_cycles=60)
    seed_test(lambda: boardlab.environment(SHORT), num_cycles=30)
    env, steps = boardlab.environment(SHORT, set={"max_turns": 3}), []

    def policy(seen):
        steps.append(seen["observation"].sum())
        return np.flatnonzero(seen["action_mask"])[int(steps[-1]) % seen["action_mask"].sum()]

    env.reset(seed=1)
    for _ in env.agent_iter():
        seen, _, ended, stopped, _ = env.last()
        env.step(None if ended or stopped else policy(seen))
    trained, steps[:] = steps[:], []
    boardlab.sweep(SHORT, set={"max_turns": 3, "all": env.agent(policy)}, games=1, jobs=1)
    assert steps == trained


def test_list_says_what_each_card_and_map_does_and_cuts_nothing_off(command):
    table = boardlab.list("ark-nova").query("kind == 'component' and not name.str.startswith('--of')")
    assert (len(table), table["about"].nunique(), table["about"].str.len().min() > 20) == (31, 31, True)
    cards = boardlab.list("meadow").set_index("name").loc["--of cards", "about"].split(", ")
    listing = " ".join(command("list", "meadow")[1].split())
    assert len(cards) > 150
    assert all(card in listing for card in cards)
