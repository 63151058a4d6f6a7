"""What is changed in some games, and what is noted of them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

Namer = Callable[[Hashable], str]
#: A game's course is looked at after each tenth of it.
STAGES = 10
#: A seat that goes for an action takes it at so many of its first chances.
COMMITTED = 3


@dataclass(frozen=True)
class Restriction:
    """A ban on the actions of one name or, with `always`, the duty to take one whenever it is on offer."""

    name: str
    always: bool = False
    seats: tuple[int, ...] = ()  # that it binds, once a game has begun
    times: int = 0  # if not 0, it binds each seat only that often

    def allowed(self, actions: Sequence[Hashable], name_of: Namer) -> tuple[Hashable, ...]:
        """Return the actions that a bound seat may take. If the restriction would leave none, all stay."""
        return tuple([one for one in actions if (name_of(one) == self.name) == self.always] or actions)


@dataclass(frozen=True)
class Probe:
    """One way to look into a match. The seats take turns at being the one that is watched."""

    #: It binds the watched seat, or in a cooperative game all seats.
    restriction: Restriction | None = None
    for_all: bool = False  # the restriction binds every seat
    #: The actions that are counted.
    names: tuple[str, ...] = ()
    #: A first look, which finds the actions' names and, without rivals, how often each kind of position is won.
    survey: bool = False
    glance: bool = False  # the first games try on copies what each action does to the score at once
    course: bool = False
    #: Without rivals: the chance of winning from each kind of position, and from any other.
    chances: tuple[tuple[str, float], ...] = ()
    usual_chance: float = 0.5
    #: Without rivals: the marks of a usual game. Stages go by these, since a game's own length gives its end away.
    usual_marks: int = 0
    #: Each deal is played twice, with other luck after the set-up, and with this share of random moves.
    twice: bool = False
    slips: float = 0


def commitment(name: str, seats: tuple[int, ...] = ()) -> Restriction:
    """Return the duty to go for an action. A card may pay only if one builds on it, which one try would not show."""
    return Restriction(name, True, seats, COMMITTED)


class Binding:
    """A restriction in one game, with how often it has narrowed each seat's choice."""

    def __init__(self, restriction: Restriction, name_of: Namer) -> None:
        self._restriction, self._name_of = restriction, name_of
        self.narrowed = dict.fromkeys(restriction.seats, 0)

    def allowed(self, seat: int, actions: tuple[Hashable, ...]) -> tuple[Hashable, ...]:
        """Return the actions among which the seat now chooses."""
        if seat not in self.narrowed or 0 < self._restriction.times <= self.narrowed[seat]:
            return actions
        kept = self._restriction.allowed(actions, self._name_of)
        self.narrowed[seat] += len(kept) < len(actions)
        return kept
