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
    """Fill the gaps among the association board's partner zoos and universities, as far as the supply lasts."""
    partners, universities = game.partner_board, game.university_board
    game.partner_board = tuple(one for one in CONTINENTS if one in partners or _in_supply(game, one, "partners"))
    plain = [one for one in PLAIN_UNIVERSITIES if one in universities or _in_supply(game, one, "universities")]
    game.university_board = (*plain, GENERIC) if game.rules.expansion else tuple(plain)


def _partners(game: Game, zoo: Zoo, upgraded: bool | None = None, from_supply: bool = False) -> list[Move]:
    """Return a move for each partner zoo that the zoo may take, from the board or from the supply.

    More than two need an `upgraded` card. Outside the Association action that is None, and the zoo's own card decides.
    """
    if len(zoo.partners) >= (
        _MOST_PARTNERS if ("association" in zoo.upgraded if upgraded is None else upgraded) else 2
    ):
        return []
    if from_supply:
        return [("partner", one) for one in CONTINENTS if _in_supply(game, one, "partners")]
    return [("partner", one) for one in game.partner_board if one not in zoo.partners]


@effect("partner", "takes {}", _partners, holds=Holds.COUNTS)
def take_partner(game: Game, zoo: Zoo, move: Move, upgraded: bool | None = None, from_supply: bool = False) -> None:
    """Take the chosen partner zoo, and queue what its icon triggers and the bonus of the space that it fills."""
    zoo.card_uses += from_supply and (move[1] in zoo.partners or move[1] not in game.partner_board)
    if not from_supply:
        game.partner_board = without(game.partner_board, move[1])
    zoo.partners += (move[1],)
    column: dict[int, list[Pending]] = {2: [("upgrade",)], 3: [("worker",)], 4: _points(zoo.map.last_partner)}
    game.push(zoo, *column.get(len(zoo.partners), ()), *add_icons(game, zoo, move[1:]))


def _points(conservation: int) -> list[Pending]:
    return [("conservation", conservation)] if conservation else []


def _universities(game: Game, zoo: Zoo, from_supply: bool = False) -> list[Move]:
    if len(zoo.universities) >= _MOST_UNIVERSITIES:
        return []
    if from_supply:
        plain, special = [one for one in PLAIN_UNIVERSITIES if _in_supply(game, one, "universities")], True
    else:
        plain = [one for one in game.university_board if one != GENERIC and one not in zoo.universities]
        special = GENERIC in game.university_board and all(one in PLAIN_UNIVERSITIES for one in zoo.universities)
    left = []
    if special and game.rules.new_university[zoo.seat]:
        taken = {one for other in game.zoos for one in other.universities}
        left = [one for one in CATEGORY_UNIVERSITIES if one not in taken]
    return [("university", one) for one in plain + left]


@effect("university", "takes {}", _universities, holds=Holds.COUNTS)
def take_university(game: Game, zoo: Zoo, move: Move, from_supply: bool = False) -> None:
    """Add the chosen university to the zoo, and queue what it brings and the bonus of the space that it fills."""
    name = move[1]
    zoo.card_uses += from_supply and move not in _universities(game, zoo)
    if not from_supply:
        game.university_board = without(game.university_board, name if name in PLAIN_UNIVERSITIES else GENERIC)
    zoo.universities += (name,)
    icons, reputation = PLAIN_UNIVERSITIES.get(name, ((name, "research"), 0))
    column: dict[int, list[Pending]] = {2: [("upgrade",)], 3: _points(zoo.map.last_university)}
    due = list(column.get(len(zoo.universities), ()))
    if reputation:
        due.append(("reputation", reputation))
    if name not in PLAIN_UNIVERSITIES:
        due.append(("search", name))
    game.push(zoo, *due, *add_icons(game, zoo, icons))


def value_of(zoo: Zoo, task: str) -> int:
    """Return the strength that a task needs for this zoo."""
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
    """Yield the moves that the Association action allows next. A task's move ends with its number of extra workers."""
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
            fitting = [0] if value <= strength else []
        if fitting and _is_possible(game, zoo, action, task):
            for extra in fitting:
                yield "task", task, extra
        hires = task == "support" and action.variant == HIRING and not action.upgraded
        if fitting and hires and zoo.workers < tracks.MOST_WORKERS:
            yield HIRE
    if action.variant == FLEXIBLE and not action.upgraded and action.strength >= 5:
        yield SWAP


def least_for_association(game: Game, zoo: Zoo, action: Action) -> int | None:
    """Return the least strength, up to the action's own, at which an Association action does something, or None.

    It may overwrite `action.strength`.
    """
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
    """Start the Association action: its tasks come first, and then the chance to donate."""
    game.in_turn(zoo, ("task",), ("closing-donation",))


def _moves(game: Game, zoo: Zoo) -> list[Move]:
    action = game.in_use
    moves = list(task_moves(game, zoo, action))
    if action.done:
        moves.append(DONE)
    return moves


@effect("task", "chooses {}", _moves, open=True)
def do_task(game: Game, zoo: Zoo, move: Move) -> None:
    """Send workers to the chosen task and queue its effect. SWAP brings another action instead, and HIRE a worker."""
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
    due: list[Pending] = [("worker",) if move == HIRE else _task_effect(action, task)]
    if token:
        due.append(("x-token", 1))
    game.in_turn(zoo, *due, ("task",))


def donation_price(game: Game, zoo: Zoo, discount: int = 0) -> int:
    """Return what the next donation costs this zoo, after `discount` and the zoo's own discount."""
    prices = tracks.donation_prices(game.players)
    price = prices[game.donations] if game.donations < len(prices) else tracks.LAST_DONATION
    if "cheap donations" in zoo.perks:
        discount += zoo.icons["research"]
    return max(price - discount, 0)


def _donations(game: Game, zoo: Zoo, discount: int = 0) -> list[Move]:
    return [("donate",)] if donation_price(game, zoo, discount) <= game.purse(zoo) else []


@effect("donation", "makes a donation", _donations, optional=True)
def donate(game: Game, zoo: Zoo, _: Move, discount: int = 0) -> None:
    """Pay for the next donation, and queue its 1 conservation."""
    zoo.money -= donation_price(game, zoo, discount)
    game.donations, zoo.donations = game.donations + 1, zoo.donations + 1
    game.push(zoo, ("conservation", 1))


def _token_discount(game: Game, zoo: Zoo) -> int:
    return zoo.tokens if game.in_use.variant == THRIFTY else 0


def _closing_moves(game: Game, zoo: Zoo) -> list[Move]:
    action = game.in_use
    if not (action.upgraded and action.done):
        return []
    moves = _donations(game, zoo, _token_discount(game, zoo))
    if action.variant == FLEXIBLE:
        moves.append(("gain", "card"))
    return moves


@effect("closing-donation", "chooses {}", _closing_moves, optional=True, open=True)
def close(game: Game, zoo: Zoo, move: Move) -> None:
    """End an upgraded Association action with a donation, or with the card that the FLEXIBLE variant offers instead."""
    zoo.card_uses += move[0] != "donate" or bool(_token_discount(game, zoo))
    if move[0] == "donate":
        donate(game, zoo, move, _token_discount(game, zoo))
    else:
        game.push(zoo, ("card", 1))


def workers_out(game: Game, zoo: Zoo) -> list[Move]:
    """Return a move to recall a worker for each task on which the zoo has one."""
    return [("recall", task) for task in TASKS if zoo.at_work[task]]


@effect("extra-shift", "brings {}", workers_out, optional=True)
def recall(game: Game, zoo: Zoo, move: Move) -> None:
    """Bring one worker back from the chosen task."""
    zoo.at_work = zoo.at_work | {move[1]: zoo.at_work[move[1]] - 1}
