import json

import numpy as np
import pandas as pd
import pytest
from known import ORACLE, ORACLE_TOML, assert_mostly, covers
from scipy.optimize import brentq

import boardlab
from boardlab.experiments.workers import blocks

# 108 candidates, all different games.
CHOICES = {
    "guesser.skill": [0.4, 0.5, 0.6],
    "decoys": [0, 1, 2],
    "cards_to_win": [3, 4, 5, 6],
    "paths": [[3], [4], [5]],
}
SPACE = {**CHOICES, "players": [3, 4, 5, 6]}
# 101 candidates, of which a dozen lie within twice the precision of each other.
CROWD = {"guesser.skill": [round(skill, 3) for skill in np.linspace(0.3, 0.7, 101)], "players": [4, 5]}


def tune(study=ORACLE, **options):
    return boardlab.tune(study, jobs=1, **options)


def exact_gaps(space, target):
    table = boardlab.exact(ORACLE, vary=space)
    return table.assign(gap=(table.win_rate - target).abs())


@pytest.mark.parametrize("seeds", [3, pytest.param(100, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("space", [SPACE, CROWD], ids=["rules", "crowd"])
@pytest.mark.slow
def test_the_winner_is_near_the_best_at_a_quarter_of_the_games(space, seeds, monkeypatch):
    precision, keys, truth = 0.01, list(space)[:-1], exact_gaps(space, 0.6)
    gaps = truth.groupby(keys).gap.max()
    full = (1.96**2 * truth.win_rate * (1 - truth.win_rate) / precision**2).sum()  # less than a sweep would play
    counted, play = [], blocks.tally_block
    # Counted afterwards, since a block that meets an uncompiled kernel is broken off and begun again.
    monkeypatch.setattr(blocks, "tally_block", lambda *block: (play(*block), counted.append(len(block[2])))[0])
    regrets, shares = [], []
    for seed in range(seeds):
        counted.clear()
        table = tune(vary=space, target=0.6, across="players", precision=precision, seed=seed)
        regrets.append(gaps[table.set_index(keys).index[0]] - gaps.min())
        shares.append(sum(counted) / full)
        assert table.attrs["games_played"] == sum(counted)
    print(len(gaps), "candidates; largest regret", max(regrets), "share of games", np.mean(shares), max(shares))
    assert np.mean(np.array(regrets) <= 2 * precision) >= 0.95
    assert max(shares) <= 0.25


@pytest.mark.slow
def test_the_winners_figure_is_not_flattered():
    """All candidates truly miss by the same 3 points, so the search's own best figure would look far better."""
    alike = {"paths": [[4, short] for short in (1, 2, 3)], "decoys": [1], "guesser.skill": [0.48152, 0.48153, 0.51903]}
    truth = exact_gaps(alike, 0.64).gap
    assert np.ptp(truth) < 0.006
    gaps = [tune(vary=alike, target=0.64, games=500, finalists=1, seed=seed).iloc[0] for seed in range(100)]
    misses = [row.worst_gap - truth[list(alike["guesser.skill"]).index(row["guesser.skill"])] for row in gaps]
    assert abs(np.mean(misses)) < 3.5 * np.std(misses) / 10  # chance fails this once in 2,000 times


def test_finalists_come_best_first_with_the_figures_that_a_sweep_gives():
    space = {"cards_to_win": [2, 3, 4, 5, 6], "players": [3, 6]}
    table = tune(vary=space, target=0.5, across="players", games=4_000)
    best = exact_gaps(space, 0.5).groupby("cards_to_win").gap.max().nsmallest(3)
    assert table.cards_to_win.tolist() == best.index.repeat(2).tolist()
    assert table["rank"].tolist() == [1, 1, 2, 2, 3, 3]
    swept = boardlab.sweep(ORACLE, vary=space, games=4_000, jobs=1).set_index(list(space)).win_rate
    assert table.win_rate.tolist() == swept[table.set_index(list(space)).index].tolist()
    assert table.worst_gap.tolist() == (table.win_rate - 0.5).abs().groupby(table["rank"]).transform("max").tolist()


def test_each_value_may_have_its_own_settings(command, folder):
    (folder / "s.toml").write_text(ORACLE_TOML + "[sweep]\nplayers = [3, 6]\npaths = [[3], [4], [5], [6]]\n")
    words = ["tune", "s.toml", "--target=63%", "--across=players", "--each", "--finalists=1", "--jobs=1"]
    rows = json.loads(command(*words, "--format=json")[1])
    assert [(row["players"], row["paths"]) for row in rows] == [(3, [4]), (6, [5])]
    assert max(map(len, command(*words)[1].splitlines())) <= 80


def test_candidates_that_are_the_same_game_take_one_place():
    table = tune(vary={"decoys": ["default", 1, 2]}, target=0.6, games=500)
    assert table.decoys.tolist() == ["default", "2"]


@pytest.mark.parametrize("seeds", [30, pytest.param(600, marks=pytest.mark.thorough)])
@pytest.mark.slow
def test_solving_covers_the_exact_skill(seeds):
    def rate(skill, players):
        return boardlab.exact(ORACLE, set={"players": players, "guesser.skill": skill}).win_rate[0]

    truth = np.array([brentq(lambda skill, n=n: rate(skill, n) - 0.5, 0, 1, xtol=1e-6) for n in (3, 6)])
    options = {"vary": {"players": [3, 6]}, "target": 0.5, "solve": "guesser.skill", "games": 1_600}
    tables = [tune(seed=seed, **options) for seed in range(seeds)]
    hits = [covers(table, truth) for table in tables]
    print("coverage", np.mean(hits, axis=0))
    assert_mostly(hits)
    assert pd.concat(tables).eval("ci_high - ci_low").mean() < 0.03


def test_one_number_for_all_values_balances_the_extremes_also_on_a_falling_curve():
    study = {"game": "greenville", "rules": {"variant": "hard"}, "sweep": {"players": [3, 4, 6]}}
    table = tune(study, target=0.2, solve={"guesser.noise": (0, 6)}, across="players", games=5_000)
    assert table.estimate.nunique() == 1
    assert (table.win_rate.max() + table.win_rate.min()) / 2 == pytest.approx(0.2, abs=0.02)


def test_a_target_out_of_reach_gets_no_number():
    options = {"target": 0.55, "solve": {"guesser.skill": (0.2, 0.5)}, "games": 2_000}
    with pytest.warns(boardlab.StudyWarning, match="in the cell players=6: it is about 1% at 0.2 and about 4"):
        table = tune(vary={"players": [3, 6]}, **options)
    assert table.estimate.isna().tolist() == table.win_rate.isna().tolist() == [False, True]
    with pytest.raises(boardlab.RunFailed, match=r"No guesser\.skill was found"):
        tune(set={"players": 6}, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--target=60 --vary=decoys=1,2", "--target: 60 is not allowed"),
        ("--target=0.6", "sweeps nothing to choose from"),
        ("--target=0.6 --across=players --vary=decoys=1,2", "Add its values with --vary players=A,B"),
        ("--target=0.6 --each --vary=decoys=1,2", "Name that key with --across"),
        ("--target=0.6 --solve=cards_to_win", "Search its values with --vary cards_to_win"),
        ("--target=0.6 --solve=guesser.skil", 'Did you mean "skill"'),
        ("--target=0.6 --solve=guesser.skill=0.9,0.1", "the lower first"),
        ("--target=0.6 --solve=guesser.skill=0,2", "2.0 is out of range"),
        ("--target=1 --solve=guesser.skill", "between 0 and 1"),
    ],
)
def test_bad_input(command, folder, options, message):
    (folder / "s.toml").write_text(ORACLE_TOML)
    code, out, err = command("tune", "s.toml", *options.split())
    assert (code, out) == (2, "")
    assert message in err
