"""A sweep's findings start from the game as it is, and vary one key at a time."""

import re
from dataclasses import dataclass

import numpy as np
import pytest
from known import ORACLE, tally_of
from pages import sentences, shown_charts
from toys import Dice

import boardlab
from boardlab.experiments.reports.doubt import SMALL, doubt_text, games_to_tell
from boardlab.experiments.stats.paired import difference

pytestmark = pytest.mark.usefixtures("folder", "no_chart")
QUICK = {"game": "greenville", "agents": ORACLE["agents"] | {"tactics": "careful"}}


def sweep(study=QUICK, **options):
    return boardlab.sweep(study, **{"games": 1_500, "jobs": 1, "out": "run"} | options)


def test_the_default_run_opens_with_the_printed_game_and_then_the_tiles(command):
    out = command("sweep", "--games=200", "--jobs=1", "--out=run")[1]
    rates = boardlab.load_run("run").results.set_index(["variant", "objects", "players"]).win_rate.sort_index()
    printed = [f"{rate:.1%}" for rate in rates["standard", "all"]]
    duck = [f"{100 * gain:+.1f}" for gain in rates["standard", "duck"] - rates["hard", "all"]]
    lines = [line.split() for line in out.splitlines()]
    assert lines.index(["standard", *printed]) < 10 < lines.index(["duck", *duck]) < 22
    assert sentences()[0] == (
        "Under the printed rules, with variant=standard, programmed players win "
        "{} of the games with 3 players, {} with 4, {} with 5 and {} with 6.".format(*printed)
    )
    assert "averaged" not in " ".join(sentences())
    lines, tiles, cells, *others = shown_charts()
    assert (len(lines.table), len(cells.table)) == (12, 4 * 13)  # the hard game is drawn once
    assert tiles.table.query("component == 'duck'").effect.tolist() == pytest.approx([float(one) / 100 for one in duck])
    assert [chart.name for chart in others] == ["length"]


def test_the_reference_is_the_default_wherever_it_stands_on_its_axis():
    axes = {"players": [3, 4], "cards_to_win": [3, 4, 5], "decoys": [0, 1, 2], "objects": ["duck", "none", "all"]}
    table = sweep(vary=axes, games=300)
    assert table.attrs["reference"]["cells"] == [
        {"players": 3, "cards_to_win": 4, "decoys": 2, "objects": "all"},
        {"players": 4, "cards_to_win": 4, "decoys": 1, "objects": "all"},
    ]
    rates = table.set_index(list(axes)).win_rate
    text = " ".join(sentences())
    assert f"cards_to_win=3 adds {100 * (rates[4, 3, 1, 'all'] - rates[4, 4, 1, 'all']):.1f} points" in text
    assert f"duck alone adds {100 * (rates[4, 4, 1, 'duck'] - rates[4, 4, 1, 'none']):.1f} points" in text


@pytest.mark.parametrize(
    ("study", "options", "start"),
    [
        ({}, {}, "With cards_to_win=3, programmed"),
        ({"reference": {"cards_to_win": 5}}, {}, "With cards_to_win=5, programmed"),
        ({"rules": {"cards_to_win": 5}}, {}, "With cards_to_win=5, programmed"),
        ({"reference": {"cards_to_win": 3}}, {"reference": {"cards_to_win": 5}}, "With cards_to_win=5, programmed"),
    ],
)
def test_a_game_that_is_not_the_printed_one_is_never_called_so(study, options, start):
    sweep(QUICK | study, vary={"cards_to_win": [3, 5]}, games=50, **options)
    assert sentences()[0].startswith(start)
    assert boardlab.sweep("run", jobs=1).attrs["reference"] == boardlab.load_run("run").results.attrs["reference"]


def test_a_declared_tile_changes_the_game_only_when_it_is_in_play():
    cases = [{"name": "new", "objects": ["all", "torch"]}, {"name": "printed"}]
    sweep(QUICK | {"rules": {"homemade": {"torch": {"effect": "decoy"}}}, "case": cases}, games=50)
    assert sentences()[0].startswith("Under the printed rules, programmed")


@pytest.mark.parametrize(
    ("reference", "message"), [({"players": 5}, "no cell has the value 5"), ({"player": 3}, 'Did you mean "players"')]
)
def test_a_reference_that_is_not_swept(reference, message):
    with pytest.raises(boardlab.BadInput, match=message):
        sweep(vary={"players": [3, 4]}, reference=reference)


def test_the_findings_claim_no_more_than_the_games_show():
    with pytest.warns(boardlab.StudyWarning):
        sweep(ORACLE, vary={"assigner": ["random", "similarity"], "gnome_lasts": ["round", "game"]}, games=6_000)
    text = " ".join(sentences())
    assert re.search(r"what about assigner=similarity\? There is no difference beyond [1-4]\.\d points", text)
    assert "The values of gnome_lasts all give the same win rate" in text


def test_equal_samples_are_not_called_equal_rates():
    sweep(ORACLE, set={"guesser": "random"}, vary={"players": [5, 6]}, games=500)
    assert "There is no difference beyond 0.8 points" in sentences()[1]


@pytest.mark.parametrize(
    ("edge", "games", "verdict"),
    [
        (0, 8, r"too few to tell yet whether the seats are fair \(about [\d,]+ a cell would\)"),
        (0, 4_000, r"no difference beyond [1-4]\.\d points"),
        (1, 300, r"seat 1 wins \d+\.\d points more often than seat 2"),
    ],
)
def test_too_few_games_are_told_from_no_difference(edge, games, verdict):
    sweep({"game": Dice}, set={"edge": edge, "all": "random"}, games=games)
    assert re.search(verdict, sentences()[0])
    assert "The mean score is" in sentences()[1]
    assert "<h1>Dice: Are the seats fair?</h1>" in boardlab.report("run").read_text()


def test_unlike_agents_are_no_verdict_on_the_seats():
    sweep({"game": Dice}, set={"edge": 1, "seat1": "random"}, games=100)
    assert "The seats have different agents" in sentences()[0]
    assert "Who wins?" in boardlab.report("run").read_text()


def test_seat_charts_have_a_fair_share_and_a_scale_that_fits():
    table = sweep({"game": Dice}, set={"all": "random"}, vary={"players": [2, 4]})
    for axes, players in zip(boardlab.charts.win_rates(table).axes, (2, 4), strict=True):
        assert [list(line.get_ydata()) for line in axes.lines if line.get_linestyle() == "--"] == [[1 / players] * 2]
        assert np.ptp(axes.get_ylim()) < 0.2


@pytest.mark.parametrize("games", [5, 40, 400])
def test_the_games_that_are_asked_for_do_tell(games):
    def gap(count):
        first = np.random.default_rng(count).random(count) < 0.5
        return difference(tally_of(first), tally_of(~first))

    needed = games_to_tell(gap(games), games)
    assert "cannot tell yet" in doubt_text(gap(games), games, 1)
    assert 0.4 * SMALL < gap(needed).reach < 0.55 * SMALL


def test_a_change_at_one_player_count_is_not_hidden_behind_the_usual_count():
    cases = [
        {"name": "short", "cards_to_win": 3},
        {"name": "today"},
        {"name": "six", "by_players": {6: {"paths": [6]}}},
    ]
    sweep(QUICK | {"case": cases}, vary={"players": [4, 6]})
    assert sentences()[0].startswith("Under the printed rules")
    assert re.search(r"Depending on the player count, .*0\.0 to \+\d\d\.\d for case=six", sentences()[2])


def test_a_rule_by_count_that_a_swept_key_replaces_is_not_named():
    study = QUICK | {"rules": {"by_players": {3: {"cards_to_win": 5, "decoys": 1}}}}
    with pytest.warns(boardlab.StudyWarning, match="does not hold, since the swept values of cards_to_win"):
        table = sweep(study, vary={"players": [3, 4], "cards_to_win": [3, 4]}, games=50)
    assert [cell["cards_to_win"] for cell in table.attrs["reference"]["cells"]] == [4, 4]
    assert "cards_to_win" not in table.attrs["settled"]
    assert sentences()[0].startswith("With decoys=1/default by player count")


def test_one_player_count_is_named():
    sweep(set={"players": 6}, games=50)
    assert "of the games with 6 players (95%" in sentences()[0]


def test_finding_the_reference_sets_up_no_game_of_the_users_that_is_not_played():
    made = set()

    @dataclass
    class Watched(Dice):
        def __post_init__(self):
            made.add(self.sides)

    table = boardlab.sweep({"game": Watched}, vary={"sides": [4, 6]}, games=2, jobs=1)
    assert (made, table.attrs["reference"]["default_not_played"]) == ({4, 6}, ["sides"])


def test_a_key_that_matters_only_away_from_the_reference_is_not_called_idle():
    sweep(vary={"objects": ["all", "none"], "variant": ["standard", "hard"]}, reference={"variant": "hard"})
    assert "In that game objects changes nothing. It does in other cells" in " ".join(sentences())
