"""The effects that bring cards into a hand, or take them from it."""

from boardlab.sim.ark_nova import piles
from boardlab.sim.ark_nova.counts import number_of
from boardlab.sim.ark_nova.effects import Holds, effect
from boardlab.sim.ark_nova.projects import PRIMATES
from boardlab.sim.ark_nova.state import Game, Zoo, without
from boardlab.sim.ark_nova.terms import BY_CARD, DONE, KIOSK, YES, Move, Pending, free

DECK: Move = ("deck",)


def cards(numbers: list[int] | tuple[int, ...]) -> list[Move]:
    """Return a move that chooses each of these cards."""
    return [("card", number) for number in numbers]


def hand_cards(game: Game, zoo: Zoo, *_: object) -> list[Move]:
    """Return a move for each card in the player's hand."""
    return cards(game.hands[zoo.seat])


def again(game: Game, zoo: Zoo, key: str, count: int, *more: object) -> None:
    """Queue the rest of an effect that repeats `count` times, if any is left.

    Call it before pushing this step's gains.
    """
    if count > 1:
        game.push(zoo, (key, count - 1, *more))


@effect("sprint")
def draw_from_deck(game: Game, zoo: Zoo, count: int) -> None:
    """Draw `count` cards from the deck into the player's hand."""
    game.hands[zoo.seat] += piles.draw(game, count)


def _deck_or_range(game: Game, zoo: Zoo, _: int) -> list[Move]:
    moves = cards(piles.in_range(game, zoo))
    return [DECK, *moves] if game.deck or game.discards else moves


@effect("card", "takes {}", _deck_or_range)
def draw_from_deck_or_range(game: Game, zoo: Zoo, move: Move, count: int) -> None:
    """Take one of `count` cards: the deck's top card, or the chosen one in reputation range."""
    again(game, zoo, "card", count)
    if move == DECK:
        draw_from_deck(game, zoo, 1)
    else:
        piles.take_to_hand(game, zoo, move[1])


@effect("snapping", "snaps {}", lambda game, *_: cards(piles.shown(game)))
def snap(game: Game, zoo: Zoo, move: Move, count: int) -> None:
    """Take one of `count` cards from anywhere in the display. The player may have it refilled before the next."""
    piles.take_to_hand(game, zoo, move[1])
    if count > 1:
        game.in_turn(zoo, ("refill-first",), ("snapping", count - 1))


@effect("refill-first", "has the display refilled", lambda *_: [YES], optional=True)
def refill_first(game: Game, zoo: Zoo, _: Move) -> None:
    """Refill the display between two snaps."""
    piles.refill(game)


def _newest(game: Game, zoo: Zoo, count: int, among: int = 0) -> list[Move]:
    return cards(game.hands[zoo.seat][-among:])


@effect("discard", "discards {}", _newest)
def discard(game: Game, zoo: Zoo, move: Move, count: int, among: int = 0) -> None:
    """Discard one of `count` cards from the hand. With `among`, the choice is only among that many newest cards."""
    piles.discard_from_hand(game, zoo, move[1])
    again(game, zoo, "discard", count, max(among - 1, 0))


@effect("perception")
def perceive(game: Game, zoo: Zoo, count: int) -> None:
    """Draw `count` cards, and queue discards from among them until `count` // 2 are left."""
    game.hands[zoo.seat] += (drawn := piles.draw(game, count))
    if len(drawn) > count // 2:
        game.push(zoo, ("discard", len(drawn) - count // 2, len(drawn)))


def _reveal(game: Game, zoo: Zoo, revealed: list[int], kind: str) -> None:
    game.revealed = tuple(revealed)
    game.in_turn(zoo, ("keep", kind), ("discard-revealed",))


@effect("hunter")
def hunt(game: Game, zoo: Zoo, count: int | str) -> None:
    """Reveal `count` cards from the deck. The player keeps one animal among them, and the rest are discarded."""
    _reveal(game, zoo, piles.draw(game, number_of(game, zoo, count)), "animal")


@effect("scuba-dive")
def dive(game: Game, zoo: Zoo, count: int | str) -> None:
    """Reveal `count` cards from the deck. The player keeps one sponsor among them, and the rest are discarded."""
    _reveal(game, zoo, piles.draw(game, number_of(game, zoo, count)), "sponsor")


@effect("scavenging")
def scavenge(game: Game, zoo: Zoo, count: int) -> None:
    """Reveal `count` random cards from the discards. The player keeps one, and the rest go back."""
    found = game.luck.sample(game.discards, min(count, len(game.discards)))
    game.discards = [card for card in game.discards if card not in found]
    _reveal(game, zoo, found, "card")


def _keepable(game: Game, zoo: Zoo, kind: str) -> list[Move]:
    allowed = game.rules.animals if kind == "animal" else game.rules.sponsors if kind == "sponsor" else game.revealed
    return cards([card for card in game.revealed if card in allowed])


@effect("keep", "keeps {}", _keepable)
def keep(game: Game, zoo: Zoo, move: Move, kind: str) -> None:
    """Move the chosen card from the revealed ones into the hand."""
    game.hands[zoo.seat].append(move[1])
    game.revealed = without(game.revealed, move[1])


@effect("discard-revealed")
def discard_revealed(game: Game, zoo: Zoo) -> None:
    """Discard the revealed cards that were not kept."""
    game.discards += game.revealed
    game.revealed = ()


@effect("search", "searches the deck for {}")
def search(game: Game, zoo: Zoo, icon: str) -> None:
    """Take the deck's first card with this icon into the hand. The cards before it go under the deck."""
    others = piles.reveal_until(game, zoo, lambda card: icon in game.rules.icons[card])
    game.deck[:0] = reversed(others)


@effect("scout", "reveals cards until a {}")
def scout(game: Game, zoo: Zoo, wanted: str) -> None:
    """Draw until a "sponsor", "small animal" or "large animal" turns up. Keep that card, and discard the others."""
    animals, sponsors = game.rules.animals, game.rules.sponsors

    def is_wanted(card: int) -> bool:
        """Return whether the card is of the wanted kind."""
        if card in animals:
            return wanted == f"{animals[card].size_class} animal"
        return wanted == "sponsor" and card in sponsors

    others = piles.reveal_until(game, zoo, is_wanted)
    game.discards += others


@effect("magnet")
def attract(game: Game, zoo: Zoo, wanted: str) -> None:
    """Take all sponsors, or all cards with the wanted icon, from the display into the hand."""
    for card in piles.shown(game):
        if card in game.rules.sponsors if wanted == "sponsors" else wanted in game.rules.icons[card]:
            piles.take_to_hand(game, zoo, card)


def _diggable(game: Game, zoo: Zoo, *_: object) -> list[Move]:
    return cards(piles.shown(game) + game.hands[zoo.seat])


@effect("digging", "digs away {}", _diggable, optional=True)
def dig(game: Game, zoo: Zoo, move: Move, count: int, *source: str) -> None:
    """Discard the chosen card from the display or the hand, and replace it there. Offer up to `count` - 1 more."""
    zoo.card_uses += BY_CARD in source
    again(game, zoo, "digging", count, *source)
    if move[1] in game.display:
        piles.discard_from_display(game, move[1])
        piles.refill(game)
    else:
        piles.discard_from_hand(game, zoo, move[1])
        draw_from_deck(game, zoo, 1)


@effect("sunbathing", "sells {}", hand_cards, optional=True)
def sunbathe(game: Game, zoo: Zoo, move: Move, count: int) -> None:
    """Sell the chosen card from the hand for 4 money, and offer to sell up to `count` - 1 more."""
    again(game, zoo, "sunbathing", count)
    piles.discard_from_hand(game, zoo, move[1])
    game.push(zoo, ("money", 4))


@effect("pouch", "pouches {}", hand_cards, optional=True, holds=Holds.COUNTS)
def pouch(game: Game, zoo: Zoo, move: Move, count: int, holder: int) -> None:
    """Put the chosen card from the hand under the card `holder` for 2 appeal, and offer up to `count` - 1 more."""
    again(game, zoo, "pouch", count, holder)
    game.hands[zoo.seat].remove(move[1])
    game.pouches[zoo.seat] += ((move[1], holder),)
    game.push(zoo, ("appeal", 2))


@effect("glide", "discards {} to glide", hand_cards, optional=True)
def glide(game: Game, zoo: Zoo, move: Move, count: int) -> None:
    """Discard the chosen card for one reward per sea-animal icon on it, and offer up to `count` - 1 more."""
    again(game, zoo, "glide", count)
    piles.discard_from_hand(game, zoo, move[1])
    game.push(zoo, *[("glide-reward",)] * game.rules.icons[move[1]].count("sea-animal"))


_GLIDE_REWARDS: dict[str, Pending] = {"reputation": ("reputation", 1), "appeal": ("appeal", 2), KIOSK: free(KIOSK)}


@effect("glide-reward", "chooses {}", lambda *_: [("gain", name) for name in _GLIDE_REWARDS])
def take_glide_reward(game: Game, zoo: Zoo, move: Move) -> None:
    """Queue the chosen reward for gliding: reputation, appeal or a free kiosk."""
    game.push(zoo, _GLIDE_REWARDS[move[1]])


def _prey(game: Game, zoo: Zoo, *_: int) -> list[Move]:
    return cards([card for card in piles.in_range(game, zoo) if card in game.rules.animals])


@effect("shark-attack", "has the shark take {}", _prey)
def attack(game: Game, zoo: Zoo, move: Move, count: int, appeal: int = 0) -> None:
    """Discard one of `count` animals in reputation range. After the last, queue half of their summed appeal."""
    piles.discard_from_display(game, move[1])
    appeal += game.rules.animals[move[1]].appeal
    game.push(zoo, ("shark-attack", count - 1, appeal) if count > 1 and _prey(game, zoo) else ("appeal", appeal // 2))


def _unmarked(game: Game, zoo: Zoo, optional: bool = False) -> list[Move]:
    moves = cards([card for card in piles.shown(game) if card in game.rules.animals and card not in game.marks])
    return [*moves, DONE] if optional else moves


@effect("mark", "marks {}", _unmarked)
def mark(game: Game, zoo: Zoo, move: Move, optional: bool = False) -> None:
    """Put the player's marker on the chosen animal in the display."""
    game.marks = game.marks | {move[1]: zoo.seat}


def _strays(game: Game, zoo: Zoo) -> list[Move]:
    animals = game.rules.animals
    return cards(sorted(card for card in game.discards if card in animals and "petting-zoo" in animals[card].icons))


@effect("rescue", "takes {} from the discards", _strays)
def rescue(game: Game, zoo: Zoo, move: Move) -> None:
    """Take the chosen petting-zoo animal from the discards into the hand."""
    game.discards.remove(move[1])
    game.hands[zoo.seat].append(move[1])


def _unused_primates(game: Game, zoo: Zoo) -> list[Move]:
    return cards([PRIMATES]) if PRIMATES in game.unused_projects else []


@effect("dominance", "takes {}", _unused_primates, optional=True)
@effect("assertion", "takes {}", lambda game, _: cards(game.unused_projects), optional=True)
def take_project(game: Game, zoo: Zoo, move: Move) -> None:
    """Take the chosen project from the unused base projects into the hand."""
    game.unused_projects = without(game.unused_projects, move[1])
    game.hands[zoo.seat].append(move[1])
