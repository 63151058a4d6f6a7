"""A game's state. A zoo holds only values that are replaced and never changed, so a shallow copy is a full one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, Self, TypeVar

from boardlab.sim.ark_nova.maps import MAPS, ZooMap
from boardlab.sim.ark_nova.settings import Rules
from boardlab.sim.ark_nova.terms import ACTIONS, ICONS, TASKS, Move, Pending
from boardlab.sim.ark_nova.tracks import conservation_value

Item = TypeVar("Item")
FREE, BLOCKED = -1, -2  # in place of a seat on a project's slot
VENOM_FEE = 2


class Building(NamedTuple):
    """A building on a zoo's map, with the spaces that it covers and its halo, the spaces beside it."""

    kind: str
    spaces: int
    halo: int
    used: int = 0  # 1 for an occupied standard enclosure; a special one's markers


@dataclass
class Zoo:
    """One seat's zoo: everything of that seat's that all players can see."""

    seat: int
    map: ZooMap = MAPS["0"]
    money: int = 25
    appeal: int = 0
    conservation: int = 0
    reputation: int = 1
    tokens: int = 0  # X tokens
    slots: tuple[str, ...] = ACTIONS  # from slot 1
    upgraded: frozenset[str] = frozenset()
    variants: dict[str, int] = field(default_factory=lambda: dict.fromkeys(ACTIONS, 0))  # 0 is the standard card
    card_gains: dict[str, tuple[Pending, ...]] = field(default_factory=dict)  # of homemade action cards
    multipliers: tuple[str, ...] = ()  # the card of each token
    venom: frozenset[str] = frozenset()
    constricted: frozenset[str] = frozenset()
    workers: int = 1  # unlocked
    at_work: dict[str, int] = field(default_factory=lambda: dict.fromkeys(TASKS, 0))
    partners: tuple[str, ...] = ()
    universities: tuple[str, ...] = ()
    icons: dict[str, int] = field(default_factory=lambda: dict.fromkeys(ICONS, 0))
    animals: tuple[int, ...] = ()
    sponsors: tuple[int, ...] = ()
    perks: frozenset[str] = frozenset()
    buildings: tuple[Building, ...] = ()
    covered: int = 0
    touched: int = 0  # the spaces beside a building, covered or not
    collected: int = 0  # the spaces that were ever covered, and so give no bonus again
    was_full: bool = False
    edge: tuple[int, ...] = tuple(range(7))  # the bonuses that still lie under a marker
    supported: tuple[int, ...] = ()
    donations: int = 0
    kept: tuple[str, ...] = ()  # bonus tiles
    wild_icons: tuple[int, ...] = ()  # the charges left on each sponsor that has them
    marketings: int = 0  # used of sponsor 253's
    speciality: str = ""  # the size class that sponsor 227 chose
    turns: int = 0
    taken: dict[str, int] = field(default_factory=lambda: dict.fromkeys((*ACTIONS, "pass"), 0))
    card_uses: int = 0  # how often an action card did what the standard one cannot
    map_uses: int = 0  # how often the map's own rule brought something, or its own left-edge bonus was due
    reef_effects: int = 0  # that were fired

    @property
    def score(self) -> int:
        """The sum of the appeal and the points that the conservation is worth."""
        return self.appeal + conservation_value(self.conservation)

    def building(self, kind: str) -> Building | None:
        """Return the zoo's first building of this kind, or None if it has none."""
        for building in self.buildings:
            if building.kind == kind:
                return building
        return None

    def has_landmark(self, rule: str) -> bool:
        """Return whether the zoo's map has this rule and all of the map's landmark is covered."""
        return self.map.rule == rule and not self.map.landmark & ~self.covered


@dataclass
class Action:
    """One use of an action card, with what it has done so far. With a multiplier, each use is a new `Action`."""

    seat: int
    kind: str
    upgraded: bool
    variant: int
    strength: int
    purse: int | None = None  # while it is only being considered: the money that it could spend
    done: tuple[str, ...] = ()  # the kinds built, tasks done, size classes played, or "sponsor" or "break"
    spent: int = 0  # of the strength
    extras: tuple[str, ...] = ()  # what it allows once, as far as that is used
    tip: int = 0  # money that comes on top of the first that it brings


class Listed(NamedTuple):
    """A project in play, with the holder of each of its slots: a seat, FREE or BLOCKED."""

    card: int
    holders: tuple[int, ...] = (FREE, FREE, FREE)


#: One seat's effects that are due at the same time.
Frame = tuple[int, tuple[Pending, ...]]
Watch = Callable[[Zoo, Pending, Move | None], None]


class Game:
    """The whole state of a game, hidden parts included. Its lists are changed in place; other values are replaced."""

    # These are no part of the position. `luck` is lent for the time of one move, and `watch` sees each effect run.
    # `offered` has the moves that follow from it.
    __slots__ = ("__dict__", "luck", "offered", "rules", "watch")
    luck: Random
    offered: tuple[Move, ...]
    watch: Watch | None

    def __init__(self, rules: Rules, first: int = 0) -> None:
        self.rules, self.watch, self.offered = rules, None, ()
        self.players, self.first, self.active = rules.players, first, first
        self.zoos = [Zoo(seat) for seat in range(rules.players)]
        #: Pending effects. The last frame is resolved first, and what an effect brings goes on top.
        self.stack: list[Frame] = []

        # Hidden.
        self.deck: list[int] = []  # its top is the end
        self.final_deck: list[int] = []  # likewise
        self.hands: list[list[int]] = [[] for _ in self.zoos]
        self.finals: list[tuple[int, ...]] = [() for _ in self.zoos]
        self.pouches: list[tuple[tuple[int, int], ...]] = [() for _ in self.zoos]  # each card with the one above it
        self.offers: list[tuple[str, ...]] = [() for _ in self.zoos]  # in the draft of the action cards
        self.picks: list[tuple[str, ...]] = [() for _ in self.zoos]
        self.undealt: tuple[str, ...] = ()
        self.slots_key = 0  # the luck for the order of the action cards, until they are laid out after the draft

        self.discards: list[int] = []
        self.display: list[int | None] = []  # from folder 1
        self.marks: dict[int, int] = {}  # whose marker lies on a card of the display
        self.revealed: tuple[int, ...] = ()
        self.base_projects: tuple[Listed, ...] = ()
        self.played_projects: tuple[Listed, ...] = ()
        self.unused_projects: tuple[int, ...] = ()
        self.partner_board: tuple[str, ...] = ()
        self.university_board: tuple[str, ...] = ()
        self.donations = 0  # spaces that are taken
        self.tiles: dict[str, tuple[str, ...]] = {}  # at "5" and "8" conservation, and past the end of "reputation"
        self.finals_halved = False
        self.break_steps, self.breaks = 0, 0
        self.break_caller: int | None = None
        self.waves = 0  # cards that they have discarded
        self.refills = 0  # cards that have entered the display since the set-up
        self.turns_left: int | None = None  # once the end is triggered
        self.ended = self.stopped = False

        # Of the present turn.
        self.action: Action | None = None
        self.deferred: tuple[Pending, ...] | None = None  # "after" effects, while an action card is in use
        self.last_action = ""
        self.fee_due = False  # for Venom
        self.camouflage = 0
        self.used_once: tuple[str, ...] = ()

    @property
    def in_use(self) -> Action:
        """The action that is being carried out. There must be one."""
        assert self.action
        return self.action

    def push(self, zoo: Zoo, *effects: Pending) -> None:
        """Add effects that are due together. They are resolved before all that is already pending."""
        if effects:
            self.stack.append((zoo.seat, effects))

    def in_turn(self, zoo: Zoo, *effects: Pending) -> None:
        """Add effects that are due one after the other. They are resolved before all that is already pending."""
        for effect in reversed(effects):
            self.stack.append((zoo.seat, (effect,)))

    def purse(self, zoo: Zoo) -> int:
        """Return the money that the zoo may spend, which excludes a Venom fee that it still owes."""
        return max(zoo.money - VENOM_FEE, 0) if self.fee_due and zoo.seat == self.active else zoo.money

    def from_seat(self, seat: int) -> list[Zoo]:
        """Return all zoos in turn order, starting with this seat's."""
        return self.zoos[seat:] + self.zoos[:seat]

    def copy(self) -> Self:
        """Return a copy that can be played on without changing this game. The copy has no `watch`."""
        twin = _shallow(self)
        twin.rules, twin.watch, twin.offered = self.rules, None, self.offered
        twin.zoos, twin.hands = [_shallow(zoo) for zoo in self.zoos], [hand[:] for hand in self.hands]
        twin.stack, twin.deck, twin.final_deck = self.stack[:], self.deck[:], self.final_deck[:]
        twin.finals, twin.pouches, twin.offers, twin.picks = (
            self.finals[:],
            self.pouches[:],
            self.offers[:],
            self.picks[:],
        )
        twin.discards, twin.display = self.discards[:], self.display[:]
        if self.action:
            twin.action = _shallow(self.action)
        return twin


def _shallow(original: Item) -> Item:
    twin = object.__new__(type(original))
    twin.__dict__ = original.__dict__.copy()
    return twin


def without(items: tuple[Item, ...], item: Item) -> tuple[Item, ...]:
    """Return the items without the first copy of `item`, which must be among them."""
    at = items.index(item)
    return items[:at] + items[at + 1 :]
