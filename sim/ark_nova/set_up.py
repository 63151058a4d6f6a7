"""The set-up, with its choices: maps, alternative action cards and starting hands."""

from collections.abc import Iterable
from functools import partial
from itertools import combinations
from random import Random
from typing import TypeVar

from boardlab.sim.ark_nova import piles, tracks
from boardlab.sim.ark_nova.action_cards import action_card
from boardlab.sim.ark_nova.association import restock
from boardlab.sim.ark_nova.building import set_buildings
from boardlab.sim.ark_nova.effects import effect
from boardlab.sim.ark_nova.ending import draw_finals
from boardlab.sim.ark_nova.grid import halo_of
from boardlab.sim.ark_nova.maps import ADVANCED, MAPS
from boardlab.sim.ark_nova.projects import RIVALRIES, STANDING
from boardlab.sim.ark_nova.state import BLOCKED, FREE, Building, Game, Listed, Zoo, without
from boardlab.sim.ark_nova.terms import ACTIONS, ALTERNATIVES, Move

Item = TypeVar("Item")
_DEALT, _KEPT = 8, 4


def set_up(game: Game) -> None:
    """Shuffle and lay out the components, and queue the opening choices and the first turn.

    Each shuffle has its own luck, so that a change in one leaves the others as they were.
    """
    rules, order, key = game.rules, game.from_seat(game.first), game.luck.getrandbits(64)

    game.slots_key, shuffled = key, partial(_shuffled, key)
    game.deck = shuffled("deck", (card for card in rules.icons if card not in STANDING))
    game.final_deck = shuffled("finals", (card for card in rules.finals if game.players > 1 or card not in RIVALRIES))
    tiles = shuffled("tiles", tracks.MARINE_TILES if rules.expansion else tracks.BASE_TILES)
    past_reputation = tuple(tiles[4:5]) if rules.expansion else ()
    game.tiles = {"5": tuple(tiles[:2]), "8": tuple(tiles[2:4]), "reputation": past_reputation}
    _lay_out_projects(game, shuffled("projects", (card for card in rules.projects if card in STANDING)))
    restock(game)
    for place, zoo in enumerate(order):
        zoo.appeal = place + rules.solo_appeal
        _give_action_cards(zoo, rules.action_cards[zoo.seat] or ())
    game.in_turn(order[0], ("deal",), ("reveal-display",), ("turn",))
    given = {card for own in rules.action_cards for card in own or ()}
    _begin_draft(game, [card for card in shuffled("action cards", ALTERNATIVES) if card not in given])
    _begin_maps(game, shuffled("maps", ADVANCED))


def _shuffled(key: int, name: str, items: Iterable[Item]) -> list[Item]:
    """Return the items in a random order, from the stream of luck with this name."""
    found = list(items)
    Random(f"{key} {name}").shuffle(found)
    return found


def _lay_out_projects(game: Game, projects: list[int]) -> None:
    count = 4 if game.players == 4 else 3
    game.base_projects = tuple(
        Listed(card, tuple(BLOCKED if game.players == 2 and slot == place else FREE for slot in range(3)))
        for place, card in enumerate(projects[:count])
    )
    game.unused_projects = tuple(sorted(projects[count:]))


def _begin_maps(game: Game, names: list[str]) -> None:
    """Queue each seat's choice of a map: drafted, one of two that are dealt, or given.

    A given map stays in the other seats' pool, as if from a second box, so that giving it leaves their luck unchanged.
    """
    order, chosen = game.from_seat(game.first), game.rules.maps
    drafting = [zoo.seat for zoo in reversed(order) if chosen[zoo.seat] == "draft"]
    if drafting:
        game.push(game.zoos[drafting[0]], ("map", tuple(names[: len(drafting) + 1]), *drafting[1:]))
    for place, zoo in reversed(list(enumerate(order))):
        if chosen[zoo.seat] == "dealt":
            game.push(zoo, ("map", tuple(names[2 * place : 2 * place + 2])))
        elif chosen[zoo.seat] != "draft":
            game.push(zoo, ("map", (chosen[zoo.seat],)))


@effect("map", "takes {}", lambda _, __, names, *waiting: [("map", name) for name in names])
def take_map(game: Game, zoo: Zoo, move: Move, names: tuple[str, ...], *waiting: int) -> None:
    """Give the zoo the chosen map with its starting buildings.

    In a draft, offer the rest to the next `waiting` seat.
    """
    zoo.map = MAPS[move[1]]
    set_buildings(zoo, tuple(Building(kind, spaces, halo_of(spaces)) for kind, spaces in zoo.map.start))
    zoo.collected = zoo.covered
    if waiting:
        game.push(game.zoos[waiting[0]], ("map", without(names, move[1]), *waiting[1:]))


def _drafters(game: Game) -> list[Zoo]:
    return [zoo for zoo in game.from_seat(game.first) if game.rules.action_cards[zoo.seat] is None]


def _begin_draft(game: Game, cards: list[str]) -> None:
    if not (drafters := _drafters(game)):
        return
    for place, zoo in enumerate(drafters):
        game.offers[zoo.seat] = tuple(cards[3 * place : 3 * place + 3])
    game.undealt = tuple(cards[3 * len(drafters) :])
    for zoo in reversed(drafters):
        game.in_turn(zoo, ("complete-draft",), ("use-cards",))
    if len(drafters) == 1:
        return
    for _ in range(2):
        game.push(drafters[0], ("pass-on",))
        for zoo in reversed(drafters):
            game.push(zoo, ("pick",))


@effect("pick", "keeps {}", lambda game, zoo: [("alternative", card) for card in game.offers[zoo.seat]])
def pick(game: Game, zoo: Zoo, move: Move) -> None:
    """Move the chosen action card from the seat's offer in the draft to its picks."""
    game.offers[zoo.seat] = without(game.offers[zoo.seat], move[1])
    game.picks[zoo.seat] += (move[1],)


@effect("pass-on")
def pass_on(game: Game, _: Zoo) -> None:
    """Pass each drafting seat's remaining action cards to the next drafting seat."""
    seats = [zoo.seat for zoo in _drafters(game)]
    passed = [game.offers[seat] for seat in seats]
    for place, seat in enumerate(seats):
        game.offers[seat] = passed[place - 1]


@effect("complete-draft")
def complete_draft(game: Game, zoo: Zoo) -> None:
    """Add what is left of the seat's offer to its picks.

    Three cards of one action bring a fourth card of another action, which every pair must then include.
    """
    held, game.offers[zoo.seat] = game.picks[zoo.seat] + game.offers[zoo.seat], ()
    if len({card[:-2] for card in held}) == 1:
        others = [card for card in game.undealt if card[:-2] != held[0][:-2]]
        held += tuple(others[:1])
        game.undealt = tuple(card for card in game.undealt if card not in held)
    game.picks[zoo.seat] = held


def _pairs(game: Game, zoo: Zoo) -> list[Move]:
    pairs = combinations(sorted(game.picks[zoo.seat]), 2)
    return [("alternatives", one, other) for one, other in pairs if one[:-2] != other[:-2]]


@effect("use-cards", "plays with {}", _pairs)
def use_cards(game: Game, zoo: Zoo, move: Move) -> None:
    """Record the two action cards that the seat will play with. They stay hidden until all seats have chosen."""
    game.picks[zoo.seat] = move[1:]


def _give_action_cards(zoo: Zoo, cards: Iterable[str]) -> None:
    for card in map(action_card, cards):
        zoo.variants = zoo.variants | {card.action: card.variant}
        zoo.card_gains = zoo.card_gains | ({card.action: card.gains} if card.gains else {})


@effect("deal")
def deal(game: Game, _: Zoo) -> None:
    """Lay out the action cards, deal final scoring cards and starting hands, and queue the first discards."""
    order, game.undealt = game.from_seat(game.first), ()
    key, game.slots_key = game.slots_key, 0
    for place, zoo in enumerate(order):
        zoo.slots = (ACTIONS[0], *_shuffled(key, f"slots {place}", ACTIONS[1:]))
        _give_action_cards(zoo, game.picks[zoo.seat])
        game.picks[zoo.seat] = ()
        draw_finals(game, zoo, 2)
        game.hands[zoo.seat] = piles.draw(game, _DEALT)
    for zoo in reversed(order):
        game.push(zoo, ("discard", _DEALT - _KEPT))


@effect("reveal-display")
def reveal_display(game: Game, _: Zoo) -> None:
    """Fill the display for the first time. Waves do nothing here."""
    game.display = [*piles.draw(game, piles.FOLDERS)]
