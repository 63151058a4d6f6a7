"""What the author of a turn game writes."""

import copy
import pickle
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Self, TypeVar

Value = TypeVar("Value")


class TurnGame(ABC):
    """One game in progress. The constructor's parameters are its settings, and `players` is how many seats it has.

    All luck comes from the `rng` that a method is given. Seats count from 0.
    """

    #: Its name in results. Left alone, the class's.
    title: ClassVar[str] = ""
    #: Whether all seats win or lose together. Then it must say which, in `won`.
    cooperative: ClassVar[bool] = False
    #: For `impact`: each component's name, and the settings that put it into play.
    components: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    #: What a reader of its results must know is assumed.
    assumption: ClassVar[str] = ""
    rules_version: ClassVar[int] = 1

    # These three are not annotated, so that no dataclass below takes them for settings.
    players = 2
    seat = 0  # whose move it is
    turn_limit = 1_000  # moves, after which the game is stopped and nobody wins

    @abstractmethod
    def start(self, rng: Random) -> None:
        """Set the game up."""

    @abstractmethod
    def actions(self) -> Sequence[Hashable]:
        """Return what `self.seat` may do now: numbers, texts or tuples, always in the same order."""

    @abstractmethod
    def play(self, action: Any, rng: Random) -> None:
        """Carry out the action, and set `self.seat` to whoever moves next."""

    @abstractmethod
    def over(self) -> bool:
        """Return whether the game has ended."""

    @abstractmethod
    def scores(self) -> Sequence[float] | float:
        """Return each seat's score as the game stands; more is better. A cooperative game may give one number."""

    def winners(self) -> Sequence[int]:
        """Return the seats that share the win of a finished game. By default, those with the highest score."""
        if self.cooperative:
            return range(self.players) if self.won() else ()
        scores = seat_scores(self)
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

    def won(self) -> bool:
        """Return whether a finished cooperative game is won."""
        raise NotImplementedError

    def observe(self, seat: int) -> Any:
        """Return all that this seat knows, as plain data. By default, nothing is hidden."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def redeal(self, seat: int, rng: Random) -> None:  # noqa: B027 (a game without hidden state has nothing to do)
        """Shuffle anew all that this seat does not know. It is called on copies, which agents then play on."""

    def describe(self, action: Any) -> str:
        """Return the action in words, for a replay. It is called before the action is played."""
        return str(action)

    def all_actions(self) -> Sequence[Hashable] | None:
        """Return every action that can ever be legal, for an environment. By default, random games find them."""
        return None

    def copy(self) -> Self:
        """Return a deep copy of the game, for an agent to play on."""
        return copied(self)


def copied(value: Value) -> Value:
    """Return a deep copy of the value, made by pickling where that is possible."""
    try:
        twin: Value = pickle.loads(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))  # several times faster
    except (pickle.PicklingError, AttributeError, TypeError):
        twin = copy.deepcopy(value)
    return twin


def seat_scores(state: TurnGame) -> Sequence[float]:
    """Return a score for each seat, also where the game gives one number for all."""
    scores: Any = state.scores()
    return scores if hasattr(scores, "__len__") else [scores] * state.players


def hides_state(game: type[TurnGame]) -> bool:
    """Return whether the game has hidden state, which it declares by defining `redeal`."""
    return game.redeal is not TurnGame.redeal
