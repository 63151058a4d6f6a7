"""Views cannot be changed, and illegal moves are errors."""

import numpy as np
import pytest
from playing import first_view, play

from boardlab import IllegalMove
from boardlab.agents import greenville as gv
from boardlab.sim.errors import AgentCrash


def spoiled(row):
    def guess(self, view, rng):
        placement = np.tile(np.arange(4), (len(view), 1))
        placement[view.game == 7] = row
        return placement

    return guess


def agent(base, method, function):
    return type("Faulty", (base,), {method: function})()


@pytest.mark.parametrize("row", [[0, 1, 2, 2], [0, 1, 2, 5], [-1, 0, 1, 2], [256, 1, 2, 3], [2**32, 1, 2, 3]])
def test_an_illegal_placement_names_its_game(row):
    for role, base, method in (("assigner", gv.Assigner, "assign"), ("guesser", gv.Guesser, "guess")):
        with pytest.raises(IllegalMove, match="different table position") as error:
            play(20, **{role: agent(base, method, spoiled(row))})
        assert (error.value.role, error.value.game) == (role, 7)


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        (lambda view: None, "not None"),
        (lambda view: "cards", "array of numbers"),
        (lambda view: [[0], [0, 1]], "array of numbers"),
        (lambda view: np.zeros((len(view), 4)), "whole numbers"),
        (lambda view: np.arange(4), "shape"),
        (lambda view: view.fit.transpose(0, 2, 1), "shape"),
        (lambda view: view.fit * np.nan, "NaN"),
    ],
)
def test_a_malformed_guess(move, rule):
    with pytest.raises(IllegalMove, match=rule):
        play(20, guesser=agent(gv.Guesser, "guess", lambda self, view, rng: move(view)))


@pytest.mark.parametrize(
    ("method", "move", "rule"),
    [
        ("choose_path", 3, "a path is 0 to 2"),
        ("choose_path", -1, "a path is 0 to 2"),
        ("use_object", gv.Use(5), "a tile is"),
        ("use_object", gv.Use(gv.SIMON), "usable"),
        ("use_object", gv.Use(gv.DUCK, 4), "names a character"),
        ("use_object", gv.Use(gv.CUBE, 5), "table position"),
        ("use_object", gv.Use(gv.D20, gv.CENTRE), "names a path"),
    ],
)
def test_illegal_tactics(method, move, rule):
    tactics = agent(gv.Tactics, method, lambda self, view, rng: move)
    with pytest.raises(IllegalMove, match=rule):
        play(20, tactics=tactics, starting_objects=("duck", "cube", "d20"), objects="none")


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda view: view.cards.fill(9), "read-only"),
        (lambda view: view.fit.fill(9), "read-only"),
        (lambda view: view.rules.deck.features.fill(9), "read-only"),
        (lambda view: setattr(view, "round", 9), "read-only"),
        (lambda view: view.secret, "peeks"),
    ],
)
def test_a_view_is_read_only_and_keeps_the_secret(misuse, message):
    with pytest.raises(AgentCrash) as error:
        play(20, guesser=agent(gv.Guesser, "guess", lambda self, view, rng: misuse(view)))
    assert message in str(error.value.__cause__)


def test_a_kept_view_never_shows_a_later_state():
    view, part, cards = first_view(5, lambda view, rng: (view, view.subset([3, 1]), view.cards))
    assert (cards == 1).all()
    assert (view.cards == 1).all()
    for stale in (view, part):
        with pytest.raises(RuntimeError, match="move is over"):
            _ = stale.space


def test_a_subset_of_a_view_has_those_rows():
    whole, part = first_view(9, lambda view, rng: (view.fit, view.subset(view.game > 4).subset([2, 0]).fit))
    assert (part == whole[[7, 5]]).all()
