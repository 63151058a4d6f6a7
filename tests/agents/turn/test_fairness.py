"""`greedy` and `mcts` on games whose best play is known. Four standard errors fail by chance once in 15,000 times."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sided import Couples, HiddenPicks, Picks

import boardlab
from boardlab import TurnGame
from boardlab.agents.turn import TurnAgent

CASES = Path(__file__).parents[2] / "support/cases"
THINKERS = ["greedy", "mcts"]
pytestmark = pytest.mark.filterwarnings("ignore:greedy is blind")


def sweep(game, agent, games=20, budget=100, **rules):
    game = f"{CASES}/{game}" if isinstance(game, str) else game
    agent = {"kind": "mcts", "budget": budget} if agent == "mcts" else agent
    return boardlab.sweep({"game": game}, set={"all": agent, **rules}, games=games, jobs=1)


def payoff_tables(most):
    return st.integers(2, most).flatmap(lambda size: st.tuples(*[st.tuples(*[st.integers(-3, 3)] * size)] * size))


def assert_seats_alike(agent, payoffs, players, rounds, games):
    table = sweep(Picks, agent, games, 16, payoffs=payoffs, players=players, rounds=rounds)
    error = ((players - 1) / players**2 / games) ** 0.5  # the most that a fair seat's share can have
    assert table.win_rate.tolist() == pytest.approx([1 / players] * players, abs=4 * error)


@pytest.mark.parametrize("agent", ["random", *THINKERS])
@settings(max_examples=5)
@given(payoff_tables(3), st.integers(2, 3))
def test_no_agent_favours_a_seat_where_all_pick_at_once(agent, payoffs, players):
    assert_seats_alike(agent, payoffs, players, 1, 100)


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["random", *THINKERS])
@settings(max_examples=12)
@given(payoff_tables(4), st.integers(2, 4), st.integers(1, 2))
def test_nor_in_longer_games_by_a_few_points(agent, payoffs, players, rounds):
    assert_seats_alike(agent, payoffs, players, rounds, 500)


@settings(max_examples=15)
@given(payoff_tables(4), st.integers(2, 3), st.integers(1, 2), st.sampled_from(THINKERS))
def test_picks_that_are_hidden_through_redeal_get_a_warning(payoffs, players, rounds, agent):
    assume(len({one for row in payoffs for one in row}) > 2)
    with pytest.warns(boardlab.StudyWarning, match="define `together`"):
        sweep(HiddenPicks, agent, 4, 4, payoffs=payoffs, players=players, rounds=rounds)


@pytest.mark.parametrize("agent", THINKERS)
@pytest.mark.parametrize("game", ["face_down.py:FaceDown", "secret.py:HighCard", "secret.py:Hedge"])
def test_so_do_these_prototypes_and_the_report_opens_with_it(game, agent):
    with pytest.warns(boardlab.StudyWarning, match="define `together`"):
        assert "`together`" in " ".join(sweep(game, agent, 4, 10).attrs["cautions"])


def test_mcts_mixes_and_leaves_out_a_dominated_pick():
    @dataclass
    class Counted(Picks):
        def play_together(self, choices, rng):
            super().play_together(choices, rng)
            self.pick = choices[0]

        def metrics(self):
            return {"pick": f"no{self.pick}"}

    with_dud = ((0, -1, 1, 1), (1, 0, -1, 1), (-1, 1, 0, 1), (-1, -1, -1, 0))
    row = sweep(Counted, "mcts", 120, payoffs=with_dud).iloc[0]
    assert row[["pick_no0", "pick_no1", "pick_no2"]].tolist() == pytest.approx([1 / 3] * 3, abs=4 * 0.043)
    assert row.get("pick_no3", 0) < 0.05


def test_nobody_sees_an_earlier_seats_pick():
    class Spy(TurnAgent):
        def act(self, view, rng):
            seen.append(view.observation | {"seat": None})
            return rng.choice(view.actions)

    seen = []
    sweep(Picks, Spy, 1, players=3)
    assert len(seen) >= 3
    assert all(one == seen[0] for one in seen)


@pytest.mark.parametrize("agent", THINKERS)
def test_a_team_takes_its_win(agent):
    table = sweep("team.py:Team", agent)
    assert (table.mean_team_won.tolist(), table.mean_turns.tolist()) == ([1] * 4, [1, 0, 0, 0])


@pytest.mark.parametrize("agent", THINKERS)
def test_a_seat_gives_up_its_own_lead_for_its_team(agent):
    @dataclass
    class Assist(Couples):
        def actions(self):
            return ["keep", "pass"] if self.seat == 0 else ["wait"]

        def play(self, action, rng):
            self.points = [1, 1, 0, 1] if action == "keep" else [0, 1, 3, 1]
            self.moves = 4

    assert sweep(Assist, agent).win_rate.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("agent", THINKERS)
def test_a_draw_is_better_than_a_loss_and_is_counted(agent):
    table = sweep("draw.py:LastGap", agent)
    assert (table.win_rate.tolist(), table.draw_rate.tolist()) == ([0, 0], [1, 1])
    assert sweep("draw.py:LastGap", agent, share_draws=True).win_rate.tolist() == [0.5, 0.5]


def test_mcts_uses_a_die_that_it_has_seen():
    assert sweep("roll_and_name.py:RollAndName", "mcts", 60).win_rate[0] == 1


@pytest.mark.parametrize("agent", THINKERS)
@pytest.mark.parametrize("game", ["wide.py:Keys", "dawdle.py:Finish"])
def test_a_win_in_sight_is_taken_at_once(game, agent):
    table = sweep(game, agent, 6)
    assert (table.win_rate[0], table.mean_turns[0]) == (1, 1)


@dataclass
class Climb(TurnGame):
    """Only twelve steps up in a row win, which random play never finds. The score says nothing before."""

    players = 1
    cooperative = True

    def start(self, rng):
        self.height = self.moves = 0

    def actions(self):
        return ["up", "left", "right", "down"]

    def play(self, action, rng):
        self.height, self.moves = self.height + (action == "up"), self.moves + 1

    def over(self):
        return self.moves == 12

    def won(self):
        return self.height == 12

    def scores(self):
        return 0


class GuidedClimb(Climb):
    def heuristic(self, seat):
        return self.height - self.moves


@pytest.mark.parametrize("agent", THINKERS)
def test_the_heuristic_guides_both_and_its_lack_is_told(agent):
    with warnings.catch_warnings(action="error"):
        assert sweep(GuidedClimb, agent, 5).win_rate[0] == 1
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert sweep(Climb, agent, 3, 20).win_rate[0] == 0
    said = " ".join(str(one.message) for one in caught)
    assert "lost in every game of every cell" in said
    assert ("greedy is blind" in said) == (agent == "greedy")


@pytest.mark.parametrize("agent", THINKERS)
@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("shared_list.py:Tally", "changes the real game, since all its copies share `Tally.points`"),
        ("identity.py:TwoCards", "a copy plays otherwise than the game.*`row` holds the Card"),
        ("linked.py:Linked", "`board` holds objects that are linked too deeply.*`copy"),
    ],
)
def test_a_game_whose_copies_mislead_is_stopped_with_the_cause(game, message, agent):
    with pytest.raises(boardlab.RunFailed, match=message) as stopped:
        sweep(game, agent, 4, 20)
    assert agent not in str(stopped.value).partition("See that game")[0].replace(f"all={agent}", "")


@pytest.mark.parametrize("agent", ["random", "mcts"])
def test_a_dead_end_is_the_games_fault(agent):
    with pytest.raises(boardlab.RunFailed, match="`actions` is empty, though the game is not over"):
        sweep("dead_end.py:DeadEnd", agent, 200)


def test_without_redeal_only_agents_that_do_not_think_ahead_may_play():
    class Veiled(Picks):
        def observe(self, seat):
            return self.points[seat]

    assert sweep(Veiled, "random").wins.sum() == 20
    for agent in THINKERS:
        with pytest.raises(boardlab.BadInput, match="has `observe` but no `redeal`"):
            sweep(Veiled, agent)
