"""The maps, where buildings may stand, and where animals may live."""

import pytest
from ark_scene import FILLERS, Scene, at

from boardlab.sim.ark_nova.breaks import incomes
from boardlab.sim.ark_nova.grid import ALL, BORDER, SHAPES, halo_of, members, place_of, regions, sites_of
from boardlab.sim.ark_nova.maps import MAPS
from boardlab.sim.ark_nova.terms import DONE

SEA = {"standard_ok": 0, "icons": "sea-animal"}


def test_the_grid_is_as_the_rules_describe_it():
    def doubled(one):
        x, row = place_of(one)
        return x, 2 * row + (1 - x % 2)

    spaces = {doubled(one) for one in members(ALL)}
    assert (len(spaces), BORDER.bit_count()) == (58, 26)
    for one in members(ALL):
        x, y = doubled(one)
        around = {(x, y - 2), (x, y + 2), (x - 1, y - 1), (x - 1, y + 1), (x + 1, y - 1), (x + 1, y + 1)}
        assert set(map(doubled, members(halo_of(one)))) == around & spaces


def test_a_shape_is_turned_but_never_mirrored():
    assert all(
        len([*regions(site.spaces)]) == 1 and site.spaces.bit_count() == len(SHAPES[kind])
        for kind in SHAPES
        for site in sites_of(kind)
    )
    hook = {site.spaces for site in sites_of("sponsor 248")}
    assert (at("d3 e3 e4 e5") in hook, at("f3 e3 e4 e5") in hook) == (True, False)


def test_the_maps_have_their_counts_of_spaces():
    counts = {name: tuple(part.bit_count() for part in (one.land, one.rock, one.water)) for name, one in MAPS.items()}
    assert counts == {
        "0": (39, 9, 10),
        "5": (43, 7, 8),
        **dict.fromkeys("A346", (42, 7, 9)),
        **dict.fromkeys("1278", (42, 9, 7)),
    }
    columns = " ".join(f"{one.last_partner}{one.last_university}{one.last_worker}" for one in MAPS.values())
    assert columns == "222 222 210 021 120 111 201 102 012 111"


def sites(scene, kind):
    return scene.run(("place", kind)).options("at")


def test_the_first_building_covers_the_border_and_later_ones_touch_one():
    assert sum(sites(Scene(), "size 1")) == BORDER & MAPS["0"].land
    assert sum(sites(Scene().build("size 1", "a3"), "size 1")) == at("a4 b3 b4")


def test_kiosks_stand_three_apart():
    scene = Scene().build("kiosk", "a3").build("size 2", "b4 b5").build("size 1", "c5")
    assert sum(sites(scene, "kiosk")) == at("c6 d5 d6")


def test_an_aquarium_touches_water_is_a_water_icon_and_comes_once_in_each_size():
    assert sites(Scene().build("size 1", "i1"), "small aquarium") == []
    scene = Scene().sponsor(245).act("build", 2).do(("build", "small aquarium"), "a3 a4").idle()
    assert (scene.zoo.icons["water"], scene.zoo.appeal) == (1, 2)
    assert [kind for kind in scene.act("build", 5).options("build") if "aquarium" in kind] == ["large aquarium"]
    assert not any("aquarium" in kind for kind in Scene(expansion=False).act("build", 5).options("build"))


def test_a_full_map_gives_7_appeal_once():
    scene = Scene().set(covered=MAPS["0"].land & ~at("a3"), touched=ALL)
    assert scene.run(("place", "size 1")).gained["appeal"] == 7
    assert not scene.can_act("build", 5)
    assert "appeal" not in scene.set(covered=MAPS["0"].land & ~at("a4")).run(("place", "size 1")).gained


@pytest.mark.parametrize(
    ("map", "space", "gain", "asked"),
    [
        ("0", "e3", {"money": 10}, None),
        ("0", "a5", {"reputation": 2}, None),
        ("0", "e1", {"tokens": 1}, None),
        ("3", "c1", {"money": 2}, None),
        ("A", "h2", {"workers": 1}, None),
        *(
            ("0", "b2", {}, "card"),
            ("0", "f4", {}, "clever"),
            ("2", "b2", {}, "partner"),
            ("6", "h2", {}, "university"),
        ),
        *(("2", "b7", {}, "marketing"), ("4", "h3", {}, "multiplier"), ("7", "b2", {}, "free")),
    ],
)
def test_a_placement_bonus(map, space, gain, asked):
    scene = Scene(map=map, bonuses=True).hold(223).set(touched=ALL, covered=at("i6"), upgraded={"build"})
    assert scene.run(("place", "size 1")).do(space).gained == {"size 1": 1, **gain}
    assert scene.key == (asked or "choose-action")


@pytest.mark.parametrize(
    ("map", "gain", "asked", "again"),
    [
        *((name, {"conservation": 1}, None, name != "2") for name in "0A2"),
        *(("1", {}, "marketing", True), ("3", {}, "determination", False), ("4", {}, "university", False)),
        *(("5", {}, "free", False), ("6", {}, "clever", True), ("7", {}, "pouch", True), ("8", {}, "partner", False)),
    ],
)
def test_each_maps_own_bonus_at_the_left_edge(map, gain, asked, again):
    scene = Scene(map=map).hold(223).set(edge=(6,))
    before = incomes(scene.game, scene.zoo)
    assert (scene.run(("edge",)).gained, scene.key) == (gain, asked or "choose-action")
    assert (incomes(scene.game, scene.zoo) != before) == again


def test_the_other_bonuses_at_the_left_edge():
    gains = [Scene().set(edge=(place,)).run(("edge",)).finish().gained for place in range(6)]
    assert gains == [{"hand": 1}, {"size 2": 1}, {"money": 5}, {"workers": 1}, {"money": 12}, {"tokens": 3}]
    scene = Scene(map="A").set(edge=(3,))
    assert scene.run(("edge",)).gained == {"reputation": 2}
    assert [(one.kind, one.spaces) for one in scene.zoo.buildings] == [("kiosk", at("a4")), ("size 3", at("a5 a6 b6"))]


@pytest.mark.parametrize(("space", "appeal"), [("b3", 2), ("b2", 0)])
def test_map_1s_tower(space, appeal):
    scene = Scene(map="1").build("size 1", space)
    scene.animal()
    assert scene.act("animals", 2).zoo.appeal == appeal


@pytest.mark.parametrize(("space", "size", "fits"), [("f4", 3, True), ("f4", 4, False), ("f3", 2, False)])
def test_map_2s_gate(space, size, fits):
    scene = Scene(map="2").build("size 1", space)
    scene.animal(size=size)
    assert scene.can_act("animals", 2) == fits


def test_map_4s_harbour_buys_one_card_a_turn():
    scene = Scene(map="4").hold(201, 202)
    assert scene.options("use") == []
    assert scene.build("size 1", "a6").mark().do(("use", "harbour"), 202).gained == {"hand": -1, "money": 3}
    assert (scene.options("use"), scene.idle(2).options("use")) == ([], ["harbour"])


def test_the_incomes_of_map_5s_restaurant_and_map_7s_parlours():
    assert Scene(map="5").build("size 3", "d3 d4 e4").build("size 1", "a1").run(("income",)).gained == {"money": 5 + 3}
    scene = Scene(map="7").build("kiosk", "b2").build("kiosk", "f3")
    assert scene.run(("income",)).gained == {"money": 5}
    assert scene.build("size 1", "f6").run(("income",)).gained == {"money": 5 + 2}


def test_map_6s_institute_ignores_one_condition():
    scene = Scene(map="6").build("size 1", "a5")
    scene.animal(conditions="bird")
    assert (scene.can_act("animals", 2), scene.build("kiosk", "a6").can_act("animals", 2)) == (False, True)


def test_map_8s_hills_find_sponsors_and_then_lower_their_level():
    scene = Scene(map="8", bonuses=True).build("size 1", "b6").build("size 1", "e6").build("size 1", "g4")
    scene.game.deck.insert(-2, 220)
    assert (scene.run(("place", "size 1")).do("g5").hand, scene.game.discards) == ([220], FILLERS[:2])
    assert scene.act("sponsors", 3).options("card") == [220]


@pytest.mark.parametrize(
    ("conditions", "zoo"),
    [
        ("bird;bird;science", {"bird": 2, "research": 1}),
        ("partner-zoo", {"partners": ("asia",)}),
        ("university", {"universities": ("hand limit",)}),
        ("reputation:3", {"reputation": 3}),
        ("animals-ii", {"upgraded": {"animals"}}),
    ],
)
def test_an_animals_conditions(conditions, zoo):
    scene = Scene().build("size 1", "a3").set(bird=1, research=1, partners=("europe",), reputation=2)
    scene.animal(conditions=conditions, icons="asia;bird")
    assert (scene.can_act("animals", 2), scene.set(**zoo).can_act("animals", 2)) == (False, True)


def test_an_animal_costs_3_less_for_each_icon_of_a_partner_zoos_continent_and_brings_what_is_printed():
    scene = Scene().set(partners=("asia",), money=4)
    scene.play_animal(cost=10, icons="asia;asia;bird", rock=1, appeal=5, conservation=1, reputation=2)
    assert scene.gained == {"hand": -1, "money": -4, "appeal": 5, "conservation": 1, "reputation": 2}
    assert {icon: count for icon, count in scene.zoo.icons.items() if count} == {"asia": 2, "bird": 1, "rock": 1}
    scene = Scene().set(money=4).build("size 1", "a3")
    scene.animal(cost=5, abilities="money:9")
    assert not scene.can_act("animals", 2)


@pytest.mark.parametrize(
    ("needs", "homes"),
    [
        ({"size": 2}, ["a3 b3", "e1 e2", "h1 i1"]),
        ({"water": 1}, ["a3 b3", "e1 e2"]),
        ({"water": 2}, ["e1 e2"]),
        ({"rock": 1, "water": 1}, ["e1 e2"]),
        ({"size": 3}, []),
    ],
)
def test_a_standard_enclosure_must_be_empty_large_enough_and_by_enough_rock_and_water(needs, homes):
    scene = Scene().build("size 5", "c5 c6 d6 d7 e6", used=1)
    for spaces in ("a3 b3", "e1 e2", "h1 i1"):
        scene.build("size 2", spaces)
    assert scene.run(("house", scene.animal("zoo", **needs))).options("at") == list(map(at, homes)) * (len(homes) > 1)
    assert sum(one.used for one in scene.zoo.buildings) == 1 + (len(homes) == 1)


@pytest.mark.parametrize(
    ("kind", "column", "room"),
    [
        ("petting zoo", "petting_zoo", 3),
        ("reptile house", "reptile_house", 5),
        ("aviary", "aviary", 5),
        ("small aquarium", "aquarium", 2),
        ("large aquarium", "aquarium", 5),
    ],
)
def test_a_special_enclosure_holds_so_many_markers(kind, column, room):
    for used, fits in ((room - 2, True), (room - 1, False)):
        scene = Scene().build(kind, "a3 a4", used).build("size 5", "c5 c6 d6 d7 e6")
        scene.animal(standard_ok=0, **{column: 2})
        assert scene.can_act("animals", 2) == fits


def test_an_animal_without_markers_still_needs_a_suitable_aquarium():
    scene = Scene()
    scene.animal(**SEA, aquarium=0, rock=1)
    assert not scene.build("small aquarium", "a3 a4").can_act("animals", 2)
    assert scene.build("large aquarium", "e1 e2", used=5).can_act("animals", 2)


def test_a_turtle_never_mixes_its_two_homes_and_may_be_released_from_either():
    scene = Scene().build("small aquarium", "a3 a4").build("reptile house", "e1 e2", used=4)
    turtle = scene.animal(**SEA, aquarium=3, reptile_house=3)
    assert not scene.can_act("animals", 2)
    scene.build("large aquarium", "c5 c6", used=3)
    assert scene.run(("vacate", turtle)).moves == [("in", "reptile house"), ("split", 0, 3, 0)]


def test_a_release_empties_the_smallest_enclosure_that_suits_or_else_the_smallest_that_is_large_enough():
    for needs, emptied in (({"rock": 1}, 2), ({"rock": 3}, 1), ({}, 1)):
        scene = Scene().build("size 1", "e1", 1).build("size 2", "a3 b3", 1).build("size 3", "d3 e2 e3", 1)
        scene.run(("vacate", scene.animal(None, size=2, **needs)))
        assert [one.used for one in scene.zoo.buildings].index(0) == emptied


def test_animals_may_move_into_a_new_reptile_house_or_aviary():
    for kind, column in (("reptile house", "reptile_house"), ("aviary", "aviary")):
        scene = Scene().build("size 2", "d3 d4", 1).build("size 3", "a3 b3 b4", 1)
        mover, _ = scene.animal("zoo", size=2, **{column: 2}), scene.animal("zoo", size=3)
        scene.do(("at", sites(scene, kind)[0]))
        assert scene.moves == [("card", mover), DONE]
        assert [one.used for one in scene.do(mover).zoo.buildings] == [0, 1, 2]


def test_only_the_first_aquarium_takes_animals_in_and_turtles_move_both_ways():
    scene = Scene().build("reptile house", "d3 d4", used=2)
    turtle = scene.animal("zoo", **SEA, aquarium=2, reptile_house=2)
    scene.do(("at", sites(scene, "small aquarium")[0]), turtle)
    assert [one.used for one in scene.zoo.buildings] == [0, 2]
    scene = Scene().build("small aquarium", "d3 d4", used=2).build("size 1", "a3", used=1)
    turtle, _ = scene.animal("zoo", **SEA, aquarium=2, reptile_house=2), scene.animal("zoo", aquarium=1)
    assert scene.do(("at", sites(scene, "large aquarium")[0])).key == "choose-action"
    scene.do(("at", sites(scene, "reptile house")[0]), turtle)
    assert [one.used for one in scene.zoo.buildings] == [0, 1, 0, 2]
