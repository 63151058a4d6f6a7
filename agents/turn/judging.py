"""How the agents that think ahead judge a position."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from boardlab.sim.errors import BrokenGame
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.standing import checked_scores, judgements, leads, side_count, win_shares
from boardlab.sim.turn.state import TurnGame

# What an ending is worth beside a game that goes on, which has 0.
_LOSS, _NOBODY_WINS = -0.5, -0.45


@contextmanager
def as_the_games_fault() -> Iterator[None]:
    """Blame the game for what it raises while a built-in agent plays legal moves on its copies."""
    try:
        yield
    except BrokenGame:
        raise
    except Exception as error:
        raise BrokenGame from error


def outlook(state: TurnGame, seat: int) -> tuple[float, float]:
    """Return how good a position is for a seat: first by its ending, if it is one, and then by the lead.

    A win comes before a game that goes on, even if it is shared with some. A draw comes after that, and before a loss.
    """
    if not state.over():
        values = judgements(state) if further_methods(type(state)).heuristic else checked_scores(state)
        return 0, leads(state, values)[seat]
    shares = win_shares(state)
    if not shares[seat]:
        ending = _LOSS if any(shares) or state.cooperative else _NOBODY_WINS
    else:
        ending = shares[seat] - 0.5 if all(shares) else shares[seat] / 2
    return ending, leads(state, checked_scores(state))[seat]


def judge_of(game: type[TurnGame]) -> Callable[[TurnGame, int], tuple[float, float]]:
    """Return `outlook`, or for a game in which each seat plays alone for its score, a quicker form of it."""
    has = further_methods(game)
    return outlook if has.heuristic or has.team_of else _outlook_by_scores


def _outlook_by_scores(state: TurnGame, seat: int) -> tuple[float, float]:
    if state.cooperative or state.players == 1 or state.over():
        return outlook(state, seat)
    rivals = checked_scores(state)
    return 0, rivals.pop(seat) - max(rivals)


def results(state: TurnGame) -> list[float]:
    """Return each seat's result in a finished game, from 0 to 1. A draw is worth as much as a win that all share."""
    shares = win_shares(state)
    if any(shares) or (sides := side_count(state)) == 1:
        return shares
    return [1 / sides] * len(shares)
