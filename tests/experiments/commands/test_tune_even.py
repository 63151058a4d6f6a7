"""`tune --target even`, and the proposal that `--write` makes."""

import tomllib
from itertools import product

import numpy as np
import pytest
from known import ORACLE, ORACLE_TOML
from toys import TIDE_POOLS

import boardlab

pytestmark = pytest.mark.usefixtures("folder", "no_chart")
AXES = {"players": [3, 4, 5, 6], "paths": [[3], [4], [5], [6], [12]], "decoys": [0, 1, 2]}
QUICK = {"games": 4_000, "jobs": 1, "write": "out/proposal.toml"}


def exact_cases():
    table = boardlab.exact("out/proposal.toml")
    return (table[table.case == case].win_rate.to_numpy() for case in ("printed", "proposed"))


def test_each_count_gets_the_rules_that_even_them_out_within_todays_range():
    table = boardlab.tune(ORACLE, target="even", each=True, vary=AXES, **QUICK)
    picks, (printed, proposed) = table[table["rank"] == 1], exact_cases()
    assert printed == pytest.approx(boardlab.exact(ORACLE, vary={"players": AXES["players"]}).win_rate)
    assert (set(picks.today_paths), set(picks.today_decoys)) == ({"[4,4,4]"}, {"default"})
    # 4 standard errors of 4,000 games.
    assert [*picks.today_rate, *picks.win_rate] == pytest.approx([*printed, *proposed], abs=0.032)
    rates = boardlab.exact(ORACLE, vary=AXES).groupby("players").win_rate.agg(list)
    within = (one for one in product(*rates) if printed.min() <= (min(one) + max(one)) / 2 <= printed.max())
    assert np.ptp(proposed) <= min(map(np.ptp, within)) + 0.03 < np.ptp(printed) / 2
    assert proposed.max() < 0.8  # paths of 12 are always won, which is even too


def test_one_choice_for_all_is_the_most_even_that_is_still_a_game():
    table = boardlab.tune(ORACLE, target="even", across="players", vary=AXES, **QUICK)
    rates = boardlab.exact(ORACLE, vary=AXES).groupby(["paths", "decoys"]).win_rate.agg(["min", "max"])
    playable = rates[rates.mean(axis=1).between(0.1, 0.9)]
    _, proposed = exact_cases()
    assert np.ptp(proposed) <= (playable["max"] - playable["min"]).min() + 0.03
    assert table.worst_gap[0] == pytest.approx(np.ptp(proposed) / 2, abs=0.025)
    assert table.paths[0] != "[12]"


def test_a_homemade_tile_is_proposed_and_never_part_of_the_printed_game(folder):
    study = {"game": "greenville", "rules": {"homemade": {"torch": {"effect": "decoy"}}, "objects": ["all", "torch"]}}
    axes = {"players": [3, 6], "paths": [[3, 3, 4], [5, 5, 5]]}
    table = boardlab.tune(study, target="even", each=True, vary=axes, finalists=1, **QUICK | {"games": 300})
    assert tomllib.loads((folder / "out/proposal.toml").read_text())["case"] == [
        {"name": "printed"},
        {
            "name": "proposed",
            "objects": ["all", "torch"],
            "by_players": {"3": {"paths": [3, 3, 4]}, "6": {"paths": [5] * 3}},
        },
    ]
    both = boardlab.compare("out/proposal.toml", jobs=1).query("case == 'proposed'")
    printed = boardlab.sweep({"game": "greenville"}, vary={"players": [3, 6]}, games=300, jobs=1).win_rate.tolist()
    assert both.baseline_rate.tolist() == table.today_rate.tolist() == printed
    assert both.win_rate.tolist() == table.win_rate.tolist()


def test_cases_and_solved_numbers_are_written_by_count():
    cases = [{"name": "as is"}, {"name": "long", "by_players": {6: {"paths": [5]}}, "guesser": {"skill": 0.55}}]
    options = QUICK | {"target": 0.66, "across": "players", "each": True, "vary": {"players": [3, 6]}}
    table = boardlab.tune(ORACLE | {"case": cases}, finalists=1, **options)
    assert table.case.tolist() == ["as is", "long"]
    assert boardlab.sweep("out/proposal.toml", set={"case": "proposed"}, jobs=1).win_rate.equals(table.win_rate)
    boardlab.tune(ORACLE, solve="guesser.skill", **options)
    assert list(exact_cases())[1] == pytest.approx([0.66, 0.66], abs=0.03)


def test_in_a_competitive_game_even_is_fair(folder):
    (folder / "game.py").write_text(TIDE_POOLS)
    options = QUICK | {"games": 100, "vary": {"players": [2, 3], "turns": [2, 3]}, "set": {"all": "random"}}
    assert boardlab.tune("game.py:TidePools", target="even", each=True, **options).attrs["fair"]
    assert len(boardlab.compare("out/proposal.toml", games=10, jobs=1)) == 2 * (2 + 3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--target=even --vary=decoys=0,1", "needs several values to even out"),
        ("--target=even --vary=players=3,4 --solve=guesser.skill", "--solve aims at a rate"),
        ("--target=even --across=decoys --each --vary=decoys=0,1 --vary=players=3,4 --write=p.toml", "not by decoys"),
        ("--target=0.5 --vary=decoys=0,1 --write=s.toml", "exists already, and is not tune's"),
    ],
)
def test_what_is_refused_before_play(words, message, command, folder, played):
    (folder / "s.toml").write_text(ORACLE_TOML)
    code, _, err = command("tune", "s.toml", "--jobs=1", *words.split())
    assert (code, message in err, played) == (2, True, [])


def test_the_level_stays_within_todays_range():
    study = ORACLE | {"rules": ORACLE["rules"] | {"by_players": {6: {"paths": [5]}}}}
    table = boardlab.tune(study, target="even", each=True, vary={"players": [3, 6], "cards_to_win": [5, 6]}, **QUICK)
    assert table.today_rate.min() - 0.03 < table.attrs["target"] < table.today_rate.max() + 0.03
