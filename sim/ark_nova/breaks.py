"""The break."""

from boardlab.sim.ark_nova import piles
from boardlab.sim.ark_nova.association import restock
from boardlab.sim.ark_nova.effects import effect
from boardlab.sim.ark_nova.maps import OWN_EDGE
from boardlab.sim.ark_nova.state import Game, Zoo
from boardlab.sim.ark_nova.terms import TASKS, Pending, per
from boardlab.sim.ark_nova.tracks import BREAK_STEPS


def advance_break(game: Game, zoo: Zoo, steps: int) -> None:
    """Move the break marker on. The zoo that brings it to the end calls the break and gets an X token.

    It does nothing in the solo game, or once the break is called.
    """
    if game.players > 1 and game.break_caller is None:
        game.break_steps = min(game.break_steps + steps, BREAK_STEPS[game.players])
        if game.break_steps == BREAK_STEPS[game.players]:
            game.break_caller = zoo.seat
            game.push(zoo, ("x-token", 1))


@effect("jumping")
def jump(game: Game, zoo: Zoo, steps: int) -> None:
    """Move the break marker on by `steps`, and queue as much money."""
    game.push(zoo, ("money", steps))
    advance_break(game, zoo, steps)


def hand_limit(zoo: Zoo) -> int:
    """Return how many cards the zoo's player may keep in a break."""
    return (5 if "hand limit" in zoo.universities else 3) + ("hand limit" in zoo.kept)


@effect("break", "calls a break")
def hold_break(game: Game, zoo: Zoo) -> None:
    """Queue the steps of a break that `zoo` called: discards to the hand limit, tidying up, and each zoo's income."""
    order = game.from_seat(zoo.seat)
    game.breaks += 1
    for other in reversed(order):
        game.in_turn(other, ("income",), ("refill",))
    game.push(zoo, ("tidy-up",))
    for other in reversed(order):
        if (surplus := len(game.hands[other.seat]) - hand_limit(other)) > 0:
            game.push(other, ("discard", surplus))


@effect("tidy-up")
def tidy_up(game: Game, _: Zoo) -> None:
    """Reset the table in a break: action cards' tokens, workers, association board, display and break marker.

    In the solo game it also blocks one more donation space.
    """
    for zoo in game.zoos:
        zoo.multipliers, zoo.venom, zoo.constricted = (), frozenset(), frozenset()
        zoo.at_work = dict.fromkeys(TASKS, 0)
    restock(game)
    game.donations += game.players == 1
    for card in piles.shown(game)[:2]:
        piles.discard_from_display(game, card)
    piles.refill(game)
    game.break_steps, game.break_caller = 0, None


def incomes(game: Game, zoo: Zoo) -> list[Pending]:
    """Return the effects that make up the zoo's income in a break."""
    due = [one for card in zoo.sponsors for one in game.rules.sponsors[card].income]
    edges = (edge for place, edge in enumerate(zoo.map.edge) if edge.income and place not in zoo.edge)
    due += [one for edge in edges for one in edge.effects]
    due += [per("money", "appeal income"), per("money", "kiosk income")]
    if zoo.map.rule == "restaurant":
        due.append(per("money", "covered by the landmark"))
    if zoo.has_landmark("parlours"):
        due.append(per("money", "kiosks"))
    return due


@effect("income")
def pay_income(game: Game, zoo: Zoo) -> None:
    """Queue the zoo's income, and count a use of its map where the map's own rule or bonus adds to it."""
    game.used_once = ()
    zoo.map_uses += OWN_EDGE not in zoo.edge and zoo.map.edge[OWN_EDGE].income
    zoo.map_uses += zoo.has_landmark("parlours") or (
        zoo.map.rule == "restaurant" and zoo.map.landmark & zoo.covered > 0
    )
    game.push(zoo, *incomes(game, zoo))


@effect("refill")
def refill(game: Game, _: Zoo) -> None:
    """Refill the display after a zoo's income, which may have taken cards from it."""
    piles.refill(game)
