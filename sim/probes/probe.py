"""What is changed in some games, and what is noted of them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

Namer = Callable[[Hashable], str]
#: A game's course is looked at after each tenth of it.
STAGES = 10


@dataclass(frozen=True)
class Restriction:
    """A ban on the actions of one name or, with `always`, the duty to take one whenever it is on offer."""

    name: str
    always: bool = False
    seats: tuple[int, ...] = ()  # that it binds, once a game has begun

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
    #: Each deal is played twice, with other luck after the set-up, and with this share of random moves.
    twice: bool = False
    slips: float = 0
