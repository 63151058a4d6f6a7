"""Tiles of a designer's own. The referee follows them under random settings, in test_properties."""

from collections import Counter

import numpy as np
import pytest
from playing import Chaotic, first_view, play, rules_of, starting
from scene import Scene

from boardlab import IllegalMove
from boardlab.agents import greenville as gv
from boardlab.sim.greenville.pieces import TILES

TACTICS = [gv.Careful(), gv.Eager(), Chaotic()]


@pytest.mark.parametrize("tile", TILES)
@pytest.mark.parametrize("key", ["objects", "starting_objects"])
def test_a_copy_of_a_printed_tile_gives_the_printed_games(tile, key):
    others = tuple(other for other in TILES if other != tile)

    def with_it(name):
        return {"objects": (name, *others)} if key == "objects" else {"objects": others, key: name}

    for tactics in TACTICS:
        agents = gv.SimilarityAssigner(), gv.SimilarityGuesser(), tactics
        printed = play(1_500, *agents, players=3, **with_it(tile))
        copy = play(1_500, *agents, players=3, homemade={"copy": {"effect": tile}}, **with_it("copy"))
        assert printed.counts[f"{tile}_used"].any()
        assert (copy.won == printed.won).all()
        assert (copy.rounds == printed.rounds).all()
        for name, count in printed.counts.items():
            assert (copy.counts[name.replace(tile, "copy")] == count).all()


@pytest.mark.parametrize("tactics", TACTICS[:2])
def test_nothing_changes_no_game(tactics):
    printed, blank = (play(3_000, tactics=tactics, **rules) for rules in ({}, starting("nothing") | {"objects": "all"}))
    assert (blank.won == printed.won).all()
    assert (blank.counts["matched"] == printed.counts["matched"]).all()
    assert blank.counts["own_taken"].all()
    assert not blank.counts["own_used"].any()


def test_a_tile_that_is_in_the_draw_twice_is_dealt_twice_as_often():
    tiles = first_view(20_000, lambda view, _: view.tiles, objects=("duck", "duck", "cube", "simon", "gnome"))
    ducks = Counter((tiles == gv.DUCK).sum(axis=1).tolist())
    # Three of five: hypergeometric. 0.015 is over 4 standard errors.
    assert [ducks[count] / 20_000 for count in range(3)] == pytest.approx([0.1, 0.6, 0.3], abs=0.015)


def test_a_starting_tile_takes_one_copy_out_of_the_draw():
    assert rules_of(objects=("duck", "duck"), starting_objects="duck").objects == ("duck",)


@pytest.mark.parametrize(
    ("rules", "columns"), [({}, 5), (starting("duck", 2), 5), ({"homemade": starting("decoy")["homemade"]}, 9)]
)
def test_views_grow_only_for_a_new_effect(rules, columns):
    held, left = first_view(3, lambda view, _: (view.held, view.uses_left), **rules)
    assert (held.shape, left.shape) == ((3, columns), (3, 9))
    assert left.sum(axis=1).tolist() == [2 * ("starting_objects" in rules)] * 3


def test_uses_last_over_rounds_and_several_fit_into_one():
    scene = Scene(**starting("duck", 3))
    script = scene.round("0123-", uses=[(gv.DUCK, 0), (gv.DUCK, 2)])
    assert (script.offers, scene.held) == ([["duck"]] * 3, ["duck"])
    scene.round("0123-", uses=[(gv.DUCK, 1)])
    assert scene.held == []
    assert [event.text for event in scene.events if event.kind == "duck"][-1].startswith("Own (duck): the guide shows")


def test_a_shield_holds_a_pawn_even_in_the_centre():
    scene = Scene(pawns={1: (1, 1)}, **starting("shield"))
    scene.round("0123-", "1023-", uses=[(gv.SHIELD, 0)])
    assert (scene.spaces, scene.cards) == ([0, 2, 0, 0], [1, 1, 2, 2])


def test_a_step_back_comes_before_the_reveal_and_keeps_the_path():
    scene = Scene(pawns={0: (0, 2), 1: (1, 1)}, **starting("step-back", 3))
    scene.round("0123-", "1023-", uses=[(gv.STEP_BACK, 0), (gv.STEP_BACK, 1), (gv.STEP_BACK, 3)])
    assert (scene.spaces, scene.ending, scene.board.path[:2, 0].tolist()) == ([2, 1, 0, 0], "running", [0, 1])


@pytest.mark.parametrize(("effect", "rules"), [("step-back", {}), ("decoy", {"decoys": 0})])
def test_an_effect_that_could_do_nothing_is_not_offered(effect, rules):
    assert Scene(**starting(effect), **rules).round("0123-"[: 4 + rules.get("decoys", 1)]).offers == []


def test_the_decoy_comes_before_the_shield():
    homemade = {"a": {"effect": "decoy"}, "b": {"effect": "shield"}}
    with pytest.raises(IllegalMove, match="the shield names a player, 0 to 3"):
        Scene(homemade=homemade, starting_objects=("a", "b")).round("0123-", uses=[(gv.SHIELD, 4)])
    assert Scene(homemade=homemade, starting_objects=("a", "b")).round("0123-", uses=[(gv.SHIELD, 0)]).offers == [
        ["decoy", "shield"]
    ]


def test_the_guide_points_at_each_ectoplasm_equally_often():
    shown = []

    class First(gv.Assigner):
        def assign(self, view, rng):
            return np.tile([0, 1, 2], (len(view), 1))

    class Looking(gv.RandomGuesser):
        def revise(self, view, rng):
            shown.extend((view.shown == gv.ECTOPLASM).argmax(axis=1).tolist())
            return super().revise(view, rng)

    play(9_000, First(), Looking(), gv.Eager(), players=3, decoys=3, **starting("decoy"))
    # 200 is over 4 standard errors.
    assert np.bincount(shown) == pytest.approx([0, 0, 0, 3_000, 3_000, 3_000], abs=200)
