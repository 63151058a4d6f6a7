import pickle

import numpy as np
import pytest
from meadow_scene import ROW, Scene, left, rules_with

import boardlab
from boardlab.agents.meadow import (
    CAMPFIRE,
    NEVER,
    NO_CARD,
    NUMBER,
    SPOT,
    Greedy,
    Planner,
    RandomPlayer,
    Search,
    View,
    best,
)
from boardlab.sim.batch.view import seen
from boardlab.sim.kernels.records import copied
from boardlab.sim.meadow import engine
from boardlab.sim.meadow.card_file import load_deck
from boardlab.sim.meadow.games import FINISHED, Games, asked_at
from boardlab.sim.meadow.pieces import DECISIONS
from boardlab.sim.rng import Rng

AGENTS = {
    "random": RandomPlayer(),
    "greedy": Greedy(),
    "planner": Planner(noise=0.5),
    "search": Search(budget=8, depth=1),
}
SEEN = [name for name in dir(View) if isinstance(getattr(View, name), seen)]
RULES = rules_with(load_deck(), players=3, rounds=2, envelopes="all")
RING = ["grub", "beetle", "bird", "tree", "berries"]


def move(agent, view):
    return np.asarray(getattr(agent, view.decision)(view, Rng(5, view.game)))


def moments(rules, count, player=AGENTS["random"]):
    games, seats = Games.new(rules, np.arange(count), 1), engine.seats_of(dict.fromkeys(engine.SEAT_ROLES, player), 1)
    while (moment := games.earliest()) != FINISHED:
        rows = np.flatnonzero(games.moments == moment)
        yield games, rows, asked_at(moment)[1]
        games.act(rows, engine.ask(games, rows, seats, moment))


def with_other_secrets(games, seat):
    """The rivals swap a hand card with one in its deck, every deck is turned round, and the luck to come is new."""
    states = copied(games.states)
    for state in states:
        for deck, (top, size) in enumerate(zip(state["tops"], state["table"]["piles"], strict=True)):
            ring = (top + np.arange(size)) % state["piles"].shape[1]
            state["piles"][deck, ring] = state["piles"][deck, ring[::-1]]
        for rival in {0, 1, 2} - {seat}:
            if (card := state["hands"][rival]["cards"][0]) != NO_CARD:
                at = games.cards.deck[card], state["tops"][games.cards.deck[card]]
                state["hands"][rival]["cards"][0], state["piles"][at] = state["piles"][at], card
    states["luck"] += 1
    return Games(games.rules, games.numbers, states)


def test_hidden_cards_change_no_view_and_no_move():
    decisions = set()
    for step, (games, rows, seat) in enumerate(moments(RULES, 6, AGENTS["planner"])):
        view = View(games, rows, seat)
        if step % 7 and view.decision in decisions:
            continue
        decisions.add(view.decision)
        other = View(with_other_secrets(games, seat), rows, seat)
        assert all(np.array_equal(getattr(view, name), getattr(other, name)) for name in SEEN)
        assert np.array_equal(view.packed[0], other.packed[0])
        assert all(np.array_equal(move(agent, view), move(agent, other)) for agent in AGENTS.values())
    assert decisions == {*DECISIONS}


def test_a_seat_that_is_not_asked_sees_neither_the_options_nor_the_three_cards():
    scene = Scene().campfire(3).answer(0)
    assert (scene.view(0).offered != NO_CARD).all()
    assert (scene.view(1).offered.tolist(), scene.view(1).legal.any()) == ([[NO_CARD] * 3], False)


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_moves_alike_in_any_block_and_after_pickling(name):
    for games, rows, seat in moments(rules_with(load_deck(), players=1, rounds=1), 5):
        view, again = View(games, rows, seat), pickle.loads(pickle.dumps(AGENTS[name]))
        assert move(AGENTS[name], view)[-1:].tolist() == move(again, view.subset([-1])).tolist()


def test_a_view_is_read_only_and_tells_what_lies_on_the_table():
    scene = Scene().arrange(["grass grub", "sand beetle"], ["hoopoe", "three needs", "coin"], RING, roads=2)
    view, cards = scene.view(), scene.view().cards
    assert not any(getattr(view, name).flags.writeable for name in SEEN)
    assert [cards.names[card] for card in view.hand[0, :4]] == ["hoopoe", "three needs", "coin", ""]
    assert view.missing(view.hand[:, :4]).tolist() == [[0, 2, NEVER, NEVER]]
    assert {cards.symbols[at] for at in np.flatnonzero(view.visible[0, 0])} == {"grass", "grub", "sands", "beetle"}
    assert (view.can_claim[0], scene.view(1).can_claim[0]) == (True, False)
    assert (view.roads.tolist(), view.hand_sizes.tolist(), view.turns_left) == ([[2, 1]], [[3, 5]], 30)
    assert view.offered[0, (left(2) == SPOT) & (NUMBER == 3)].tolist() == [view.market[0, 1, 2]] * 2
    either = cards.needs[scene.number("bird and either")]
    assert {cards.symbols[at]: either[at] for at in np.flatnonzero(either)} == {"bird": 1.5, "frog": 0.5}
    assert scene.bench().pick("hoopoe").view().card[0] == scene.number("hoopoe")


def test_looking_ahead_deals_by_luck_and_stops_at_the_seats_turn():
    view = Scene().view()
    later = view.look_ahead([[0, 0, 0]], [[7, 7, 8]], Planner(), turns=1)
    assert (later.decision, later.seat, later.turns_left, len(later)) == ("place", 0, 28, 3)
    assert np.array_equal(later.market[0], later.market[1])
    assert not np.array_equal(later.market[0], later.market[2])
    assert view.look_ahead([[0]], [[7]], Planner(), turns=30).decision == "over"
    with pytest.raises(ValueError, match="a move to try is not legal"):
        view.look_ahead([[111]], [[7]], Planner())


def test_best_takes_a_legal_option_and_breaks_ties_evenly():
    """The margin is four standard errors."""
    games = Games.new(RULES, np.arange(4_000), 1)
    view = View(games, np.arange(4_000), 2)
    shares = np.bincount(best([3, 1, 3, -np.inf], view, Rng(1, view.game)), minlength=4) / 4_000
    assert shares.tolist() == pytest.approx([0.5, 0, 0.5, 0], abs=0.032)
    hand = Scene().arrange(hand=["coin", "view"]).bench().view()
    assert best(-np.arange(hand.legal.shape[1]) % 3, hand, Rng(1, ROW)) == 2
    with pytest.raises(ValueError, match="NaN"):
        best([0, np.nan, 0, 0], view, Rng(1, view.game))


def with_market(scene, *names):
    scene.table["market"][:] = scene.number("W filler")
    scene.table["market"][: len(names)] = list(map(scene.number, names))
    return scene.refreshed()


def taken(agent, scene):
    return scene.names(scene.view().offered[0, move(agent, scene.view())])[0]


def test_greedy_takes_the_points_now_and_the_planner_the_card_that_opens_its_hand():
    scene = Scene(goals=0).arrange(["grass beetle"], ["hoopoe"], roads=0)
    scene.table["campfire"] = 0
    with_market(scene, "on grass", "sand grub", "sand tree")
    assert (taken(Greedy(), scene), taken(Planner(), scene)) == ("on grass", "sand grub")


def test_the_planner_builds_toward_a_goal_and_then_claims_it():
    for wanted in ("sand tree", "sand frog"):
        ring = ["grub", wanted.split()[1], "paw", "house", "fence"]
        scene = with_market(Scene().arrange(["grass grub"], [], ring), "sand tree", "sand frog")
        scene.table["campfire"] = 0
        assert taken(Planner(), scene) == wanted
    scene = with_market(Scene().arrange(["grass grub", "sand beetle"], [], RING))
    assert SPOT[move(Planner(), scene.view())] == CAMPFIRE
    assert move(Planner(), scene.campfire(2).view()) == 1


@pytest.mark.parametrize("agent", [Greedy(), Planner()], ids=["greedy", "planner"])
@pytest.mark.parametrize(
    ("hand", "score"), [(["three needs", "view", "S filler", "N filler"], 6), (["three needs", "S filler"], 4)]
)
def test_the_last_turn_makes_the_most_of_its_discards(agent, hand, score):
    for game in range(6):
        scene = Scene(game=game, rounds=1, goals=0).idle(8).arrange(["grass grub", "sand frog"], hand)
        with_market(scene)
        while scene.seat == 0:
            scene.answer(int(move(agent, scene.view())[0]))
        assert scene.tableau()["score"] == score


@pytest.mark.slow
def test_search_beats_the_planner_beyond_its_interval():
    """It wins about 67.5%, at which 200 games fail to show that less than one time in a thousand."""
    assert (
        boardlab.sweep("meadow-duel", set={"seat1": "search", "seat2": "planner"}, games=200, jobs=1)["ci_low"][0] > 0.5
    )
