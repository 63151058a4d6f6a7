"""Each ability, on an animal that is played through the Animals action."""

import pytest
from ark_scene import FILLERS, SHOWN, Scene

from boardlab.sim.ark_nova.animals import FLOCK, KEYWORDS
from boardlab.sim.ark_nova.terms import DONE, YES

SCRIPTS = {}


def script(*keywords):
    def register(function):
        SCRIPTS.update(dict.fromkeys(keywords, function))
        return function

    return register


def play(scene, ability, **cells):
    return scene.play_animal(abilities=ability, **cells)


#: What it brings a zoo with 2 predators, 3 primates, 1 petting animal and 5 Asia icons. The rival has 5 and 2 bears.
PLAIN = {
    "sprint:3": {"hand": 3},
    "pack": {"appeal": 2},
    "iconic:asia": {"appeal": 8},
    "petting": {"appeal": 3},
    "inventive:2": {"tokens": 2},
    "inventive:bears": {"tokens": 2},
    "inventive:primates": {"tokens": 2},
    "full-throated": {"workers": 1},
    "money:3": {"money": 3},
    "appeal:2": {"appeal": 2},
    "reputation:1": {"reputation": 1},
    "conservation:1": {"conservation": 1},
    "x-token:1": {"tokens": 1},
    "card-range-or-deck": {"hand": 1},
}


@pytest.mark.parametrize("ability", PLAIN)
def test_a_plain_ability(ability):
    scene = Scene().set(predator=2, primate=3, petting_zoo=1, asia=5).set(1, asia=5, bear=2)
    expected = {"hand": 0} | PLAIN[ability]
    expected["hand"] -= 1
    assert play(scene, ability).finish().gained == {name: count for name, count in expected.items() if count}


def test_every_keyword_of_the_rules_is_implemented_and_has_a_script():
    assert {*SCRIPTS, *(ability.partition(":")[0] for ability in PLAIN)} == {*KEYWORDS, FLOCK}


@script("hunter", "scuba-dive")
@pytest.mark.parametrize(("ability", "kept"), [("hunter:3", FILLERS[0]), ("scuba-dive", 223)])
def test_revealed_cards_leave_one_of_the_right_kind(ability, kept):
    scene = Scene().set(reptile=2)
    scene.game.deck += [113, 223]
    play(scene, ability, icons="sea-animal")
    assert (scene.hand, sorted([*scene.game.discards, kept])) == ([kept], [113, 223, FILLERS[0]])


@script("perception")
def test_perception_keeps_half_of_the_new_cards():
    scene = play(Scene().hold(223), "perception:4")
    assert scene.options("card") == FILLERS[:4]
    assert scene.do(FILLERS[0]).options("card") == FILLERS[1:4]
    assert scene.do(FILLERS[3]).hand == [223, *FILLERS[1:3]]


@script("scavenging")
def test_scavenging_keeps_one_of_some_random_discards():
    scene = Scene()
    scene.game.discards = [201, 202, 203, 204, 205]
    found = play(scene, "scavenging:3").options("card")
    assert (len(found), scene.do(found[1]).hand) == (3, [found[1]])
    assert sorted(scene.game.discards + scene.hand) == [201, 202, 203, 204, 205]


@script("snapping")
def test_snapping_reaches_any_folder_and_may_refill_between_two():
    assert play(Scene(), "snapping:1").do(SHOWN[5]).hand == [SHOWN[5]]
    assert play(Scene(), "snapping:2").do(SHOWN[5], DONE).options("card") == SHOWN[:5]
    assert play(Scene(), "snapping:2").do(SHOWN[0], YES).options("card") == [*SHOWN[1:], FILLERS[0]]


@script("digging")
def test_digging_replaces_display_or_hand_cards():
    scene = play(Scene().hold(223), "digging:3").do(SHOWN[4])
    assert scene.game.display == [*SHOWN[:4], SHOWN[5], FILLERS[0]]
    assert (scene.do(223, DONE).hand, scene.game.discards) == ([FILLERS[1]], [SHOWN[4], 223])


@script("sunbathing", "pouch")
@pytest.mark.parametrize(("ability", "gain"), [("sunbathing:2", {"money": 8}), ("pouch:2", {"appeal": 4})])
def test_up_to_so_many_hand_cards_are_turned_in(ability, gain):
    scene = play(Scene().hold(201, 202, 203), ability).do(201, 203)
    assert (scene.gained, scene.game.seat) == ({"hand": -3, **gain}, 1)
    assert len(scene.game.discards) == 2 * ("money" in gain)


@script("jumping")
def test_jumping_moves_the_break_and_pays():
    scene = play(Scene(), "jumping:3")
    assert (scene.gained["money"], scene.game.break_steps) == (3, 3)


@script("posturing", "peacocking")
def test_free_buildings():
    scene = play(Scene(), "posturing:2").do(("build", "kiosk"), "e5", ("build", "pavilion"), "d5")
    assert scene.gained == {"hand": -1, "kiosk": 1, "pavilion": 1, "appeal": 1}
    assert play(Scene(), "peacocking").finish().gained == {"hand": -1, "aviary": 1}


@script(FLOCK)
@pytest.mark.parametrize(
    ("icons", "size", "fits"), [("herbivore", 3, True), ("herbivore", 2, False), ("bird", 5, False)]
)
def test_a_flock_shares_the_enclosure_of_a_herbivore_that_is_large_enough(icons, size, fits):
    scene = Scene()
    scene.animal("zoo", icons=icons, size=size)
    scene.animal(abilities="flock:3", icons="herbivore", size=3)
    assert scene.can_act("animals", 2) == fits


@script("magnet")
def test_a_magnet_takes_every_such_card_from_the_display():
    for wanted in ("sponsors", "sea-animal"):
        scene = Scene()
        fish = scene.animal(None, icons="sea-animal")
        scene.game.display[1:] = 223, 113, fish, 266, 201
        assert play(scene, f"magnet:{wanted}").hand == ([223, 266, 201] if wanted == "sponsors" else [fish, 266])


@script("resistance", "adapt")
def test_final_scoring_cards_are_drawn_and_discarded():
    scene = Scene()
    held, new = scene.game.finals[0], scene.game.final_deck[::-1][:2]
    assert play(scene, "resistance").options("card") == new
    assert scene.do(new[0]).game.finals[0] == (*held, new[1])
    scene = Scene()
    assert play(scene, "adapt:2").do(held[0], new[1]).game.finals[0] == (held[1], new[0])


@script("assertion", "dominance")
def test_an_unused_base_project_comes_into_the_hand():
    for ability, offered in (("assertion", [103, 108]), ("dominance", [108])):
        scene = Scene().set(primate=2)
        scene.game.unused_projects = (103, 108)
        assert play(scene, ability).options("card") == offered
        scene.do(108).idle().act("association", 5).do(("task", "support", 0)).finish()
        assert (scene.zoo.supported, scene.game.played_projects[0].card, scene.game.unused_projects) == (
            (108,),
            108,
            (103,),
        )


@script("clever", "boost")
def test_cards_move_after_the_animals_card_has():
    scene = play(Scene().slot("build", 4), "clever")
    assert scene.zoo.slots[0] == "animals"
    assert scene.do(("to-slot", "build", 1)).zoo.slots[:2] == ("build", "animals")
    scene = play(Scene().slot("build", 4), "boost:build")
    assert scene.options("to-slot") == [("build", 1), ("build", 5)]
    assert scene.do(("to-slot", "build", 5)).zoo.slots[4] == "build"


@script("action", "determination")
def test_another_action_follows():
    scene = play(Scene().slot("sponsors", 5), "action:sponsors")
    assert scene.moves == [("act", "sponsors", 0), DONE]
    assert (scene.do(scene.moves[0]).gained["money"], scene.zoo.slots[:2]) == (5, ("sponsors", "animals"))
    scene = play(Scene(), "determination")
    assert scene.options("pass") == ["association", "build", "cards", "sponsors"]
    assert (scene.do(("act", "sponsors", 0)).game.seat, scene.zoo.turns) == (1, 1)


@script("multiplier")
def test_a_multiplier_repeats_the_next_use_at_the_same_slot_with_tokens_for_one():
    scene = play(Scene(4).set(tokens=2), "multiplier:sponsors").idle(3).act("sponsors", 3, tokens=1)
    assert (scene.gained["money"], scene.zoo.slots[2]) == (4, "sponsors")
    assert (scene.do(("act", "sponsors", 0)).gained["money"], scene.zoo.slots[0]) == (7, "sponsors")
    assert (scene.zoo.multipliers, scene.game.seat) == ((), 1)
    assert Scene().set(multipliers=("build", "build")).do(("pass", "build")).zoo.tokens == 3


def rivals(*standings):
    scene = Scene(1 + len(standings)).set(appeal=10, conservation=3)
    for seat, (appeal, conservation) in enumerate(standings, 1):
        scene.set(seat, appeal=appeal, conservation=conservation)
    scene.by_hand = True
    return scene


@script("venom")
def test_venom_marks_the_lowest_cards_of_those_ahead_before_the_own_appeal_counts():
    scene = play(rivals((11, 0), (10, 9), (30, 0)).sponsor(225, seat=3), "venom:2", appeal=5)
    scene.do(("next", 1))
    assert [zoo.venom for zoo in scene.game.zoos] == [set(), set(scene.game.zoos[1].slots[:2]), set(), set()]


def poisoned(money):
    scene = Scene().idle().slot("cards", 1).slot("build", 5).slot("sponsors", 2).set(venom={"cards"}, money=money)
    return scene.idle()


def test_a_turn_that_removes_no_venom_costs_2_which_must_be_kept():
    assert poisoned(9).mark().do(("pass", "build")).gained == {"money": -2, "tokens": 1}
    assert (poisoned(9).mark().do(("pass", "cards")).gained, poisoned(9).act("cards", 1).zoo.venom) == (
        {"tokens": 1},
        set(),
    )
    assert "size 4" not in poisoned(9).do(("act", "build", 0)).options("build")
    assert "size 4" in poisoned(10).do(("act", "build", 0)).options("build")
    assert poisoned(1).moves == [("act", "cards", 0), ("act", "sponsors", 0), ("pass", "cards")]


@script("constriction")
def test_constriction_weakens_a_card_for_each_track_on_which_a_rival_leads():
    scene = play(rivals((11, 4), (5, 4), (4, 9)), "constriction")
    marked = [sorted(zoo.slots.index(kind) + 1 for kind in zoo.constricted) for zoo in scene.game.zoos]
    assert marked == [[], [4, 5], [5], []]
    scene = Scene().set(constricted={"sponsors"}, tokens=1)
    assert [move for move in scene.slot("sponsors", 2).moves if move[:2] == ("act", "sponsors")] == [
        ("act", "sponsors", 1)
    ]
    assert (scene.act("sponsors", 5).gained["money"], scene.zoo.constricted) == (3, set())


@script("hypnosis")
def test_hypnosis_uses_a_low_card_of_the_leader_with_their_side_and_their_tokens_on_it():
    scene = rivals((20, 0), (20, 0), (19, 0)).set(tokens=1).slot("cards", 5, seat=2).slot("sponsors", 3, seat=2)
    scene.set(2, upgraded={"sponsors"}, constricted={"sponsors"}, multipliers=("sponsors",))
    assert play(scene, "hypnosis:3").options("seat") == [1, 2]
    assert ("act", "cards", 0) not in scene.do(("seat", 2)).moves
    assert scene.do(("act", "sponsors", 1)).gained == {"hand": -1, "money": 4, "tokens": -1}
    victim = scene.game.zoos[2]
    assert (victim.slots[0], victim.constricted, victim.multipliers) == ("sponsors", set(), ("sponsors",))
    assert play(rivals((9, 0)), "hypnosis:3").game.seat == 1


@script("pilfering")
def test_pilfering_lets_the_leaders_choose_what_they_give():
    scene = play(rivals((20, 0), (5, 4)).hold(223, seat=1).hold(201, seat=2), "pilfering:2")
    assert (scene.game.seat, scene.options("give")) == (1, ["money", "card"])
    scene.do(("give", "money"), ("give", "card"))
    assert (scene.gained["money"], scene.hand, scene.game.zoos[1].money) == (5, [201], 20)
    assert play(rivals((20, 0)).hold(223, seat=1).set(1, money=4), "pilfering:1").hand == [223]
    assert play(rivals((20, 0)).set(1, money=4), "pilfering:1").gained["money"] == 4
    assert "money" not in play(rivals((9, 2)), "pilfering:2").gained
    assert "money" not in play(rivals((4, 6), (9, 4)), "pilfering:2").gained
    scene = play(rivals((30, 0), (20, 0)).sponsor(225, seat=1), "pilfering:1")
    assert [zoo.money for zoo in scene.game.zoos] == [30, 25, 20]


@pytest.mark.parametrize(
    ("ability", "gain", "asked"),
    [
        ("venom:2", {"tokens": 2, "hand": -1}, "choose-action"),
        ("pilfering:2", {"hand": 1}, "choose-action"),
        ("constriction", {"hand": -1}, "clever"),
        ("hypnosis:3", {"hand": -1}, "determination"),
    ],
)
@pytest.mark.parametrize("settings", [{"players": 1}, {"players": 3, "interactive": False}])
def test_without_interaction_an_attack_has_its_solo_text(ability, gain, asked, settings):
    scene = play(Scene(**settings), ability)
    assert (scene.gained, scene.key) == (gain, asked)


@script("mark")
def test_a_marked_card_comes_to_the_hand_when_discarded_and_pays_2_when_taken():
    scene = Scene()
    scene.game.display[0], scene.game.marks = 223, {SHOWN[1]: 1}
    assert play(scene, "mark").options("card") == SHOWN[2:]
    scene.do(SHOWN[2]).run(("digging", 1), seat=1).do(SHOWN[2])
    assert (scene.hand, scene.game.discards) == ([SHOWN[2]], [])
    assert (scene.run(("snapping", 1)).do(SHOWN[1]).rival.money, scene.game.marks) == (27, {})


@script("trade")
def test_trade_swaps_a_token_and_five_money_either_way():
    assert play(Scene(), "trade").do(("trade", "money", "x-token")).gained == {"hand": -1, "money": -5, "tokens": 1}
    assert play(Scene().set(tokens=5), "trade").options("trade") == [("x-token", "money")]


@script("symbiosis")
def test_symbiosis_uses_an_ability_of_another_sea_animal():
    scene = Scene()
    scene.animal("zoo", icons="sea-animal", reef="money:9")
    scene.animal("zoo", icons="bird", abilities="money:9")
    scene.animal("zoo", icons="sea-animal", abilities="sprint:1;money:4")
    assert play(scene, "symbiosis", icons="sea-animal").do(("option", 1)).gained == {"hand": -1, "money": 4}


@script("extra-shift")
def test_an_extra_shift_brings_a_worker_home():
    scene = Scene().act("association", 2).idle()
    assert not scene.can_act("association", 2)
    assert play(scene, "extra-shift").do(("recall", "reputation")).idle().can_act("association", 2)


@script("glide")
def test_gliding_rewards_each_sea_animal_icon_on_the_discards():
    scene = Scene()
    double = scene.animal(icons="sea-animal;sea-animal", cost=99)
    play(scene.hold(266, 223), "glide:2").do(double, ("gain", "appeal"), ("gain", "reputation"), 266, ("gain", "kiosk"))
    assert scene.finish().gained == {"hand": -3, "appeal": 2, "reputation": 1, "kiosk": 1}


@script("shark-attack")
def test_a_shark_takes_animals_in_range_for_half_their_appeal():
    scene = Scene().set(reputation=7)
    prey = [scene.animal(None, appeal=appeal) for appeal in (3, 6, 9, 9)]
    scene.game.display[:5] = prey[0], 223, *prey[1:]
    assert play(scene, "shark-attack:2").options("card") == prey[:3]
    assert (scene.do(*prey[:2]).gained["appeal"], scene.game.discards) == (4, prey[:2])


@script("cut-down")
def test_cutting_down_refunds_an_empty_enclosure_whose_bonus_does_not_come_back():
    scene = Scene(bonuses=True).build("size 1", "e2", used=1).run(("free", "size 2")).do(("build", "size 2"), "e3 e4")
    assert scene.gained["money"] == 10
    play(scene, "cut-down", size=3).do("e3 e4")
    assert scene.gained == {"hand": -1, "money": 4, "size 2": -1}
    assert scene.run(("free", "size 1")).do(("build", "size 1"), "e3").gained == {"size 1": 1}


@script("camouflage")
def test_camouflage_lets_a_later_animal_of_the_turn_ignore_one_condition():
    scene = Scene().build("size 1", "a3").build("size 1", "a4")
    hidden, one, _ = (
        scene.animal(**cells) for cells in ({"abilities": "camouflage"}, *({"conditions": f"bird:{n}"} for n in (1, 2)))
    )
    assert scene.act("animals", 5).options("at")  # it was the only one that could be played
    assert scene.do("a3").options("card") == [one]
    assert (scene.zoo.animals, scene.do(DONE).idle().can_act("animals", 5)) == ((hidden,), False)


@script("marketing")
def test_marketing_plays_a_sponsor_for_its_level_in_money():
    scene = play(Scene().hold(223, 216, 226).set(money=5).slot("sponsors", 4), "marketing")
    assert scene.options("card") == [223]
    assert (scene.do(223).zoo.money, scene.zoo.icons["research"], scene.zoo.slots[3]) == (2, 2, "sponsors")


@script("monkey-gang")
def test_a_monkey_gang_finds_a_primate_icon_on_a_sponsor_too():
    scene = Scene()
    scene.game.deck.insert(-1, 236)
    assert (play(scene, "monkey-gang").hand, scene.game.deck[0]) == ([236], FILLERS[0])


def test_a_second_determination_bars_the_same_card_as_the_first():
    scene = play(Scene(), "determination;determination").do(("act", "sponsors", 0))
    assert (scene.key, scene.options("pass")) == ("determination", ["association", "build", "cards", "sponsors"])


def test_an_alternative_sponsors_card_may_earn_the_fee_for_venom():
    def poisoned():
        scene = Scene().set(money=0, venom={"cards"}).hold(223)
        scene.game.fee_due = True
        return scene

    assert (poisoned().can_act("sponsors", 1), poisoned().can_act("sponsors-2", 1)) == (False, True)
    assert poisoned().act("sponsors-3", 3).moves == [("sell", 223), ("break",)]
