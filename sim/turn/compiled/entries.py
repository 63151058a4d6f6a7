"""The functions by which kernels call a game's methods, in the Python that can be compiled.

Each has two whole numbers as parameters, and `game` stands for the game. `program` gives each its register.
"""

from typing import Any

from boardlab.sim.native.memory import PLAINLY, WITH_NAMES

_: Any = None
game: Any = None


def start(luck: int, unused: int) -> int:
    _.release()
    game.start(_.luck_at(luck))
    return 0


def over(first: int, second: int) -> int:
    _.release()
    return 1 if game.over() else 0


def offered() -> Any:
    if not 0 <= game.seat < game.players:
        raise ValueError
    found = _.listed(game.actions())
    if not found:
        raise ValueError
    return found


def actions(first: int, second: int) -> Any:
    _.release()
    return offered()


def play(action: int, luck: int) -> int:
    _.release()
    game.play(_.action_at(action, 0), _.luck_at(luck))
    return 0


def roll_out(luck: int, limit: int) -> int:
    rng = _.luck_at(luck)
    for moves in range(limit):
        _.release()
        if game.over() or _.is_crowded():
            return moves
        game.play(rng.choice(offered()), rng)
    return limit


def together(first: int, second: int) -> Any:
    _.release()
    return _.seats(game.together())


def play_together(choices: int, luck: int) -> int:
    _.release()
    seats = _.seats_at(choices)
    chosen = {seat: _.action_at(choices, seat) for seat in range(game.players) if seats >> seat & 1}
    game.play_together(chosen, _.luck_at(luck))
    return 0


def seat_scores() -> Any:
    return _.by_seat(game.scores(), game.players)


def scores(first: int, second: int) -> Any:
    _.release()
    return [float(score) for score in seat_scores()]


def heuristic(first: int, second: int) -> Any:
    _.release()
    return [float(game.heuristic(seat)) for seat in range(game.players)]


def winners(first: int, second: int) -> Any:
    _.release()
    return _.seats(game.winners())


def all_or_none(self: Any) -> Any:
    """`TurnGame.winners` in a cooperative game."""
    return [seat for seat in range(game.players) if game.won()]


def highest(self: Any) -> Any:
    """`TurnGame.winners` without teams."""
    return best_of(seat_scores())


def highest_teams(self: Any) -> Any:
    """`TurnGame.winners` with teams."""
    side, score = seat_sides(), seat_scores()
    return best_of([sum(score[at] for at in range(len(side)) if side[at] == own) / side.count(own) for own in side])


def best_of(values: Any) -> Any:
    best = max(values)
    return [seat for seat, value in enumerate(values) if value == best]


def seat_sides() -> Any:
    labels = [game.team_of(seat) for seat in range(game.players)]
    return [seat if label is None else labels.index(label) for seat, label in enumerate(labels)]


def sides(first: int, second: int) -> Any:
    _.release()
    return seat_sides()


def round_number(first: int, second: int) -> Any:
    _.release()
    return _.whole(game.round_number())


def redeal(seat: int, luck: int) -> int:
    _.release()
    game.redeal(seat, _.luck_at(luck))
    return 0


def observe(seat: int, packing: int) -> Any:
    _.release()
    _.pack_so(packing)
    return _.packed(game.observe(seat))


def packed_action(action: int, unused: int) -> Any:
    _.release()
    _.pack_so(PLAINLY)
    return _.packed(_.action_at(action, 0))


def own_name(action: int, unused: int) -> Any:
    _.release()
    return _.text(game.action_name(_.action_at(action, 0)))


def usual_name(action: int, unused: int) -> Any:
    _.release()
    return _.text(_.first_item(_.action_at(action, 0)))


def metrics(first: int, second: int) -> Any:
    _.release()
    _.pack_so(WITH_NAMES)
    return _.packed(game.metrics())


def factions(first: int, second: int) -> Any:
    _.release()
    _.pack_so(WITH_NAMES)
    return _.packed([game.faction_of(seat) for seat in range(game.players)])


def teams(first: int, second: int) -> Any:
    _.release()
    _.pack_so(WITH_NAMES)
    return _.packed([game.team_of(seat) for seat in range(game.players)])


def packed_state(first: int, second: int) -> Any:
    _.release()
    _.pack_so(PLAINLY)
    return game.all_fields_packed()
