from collections import Counter

import numpy as np
import pytest
from meadow_scene import Scene, below, left, right, rules_with

from boardlab.agents.meadow import RandomPlayer
from boardlab.sim.meadow import engine
from boardlab.sim.meadow.games import Games
from boardlab.sim.meadow.pieces import CAMPFIRE, NO_CARD, ROVER

LEFT, BOTTOM, RIGHT = range(3)
#: As a player published it: the tokens that reach each card directly, and after one displacement.
PICK_GRID = """2:0 0:1 0:1 1:1
0:1 2:1 1:1 0:0
0:1 1:1 2:0 0:1
1:1 0:0 0:1 2:1"""


def before_rovers_turn():
    scene = Scene(1, started=False, pause=True)
    while scene.asked != "rover":
        scene.answer(scene.legal[0] if scene.legal else -1)
    return scene


def collected(scene):
    area = scene.table["areas"][ROVER]
    return scene.names(area["played"][: area["cards"]])


def reveal(side, number, taken=(), scene=None):
    """The notch that Rover then uses, and the row and column of its card."""
    scene = scene or before_rovers_turn()
    scene.table["rover_tokens"], scene.table["notches"] = 1 << 5 * side + number - 1, sum(1 << one for one in taken)
    market = scene.market
    scene.answer(-1)
    used = np.flatnonzero(~scene.view().free_notches[0]).tolist()
    assert collected(scene)[5:] == market[market != scene.market].tolist()
    return [notch for notch in used if notch not in taken], [tuple(at) for at in np.argwhere(market != scene.market)]


def test_rover_reproduces_the_published_pick_grid():
    direct, displaced = Counter(), Counter()
    for side in (LEFT, BOTTOM, RIGHT):
        for number in range(1, 5):
            notches, cards = reveal(side, number)
            direct.update(cards)
            displaced.update(reveal(side, number, notches)[1])
    grid = [" ".join(f"{direct[row, at]}:{displaced[row, at]}" for at in range(4)) for row in range(4)]
    assert "\n".join(grid) == PICK_GRID


def test_the_notches_are_numbered_anticlockwise_and_rover_gives_way_clockwise():
    numbered = [[reveal(side, number)[0][0] for number in range(1, 5)] for side in (LEFT, BOTTOM, RIGHT)]
    assert numbered == [[*map(left, (1, 2, 3, 4))], [*map(below, (1, 2, 3, 4))], [*map(right, (4, 3, 2, 1))]]
    taken = []
    for _ in range(12):
        taken += reveal(LEFT, 4, taken)[0]
    assert taken == [*map(left, (4, 3, 2, 1)), *map(right, (1, 2, 3, 4)), *map(below, (4, 3, 2, 1))]


def test_the_player_drafts_first_and_rover_takes_the_refilled_top_row_and_a_north_card():
    scene = Scene(1, started=False, pause=True).answer(0)
    expected = [*scene.market[0], scene.pile("N")[0]]
    assert collected(scene.answer(-1)) == expected
    assert not {*scene.market[0]} & {*expected, None}


def test_a_wild_token_takes_a_campfire_notch_if_there_is_one_and_does_nothing_else():
    scene = before_rovers_turn()
    scene.table["campfire"] = 1
    assert reveal(BOTTOM, 5, scene=scene) == ([], [])
    assert not scene.can_place(CAMPFIRE, 1)
    scene = before_rovers_turn()
    scene.table["campfire"] = 0
    assert (reveal(RIGHT, 5, scene=scene), scene.table["campfire"]) == (([], []), 0)


def test_rover_gets_nothing_from_an_empty_slot():
    scene = before_rovers_turn()
    scene.table["market"][0] = NO_CARD
    assert reveal(LEFT, 1, scene=scene) == ([left(1)], [])


def test_rover_starts_every_round_with_five_of_its_fifteen_tokens_shuffled_anew():
    scene, movers, tokens = before_rovers_turn(), [], []
    while scene.asked != "over":
        movers += [scene.asked] * (scene.asked in ("rover", "place"))
        if scene.asked == "rover":
            tokens.append(int(scene.answer(-1).table["rover_token"]))
        else:
            scene.answer(scene.legal[0] if scene.legal else -1)
    assert movers == ["rover", "place"] * 30
    assert [len({*tokens[at : at + 5]}) for at in range(0, 30, 5)] == [5] * 6
    cards = [scene.deck.cards[scene.number(name)] for name in collected(scene)]
    assert scene.outcome().counts["rover"] == sum(card.points for card in cards)
    assert not (scene.table["claimed"] == ROVER).any()


def test_rover_collects_29_cards_on_average():
    """The sd of one game is 1.85, so the margin is 4 standard errors."""
    games = Games.new(rules_with(players=1), np.arange(3_000), 1)
    engine.play(games, engine.seats_of({"seat1": RandomPlayer()}, 1))
    assert games.states["table"]["areas"]["cards"][:, ROVER].mean() == pytest.approx(29, abs=0.135)


@pytest.mark.parametrize(
    ("score", "rover", "rating"),
    [(45, 46, None), (38, 38, 0), (39, 1, 0), (40, 1, 40), (49, 1, 40), (50, 1, 50), (59, 1, 50), (60, 60, 60)],
)
def test_an_equal_or_higher_score_wins_and_is_rated(score, rover, rating):
    outcome = Scene(1, rounds=1).idle_until(9).arrange(score=score).arrange(seat=ROVER, score=rover).outcome()
    rated = [least for least in (0, 40, 50, 60) if outcome.counts[f"rated_{least}"][0]]
    assert (bool(outcome.won[0]), rated) == (rating is not None, [] if rating is None else [rating])
