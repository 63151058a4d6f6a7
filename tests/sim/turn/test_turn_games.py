"""The whole lab on turn games. Bounds of four standard errors fail by chance once in 15,000 times."""

import shlex
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from known import assert_mostly, covers
from toys import TIDE_POOLS, Dice, Doors, Nim

import boardlab
from boardlab.agents.turn import Mcts, TurnAgent
from boardlab.experiments.study.plan import Plan

# With an edge of 1 and three sides the first seat wins 6 of 9 rolls and ties 2.
LOADED = 7 / 9


def sweep(game, games=2_000, **options):
    return boardlab.sweep({"game": game}, games=games, jobs=1, **options)


@pytest.mark.filterwarnings("ignore:A seat alone")
@settings(max_examples=15)
@given(st.integers(1, 8), st.integers(1, 4), st.integers(-1, 1))
def test_the_seats_shares_add_up_to_every_game(players, sides, edge):
    table = sweep(Dice, 30, set={"players": players, "sides": sides, "edge": edge})
    assert table.seat.tolist() == list(range(1, players + 1))
    assert table.wins.sum() == pytest.approx(30)
    assert (table.mean_turns == 1).all()


@pytest.mark.slow
def test_split_wins_take_their_sample_variance_and_cover_the_truth():
    tables = [sweep(Dice, 150, set={"edge": 1, "seat": 1}, seed=seed) for seed in range(300)]
    assert_mostly([covers(table, LOADED) for table in tables])
    variance = 6 / 9 + 2 / 9 / 4 - LOADED**2
    assert variance < 0.7 * LOADED * (1 - LOADED)
    assert pd.concat(tables).eval("ci_high - ci_low").mean() / 2 == pytest.approx(
        1.96 * (variance / 150) ** 0.5, rel=0.15
    )
    assert pd.concat(tables).mean_score.mean() == pytest.approx(1, abs=0.02)


def test_a_file_gives_the_same_table_for_any_jobs_and_its_replays_are_those_games(folder):
    (folder / "tide_pools.py").write_text(TIDE_POOLS)
    options = {"vary": {"players": [2, 3]}, "set": {"seat2": {"kind": "mcts", "budget": 5}, "crabs": 4}, "games": 40}
    first = boardlab.sweep("tide_pools.py:TidePools", jobs=1, out="run", **options)
    pd.testing.assert_frame_equal(first, boardlab.sweep("run", jobs=2, block_size=7), check_exact=True)
    games = [boardlab.replay("run", where={"players": 3, "seat": 2}, index=n) for n in range(40)]
    ends = [game.events[-1].facts for game in games]
    assert np.mean([end["scores"] for end in ends], axis=0) == pytest.approx(first.mean_score[2:])
    assert sum(game.won / len(end["winners"]) for game, end in zip(games, ends, strict=True)) == pytest.approx(
        first.wins[3]
    )


def test_one_agents_luck_shifts_neither_the_deal_nor_another_agents():
    class Wasteful(TurnAgent):
        def act(self, view, rng):
            rng.getrandbits(999)
            return "roll"

    assert sweep(Dice, 200).mean_score.tolist() == sweep(Dice, 200, set={"seat1": Wasteful}).mean_score.tolist()


def test_seats_follow_all_unless_they_have_their_own():
    agents = {
        "all": {"kind": "mcts", "budget": 7},
        "seat2": "random",
        "seat3.budget": 9,
        "seat4": "mcts",
        "seat6": "random",
    }
    plan = Plan(boardlab.Study({"game": Dice, "rules": {"players": 4}, "agents": agents}))
    seated = [(player.name, player.settings.get("budget")) for _, player in plan.cells[0].match.players[1:]]
    assert seated == [("mcts", 7), ("random", None), ("mcts", 9), ("mcts", 7)]
    with pytest.warns(boardlab.StudyWarning, match="no cell has a seat6"):
        plan.warn()


def test_a_setting_for_all_reaches_a_seat_whose_agent_has_it():
    plan = Plan(boardlab.Study({"game": Dice, "agents": {"seat2": "mcts", "all.budget": 5}}))
    assert dict(plan.cells[0].match.players)["seat2"].settings["budget"] == 5


def test_compare_and_impact_work_by_seat():
    study = {"game": Dice, "games": 3_000}
    for table in (
        boardlab.compare(study, set={"edge": 1}, baseline={"edge": 0}, jobs=1),
        boardlab.impact(study, jobs=1).query("component == 'loaded'"),
    ):
        assert table.seat.tolist() == [1, 2]
        assert table.effect.tolist() == pytest.approx([LOADED - 0.5, 0.5 - LOADED], abs=0.02)
    seats = boardlab.compare(study, set={"edge": 1}, baseline={"seat": 2}, jobs=1)
    assert seats.effect.tolist() == pytest.approx([2 * LOADED - 1, 0], abs=0.05)
    with pytest.warns(boardlab.StudyWarning, match="Seats that the baseline does not have"):
        assert boardlab.compare(study, set={"players": 3}, baseline={"players": 2}, games=9, jobs=1).seat.tolist() == [
            1,
            2,
        ]


@pytest.mark.parametrize("each", [False, True])
@pytest.mark.slow
def test_tune_finds_the_fair_rule_at_every_player_count(each, folder):
    axes = {"players": [2, 4], "edge": [-1, 1, 0, 2]}
    table = boardlab.tune(
        {"game": Dice}, vary=axes, target="fair", across="players", each=each, games=1_000, jobs=1, out="run"
    )
    best = table[table["rank"] == 1]
    assert (best.edge.tolist(), best.seat.tolist()) == ([0] * 6, [1, 2, 1, 2, 3, 4])
    assert best.worst_gap.max() < 0.06
    assert "an equal share" in boardlab.report("run").read_text()


@pytest.mark.slow
def test_solving_aims_the_first_seat_and_warns_of_a_jump():
    with pytest.warns(boardlab.StudyWarning, match=r"jumps from .*% to .*% around edge=1 "):
        table = boardlab.tune({"game": Dice}, target=0.74, solve={"edge": (0.5, 1.4)}, games=700, jobs=1)
    assert table[["seat", "estimate"]].to_numpy().tolist() == [[1, 1]]


def test_bands_name_a_seat_and_a_mean():
    bands = [
        {"seat": 1, "low": 0.7, "high": 0.85},
        {"seat": 2, "low": 0.4},
        {"metric": "mean_score", "low": -0.3, "high": 0.3},
    ]
    table = boardlab.check({"game": Dice, "rules": {"edge": 1}, "games": 500, "band": bands}, jobs=1)
    assert table[["seat", "verdict"]].to_numpy().tolist() == [[1, "pass"], [1, "fail"], [2, "fail"], [2, "pass"]]


def test_runs_compare_seat_by_seat(folder):
    sweep(Dice, out="before")
    sweep(Dice, set={"edge": 1}, out="after")
    expected = boardlab.compare({"game": Dice}, set={"edge": 1}, baseline={"edge": 0}, games=2_000, jobs=1)
    pd.testing.assert_frame_equal(boardlab.compare("before", "after")[expected.columns], expected)


@pytest.mark.parametrize("agent", ["random", "greedy", "mcts"])
def test_no_agent_sees_what_is_hidden(agent):
    [row] = sweep(
        Doors, 600, set={"all": {"kind": agent} | ({"budget": 12} if agent == "mcts" else {}), "tries": 2}
    ).itertuples()
    assert abs(row.win_rate - 0.5) < 4 * 0.5 / 600**0.5
    assert row.mean_score == row.win_rate


def test_a_peeking_agent_is_marked():
    class Cheat(TurnAgent):
        peeks = True

        def act(self, view, rng):
            return view.secret.prize

    assert sweep(Doors, 20, set={"all": Cheat})[["win_rate", "peeks"]].to_numpy().tolist() == [[1, True]]


def test_greedy_takes_a_win_and_mcts_finds_the_forced_one():
    assert sweep(Nim, 50, set={"heap": 3, "seat2": "random"}).win_rate[0] == 1
    table = sweep(Nim, 20, set={"all": Mcts(budget=600)}, vary={"heap": [8, 9]})
    assert table.win_rate.tolist() == [0, 1, 1, 0]
    assert any("declares no hidden state" in note for note in table.attrs["assumptions"])


def test_the_budget_counts_playouts(monkeypatch):
    deals = []
    monkeypatch.setattr(Doors, "redeal", lambda *_: deals.append(1))
    sweep(Doors, 3, set={"all": "mcts", "all.budget": 17})
    assert len(deals) == 3 * 17


def test_games_at_the_turn_limit_are_counted_and_nobody_wins_them(folder):
    class Short(Nim):
        turn_limit = 4

    with pytest.warns(boardlab.StudyWarning, match="stopped at its turn limit"):
        table = sweep(Short, 300, set={"all": "random"}, out="run")
    assert table.unfinished[0] == table.unfinished[1] == 300 - table.wins.sum() > 0
    assert "stopped at the turn limit" in boardlab.report("run").read_text()


@pytest.mark.parametrize(
    ("old", "new", "code", "message"),
    [
        ('return [0, 1, 2, "dive"]', "return []", 1, "`actions` is empty"),
        ('return [0, 1, 2, "dive"]', "return {0, 1}", 1, "Return a list"),
        ('return [0, 1, 2, "dive"]', "return [[0], [1]]", 1, "Use numbers, texts and tuples"),
        ("(self.seat + 1) % self.players", "self.seat + 1", 1, "`seat` is 2"),
        ("sum(bag) + seat", "float('nan') + seat", 1, "`scores` gave"),
        ("card = self.deck.pop()", "card = self.dek.pop()", 1, 'game.py", line 33, in play'),
        ("self.seat = 0", "self.rng = rng", 1, "agents could foresee the luck"),
        ("self.seat = 0", "self.scores = [0, 0]", 1, "hides the method"),
        ("return len(self.bags", "len(self.bags", 1, "`over` gave None"),
        (
            "return [sum(bag) + seat * self.head_start for seat, bag in enumerate(self.bags)]",
            "return {0: 5, 1: 3}",
            1,
            "Return a list",
        ),
        ('return [0, 1, 2, "dive"]', "return [object()]", 1, "not equal to its copy"),
        ("def describe(self, action)", "def won(self)", 2, "Add `cooperative = True`"),
        ("@dataclass\n", "", 2, "Put @dataclass above it"),
        ("def over", "def ended", 2, "Add `def over(self)`"),
        ("def observe", "def look", 2, "hides state only by half"),
        ('title = "Tide Pools"', "cooperative = True", 2, "Add `def won(self)`"),
        ("players: int = 2", "players: int = 9", 2, "Use 1 to 8"),
        ("(TurnGame)", "", 2, "Give a subclass of boardlab.TurnGame"),
    ],
)
def test_a_faulty_game_gets_one_message(command, folder, old, new, code, message):
    (folder / "game.py").write_text(TIDE_POOLS.replace(old, new))
    exit_code, out, err = command("sweep", "game.py:TidePools", "--set=all=random", "--games=5", "--jobs=1")
    assert (exit_code, out) == (code, "")
    assert message in err
    if code == 1:
        assert message in command(*shlex.split(err.partition("See that game: boardlab")[2]))[2]


def test_bad_settings():
    @dataclass
    class Odd(Dice):
        rank: int = 1

        def __post_init__(self):
            if self.sides < 1:
                raise ValueError("a die has sides")

    for options, message in [
        ({"set": {"sides": 0}}, "--set sides: Odd refuses these settings.*a die has sides"),
        ({"set": {"sides": "six"}}, "is not a whole number"),
        ({"vary": {"rank": [1, 2]}}, "also the name of a column"),
        ({"set": {"seat": 3}}, "no cell has a seat 3"),
    ]:
        with pytest.raises(boardlab.BadInput, match=message):
            sweep(Odd, **options)
