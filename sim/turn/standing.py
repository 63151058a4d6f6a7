"""Who has won a turn game, and who is ahead in it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from boardlab.sim.errors import BrokenGame
from boardlab.sim.turn.state import TurnGame, team_means, teams_of

MAX_SCORE = 10**9
_NUMBER, _PLAIN = (int, float, Real, np.bool_), (int, float)


def is_number(value: object) -> bool:
    """Return whether a value is a number that the lab can sum."""
    return isinstance(value, _NUMBER) and math.fabs(value) <= MAX_SCORE


def checked_scores(state: TurnGame) -> list[float]:
    """Return each seat's score, or raise `BrokenGame` if the game gives anything else."""
    given: Any = state.scores()
    if type(given) is list and len(given) == state.players:
        for score in given:  # the usual case, at a quarter of the cost
            if type(score) not in _PLAIN or not -MAX_SCORE <= score <= MAX_SCORE:
                break
        else:
            return given.copy()
    scores = [] if isinstance(given, Mapping) else list(given) if hasattr(given, "__len__") else [given] * state.players
    if len(scores) != state.players or not all(map(is_number, scores)):
        raise BrokenGame(f"`scores` gave {given!r:.60}", "Return a list with a number for each seat, within ±10^9.")
    return scores


def winning_seats(state: TurnGame) -> tuple[list[int], int]:
    """Return the winners of a finished game with their team-mates, and among how many sides the win is split."""
    named, seats = state.winners(), range(state.players)
    winners = list(named) if isinstance(named, Iterable) else [named, named]  # one seat alone is no list
    if not all(one in seats and not isinstance(one, bool) for one in winners) or len(set(winners)) < len(winners):
        raise BrokenGame(
            f"`winners` gave {named!r:.60}", "List each winning seat once, counted from 0. For a draw, return []."
        )
    if state.cooperative or (teams := teams_of(state)) is None:
        return winners, 1 if state.cooperative else max(len(winners), 1)
    sides = {teams[int(seat)] for seat in winners}
    return [seat for seat in seats if teams[seat] in sides], max(len(sides), 1)


def win_shares(state: TurnGame) -> list[float]:
    """Return each seat's share of the win in a finished game. Every seat of a team gets the team's share."""
    winners, sides = winning_seats(state)
    return [1 / sides if seat in winners else 0 for seat in range(state.players)]


def side_count(state: TurnGame) -> int:
    """Return how many teams, or seats that play alone, compete."""
    return 1 if state.cooperative else len(set(teams_of(state) or range(state.players)))


def judgements(state: Any) -> list[float]:
    """Return the game's `heuristic` for each seat."""
    values = [state.heuristic(seat) for seat in range(state.players)]
    for value in values:
        if not isinstance(value, _NUMBER) or value != value:
            raise BrokenGame(f"`heuristic` gave {value!r:.40}", "Return one number; more is better for that seat.")
    return [min(max(float(value), -1e100), 1e100) for value in values]  # a game may well give infinity


def leads(state: TurnGame, values: Sequence[float]) -> list[float]:
    """Return each seat's value minus its best rival's, team against team. Without rivals it is the mean value."""
    if not state.cooperative and len(values) > 1:
        teams = teams_of(state)
        values = team_means(values, teams)
        sides = values if teams is None else list(dict(zip(teams, values, strict=True)).values())
        if len(sides) > 1:
            *_, second, best = sorted(sides)
            return [value - (second if value == best else best) for value in values]
    return [sum(values) / len(values)] * len(values)
