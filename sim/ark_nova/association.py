"""The Association action with its four alternative cards: tasks, partner zoos, universities and donations."""

from collections.abc import Iterator

from boardlab.sim.ark_nova import tracks
from boardlab.sim.ark_nova.effects import Holds, effect
from boardlab.sim.ark_nova.gains import add_icons, may_gain_reputation
from boardlab.sim.ark_nova.state import Action, Game, Zoo, without
from boardlab.sim.ark_nova.supporting import supportable
from boardlab.sim.ark_nova.terms import CONTINENTS, DONE, TASKS, Move, Pending, after
from boardlab.sim.ark_nova.tracks import CATEGORY_UNIVERSITIES, COPIES, GENERIC, PLAIN_UNIVERSITIES

FROM_SUPPLY, HIRING, THRIFTY, FLEXIBLE = range(1, 5)
SWAP: Move = ("swap",)
HIRE: Move = ("hire",)
_MOST_PARTNERS, _MOST_UNIVERSITIES, _MOST_ON_TASK = 4, 3, 3


def _in_supply(game: Game, tile: str, held: str) -> bool:
    board = game.partner_board if held == "partners" else game.university_board
    return sum(getattr(zoo, held).count(tile) for zoo in game.zoos) + (tile in board) < COPIES


def restock(game: Game) -> None:
    partners, universities = game.partner_board, game.university_board
    game.partner_board = tuple(one for one in CONTINENTS if one in partners or _in_supply(game, one, "partners"))
    plain = [one for one in PLAIN_UNIVERSITIES if one in universities or _in_supply(game, one, "universities")]
    game.university_board = (*plain, *[GENERIC] * game.rules.expansion)


def _partners(game: Game, zoo: Zoo, upgraded: bool | None = None, from_supply: bool = False) -> list[Move]:
    """Outside the Association action, it is the zoo's own card that must be `upgraded` for a third."""
    if len(zoo.partners) >= (
        _MOST_PARTNERS if ("association" in zoo.upgraded if upgraded is None else upgraded) else 2
    ):
        return []
    if from_supply:
        return [("partner", one) for one in CONTINENTS if _in_supply(game, one, "partners")]
    return [("partner", one) for one in game.partner_board if one not in zoo.partners]


@effect("partner", "takes {}", _partners, holds=Holds.COUNTS)
def take_partner(game: Game, zoo: Zoo, move: Move, upgraded: bool | None = None, from_supply: bool = False) -> None:
    zoo.card_uses += from_supply and (move[1] in zoo.partners or move[1] not in game.partner_board)
    if not from_supply:
        game.partner_board = without(game.partner_board, move[1])
    zoo.partners += (move[1],)
    column: dict[int, list[Pending]] = {2: [("upgrade",)], 3: [("worker",)], 4: _points(zoo.map.last_partner)}
    game.push(zoo, *column.get(len(zoo.partners), ()), *add_icons(game, zoo, move[1:]))


def _points(conservation: int) -> list[Pending]:
    return [("conservation", conservation)] * bool(conservation)


def _universities(game: Game, zoo: Zoo, from_supply: bool = False) -> list[Move]:
    if len(zoo.universities) >= _MOST_UNIVERSITIES:
        return []
    if from_supply:
        plain, special = [one for one in PLAIN_UNIVERSITIES if _in_supply(game, one, "universities")], True
    else:
        plain = [one for one in game.university_board if one != GENERIC and one not in zoo.universities]
        special = GENERIC in game.university_board and all(one in PLAIN_UNIVERSITIES for one in zoo.universities)
    taken = {one for other in game.zoos for one in other.universities}
    left = [one for one in CATEGORY_UNIVERSITIES if one not in taken] * (
        special and game.rules.new_university[zoo.seat]
    )
    return [("university", one) for one in plain + left]


@effect("university", "takes {}", _universities, holds=Holds.COUNTS)
def take_university(game: Game, zoo: Zoo, move: Move, from_supply: bool = False) -> None:
    name = move[1]
    zoo.card_uses += from_supply and move not in _universities(game, zoo)
    if not from_supply:
        game.university_board = without(game.university_board, name if name in PLAIN_UNIVERSITIES else GENERIC)
    zoo.universities += (name,)
    icons, reputation = PLAIN_UNIVERSITIES.get(name, ((name, "research"), 0))
    column: dict[int, list[Pending]] = {2: [("upgrade",)], 3: _points(zoo.map.last_university)}
    due = [*column.get(len(zoo.universities), ()), *[("reputation", reputation)] * bool(reputation)]
    game.push(zoo, *due, *[("search", name)] * (name not in PLAIN_UNIVERSITIES), *add_icons(game, zoo, icons))


def value_of(zoo: Zoo, task: str) -> int:
    return tracks.TASK_VALUES[task] - (task == "support" and "cheap support" in zoo.perks)


def _task_effect(action: Action, task: str) -> Pending:
    from_supply = action.variant == FROM_SUPPLY
    if task == "partner":
        return "partner", action.upgraded, from_supply
    if task == "university":
        return "university", from_supply and action.upgraded
    return ("reputation", 2) if task == "reputation" else ("support", action.upgraded)


def _is_possible(game: Game, zoo: Zoo, action: Action, task: str) -> bool:
    if task == "support":
        purse = game.purse(zoo) if action.purse is None else action.purse
        return next(supportable(game, zoo, action.upgraded, purse), None) is not None
    if task == "reputation":
        return may_gain_reputation(zoo)
    offers = {"partner": _partners, "university": _universities}
    return bool(offers[task](game, zoo, *_task_effect(action, task)[1:]))  # type: ignore[operator]


def task_moves(game: Game, zoo: Zoo, action: Action) -> Iterator[Move]:
    """Each task comes with the extra workers that go with it."""
    if action.done and not action.upgraded:
        return
    idle, strength = zoo.workers - sum(zoo.at_work.values()), action.strength - action.spent
    for task in TASKS if idle else ():
        there, value = zoo.at_work[task], value_of(zoo, task)
        spare = min(idle, _MOST_ON_TASK - there) - (2 if there else 1)
        if task in action.done or spare < 0:
            continue
        if action.variant == HIRING and action.upgraded:
            fitting = [extra for extra in range(spare + 1) if value - 2 * extra <= strength and 2 * (extra - 1) < value]
        else:
            fitting = [0] * (value <= strength)
        if fitting and _is_possible(game, zoo, action, task):
            for extra in fitting:
                yield "task", task, extra
        if fitting and task == "support" and action.variant == HIRING and not action.upgraded:
            yield from [HIRE] * (zoo.workers < tracks.MOST_WORKERS)
    if action.variant == FLEXIBLE and not action.upgraded and action.strength >= 5:
        yield SWAP


def least_for_association(game: Game, zoo: Zoo, action: Action) -> int | None:
    """The least strength, up to the action's, at which it does something."""
    if action.variant == HIRING:
        for strength in range(1, min(action.strength, 5) + 1):
            action.strength = strength
            if any(task_moves(game, zoo, action)):
                return strength
    elif zoo.workers > sum(zoo.at_work.values()) or action.variant == FLEXIBLE:
        for move in task_moves(game, zoo, action):  # the cheapest comes first
            return 5 if move == SWAP else value_of(zoo, move[1])
    return None


@effect("association")
def begin(game: Game, zoo: Zoo) -> None:
    game.in_turn(zoo, ("task",), ("closing-donation",))


def _moves(game: Game, zoo: Zoo) -> list[Move]:
    action = game.in_use
    return [*task_moves(game, zoo, action), *[DONE] * bool(action.done)]


@effect("task", "chooses {}", _moves, open=True)
def do_task(game: Game, zoo: Zoo, move: Move) -> None:
    action = game.in_use
    if move == SWAP:
        zoo.card_uses += 1
        game.push(zoo, after("another-action", "association"))
        return
    _, task, extra = ("task", "support", 1) if move == HIRE else move
    zoo.at_work = zoo.at_work | {task: zoo.at_work[task] + (2 if zoo.at_work[task] else 1) + extra}
    action.done, action.spent = (*action.done, task), action.spent + max(value_of(zoo, task) - 2 * extra, 0)
    token = action.variant == THRIFTY and not action.upgraded and action.strength > value_of(zoo, task)
    zoo.card_uses += (token and zoo.tokens < tracks.MOST_TOKENS) or bool(extra)
    game.in_turn(zoo, ("worker",) if move == HIRE else _task_effect(action, task), *[("x-token", 1)] * token, ("task",))


def donation_price(game: Game, zoo: Zoo, discount: int = 0) -> int:
    prices = tracks.donation_prices(game.players)
    price = prices[game.donations] if game.donations < len(prices) else tracks.LAST_DONATION
    return max(price - discount - zoo.icons["research"] * ("cheap donations" in zoo.perks), 0)


def _donations(game: Game, zoo: Zoo, discount: int = 0) -> list[Move]:
    return [("donate",)] * (donation_price(game, zoo, discount) <= game.purse(zoo))


@effect("donation", "makes a donation", _donations, optional=True)
def donate(game: Game, zoo: Zoo, _: Move, discount: int = 0) -> None:
    zoo.money -= donation_price(game, zoo, discount)
    game.donations, zoo.donations = game.donations + 1, zoo.donations + 1
    game.push(zoo, ("conservation", 1))


def _token_discount(game: Game, zoo: Zoo) -> int:
    return zoo.tokens * (game.in_use.variant == THRIFTY)


def _closing_moves(game: Game, zoo: Zoo) -> list[Move]:
    action = game.in_use
    if not (action.upgraded and action.done):
        return []
    return [*_donations(game, zoo, _token_discount(game, zoo)), *[("gain", "card")] * (action.variant == FLEXIBLE)]


@effect("closing-donation", "chooses {}", _closing_moves, optional=True, open=True)
def close(game: Game, zoo: Zoo, move: Move) -> None:
    zoo.card_uses += move[0] != "donate" or bool(_token_discount(game, zoo))
    if move[0] == "donate":
        donate(game, zoo, move, _token_discount(game, zoo))
    else:
        game.push(zoo, ("card", 1))


def workers_out(game: Game, zoo: Zoo) -> list[Move]:
    return [("recall", task) for task in TASKS if zoo.at_work[task]]


@effect("extra-shift", "brings {}", workers_out, optional=True)
def recall(game: Game, zoo: Zoo, move: Move) -> None:
    zoo.at_work = zoo.at_work | {move[1]: zoo.at_work[move[1]] - 1}
