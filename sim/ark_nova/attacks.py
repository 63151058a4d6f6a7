"""The interactive abilities."""

from boardlab.sim.ark_nova.effects import Holds, effect
from boardlab.sim.ark_nova.gains import gain_money
from boardlab.sim.ark_nova.state import Game, Zoo
from boardlab.sim.ark_nova.terms import Move, after

_SAFE_BELOW, _LOOT = 5, 5


def _exposed(game: Game, zoo: Zoo) -> list[Zoo]:
    """Return the rivals that an attack can reach: those with enough appeal and no immunity."""
    return [one for one in game.zoos if one is not zoo and one.appeal >= _SAFE_BELOW and "immune" not in one.perks]


@effect("venom", "uses Venom {}", holds=Holds.TRACKS)
def poison(game: Game, zoo: Zoo, slots: int) -> None:
    """Put Venom on the action cards in the lowest `slots` slots of each exposed rival with more appeal."""
    for rival in _exposed(game, zoo):
        if rival.appeal > zoo.appeal:
            rival.venom |= {*rival.slots[:slots]}


@effect("constriction", "uses Constriction", holds=Holds.TRACKS)
def constrict(game: Game, zoo: Zoo) -> None:
    """Constrict each exposed rival's highest action cards: one if it is ahead in appeal, one if in conservation."""
    for rival in _exposed(game, zoo):
        leads = (rival.appeal > zoo.appeal) + (rival.conservation > zoo.conservation)
        rival.constricted |= {*rival.slots[len(rival.slots) - leads :]}


def _leaders(game: Game, zoo: Zoo, track: str) -> list[Move]:
    """Return a move for each exposed rival at the top of a track, and so none if the player alone is at the top.

    Only a sponsor's immunity passes the attack on to the next in rank.
    """
    top = max(1, *(getattr(one, track) for one in game.zoos if one is zoo or "immune" not in one.perks))
    return [("seat", rival.seat) for rival in _exposed(game, zoo) if getattr(rival, track) == top]


@effect("hypnosis", "hypnotises {}", lambda game, zoo, _: _leaders(game, zoo, "appeal"), holds=Holds.TRACKS)
def hypnotise(game: Game, zoo: Zoo, move: Move, slots: int) -> None:
    """Let the player use a card in the chosen rival's lowest `slots` slots, once the present action is over."""
    game.push(zoo, after("borrowed-action", move[1], slots))


@effect("pilfering", holds=Holds.TRACKS)
def pilfer(game: Game, zoo: Zoo, tracks: int) -> None:
    """Queue a robbery of the leader in appeal and, if `tracks` is 2, another of the leader in conservation."""
    game.in_turn(zoo, *(("rob", track) for track in ("appeal", "conservation")[:tracks]))


@effect("rob", "pilfers from {}", _leaders)
def rob(game: Game, zoo: Zoo, move: Move, track: str) -> None:
    """Make the chosen rival decide what to give up to this zoo."""
    game.push(game.zoos[move[1]], ("give", zoo.seat))


def _gifts(game: Game, zoo: Zoo, _: int) -> list[Move]:
    if not game.hands[zoo.seat]:
        return [("give", "money")]
    return [("give", "money"), ("give", "card")] if zoo.money >= _LOOT else [("give", "card")]


@effect("give", "gives up {}", _gifts)
def give(game: Game, zoo: Zoo, move: Move, thief: int) -> None:
    """Hand the thief what the victim chose: a random card from the hand, or up to 5 money."""
    if move[1] == "card":
        hand = game.hands[zoo.seat]
        game.hands[thief].append(hand.pop(game.luck.randrange(len(hand))))
    else:
        loot = min(zoo.money, _LOOT)
        zoo.money -= loot
        gain_money(game, game.zoos[thief], loot)
