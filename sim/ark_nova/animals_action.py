"""The Animals action with its four alternative cards, and an animal's arrival."""

from collections.abc import Iterator

from boardlab.sim.ark_nova import piles
from boardlab.sim.ark_nova.animals import Animal
from boardlab.sim.ark_nova.drawing import cards
from boardlab.sim.ark_nova.effects import Holds, effect, never
from boardlab.sim.ark_nova.gains import add_icons, may_gain_reputation
from boardlab.sim.ark_nova.housing import homes, largest_vacancy, occupy
from boardlab.sim.ark_nova.state import Action, Game, Zoo, without
from boardlab.sim.ark_nova.terms import DONE, YES, Move, Pending, after

ONE_ALONE, HUNTING, BARGAIN, MARKING = range(1, 5)
#: By side and strength.
_ANIMALS = {False: (0, 0, 1, 1, 1, 2), True: (0, 1, 1, 2, 2, 2)}
_DISCOUNTS = {"small": ("cheap small", 3), "large": ("cheap large", 4)}
_SPECIALITY_APPEAL = {"small": 2, "large": 4}
_PARTNER_DISCOUNT, _TILE_IGNORES = 3, 3
_TILE = "ignore conditions"


def price_of(zoo: Zoo, animal: Animal, folder: int = 0, discount: int = 0) -> int:
    """Return what the zoo pays for an animal: its cost plus `folder`, less `discount` and the zoo's own discounts."""
    for continent in animal.continents:
        discount += _PARTNER_DISCOUNT * zoo.partners.count(continent)
    if zoo.perks:
        perk, amount = _DISCOUNTS.get(animal.size_class, ("", 0))
        if perk in zoo.perks:
            discount += amount
    return max(animal.cost + folder - discount, 0)


def _lacking(zoo: Zoo, animal: Animal, upgraded: bool) -> int:
    count = 0
    for name, needed in animal.conditions:
        if name in zoo.icons:
            count += max(needed - zoo.icons[name], 0)
        elif name == "animals-ii":
            count += not upgraded
        elif name == "partner-zoo":
            count += not any(continent in zoo.partners for continent in animal.continents)
        elif name == "university":
            count += not zoo.universities
        else:
            count += zoo.reputation < needed
    return count


def unmet(zoo: Zoo, animal: Animal, upgraded: bool) -> int:
    """Return how many of the animal's conditions the zoo fails, less the number that the zoo always ignores."""
    if count := _lacking(zoo, animal, upgraded) if animal.conditions else 0:
        count -= zoo.has_landmark("institute") + (animal.size_class == "large" and "easy large" in zoo.perks)
    return max(count, 0)


def is_banned(zoo: Zoo, animal: Animal) -> bool:
    """Return whether the zoo's speciality bars the animal: a small one bars large animals, and the reverse."""
    return {zoo.speciality, animal.size_class} == {"small", "large"}


def _ways(game: Game, zoo: Zoo, card: int, upgraded: bool, alone: bool) -> Iterator[Move]:
    """Yield the moves that play this animal, whatever its price.

    It is played plainly if it can be. Otherwise the player ignores conditions by giving up the second animal, the tile
    or both. Camouflage is used where it is needed.
    """
    animal = game.rules.animals[card]
    lacking, tile = unmet(zoo, animal, upgraded) - game.camouflage, _TILE in zoo.kept
    if lacking > alone + (_TILE_IGNORES if tile else 0):
        return
    if (zoo.speciality and is_banned(zoo, animal)) or not any(homes(game, zoo, animal)):
        return
    if lacking <= 0:
        yield "card", card
        return
    if alone and lacking == 1:
        yield "card-alone", card
    if tile:
        yield "card-by-tile" if lacking <= _TILE_IGNORES else "card-alone-by-tile", card


def _limit(action: Action) -> int:
    return 1 if "alone" in action.extras else _ANIMALS[action.upgraded][min(action.strength, 5)]


def _discount(action: Action) -> int:
    return 2 if action.variant == BARGAIN and not action.upgraded and not action.done else 0


def animal_moves(game: Game, zoo: Zoo, action: Action) -> Iterator[Move]:
    """Yield each move that plays an animal next in this action: from the hand or, if upgraded, from the display."""
    if len(action.done) >= _limit(action):
        return
    animals, purse = game.rules.animals, game.purse(zoo) if action.purse is None else action.purse
    alone, discount = action.variant == ONE_ALONE and not action.done and _limit(action) == 2, _discount(action)
    offered = [(0, card) for card in game.hands[zoo.seat] if card in animals]
    if action.upgraded:
        offered += [(piles.folder_of(game, card), card) for card in piles.in_range(game, zoo) if card in animals]
    room = largest_vacancy(zoo) if offered else 0
    for folder, card in offered:
        animal = animals[card]
        may_fit = animal.size <= room or animal.markers or animal.flock  # a quick test that rules out most
        if may_fit and (animal.cost + folder <= purse or price_of(zoo, animal, folder, discount) <= purse):
            yield from _ways(game, zoo, card, action.upgraded, alone)


def least_for_animals(game: Game, zoo: Zoo, action: Action) -> int | None:
    """Return the least strength at which an Animals action does something, or None if it does nothing.

    It tries strengths up to the action's own, and overwrites `action.strength` in doing so. If no animal can be
    played, the answer is still 5 for an upgraded card whose reputation would be of use.
    """
    most, (for_one, for_two) = action.strength, (1, 3) if action.upgraded else (2, 5)
    for strength in (for_one, for_two) if action.variant == ONE_ALONE else (for_one,):
        action.strength = strength
        if strength <= most and any(animal_moves(game, zoo, action)):
            return strength
    return 5 if action.upgraded and may_gain_reputation(zoo) else None


def _gives_reputation(action: Action) -> bool:
    return action.upgraded and action.strength >= 5


@effect("animals")
def begin(game: Game, zoo: Zoo) -> None:
    """Start the Animals action. An upgraded card at strength 5 or more first gives 1 reputation."""
    reputation = [("reputation", 1)] if _gives_reputation(game.in_use) else []
    game.in_turn(zoo, *reputation, ("play-animal",), ("animals-played",))


def _moves(game: Game, zoo: Zoo) -> list[Move]:
    action = game.in_use
    moves = list(animal_moves(game, zoo, action))
    if action.done or _gives_reputation(action):
        moves.append(DONE)
    return moves


@effect("play-animal", "plays {}", _moves, open=True)
def play_in_action(game: Game, zoo: Zoo, move: Move) -> None:
    """Play an animal as a step of the Animals action, with what an alternative card adds, and offer the next."""
    action = game.in_use
    verb, card = move
    more: list[Pending] = []
    if action.upgraded and action.variant == BARGAIN:
        more.append(("buy-appeal",))
    if action.upgraded and action.variant == MARKING and game.marks.get(card) == zoo.seat:
        more.append(("reputation", 1))
    zoo.card_uses += "alone" in verb or bool(_discount(action))
    game.push(zoo, ("play-animal",))
    _play(game, zoo, move, action.upgraded, _discount(action), more)
    action.done += (game.rules.animals[card].size_class,)
    if "alone" in verb:
        action.extras += ("alone",)


def _play(game: Game, zoo: Zoo, move: Move, upgraded: bool, discount: int, more: list[Pending]) -> None:
    verb, card = move
    animal, folder = game.rules.animals[card], piles.folder_of(game, card)
    ignored = ("alone" in verb) + (_TILE_IGNORES if "tile" in verb else 0)
    zoo.map_uses += zoo.has_landmark("institute") and bool(_lacking(zoo, animal, upgraded))
    game.camouflage -= max(unmet(zoo, animal, upgraded) - ignored, 0)
    if "tile" in verb:
        zoo.kept = without(zoo.kept, _TILE)
    zoo.money -= price_of(zoo, animal, folder, discount)
    if folder:
        piles.take_from_display(game, card)
    else:
        game.hands[zoo.seat].remove(card)
    zoo.animals += (card,)
    game.push(zoo, ("house", card, *more))


@effect("house", "houses it {}", lambda game, zoo, card, *_: list(homes(game, zoo, game.rules.animals[card])))
def arrive(game: Game, zoo: Zoo, home: Move, card: int, *more: Pending) -> None:
    """Put a played animal into the chosen home, and queue all that it brings together with the effects in `more`."""
    animal = game.rules.animals[card]
    occupy(zoo, animal, home)
    appeal = animal.appeal
    if zoo.speciality == animal.size_class:
        appeal += _SPECIALITY_APPEAL.get(zoo.speciality, 0)
    if home[0] == "at" and home[1] & zoo.map.landmark:
        if zoo.map.rule == "tower":
            appeal += 2
        zoo.map_uses += zoo.map.rule == "tower" or (zoo.map.rule == "gate" and home[1].bit_count() < animal.size)
    printed = (("appeal", appeal), ("conservation", animal.conservation), ("reputation", animal.reputation))
    due = [*(gain for gain in printed if gain[1]), *game.rules.abilities(animal), *add_icons(game, zoo, animal.icons)]
    reef = [] if animal.reef is None else _fired(game, zoo, zoo.animals if game.rules.reefs else (card,))
    game.push(zoo, *due, *more, *reef)


def _fired(game: Game, zoo: Zoo, dwellers: tuple[int, ...]) -> list[Pending]:
    effects = [one for card in dwellers for one in game.rules.animals[card].reef or ()]
    zoo.reef_effects += len(effects)
    return effects


@effect("reef", "fires its reef")
def fire_reef(game: Game, zoo: Zoo) -> None:
    """Queue the reef effects of all reef dwellers in the zoo."""
    game.push(zoo, *_fired(game, zoo, zoo.animals))


@effect("animals-played")
def finish(game: Game, zoo: Zoo) -> None:
    """Queue what follows the Animals action: an alternative card's hunt or mark, and the extras for small animals."""
    action = game.in_use
    if action.variant == HUNTING:
        game.push(zoo, after("hunt-if-empty", 6 if action.upgraded else 4))
    elif action.variant == MARKING:
        zoo.card_uses += any(card in game.rules.animals and card not in game.marks for card in piles.shown(game))
        game.push(zoo, after("mark"))
    if "one more small" in zoo.perks and {*action.done} == {"small"}:
        game.push(zoo, after("small-extras"))


def _without_animals(game: Game, zoo: Zoo, _: int) -> list[Move]:
    return [] if any(card in game.rules.animals for card in game.hands[zoo.seat]) else [YES]


@effect("hunt-if-empty", "goes hunting", _without_animals, optional=True)
def hunt_if_empty(game: Game, zoo: Zoo, _: Move, count: int) -> None:
    """Let a player who holds no animal hunt for one among `count` cards of the deck."""
    zoo.card_uses += 1
    game.push(zoo, ("hunter", count))


@effect("buy-appeal", "pays 2 money", lambda game, zoo: [YES] if game.purse(zoo) >= 2 else [], optional=True)
def buy_appeal(game: Game, zoo: Zoo, _: Move) -> None:
    """Exchange 2 money for 1 appeal."""
    zoo.money, zoo.card_uses = zoo.money - 2, zoo.card_uses + 1
    game.push(zoo, ("appeal", 1))


@effect("small-extras")
def offer_small_extras(game: Game, zoo: Zoo) -> None:
    """Offer to play one more small animal, and then to take a small one from the display."""
    game.in_turn(zoo, ("play-small",), ("take-small",))


def _small(game: Game, numbers: list[int]) -> list[int]:
    return [card for card in numbers if card in game.rules.animals and game.rules.animals[card].size_class == "small"]


def _playable_small(game: Game, zoo: Zoo) -> list[Move]:
    small = _small(game, game.hands[zoo.seat])
    affordable = [card for card in small if price_of(zoo, game.rules.animals[card]) <= game.purse(zoo)]
    return [move for card in affordable for move in _ways(game, zoo, card, "animals" in zoo.upgraded, False)]


@effect("play-small", "plays {}", _playable_small, optional=True)
def play_small(game: Game, zoo: Zoo, move: Move) -> None:
    """Play an extra small animal from the hand, at the zoo's usual price."""
    _play(game, zoo, move, "animals" in zoo.upgraded, 0, [])


@effect("take-small", "takes {}", lambda game, _: cards(_small(game, piles.shown(game))), optional=True)
def take_small(game: Game, zoo: Zoo, move: Move) -> None:
    """Take the chosen small animal from the display into the hand."""
    piles.take_to_hand(game, zoo, move[1])


@effect("camouflage", may_wait=never)
def camouflage(game: Game, zoo: Zoo) -> None:
    """Let the player ignore one more condition of an animal during this turn."""
    game.camouflage += 1


def _lendable(game: Game, card: int) -> list[Pending]:
    animal = game.rules.animals[card]
    return [one for one in game.rules.abilities(animal) if one[0] != "symbiosis" and "sea-animal" in animal.icons]


def _hosts(game: Game, zoo: Zoo, guest: int) -> list[Move]:
    return cards([card for card in zoo.animals if card != guest and _lendable(game, card)])


@effect("symbiosis", "borrows from {}", _hosts, holds=Holds.TRACKS)
def choose_host(game: Game, zoo: Zoo, move: Move, guest: int) -> None:
    """Offer the abilities of the chosen sea animal, so that the animal `guest` can borrow one."""
    game.push(zoo, ("borrow", *_lendable(game, move[1])[:8]))


@effect("borrow", "uses {}", lambda _, __, *abilities: [("option", at) for at in range(len(abilities))])
def borrow(game: Game, zoo: Zoo, move: Move, *abilities: Pending) -> None:
    """Queue the ability that the player chose to borrow."""
    game.push(zoo, abilities[move[1]])
