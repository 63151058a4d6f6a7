"""What a worker does for a player's training: compile, scout a game, and play a part of a round."""

import pickle
from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import Any

from boardlab.agents.learned.network import BeyondLimit
from boardlab.agents.learned.scouting import NewState, scout
from boardlab.agents.learned.self_play import SelfPlay
from boardlab.agents.learned.warm_up import warm_up
from boardlab.experiments.loading.code import load_game
from boardlab.experiments.loading.data_files import noting_reads
from boardlab.experiments.loading.prints import prints_to_stderr
from boardlab.experiments.study.cells import Match
from boardlab.experiments.workers.compiling import CompilerWatch
from boardlab.experiments.workers.faults import Fault, users_trace
from boardlab.experiments.workers.orders import Reply, Task
from boardlab.sim.errors import BrokenGame
from boardlab.sim.turn.compiled.declaring import is_compiled


@dataclass(frozen=True)
class WarmUp(Task):
    """The compiling of all that training needs."""

    def matches(self) -> list[Match]:
        return []

    def _work(self, reply: Reply, compiler: CompilerWatch) -> None:
        warm_up()


@dataclass(frozen=True)
class Refused:
    """The result for a game that is beyond the learner's limits."""

    cause: str
    fix: str


@dataclass(frozen=True)
class _Lesson(Task):
    """Games on the rules of a match. The time limit is for each move."""

    match: Match

    def matches(self) -> list[Match]:
        return [self.match]

    def _work(self, reply: Reply, compiler: CompilerWatch) -> None:
        reply.begun = games = range(1)
        with noting_reads(*self.match.programs), prints_to_stderr():
            try:
                reply.result = self._play(partial(load_game(self.match.game)().numbered_state, self.match.setup))
            except BeyondLimit as error:
                reply.result = Refused(error.cause, error.fix)
            except BrokenGame as error:
                reply.fault = Fault("", games, error.rule, fix=error.fix)
            except (Exception, SystemExit) as error:
                reply.fault = Fault("", games, trace=users_trace(error))

    @abstractmethod
    def _play(self, new_state: NewState) -> Any:
        """Return the reply's result."""


@dataclass(frozen=True)
class Scouting(_Lesson):
    """The random games that come before training."""

    seed: int

    def _play(self, new_state: NewState) -> Any:
        return scout(new_state, self.seed)


@dataclass(frozen=True)
class Practice(_Lesson):
    """Some of a round's games."""

    #: The round, pickled. Large bytes and arrays are kept by the sender and the worker, and these are needed only once.
    pickled: bytearray
    games: range

    def _play(self, new_state: NewState) -> Any:
        played, game = pickle.loads(self.pickled), load_game(self.match.game)()
        if is_compiled(game.state):
            from boardlab.agents.native.self_play import experience  # it loads the compiler

            if (found := experience(partial(game.numbered_machine, self.match.setup), played, self.games)) is not None:
                return found
        players = SelfPlay(new_state, played)
        for number in self.games:
            players.play(number)
        return players.experience()
