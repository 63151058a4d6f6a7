"""What a game declares to the lab, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict

from boardlab.sim.errors import BadInput, as_sentence
from boardlab.sim.kernels.arrays import Bools, Ints
from boardlab.sim.probes.probe import Probe

#: A whole win, so that up to eight seats can share it exactly.
SHARE_UNIT = 840
#: The lab sums wins and scores by game number modulo this, and takes those sums to be alike.
LANES = 256


class Settings(BaseModel):
    """A game's rule settings. A field's description states its meaning and range for `list` and `new`."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class SettingsClash(BadInput):
    """Values that are fine alone and not together. The first of `keys` is the likeliest one to change."""

    def __init__(self, cause: str, fix: str, *keys: str) -> None:
        super().__init__(cause, as_sentence(fix))
        self.keys = keys


@dataclass(frozen=True)
class Role:
    """A part that an agent plays in a game, such as a seat or the guide."""

    default: str  # an agent's name
    base: str  # the class that an agent for this role derives from, as `module:Name`
    about: str
    family: str = ""  # where its agents are registered, if not under the game's name and the role's
    follows: str = ""  # the role whose agent it takes, unless it is given one


@dataclass(frozen=True)
class Metric:
    """A column of the results: the sum of the count `of` over the sum of `per`, or over the games."""

    name: str
    of: str
    heading: str
    per: str | None = None
    group: str = ""  # metrics of one group are shown together, under this title
    loss: bool = False  # it is the share of games lost for one cause
    kind: Literal["share", "mean", "total"] = "share"  # 0 to 1; any number, named mean_...; or the sum itself
    family: str = ""  # of a metric that is found in play: what it is one of, such as the texts of one name
    of_table: bool = False  # all seats of a game have the same value


@dataclass(frozen=True)
class Components:
    """The parts of a game whose worth `impact` measures."""

    noun: str  # what one is called
    names: tuple[str, ...]
    settings: Callable[[tuple[str, ...]], Mapping[str, Any]]  # the changes that put just these into play
    drawn: int = 0  # how many the game draws at random, if it draws several and not all
    combine: bool = True  # whether any two can be in play together
    for_one_seat: str = ""  # if they go to seat 1 alone: how
    defaults: Mapping[str, Any] = field(default_factory=dict)  # rules to measure them under, unless a study has its own
    needs: str = ""  # for a user who misses one: the settings that it takes
    usage: str = ""  # the count of how often a seat used one. "any_" and its name counts the games with a use
    #: Whether they are ranked by the seat's lead over its rivals. In a race, a stronger seat only scores sooner.
    by_lead: bool = False
    own: tuple[str, ...] = ()  # those of the names that the user has made, which findings speak of first
    about: Mapping[str, str] = field(default_factory=dict)  # what each one does, where its name does not say


@dataclass(frozen=True)
class Outcomes:
    """How each game of a block ended. Every array is (games,) and holds whole numbers, so sums are exact."""

    won: Bools | Ints  # for a seat, its share of the win
    rounds: Ints
    counts: Mapping[str, Ints | Bools]
    units: Mapping[str, int] = field(default_factory=dict)  # what stands for 1, in `wins` or a count of fractions
    seats: Sequence["Outcomes"] = ()  # in a competitive game, how each seat fared
    sums: Mapping[str, Ints] = field(default_factory=dict)  # of any shape, over the whole block
    #: Metrics that only play has shown, each with its counts `of` and `per`. Another block may find others.
    found: Mapping[Metric, tuple[Ints | Bools, Ints | None]] = field(default_factory=dict)
    #: For records, each game's numbers and texts behind those metrics. None is a value that was not given.
    details: Mapping[str, Sequence[float | str | None]] = field(default_factory=dict)
    #: How often the block showed each sign that its results may mislead. `Game.cautions` puts them in words.
    signals: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of_table(cls, seats: Sequence["Outcomes"]) -> "Outcomes":
        """Combine the seats' outcomes into the table's. Counts add up, and a game is won if any seat has a share."""
        counts = {name: np.array([seat.counts[name] for seat in seats], np.int32) for name in seats[0].counts}
        whole = {name: np.asarray(by_seat.sum(axis=0, dtype=np.int32)) for name, by_seat in counts.items()}
        return cls(np.asarray(np.any([seat.won for seat in seats], axis=0)), seats[0].rounds, whole, seats=seats)


def first_seats(games: Ints, players: int) -> Ints:
    """Return the seat that starts each game when the seats are rotated.

    The seats take even turns within each of the `LANES` too, or the lanes' sums would not be alike.
    """
    return (games % LANES + games // LANES) % players


@dataclass(frozen=True)
class Event:
    """One step of a replay. Round 0 is the set-up."""

    round: int
    kind: str
    text: str
    facts: Mapping[str, Any] = field(default_factory=dict)
    picture: str = ""  # lines to show as they are


Rules = TypeVar("Rules", bound=Settings)
Setup = TypeVar("Setup", bound=Hashable)


class Game(ABC, Generic[Rules, Setup]):
    """A game that the lab can play in blocks."""

    name: ClassVar[str]
    title: ClassVar[str]
    rules_version: ClassVar[int]  # raise it when the same seed and agents give another game
    roles: ClassVar[Mapping[str, Role]]
    competitive: ClassVar[bool] = False  # then results have a row for each seat
    metrics: ClassVar[tuple[Metric, ...]] = ()
    components: ClassVar[Components | None] = None
    stand_in: ClassVar[Path | None] = None  # its deck's file, for a designer to start from
    file_settings: ClassVar[tuple[str, ...]] = ()  # the lab makes these paths absolute, and hashes the files
    folder_settings: ClassVar[tuple[str, ...]] = ()  # likewise where they name a folder; else they are plain names
    modes: ClassVar[tuple[str, ...]] = ("players",)  # settings all of whose values are the game as it is
    model_settings: ClassVar[tuple[str, ...]] = ()  # no rules: they say how agents see the files, and may load a model
    declarations: ClassVar[tuple[str, ...]] = ()  # settings that only declare things, which `definitions` puts in words
    as_it_is: ClassVar[str] = "under its default rules"  # how findings name that game
    sheet_settings: ClassVar[tuple[str, ...]] = ()  # those that hold a `Sheet`, whose cells are keys too
    added_settings: ClassVar[tuple[str, ...]] = ()  # the lab's own among the rules; stored only where they are used
    rotation: ClassVar[str] = "rotate"  # in a competitive game, the setting that rotates the seats
    counts_rounds: ClassVar[bool] = True  # else its `rounds` are the most moves that one seat made
    finds_metrics: ClassVar[bool] = False  # play may show more metrics than `metrics_under` has
    has_factions: ClassVar[bool] = False
    settings: type[Rules]

    @abstractmethod
    def set_up(self, rules: Rules) -> Setup:
        """Return all that play needs, with files read. Settings that give the same game give equal set-ups."""

    @abstractmethod
    def play(
        self,
        setup: Setup,
        agents: Mapping[str, Any],
        games: Ints,
        seed: int,
        tell: Callable[[Event], None] | None = None,
    ) -> Outcomes:
        """Play the games with these numbers. With `tell`, play one game and report its events."""

    def play_probed(
        self,
        probe: Probe,
        setup: Setup,
        agents: Mapping[str, Any],
        games: Ints,
        seed: int,
        tell: Callable[[Event], None] | None = None,
    ) -> Outcomes:
        """Play as `play` does, under the probe, and add its sums. A game without this method has no diagnosis."""
        raise NotImplementedError

    @abstractmethod
    def block_size(self, setup: Setup) -> int:
        """Return how many games to play at once: enough to hide Python's share of a step, in about 100 MB."""

    def seats(self, setup: Setup) -> int:
        """Return the number of seats, or 0 in a cooperative game."""
        return 0

    def roles_in(self, setup: Setup) -> Sequence[str]:
        """Return the roles that this set-up fills. A role that follows another comes after it."""
        return list(self.roles)

    def agent_family(self, role: str) -> str:
        """Return the name under which the agents for this role are registered."""
        return self.roles[role].family or f"{self.name}.{role}"

    def metrics_under(self, rules: Rules) -> Sequence[Metric]:
        """Return `metrics`, and any shares of the games that only these rules have."""
        return self.metrics

    def plays_like(self, setup: Setup) -> Hashable:
        """Return a value that is equal for set-ups that differ only in name."""
        return setup

    def definitions(self, rules: Rules) -> list[str]:
        """Return a sentence on each component of the user's own that these rules put into play."""
        return []

    def keys_with_additions(self, rules: Rules) -> list[str]:
        """Return the settings that put those components into play. They belong to a proposal, not to today's game."""
        return []

    def unused(self, rule_sets: Sequence[Rules]) -> list[str]:
        """Return warnings about what these rule sets declare and none of them puts into play."""
        return []

    def assumptions(self, rules: Rules) -> list[str]:
        """Return the assumptions that a reader of results under these rules must know."""
        return []

    def component_kinds(self, rules: Rules) -> Mapping[str, Components]:
        """Return the kinds of component that `impact` can measure, by their plural noun. The first is its default."""
        return {f"{self.components.noun}s": self.components} if self.components else {}

    def component_caveats(self, rules: Rules) -> list[str]:
        """Return notes on where, under these rules, `impact` does not measure what its tables say."""
        return []

    def warnings(self, rules: Rules) -> list[str]:
        """Return warnings about these rules, such as settings that were given and are ignored."""
        return []

    def refusal(self, agent: object) -> BadInput | None:
        """Return the error that says why agents of this class cannot play the game, or None if they can."""
        return None

    def cautions(self, signals: Mapping[str, int]) -> list[str]:
        """Return the warnings that the summed `Outcomes.signals` of one cell call for."""
        return []

    def idle_keys(self, setup: Setup, agents: Mapping[str, type]) -> Mapping[str, str]:
        """Return the rules and roles that cannot change the win rate with these agent classes, each with why."""
        return {}
