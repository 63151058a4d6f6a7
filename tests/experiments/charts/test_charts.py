import io

import numpy as np
import pandas as pd
import pytest
from known import ORACLE

import boardlab
from boardlab import charts
from boardlab.experiments.text.formats import as_csv


@pytest.fixture(scope="module")
def rates():
    axes = {"players": [3, 6], "guesser.skill": [0.7, 0.3, 0.5]}
    return boardlab.sweep(ORACLE, vary=axes, games=500, jobs=1)


def whiskers(figure):
    """Each point's place across, and the two ends of its interval."""
    return [
        (x, *segment[:, 0])
        for axes in figure.axes
        for bars in axes.containers
        if hasattr(bars, "has_xerr")
        for x, segment in zip(bars[0].get_xdata(), bars[2][0].get_segments(), strict=True)
    ]


def test_the_skill_curve_runs_along_the_agents_setting(rates):
    [axes] = charts.skill_curve(rates).axes
    for line, (_, own) in zip(axes.containers, rates.groupby("players"), strict=True):
        assert line[0].get_xydata().tolist() == sorted(own[["guesser.skill", "win_rate"]].to_numpy().tolist())


def test_the_heat_map_states_each_cell_in_its_place(rates):
    [axes] = charts.heat_map(rates).axes
    across, down = ([tick.get_text() for tick in ticks] for ticks in (axes.get_xticklabels(), axes.get_yticklabels()))
    stated = {(across[int(x)], down[int(y)]): text.get_text() for text in axes.texts for x, y in [text.get_position()]}
    assert stated == {
        (str(n), str(skill)): f"{100 * rate:.1f}"
        for n, skill, rate in zip(rates.players, rates["guesser.skill"], rates.win_rate, strict=True)
    }


def test_the_forest_plot_draws_each_effect_with_its_interval():
    table = boardlab.compare(ORACLE, vary={"decoys": [0, 2, 3]}, baseline={"decoys": 1}, games=500, jobs=1)
    assert np.allclose(whiskers(charts.forest(table)), 100 * table[["effect", "ci_low", "ci_high"]])


def test_length_and_losses(rates):
    assert [point[0] for point in whiskers(charts.game_length(rates))] == rates.mean_rounds.tolist()
    assert [bar.get_width() for bar in charts.loss_causes(rates).axes[0].containers[0]] == rates.lost_path.tolist()


@pytest.mark.parametrize("name", [name for name in charts.__all__ if name not in ("forest", "matchup_map")])
def test_a_table_from_a_file_will_do_and_names_are_no_mathematics(rates, name):
    table = pd.read_csv(io.StringIO(as_csv(rates))).replace({"players": {3: "$x^{$", 6: "_six"}})
    figure = getattr(charts, name)(table)
    figure.savefig(io.BytesIO())
    assert {"$x^{$", "_six"} <= {
        text.get_text().partition(" · ")[0] for text in figure.findobj(lambda one: hasattr(one, "get_parse_math"))
    }


def test_series_differ_by_more_than_colour(rates):
    lines = [bars[0] for bars in charts.win_rates(rates).axes[0].containers]
    assert len({line.get_marker() for line in lines}) == len({line.get_color() for line in lines}) == 3


def test_of_very_many_effects_the_largest_are_shown_and_it_says_so():
    effects = np.linspace(-0.1, 0.2, 500)
    figure = charts.forest(pd.DataFrame({"n": range(500), "games": 1, "effect": effects, "ci_low": -1, "ci_high": 1}))
    assert [point[0] for point in whiskers(figure)] == pytest.approx(100 * effects[-40:])
    assert "40 of 500" in " ".join(figure.get_suptitle().split())


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [("forest", {}, "compare or impact"), ("win_rates", {"across": "player"}, 'Did you mean "players"')],
)
def test_a_table_that_does_not_fit(rates, name, options, message):
    with pytest.raises(boardlab.BadInput, match=message):
        getattr(charts, name)(rates, **options)


def test_another_figures_interval_is_not_drawn_as_the_win_rates():
    table = boardlab.compare(ORACLE, vary={"decoys": [0, 2]}, baseline={"decoys": 1}, games=500, jobs=1)
    figure = charts.win_rates(table)
    assert not figure.axes[0].containers[0].has_yerr
    assert "95%" not in figure.get_suptitle() + charts.heat_map(table, value="win_rate").get_suptitle()


def test_joined_tables_need_a_column_that_tells_them_apart(rates):
    with pytest.raises(boardlab.BadInput, match="several rows for one cell"):
        charts.win_rates(pd.concat([rates, rates]))
    figure = charts.win_rates(pd.concat([rates.assign(model="a"), rates.assign(model="b")]))
    assert [len(axes.containers) for axes in figure.axes] == [2, 2, 2]
