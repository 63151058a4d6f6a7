"""A turn game's optional methods, in every command. Four standard errors fail by chance once in 15,000 times."""

import warnings
from dataclasses import dataclass

import pandas as pd
import pytest
import sided
import toys
from pages import sentences
from sided import Clash, Coins, Couples, Picks
from toys import Dice, Nim

import boardlab
from boardlab.agents.turn import TurnAgent

pytestmark = pytest.mark.usefixtures("no_chart")
NEAR = 4 * 0.5 / 2_000**0.5
# Two coins against two: 6 of the 16 throws are ties.
TIED, AHEAD = 6 / 16, 5 / 16


def sweep(game, games=2_000, **options):
    return boardlab.sweep({"game": game}, games=games, **{"jobs": 1} | options)


def test_metrics_rounds_draws_and_actions_are_columns():
    table = sweep(Coins)
    expected = {"win_rate": AHEAD, "draw_rate": TIED, "ending_even": 0.5, "ending_odd": 0.5}
    for name, value in expected.items():
        assert table[name].tolist() == pytest.approx([value] * 2, abs=NEAR), name
    assert table.mean_heads.tolist() == table.mean_score.tolist()
    assert table.mean_total[0] == pytest.approx(table.mean_heads.sum())
    assert table.win_rate.sum() + table.draw_rate[0] == pytest.approx(1)
    assert table[["mean_rounds", "mean_toss_actions"]].to_numpy().tolist() == [[2, 2]] * 2


def test_a_team_wins_as_one():
    table = sweep(Couples)
    assert table.wins[0] == table.wins[2]
    assert table.win_rate.tolist() == pytest.approx([AHEAD] * 4, abs=NEAR)
    assert (table.win_rate_team_NS[3], table.team_NS.tolist()) == (table.win_rate[0], [1, 0, 1, 0])


def test_records_hold_each_games_metrics_and_blocks_merge_exactly(folder):
    table = sweep(in_file := f"{sided.__file__}:Coins", 90, out="run", records=True)
    pd.testing.assert_frame_equal(table, sweep(Coins, 90, block_size=7), check_exact=True)
    records = boardlab.load_run("run").records()
    assert records.groupby("seat").heads.mean().tolist() == pytest.approx(table.mean_heads.tolist())
    assert (records.ending == "odd").mean() == pytest.approx(table.ending_odd[0])
    pd.testing.assert_frame_equal(sweep(in_file, 200, out="run", records=True), sweep(Coins, 200), check_exact=True)


def test_bands_hold_any_metric():
    bands = [
        {"metric": "mean_total", "low": 1.7, "high": 2.3, "seat": 1},
        {"metric": "draw_rate", "high": 0.2, "seat": 1},
        {"metric": "ending_odd", "low": 0.4, "high": 0.6, "seat": 1},
        {"metric": "win_rate_team_NS", "low": 0.5, "seat": 1},
    ]
    table = boardlab.check({"game": Couples, "games": 500, "band": bands}, jobs=1)
    assert dict(zip(table.metric, table.verdict, strict=True)) == {
        "mean_total": "pass",
        "draw_rate": "fail",
        "ending_odd": "pass",
        "win_rate_team_NS": "fail",
    }
    with pytest.raises(boardlab.BadInput, match="mean_total"):
        boardlab.check({"game": Coins, "band": [{"metric": "mean_totl", "low": 1}]}, jobs=1)


def test_compare_gives_each_metrics_effect_also_between_runs(folder):
    table = boardlab.compare({"game": Coins}, set={"heads": 0.75}, baseline={"heads": 0.5}, games=600, jobs=1, out="c")
    assert table.mean_total_low[0] < 1 < table.mean_total_high[0] < 1.2
    assert "mean_total" in boardlab.report("c").read_text()
    sweep(Coins, 600, out="before")
    sweep(Coins, 600, set={"heads": 0.75}, out="after")
    pd.testing.assert_frame_equal(boardlab.compare("before", "after")[table.columns], table)


def test_tune_aims_at_any_metric(folder):
    study = {"game": Coins, "games": 400}
    found = boardlab.tune(study, metric="mean_total", target=3, vary={"tosses": [1, 2, 3, 4]}, jobs=1, out="run")
    assert found.tosses[0] == 3
    assert "tosses=3 comes nearest to a mean_total of 3" in sentences()[0]
    solved = boardlab.tune(study, metric="mean_total", target=1, solve={"heads": (0, 1)}, jobs=1).iloc[0]
    assert solved.ci_low < 0.25 < solved.ci_high < 0.3
    with pytest.raises(boardlab.BadInput, match=r"no such metric.*draw_rate"):
        boardlab.tune(study, metric="draws_rate", target=0.1, vary={"tosses": [1, 2]}, jobs=1)


def test_a_fair_share_allows_for_draws():
    table = boardlab.tune({"game": Coins}, target="fair", vary={"gifts": [[1], [], [0, 1]]}, games=1_000, jobs=1)
    assert (table.gifts[0], table.worst_gap[0] < 0.04) == ("[]", True)


@pytest.mark.filterwarnings("ignore:greedy is blind")
def test_rotation_takes_the_seats_advantage_away_and_the_agents_along(folder):
    class Last(TurnAgent):
        def act(self, view, rng):
            return view.actions[-1]

    table = sweep(Dice, set={"edge": 5, "rotate": True}, out="run")
    assert table.win_rate.tolist() == pytest.approx([0.5, 0.5], abs=0.01)
    assert "says nothing of the seats" in sentences()[0]
    # From a heap of 4 the second seat wins if it takes the rest, and `Last` leaves 1 as the first.
    rules = {"heap": 4, "seat1": "greedy", "seat2": Last, "rotate": True}
    assert sweep(Nim, 50, set=rules).win_rate[0] == 0.5


def test_a_component_goes_to_one_seat_and_is_ranked_whatever_the_seat():
    table = boardlab.impact({"game": Coins}, games=2_000, jobs=1)
    # With a gift the ties are won too. With a debt, only 1 throw in 16 is.
    assert table.component.tolist() == ["gift", "nothing", "debt"]
    assert table.effect.tolist() == pytest.approx([TIED, 0, 1 / 16 - AHEAD], abs=NEAR)


@pytest.mark.parametrize(
    ("game", "rules", "said"),
    [
        (Clash, {"first": "Rock", "second": "Mud"}, "seat 1 (Rock) wins"),
        (Clash, {"first": "Rock", "second": "Mud"}, "different factions, so this is no test of the seats alone"),
        (Clash, {"pool": ["Rock", "Mud"]}, "the faction Rock wins"),
        (Coins, {"gifts": [1]}, "different gifts, so this is no test of the seats alone"),
        (Coins, {}, "of the games end without a winner"),
        (Coins, {}, "a game lasts 2.0 rounds"),
        (Couples, {}, "(team NS)"),
        (Dice, {"players": 3}, "a game lasts 3.0 moves"),
        (Dice, {"players": 3, "seat": 1}, "a seat makes 1.0 moves"),
    ],
)
def test_findings_say_what_the_figures_are_of(game, rules, said, folder):
    sweep(game, 200, set=rules, out="run")
    assert said in " ".join(sentences())


def test_a_game_without_rounds_is_told_in_moves(command, folder):
    for words in (["sweep", "--games=20", "--jobs=1"], ["replay"]):
        out = command(words[0], f"{toys.__file__}:Dice", *words[1:])[1].lower()
        assert ("moves" in out, "round" in out) == (True, False)


def test_a_replay_has_rounds_positions_sides_and_metrics():
    told = boardlab.replay({"game": Couples}, set={"tosses": 2})
    text = str(told)
    assert (told.rounds, text.count("Round "), text.count("heads: [")) == (2, 2, 9)
    assert "seat 1: NS" in text
    assert told.events[-2].facts["metrics"]["heads"] == told.events[-1].facts["scores"]
    assert str(boardlab.replay({"game": Picks})).count("at once") == 2


def test_a_released_games_own_use_of_the_names_stays_its_own():
    @dataclass
    class Older(Dice):
        rotate: int = 3
        metrics = ("a", "b")

        def start(self, rng):
            super().start(rng)
            self.together, self.round_number = self.team_of("red", "blue"), self.heuristic()

        def team_of(self, one, other):
            return [0, 1]

        def heuristic(self):
            return self.rotate

        def render(self):
            raise AssertionError

    with warnings.catch_warnings(action="error"):
        pd.testing.assert_frame_equal(sweep(Older, 50, set={"rotate": 4}), sweep(Dice, 50))
        assert boardlab.replay({"game": Older}).events


def test_a_method_that_nobody_calls_is_named():
    class Slip(Dice):
        def heuristic(self):
            return 0

    with pytest.warns(boardlab.StudyWarning, match=r"write `def heuristic\(self, seat\)`"):
        sweep(Slip, 2)


def test_a_text_that_is_new_in_every_game_is_left_out():
    class Chatty(Dice):
        def metrics(self):
            return {"story": str(self.rolls), "best": max(self.rolls), "deck": object()}

    with pytest.warns(boardlab.StudyWarning) as caught:
        table = sweep(Chatty, 400, set={"sides": 1_000})
    assert [name for name in table if "story" in name or "best" in name or "deck" in name] == ["mean_best"]
    assert all(any(name in str(one.message) for one in caught) for name in ('"story"', '"deck"'))


@pytest.mark.parametrize(("ending", "winner"), [("win", 0), ("loss", 1), ("draw", None)])
def test_replay_finds_a_win_a_loss_and_a_draw(ending, winner):
    told = str(boardlab.replay({"game": Coins}, first=ending))
    assert ("Nobody wins" if winner is None else f"Seat {winner + 1} wins") in told


def test_a_band_on_the_whole_table_is_checked_once():
    study = {"game": Coins, "sweep": {"tosses": [1, 2]}, "band": [{"metric": "draw_rate", "high": 0.1}]}
    assert boardlab.check(study, games=200, jobs=1)[["tosses", "verdict"]].to_numpy().tolist() == [
        [1, "fail"],
        [2, "fail"],
    ]


def test_a_proposal_for_the_draws_keeps_all_seats_and_its_comparison_names_them(folder, command):
    game = f"{sided.__file__}:Coins"
    words = ["--metric=draw_rate", "--target=0.25", "--vary=tosses=1,5", "--games=600", "--jobs=1"]
    assert command("tune", game, *words, "--write=proposal.toml")[0] == 0
    assert "seat" not in (folder / "proposal.toml").read_text().partition("[[case]]")[0].replace(game, "")
    assert "Draws go from" in command("compare", "proposal.toml", "--jobs=1")[1]
