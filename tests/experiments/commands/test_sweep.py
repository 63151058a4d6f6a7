import io
import json

import numpy as np
import pandas as pd
import pytest
from known import assert_mostly, covers
from scipy.stats import binomtest

import boardlab
from boardlab.experiments.stats.intervals import wilson
from boardlab.experiments.text.numbers import percent

ORACLE = {"game": "greenville", "agents": {"assigner": "random", "guesser": {"kind": "noisy-oracle", "skill": 0.5}}}


def sweep(study=ORACLE, games=300, **options):
    return boardlab.sweep(study, games=games, jobs=1, **options)


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (10, 10), (4, 8), (81, 263), (4, 10**6)])
def test_wilson_agrees_with_scipy(wins, games):
    assert wilson(wins, games) == pytest.approx(tuple(binomtest(wins, games).proportion_ci(method="wilson")))


@pytest.mark.thorough
def test_intervals_cover_the_exact_values_down_to_a_fraction_of_a_win():
    cells = {
        "set": {"objects": "none", "paths": [4, 4, 4]},
        "vary": {"players": [3, 4], "guesser.skill": [0, 0.5, 0.9]},
    }
    truth = boardlab.exact(ORACLE, **cells).win_rate.to_numpy()
    hits = [covers(sweep(games=400, seed=seed, **cells), truth) for seed in range(2000)]
    print("true rates", truth, "coverage", np.mean(hits, axis=0))
    assert_mostly(hits)


@pytest.mark.slow
def test_intervals_cover_the_exact_value_across_seeds():
    tables = pd.concat(sweep(set={"variant": "hard", "paths": [4, 4, 4]}, seed=seed) for seed in range(300))
    covered = ((tables.ci_low <= 0.639371) & (tables.ci_high >= 0.639371)).sum()
    assert binomtest(covered, 300, 0.95).pvalue > 1e-3


def test_results_are_identical_for_any_jobs_and_block_size():
    study = {"game": "greenville", "games": 700, "sweep": {"players": [3, 6], "guesser.team": ["average", "vote"]}}
    first, *others = (
        boardlab.sweep(study, jobs=jobs, block_size=size) for jobs, size in [(1, None), (2, None), (3, 257), (1, 53)]
    )
    for other in others:
        pd.testing.assert_frame_equal(first, other, check_exact=True)
    assert not first.equals(boardlab.sweep(study, seed=2, jobs=1))


def test_replays_are_the_games_that_the_sweep_counted():
    changes = {"vary": {"players": [3, 5]}, "seed": 9, "games": 30}
    row = sweep({"game": "greenville"}, **changes).iloc[1]
    games = [boardlab.replay({"game": "greenville"}, where={"players": 5}, index=n, **changes) for n in range(30)]
    events = [event for game in games for event in game.events]
    assert sum(game.won for game in games) == row.wins
    assert np.mean([game.rounds for game in games]) == pytest.approx(row.mean_rounds)
    assert row.lost_path + row.lost_deck == pytest.approx(1 - row.win_rate)
    for tile in ("duck", "cube", "simon", "gnome", "d20"):
        assert sum(event.kind == tile for event in events) / 30 == row[f"{tile}_used"]
        assert (
            sum(event.kind == "miss" and event.facts["tile"] == tile for event in events) / 30 == row[f"{tile}_taken"]
        )
    placements = {}
    for game in games:
        for event in game.events:
            if "placement" in event.facts:
                placements.setdefault((game.index, event.round), []).append(event.facts["placement"])
    assert np.mean([np.equal(laid[0], laid[-1]) for laid in placements.values()]) == pytest.approx(row.match_rate)
    for ending in ("win", "loss"):
        first = boardlab.replay({"game": "greenville"}, where={"players": 5}, first=ending, **changes)
        assert first.index == [game.won for game in games].index(ending == "win")


def test_cells_that_are_the_same_game_are_played_once(played):
    table = sweep(vary={"variant": ["hard", "easy"], "objects": ["duck", ["duck"], "cube"]})
    assert (len(table), played.take()) == (6, 3 * table.games[0])


def test_a_cell_does_not_depend_on_the_others():
    alone, among = sweep(set={"players": 5}), sweep(vary={"players": [3, 5]})
    assert alone.iloc[0].equals(among.iloc[1].drop("players"))


def test_an_oracle_is_marked(command):
    table = sweep(vary={"guesser": ["noisy-oracle", "random"]})
    assert table.peeks.tolist() == [True, False]
    assert any("peeks" in note for note in table.attrs["assumptions"])
    _, out, _ = command("sweep", "--games=9", "--jobs=1", "--set=players=4", "--set=guesser=noisy-oracle")
    assert "%*" in out


def test_formats_agree_and_standard_output_holds_only_the_result(command, folder):
    (folder / "s.toml").write_text('game = "greenville"\ngames = 50\n[sweep]\npaths = [[3, 3], [4]]\n')
    (_, as_csv, remarks), (_, as_json, _) = (
        command("sweep", "s.toml", "--jobs=1", "--format", f) for f in ("csv", "json")
    )
    table, rows = pd.read_csv(io.StringIO(as_csv)), json.loads(as_json)
    assert list(table)[:8] == ["paths", "games", "wins", "win_rate", "ci_low", "ci_high", "mean_rounds", "match_rate"]
    assert (table.paths.tolist(), [row["paths"] for row in rows]) == (["[3,3]", "[4]"], [[3, 3], [4]])
    pd.testing.assert_frame_equal(table.drop(columns="paths"), pd.DataFrame(rows).drop(columns="paths"))
    assert "stand-in" in remarks


def test_a_wide_study_fits_80_columns_with_no_figure_cut(command):
    options = [
        "--vary=objects=[duck,cube,simon,gnome],all",
        "--vary=guesser={kind=similarity,noise=0.25,team=leader},random",
    ]
    options += ["--set=players=4", "--set=variant=easy", "--games=40", "--jobs=1"]
    _, out, _ = command("sweep", *options)
    assert max(map(len, out.splitlines())) <= 80
    for row in json.loads(command("sweep", *options, "--format=json")[1]):
        assert f"{100 * row['ci_low']:.1f}-{100 * row['ci_high']:.1f}" in out


@pytest.mark.parametrize(
    ("rate", "text"), [(0, "0.0"), (1e-5, "<0.1"), (0.6394, "63.9"), (0.99999, ">99.9"), (1, "100.0")]
)
def test_only_never_is_0_percent(rate, text):
    assert percent(rate, 1) == text


def test_users_text_stays_text(command, folder):
    names = ["=1+1", "[bold]$x^{$", "\\u001b[2J"]
    cases = "".join(f'[[case]]\nname = "{name}"\nplayers = {3 + n}\n' for n, name in enumerate(names))
    (folder / "s.toml").write_text(f'game = "greenville"\ngames = 20\n{cases}')
    code, out, _ = command("sweep", "s.toml", "--jobs=1", "--out=run")
    assert code == 0
    assert "[bold]$x^{$" in out
    assert "\x1b" not in out
    assert pd.read_csv("run/results.csv").case[0] == "'=1+1"
    assert pd.read_parquet("run/results.parquet").case[0] == "=1+1"
