"""The Build action and its four alternative cards."""

from collections.abc import Iterator

from boardlab.sim.ark_nova import terms
from boardlab.sim.ark_nova.building import erect
from boardlab.sim.ark_nova.effects import effect
from boardlab.sim.ark_nova.grid import SIZES
from boardlab.sim.ark_nova.sites import has_site, sites
from boardlab.sim.ark_nova.state import Action, Game, Zoo
from boardlab.sim.ark_nova.terms import CAPACITY, DONE, KIOSK, PAVILION, STANDARD, Move

EXTRA_PAVILION, EXTRA_KIOSK, LARGER, ON_TERRAIN = range(1, 5)
SPACE_PRICE = 2
_EXTRA_KINDS = {EXTRA_PAVILION: PAVILION, EXTRA_KIOSK: KIOSK}
_COVER_PRICE = 2


def _kinds(game: Game, action: Action) -> tuple[str, ...]:
    aquariums = (terms.SMALL_AQUARIUM, terms.LARGE_AQUARIUM) if game.rules.expansion else ()
    houses = (terms.REPTILE_HOUSE, terms.AVIARY) if action.upgraded else ()
    return (*STANDARD, KIOSK, PAVILION, terms.PETTING_ZOO, *aquariums, *houses)


def _may_cover(action: Action, spare: int) -> bool:
    """Return whether the next building may cover a rock or water space, with `spare` money left after its price."""
    return action.variant == ON_TERRAIN and "cover" not in action.extras and (action.upgraded or spare >= _COVER_PRICE)


def _price(action: Action, verb: str, kind: str) -> int:
    return 3 - action.upgraded if verb == "extra-building" else SPACE_PRICE * SIZES[kind]


def _wanted(game: Game, zoo: Zoo, action: Action) -> Iterator[Move]:
    """Yield the building moves that the card allows, without regard to money or to room on the map."""
    if action.upgraded or not action.done:
        room = action.strength + (action.variant == LARGER) - action.spent
        repeats = STANDARD if action.variant == LARGER else ()
        for kind in _kinds(game, action):
            if SIZES[kind] <= room and (kind not in action.done or kind in repeats):
                yield "build", kind
    extra = _EXTRA_KINDS.get(action.variant, "")
    if extra and "extra-building" not in action.extras:
        yield "extra-building", extra
    if "repeat building" in zoo.perks and "repeat" not in action.extras:
        built = dict.fromkeys((*action.done, extra) if "extra-building" in action.extras else action.done)
        yield from (("repeat", kind) for kind in built if kind not in CAPACITY)


def build_moves(game: Game, zoo: Zoo, action: Action) -> Iterator[Move]:
    """Yield the moves that the Build action allows next: each kind of building that is affordable and has a site."""
    purse = game.purse(zoo) if action.purse is None else action.purse
    for verb, kind in _wanted(game, zoo, action):
        spare = purse - _price(action, verb, kind)
        if spare >= 0 and has_site(game, zoo, kind, action.upgraded, _may_cover(action, spare)):
            yield verb, kind


def least_for_build(game: Game, zoo: Zoo, action: Action) -> int | None:
    """Return the least strength at which a Build action does something, or None if it does nothing.

    That strength is always 1, since a building of a single space fits wherever any building does.
    """
    if (action.purse or 0) < SPACE_PRICE:
        return None
    open_land = zoo.touched & zoo.map.land & ~zoo.covered & ~zoo.map.locked
    return 1 if open_land or any(build_moves(game, zoo, action)) else None


def _moves(game: Game, zoo: Zoo) -> list[Move]:
    action = game.in_use
    moves = list(build_moves(game, zoo, action))
    if action.done or action.extras:
        moves.append(DONE)
    return moves


@effect("build", "builds {}", _moves, open=True)
def build(game: Game, zoo: Zoo, move: Move) -> None:
    """Pay for the chosen building, and queue the choice of its site and then of the next building."""
    action = game.in_use
    verb, kind = move
    zoo.money -= _price(action, verb, kind)
    beyond = verb == "build" and (kind in action.done or action.spent + SIZES[kind] > action.strength)
    zoo.card_uses += beyond or verb == "extra-building"
    if verb == "build":
        action.done, action.spent = (*action.done, kind), action.spent + SIZES[kind]
    else:
        action.extras += (verb,)
    game.in_turn(zoo, ("site", kind), ("build",))


def _sites(game: Game, zoo: Zoo, kind: str) -> list[Move]:
    action = game.in_use
    return [("at", site[0]) for site in sites(game, zoo, kind, action.upgraded, _may_cover(action, game.purse(zoo)))]


@effect("site", "puts it {}", _sites)
def choose_site(game: Game, zoo: Zoo, move: Move, kind: str) -> None:
    """Put the paid building on the chosen site, and settle the fee or reward for covering rock or water."""
    action = game.in_use
    reward = []
    if move[1] & ~zoo.map.land and action.variant == ON_TERRAIN and "cover" not in action.extras:
        action.extras += ("cover",)
        zoo.card_uses += action.upgraded or "any ground" not in zoo.perks
        if action.upgraded:
            reward.append(("money", _COVER_PRICE))
        elif "any ground" not in zoo.perks:
            zoo.money -= _COVER_PRICE
    erect(game, zoo, kind, move[1], *reward)
