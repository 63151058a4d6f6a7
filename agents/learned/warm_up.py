"""Compiling the kernels of training, by training on the smallest of games."""

from functools import cache
from random import Random

from boardlab.agents.learned.course import TERMS, Course
from boardlab.agents.learned.network import Policy
from boardlab.agents.learned.scouting import scout
from boardlab.agents.learned.self_play import SelfPlay
from boardlab.sim.turn.state import TurnGame


class _Pick(TurnGame):
    """One seat picks its score."""

    players = 1

    def start(self, rng: Random) -> None:
        self.picked = 0

    def actions(self) -> list[int]:
        return [1, 2]

    def play(self, action: int, rng: Random) -> None:
        self.picked = action

    def over(self) -> bool:
        return bool(self.picked)

    def scores(self) -> list[int]:
        return [self.picked]


@cache
def warm_up() -> None:
    """Compile every kernel of the learner, or load it from the cache."""
    course = Course.fresh(scout(lambda _: _Pick(), 0), TERMS, 0)
    planned = course.next_round()
    assert planned
    (players := SelfPlay(lambda _: _Pick(), planned[0])).play(0)
    course.learn(players.experience())
    (policy := Policy(planned[0].network)).judge({}, (1, 2), 0)
    policy.finisher(2)
    policy.values(1)
