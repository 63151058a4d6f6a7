"""An agent against best play, in games that are small enough to solve. It is asked in every position that matters."""

from collections import Counter
from collections.abc import Hashable
from functools import cache
from importlib import import_module
from random import Random
from statistics import fmean
from typing import Any

from boardlab.agents.turn import TurnAgent, TurnView
from boardlab.sim.examples.first_orchard import COLOURS, FirstOrchard
from boardlab.sim.examples.noughts_and_crosses import EMPTY, NoughtsAndCrosses
from boardlab.sim.turn.openspiel import lab_game
from boardlab.sim.turn.state import TurnGame

Board = tuple[str, ...]
Trees = tuple[int, ...]


def _shares(agent: TurnAgent, state: TurnGame, turn: int, asked: int) -> dict[Hashable, float]:
    """Return how often the agent takes each action, of that many times."""
    view, rng = TurnView(state, 0, turn, tuple(state.actions()), False), Random(turn)
    return {action: count / asked for action, count in Counter(agent.act(view, rng) for _ in range(asked)).items()}


def noughts_lost(agent: TurnAgent) -> float:
    """Return the share of games that it loses, in both seats alike, to a player that takes any of its best moves."""

    def position(board: Board, square: Any = None) -> NoughtsAndCrosses:
        (game := NoughtsAndCrosses()).start(Random(0))
        game.board, game.seat = list(board), (9 - board.count(EMPTY)) % 2
        if square is not None:
            game.play(square, Random(0))
        return game

    @cache
    def worths(board: Board) -> dict[int, int]:
        after = {square: position(board, square) for square in position(board).actions()}
        return {
            square: int(game.winner is not None) if game.over() else -max(worths(tuple(game.board)).values())
            for square, game in after.items()
        }

    @cache
    def lost(board: Board, seat: int) -> float:
        best = [square for square, worth in worths(board).items() if worth == max(worths(board).values())]
        shares: dict[Any, float] = dict.fromkeys(best, 1 / len(best))
        if (game := position(board)).seat == seat:
            shares = _shares(agent, game, 9 - board.count(EMPTY), 30)
        after = ((share, position(board, square)) for square, share in shares.items())
        return sum(
            share * (one.winner == 1 - seat if one.over() else lost(tuple(one.board), seat)) for share, one in after
        )

    return fmean(lost((EMPTY,) * 9, seat) for seat in range(2))


def orchard_won(agent: TurnAgent | None) -> float:
    """Return its chance to win First Orchard. None stands for the best play."""

    @cache
    def won(trees: Trees, raven: int, seat: int) -> float:
        if not any(trees) or raven == FirstOrchard.ravens:
            return float(not any(trees))
        picked: dict[Hashable, float] = {
            colour: won((*trees[:at], trees[at] - 1, *trees[at + 1 :]), raven, 1 - seat)
            for at, colour in enumerate(COLOURS)
            if trees[at]
        }
        basket = max(picked.values())
        if agent:
            (game := FirstOrchard()).start(Random(0))
            game.trees, game.raven, game.basket, game.seat = dict(zip(COLOURS, trees, strict=True)), raven, True, seat
            basket = sum(share * picked[colour] for colour, share in _shares(agent, game, 0, 4).items())
        # A roll of an empty tree's colour only passes the die on, and who holds it is left out here.
        return fmean([*picked.values(), basket, won(trees, raven + 1, 1 - seat)])

    return won((FirstOrchard.fruits,) * len(COLOURS), 0, 0)


def kuhn_exploitability(agent: TurnAgent) -> float:
    """Return what OpenSpiel finds that a best response gains against it in Kuhn poker. It needs the openspiel extra."""
    state: Any = lab_game("kuhn_poker").state()
    table = import_module("open_spiel.python.policy").TabularPolicy(state._rules)
    for row, position in zip(table.action_probability_array, table.states, strict=True):
        state._state = position
        state._settle(Random(0))
        shares = _shares(agent, state, len(position.history()) - 2, 4_000)
        row[:] = [shares.get(action, 0) for action in range(2)]
    return float(import_module("open_spiel.python.algorithms.exploitability").exploitability(state._rules, table))
