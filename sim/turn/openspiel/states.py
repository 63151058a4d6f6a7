"""An OpenSpiel state as a `TurnGame`. Each game's class is put together from the classes here."""

import math
import re
from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Self

from boardlab.sim.turn.openspiel import library
from boardlab.sim.turn.openspiel.settings import Setting, parameters
from boardlab.sim.turn.state import TurnGame

# OpenSpiel's numbers for a chance node, the end, and the choice of a seat that takes no part in a simultaneous move.
_CHANCE, _TERMINAL, _NO_ACTION = -1, -4, -1
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# In some games `max_game_length` is an estimate that long games pass.
_LIMIT_MARGIN = 10


class Wrapped(TurnGame):
    """A game whose rules are OpenSpiel's. Between calls it stands at a decision or at the end, never at chance."""

    _name: ClassVar[str]
    _settings: ClassVar[Mapping[str, Setting]]
    #: The parameter that seeds the game's own generator, if it has one.
    _seed: ClassVar[str]
    #: The names of the state's methods that give what a seat knows, as numbers if possible, and as text.
    _observer: ClassVar[str]
    _teller: ClassVar[str]

    _plays_for_score = True  # OpenSpiel's games define their aim by the return

    _state: Any
    _mover: int  # OpenSpiel's current player

    def __post_init__(self) -> None:
        self._parameters = parameters(self._settings, vars(self))
        self._rules = library.shared(self._name, self._parameters)
        self.players = self._rules.num_players()
        self.turn_limit = _LIMIT_MARGIN * self.players * self._rules.max_game_length()

    def start(self, rng: Random) -> None:
        if self._seed:  # the generator lies in the rules, so each game needs rules of its own
            self._rules = library.load(self._name, (*self._parameters, (self._seed, rng.getrandbits(30))))
        self._state = self._rules.new_initial_state()
        self._settle(rng)

    def _settle(self, rng: Random) -> None:
        """Play the chance nodes that are due, and note who moves then."""
        state = self._state
        while (mover := state.current_player()) == _CHANCE and not state.is_terminal():
            state.apply_action(_drawn(state.chance_outcomes(), rng))
        self._mover = _TERMINAL if state.is_terminal() else mover
        self.seat = max(self._mover, 0)

    def actions(self) -> Sequence[Hashable]:
        legal: list[int] = self._state.legal_actions(self.seat)
        return legal

    def play(self, action: Any, rng: Random) -> None:
        self._state.apply_action(action)
        self._settle(rng)

    def over(self) -> bool:
        return self._mover == _TERMINAL

    def scores(self) -> Sequence[float]:
        returns: list[float] = self._state.returns()
        return returns

    def observe(self, seat: int) -> Any:
        return getattr(self._state, self._observer)(seat)

    def describe(self, action: Any) -> str:
        return " ".join(_COLOUR.sub("", self._state.action_to_string(self.seat, action)).split())

    def render(self, seat: int | None) -> str:
        """Return the position as OpenSpiel draws it: all of it, or what one seat knows."""
        whole = seat is None or self._open_handed
        return _COLOUR.sub("", str(self._state) if whole else getattr(self._state, self._teller)(seat))

    def all_actions(self) -> Sequence[Hashable]:
        return range(self._rules.num_distinct_actions())

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin._state = self._state.clone()
        return twin


def _drawn(outcomes: Sequence[tuple[int, float]], rng: Random) -> int:
    """Return one of a chance node's outcomes. A sure one takes no luck, so a search can tell that it is sure."""
    left = rng.random() if len(outcomes) > 1 else 0
    for outcome, chance in outcomes:
        left -= chance
        if left < 0:
            return outcome
    return max(outcomes, key=lambda pair: pair[1])[0]  # rounding has left the sum just below 1


class Competitive(Wrapped):
    """A game that the highest return wins. It is drawn if all returns are equal."""

    def winners(self) -> Sequence[int]:
        returns = self.scores()
        best = [seat for seat, own in enumerate(returns) if _reaches(own, max(returns))]
        return best if len(best) < self.players else []


class Cooperative(Wrapped):
    """A game for one seat, or for seats that are paid alike. It is won if the return reaches a goal."""

    cooperative = True
    goal: float | None

    def winning_return(self) -> float:
        """Return the least return that wins."""
        return float(self._rules.max_utility()) if self.goal is None else self.goal

    def won(self) -> bool:
        return _reaches(math.fsum(self.scores()) / self.players, self.winning_return())


def _reaches(value: float, goal: float) -> bool:
    """Return whether a value is at least the goal. Returns are sums of rounded rewards."""
    return value >= goal or math.isclose(value, goal, abs_tol=1e-9)


class Simultaneous(Wrapped):
    """A game in which seats choose at once."""

    def together(self) -> list[int]:
        """Return the seats that have a choice at a simultaneous node."""
        if not self._state.is_simultaneous_node():
            return []
        return [seat for seat in range(self.players) if self._state.legal_actions(seat)]

    def play_together(self, choices: Mapping[int, int], rng: Random) -> None:
        """Carry out the seats' choices."""
        self._state.apply_actions([choices.get(seat, _NO_ACTION) for seat in range(self.players)])
        self._settle(rng)


class Redealt(Wrapped):
    """A game with hidden state that OpenSpiel can deal anew."""

    def redeal(self, seat: int, rng: Random) -> None:
        if not self.over():
            self._state = self._state.resample_from_infostate(seat, rng.random)


class Partnership(Wrapped):
    """A game for two pairs, in which partners sit opposite each other."""

    def team_of(self, seat: int) -> str:
        """Return the pair that a seat belongs to."""
        return ("1+3", "2+4")[seat % 2]
