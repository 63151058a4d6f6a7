"""Each legal move as the steps that a sketch would take. A move that leaves a choice open has a step for each way."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from boardlab.agents.ark_nova.evaluation.hand import FLOCK, SPECIAL
from boardlab.agents.ark_nova.model.association import UNIVERSITY_NAMES
from boardlab.agents.ark_nova.model.from_game import ACTION_NUMBERS, KIND_NUMBERS, Easel
from boardlab.agents.ark_nova.sketch import goods, operations
from boardlab.agents.ark_nova.sketch.goods import terms_of
from boardlab.agents.ark_nova.sketch.operations import ALONE, FREE
from boardlab.agents.ark_nova.sketch.sketch import AQUARIUM, HOMES, NONE, UNIQUE
from boardlab.sim.ark_nova import piles
from boardlab.sim.ark_nova.build_action import ON_TERRAIN, SPACE_PRICE
from boardlab.sim.ark_nova.grid import SIZES
from boardlab.sim.ark_nova.sponsoring import level_of, marketable
from boardlab.sim.ark_nova.state import VENOM_FEE, Game, Zoo
from boardlab.sim.ark_nova.terms import CONTINENTS, DONE, KIOSK, TASKS, Move, Pending
from boardlab.sim.ark_nova.turns import slot_strength


class Option(NamedTuple):
    """One way to play a move on a sketch, with the same fields as `sketch.Step`."""

    operation: int = operations.NOTHING
    what: int = 0
    detail: int = 0
    lose: int = NONE
    money: int = 0
    good: int = 0
    amount: float = 0


@dataclass(frozen=True, slots=True)
class Decision:
    """A question that the game puts to a seat: the effect that asks, and the easel that holds the position."""

    game: Game
    zoo: Zoo
    effect: Pending
    easel: Easel

    def number(self, card: int | str) -> int:
        """Return the scene's number for a card or a tile, or raise `Overlooked` if the scene lacks it."""
        return _found(self.easel.numbers, card)


class Overlooked(Exception):
    """The error for a move about something that the scene had no room for."""


def _found(numbers: dict[Any, int], name: object) -> int:
    if name not in numbers:
        raise Overlooked
    return numbers[name]


Options = Iterable[Option]
_LOOPS = ("build", "play-animal", "sponsor", "closing-donation")
_GAINS: dict[str, Pending] = {
    "worker": ("worker",),
    "money": ("money", 5),
    "reputation": ("reputation", 1),
    "card": ("card", 1),
    KIOSK: ("posturing", 1),
}


def options_of(at: Decision, move: Move) -> Options:
    """Return the ways in which a sketch can play a move, or none if the scene lacks what it is about."""
    if move == DONE and at.effect[0] == "task":
        return [Option(operations.LAST_TASK)]
    if move == DONE:
        return [Option(operations.FINISH if at.effect[0] in _LOOPS else operations.NOTHING)]
    try:
        return (_BY_VERB.get(move[0]) or _BY_EFFECT[at.effect[0]])(at, *move[1:])
    except Overlooked:
        return []


def _gaining(effect: Pending, **more: Any) -> Option:
    """Return an option that gains an effect. If the effect has several terms, the first stands for all."""
    term = terms_of([effect])[0]
    return Option(what=term.action, good=term.good, amount=term.amount, **more)


def _venom_saved(at: Decision, action: str) -> int:
    return min(VENOM_FEE, at.zoo.money) if at.game.fee_due and action in at.zoo.venom else 0


def _begin(at: Decision, action: str, _: int) -> Options:
    key, *arguments = at.effect
    owner = at.game.zoos[arguments[0]] if key == "borrowed-action" else at.zoo
    base = arguments[1] if key == "repeat-action" else slot_strength(owner, action)
    detail = (base + 8) << 1 | (owner is not at.zoo)
    return [Option(operations.BEGIN, ACTION_NUMBERS[action], detail, money=_venom_saved(at, action))]


def _pass(at: Decision, action: str) -> Options:
    return [Option(operations.PASS, ACTION_NUMBERS[action], money=_venom_saved(at, action), good=goods.TOKEN, amount=1)]


def _build(at: Decision, kind: str) -> Options:
    return [Option(operations.ERECT if at.effect[0] == "build" else operations.EXTRA, KIND_NUMBERS[kind])]


def _site(at: Decision, spaces: int) -> Options:
    action, money = at.game.action, 0
    if at.effect[0] == "site" and action and action.variant == ON_TERRAIN and spaces & ~at.zoo.map.land:
        money = 2 if action.upgraded else -2
    return [Option(operations.SITE, KIND_NUMBERS.get(at.effect[1], UNIQUE), spaces, money=money)]


def _occupy(at: Decision, spaces: int) -> Options:
    option = Option(operations.OCCUPY, _found(at.easel.vacancies, spaces))
    if at.effect[0] == "cut-down":
        return [option._replace(money=SPACE_PRICE * spaces.bit_count())]
    by_tower = at.zoo.map.rule == "tower" and spaces & at.zoo.map.landmark
    return [option._replace(good=goods.APPEAL, amount=2 if by_tower else 0)]


def _house_in(at: Decision, home: str) -> Options:
    markers = dict(at.game.rules.animals[at.effect[1]].markers)[home]
    return [Option(operations.OCCUPY, SPECIAL + HOMES.index(home), markers)]


def _task(at: Decision, task: str, extra: int) -> Options:
    """Return an option for each way to do an association task.

    `extra` is ignored: a sketch sends just the extra workers that it needs, and of equal moves the first is taken.
    """
    if task == "support":
        cards = at.game.hands[at.zoo.seat] + (piles.in_range(at.game, at.zoo) if at.game.in_use.upgraded else [])
        listed = [one.card for one in at.game.base_projects + at.game.played_projects if at.zoo.seat not in one.holders]
        goals = [at.easel.goals[card] for card in listed + cards if card in at.easel.goals]
        return [Option(operations.SUPPORT, goal, slot << 1) for goal in goals for slot in range(3)]
    if task == "reputation":
        return [Option(operations.LOBBY)]
    operation, count = (
        (operations.PARTNER, len(CONTINENTS)) if task == "partner" else (operations.UNIVERSITY, len(UNIVERSITY_NAMES))
    )
    return [Option(operation, which) for which in range(count)]


def _support(at: Decision, card: int, *slots: int) -> Options:
    return [Option(operations.SUPPORT, _found(at.easel.goals, card), slot << 1 | FREE) for slot in slots or range(3)]


def _trade(at: Decision, given: str, taken: str) -> Options:
    if given == "money":
        return [_gaining((taken, 1), money=-5)]
    return [_gaining((taken, 5 if taken == "money" else 1), operation=operations.SPEND_TOKEN)]


def _gain(at: Decision, name: str) -> Options:
    effect = _GAINS.get(name) or ("appeal", 1 if at.effect[0] == "fame" else 2)
    return [_gaining(effect, operation=operations.FINISH if at.effect[0] in _LOOPS else operations.NOTHING)]


def _market(at: Decision, card: int) -> Options:
    return [Option(operations.SPONSOR, at.number(card), FREE, money=-level_of(at.game, at.zoo, card))]


def _discard_to_market(at: Decision, card: int) -> Options:
    others = [other for _, other in marketable(at.game, at.zoo) if other != card]
    options = [option for other in others for option in _market(at, other)]
    return [option._replace(operation=operations.MARKET, lose=at.number(card)) for option in options]


def _exchange(at: Decision, card: int) -> Options:
    shown = [other for other in piles.shown(at.game) if other in at.game.rules.sponsors]
    return [Option(operations.TAKE, at.number(other), lose=at.number(card)) for other in shown]


def _use(at: Decision, name: str) -> Options:
    """Return the options for using the harbour or a kept tile.

    A kept tile could be used later, so using it now must bring more than its price.
    """
    if name == "harbour":
        return [Option(lose=at.number(card), money=3) for card in at.game.hands[at.zoo.seat]]
    if name == "marketing":
        options = [option for _, card in marketable(at.game, at.zoo) for option in _market(at, card)]
    else:
        options = [Option(operations.RECALL, task) for task, name in enumerate(TASKS) if at.zoo.at_work[name]]
    return [option._replace(good=goods.MARKETING, amount=-1) for option in options]


def _take(at: Decision, card: int) -> Options:
    return [Option(operations.TAKE, at.number(card), money=2 if at.game.marks.get(card) == at.zoo.seat else 0)]


def _mark(at: Decision, card: int) -> Options:
    """Return the option of marking a card. The lower its folder, the sooner it is discarded into the hand."""
    return [Option(operations.TAKE, at.number(card), good=goods.MARK, amount=1 - piles.folder_of(at.game, card) / 3)]


def _dig(at: Decision, card: int) -> Options:
    if card not in at.game.display:
        return [Option(lose=at.number(card), good=goods.CARD, amount=1)]
    return [Option(operations.TAKE, at.number(card))] if at.game.marks.get(card) == at.zoo.seat else []


def _losing(good: int, amount: float) -> Callable[[Decision, int], Options]:
    return lambda at, card: [Option(lose=at.number(card), good=good, amount=amount)]


def _glide(at: Decision, card: int) -> Options:
    return _losing(goods.APPEAL, 2 * at.game.rules.icons[card].count("sea-animal"))(at, card)


def _borrow_from(at: Decision, card: int) -> Options:
    return [_gaining(one) for one in at.game.rules.abilities(at.game.rules.animals[card]) if one[0] != "symbiosis"]


def _buy(at: Decision) -> Options:
    if at.effect[0] == "buy-appeal":
        return [_gaining(("appeal", 1), money=-2)]
    return [Option(operations.SLOT, action, 1, money=-2) for action in ACTION_NUMBERS.values()]


def _give(at: Decision, what: str) -> Options:
    return [Option(money=-5) if what == "money" else Option(good=goods.CARD, amount=-1)]


def _extra_building(at: Decision, kind: str) -> Options:
    return [Option(operations.EXTRA, KIND_NUMBERS[kind], 3 - at.game.in_use.upgraded)]


def _play(how: int) -> Callable[[Decision, int], Options]:
    return lambda at, card: [Option(operations.PLAY, at.number(card), FREE if at.effect[0] == "play-small" else how)]


_BY_VERB: dict[str, Callable[..., Options]] = {
    "act": _begin,
    "pass": _pass,
    "build": _build,
    "extra-building": _extra_building,
    "repeat": lambda _, kind: [Option(operations.EXTRA, KIND_NUMBERS[kind], SPACE_PRICE * SIZES[kind])],
    "card-alone": _play(ALONE),
    "card-by-tile": _play(0),
    "card-alone-by-tile": _play(ALONE),
    "in": _house_in,
    "split": lambda _, *markers: [Option(operations.OCCUPY, SPECIAL + AQUARIUM, sum(markers))],
    "flock": lambda _: [Option(operations.OCCUPY, FLOCK)],
    "task": _task,
    "hire": lambda _: [Option(operations.HIRE)],
    "swap": lambda _: [Option(operations.SWAP)],
    "partner": lambda _, continent: [Option(operations.PARTNER, CONTINENTS.index(continent), FREE)],
    "university": lambda _, name: [Option(operations.UNIVERSITY, UNIVERSITY_NAMES.index(name), FREE)],
    "slot": lambda at, slot: _support(at, at.effect[1], slot),
    "edge": lambda _, place: [Option(operations.EDGE, place)],
    "donate": lambda at: [Option(operations.DONATE, 0, at.effect[0] == "donation")],
    "recall": lambda _, task: [Option(operations.RECALL, TASKS.index(task))],
    "draw": lambda at: [Option(operations.DRAW, at.game.in_use.strength)],
    "snap": lambda at: [Option(operations.SNAP, at.number(card)) for card in piles.shown(at.game)],
    "deck": lambda _: [Option(good=goods.CARD, amount=1)],
    "break": lambda at: [Option(operations.BREAK, at.game.in_use.strength)],
    "sell": _losing(goods.MONEY, 4),
    "rebate": lambda at, card: [Option(operations.REBATE, lose=at.number(card))],
    "market": _discard_to_market,
    "exchange": _exchange,
    "trade": _trade,
    "upgrade": lambda _, action: [Option(operations.UPGRADE, ACTION_NUMBERS[action])],
    "to-slot": lambda _, action, slot: [Option(operations.SLOT, ACTION_NUMBERS[action], slot)],
    "multiply": lambda _, action: [_gaining(("multiplier", action))],
    "tile": lambda at, name: [Option(operations.CLAIM, at.number(name))],
    "gain": _gain,
    "give": _give,
    "option": lambda at, place: [_gaining(at.effect[1 + place])],
    "use": _use,
    "yes": _buy,
}
#: For the verbs "card" and "at", which mean what the effect says.
_BY_EFFECT: dict[str, Callable[..., Options]] = {
    **dict.fromkeys(("site", "place"), _site),
    **dict.fromkeys(("house", "cut-down"), _occupy),
    **dict.fromkeys(("play-animal", "play-small"), _play(0)),
    **dict.fromkeys(("marketing", "limited-marketing"), _market),
    **dict.fromkeys(("card", "snapping", "keep", "take-small", "take-sponsor", "rescue"), _take),
    **dict.fromkeys(("assertion", "dominance"), _take),
    "border-find": lambda at, space: [_gaining(at.zoo.map.bonuses[space])],
    "sponsor": lambda at, card: [Option(operations.SPONSOR, at.number(card))],
    "support": _support,
    "release": lambda at, card: [Option(operations.GIVE_UP, at.number(card))],
    "expedition": lambda at, card: [Option(operations.GIVE_UP, at.number(card), good=goods.CONSERVATION, amount=1)],
    "discard": _losing(goods.POINT, 0),
    "sunbathing": _losing(goods.MONEY, 4),
    "harbour": _losing(goods.MONEY, 3),
    "pouch": _losing(goods.APPEAL, 2),
    "glide": _glide,
    "digging": _dig,
    "mark": _mark,
    "symbiosis": _borrow_from,
    "discard-final": lambda at, card: [Option(operations.DROP_FINAL, at.number(card))],
}
