"""`tournament` on planted results. Four standard errors fail by chance once in 15,000 times."""

import io
from io import StringIO

import numpy as np
import pandas as pd
import pytest
import sided
import toys
from hypothesis import given
from hypothesis import strategies as st
from known import assert_mostly, covers
from pages import Page, sentences
from sided import EQUILIBRIUM, Clash, Melee, chance
from toys import Dice, Doors, Nim

import boardlab
from boardlab import charts
from boardlab.experiments.stats.equilibrium import equilibrium
from boardlab.sim.examples.duel import Duel

DICE = f"{toys.__file__}:Dice"
THREE = ["Rock", "Paper", "Scissors"]


def tournament(game, games=1_500, **options):
    return boardlab.tournament({"game": game}, games=games, **{"jobs": 1} | options)


def test_a_planted_cycle_and_a_dominated_faction_are_found(folder):
    ranking = tournament(Clash, 6_000, set={"pool": [*THREE, "Mud"]}, out="run").set_index("entrant")
    assert ranking.nash_share.to_dict() == pytest.approx(EQUILIBRIUM, abs=0.06)
    assert ranking.loc["Mud", ["rank", "rank_best", "rank_worst", "nash_share"]].tolist() == [4, 4, 4, 0]
    matchups = boardlab.load_run("run").tables["matchups"]
    truth = list(map(chance, matchups.entrant, matchups.opponent))
    assert matchups.win_rate.tolist() == pytest.approx(truth, abs=4 * 0.46 / 900**0.5)
    said = " ".join(sentences())
    assert all(words in said for words in ("There is a cycle", "Paper beats Rock", "no reason to pick Mud"))
    assert "the strongest faction is" not in said
    page = Page(boardlab.report("run"))
    assert "Which faction is the strongest?" in page.text
    assert "opponent" in "".join(page.charts[-1].itertext())


@pytest.mark.parametrize(
    "options",
    [
        {"vary": {"first": THREE, "second": THREE}},
        {"vary": {"lineup": [["Rock", "Paper"], ["Rock", "Scissors"], ["Paper", "Scissors"]]}},
        {"set": {"first": "Rock", "second": "Paper"}},
    ],
)
def test_factions_that_settings_name_are_played_in_both_seats(options):
    table = tournament(Clash, 1_000, show="matchups", **options)
    assert len(table) == (6 if "vary" in options else 2)
    truth = list(map(chance, table.entrant, table.opponent))  # the first seat's edge is 10 points
    assert table.win_rate.tolist() == pytest.approx(truth, abs=0.05)


@pytest.mark.usefixtures("no_chart")
def test_a_planted_strongest_faction_is_first_and_equals_share_their_ranks(folder):
    table = tournament(Melee, vary={"players": [2, 3]}, out="run")
    for _, cell in table.groupby("players"):
        assert cell.entrant.iloc[0] == "Dragon"
        assert cell[["rank_best", "rank_worst"]].to_numpy().tolist() == [[1, 1], [2, 4], [2, 4], [2, 4]]
    # Against one rival it has 6 to 1 from the first seat, and 3 to 2 from the second.
    assert table.win_rate[0] == pytest.approx((6 / 7 + 3 / 5) / 2, abs=4 * 0.45 / 700**0.5)
    assert (table.nash_share[0], table.nash_share[4:].isna().all()) == (1, True)
    assert all("the strongest faction is Dragon" in one for one in sentences())


@pytest.mark.slow
def test_intervals_cover_the_truth_and_equal_entrants_are_seldom_told_apart():
    tables = [tournament(Clash, 400, seed=seed, show="matchups") for seed in range(150)]
    tables = [table.sort_values(["entrant", "opponent"]) for table in tables]
    truth = np.array(list(map(chance, tables[0].entrant, tables[0].opponent)))
    assert_mostly([covers(table, truth) for table in tables])
    equals = [tournament(Melee, 300, seed=seed).query("entrant != 'Dragon'") for seed in range(150)]
    assert_mostly([(table.rank_worst == 4).all() for table in equals])


@pytest.mark.filterwarnings("ignore:greedy is blind")
def test_agents_are_ranked_and_the_table_does_not_depend_on_the_blocks():
    agents = ["random", "greedy", {"kind": "mcts", "budget": 40}]
    table = tournament(Nim, 80, agents=agents, set={"heap": 6})
    assert ("mcts" in table.entrant[0], *table.entrant[1:]) == (True, "greedy", "random")
    assert table.win_rate.mean() == pytest.approx(0.5)
    assert table.games.tolist() == [160] * 3
    pd.testing.assert_frame_equal(table, tournament(Nim, 80, agents=agents, set={"heap": 6}, block_size=7))


@pytest.mark.usefixtures("no_chart")
def test_a_seats_advantage_is_no_agents(folder):
    table = tournament(Dice, 300, agents="random,greedy", set={"edge": 5}, vary={"players": [2, 3]}, out="run")
    assert table.win_rate.tolist() == pytest.approx([1 / 2, 1 / 2, 1 / 3, 1 / 3], abs=0.02)
    assert table[["rank_best", "rank_worst"]].to_numpy().tolist() == [[1, 2]] * 4
    assert "strongest agent is" not in " ".join(sentences())


@pytest.mark.parametrize(("game", "games"), [("meadow", 20), ("ark-nova", 2)])
def test_the_built_in_games_enter_too(game, games, command):
    words = [game, "--agents=random,planner", "--set=players=2", f"--games={games}", "--jobs=1"]
    code, out, _ = command("tournament", *words, "--format=csv")
    assert code == 0
    assert pd.read_csv(StringIO(out)).entrant.tolist() == ["planner", "random"]


@pytest.mark.usefixtures("no_chart")
def test_a_run_folder_keeps_its_entrants(folder):
    first = tournament(DICE, 50, agents="random,greedy", out="run")
    pd.testing.assert_frame_equal(tournament(DICE, 50, agents="random,greedy", out="run"), first)
    assert "--agents" in boardlab.load_run("run").manifest["command"]


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        (Dice, {}, "has no factions to enter.*--agents"),
        (Doors, {"agents": "random,greedy"}, "all seats win or lose together"),
        (Dice, {"agents": "random"}, "takes 2 to 40 agents"),
        (Dice, {"agents": "random,random"}, "lists random twice"),
        (Dice, {"agents": "random,gredy"}, "--agents gredy.*greedy"),
        (Clash, {"show": "matchup"}, "matchups"),
    ],
)
def test_bad_input_gets_one_message(game, options, message):
    with pytest.raises(boardlab.BadInput, match=message):
        tournament(game, **options)


def test_one_faction_is_no_tournament():
    with pytest.raises(boardlab.RunFailed, match="No two different factions met"):
        tournament(Clash, 50, set={"first": "Rock", "second": "Rock"})


@given(st.integers(2, 9), st.integers(0, 10**6), st.booleans())
def test_no_entrant_beats_the_equilibrium(size, seed, coarse):
    margins = np.random.default_rng(seed).uniform(-1, 1, (size, size)).round(0 if coarse else 6)
    mix = equilibrium(margins := margins - margins.T)
    assert (mix.sum(), mix.min() >= 0) == (pytest.approx(1), True)
    assert (margins @ mix).max() < 1e-3


def test_equal_entrants_share_the_equilibrium_equally():
    assert equilibrium(np.zeros((4, 4))).tolist() == pytest.approx([0.25] * 4)


def test_the_matchup_map_takes_a_table_from_a_file_and_names_are_no_mathematics():
    table = boardlab.tournament({"game": Duel}, games=30, jobs=1, show="matchups")
    text = table.replace({"Pikes": "$x^{$"}).to_csv(index=False)
    figure = charts.matchup_map(pd.read_csv(io.StringIO(text)))
    figure.savefig(io.BytesIO())
    assert "$x^{$" in {label.get_text() for label in figure.axes[0].get_xticklabels()}


def test_no_match_ups_are_shown_where_every_faction_sits_at_every_table(command):
    out = command("tournament", f"{sided.__file__}:Melee", "--set=players=4", "--games=200", "--jobs=1")[1]
    assert "Every faction sits at every table" in " ".join(out.split())
    assert "against" not in out
