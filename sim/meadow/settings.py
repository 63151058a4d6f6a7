"""The settings as a study writes them, and the rules that they resolve to."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.game import Settings, SettingsClash
from boardlab.sim.meadow.cards import Deck
from boardlab.sim.meadow.pieces import (
    ENVELOPES,
    MOST_BONUSES,
    MOST_DEALT,
    MOST_GOALS,
    MOST_PLAYERS,
    MOST_ROUNDS,
    NOTCHES,
)

#: By player count, from 1.
ROUNDS, CAMPFIRE_NOTCHES, GOALS = (6, 6, 6, 8), (3, 3, 4, 5), (3, 5, 8, 11)
_ENOUGH_BENCHES = 16


def _listed(value: Any) -> Any:
    """Return a setting as a tuple: "none" is the empty one, and a single value is a tuple of one."""
    return () if value == "none" else value if isinstance(value, tuple) else (value,)


def _envelopes(value: Any) -> Any:
    names = ENVELOPES if value == "all" else _listed(value)
    return tuple(name.upper() if isinstance(name, str) and len(name) == 1 else name for name in names)


def _each_once(values: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(set(values)) < len(values):
        raise BadInput("this list has an item twice.", "Name each once.")
    return tuple(sorted(values))


_SET = BeforeValidator(_listed), AfterValidator(_each_once)
_Points = Annotated[int, Field(ge=0, le=50)]


class MeadowSettings(Settings):
    """The rule settings of Meadow that a study can change."""

    players: int = Field(4, ge=1, le=MOST_PLAYERS, description="1 to 4; one plays against Rover")
    rotate: bool = Field(
        False, description="whether each seat starts equally many games, to compare agents; else seat 1 starts"
    )
    deck: str | None = Field(
        None, description="a CSV or xlsx file of cards; left out, a stand-in", examples=["cards.xlsx"]
    )
    envelopes: Annotated[
        tuple[Literal["T", "U", "W", "X", "Y"], ...], BeforeValidator(_envelopes), AfterValidator(_each_once)
    ] = Field((), description='those that are opened: any of T, U, W, X and Y, or "all" or "none"')
    draft: Literal["reverse", "forward", "blind"] = Field(
        "reverse", description="the opening hands: reverse (as printed), forward (start player first), or blind (dealt)"
    )
    rounds: int | None = Field(
        None, ge=1, le=MOST_ROUNDS, description="1 to 10; left out, 8 with four players, else 6", examples=[6]
    )
    hourglass: int | None = Field(
        None,
        ge=0,
        lt=MOST_ROUNDS,
        description="the round after which it turns, 0 for never; left out, half the rounds, rounded up",
        examples=[3],
    )
    bonuses: Annotated[tuple[_Points, ...], BeforeValidator(_listed)] = Field(
        (2, 3, 4),
        max_length=MOST_BONUSES,
        description="up to 6 bonus tokens of 0 to 50 points, in the order they go out",
    )
    refresh: Annotated[tuple[Annotated[int, Field(ge=1, lt=MOST_ROUNDS)], ...], *_SET] = Field(
        (), description="the rounds after which one market row is replaced", examples=[(1, 2, 4, 5)]
    )
    refresh_row: Literal["oldest", "random"] = Field(
        "oldest", description="oldest (the row whose cards have lain longest), or random"
    )
    head_start: Annotated[tuple[_Points, ...], BeforeValidator(_listed)] = Field(
        (),
        max_length=MOST_PLAYERS,
        description="0 to 50 points for each player, from the start player on",
        examples=[(0, 1)],
    )
    goals: int | None = Field(
        None,
        ge=0,
        le=MOST_GOALS,
        description="goal tokens on the ring, 0 or 3 to 12; left out, 3, 5, 8 or 11 by player count",
        examples=[5],
    )
    campfire_notches: int | None = Field(
        None, ge=0, le=16, description="the open ones, 0 to 16; left out, 3, 3, 4 or 5 by player count", examples=[3]
    )
    benches: int | None = Field(None, ge=0, le=16, description="0 to 16; left out, enough for all", examples=[3])
    roads: int = Field(28, ge=0, le=200, description="the road tokens in the box, 0 to 200")
    waive_surroundings: bool = Field(
        True, description="whether discards may stand in for all the symbols of a landscape or a discovery"
    )
    dealt: Annotated[tuple[str, ...], *_SET] = Field(
        (), max_length=MOST_DEALT, description="up to 5 cards, by name, that seat 1 gets on top of its starting hand"
    )
    denied: Annotated[tuple[Annotated[int, Field(ge=1, le=4)], ...], *_SET] = Field(
        (), description="the special actions, 1 to 4, that do nothing for seat 1; it may still claim goals with them"
    )


@dataclass(frozen=True)
class Rules:
    """Every setting with its value in force."""

    players: int
    rotate: bool
    deck: Deck
    envelopes: tuple[str, ...]
    draft: str
    rounds: int
    hourglass: int
    bonuses: tuple[int, ...]
    refresh: tuple[int, ...]
    random_row: bool
    head_start: tuple[int, ...]  # for each player
    goals: int
    campfire_notches: int
    benches: int
    roads: int
    waive_surroundings: bool
    dealt: tuple[int, ...]
    denied: tuple[int, ...]

    @property
    def tokens(self) -> int:
        """The number of path tokens that each player has. Four players play without the "?"."""
        return 4 if self.players == 4 else 5

    @property
    def turns(self) -> int:
        """The number of turns that each player has in a game."""
        return self.tokens * self.rounds

    @property
    def most_in_hand(self) -> int:
        """The most cards that a hand can hold: the opening five, those dealt by name, and one a turn."""
        return 5 + len(self.dealt) + self.turns

    @property
    def in_play(self) -> list[int]:
        """The numbers of the cards in the game, sorted: those in the decks, and those dealt to seat 1."""
        return sorted({*self.deck.shuffled_in(self.envelopes), *self.dealt})


def resolve(given: MeadowSettings, deck: Deck) -> Rules:
    """Return the rules that the settings put in force, or raise `SettingsClash` if they do not fit together."""
    players = given.players
    rounds = given.rounds or ROUNDS[players - 1]
    hourglass = (rounds + 1) // 2 % rounds if given.hourglass is None else given.hourglass
    if hourglass >= rounds:
        cause = f"the game ends after round {rounds}, so the hourglass would not turn."
        raise SettingsClash(cause, "Use an earlier round, or 0.", "hourglass", "rounds")
    refresh = tuple(number for number in given.refresh if number < rounds and number != hourglass)
    rules = Rules(
        players=players,
        rotate=given.rotate and players > 1,
        deck=deck,
        envelopes=tuple(name for name in given.envelopes if name in envelopes_of(deck)),
        draft="reverse" if players == 1 and given.draft == "forward" else given.draft,
        rounds=rounds,
        hourglass=hourglass,
        bonuses=given.bonuses,
        refresh=refresh,
        random_row=given.refresh_row == "random" and bool(refresh),
        head_start=(*given.head_start, *[0] * players)[:players],
        goals=GOALS[players - 1] if given.goals is None else given.goals,
        campfire_notches=CAMPFIRE_NOTCHES[players - 1] if given.campfire_notches is None else given.campfire_notches,
        benches=_ENOUGH_BENCHES if given.benches is None else given.benches,
        roads=given.roads,
        waive_surroundings=given.waive_surroundings,
        dealt=tuple(_card_named(name, deck) for name in given.dealt),
        denied=given.denied,
    )
    _check(rules)
    return rules


def envelopes_of(deck: Deck) -> tuple[str, ...]:
    """Return the envelopes for which the deck has a card or a goal token."""
    used = {card.envelope for card in deck.cards} | {goal.envelope for goal in deck.goals}
    return tuple(name for name in ENVELOPES if name in used)


def _card_named(name: str, deck: Deck) -> int:
    if name not in deck.numbers:
        fix = suggest(name, deck.numbers, otherwise="Use a name from the deck's file.")
        raise SettingsClash(f'the deck has no card "{name[:60]}".', fix, "dealt")
    return deck.numbers[name]


def _check(rules: Rules) -> None:
    pool = len(rules.deck.goal_pool(rules.envelopes))
    if rules.goals in (1, 2):
        raise SettingsClash("a ring has at least three goals.", "Use 0, or 3 to 12.", "goals")
    if rules.goals > pool:
        cause = f"the ring takes {rules.goals} goal tokens, and there are {pool}."
        raise SettingsClash(cause, "Lower goals, or add some to the deck.", "goals", "deck")
    if rules.players * rules.tokens > NOTCHES + rules.campfire_notches + rules.benches:
        cause = f"{rules.players * rules.tokens} path tokens would not all find a place."
        raise SettingsClash(cause, "Add benches or notches.", "benches", "campfire_notches")
    if rules.roads < rules.players:
        raise SettingsClash("each player starts with a road.", f"Use {rules.players} or more.", "roads")
