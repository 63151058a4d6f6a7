"""The Cards action and its four alternative cards."""

from boardlab.sim.ark_nova import piles
from boardlab.sim.ark_nova.breaks import advance_break
from boardlab.sim.ark_nova.effects import effect
from boardlab.sim.ark_nova.state import Game, Zoo
from boardlab.sim.ark_nova.terms import BY_CARD, YES, Move, after

KEEPING, DIGGING, SNAPPING, CLEVER = range(1, 5)
#: By side and strength, from 1: the cards to draw and to discard.
DRAWS = {False: ((1, 1), (1, 0), (2, 1), (2, 0), (3, 1)), True: ((1, 0), (2, 1), (2, 0), (3, 1), (4, 1))}
#: The least strength for snapping, by side: on the standard card, and on the alternative one.
SNAP_FROM = {False: (5, 3), True: (3, 2)}
_CLEVER_PRICE = 2


@effect("cards")
def begin(game: Game, zoo: Zoo) -> None:
    """Start the Cards action: advance the break by 2, and queue the draw and what an alternative card adds."""
    action = game.in_use
    if action.variant == CLEVER:
        game.push(zoo, after("clever", BY_CARD) if action.upgraded else after("buy-clever"))
    digging = [("digging", 1 + action.upgraded, BY_CARD)] if action.variant == DIGGING else []
    game.in_turn(zoo, *digging, ("draw-or-snap",))
    advance_break(game, zoo, 2)


def _ways(game: Game, zoo: Zoo) -> list[Move]:
    action = game.in_use
    may_snap = action.strength >= SNAP_FROM[action.upgraded][action.variant == SNAPPING] and bool(piles.shown(game))
    return [("draw",), ("snap",)] if may_snap else [("draw",)]


@effect("draw-or-snap", "chooses to {}", _ways)
def draw_or_snap(game: Game, zoo: Zoo, move: Move) -> None:
    """Queue the player's choice: snapping from the display, or the draws and discards for the action's strength."""
    action = game.in_use
    if move[0] == "snap":
        twice = action.variant == SNAPPING and action.upgraded and action.strength >= 5
        zoo.card_uses += twice or action.strength < SNAP_FROM[action.upgraded][0]
        game.in_turn(zoo, *[("snapping", 1)] * (2 if twice else 1))
        return
    draws, discards = DRAWS[action.upgraded][min(action.strength, 5) - 1]
    zoo.card_uses += bool(discards) and action.variant == KEEPING
    discarding = [("discard", discards)] if discards and action.variant != KEEPING else []
    game.in_turn(zoo, ("card" if action.upgraded else "sprint", draws), *discarding)


@effect(
    "buy-clever", "pays 2 money", lambda game, zoo: [YES] if game.purse(zoo) >= _CLEVER_PRICE else [], optional=True
)
def buy_clever(game: Game, zoo: Zoo, _: Move) -> None:
    """Pay 2 money for the chance to move an action card to slot 1."""
    zoo.money, zoo.card_uses = zoo.money - _CLEVER_PRICE, zoo.card_uses + 1
    game.push(zoo, ("clever",))
