"""The Sponsors action with its four alternative cards, and playing a sponsor."""

from collections.abc import Iterator

from boardlab.sim.ark_nova import piles
from boardlab.sim.ark_nova.breaks import advance_break
from boardlab.sim.ark_nova.counts import COUNTS
from boardlab.sim.ark_nova.drawing import cards
from boardlab.sim.ark_nova.effects import Holds, effect
from boardlab.sim.ark_nova.gains import add_icons, remove_icons, trade, trades
from boardlab.sim.ark_nova.sites import has_site, may_use_locked
from boardlab.sim.ark_nova.state import VENOM_FEE, Action, Game, Zoo, without
from boardlab.sim.ark_nova.terms import DONE, Move, Pending

TRADING, TIPPED, SELLING, SWAPPING = range(1, 5)
BREAK: Move = ("break",)
_REBATE = 2
#: What a discard brings at once.
_FOLLOWS: dict[str, Pending] = {"sell": ("money", 4), "market": ("marketing",), "exchange": ("take-sponsor",)}


def level_of(game: Game, zoo: Zoo, card: int) -> int:
    """Return a sponsor's level for this zoo, which is 1 lower once the zoo has covered its map's hills."""
    return game.rules.sponsors[card].level - zoo.has_landmark("hills")


def may_play(game: Game, zoo: Zoo, card: int, upgraded: bool) -> bool:
    """Return whether the zoo meets a sponsor's conditions and has a site for any building of it, whatever its level."""
    sponsor = game.rules.sponsors[card]
    for name, needed in sponsor.conditions:
        if name == "sponsors-ii":
            met = upgraded
        else:
            met = zoo.appeal <= game.rules.low_appeal if name == "low appeal" else COUNTS[name](game, zoo) >= needed
        if not met:
            return False
    return not sponsor.building or has_site(game, zoo, f"sponsor {card}", may_use_locked(game, zoo))


def _play(game: Game, zoo: Zoo, card: int) -> None:
    """Put a sponsor into the zoo and queue its effects.

    Its building comes first, so that nothing else takes its site.
    """
    sponsor = game.rules.sponsors[card]
    piles.take_to_play(game, zoo, card)
    zoo.sponsors, zoo.map_uses = (*zoo.sponsors, card), zoo.map_uses + zoo.has_landmark("hills")
    zoo.perks |= {sponsor.perk} - {""}
    game.push(zoo, *sponsor.now, *add_icons(game, zoo, sponsor.icons))
    if sponsor.building:
        game.push(zoo, ("place", f"sponsor {card}"))


def marketable(game: Game, zoo: Zoo) -> list[Move]:
    """Return a move for each sponsor in the hand that the zoo can play by paying its level in money."""
    held = [card for card in game.hands[zoo.seat] if card in game.rules.sponsors]
    affordable = [card for card in held if level_of(game, zoo, card) <= game.purse(zoo)]
    return cards([card for card in affordable if may_play(game, zoo, card, "sponsors" in zoo.upgraded)])


@effect("marketing", "pays to play {}", marketable, optional=True, holds=Holds.TRACKS)
def market(game: Game, zoo: Zoo, move: Move) -> None:
    """Play the chosen sponsor from the hand by paying its level in money."""
    zoo.money -= level_of(game, zoo, move[1])
    _play(game, zoo, move[1])


def _marketable_still(game: Game, zoo: Zoo, most: int) -> list[Move]:
    return marketable(game, zoo) if zoo.marketings < most else []


@effect("limited-marketing", "pays to play {}", _marketable_still, optional=True, holds=Holds.TRACKS)
def market_for_a_charge(game: Game, zoo: Zoo, move: Move, most: int) -> None:
    """Play a sponsor as `market` does, and use up one of the `most` times that the zoo may do so."""
    zoo.marketings += 1
    market(game, zoo, move)


@effect("specialise", "chooses {} animals", lambda *_: [("class", "small"), ("class", "large")])
def specialise(game: Game, zoo: Zoo, move: Move) -> None:
    """Make small or large animals the zoo's speciality, and queue a search of the deck for one such animal."""
    zoo.speciality = move[1]
    game.push(zoo, ("scout", f"{move[1]} animal"))


def _persons(game: Game, zoo: Zoo) -> list[Move]:
    return [("gain", "card"), *cards([card for card in zoo.sponsors if game.rules.sponsors[card].person])]


@effect("expedition", "chooses {} for the expedition", _persons)
def send_or_dive(game: Game, zoo: Zoo, move: Move) -> None:
    """Discard the chosen person from the zoo's sponsors for 1 conservation, or else seek a sponsor among 3 cards."""
    if move[0] != "card":
        game.push(zoo, ("scuba-dive", 3))
        return
    sponsor = game.rules.sponsors[move[1]]
    zoo.sponsors, zoo.perks = without(zoo.sponsors, move[1]), zoo.perks - {sponsor.perk}
    remove_icons(zoo, sponsor.icons)
    piles.discard(game, move[1])
    piles.discard_pouch(game, zoo, move[1])
    game.push(zoo, ("conservation", 1))


def _level_now(game: Game, zoo: Zoo, action: Action, card: int) -> int:
    level = level_of(game, zoo, card)
    return level - _REBATE if action.extras[-1:] == ("rebate",) else level


def _playable(game: Game, zoo: Zoo, action: Action) -> Iterator[Move]:
    if "break" in action.done or "market" in action.extras or (action.done and not action.upgraded):
        return
    room, purse = action.strength + action.upgraded - action.spent, game.purse(zoo)
    in_range = piles.in_range(game, zoo) if action.upgraded else []
    affordable = [card for card in in_range if piles.folder_of(game, card) <= purse]
    for card in game.hands[zoo.seat] + affordable:
        is_within = card in game.rules.sponsors and _level_now(game, zoo, action, card) <= room
        if is_within and may_play(game, zoo, card, action.upgraded):
            yield "card", card


def _extras(game: Game, zoo: Zoo, action: Action) -> Iterator[Move]:
    hand, sponsors = game.hands[zoo.seat], game.rules.sponsors
    held = [card for card in hand if card in sponsors]
    if action.variant == TRADING:
        yield from trades(game, zoo, action.upgraded)
    elif action.variant == SELLING:
        yield from (("sell", card) for card in (hand if action.upgraded else held))
        yield from (("rebate", card) for card in hand if action.upgraded and "break" not in action.done)
    elif action.variant == SWAPPING and action.upgraded:
        options = [] if "sponsor" in action.done else marketable(game, zoo)
        yield from (("market", card) for card in hand if options not in ([], [("card", card)]))
    elif action.variant == SWAPPING and any(card in sponsors for card in piles.shown(game)):
        yield from (("exchange", card) for card in held)


def tip_of(variant: int, upgraded: bool) -> int:
    """Return the money that this Sponsors card adds to the first money of its action. Only TIPPED adds any."""
    if variant != TIPPED:
        return 0
    return 5 if upgraded else 3


@effect("sponsors")
def begin(game: Game, zoo: Zoo) -> None:
    """Start the Sponsors action: set its tip, and queue the first choice."""
    action = game.in_use
    action.tip = tip_of(action.variant, action.upgraded)
    game.push(zoo, ("sponsor",))


def _moves(game: Game, zoo: Zoo) -> list[Move]:
    action = game.in_use
    extras = _extras(game, zoo, action) if action.variant and not action.extras else ()
    if not action.done and game.fee_due and zoo.money < VENOM_FEE:
        return [*(one for one in extras if one[0] == "sell" or one[-1] == "money"), BREAK]
    return [*_playable(game, zoo, action), *extras, DONE if action.done else BREAK]


@effect("sponsor", "chooses {}", _moves, open=True)
def act(game: Game, zoo: Zoo, move: Move) -> None:
    """Take one step of the Sponsors action: money and break steps, a sponsor, or an alternative card's extra."""
    action = game.in_use
    game.push(zoo, ("sponsor",))
    if move == BREAK:
        action.done = ("break",)
        game.push(zoo, ("money", action.strength * (2 if action.upgraded else 1)))
        advance_break(game, zoo, action.strength)
    elif move[0] == "card":
        action.done, action.spent = (*action.done, "sponsor"), action.spent + _level_now(game, zoo, action, move[1])
        if action.extras == ("rebate",):
            action.extras += ("played",)
        _play(game, zoo, move[1])
    else:
        action.extras, zoo.card_uses = (move[0],), zoo.card_uses + 1
        _use_extra(game, zoo, move)


def _use_extra(game: Game, zoo: Zoo, move: Move) -> None:
    if move[0] == "trade":
        trade(game, zoo, move)
        return
    piles.discard_from_hand(game, zoo, move[1])
    if move[0] in _FOLLOWS:
        game.push(zoo, _FOLLOWS[move[0]])


@effect(
    "take-sponsor", "takes {}", lambda game, _: cards([one for one in piles.shown(game) if one in game.rules.sponsors])
)
def take_sponsor(game: Game, zoo: Zoo, move: Move) -> None:
    """Take the chosen sponsor from the display into the hand."""
    piles.take_to_hand(game, zoo, move[1])
