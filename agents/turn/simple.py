"""A turn game's agent, and the two simplest ones."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from random import Random

from boardlab.agents.agent import Agent
from boardlab.sim.turn.state import TurnGame, seat_scores
from boardlab.sim.turn.view import TurnView

UNFITTED = "The agents are general ones, not fitted to people. Players who know the game may find another balance."


class TurnAgent(Agent, ABC):
    """A seat in a turn game. It answers for one game at a time."""

    @abstractmethod
    def act(self, view: TurnView, rng: Random) -> Hashable:
        """Return the action to play, which must be one of `view.actions`."""


class RandomPlayer(TurnAgent):
    """Takes any legal action."""

    assumption = UNFITTED

    def act(self, view: TurnView, rng: Random) -> Hashable:
        return rng.choice(view.actions)


class Greedy(TurnAgent):
    """Looks one move ahead: it takes a win, avoids a loss, and else plays for the largest lead in score."""

    assumption = UNFITTED

    def act(self, view: TurnView, rng: Random) -> Hashable:
        if len(view.actions) == 1:
            return view.actions[0]
        imagined, luck = view.sample(rng), rng.getrandbits(64)

        def worth(action: Hashable) -> tuple[float, float, float]:
            """Rank an action by the win or loss that it brings, then by the lead in score, then by lot."""
            state = imagined.copy()
            state.play(action, Random(luck))  # the same dice for every action
            ending = win_shares(state)[view.seat] - 0.5 if state.over() else 0
            return ending, leads(state)[view.seat], rng.random()

        return max(view.actions, key=worth)


def win_shares(state: TurnGame) -> list[float]:
    """Return each seat's share of the win in a finished game. In a cooperative game every winner gets 1."""
    winners = state.winners()
    share = 1 if state.cooperative else 1 / max(len(winners), 1)
    return [share if seat in winners else 0 for seat in range(state.players)]


def leads(state: TurnGame) -> list[float]:
    """Return each seat's score minus its best rival's. Without rivals, every seat gets the team's mean score."""
    scores = seat_scores(state)
    if state.cooperative or len(scores) == 1:
        return [sum(scores) / len(scores)] * len(scores)
    *_, second, best = sorted(scores)
    return [score - (second if score == best else best) for score in scores]
