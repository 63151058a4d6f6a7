"""Money, tokens, workers, the three tracks with their bonuses, and icons that enter a zoo."""

from collections.abc import Sequence
from typing import Any

from boardlab.sim.ark_nova import tracks
from boardlab.sim.ark_nova.counts import amount_of
from boardlab.sim.ark_nova.effects import Holds, effect, never
from boardlab.sim.ark_nova.state import Game, Zoo, without
from boardlab.sim.ark_nova.terms import ACTIONS, CATEGORIES, CONTINENTS, Move, Pending
from boardlab.sim.ark_nova.tracks import CONSERVATION_BONUSES, REPUTATION_BONUSES

_TOKEN_PRICE = 5


@effect("money", "gains {} money", may_wait=never)
def gain_money(game: Game, zoo: Zoo, amount: int) -> None:
    """Give the zoo money. The first money in its own action also brings that action's tip, if there is one."""
    zoo.money += amount
    if amount and (action := game.action) and action.tip and action.seat == zoo.seat:
        game.push(zoo, ("money", action.tip))
        action.tip, zoo.card_uses = 0, zoo.card_uses + 1


@effect("appeal", "gains {} appeal", may_wait=lambda _, __, held: held == Holds.TRACKS)
def gain_appeal(game: Game, zoo: Zoo, amount: int) -> None:
    """Change the zoo's appeal by `amount`, which may be negative, within the ends of the track."""
    zoo.appeal = min(max(zoo.appeal + amount, 0), tracks.MOST_APPEAL)


@effect("x-token", "gains {} X", may_wait=lambda zoo, gain, _: zoo.tokens + gain[1] > tracks.MOST_TOKENS)
def gain_tokens(game: Game, zoo: Zoo, amount: int) -> None:
    """Give the zoo X tokens, up to the limit."""
    zoo.tokens = min(zoo.tokens + amount, tracks.MOST_TOKENS)


def _passed(bonuses: dict[int, Pending], start: int, end: int) -> list[Pending]:
    return [bonuses[step] for step in range(start + 1, end + 1) if step in bonuses]


def _conservation_may_wait(zoo: Zoo, gain: Pending, held: Holds) -> bool:
    return held == Holds.TRACKS or bool(_passed(CONSERVATION_BONUSES, zoo.conservation, zoo.conservation + gain[1]))


def _conservation_nears_tile(zoo: Zoo, amount: int) -> bool:
    return any(
        key == "tile-or-money" for key, *_ in _passed(CONSERVATION_BONUSES, zoo.conservation, zoo.conservation + amount)
    )


@effect("conservation", "gains {} conservation", may_wait=_conservation_may_wait, nears_tile=_conservation_nears_tile)
def gain_conservation(game: Game, zoo: Zoo, amount: int) -> None:
    """Advance the zoo on the conservation track, and queue the bonuses that it reaches."""
    start, zoo.conservation = zoo.conservation, min(zoo.conservation + amount, tracks.MOST_CONSERVATION)
    game.push(zoo, *_passed(CONSERVATION_BONUSES, start, zoo.conservation))


def _reputation_may_wait(zoo: Zoo, gain: Pending, _: Holds) -> bool:
    end = zoo.reputation + gain[1]
    return end > tracks.UNKNOWN_REPUTATION or bool(_passed(REPUTATION_BONUSES, zoo.reputation, end))


def _reputation_nears_tile(zoo: Zoo, amount: int) -> bool:
    end = zoo.reputation + amount
    points = _passed(REPUTATION_BONUSES, zoo.reputation, end).count(("conservation", 1))
    return end > tracks.MOST_REPUTATION or _conservation_nears_tile(zoo, points)


def may_gain_reputation(zoo: Zoo) -> bool:
    """Return whether reputation would bring the zoo anything. Past the track's end it turns into appeal."""
    return zoo.reputation < tracks.UNKNOWN_REPUTATION or "cards" in zoo.upgraded


@effect("reputation", "gains {} reputation", may_wait=_reputation_may_wait, nears_tile=_reputation_nears_tile)
def gain_reputation(game: Game, zoo: Zoo, amount: int) -> None:
    """Advance the zoo on the reputation track, and queue the bonuses that it reaches.

    Without Cards II it stops at UNKNOWN_REPUTATION. With it, each point past the track's end brings appeal or a tile.
    """
    start, unlimited = zoo.reputation, "cards" in zoo.upgraded
    zoo.reputation = min(start + amount, tracks.MOST_REPUTATION if unlimited else tracks.UNKNOWN_REPUTATION)
    beyond = max(start + amount - tracks.MOST_REPUTATION, 0) if unlimited else 0
    game.push(zoo, *_passed(REPUTATION_BONUSES, start, zoo.reputation), *[("fame",)] * beyond)


def _counted_gain(game: Game, zoo: Zoo, *counted: Any) -> None:
    if amount := amount_of(game, zoo, counted):
        game.push(zoo, (counted[1], amount))


def _count_may_rise(_: Zoo, __: Pending, held: Holds) -> bool:
    return held >= Holds.COUNTS


@effect("per", may_wait=_count_may_rise, counted=True)
def gain_per(game: Game, zoo: Zoo, *terms: Any) -> None:
    """Queue the gain of an effect that `per` made, by the count as it stands now."""
    _counted_gain(game, zoo, "per", *terms)


@effect("steps", may_wait=_count_may_rise, counted=True)
def gain_by_steps(game: Game, zoo: Zoo, *terms: Any) -> None:
    """Queue the gain of an effect that `steps` made, by the count as it stands now."""
    _counted_gain(game, zoo, "steps", *terms)


@effect("shared")
def gain_and_pay_rivals(game: Game, zoo: Zoo, counted: Pending) -> None:
    """Queue a counted gain for the zoo, and 2 money for each rival for each point of that gain."""
    _counted_gain(game, zoo, *counted)
    if amount := amount_of(game, zoo, counted):
        for rival in game.from_seat(zoo.seat)[1:]:
            game.push(rival, ("money", 2 * amount))


@effect("after", may_wait=never)
def defer(game: Game, zoo: Zoo, later: Pending) -> None:
    """Put off an effect until the action card has moved. Outside an action, queue it at once."""
    if game.deferred is None:
        game.push(zoo, later)
    else:
        game.deferred += (later,)


@effect("worker", "unlocks a worker, if one is left")
def unlock_worker(game: Game, zoo: Zoo) -> None:
    """Give the zoo another worker, if one is left. On some maps the last one brings conservation."""
    if zoo.workers < tracks.MOST_WORKERS:
        zoo.workers += 1
        if zoo.workers == tracks.MOST_WORKERS and zoo.map.last_worker:
            game.push(zoo, ("conservation", zoo.map.last_worker))


def _upgrades(game: Game, zoo: Zoo) -> list[Move]:
    return [("upgrade", kind) for kind in ACTIONS if kind not in zoo.upgraded]


def _upgrades_or_worker(game: Game, zoo: Zoo) -> list[Move]:
    moves = _upgrades(game, zoo)
    if zoo.workers < tracks.MOST_WORKERS:
        moves.append(("gain", "worker"))
    return moves


@effect("upgrade-or-worker", "chooses {}", _upgrades_or_worker)
@effect("upgrade", "chooses {}", _upgrades)
def upgrade(game: Game, zoo: Zoo, move: Move) -> None:
    """Upgrade the chosen action card, or queue a new worker if the player chose that instead."""
    if move[0] == "upgrade":
        zoo.upgraded |= {move[1]}
    else:
        game.push(zoo, ("worker",))


def _tiles_or(gain: str, game: Game, place: str) -> list[Move]:
    return [("gain", gain), *(("tile", name) for name in game.tiles.get(place, ()))]


def _take_tile_or(gain: Pending, game: Game, zoo: Zoo, move: Move, place: str) -> None:
    if move[0] == "tile":
        game.tiles = game.tiles | {place: without(game.tiles[place], move[1])}
        game.push(zoo, *tracks.TILES[move[1]])
    else:
        game.push(zoo, gain)


@effect("tile-or-money", "chooses {}", lambda game, _, place: _tiles_or("money", game, place))
def take_tile_or_money(game: Game, zoo: Zoo, move: Move, place: str) -> None:
    """Queue the chosen bonus at this `place` of the conservation track: one of its tiles, or 5 money."""
    _take_tile_or(("money", 5), game, zoo, move, place)


@effect("fame", "turns spare reputation into {}", lambda game, _: _tiles_or("appeal", game, "reputation"))
def spend_spare_reputation(game: Game, zoo: Zoo, move: Move) -> None:
    """Turn a point of reputation past the track's end into 1 appeal, or into the tile that lies there."""
    _take_tile_or(("appeal", 1), game, zoo, move, "reputation")


@effect("keep-tile", may_wait=never)
def keep_tile(game: Game, zoo: Zoo, name: str) -> None:
    """Give the zoo a bonus tile that it keeps for later."""
    zoo.kept += (name,)


def trades(game: Game, zoo: Zoo, for_reputation: bool = False) -> list[Move]:
    """Return the zoo's possible trades between money and X tokens. With `for_reputation`, both buy reputation too."""
    has_money = game.purse(zoo) >= _TOKEN_PRICE
    offers = {
        ("x-token", "money"): zoo.tokens > 0,
        ("money", "x-token"): has_money and zoo.tokens < tracks.MOST_TOKENS,
        ("x-token", "reputation"): for_reputation and zoo.tokens > 0,
        ("money", "reputation"): for_reputation and has_money,
    }
    return [("trade", *pair) for pair, possible in offers.items() if possible]


@effect("trade", "trades {}", trades, optional=True)
def trade(game: Game, zoo: Zoo, move: Move, for_reputation: bool = False) -> None:
    """Make the chosen trade, in which 5 money, 1 X token and 1 reputation are worth the same."""
    _, given, taken = move
    if given == "money":
        zoo.money -= _TOKEN_PRICE
    else:
        zoo.tokens -= 1
    game.push(zoo, (taken, _TOKEN_PRICE if taken == "money" else 1))


def add_icons(game: Game, zoo: Zoo, icons: Sequence[str]) -> list[Pending]:
    """Add icons to the zoo, and return the effects that they trigger there. Other zoos get their gains at once."""
    counts, triggered = zoo.icons.copy(), list[Pending]()
    for icon in icons:
        if not counts[icon] and "new icons" in zoo.perks and icon in CONTINENTS + CATEGORIES:
            triggered += [("appeal", 1), ("money", 2)]
        counts[icon] += 1
    zoo.icons = counts
    for owner in game.zoos:
        for card in owner.sponsors:
            sponsor = game.rules.sponsors[card]
            trigger = sponsor.on_any or (sponsor.on if owner is zoo else None)
            if trigger and (times := icons.count(trigger[0])):
                if owner is zoo:
                    triggered += [trigger[1]] * times
                else:
                    key, amount = trigger[1]
                    (gain_money if key == "money" else gain_appeal)(game, owner, amount * times)
    return triggered


def remove_icons(zoo: Zoo, icons: Sequence[str]) -> None:
    """Take the icons of a card that leaves the zoo off the zoo's counts."""
    zoo.icons = {icon: count - icons.count(icon) for icon, count in zoo.icons.items()}
