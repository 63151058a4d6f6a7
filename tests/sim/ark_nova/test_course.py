"""The set-up, the tracks, the break, the projects and the end."""

from random import Random

import pytest
from ark_scene import FILLERS, SHOWN, Scene

from boardlab.sim.ark_nova import tracks
from boardlab.sim.ark_nova.animal_file import load_animals
from boardlab.sim.ark_nova.play import Play
from boardlab.sim.ark_nova.projects import BASE_FINALS, BASE_PROJECTS, MARINE_FINALS, MARINE_PROJECTS
from boardlab.sim.ark_nova.settings import ArkNovaSettings, resolve
from boardlab.sim.ark_nova.state import BLOCKED, FREE, Listed
from boardlab.sim.ark_nova.terms import DONE, TUNNEL

ANIMALS = load_animals()
SUPPORT, MONEY = ("task", "support", 0), ("edge", 4)


def started(seed=1, first=0, until="choose-action", **settings):
    game, luck = Play(resolve(ArkNovaSettings(**settings), ANIMALS), first), Random(seed)
    game.start(luck)
    while game.stack[-1][1][0][0] != until:
        game.play(game.actions()[0], luck)
    return game


@pytest.mark.parametrize(
    ("expansion", "cards", "finals", "projects", "tiles"), [(False, 212, 11, 12, 9), (True, 266, 17, 13, 15)]
)
def test_the_set_up(expansion, cards, finals, projects, tiles):
    game = started(players=4, first=1, expansion=expansion)
    assert (len(game.deck), len(game.discards), len(game.display)) == (cards - 4 * 8 - 6, 16, 6)
    assert (len(game.final_deck), len(game.base_projects), len(game.unused_projects)) == (finals - 8, 4, projects - 4)
    assert [len(row) for row in game.tiles.values()] == [2, 2, expansion]
    assert len(tracks.MARINE_TILES if expansion else tracks.BASE_TILES) == tiles
    assert (len(game.partner_board), len(game.university_board)) == (5, 3 + expansion)
    assert ([zoo.appeal for zoo in game.zoos], game.seat) == ([3, 0, 1, 2], 1)
    assert len({zoo.map.name for zoo in game.zoos} & {*"12345678"}) == 4
    for zoo, hand, held in zip(game.zoos, game.hands, game.finals, strict=True):
        assert (zoo.money, zoo.conservation, zoo.reputation, zoo.tokens, zoo.workers) == (25, 0, 1, 0, 1)
        assert (zoo.slots[0], len(hand), len(held), sum(map(bool, zoo.variants.values()))) == (
            "animals",
            4,
            2,
            2 * expansion,
        )


def test_two_players_block_one_slot_of_each_base_project_and_the_solo_game_none():
    assert [one.holders.index(BLOCKED) for one in started(players=2).base_projects] == [0, 1, 2]
    solo = started(players=1, solo_appeal=10)
    assert ([one.holders for one in solo.base_projects], solo.zoos[0].appeal) == ([(FREE,) * 3] * 3, 10)
    assert not {9, 17} & {*solo.final_deck, *solo.finals[0]}


def test_the_display_is_hidden_until_the_hands_are_chosen_and_its_waves_do_nothing():
    assert started(until="discard").display == []
    games = [started(seed) for seed in range(8)]
    assert any(game.rules.waves & {*game.display} for game in games)
    assert {len(game.discards) for game in games} == {16}


def test_maps_are_drafted_in_reverse_order_from_one_more_than_there_are_players():
    game, luck, asked = started(players=3, map="draft", until="map"), Random(1), []
    for _ in range(3):
        asked.append((game.seat, len(game.actions())))
        game.play(game.actions()[0], luck)
    assert asked == [(2, 4), (1, 3), (0, 2)]


def test_the_draft_passes_to_the_left_and_ends_with_two_cards_of_different_actions():
    game, luck = started(players=3, until="pick"), Random(1)
    dealt = game.offers[:]
    for _ in range(6):
        game.play(game.actions()[0], luck)
    held = (dealt[0][0], dealt[2][1], dealt[1][2])
    assert game.picks[0][:3] == held
    assert all(one[:-2] != other[:-2] for _, one, other in game.actions())


@pytest.mark.parametrize("players", [1, 2])
def test_three_of_a_kind_bring_an_undealt_card_of_another_action(players):
    game = started(players=players, until="map")
    game.offers[0], game.undealt = ("build-1", "build-2", "build-3"), ("build-4", "cards-2", "cards-1")
    game.push(game.zoos[0], ("use-cards",))
    game.push(game.zoos[0], ("complete-draft",))
    game.advance(Random(1))
    assert game.actions() == tuple(("alternatives", f"build-{number}", "cards-2") for number in (1, 2, 3))


def test_a_seat_can_be_given_its_map_and_its_cards_and_the_deck_stays_as_it_is():
    plain, given = (
        started(players=3),
        started(players=3, seat_maps=("usual", "A"), seat_cards=(("build-3",), "usual", ())),
    )
    assert [zoo.map.name for zoo in given.zoos] == [plain.zoos[0].map.name, "A", plain.zoos[2].map.name]
    assert [sum(map(bool, zoo.variants.values())) for zoo in given.zoos] == [1, 2, 0]
    assert (given.zoos[0].variants["build"], given.deck, given.hands) == (3, plain.deck, plain.hands)


def test_a_turn_moves_its_card_to_slot_1_and_tokens_add_to_the_strength():
    scene = Scene().set(tokens=5, slots=("animals", "build", "cards", "sponsors", "association"))
    assert scene.options("pass") == []
    assert scene.mark().do(("act", "sponsors", 3)).gained == {"money": 7, "tokens": -3}
    assert scene.zoo.slots == ("sponsors", "animals", "build", "cards", "association")
    assert not any(move[:2] == ("act", "animals") for move in scene.idle().moves)
    assert (scene.mark().do(("pass", "cards")).gained, scene.zoo.slots[0]) == ({"tokens": 1}, "cards")


def test_the_tracks_tables():
    assert [tracks.appeal_income(appeal) for appeal in (0, 4, 5, 6, 7, 19, 20, 35, 36, 60, 61, 101, 102, 113)] == [
        *(5, 9, 10, 10, 11, 16, 17, 21, 22, 27, 28, 35, 36, 37)
    ]
    assert [tracks.conservation_value(points) for points in (0, 7, 10, 11, 41)] == [-14, 0, 6, 9, 99]
    assert tracks.RANGE[1:] == (1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6)
    assert Scene().run(("appeal", 200)).zoo.appeal == 113


def test_reputation_stops_at_9_without_cards_ii_and_turns_into_appeal_or_the_tile_past_15():
    scene = Scene().run(("reputation", 4)).do(("upgrade", "build"))
    assert (scene.zoo.upgraded, scene.run(("reputation", 9)).gained) == ({"build"}, {"reputation": 4, "workers": 1})
    scene.set(upgraded={"cards"}, conservation=11).game.tiles["reputation"] = ("10 money",)
    assert scene.run(("reputation", 6)).finish().gained == {"reputation": 6, "hand": 2, "conservation": 2, "tokens": 2}
    assert scene.run(("reputation", 3)).do(("gain", "appeal"), ("tile", "10 money")).gained == {
        "appeal": 2,
        "money": 10,
    }


def test_conservation_brings_an_upgrade_or_a_worker_then_tiles_and_at_10_halves_everybodys_final_cards():
    scene = Scene()
    scene.game.tiles |= {"5": ("10 money", "3 X tokens")}
    assert scene.run(("conservation", 2)).do(("gain", "worker")).gained == {"conservation": 2, "workers": 1}
    assert scene.run(("conservation", 3)).do(("tile", "3 X tokens")).gained["tokens"] == 3
    assert scene.run(("conservation", 3)).do(("gain", "money")).gained["money"] == 5
    assert scene.set(1, conservation=4).run(("conservation", 1), seat=1).options("tile") == ["10 money"]
    scene.finish().run(("conservation", 2)).finish().set(1, conservation=9).run(("conservation", 1), seat=1).finish()
    assert list(map(len, scene.game.finals)) == [1, 1]


TILES = {
    "10 money": {"money": 10},
    "2 reputation": {"reputation": 2},
    "3 X tokens": {"tokens": 3},
    "size 3": {"size 3": 1},
    "3 cards": {"hand": 3},
    "marketing": {"hand": -1, "money": -3},
    "posturing": {"kiosk": 1, "pavilion": 2, "appeal": 2},
    "snap and hand limit": {"hand": 1},
}


@pytest.mark.parametrize("name", tracks.TILES)
def test_each_bonus_tile(name):
    scene = Scene().hold(223).set(asia=1).projects(106)
    before = scene.game.copy()
    scene.run(*tracks.TILES[name]).finish()
    zoo = scene.zoo
    assert scene.gained == TILES.get(name, {})
    if name == "later marketing":
        scene.act("association", 2).do(("use", "marketing"), 223)
        assert (zoo.kept, zoo.sponsors) == ((), (223,))
    elif name == "extra shift":
        assert scene.act("association", 2).zoo.at_work["reputation"] == 1
        scene.do(("use", "extra-shift"), ("recall", "reputation"))
        assert (zoo.kept, zoo.at_work["reputation"]) == ((), 0)
    elif name == "ignore conditions":
        scene.build("size 1", "a3").animal(conditions="bird:4")
        assert not scene.can_act("animals", 2)
        scene.animal(conditions="bird:3")
        assert (len(scene.act("animals", 2).zoo.animals), zoo.kept) == (1, ())
    elif name == "wild icon":
        assert (scene.act("association", 5).do(SUPPORT).finish().zoo.supported, zoo.kept) == ((106,), ())
    elif name == "snap and hand limit":
        assert len(scene.hold(201, 202, 203).run(("break",)).finish().hand) == 4
    elif name == "adapt":
        assert len(scene.game.finals[0]) == 2
        assert scene.game.finals[0] != before.finals[0]
    elif name not in TILES:
        held = {"multiplier": zoo.multipliers, "university": zoo.universities, "partner zoo": zoo.partners}
        assert len(held[name]) == 1


def test_partner_zoos_and_universities_fill_their_columns():
    scene = Scene().set(conservation=11).run(("partner",)).do(("partner", "asia"))
    assert (scene.zoo.icons["asia"], "asia" in scene.game.partner_board) == (1, False)
    scene.run(("partner",)).do(("partner", "europe"), ("upgrade", "build"))
    assert scene.run(("partner",)).key == "choose-action"
    scene.set(upgraded={"association"})
    assert [scene.run(("partner",)).finish().gained for _ in range(3)] == [{"workers": 1}, {"conservation": 2}, {}]
    assert scene.run(("university",)).do(("university", "two research")).zoo.icons["research"] == 2
    assert scene.run(("university",)).do(("university", "research"), ("upgrade", "cards")).gained == {"reputation": 2}
    assert scene.run(("university",)).do(("university", "hand limit")).gained == {"reputation": 1, "conservation": 2}
    assert [scene.run(("worker",)).gained for _ in range(3)] == [{"workers": 1}, {"workers": 1, "conservation": 2}, {}]


@pytest.mark.parametrize(("players", "prices"), [(2, [2, 5, 7, 10, 12, 12]), (3, [2, 5, 5, 7, 7, 10, 10, 12, 12])])
def test_donations_take_the_cheapest_open_space(players, prices):
    scene = Scene(players).set(money=99, conservation=11)
    assert [-scene.run(("donation",)).do(("donate",)).gained["money"] for _ in prices] == prices


@pytest.mark.parametrize(("players", "steps"), [(2, 9), (3, 12), (4, 15)])
def test_the_end_of_the_break_track_gives_a_token_and_a_break_after_that_turn(players, steps):
    scene = Scene(players)
    scene.game.break_steps = steps - 3
    assert scene.act("sponsors", 2).game.breaks == 0
    scene.idle(players - 1).act("sponsors", 5)
    assert (scene.gained, scene.game.breaks, scene.game.break_steps) == ({"money": 5 + 5, "tokens": 1}, 1, 0)
    assert scene.game.seat == 1


def test_the_break_trims_hands_clears_tokens_restocks_and_pays():
    scene = Scene().hold(201, 202, 203, 204, 205).hold(*range(206, 212), seat=1).set(1, universities=("hand limit",))
    scene.act("association", 3).do(("task", "partner", 0), ("partner", "asia"))
    scene.set(appeal=20, multipliers=("build",), venom={"cards"}, constricted={"build"}, edge=(3, 4, 5))
    for kind, spaces, used in [
        ("kiosk", "e3", 0),
        ("pavilion", "e2", 0),
        ("size 1", "d3", 1),
        ("size 1", "d4", 0),
        ("petting zoo", "e4 e5 f4", 0),
        ("sponsor 274", "a3", 0),
    ]:
        scene.build(kind, spaces, used)
    scene.run(("break",)).finish()
    assert scene.gained == {"hand": -2 + 1, "money": 17 + 3 + 5, "size 2": 1, "conservation": 1}
    zoo = scene.zoo
    assert (len(scene.game.hands[1]), zoo.multipliers, zoo.venom | zoo.constricted) == (5, (), set())
    assert (sum(zoo.at_work.values()), len(scene.game.partner_board)) == (0, 5)
    assert scene.game.display == [*SHOWN[3:], *FILLERS[:3]]


def test_two_waves_at_once_discard_two_cards_and_waves_chain():
    scene = Scene()
    waves = [scene.animal(None, wave=1) for _ in range(3)]
    scene.game.deck += waves[::-1]
    scene.run(("tidy-up",))
    assert scene.game.display == [SHOWN[5], *waves, *FILLERS[:2]]
    scene = Scene(expansion=False)
    assert scene.game.rules.waves == set()


def test_an_empty_deck_is_rebuilt_from_the_discards():
    scene = Scene()
    scene.game.deck, scene.game.discards = [201], [202, 203]
    assert sorted(scene.run(("sprint", 5)).hand) == [201, 202, 203]


#: Its slots, as the sheet lists them.
COUNTED = {
    **dict.fromkeys((101, 102), "5>5 4>3 3>2"),
    **dict.fromkeys((103, 104, 106), "5>5 4>3 2>2"),
    **dict.fromkeys((105, *range(107, 113), 133), "5>5 4>4 2>2"),
    **dict.fromkeys((128, 132), "5>4 4>3 2>2"),
    **{129: "5>4 3>3 2>2", 130: "8>4 5>3 2>2", 131: "3>4 2>3 1>2"},
    **dict.fromkeys(range(134, 140), "2>2 2>2 2>2"),
}


def test_the_projects_slots():
    assert (sorted(BASE_PROJECTS), sorted(MARINE_PROJECTS)) == ([*range(101, 133)], [*range(101, 140)])
    for card, slots in COUNTED.items():
        project = MARINE_PROJECTS[card]
        assert (
            " ".join(f"{need}>{own[0][1]}" for need, own in zip(project.needs, project.rewards, strict=True)) == slots
        )
    assert BASE_PROJECTS[131].needs == (4, 3, 2)


def supporting(*hand, **zoo):
    scene = Scene().hold(*hand).set(conservation=11, **zoo)
    scene.game.finals_halved = True
    return scene


def test_a_support_takes_a_free_slot_that_is_met_once_and_uncovers_any_bonus():
    scene = supporting(asia=5, workers=3)
    scene.game.base_projects = (Listed(106, (1, FREE, FREE)),)
    assert scene.act("association", 5).do(SUPPORT).options("slot") == [1, 2]
    assert scene.do(("slot", 1)).options("edge") == [*range(7)]
    assert scene.do(MONEY).gained == {"conservation": 3, "money": 12}
    assert SUPPORT not in scene.idle().act("association", 5).moves
    assert SUPPORT not in supporting(asia=5, edge=()).projects(106).act("association", 5).moves


def test_played_projects_push_the_oldest_out_and_side_ii_plays_them_from_the_range():
    scene = supporting(rock=2, reputation=2)
    scene.game.played_projects, scene.game.display[1] = (Listed(113), Listed(114)), 129
    assert SUPPORT not in scene.card("association", 5).moves
    scene.act("association II", 5).do(SUPPORT, MONEY, DONE)
    assert ([one.card for one in scene.game.played_projects], scene.game.discards) == ([114, 129], [113])
    assert scene.gained == {"conservation": 2, "money": 10}


@pytest.mark.parametrize(("size", "points"), [(5, 5), (4, 5), (3, 4), (2, 3)])
def test_a_release_goes_by_size_and_takes_the_animals_appeal_icons_and_pouch(size, points):
    scene = supporting(113, appeal=9).build("size 5", "c5 c6 d6 d7 e6", used=1)
    animal = scene.animal("zoo", size=size, icons="europe;bird", appeal=6, conservation=1)
    scene.game.pouches[0] = ((201, animal), (202, 0))
    scene.act("association", 5).do(SUPPORT, MONEY)
    assert scene.gained == {"hand": -1, "conservation": points, "reputation": 1, "appeal": -6, "money": 12}
    assert (scene.game.discards, sum(scene.zoo.icons.values()), scene.zoo.buildings[0].used) == ([animal, 201], 0, 0)


@pytest.mark.parametrize(
    ("slot", "gain"),
    list(enumerate([{"conservation": 2, "reputation": 2}, {"conservation": 1, "reputation": 2}, {"conservation": 2}])),
)
def test_breeding_needs_the_animal_and_a_partner_zoo_of_its_continent(slot, gain):
    scene = supporting(123, partners=("asia",), edge=(4,))
    scene.animal("zoo", icons="asia;reptile"), scene.animal("zoo", icons="europe;bird")
    assert SUPPORT not in Scene.act(scene, "association", 5).moves
    scene.finish().idle().set(partners=("europe",), workers=2, reputation=1)
    assert scene.act("association", 5).do(SUPPORT, ("slot", slot)).gained == gain | {"hand": -1, "money": 12}


@pytest.mark.parametrize(
    ("card", "icon", "keyword"),
    [
        (134, "predator", "keep"),
        (135, "bird", "posturing"),
        (136, "reptile", "sunbathing"),
        (137, "herbivore", "digging"),
        (138, "sea-animal", "trade"),
        (139, "primate", "clever"),
    ],
)
def test_a_plan_gives_its_keyword_to_whoever_plays_it_and_on_its_left_slot(card, icon, keyword):
    def times(slot):
        scene, seen = supporting(card, 201, 202, 203, 204, edge=(4,), research=5, **{icon: 2}), []
        scene.animal("zoo", reef="trade")
        scene.game.deck.insert(0, scene.animal(None, icons=icon))
        scene.act("association", 5).do(SUPPORT, ("slot", slot))
        while scene.key != "choose-action":
            seen.append(scene.key)
            scene.do(scene.moves[-1])
        return seen.count(keyword), scene.gained.get("reputation", 0), scene.hand[-1] == 400 + 47

    own = card != 138
    assert times(0)[:2] == (1 + own, not own)
    assert times(1)[:2] == (own, 2 + (not own))
    assert times(2)[0] == own
    assert card == 134 or times(2)[2]


def test_every_final_scoring_card_is_there_with_its_thresholds():
    def thresholds(finals):
        return {card: [step for step, _ in one[3:]] for card, one in finals.items() if one[0] == "steps"}

    base = {1: [1, 2, 4, 5], 2: [3, 6, 8, 10], 3: [3, 4, 5, 6], 5: [3, 4, 5, 6], 6: [6, 12, 18, 24], 7: [6, 9, 12, 15]}
    base |= {8: [3, 6, 8, 10], 10: [1, 3, 5, 7], 11: [2, 4, 6, 8]}
    marine = {1: [1, 2, 3, 4], 3: [3, 4, 5, 7], 5: [2, 3, 4, 5], 8: [3, 5, 7, 9], 10: [1, 3, 5, 6], 11: [2, 4, 6, 7]}
    marine |= {12: [4, 6, 7, 8], 13: [3, 4, 5, 6], 14: [3, 4, 5, 6], 15: [2, 3, 4, 5], 16: [4, 7, 10, 12]}
    assert (thresholds(BASE_FINALS), thresholds(MARINE_FINALS)) == (base, base | marine)


@pytest.mark.parametrize(("card", "points"), list(enumerate([2, 1, 2, 1, 1, 4, 2, 1, 2, 3, 1, 1, 1, 3, 1, 2, 2], 1)))
def test_what_a_final_scoring_card_counts(card, points):
    scene = Scene(3).sponsor(223, 207, 278).set(research=4, rock=5, water=3, reputation=9, supported=(106, 113))
    scene.set(asia=6, europe=3, africa=1, bird=5, bear=1, partners=("africa",)).set(1, bird=9).set(2, asia=9, africa=1)
    for size in (1, 1, 2, 4, 5):
        scene.animal("zoo", size=size, conditions="reputation:3" if size > 2 else "")
    for kind, spaces in [
        *[("kiosk", "a3"), ("pavilion", "a4")] * 2,
        ("size 2", "b3 b4"),
        ("sponsor 255", "e2 e3"),
        ("size 3", "f1 g1 f2"),
        ("sponsor 249", "i1 i2 i3"),
    ]:
        scene.build(kind, spaces)
    scene.set(touched=scene.zoo.map.rock).game.finals = [(card,), (), ()]
    scene.zoo.sponsors = (223, 207, 278)
    assert scene.run(("final-scoring",)).gained == {"conservation": points}


def turns_to_the_end(scene):
    seats = []
    while not scene.game.ended:
        seats.append(scene.game.seat)
        scene.idle()
    return seats


def test_after_a_turn_that_reaches_100_the_others_get_one_more():
    assert not Scene(3).set(appeal=99, conservation=7).idle(9).game.ended
    assert turns_to_the_end(Scene(3).idle().set(1, appeal=100, conservation=7)) == [1, 2, 0]


def test_after_a_break_that_reaches_100_everybody_gets_one_more_and_no_break_follows_the_last_turn():
    scene = Scene(3).set(2, appeal=99, conservation=7).sponsor(274, seat=2)
    scene.game.break_steps = 11
    assert turns_to_the_end(scene.act("sponsors", 1)) == [1, 2, 0]
    scene = Scene().set(appeal=100, conservation=7)
    scene.game.break_steps = 8
    scene.act("sponsors", 1).game.break_steps = 8
    scene.do(("act", "sponsors", 0)).finish()
    assert (scene.game.breaks, scene.game.ended, list(map(len, scene.game.finals))) == (1, True, [1, 1])


def test_a_tie_goes_to_more_supports_and_is_else_shared():
    scene = Scene(3).set(appeal=50, supported=(103,)).set(1, appeal=50).set(2, appeal=49, supported=(103, 104))
    assert scene.game.winners() == [0]
    assert scene.set(1, supported=(104,)).game.winners() == [0, 1]


@pytest.mark.parametrize(("appeal", "winners"), [(99, []), (100, [0])])
def test_the_solo_game_has_rounds_of_7_to_2_turns_and_is_won_with_100(appeal, winners):
    scene, breaks = Scene(1).set(appeal=appeal, conservation=7), []
    scene.game.finals[0] = (1, 2)
    assert scene.act("sponsors", 5).gained == {"money": 5}
    while not scene.game.ended:
        breaks.append(scene.game.breaks)
        scene.idle()
    assert [breaks.count(count) for count in range(6)] == [7 - 1, 6, 5, 4, 3, 2]
    assert (scene.game.donations, scene.game.winners()) == (5, winners)


@pytest.mark.parametrize(
    ("gain", "tracks", "asked"),
    [
        ("conservation", {}, "order"),
        ("conservation", {"conservation": 3}, "choose-action"),
        ("reputation", {}, "order"),
    ],
)
def test_appeal_may_wait_for_a_gain_that_brings_a_bonus_tile(gain, tracks, asked):
    scene = Scene().set(**{"conservation": 4, "reputation": 10, "upgraded": {"cards"}} | tracks)
    scene.by_hand = True
    assert (scene.run(("appeal", 5), (gain, 1)).key, scene.zoo.appeal) == (asked, 5 * (asked != "order"))


@pytest.mark.parametrize(("card", "strength"), [("association", 2), ("animals II", 5)])
def test_reputation_that_cannot_rise_is_no_reason_for_an_action(card, strength):
    assert Scene().set(reputation=8).can_act(card, strength)
    assert not Scene().set(reputation=9).can_act(card, strength)
    assert Scene().set(reputation=9, upgraded={"cards"}).can_act(card, strength)


def test_a_kept_tile_cannot_spend_what_a_chosen_action_needs():
    scene = Scene().hold(223).set(kept=("marketing",))
    assert scene.options("use") == ["marketing"]
    assert scene.act("build", 3).options("use") == []


def test_the_chosen_action_cards_stay_hidden_until_all_have_chosen():
    game, luck = Play(resolve(ArkNovaSettings(players=2), load_animals())), Random(1)
    game.start(luck)
    while game.seat == 0 or game.actions()[0][0] != "alternatives":
        game.play(game.actions()[0], luck)
    assert not any(game.observe(1)["zoos"][0].variants.values())
    game.play(game.actions()[0], luck)
    assert sum(map(bool, game.observe(1)["zoos"][0].variants.values())) == 2


def test_the_action_cards_are_shuffled_after_the_draft():
    drafting = started(until="use-cards")
    assert len({zoo.slots for zoo in drafting.zoos}) == 1
    assert "slots_key" not in drafting.observe(0)
    orders = set()
    for lot in range(8):
        imagined = drafting.copy()
        imagined.redeal(0, luck := Random(lot))
        while not imagined.hands[0]:
            imagined.play(imagined.actions()[0], luck)
        orders.add(imagined.zoos[0].slots)
    assert len(orders) > 3


def test_the_metrics_count_upgrades_and_donations_and_the_tunnel_is_no_aquarium():
    scene = Scene(1).set(donations=2, upgraded=frozenset({"cards"}))
    counts = scene.build("small aquarium", "c5 c6").build(TUNNEL, "e3 e4").game.metrics()
    names = "aquariums", "donations", "upgraded_cards", "upgraded_build"
    assert [counts[name][0] for name in names] == [1, 2, True, False]
