import ast
import inspect
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from known import EXACT, ORACLE, ORACLE_TOML
from playing import any_settings, lineup, play, rules_of
from scipy.stats import binomtest

import boardlab
from boardlab.agents import greenville as gv
from boardlab.experiments.games.greenville import exact
from boardlab.sim.greenville.deck import STAND_IN


def test_the_known_table_to_six_decimals():
    table = boardlab.exact(
        ORACLE, set={"variant": "hard"}, vary={"guesser.skill": list(EXACT), "players": [3, 4, 5, 6]}
    )
    assert table.win_rate.round(6).tolist() == [rate for rates in EXACT.values() for rate in rates]
    assert round(table.mean_rounds[9], 6) == 5.200664
    assert boardlab.exact(ORACLE, set={"guesser": "random"}).win_rate[0] == table.win_rate[1]


@pytest.mark.parametrize(("players", "table"), [(2, 2), (3, 5), (4, 5)])
def test_a_rounds_chances_agree_with_a_list_of_all_guesses(players, table):
    chances = np.zeros(players + 1)
    for known in product([False, True], repeat=players):
        guesses = [
            one for one in permutations(range(table), players) if all(one[s] == s for s in np.flatnonzero(known))
        ]
        for guess in guesses:
            missed = np.not_equal(guess, range(players))
            if missed[: missed.sum()].all():  # just the first so many
                chances[missed.sum()] += np.where(known, 0.3, 0.7).prod() / len(guesses)
    assert exact.miss_chances(players, table, 0.3) == pytest.approx(chances)


@settings(max_examples=30)
@given(any_settings(), st.floats(0, 1), st.sampled_from([gv.Safe, gv.Eager, gv.Careful]))
def test_the_engine_agrees_under_any_settings(rules, skill, tactics):
    """Four comparisons for each of 30 examples, at 1e-5: chance fails this about once in 1,000 times."""
    rules |= {"objects": (), "starting_objects": ()}
    agents = None, gv.OracleGuesser(skill), tactics()
    figures, played = exact.solve(rules_of(**rules), lineup(*agents)), play(10_000, *agents, **rules)
    for name, count in {
        "win_rate": played.won,
        **{key: played.counts[key] for key in ("lost_path", "lost_deck")},
    }.items():
        assert binomtest(int(count.sum()), 10_000, min(figures[name], 1)).pvalue > 1e-5
    assert abs(played.rounds.mean() - figures["mean_rounds"]) < 4.4 * (played.rounds.std() + 0.05) / 100


def test_the_decks_running_out_is_counted(folder):
    (folder / "short.csv").write_text("".join(STAND_IN.read_text().splitlines(keepends=True)[: 1 + 4 + 5 * 5]))
    options = {"set": {"deck": "short.csv", "assigner": "similarity"}}
    known, played = (
        boardlab.exact(ORACLE, **options).iloc[0],
        boardlab.sweep(ORACLE, games=50_000, jobs=1, **options).iloc[0],
    )
    assert known.lost_deck > 0.2
    for name in ("win_rate", "lost_deck", "lost_path"):  # 0.009 is 4 standard errors
        assert played[name] == pytest.approx(known[name], abs=0.009)


def test_it_shares_only_the_settings_with_the_engine():
    imports = [
        node.module for node in ast.walk(ast.parse(inspect.getsource(exact))) if isinstance(node, ast.ImportFrom)
    ]
    assert [name for name in imports if name.startswith("boardlab.sim.greenville")] == [
        "boardlab.sim.greenville.settings"
    ]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--vary=guesser=random,similarity", "the cell guesser=similarity has no exact value: only the random and"),
        ("--set=objects=duck", "Use --set objects=none"),
        ("--set=starting_objects=duck", "Use --set starting_objects=none"),
        ("--set=tactics=mine.py:Short", "every pawn must take a longest path"),
        ("--set=guesser=mine.py:Sharp", "only the random and noisy-oracle guessers"),
    ],
)
def test_anything_else_is_told_why_not(command, folder, option, message):
    (folder / "s.toml").write_text(ORACLE_TOML)
    (folder / "mine.py").write_text(
        "from boardlab.agents.greenville import *\nclass Short(Safe): ...\nclass Sharp(OracleGuesser): ...\n"
    )
    code, out, err = command("exact", "s.toml", option)
    assert (code, out) == (2, "")
    assert message in err
