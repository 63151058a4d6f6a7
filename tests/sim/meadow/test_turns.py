"""The rules of the set-up, of a turn, of the goals and of the game's end, each on an arranged table."""

from collections import Counter

import numpy as np
import pytest
from meadow_scene import CARDS, Scene, below, left, right, rules_with

from boardlab.sim.game import SHARE_UNIT
from boardlab.sim.meadow.games import Games
from boardlab.sim.meadow.pieces import BENCH, CAMPFIRE, DECKS, NO_CARD, PASS

FILLERS = ["W filler", "S filler", "E filler", "N filler"]
RING = ["grub", "beetle", "bird", "tree", "berries"]


def backs(scene, names):
    return "".join(DECKS[scene.deck.cards[scene.number(name)].deck] for name in names)


@pytest.mark.parametrize(
    ("players", "rounds", "tokens", "hourglass", "campfire", "goals"),
    [(1, 6, 5, 3, 3, 3), (2, 6, 5, 3, 3, 5), (3, 6, 5, 3, 4, 8), (4, 8, 4, 4, 5, 11)],
)
def test_the_numbers_by_player_count(players, rounds, tokens, hourglass, campfire, goals):
    scene = Scene(players, started=False, pause=True)
    while not scene.table["round"]:
        scene.answer(scene.legal[0] if scene.legal else -1)
    view = scene.view(0)
    assert view.tokens[0].tolist() == [[True] * tokens + [False] * (5 - tokens)] * players
    assert (view.free_campfire[0], view.free_notches.sum(), len({*view.goals[0]})) == (campfire, 12, goals)
    scene = Scene(players).idle_until(hourglass)
    assert not scene.table["late"]
    assert scene.idle_until(hourglass + 1).table["late"]
    scene.idle_until(99)
    assert (scene.table["round"], scene.outcome().counts["turns"][0]) == (rounds, rounds * tokens)


def test_the_market_is_fed_by_west_south_south_and_east():
    scene = Scene(started=False)
    assert [backs(scene, row) for row in scene.market] == ["WSSE"] * 4
    assert len(scene.pile("N")) == sum(card.deck == 3 and not card.envelope for card in scene.deck.cards)


def test_each_player_starts_with_a_road_from_the_supply_of_28():
    scene = Scene(3)
    assert (scene.view().roads[0].tolist(), scene.table["roads"]) == ([1, 1, 1], 25)


@pytest.mark.parametrize(("draft", "order"), [("reverse", [2, 1, 0]), ("forward", [0, 1, 2])])
def test_the_draft_gives_a_row_and_the_top_north_card_and_refills_the_row(draft, order):
    scene = Scene(3, started=False, draft=draft)
    for seat in order:
        assert (scene.asked, scene.seat) == ("draft", seat)
        expected = [*scene.market[2], scene.pile("N")[0]]
        refill = [scene.pile("W")[0], *scene.pile("S")[:2], scene.pile("E")[0]]
        scene.answer(2)
        assert (scene.hand(seat), scene.market[2].tolist()) == (expected, refill)
    assert (scene.asked, scene.seat) == ("side", 0)


def test_the_blind_deal_gives_one_west_two_south_one_east_and_one_north():
    scene = Scene(3, started=False, draft="blind")
    assert scene.asked == "side"
    assert [backs(scene, scene.hand(seat)) for seat in range(3)] == ["WSSEN"] * 3


def test_the_chosen_side_of_the_starting_card_is_the_first_column():
    scene = Scene(started=False).answer(0).answer(0).answer(1)
    assert (scene.asked, scene.seat) == ("side", 1)
    scene.answer(0)
    assert (scene.columns(0), scene.columns(1)) == ([{"litterfall", "beetle"}], [{"grass", "grub"}])


def test_seats_take_turns_clockwise_and_the_start_player_moves_on_each_round():
    scene, order = Scene(3), []
    for _ in range(45):
        order.append(scene.seat)
        scene.idle()
    assert order == [0, 1, 2] * 5 + [1, 2, 0] * 5 + [2, 0, 1] * 5


@pytest.mark.parametrize("line", [1, 2, 3, 4])
@pytest.mark.parametrize("number", [1, 2, 3, 4])
@pytest.mark.parametrize("wild", [False, True])
def test_a_token_takes_the_card_that_its_number_counts_from_the_notch(line, number, wild):
    for notch, (row, column) in {
        left(line): (line, number),
        right(line): (line, 5 - number),
        below(line): (5 - number, line),
    }.items():
        scene = Scene()
        expected = scene.market.copy().astype(object)
        card, expected[row - 1, column - 1] = expected[row - 1, column - 1], scene.pile("WSSE"[column - 1])[0]
        scene.place(notch, number, wild)
        assert (scene.hand()[5:], scene.market.tolist()) == ([card], expected.tolist())


def test_tokens_go_in_any_order_once_each_and_fill_their_notch_until_the_round_ends():
    scene = Scene().place(left(2), 3).finish_turn()
    assert not any(scene.can_place(left(2), number, wild) for number in range(1, 5) for wild in (False, True))
    scene.idle()
    assert [scene.can_place(left(1), number) for number in range(1, 5)] == [True, True, False, True]
    scene.place(left(1), 3, wild=True).finish_turn().idle()
    assert not any(scene.can_place(left(3), number, wild=True) for number in range(1, 5))
    assert scene.idle_until(2).idle().can_place(left(2), 3)


def test_four_play_without_the_wild_token():
    assert not any(Scene(4).can_place(spot, 1, wild=True) for spot in (0, CAMPFIRE, BENCH))


def test_after_taking_a_card_one_card_may_be_played_and_that_may_be_the_new_one():
    scene = Scene().arrange(["grass grub"], ["grass beetle"])
    scene.table["market"][1] = scene.number("on grub")
    assert scene.place(left(1), 2).playable == ["grass beetle", "on grub"]
    assert PASS in scene.legal
    scene.pick("on grub")
    assert (scene.asked, scene.seat, scene.hand()) == ("place", 1, ["grass beetle"])


def test_a_slot_without_a_deck_stays_empty_until_the_hourglass_and_gives_only_the_play():
    scene = Scene().arrange(hand=["grass grub"], seat=1)
    scene.table["piles"][0] = 0
    scene.place(left(1), 1).finish_turn()
    scene.table["piles"][0] = 5
    assert scene.place(right(1), 4).playable == scene.hand(1) == ["grass grub"]
    assert scene.finish_turn().idle_until(3).market[0, 0] is None
    assert scene.idle_until(4).market[0, 0]


@pytest.mark.parametrize("wild", [False, True])
class TestSpecialActions:
    def test_1_takes_any_market_card_and_plays_nothing(self, wild):
        scene = Scene().arrange(hand=["grass grub"])
        card, refill = scene.market[2, 1], scene.pile("S")[0]
        assert scene.campfire(1, wild).legal == list(range(16))
        scene.answer(9)
        assert (scene.hand(), scene.market[2, 1], scene.seat) == (["grass grub", card], refill, 1)

    def test_2_gives_two_roads_and_plays_nothing(self, wild):
        scene = Scene().arrange(hand=["view"]).campfire(2, wild)
        assert (scene.tableau()["roads"], scene.table["roads"], scene.seat) == (3, 24, 1)

    def test_3_keeps_one_of_three_and_buries_the_others_in_a_chosen_order(self, wild):
        for first in (0, 1):
            scene = Scene().arrange(hand=["grass grub"])
            a, b, c, *rest = scene.pile("E")
            scene.campfire(3, wild).answer(DECKS.index("E"))
            assert scene.names(scene.view().offered[0]) == [a, b, c]
            scene.answer(1).answer(first)
            assert (scene.hand(), scene.seat) == (["grass grub", b], 1)
            assert scene.pile("E") == [*rest, *([a, c], [c, a])[first]]

    def test_4_plays_two_cards_and_the_first_can_enable_the_second(self, wild):
        scene = Scene(goals=0).arrange(["sand tree"], ["on grub", "grass grub"])
        assert scene.campfire(4, wild).playable == ["grass grub"]
        scene.pick("grass grub").answer(1).pick("on grub")
        assert (scene.columns(), scene.seat) == ([{"sands", "tree"}, {"grass", "bird"}], 1)


def test_4_plays_at_most_two_cards_and_may_play_none():
    grounds = ["grass grub", "sand grub", "sand tree"]
    scene = Scene(goals=0).arrange(hand=grounds).campfire(4)
    assert scene.pick("grass grub").answer(0).pick("sand grub").answer(0).seat == 1
    assert Scene().arrange(hand=grounds).campfire(4).answer(PASS).seat == 1


def test_3_looks_only_at_active_decks():
    assert [DECKS[deck] for deck in Scene().campfire(3).legal] == ["W", "S", "E"]
    assert [DECKS[deck] for deck in Scene().idle_until(4).campfire(3).legal] == ["W", "E", "N"]


def test_actions_take_what_is_left_when_things_run_out():
    scene = Scene(roads=3).campfire(2)
    assert (scene.tableau()["roads"], scene.table["roads"]) == (2, 0)
    scene = Scene()
    scene.table["piles"][:] = 0, 0, 2, 9
    a, b = scene.pile("E")
    assert scene.campfire(3).legal == [0, 1]
    assert (scene.answer(1).hand()[5:], scene.pile("E"), scene.seat) == ([b], [a], 1)
    for number in (1, 3):
        scene = Scene()
        scene.table["piles"][:3], scene.table["market"][:] = 0, NO_CARD
        assert (len(scene.campfire(number).hand()), scene.asked, scene.seat) == (5, "place", 1)


def test_the_campfire_holds_as_many_tokens_as_it_has_open_notches():
    scene = Scene().campfire(2).campfire(2).campfire(2, wild=True)
    assert not scene.can_place(CAMPFIRE, 1)
    assert scene.idle_until(2).can_place(CAMPFIRE, 1)


def test_a_bench_plays_one_card_without_a_draw_or_a_goal():
    scene = Scene().arrange(["grass grub"], ["sand beetle", "sand tree"], RING).bench()
    assert PASS in scene.legal
    scene.pick("sand beetle").answer(1)
    assert (scene.hand(), scene.seat, scene.tableau()["score"]) == (["sand tree"], 1, 0)


def test_benches_are_enough_for_all_unless_they_are_counted():
    assert Scene(4).idle(15).can_place(BENCH, 4)
    assert not Scene(benches=2).idle(2).can_place(BENCH, 4)


def test_there_is_no_hand_limit():
    scene = Scene(rounds=10, cards=CARDS.replace(",40\n", ",100\n"))
    while scene.asked != "over":
        scene.answer(scene.legal[0]).finish_turn()
    assert len(scene.hand()) == 55


class TestGoals:
    def test_a_claim_needs_both_neighbouring_symbols_visible_in_the_meadow(self):
        assert Scene().arrange(["grass grub", "sand bird"], ring=RING).campfire(2).asked == "place"
        scene = Scene().arrange(["grass grub", "sand beetle", "sand bird"], ring=RING).campfire(2)
        assert (scene.asked, scene.legal) == ("claim", [PASS, 1, 2])

    def test_the_ring_is_closed(self):
        scene = Scene().arrange(["grass grub", "sand tree"], ring=["grub", "paw", "bird", "frog", "tree"]).campfire(2)
        assert scene.legal == [PASS, 5]

    def test_only_a_campfire_turn_claims_and_it_need_not(self):
        scene = Scene().arrange(["grass grub", "sand beetle"], [], RING)
        scene.table["market"][0] = scene.number("W filler")
        assert scene.place(left(1), 1).seat == 1
        assert scene.idle().campfire(2).answer(PASS).tableau()["score"] == 0

    @pytest.mark.parametrize("number", [1, 2, 3, 4])
    def test_a_turn_claims_one_goal_with_any_token_and_a_space_holds_one_token(self, number):
        meadow = ["grass grub", "sand beetle", "sand bird"]
        scene = Scene().arrange(meadow, ["sand grub"], RING).arrange(meadow, seat=1).campfire(number)
        claims = 0
        while scene.seat == 0:
            claims += scene.asked == "claim"
            scene.answer(scene.legal[-1])
        assert (claims, scene.campfire(2).legal) == (1, [PASS, 1])

    @pytest.mark.parametrize(
        ("bonuses", "scores"), [((2, 3, 4), [2, 5, 9]), ((4, 3, 2), [4, 7, 9]), ((5,), [5]), ((), [])]
    )
    def test_bonus_tokens_go_out_in_their_order_until_none_is_left(self, bonuses, scores):
        meadow, ring = ["grass grub", "sand beetle", "sand bird", "sand tree", "sand frog"], [*RING[:4], "frog"]
        scene, seen = Scene(bonuses=bonuses).arrange(meadow, ring=ring), []
        for round in range(2, 7):
            scene.own_turn().campfire(2)
            if scene.asked == "claim":
                seen.append(scene.answer(scene.legal[-1]).tableau()["score"])
            scene.idle_until(round)
        assert seen == scores
        assert scene.idle_until(9).outcome().counts["bonus"] == sum(bonuses)

    def test_with_token_4_the_claim_comes_before_between_or_after_the_plays(self):
        before = Scene().arrange(["grass grub", "sand beetle"], ["hoopoe"], RING).campfire(4).answer(1)
        assert before.pick("hoopoe").answer(0).tableau()["score"] == 4  # the claim stays when its symbol is covered
        between = Scene().arrange(["grass grub"], ["sand beetle", "hoopoe"], RING).campfire(4)
        assert between.pick("sand beetle").answer(1).answer(1).playable == ["hoopoe"]
        after = Scene().arrange(["sand frog"], ["sand beetle", "grass grub"], RING).campfire(4)
        assert after.pick("sand beetle").answer(1).pick("grass grub").answer(1).legal == [PASS, 1]

    def test_one_card_may_supply_both_symbols_and_discards_supply_none(self):
        scene = Scene().arrange(["sand frog"], ["rowan"], RING).campfire(4).pick("rowan")
        assert (scene.asked, scene.legal) == ("claim", [PASS, 4])
        assert Scene().arrange(["grass grub"], FILLERS, RING).campfire(2).seat == 1

    def test_every_goal_token_is_as_likely_on_every_place(self):
        """A fair draw fails this one time in a thousand."""
        from scipy.stats import chisquare

        goals = Games.new(rules_with(players=2), np.arange(5_500), 1).states["table"]["goals"][:, :5]
        counts = Counter((place, goal) for ring in goals.tolist() for place, goal in enumerate(ring))
        assert len(counts) == 55
        assert chisquare(list(counts.values())).pvalue > 0.001


def test_the_hourglass_buries_the_market_and_deals_north_for_south():
    scene = Scene().idle_until(3).idle(9)
    market, piles = scene.market, {deck: scene.pile(deck) for deck in DECKS}
    before = scene.hand(0), scene.columns(0)
    scene.idle()
    assert [backs(scene, row) for row in scene.market] == ["WNNE"] * 4
    assert scene.market[:, 1:3].ravel().tolist() == piles["N"][:8]
    assert scene.pile("S")[:-8] == piles["S"]
    assert sorted(scene.pile("S")[-8:]) == sorted(market[:, 1:3].ravel()) != scene.pile("S")[-8:]
    assert scene.pile("S")[-8:] != market[:, 1:3].ravel().tolist()
    assert sorted(scene.pile("W")[-4:]) == sorted(market[:, 0])
    assert (scene.hand(0), scene.columns(0)) == before
    refill = scene.pile("N")[0]
    assert scene.place(left(1), 2).market[0, 1] == refill
    late = scene.finish_turn().market.tolist()
    assert scene.idle_until(6).market.tolist() == late


def test_the_score_counts_covered_cards_and_surroundings_but_no_hand_cards_or_spare_roads():
    scene = Scene().arrange(["grass grub"], ["on grub", "bird or frog", "view", "coin", "three needs"], roads=4)
    for name in ("on grub", "bird or frog", "view", "coin"):
        scene.bench().pick(name).idle()
    assert scene.idle_until(9).outcome().counts["score"] == 1 + 1 + 2 + 1


@pytest.mark.parametrize(
    ("scores", "discoveries", "shares"),
    [
        ([40, 41, 39], [3, 0, 3], [0, 1, 0]),
        ([41, 41, 39], [1, 2, 3], [0, 1, 0]),
        ([41, 41, 39], [2, 2, 3], [1 / 2, 1 / 2, 0]),
        ([7, 7, 7], [0, 0, 0], [1 / 3] * 3),
    ],
)
def test_a_tie_goes_to_more_discoveries_and_is_else_shared(scores, discoveries, shares):
    scene = Scene(3, rounds=1).idle_until(9)
    scene.table["areas"]["tableau"]["score"][:3], scene.table["areas"]["discoveries"][:3] = scores, discoveries
    assert [scene.outcome(seat).won[0] / SHARE_UNIT for seat in range(3)] == shares


@pytest.mark.parametrize(("rival", "decided"), [(35, False), (36, False), (37, True), (40, True), (41, False)])
def test_the_last_bonus_decides_a_game_that_would_be_lost_without_it(rival, decided):
    scene = Scene(rounds=1).idle_until(9).arrange(score=40, bonuses=3).arrange(seat=1, score=rival, bonuses=2)
    assert [scene.outcome(seat).counts["last_bonus"][0] for seat in (0, 1)] == [True, False]
    assert [scene.outcome(seat).counts["last_bonus_decided"][0] for seat in (0, 1)] == [decided, False]


def test_a_rivals_last_bonus_still_counts_there():
    scene = Scene(3, rounds=1).idle_until(9).arrange(score=40, bonuses=3).arrange(seat=1, score=38, bonuses=3)
    assert scene.outcome().counts["last_bonus_decided"][0]


class TestHouseRules:
    def test_a_refresh_replaces_the_row_that_has_lain_longest(self):
        scene = Scene(refresh=(1, 2)).place(left(1), 1).finish_turn().place(left(3), 1).finish_turn()
        for round, row in ((2, 1), (3, 3)):
            before, west = scene.market, scene.pile("W")
            changed = (scene.idle_until(round).market != before).any(axis=1)
            assert np.flatnonzero(changed).tolist() == [row]
            assert (scene.market[row, 0], scene.pile("W")[-1]) == (west[0], before[row, 0])

    def test_a_random_refresh_reaches_every_row(self):
        rows = set()
        for game in range(16):
            scene = Scene(game=game, refresh=(1,), refresh_row="random")
            before = scene.market
            rows.add(tuple((scene.idle_until(2).market != before).all(axis=1)))
        assert rows == set(map(tuple, np.eye(4, dtype=bool)))

    @pytest.mark.parametrize(("refresh", "stale"), [((), 16 * 4), ((1, 2, 4, 5), 12 * 4)])
    def test_a_market_card_is_stale_after_two_whole_rounds(self, refresh, stale):
        counts = Scene(refresh=refresh).idle_until(9).outcome().counts
        assert (counts["stale"][0], counts["aged"][0]) == (stale, 16 * 4)

    @pytest.mark.parametrize(
        ("settings", "late_from"), [({"rounds": 5}, 4), ({"hourglass": 1}, 2), ({"hourglass": 0}, 7)]
    )
    def test_the_hourglass_follows_the_rounds_unless_it_is_set(self, settings, late_from):
        scene = Scene(**settings)
        late = [bool(scene.idle_until(round).table["late"]) for round in range(1, scene.rules.rounds + 1)]
        assert late == [round >= late_from for round in range(1, scene.rules.rounds + 1)]

    def test_rotation_moves_the_start_player_with_the_draft_and_the_head_start(self):
        scene = Scene(3, game=1, rotate=True, started=False, head_start=(0, 1, 5))
        assert (scene.seat, scene.view().scores[0].tolist()) == (0, [5, 0, 1])
        assert Scene(3, game=1, rotate=True).seat == 1

    @pytest.mark.parametrize("players", [2, 3, 4])
    def test_rotation_is_even_within_each_lane(self, players):
        first = Games.new(rules_with(players=players, rotate=True), np.arange(256 * players), 1).states["table"][
            "first"
        ]
        assert (np.arange(players) == np.sort(first.reshape(players, 256), axis=0).T).all()

    def test_a_dealt_card_joins_the_hand_and_leaves_the_luck_alone(self):
        plain = Scene(started=False)
        name, *others, last = plain.pile("N")
        dealt = Scene(started=False, dealt=(name,))
        assert (dealt.hand(0), dealt.hand(1), dealt.pile("N")) == ([name], [], [last, *others])
        assert (dealt.market == plain.market).all()

    @pytest.mark.parametrize("number", [1, 2, 3, 4])
    def test_a_denied_action_does_nothing_for_seat_1_but_still_claims(self, number):
        scene = Scene(denied=(number,)).arrange(["grass grub", "sand beetle"], ["view"], RING)
        scene.arrange(hand=["view"], seat=1).campfire(number).answer(1)
        assert (scene.seat, scene.hand(), scene.tableau()["roads"], scene.tableau()["score"]) == (1, ["view"], 1, 2)
        scene.campfire(number)
        assert scene.seat == 1 or scene.tableau(1)["roads"] == 3


class TestEnvelopes:
    def test_their_cards_join_their_decks_and_leave_the_others_in_order(self):
        plain, opened = (Scene(started=False, draft="blind", envelopes=names) for names in ((), ("T", "U")))

        def order(scene, deck, column):
            held = [name for seat in (0, 1) for name in scene.hand(seat) if backs(scene, [name]) == deck]
            return [*scene.market[:, column].ravel(), *held, *scene.pile(deck)]

        assert [name for name in order(opened, "E", 3) if name != "double"] == order(plain, "E", 3)
        assert [name for name in order(opened, "S", [1, 2]) if name != "deer"] == order(plain, "S", [1, 2])
        assert "double" in order(opened, "E", 3)
        assert "deer" in order(opened, "S", [1, 2])

    def test_the_ungulate_goal_joins_the_pool_before_the_usual_number_is_drawn(self):
        for envelopes, share in (((), 0), (("U",), 11 / 12)):
            rules = rules_with(envelopes=envelopes)
            goals = Games.new(rules, np.arange(2_000), 1).states["table"]["goals"][:, :11]
            assert (goals == rules.deck.ungulate).any(axis=1).mean() == pytest.approx(share, abs=0.025)  # 4 sd
