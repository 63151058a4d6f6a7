"""The rules for playing a card, each on an arranged meadow."""

import pytest
from meadow_scene import Scene

FILLERS = ["W filler", "S filler", "E filler", "N filler"]


def columns_for(card, meadow, spare=0, **settings):
    """From 1, and the discards that it took. None if the card cannot be played."""
    scene = Scene(pause=True, **settings).arrange(meadow, [card, *FILLERS[:spare]]).bench()
    if card not in scene.playable:
        return None
    scene.pick(card)
    while scene.asked == "discard":
        scene.answer(1)
    return [column + 1 for column in scene.legal], spare - len(scene.hand())


def can_play(card, meadow, spare=0, settings=None, **tableau):
    return card in Scene(**settings or {}).arrange(meadow, [card, *FILLERS[:spare]], **tableau).bench().playable


@pytest.mark.parametrize(("end", "order"), [(0, [2, 0, 1]), (1, [0, 1, 2])])
def test_a_ground_is_free_scores_nothing_and_opens_a_column_at_an_end(end, order):
    scene = Scene().arrange(["grass grub", "sand beetle"], ["rock house"]).bench().pick("rock house")
    assert scene.legal == [0, 1]
    columns = [{"grass", "grub"}, {"sands", "beetle"}, {"rocks", "house"}]
    assert (scene.answer(end).columns(), scene.tableau()["score"]) == ([columns[at] for at in order], 0)


def test_a_meadow_has_at_most_ten_grounds_with_the_starting_card():
    scene = Scene()
    for _ in range(9):
        scene.own_turn().arrange(hand=["sand tree"]).bench().pick("sand tree").answer(0)
    assert (len(scene.columns()), scene.own_turn().arrange(hand=["sand tree"]).bench().playable) == (10, [])


@pytest.mark.parametrize(
    ("card", "meadow", "columns"),
    [
        ("on grub", ["grass grub", "sand beetle", "sand grub"], [1, 3]),
        ("on grub", ["sand beetle"], None),
        ("on grass", ["sand grub", "grass beetle"], [2]),
        # All requirements must be met, and any one of them allows a column.
        ("hoopoe", ["grass grub", "sand tree"], None),
        ("hoopoe", ["grass grub", "sand tree", "sand beetle"], [1, 3]),
        # A bare ground that matches nothing takes nothing, and one column may meet two requirements.
        ("peacock", ["sand grub", "sand beetle", "grass beetle"], [1, 3]),
        ("peacock", ["grass grub", "sand tree"], [1]),
        # Arrows allow the neighbours and not the column itself, and they add to the other options.
        ("by house", ["sand frog", "sand bird", "rock house", "sand grub", "sand tree"], [2, 4]),
        ("by house", ["rock house", "rock house"], [1, 2]),
        ("by house", ["rock house"], None),
        ("woodpile", ["rock house", "sand frog", "sand bird", "sand tree"], [2, 4]),
        ("woodpile", ["sand frog", "sand tree"], None),
        ("bird or frog", ["sand frog", "sand tree"], [1]),
        ("bird or frog", ["sand frog", "sand tree", "sand bird"], [1, 3]),
        ("frog or by house", ["sand frog", "sand tree", "sand bird", "rock house"], [1, 3]),
        ("two beetles", ["sand beetle", "sand tree"], None),
        ("two beetles", ["sand beetle", "sand tree", "grass beetle"], [1, 3]),
        # One icon serves one requirement.
        ("bird and either", ["sand bird", "sand tree"], None),
        ("bird and either", ["sand bird", "sand frog"], [1, 2]),
        ("bird and either", ["sand bird", "sand bird"], [1, 2]),
    ],
)
def test_an_observation_goes_on_the_columns_that_its_requirements_allow(card, meadow, columns):
    assert columns_for(card, meadow) == (columns and (columns, 0))


def test_covering_hides_only_the_top_card_and_the_ground_lasts():
    scene = Scene(goals=0).arrange(["grass grub", "sand beetle"], ["hoopoe", "on grass", "on grub"]).campfire(4)
    scene.pick("hoopoe").answer(0)
    assert scene.columns() == [{"grass", "bird"}, {"sands", "beetle"}]
    assert scene.playable == ["on grass"]  # the hoopoe's small grub supplies nothing
    assert scene.pick("on grass").columns() == [{"grass", "flower"}, {"sands", "beetle"}]


def test_a_card_with_two_symbols_supplies_both_and_loses_both():
    scene = Scene().arrange(["sand frog"], ["rowan"]).bench().pick("rowan")
    assert scene.columns() == [{"sands", "tree", "berries"}]
    scene.idle().arrange(hand=["woodpile", *FILLERS[:2]]).bench().pick("woodpile").answer(1)
    assert scene.columns() == [{"sands", "fence"}]


def test_a_column_may_grow_to_any_height():
    scene = Scene().arrange(["grass grub"])
    for _ in range(25):
        scene.own_turn().arrange(hand=["on grass"]).bench().pick("on grass")
    assert (scene.tableau()["score"], len(scene.columns())) == (25, 1)


def test_a_landscape_uses_up_a_road_and_covers_nothing():
    assert not can_play("view", ["sand tree"], roads=0)
    assert not can_play("wood", ["sand tree"])
    scene = Scene().arrange(["sand tree", "grass grub"], ["wood", "view"])
    before = scene.columns()
    scene.bench().pick("wood")
    assert (scene.columns(), scene.tableau()["roads"], scene.tableau()["score"]) == (before, 0, 3)
    assert scene.table["roads"] == 26
    assert scene.idle().bench().playable == []


def test_a_discovery_needs_a_landscape_that_has_none():
    scene = Scene().arrange(["sand bird"], ["view", "feather", "coin"])
    assert scene.bench().playable == ["view"]
    assert scene.pick("view").idle().bench().playable == ["feather", "coin"]
    assert scene.pick("feather").idle().bench().playable == []
    assert (scene.tableau()["score"], scene.columns()) == (4, [{"sands", "bird"}])
    assert scene.table["areas"][0]["discoveries"] == 1
    assert not can_play("feather", ["sand tree"], vacant=1)


@pytest.mark.parametrize(
    ("card", "meadow", "spare", "expected"),
    [
        ("hoopoe", ["sand tree", "grass grub"], 1, None),
        ("hoopoe", ["sand tree", "grass grub"], 2, ([2], 2)),  # a waived requirement allows no column
        ("three needs", ["sand frog", "sand tree"], 3, None),
        ("three needs", ["sand frog", "sand tree"], 4, ([1], 4)),
        ("hoopoe", ["sand tree"], 4, None),  # one requirement must really be met
        ("on grub", ["sand tree"], 4, None),
        ("peacock", ["sand grub"], 2, ([1], 2)),  # a ground symbol can be waived
        ("grub and either", ["sand grub"], 4, ([1], 2)),  # a slash costs two in all
        ("two beetles", ["sand beetle"], 2, ([1], 2)),
        ("hoopoe", ["grass grub", "sand beetle"], 4, ([1, 2], 0)),  # only what is really missing
        ("grub by house", ["rock house"], 4, None),  # met, but it allows no column
        ("grub by house", ["rock house", "sand tree"], 2, ([2], 2)),
        ("grub by house", ["sand grub", "sand tree"], 2, ([1], 2)),
    ],
)
def test_two_discards_stand_in_for_a_missing_symbol(card, meadow, spare, expected):
    assert columns_for(card, meadow, spare) == expected


def test_a_road_or_a_landscape_cannot_be_waived_and_counts_as_the_real_requirement():
    assert not can_play("view", ["sand tree"], 4, roads=0)
    assert not can_play("coin", ["sand tree"], 4)
    assert can_play("wood", ["sand frog"], 4)
    assert can_play("feather", ["sand frog"], 2, vacant=1)
    strict = {"waive_surroundings": False}
    assert not can_play("wood", ["sand frog"], 4, strict)
    assert can_play("wood", ["sand tree"], 2, strict)
    assert can_play("view", ["sand frog"], 0, strict)


def test_discards_go_under_their_own_decks_in_the_chosen_order_even_an_inactive_one():
    hand = ["three needs", "N filler", "two beetles", "view", "S filler", "coin"]
    scene = Scene().arrange(["sand frog"], hand).bench().pick("three needs")
    for name in ("two beetles", "coin", "N filler", "view"):
        scene.pick(name, "discard")
    assert (scene.pile("N")[-2:], scene.pile("W")[-2:]) == (["two beetles", "N filler"], ["coin", "view"])
    assert (scene.hand(), scene.tableau()["score"]) == (["S filler"], 4)


def test_a_double_ground_gives_two_lasting_symbols():
    scene = Scene(envelopes="T").arrange(["double"], ["on grass"]).bench().pick("on grass")
    assert scene.columns() == [{"grass", "wetlands", "flower"}]


def test_nothing_goes_on_an_ungulate_not_even_by_ground_or_arrows():
    hand = ["deer", "on grass", "by house", "peacock"]
    scene = (
        Scene(envelopes="U", pause=True).arrange(["grass beetle", "rock house"], hand).bench().pick("deer").answer(0)
    )
    scene.idle().arrange(hand=hand[1:3])
    assert scene.columns() == [{"grass", "ungulate"}, {"rocks", "house"}]
    assert scene.bench().playable == []
    # Its ground still meets a requirement.
    scene.finish_turn().idle().arrange(hand=["sand grub", "peacock"]).bench().pick("sand grub").answer(1)
    assert scene.idle().bench().pick("peacock").legal == [2]
