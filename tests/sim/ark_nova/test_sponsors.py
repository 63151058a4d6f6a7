"""Each sponsor's effects, worked out by hand from the rules for one zoo."""

import pytest
from ark_scene import Scene, at

from boardlab.sim.ark_nova.breaks import incomes
from boardlab.sim.ark_nova.gains import add_icons
from boardlab.sim.ark_nova.grid import BORDER
from boardlab.sim.ark_nova.sponsoring import may_play
from boardlab.sim.ark_nova.sponsors import BASE_SPONSORS, MARINE_SPONSORS
from boardlab.sim.ark_nova.state import BLOCKED, FREE, Listed
from boardlab.sim.ark_nova.terms import DONE

ICONS = {"africa": 1, "americas": 2, "asia": 3, "australia": 1, "europe": 3, "research": 4, "rock": 3, "water": 2}
ICONS |= {"bird": 1, "herbivore": 5, "predator": 2, "primate": 3, "reptile": 1, "sea_animal": 1}


def zoo(**changes):
    """With 3 small and 2 large animals, 2 universities, 2 partner zoos, 2 supports and 1 card in hand."""
    scene = Scene(3).build("kiosk", "a3").build("pavilion", "b3").build("size 2", "e2 e3").hold(113)
    for size in (1, 2, 2, 3, 4, 5):
        scene.animal("zoo", size=size)
    scene.game.finals_halved, scene.game.finals = True, [(), (), ()]
    scene.game.deck.insert(0, scene.animal(None))
    scene.game.discards = [scene.animal(None, icons="petting-zoo")]
    tiles = {"universities": ("research", "hand limit"), "partners": ("asia", "europe"), "supported": (103, 104)}
    tracks = {"appeal": 10, "conservation": 11, "reputation": 6, "tokens": 1, "upgraded": {"sponsors"}}
    return scene.set(**ICONS | tiles | tracks | changes)


def played(card, scene=None):
    scene = (scene or zoo()).hold(card).act("sponsors II", 5)
    scene.hand.remove(card)
    scene.mark().hand.append(card)
    return scene.do(card)


ANY_GROUND = 219  # the zoo has no site for 246 between two rocks
NOTHING = (215, 217, 218, 221, 223)
#: Whatever is optional is taken, and a sponsor's own building is left out.
NOW = {
    **{card: {} for card in (*NOTHING, 253, 257, 270, 271)},
    **{card: {"tokens": 1} for card in (209, 224, 225, 248)},
    **{card: {"hand": 1} for card in (201, 227, 249, 252)},
    **{card: {"money": 3} for card in (220, 236, 237, 238, 239, 240, 266)},
    **{card: {"appeal": 2} for card in (214, 234, 243, 244, 247, 251, 258, 260, 279)},
    **{card: {"appeal": 1} for card in (232, 233, 259, 267, 274)},
    **{card: {"appeal": 3} for card in (229, 231, 241)},
    **{card: {"appeal": 4} for card in (206, 230, 245, 246, 255, 256, 264)},
    202: {"reputation": 1},
    203: {"money": 5},
    204: {"money": 10, "conservation": 1},
    205: {"reputation": 2, "workers": 1, "conservation": 1},
    207: {"conservation": 5},
    208: {"appeal": 5, "money": 2},
    210: {"appeal": 3, "kiosk": 1},
    211: {"appeal": 4, "size 1": 1},
    212: {"appeal": 4, "hand": -1},
    213: {"appeal": 5, "pavilion": 1},
    216: {"workers": 1},
    219: {"money": 10},
    222: {"conservation": 3},
    226: {"reputation": 2, "workers": 1},
    228: {"money": 6},
    235: {"appeal": 5},
    242: {"appeal": 6},
    250: {"money": 4, "hand": -1},
    254: {"reputation": 1, "conservation": 1, "hand": 1},
    261: {"conservation": 1, "appeal": 1},
    262: {"money": 22},
    263: {"size 5": 1},
    265: {"kiosk": 1},
    268: {"money": 5},
    269: {"size 2": -1, "size 3": 1},
    272: {"size 3": 1},
    273: {"conservation": 1},
    275: {"money": 2, "hand": 1},
    276: {"pavilion": 1, "appeal": 3, "tokens": 1},
    277: {"reputation": 3, "workers": 1},
    278: {"reputation": 1, "conservation": 2, "appeal": 4},
    280: {"kiosk": 1, "pavilion": 1, "appeal": 1},
}
BUILDINGS = (*range(243, 258), 271, 274, 278, 279)


def test_their_levels():
    levels = {
        3: (205, 223, 225, *range(231, 236), 255, 256, 257, 261, 274, 275, 277, 280),
        4: (203, 204, 207, 208, 210, 214, 215, 217, 218, 220, 221, 224, 230, *range(236, 241), 265, 266, 273, 279),
        6: (226, 227, 246, 247, 249, 253, 276, 278),
    }
    for level, cards in levels.items():
        assert tuple(card for card, sponsor in MARINE_SPONSORS.items() if sponsor.level == level) == cards
    assert {sponsor.level for sponsor in MARINE_SPONSORS.values()} == {3, 4, 5, 6}


def test_all_sponsors_are_there():
    assert (list(BASE_SPONSORS), list(MARINE_SPONSORS), sorted(NOW)) == ([*range(201, 265)], *[[*range(201, 281)]] * 2)
    assert [card for card, sponsor in MARINE_SPONSORS.items() if sponsor.wave] == [266, 270, 277, 279]
    assert (BASE_SPONSORS[250].icons, len(MARINE_SPONSORS[250].icons)) == (("reptile", "water"), 4)
    for part, scripted in {"income": INCOMES, "end": ENDS, "perk": PERKS}.items():
        assert sorted(scripted) == [card for card, sponsor in MARINE_SPONSORS.items() if getattr(sponsor, part)]
    assert sorted(TRIGGERS) == [card for card, sponsor in MARINE_SPONSORS.items() if sponsor.on or sponsor.on_any]


@pytest.mark.parametrize("card", sorted(NOW))
def test_what_playing_it_brings(card):
    scene = zoo().sponsor(ANY_GROUND) if card == 246 else zoo().build("size 1", "h2") if card == 280 else zoo()
    played(card, scene).finish()
    assert scene.gained == NOW[card] | ({f"sponsor {card}": 1} if card in BUILDINGS else {})
    assert [rival.money - 25 for rival in scene.game.zoos[1:]] == [{207: 10, 222: 6}.get(card, 0)] * 2


@pytest.mark.parametrize(
    ("cards", "lacking"),
    [
        ((201, 207, 216, 219, 262, 263, 272, 278, 279), None),
        ((202, 204, 205, 206, 218, 221, 224, 273, 277), {"research": 0}),
        ((204, 205, 206, 218, 277), {"research": 1}),
        ((204, 206), {"research": 3}),
        ((207, 222, 258, 259, 260, 264, 267), {"appeal": 26}),
        ((227, 263, 275, 278), {"reputation": 5}),
        ((227, 228, 243, 244, 245, 263, 275, 278), {"reputation": 2}),
        ((215,), {"partners": ("asia",)}),
        ((231, 233, 235), {"primate": 0, "bird": 0, "herbivore": 0}),
        ((232, 234, 277, 278), {"reptile": 0, "predator": 0, "sea_animal": 0, "americas": 0}),
        ((265,), {"buildings": ()}),
    ],
)
def test_their_conditions(cards, lacking):
    scene = zoo(**lacking or {}).sponsor(ANY_GROUND)
    assert tuple(card for card in MARINE_SPONSORS if not may_play(scene.game, scene.zoo, card, bool(lacking))) == cards


@pytest.mark.parametrize(("start", "most"), [(0, 25), (10, 35), (20, 45)])
def test_the_solo_game_raises_the_limit_on_appeal(start, most):
    scene = Scene(1, solo_appeal=start)
    assert [may_play(scene.set(appeal=most + over).game, scene.zoo, 222, False) for over in (0, 1)] == [True, False]


#: The icon, what two of them bring, and whether a rival's count too.
TRIGGERS = {
    202: ("research", {"reputation": 2, "workers": 1}, False),
    204: ("research", {"conservation": 2}, False),
    208: ("research", {"money": 4}, True),
    210: ("americas", {"kiosk": 2}, False),
    211: ("europe", {"size 1": 2}, False),
    212: ("australia", {"appeal": 4, "hand": -2}, False),
    213: ("asia", {"pavilion": 2, "appeal": 2}, False),
    214: ("africa", {}, False),
    **{
        card: (icon, {"money": 6}, True)
        for card, icon in enumerate(("primate", "reptile", "bird", "predator", "herbivore"), 236)
    },
    **{
        card: (icon, {"appeal": 4}, False)
        for card, icon in enumerate(("herbivore", "bird", "water", "rock", "primate"), 243)
    },
    248: ("primate", {"tokens": 2}, False),
    249: ("bird", {"hand": 2}, False),
    250: ("reptile", {"money": 8, "hand": -2}, False),
    251: ("bear", {"appeal": 4}, True),
    252: ("predator", {"hand": 2}, False),
    253: ("herbivore", {"money": -3, "hand": -1}, False),
    266: ("sea-animal", {"money": 6}, True),
    268: ("europe", {}, False),
    269: ("australia", {"size 2": -1, "size 4": 1}, False),
    270: ("sea-animal", {}, False),
    275: ("petting-zoo", {"money": 4}, True),
}


def add(scene, icons, seat=0):
    scene.mark()
    scene.game.push(scene.game.zoos[seat], *add_icons(scene.game, scene.game.zoos[seat], icons))
    return scene.ready()


@pytest.mark.parametrize("card", TRIGGERS)
def test_what_an_icon_triggers(card):
    icon, gain, anywhere = TRIGGERS[card]
    scene = zoo().hold(223).sponsor(card, 242).build("pavilion", "h5")  # a person for 270, and room for two kiosks
    assert add(scene, [icon, icon], seat=1).finish().gained == (gain if anywhere else {})
    asked = add(scene, [icon, icon]).key
    assert scene.finish().gained == gain
    assert gain or asked == {214: "clever", 268: "mark", 270: "expedition"}[card]


def test_253_markets_three_times_a_game():
    scene = add(zoo().hold(220, 223, 225, 261).sponsor(253), ["herbivore"] * 5).do(DONE, 220, 223, 225)
    assert (scene.key, scene.hand) == ("choose-action", [113, 261])


def test_269_gives_appeal_for_an_occupied_enclosure_and_the_bonus_of_the_new_space():
    scene = Scene(bonuses=True).build("size 1", "e2", used=1).sponsor(269)
    assert add(scene, ["australia"]).do("e2", "e2 e3").gained == {"size 1": -1, "size 2": 1, "appeal": 2, "money": 10}
    assert scene.zoo.buildings[0].used == 1


def test_270_sends_a_person_away_or_dives():
    scene = zoo().sponsor(270, 229, 236, 223)
    assert add(scene, ["sea-animal"]).options("card") == [229, 236]
    assert (scene.do(236).gained, scene.zoo.icons["primate"]) == ({"conservation": 1}, 2)
    assert "cheap small" not in add(scene, ["sea-animal"]).do(229).zoo.perks
    scene.game.deck.insert(-2, 201)
    assert add(scene, ["sea-animal"]).hand == [113, 201]


INCOMES = {
    201: {"hand": 1},
    206: {"conservation": 1},
    209: {"tokens": 1},
    220: {"money": 3},
    **{card: {"money": money} for card, money in enumerate((6, 3, 3, 3, 9), 231)},
    257: {"money": 4},
    265: {"money": 2},
    274: {"appeal": 1},
}


@pytest.mark.parametrize("card", INCOMES)
def test_its_income(card):
    scene = (
        zoo()
        .build("sponsor 257", "a4 b4")
        .build("size 1", "b5")
        .build("kiosk", "a3", seat=1)
        .build("kiosk", "a3", seat=2)
    )
    usual = incomes(scene.game, scene.zoo)
    own = [one for one in incomes(scene.sponsor(card).game, scene.zoo) if one not in usual]
    assert scene.run(*own).finish().gained == INCOMES[card]


def covering(spaces):
    def cover(scene):
        scene.set(buildings=(), covered=spaces(scene.zoo.map), touched=0)

    return cover


def building(*buildings):
    def build(scene):
        for one in buildings:
            scene.build(*one)

    return build


FULL = covering(lambda plan: plan.land)
KIOSKS = building(*(("kiosk", place) for place in ("e1", "i1", "e5", "h5")))
#: What it scores in the usual zoo, a change to that, and what it scores then. A number alone is conservation.
ENDS = {
    201: (1, {"research": 6}, 2),
    **dict.fromkeys((203, 209), (0, {"universities": ("bird",) * 3}, 1)),
    **dict.fromkeys((208, 261), (1, {"bird": 0, "reptile": 0}, 0)),
    **dict.fromkeys((210, 265), (0, KIOSKS, 1)),
    211: (0, building(*(("size 1", place, 1) for place in ("f1", "g1", "h1", "i1", "i2"))), 1),
    214: ("1", {"tokens": 5}, "5"),
    **dict.fromkeys((215, 218), (0, {"supported": (113,) * 5}, 1)),
    **dict.fromkeys((216, 220), (0, {"reputation": 9}, 1)),
    **dict.fromkeys((217, 257, 280), (0, FULL, "5")),
    219: ("4", {"rock": 9, "water": 4}, "6"),
    **dict.fromkeys((221, 272), (0, covering(lambda plan: plan.land & BORDER), 1)),
    **dict.fromkeys((225, 226), (1, {"africa": 0}, 0)),
    241: (0, lambda scene: scene.set(touched=scene.zoo.map.water), 1),
    242: (0, lambda scene: scene.set(touched=scene.zoo.map.rock), 1),
    **{card: (0, {icon: 6}, 1) for card, icon in enumerate(("herbivore", "bird", "water", "rock", "primate"), 243)},
    251: (0, {"bear": 6}, 2),
    258: (4, building(("size 1", "b4")), 3),
    259: (4, building(("size 1", "c2")), 3),
    260: (5, building(("size 5", "d3 d4 d5 d6 d7")), 4),
    264: (3, building(("size 1", "e5"), ("size 1", "i3")), 2),
    267: (0, KIOSKS, 3),
    268: (0, {"donations": 3}, 1),
    269: (0, lambda scene: scene.game.pouches.__setitem__(0, ((201, 0),) * 6), "5"),
    271: (0, covering(lambda plan: plan.bonus_spaces), 1),
    274: (0, lambda scene: scene.set(1, appeal=11).set(2, appeal=10).sponsor(214, seat=2).set(2, tokens=1), "4"),
    279: (0, building(("sponsor 279", "a1 a2"), ("small aquarium", "b2 c2")), "3"),
}


@pytest.mark.parametrize("card", sorted(ENDS))
def test_what_it_scores_at_the_end(card):
    usual, change, changed = ENDS[card]
    for expected, arrange in ((usual, {}), (changed, change)):
        scene = zoo().sponsor(card)
        arrange(scene) if callable(arrange) else scene.set(**arrange)
        gain = {"appeal" if isinstance(expected, str) else "conservation": int(expected)} if expected else {}
        assert scene.run(("final-scoring",)).gained == gain


def sites(card, scene):
    return played(card, scene).options("at")


def test_a_sponsors_building_must_touch_its_rock_and_water_or_the_card_cannot_be_played():
    scene = Scene().build("kiosk", "i1").hold(255)
    assert sites(255, Scene().build("kiosk", "i1")) == [at("g1 h1"), at("g1 h2"), at("h1 h2"), at("h2 i2")]
    assert not may_play(scene.game, scene.zoo, 256, False)


def test_some_buildings_have_places_of_their_own():
    assert {(site & BORDER).bit_count() for site in sites(254, zoo())} <= {2, 3}
    assert at("h1 i1") in sites(257, zoo())
    assert all(site & BORDER == site for site in sites(257, zoo()))
    assert played(279).zoo.buildings[-1].spaces == at("a1 a2")


def test_271s_building_doubles_its_placement_bonuses():
    scene = Scene(bonuses=True).build("size 1", "e2")
    site = next(one for one in sites(271, scene) if one & at("e3 h2 i4") == at("e3"))
    assert scene.do(("at", site)).gained["money"] == 20


def test_the_tunnel_holds_two_markers_and_takes_its_water_from_the_map():
    scene = Scene().build("sponsor 279", "a1 a2").build("size 1", "a3")
    scene.animal(water=1)
    assert not scene.can_act("animals", 2)
    scene.animal(standard_ok=0, aquarium=2, water=1)
    assert scene.act("animals", 2).zoo.buildings[0].used == 2


@pytest.mark.parametrize("card", [215, 218])
def test_wild_icons_serve_one_at_a_time_and_only_the_base_projects_of_the_set_up(card):
    scene = played(card).finish().idle(2).projects(103, 105, 112).hold(129).set(africa=0, rock=1, workers=4)
    assert scene.act("association", 5).do(("task", "support", 0)).options("card") == [105, 112]
    assert scene.do(105, ("edge", 4)).zoo.wild_icons == (1,)


def test_227_bans_one_size_and_rewards_the_other():
    for chosen, playable, appeal in (("small", [1, 3], 2), ("large", [3, 4], 4)):
        scene = Scene().build("size 5", "c5 c6 d6 d7 e6").run(("specialise",)).do(("class", chosen))
        cards = {scene.animal(size=size): size for size in (1, 3, 4)}
        assert [cards[card] for card in scene.act("animals", 2).options("card")] == playable
        assert (
            scene.do(next(card for card in cards if cards[card] == {"small": 1, "large": 4}[chosen])).zoo.appeal
            == appeal
        )


PERKS = {}


def perk(*cards):
    def register(function):
        PERKS.update(dict.fromkeys(cards, function))
        return function

    return register


@perk(203)
def test_203_lowers_the_support_task():
    assert ("support", 0) in zoo().sponsor(203).projects(106).act("association", 4).options("task")
    assert ("support", 0) not in zoo().projects(106).act("association", 4).options("task")


@perk(217)
def test_217_repeats_one_building_but_no_special_enclosure():
    scene = Scene().sponsor(217).act("build", 2).do(("build", "size 2"), "a3 a4", ("repeat", "size 2"), "b3 b4")
    assert (scene.gained, scene.game.seat) == ({"size 2": 2, "money": -8}, 1)
    assert Scene().sponsor(217).act("build", 3).do(("build", "petting zoo"), "a3 a4 b3").game.seat == 1


@perk(219)
def test_219_builds_on_rock_and_water_and_needs_neither():
    scene = Scene().sponsor(219).act("build", 2).do(("build", "size 2"), "b1 c1").idle()
    scene.animal(rock=2, water=2)
    assert scene.can_act("animals", 2)


@perk(221)
def test_221_adds_any_uncovered_bonus_to_one_on_the_border():
    scene = Scene(bonuses=True).sponsor(221).run(("place", "size 1")).do("e1", "e3")
    assert scene.gained == {"size 1": 1, "tokens": 1, "money": 10}
    assert scene.build("size 1", "e2").run(("place", "size 1")).do("e3").key == "choose-action"


@perk(224)
def test_224_adds_a_point_to_a_release_and_allows_a_second():
    scene = zoo().sponsor(224)
    scene.game.played_projects = (Listed(114, (0, BLOCKED, FREE)),)
    scene.animal("zoo", icons="americas")
    scene.act("association", 5).do(("task", "support", 0), ("edge", 4))
    assert (scene.gained["conservation"], scene.game.played_projects[0].holders[2]) == (4, 0)


@perk(225)
def test_225_is_immune():
    scene = Scene().set(1, appeal=20, conservation=3).sponsor(225, seat=1)
    scene.run(("venom", 2), ("constriction",), ("pilfering", 2), ("hypnosis", 3))
    assert (scene.gained, scene.rival.venom, scene.rival.constricted, scene.key) == ({}, set(), set(), "choose-action")


@perk(228)
def test_228_plays_and_takes_one_more_small_animal():
    for size, extra in ((2, True), (3, False)):
        scene = Scene().sponsor(228).build("size 1", "a3")
        second, scene.game.display[5] = scene.animal(cost=3), (shown := scene.animal(None))
        scene.play_animal(size=size)
        if extra:
            scene.do(second, shown)
        assert (scene.hand, scene.zoo.money, scene.game.seat) == ([shown if extra else second], 25 - 3 * extra, 1)


@perk(229, 230)
@pytest.mark.parametrize(("size", "cost"), [(2, 7), (3, 10), (4, 6)])
def test_229_and_230_make_small_and_large_animals_cheaper(size, cost):
    assert Scene().sponsor(229, 230).play_animal(size=size, cost=10).gained["money"] == -cost


@perk(241, 242)
@pytest.mark.parametrize(("card", "money"), [(241, 2), (242, 1)])
def test_241_and_242_pay_for_each_space_beside_their_terrain(card, money):
    scene = Scene(bonuses=True).sponsor(card).build("size 1", "e4").run(("place", "size 3")).do("d3 d4 e3")
    assert scene.gained == {"size 3": 1, "money": 10 + money}  # e3 pays 10


@perk(262)
def test_262_rewards_a_continent_or_category_that_is_new():
    assert add(zoo(research=0).sponsor(262), ["bear", "bear", "asia", "research"]).gained == {"appeal": 1, "money": 2}


@perk(263)
@pytest.mark.parametrize(("size", "birds", "fits"), [(4, 1, True), (4, 2, False), (3, 1, False)])
def test_263_lets_large_animals_ignore_one_condition(size, birds, fits):
    scene = Scene().sponsor(263).build("size 5", "c5 c6 d6 d7 e6")
    scene.animal(size=size, conditions=f"bird:{birds}")
    assert scene.can_act("animals", 2) == fits


@perk(272)
@pytest.mark.parametrize(("spaces", "fits"), [("a3 b3 b4", True), ("d3 d4 e3", False)])
def test_272_widens_size_3_on_the_border(spaces, fits):
    scene = Scene().sponsor(272).build("size 3", spaces)
    scene.animal(size=5)
    assert scene.can_act("animals", 2) == fits


@perk(273)
def test_273_lowers_donations_by_the_research_icons():
    scene = Scene().sponsor(273).set(research=3)
    scene.game.donations = 9
    assert scene.run(("donation",)).do(("donate",)).gained == {"money": -9, "conservation": 1}


@perk(276)
def test_276_gives_one_token_an_action_for_pavilions():
    scene = Scene().sponsor(276).act("build-1", 1).do(("build", "pavilion"), "a3", ("extra-building", "pavilion"), "a4")
    assert scene.gained["tokens"] == 1


@perk(280)
def test_280_moves_up_to_three_buildings_and_ends_the_placement_bonuses():
    scene = Scene(bonuses=True).build("size 1", "e2", used=1).build("size 1", "a3").build("size 1", "d3")
    played(280, scene).do("a3", "e3", "e2", "e4", "d3", "d3")
    assert scene.key == "free"
    assert [(one.spaces, one.used) for one in scene.zoo.buildings] == [(at("e3"), 0), (at("e4"), 1), (at("d3"), 0)]
    assert scene.gained == {}
