"""A turn: choosing an action card, using it, moving it, and what follows. Also the effects on action cards."""

from collections.abc import Iterable

from boardlab.sim.ark_nova import piles, tracks
from boardlab.sim.ark_nova.animals_action import least_for_animals
from boardlab.sim.ark_nova.association import least_for_association, workers_out
from boardlab.sim.ark_nova.build_action import least_for_build
from boardlab.sim.ark_nova.drawing import hand_cards
from boardlab.sim.ark_nova.effects import effect
from boardlab.sim.ark_nova.sponsoring import marketable, tip_of
from boardlab.sim.ark_nova.state import VENOM_FEE, Action, Game, Zoo, without
from boardlab.sim.ark_nova.terms import ACTIONS, BY_CARD, Move, after

#: The other two cards do something at any strength.
_LEAST = {"animals": least_for_animals, "association": least_for_association, "build": least_for_build}
_ACTS = {kind: list[Move](("act", kind, tokens) for tokens in range(tracks.MOST_TOKENS + 1)) for kind in ACTIONS}
_PASSES: dict[str, Move] = {kind: ("pass", kind) for kind in ACTIONS}
_CONSTRICTION, _HARBOUR_PRICE = 2, 3


def slot_strength(owner: Zoo, kind: str) -> int:
    """Return an action card's strength before X tokens: its slot's number, less 2 if the card is constricted."""
    slot = owner.slots.index(kind) + 1
    return slot - _CONSTRICTION if kind in owner.constricted else slot


def _uses(game: Game, zoo: Zoo, owner: Zoo, kind: str, base: int) -> list[Move]:
    """Return a move that uses `owner`'s card for each number of X tokens with which the card does something."""
    least: int | None = 1
    if kind in _LEAST and base + zoo.tokens > 0:
        purse = zoo.money if owner is zoo and kind in zoo.venom else game.purse(zoo)
        action = Action(zoo.seat, kind, kind in owner.upgraded, owner.variants[kind], base + zoo.tokens, purse)
        least = _LEAST[kind](game, zoo, action)
    return [] if least is None else _ACTS[kind][max(least - base, 0) : zoo.tokens + 1]


def _own_uses(game: Game, zoo: Zoo, kinds: Iterable[str]) -> list[Move]:
    moves: list[Move] = []
    for kind in kinds:
        moves += _uses(game, zoo, zoo, kind, slot_strength(zoo, kind))
    return moves


def _choices(game: Game, zoo: Zoo, but: str = "") -> list[Move]:
    kinds = without(ACTIONS, but) if but else ACTIONS
    moves = _own_uses(game, zoo, kinds)
    if zoo.tokens < tracks.MOST_TOKENS:
        moves += map(_PASSES.__getitem__, kinds)
    if game.fee_due and zoo.money < VENOM_FEE:
        return [move for move in moves if _affords_venom(zoo, move)] or moves
    return moves


def _affords_venom(zoo: Zoo, move: Move) -> bool:
    if move[1] in zoo.venom:
        return True
    if move[:2] != ("act", "sponsors"):
        return False
    upgraded = "sponsors" in zoo.upgraded
    strength: int = slot_strength(zoo, "sponsors") + move[2]
    income = strength * (2 if upgraded else 1) + tip_of(zoo.variants["sponsors"], upgraded)
    return zoo.money + income >= VENOM_FEE


def _other_choices(game: Game, zoo: Zoo, used: str = "") -> list[Move]:
    return _choices(game, zoo, used or game.last_action)


@effect("determination", "takes {}", _other_choices, optional=True)
@effect("action", "takes {}", lambda game, zoo, kind: _own_uses(game, zoo, [kind]), optional=True)
@effect("another-action", "takes {}", _choices)
@effect("choose-action", "takes {}", _choices, open=True)
def take_action(game: Game, zoo: Zoo, move: Move, *_: str) -> None:
    """Use the chosen action card, or pass with it for an X token. Each multiplier on the card repeats that."""
    kind = move[1]
    base, repeats = slot_strength(zoo, kind), zoo.multipliers.count(kind)
    game.fee_due &= kind not in zoo.venom
    if repeats:
        zoo.multipliers = tuple(other for other in zoo.multipliers if other != kind)
    _pick_up(game, zoo, zoo, kind)
    if move[0] == "pass":
        zoo.taken = zoo.taken | {"pass": zoo.taken["pass"] + 1}
        game.push(zoo, ("x-token", 1 + repeats))
    else:
        game.in_turn(zoo, *[("repeat-action", kind, base)] * repeats)
        _use(game, zoo, zoo, kind, base, move[2])


def _pick_up(game: Game, zoo: Zoo, owner: Zoo, kind: str) -> None:
    if owner.venom or owner.constricted:
        owner.venom, owner.constricted = owner.venom - {kind}, owner.constricted - {kind}
    game.deferred = ()
    game.push(zoo, ("put-back", owner.seat, kind))


def _use(game: Game, zoo: Zoo, owner: Zoo, kind: str, base: int, tokens: int) -> None:
    zoo.tokens -= tokens
    zoo.taken = zoo.taken | {kind: zoo.taken[kind] + 1}
    game.action = Action(zoo.seat, kind, kind in owner.upgraded, owner.variants[kind], base + tokens)
    game.used_once = ("harbour",) if "harbour" in game.used_once else ()
    if kind in owner.card_gains:
        zoo.card_uses += 1
        game.push(zoo, *(after(*gain) for gain in owner.card_gains[kind]))
    game.push(zoo, (kind,))


@effect(
    "repeat-action", "takes {} again", lambda game, zoo, kind, base: _uses(game, zoo, zoo, kind, base), optional=True
)
def repeat_action(game: Game, zoo: Zoo, move: Move, kind: str, base: int) -> None:
    """Use an action card once more for a multiplier, at its `base` strength plus the chosen X tokens."""
    _use(game, zoo, zoo, kind, base, move[2])


def _borrowable(game: Game, zoo: Zoo, seat: int, slots: int) -> list[Move]:
    owner = game.zoos[seat]
    return [move for kind in owner.slots[:slots] for move in _uses(game, zoo, owner, kind, slot_strength(owner, kind))]


@effect("borrowed-action", "takes its victim's {}", _borrowable, optional=True)
def take_borrowed_action(game: Game, zoo: Zoo, move: Move, seat: int, slots: int) -> None:
    """Use the chosen action card of the hypnotised rival in `seat`, with the player's own X tokens."""
    owner, (_, kind, tokens) = game.zoos[seat], move
    base = slot_strength(owner, kind)
    _pick_up(game, zoo, owner, kind)
    _use(game, zoo, owner, kind, base, tokens)


def _to_slot(zoo: Zoo, kind: str, slot: int) -> None:
    others = without(zoo.slots, kind)
    zoo.slots = (*others[: slot - 1], kind, *others[slot - 1 :])


@effect("put-back")
def put_back(game: Game, zoo: Zoo, seat: int, kind: str) -> None:
    """End an action: move the used card to slot 1 of its owner's `seat`, and queue the effects that waited for that."""
    _to_slot(game.zoos[seat], kind, 1)
    game.last_action = kind if seat == zoo.seat else game.last_action
    # Further actions may come first, so Determination notes now which card it bars.
    if game.deferred:
        game.push(zoo, *[(*one, game.last_action) if one == ("determination",) else one for one in game.deferred])
    game.action = game.deferred = None


def _boosts(game: Game, zoo: Zoo, kind: str) -> list[Move]:
    return [("to-slot", kind, slot) for slot in (1, 5) if zoo.slots[slot - 1] != kind]


@effect("boost", "moves {}", _boosts, optional=True)
@effect("clever", "moves {}", lambda _, zoo, *__: [("to-slot", kind, 1) for kind in zoo.slots[1:]], optional=True)
def move_card(game: Game, zoo: Zoo, move: Move, *source: str) -> None:
    """Move the chosen action card to the chosen slot without using it."""
    zoo.card_uses += BY_CARD in source
    _to_slot(zoo, move[1], move[2])


@effect("multiplier", "puts {}", lambda _, __, *kinds: [("multiply", kind) for kind in kinds or ACTIONS])
def multiply(game: Game, zoo: Zoo, move: Move, *_: str) -> None:
    """Put a multiplier on the chosen action card."""
    zoo.multipliers += (move[1],)


def side_moves(game: Game, zoo: Zoo) -> list[Move]:
    """Return the moves that use the harbour or a kept tile between the steps of the player's own turn.

    There are none before an action's first step, since one could leave the action with nothing to do.
    """
    if game.action and not game.action.done:
        return []
    possible = {
        "harbour": zoo.has_landmark("harbour") and "harbour" not in game.used_once and game.hands[zoo.seat],
        "marketing": "marketing" in zoo.kept and marketable(game, zoo),
        "extra-shift": "extra-shift" in zoo.kept and workers_out(game, zoo),
    }
    return [("use", name) for name, is_possible in possible.items() if is_possible]


@effect("use", "uses the {}")
def use(game: Game, zoo: Zoo, name: str) -> None:
    """Spend a kept tile, or this turn's use of the harbour, and queue its effect."""
    if name == "harbour":
        game.used_once += (name,)
    else:
        zoo.kept = without(zoo.kept, name)
    game.push(zoo, (name,))


@effect("harbour", "ships off {}", hand_cards)
def ship(game: Game, zoo: Zoo, move: Move) -> None:
    """Sell the chosen card from the hand at the harbour, for 3 money."""
    piles.discard_from_hand(game, zoo, move[1])
    zoo.map_uses += 1
    game.push(zoo, ("money", _HARBOUR_PRICE))


@effect("turn")
def begin_turn(game: Game, zoo: Zoo) -> None:
    """Start the zoo's turn, or stop the game unfinished if the zoo has had its `max_turns`."""
    if zoo.turns == game.rules.max_turns:
        game.stopped = True
        return
    game.active, game.fee_due, game.used_once, game.last_action = zoo.seat, bool(zoo.venom), (), ""
    zoo.turns += 1
    game.in_turn(zoo, ("choose-action",), ("close-turn",))


@effect("close-turn")
def close_turn(game: Game, zoo: Zoo) -> None:
    """End the turn, after a last chance for side moves if the zoo has a kept tile or the harbour map."""
    if zoo.kept or zoo.map.rule == "harbour":
        game.in_turn(zoo, ("last-call",), ("end-turn",))
    else:
        end_turn(game, zoo)


@effect("last-call", "", lambda *_: [], open=True)
def last_call(*_: object) -> None:
    """Do nothing. This effect has no moves of its own, and only gives the player a chance for side moves."""


@effect("end-turn")
def end_turn(game: Game, zoo: Zoo) -> None:
    """Take any Venom fee and refill the display. Then queue the final scoring, or any break and the next turn."""
    if game.fee_due:
        zoo.money -= min(VENOM_FEE, zoo.money)
    game.fee_due, game.camouflage = False, 0
    piles.refill(game)
    if game.players == 1:
        caller, game.turns_left = 0 if zoo.turns in tracks.SOLO_BREAKS else None, tracks.SOLO_TURNS - zoo.turns
    else:
        caller = game.break_caller
        game.turns_left = _turns_left(game, game.players - 1) if game.turns_left is None else game.turns_left - 1
    if game.turns_left == 0:
        game.in_turn(zoo, ("halve-finals",), ("final-scoring",))
        return
    game.push(game.zoos[(zoo.seat + 1) % game.players], ("turn",))
    if caller is not None:
        game.in_turn(game.zoos[caller], ("break",), ("break-over",))


def _turns_left(game: Game, if_triggered: int) -> int | None:
    for zoo in game.zoos:
        if zoo.score >= tracks.GOAL:
            return if_triggered
    return None


@effect("break-over")
def end_break(game: Game, _: Zoo) -> None:
    """Trigger the game's end if a zoo reached the goal during the break. Every seat then has one more turn."""
    if game.turns_left is None:
        game.turns_left = _turns_left(game, game.players)
