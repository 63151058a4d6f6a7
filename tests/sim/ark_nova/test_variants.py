"""The settings that switch parts of Marine Worlds off, homemade action cards, and the counts of uses."""

from random import Random

import pytest
from ark_scene import FILLERS, SHOWN, Scene

from boardlab.sim.ark_nova import ArkNova
from boardlab.sim.ark_nova.settings import ArkNovaSettings

FISH = {"standard_ok": 0, "aquarium": 1, "icons": "sea-animal"}


@pytest.mark.parametrize(("reefs", "appeal", "fired"), [(True, 3 + 4, 2), (False, 4, 1)])
def test_without_reefs_a_dweller_fires_only_its_own_effect(reefs, appeal, fired):
    scene = Scene(reefs=reefs).build("small aquarium", "c3 c4")
    scene.animal("zoo", reef="appeal:3", **FISH)
    scene.animal(reef="appeal:4", **FISH)
    assert (scene.act("animals", 2).gained["appeal"], scene.zoo.reef_effects) == (appeal, fired)


def test_without_waves_no_card_is_one():
    lab = ArkNova()
    assert [len(lab.set_up(ArkNovaSettings(waves=on)).waves) > 20 for on in (True, False)] == [True, False]
    assert not lab.set_up(ArkNovaSettings(waves=False)).waves


def test_refills_count_the_cards_that_enter_the_display():
    scene = Scene()
    scene.game.deck.append(scene.animal("nowhere", wave=1))
    scene.act("cards", 5).do(("snap",), SHOWN[3])
    assert (scene.game.refills, scene.game.waves, scene.game.display[-1]) == (2, 1, FILLERS[0])


@pytest.mark.parametrize(("who", "offered"), [("all", [True, True]), ("seat1", [True, False]), ("none", [False] * 2)])
def test_who_may_take_the_new_university(who, offered):
    scenes = [Scene(new_university=who).run(("university",), seat=seat) for seat in (0, 1)]
    assert ["bird" in scene.options("university") for scene in scenes] == offered


def test_a_homemade_card_brings_its_gains_after_each_use_and_not_for_a_pass():
    scene = Scene(seat_cards=(("Sponsors-2 + appeal: 2+x-token:1",),))
    scene.slot("sponsors", 4).mark().do(("act", "sponsors", 0))
    assert (scene.gained, scene.zoo.card_uses) == ({"money": 4 + 3, "appeal": 2, "tokens": 1}, 2)
    assert scene.idle().mark().do(("pass", "sponsors")).gained == {"tokens": 1}


@pytest.mark.parametrize(
    ("card", "strength", "moves", "uses"),
    [
        ("build-3", 3, [("build", "size 4")], 1),
        ("build-3", 3, [("build", "size 3")], 0),
        ("build-2", 1, [("extra-building", "kiosk")], 1),
        ("cards-1", 5, [("draw",)], 1),
        ("cards-1", 4, [], 0),
        ("cards-2", 2, [SHOWN[0]], 1),
        ("cards-2", 2, [("done",)], 0),
        ("cards-3", 3, [("snap",)], 1),
        ("cards-3", 5, [("snap",)], 0),
        ("cards-4 II", 1, [("deck",), ("to-slot", "build", 1)], 1),
        ("association-3", 3, [("task", "reputation", 0)], 1),
        ("association-3", 3, [("task", "partner", 0)], 0),
        ("association-4", 5, [("swap",)], 1),
        ("sponsors-1", 1, [("trade", "money", "x-token")], 1),
    ],
)
def test_a_use_is_what_the_standard_card_cannot_do(card, strength, moves, uses):
    assert Scene().act(card, strength).do(*moves).zoo.card_uses == uses


def test_standard_cards_have_no_uses():
    lab, luck = ArkNova(), Random(1)
    game = lab.new_state(lab.set_up(ArkNovaSettings(action_draft=False, max_turns=80)))
    game.start(luck)
    while not (game.ended or game.stopped):
        game.play(luck.choice(game.actions()), luck)
    assert [zoo.card_uses for zoo in game.zoos] == [0] * 4
    assert sum(zoo.map_uses for zoo in game.zoos) > 0


@pytest.mark.parametrize(
    ("name", "site", "size", "uses"), [("1", "a3 b3", 2, 1), ("2", "f4 g4", 4, 1), ("2", "f4 g4", 2, 0)]
)
def test_a_map_is_used_when_its_rule_brings_something(name, site, size, uses):
    scene = Scene(map=name).build("size 2", site)
    scene.animal(size=size)
    assert scene.act("animals", 2).zoo.map_uses == uses
