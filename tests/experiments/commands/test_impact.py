import json
from itertools import combinations

import pandas as pd
import pytest

import boardlab
from boardlab.experiments.reports.impact import findings
from boardlab.sim.greenville import Greenville

TILES = ["duck", "cube", "simon", "gnome", "d20"]
STUDY = {"game": "greenville", "games": 3_000, "agents": {"assigner": "random", "guesser": "noisy-oracle"}}


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    run = tmp_path_factory.mktemp("impact")
    boardlab.impact(STUDY, jobs=1, out=run)
    return {name: pd.read_parquet(run / f"{name}.parquet") for name in ("results", "draws", "pairs")}


@pytest.fixture(scope="module")
def rates():
    mixes = [list(mix) for size in range(4) for mix in combinations(TILES, size)]
    table = boardlab.sweep(STUDY, vary={"objects": mixes}, jobs=1)
    return dict(zip(map("+".join, mixes), table.win_rate, strict=True))


def test_every_figure_is_what_a_sweep_of_those_tiles_gives(tables, rates):
    draws = pd.Series({name: rate for name, rate in rates.items() if name.count("+") == 2})
    assert sorted(tables["results"].component) == sorted(TILES)
    for row in tables["results"].itertuples():
        has = draws.index.str.contains(row.component)
        assert row.effect == pytest.approx(rates[row.component] - rates[""])
        assert row.company_effect == pytest.approx(draws[has].mean() - draws[~has].mean())
    assert tables["draws"].set_index("draw").win_rate.to_dict() == draws.to_dict()
    assert tables["draws"].win_rate.is_monotonic_decreasing
    assert len(tables["pairs"]) == 10
    for row in tables["pairs"].itertuples():
        one, other = row.pair.split("+")
        assert row.effect == pytest.approx(rates[row.pair] - rates[one] - rates[other] + rates[""])
        assert row.verdict == ("help" if row.ci_low > 0 else "hinder" if row.ci_high < 0 else "unclear")


def test_the_intervals_are_widened_to_hold_together(tables):
    alone = boardlab.compare(STUDY, set={"objects": "duck"}, baseline={"objects": "none"}, jobs=1).iloc[0]
    duck = tables["results"].set_index("component").loc["duck"]
    assert (duck.ci_high - duck.effect) / (alone.ci_high - alone.effect) == pytest.approx(2.576 / 1.96, rel=0.02)


def test_ranks_that_the_data_cannot_tell_apart_are_marked(tables):
    table = tables["results"]
    assert table["rank"].tolist() == [1, 2, 3, 4, 5]
    assert (table.component.iloc[-1], table.rank_best.iloc[-1]) == ("simon", 5)
    assert (tables["draws"].rank_best < tables["draws"].rank_worst).any()
    unused = boardlab.impact(STUDY, set={"tactics": "safe"}, games=300, jobs=1)
    assert unused[["effect", "rank", "rank_best", "rank_worst"]].drop_duplicates().to_numpy().tolist() == [[0, 1, 1, 5]]
    assert any(
        "cannot tell which tile alone is the strongest" in sentence for sentence in findings({"results": unused})
    )


@pytest.mark.parametrize("show", ["draws", "pairs"])
def test_one_table_alone_is_the_same_as_among_the_others(tables, show):
    pd.testing.assert_frame_equal(boardlab.impact(STUDY, show=show, jobs=1), tables[show])


def test_the_precision_is_that_of_the_effects_alone():
    table = boardlab.impact(STUDY, precision=0.02, jobs=1)
    assert 0.016 < (table.ci_high - table.effect).max() <= 0.02
    assert set(boardlab.impact(STUDY, show="draws", precision=0.02, jobs=1).games) == set(table.games)


def test_the_bundled_study_loses_its_axis_of_tiles_and_hard_has_no_effects(command):
    options = ["--set=players=3", "--games=50", "--jobs=1"]
    code, out, err = command("impact", *options)
    assert code == 0
    assert "the bundled study greenville, line 10, [sweep] objects: is left out" in err
    assert "No tile changes the game at variant=hard" in " ".join(out.split())
    assert max(map(len, out.splitlines())) <= 80
    rows = json.loads(command("impact", *options, "--format=json")[1])
    assert len(rows) == 15
    assert {(row["effect"], row["ci_high"]) for row in rows if row["variant"] == "hard"} == {(0, 0)}


@pytest.mark.parametrize(
    ("rules", "message"),
    [({"object_spaces": [1, 0, 0]}, "not for those tiles together"), ({"starting_objects": "duck"}, "stay in play")],
)
def test_rules_that_change_what_the_tables_mean_are_named(rules, message):
    with pytest.warns(boardlab.StudyWarning, match=message):
        table = boardlab.impact(STUDY, show="pairs", set=rules, games=9, jobs=1)
    assert message in table.attrs["assumptions"][-1]


def test_what_cannot_be_measured(monkeypatch):
    with pytest.raises(boardlab.BadInput, match="Take this key out of the case"):
        boardlab.impact(STUDY | {"case": [{"name": "bare", "objects": "none"}]})
    with pytest.raises(boardlab.BadInput, match='Did you mean "pairs"'):
        boardlab.impact(STUDY, show="pair")
    monkeypatch.setattr(Greenville, "components", None)
    with pytest.raises(boardlab.BadInput, match="declares no components"):
        boardlab.impact(STUDY)
