"""The five actions on both sides, and then both sides of each alternative card."""

import pytest
from ark_scene import FILLERS, SHOWN, Scene, at

from boardlab.sim.ark_nova.terms import ALTERNATIVES, DONE, YES

SIDES = set()
DRAW, SNAP, BREAK, DECK, DONATE = ("draw",), ("snap",), ("break",), ("deck",), ("donate",)
REPUTATION, PARTNER, UNIVERSITY, SUPPORT = (
    ("task", name, 0) for name in ("reputation", "partner", "university", "support")
)


def sides(name, expected):
    """Runs the test for each side that `expected` has a value for."""
    cases = [(f"{name}{side}", value) for side, value in zip(("", " II"), expected, strict=True) if value is not None]
    SIDES.update(card for card, _ in cases)
    return pytest.mark.parametrize(("card", "expected"), cases)


def test_every_side_of_every_card_has_a_script():
    names = (*ALTERNATIVES, "animals", "association", "build", "cards", "sponsors")
    assert {f"{name}{side}" for name in names for side in ("", " II")} == SIDES
    assert len(SIDES) == 50


def draws(card, strength):
    scene = Scene().hold(201).act(card, strength)
    snaps = SNAP in scene.moves
    scene = scene.do(DRAW) if snaps else scene
    scene.finish()
    assert scene.game.break_steps == 2
    return f"{len(FILLERS) - len(scene.game.deck)}/{len(scene.game.discards)}{'s' * snaps}"


@sides("cards", ["1/1 1/0 2/1 2/0 3/1s", "1/0 2/1 2/0s 3/1s 4/1s"])
def test_cards(card, expected):
    assert " ".join(draws(card, strength) for strength in range(1, 6)) == expected
    assert Scene().act(card, 5).do(SNAP, SHOWN[5]).hand == [SHOWN[5]]


def test_cards_ii_draws_one_at_a_time_from_the_deck_or_the_range_and_gaps_wait_for_the_turns_end():
    scene = Scene().set(reputation=4).act("cards II", 3).do(DRAW, SHOWN[1])
    assert (scene.moves, scene.game.display[1]) == ([DECK, ("card", SHOWN[0]), ("card", SHOWN[2])], None)
    assert scene.do(DECK).game.display == [SHOWN[0], *SHOWN[2:], FILLERS[1]]


@sides("cards-1", ["1/0 1/0 2/0 2/0 3/0s", "1/0 2/0 2/0s 3/0s 4/0s"])
def test_cards_1_never_discards(card, expected):
    assert " ".join(draws(card, strength) for strength in range(1, 6)) == expected


@sides("cards-2", [1, 2])
def test_cards_2_digs_first(card, expected):
    scene = Scene().act(card, 5).do(*SHOWN[:expected])
    assert (scene.moves, scene.game.discards) == ([DRAW, SNAP], SHOWN[:expected])


@sides("cards-3", ["1/1 1/0 2/1s 2/0s 3/1s", "1/0 2/1s 2/0s 3/1s 4/1s"])
def test_cards_3_snaps_sooner(card, expected):
    assert " ".join(draws(card, strength) for strength in range(1, 6)) == expected
    scene = Scene().act(card, 5).do(SNAP, SHOWN[0])
    assert scene.options("card") == SHOWN[1:] * ("II" in card)


@sides("cards-4", [-2, 0])
def test_cards_4_is_clever_afterwards(card, expected):
    scene = Scene().act(card, 2 if expected else 1).do(YES if expected else DECK).do(("to-slot", "build", 1))
    assert (scene.gained.get("money", 0), scene.zoo.slots[:2]) == (expected, ("build", "cards"))


SMALL = ["size 1", "size 2", "size 3", "kiosk", "pavilion", "petting zoo", "small aquarium"]


@sides("build", [[], ["reptile house", "aviary"]])
def test_build(card, expected):
    assert Scene().act(card, 3).options("build") == SMALL
    assert Scene().act(card, 5).options("build")[-1 - len(expected) :] == ["large aquarium", *expected]
    scene = Scene().act(card, 4).do(("build", "size 2"), "h1 h2")
    assert scene.gained == {"size 2": 1, "money": -4}
    assert scene.options("build") == ["size 1", "kiosk", "pavilion", "small aquarium"] * bool(expected)
    assert (at("h3") in Scene().build("kiosk", "h2").act(card, 1).do(("build", "size 1")).options("at")) == bool(
        expected
    )


@sides("build-1", [3, 2])
def test_build_1_adds_a_pavilion(card, expected):
    scene = Scene().act(card, 1).do(("build", "pavilion"), "a3", ("extra-building", "pavilion"), "a4")
    assert (scene.gained, scene.game.seat) == ({"pavilion": 2, "appeal": 2, "money": -2 - expected}, 1)


@sides("build-2", [3, 2])
def test_build_2_adds_a_kiosk_which_may_be_all_that_it_builds(card, expected):
    assert Scene().act(card, 1).do(("extra-building", "kiosk"), "a3", DONE).gained == {"kiosk": 1, "money": -expected}


@sides("build-3", [[], ["size 1", "pavilion"]])
def test_build_3_is_one_larger(card, expected):
    assert Scene().act(card, 2).options("build") == SMALL
    scene = Scene().act(card, 2).do(("build", "kiosk"), "a3")
    assert (scene.do(("build", "size 1"), "a4") if expected else scene).options("build") == expected


@sides("build-4", [-2, 2])
def test_build_4_covers_one_rock_or_water_space(card, expected):
    scene = Scene().act(card, 3).do(("build", "size 2"))
    assert at("a1 a2") not in scene.options("at")
    assert scene.do("a2 a3").gained == {"size 2": 1, "money": expected - 4}
    if expected > 0:
        assert at("a1") not in scene.do(("build", "size 1")).options("at")
    else:
        assert at("a2 a3") not in Scene().set(money=5).act(card, 2).do(("build", "size 2")).options("at")


def pens(count=3):
    scene = Scene()
    for name in ("a3", "a4", "a5")[:count]:
        scene.build("size 1", name)
    return scene


def animals_played(card, strength):
    scene = pens()
    for _ in range(3):
        scene.animal()
    return len(scene.act(card, strength).finish().zoo.animals) if scene.can_act(card, strength) else 0


@sides("animals", [[0, 1, 1, 1, 2], [1, 1, 2, 2, 2]])
def test_animals(card, expected):
    assert [animals_played(card, strength) for strength in range(1, 6)] == expected


def test_animals_ii_gains_reputation_first_at_5_and_plays_from_the_range_for_the_folders_number():
    scene = pens(1).set(partners=("asia",))
    scene.game.display[1] = shown = scene.animal(None, cost=2, icons="asia")
    assert not scene.can_act("animals II", 4)
    assert scene.act("animals II", 5).do(shown).gained == {"reputation": 1, "money": -1}


@sides("animals-1", [5, 3])
def test_animals_1_gives_up_the_second_animal_to_ignore_a_condition(card, expected):
    scene = pens()
    picky, _ = scene.animal(conditions="bird"), scene.animal(conditions="bird:2")
    assert not scene.can_act(card, expected - 1)
    scene.animal()
    scene.act(card, expected).do(("card-alone", picky), "a3")
    assert (scene.zoo.animals, scene.game.seat) == ((picky,), 1)


@sides("animals-2", [4, 6])
def test_animals_2_hunts_when_no_animal_is_left_in_hand(card, expected):
    scene = pens(1).hold(201)
    scene.animal()
    assert scene.act(card, 2).do(YES).options("card") == FILLERS[:expected]
    scene = pens(1).hold(FILLERS[9])
    scene.animal()
    assert scene.act(card, 2).game.seat == 1


@sides("animals-3", [{"money": -8}, {"money": -14, "appeal": 2, "reputation": 1}])
def test_animals_3_is_cheaper_or_buys_appeal(card, expected):
    scene = pens()
    scene.animal(cost=5), scene.animal(cost=5)
    assert scene.act(card, 5).finish().gained == expected | {"hand": -2}


@sides("animals-4", [{"hand": -1}, {"reputation": 1, "money": 1}])
def test_animals_4_marks_afterwards(card, expected):
    scene = pens(1)
    own = scene.animal("hand" if "hand" in expected else None)
    if "money" in expected:
        scene.game.display[0], scene.game.marks = own, {own: 0}
    assert (scene.act(card, 2).do(SHOWN[3]).game.marks, scene.gained) == ({SHOWN[3]: 0}, expected)


@sides("association", [False, True])
def test_association(card, expected):
    offered = [[task for task, _ in Scene().set(asia=2).projects(106).act(card, n).options("task")] for n in (3, 4, 5)]
    assert offered == [["reputation", "partner", "university", "support"][:count] for count in (2, 3, 4)]
    assert not Scene().can_act(card, 1)
    scene = Scene().set(workers=3).act(card, 5).do(REPUTATION)
    assert scene.options("task") == [("partner", 0)] * expected
    if expected:
        assert scene.do(DONE, DONATE).gained == {"reputation": 2, "money": -2, "conservation": 1}


def test_a_task_takes_one_worker_then_two_and_is_then_closed():
    scene = Scene().set(workers=2).act("association", 2).idle()
    assert not scene.can_act("association", 2)
    assert scene.set(workers=4).act("association", 2).finish().zoo.at_work["reputation"] == 3
    assert not scene.idle().can_act("association", 2)


@sides("association-1", [["two research", "hand limit"], ["two research", "research", "hand limit", "bird"]])
def test_association_1_takes_from_the_supply(card, expected):
    scene = Scene().set(partners=("asia",)).act(card, 3).do(PARTNER, ("partner", "asia")).decline()
    assert "asia" in scene.game.partner_board
    assert scene.idle().play_animal(cost=10, icons="asia").gained["money"] == -4
    scene = Scene().set(universities=("research", "primate"))
    assert scene.act(card, 4).do(UNIVERSITY).options("university")[:4] == expected
    board = scene.game.university_board
    assert (scene.do(("university", expected[-1])).game.university_board == board) == ("II" in card)


@sides("association-2", ["hire", "helpers"])
def test_association_2_hires_or_sends_more_workers(card, expected):
    if expected == "hire":
        scene = Scene().set(workers=2, asia=2).projects(106).act(card, 5).do(("hire",)).idle()
        assert (scene.zoo.workers, scene.zoo.at_work["support"]) == (3, 2)
        assert SUPPORT not in scene.set(workers=4).act(card, 5).moves
    else:
        scene = Scene().set(workers=3).act(card, 2)
        assert scene.moves == [
            REPUTATION,
            ("task", "reputation", 1),
            *(("task", "partner", n) for n in (1, 2)),
            *(("task", "university", n) for n in (1, 2)),
        ]
        assert scene.do(("task", "university", 1)).zoo.at_work["university"] == 2


@sides("association-3", [{"tokens": 1}, {"money": -2, "conservation": 1}])
def test_association_3_saves_what_it_does_not_need(card, expected):
    scene = Scene().set(tokens=3)
    scene.game.donations = 1
    assert scene.act(card, 3).finish().gained == expected | {"reputation": 2}
    assert "tokens" not in Scene().act(card, 2).finish().gained


@sides("association-4", ["swap", "card"])
def test_association_4_gives_way_to_another_action_or_draws(card, expected):
    if expected == "swap":
        scene = Scene().set(workers=0).slot("sponsors", 3)
        assert not scene.can_act(card, 4)
        assert "association" not in scene.act(card, 5).options("pass")
        assert scene.do(("act", "sponsors", 0)).zoo.slots[:2] == ("sponsors", "association")
    else:
        assert ("swap",) not in Scene().act(card, 5).moves
        assert Scene().act(card, 2).do(("gain", "card"), DECK).gained == {"reputation": 2, "hand": 1}


@sides("sponsors", [(4, [223, 220]), (8, [223, 220, 209, 261])])
def test_sponsors(card, expected):
    money, playable = expected
    scene = Scene().hold(223, 220, 209, 226)
    scene.game.display[:2] = 261, 225
    assert scene.act(card, 4).options("card") == playable
    assert (scene.do(BREAK).gained, scene.game.break_steps) == ({"money": money}, 4)
    scene = Scene().hold(223, 225, 220)
    scene.game.display[0] = 261
    assert scene.act(card, 5).do(223).options("card") == [225, 261] * (money == 8)
    assert money == 4 or scene.do(261).gained["money"] == -1


@sides("sponsors-1", [2, 4])
def test_sponsors_1_trades_once_before_or_after(card, expected):
    scene = Scene().set(tokens=1).act(card, 1)
    assert len(scene.options("trade")) == len(scene.do(BREAK).options("trade")) == expected
    scene.mark().do(scene.moves[expected - 1])
    assert (scene.gained, scene.game.seat) == ({"money": -5, "tokens" if expected == 2 else "reputation": 1}, 1)


@sides("sponsors-2", [(3 + 3, 3 + 3), (6 + 5, 3 + 5)])
def test_sponsors_2_adds_to_any_money_once(card, expected):
    assert Scene().act(card, 3).gained["money"] == expected[0]
    assert Scene().hold(220).sponsor(208).act(card, 4).do(220).gained["money"] == expected[1] + 2
    assert "money" not in Scene().hold(223).act(card, 4).do(223).gained


@sides("sponsors-3", [[226], [226, 113]])
def test_sponsors_3_discards_for_money_or_a_lower_level(card, expected):
    scene = Scene().hold(226, 113).act(card, 3)
    assert (scene.options("sell"), scene.options("card")) == (expected, [])
    assert scene.do(("sell", 226)).gained["money"] == 4 + 3 * len(expected)
    if "II" in card:
        assert Scene().hold(226, 113).act(card, 3).do(("rebate", 113), 226).zoo.sponsors == (226,)


@sides("sponsors-4", ["exchange", "market"])
def test_sponsors_4_exchanges_a_sponsor_or_markets_one(card, expected):
    scene = Scene().hold(226, 113)
    scene.game.display[5] = 223
    assert scene.act(card, 3).options(expected) == ([226] if expected == "exchange" else [113])
    if expected == "exchange":
        assert scene.do(("exchange", 226), 223).zoo.sponsors == (223,)
    else:
        assert scene.do(("market", 113), 226).gained == {"hand": -2, "reputation": 2}  # 6 paid, and 6 for the break
