"""The settings as a study writes them, and the rules that they resolve to."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from boardlab.sim.ark_nova.action_cards import action_card
from boardlab.sim.ark_nova.animal_file import AnimalList
from boardlab.sim.ark_nova.animals import Animal
from boardlab.sim.ark_nova.maps import MAPS
from boardlab.sim.ark_nova.projects import BASE_FINALS, BASE_PROJECTS, MARINE_FINALS, MARINE_PROJECTS, Project
from boardlab.sim.ark_nova.sponsors import BASE_SPONSORS, MARINE_SPONSORS, Sponsor
from boardlab.sim.ark_nova.terms import Pending
from boardlab.sim.errors import BadInput
from boardlab.sim.game import Settings, SettingsClash


def _map_name(value: Any) -> Any:
    """Return a map's name in its standard form. A study may write map 3 as a number, and map A in lower case."""
    return str(value) if type(value) is int else "A" if value == "a" else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, tuple) else () if value == "none" else (value,)


def _by_seat(value: Any) -> Any:
    return tuple(map(_map_name, _listed(value)))


def _hands(value: Any) -> Any:
    """Return the setting `seat_cards` with a tuple of cards, or "usual", for each seat.

    One name is seat 1's only card.
    """
    return tuple(own if isinstance(own, tuple) or own == "usual" else (own,) for own in _listed(value))


class ArkNovaSettings(Settings):
    """Ark Nova's rule settings, as a study or the command line gives them."""

    players: int = Field(4, ge=1, le=4, description="1 to 4")
    rotate: bool = Field(
        False, description="whether each seat starts equally many games, to compare agents; else seat 1 starts"
    )
    expansion: bool = Field(True, description="whether Marine Worlds is in play")
    waves: bool = Field(True, description="with false, a wave card discards nothing from the display")
    reefs: bool = Field(True, description="with false, a new reef dweller fires only its own effect")
    new_university: Literal["all", "seat1", "none"] = Field("all", description="who may take it: all, seat1 or none")
    interactive: bool = Field(True, description="with false, the attacking abilities use their solo texts")
    animals: str | None = Field(
        None, description="a CSV or xlsx file of animals; left out, a stand-in", examples=["animals.csv"]
    )
    map: Annotated[
        Literal["dealt", "draft", "0", "A", "1", "2", "3", "4", "5", "6", "7", "8"], BeforeValidator(_map_name)
    ] = Field("dealt", description="dealt (each picks one of two), draft (in reverse order), or 0, A or 1 to 8 for all")
    seat_maps: Annotated[tuple[str, ...], BeforeValidator(_by_seat)] = Field(
        (),
        max_length=4,
        description='a map for each seat from the first; "usual" leaves it to `map`',
        examples=[("3",)],
    )
    action_draft: bool = Field(True, description="whether the alternative action cards are drafted; else none are used")
    seat_cards: Annotated[tuple[tuple[str, ...] | Literal["usual"], ...], BeforeValidator(_hands)] = Field(
        (),
        max_length=4,
        description='a list of alternative action cards for each seat from the first; "usual" leaves it to the draft',
        examples=[(("animals-1", "build-3"),)],
    )
    homemade: Annotated[tuple[str, ...], BeforeValidator(_listed)] = Field(
        (),
        max_length=100,
        description="action cards of your own, which `impact` ranks with the printed ones",
        examples=[("build+appeal:1", "cards-2+money:2")],
    )
    solo_appeal: Literal[0, 10, 20] = Field(20, description="the solo game's starting appeal: 20 (easy), 10 or 0")
    max_turns: int = Field(
        100, ge=1, le=10_000, description="1 to 10000: the turns for each seat, after which a game is unfinished"
    )


@dataclass(frozen=True)
class Rules:
    """The settings resolved for play: the animals read, the choices spelled out by seat, and the cards in use."""

    players: int
    rotate: bool
    expansion: bool
    waves_break: bool
    reefs: bool
    new_university: tuple[bool, ...]  # by seat: whether it may take one
    interactive: bool
    animal_list: AnimalList
    maps: tuple[str, ...]  # by seat: a map's name, "dealt" or "draft"
    action_cards: tuple[tuple[str, ...] | None, ...]  # by seat; None for one that drafts
    solo_appeal: int
    max_turns: int

    @cached_property
    def animals(self) -> dict[int, Animal]:
        """The animals in this game, by card number."""
        return {one.number: one for one in self.animal_list.animals if self.expansion or not one.marine}

    @cached_property
    def sponsors(self) -> dict[int, Sponsor]:
        """The sponsors in this game, by card number."""
        return MARINE_SPONSORS if self.expansion else BASE_SPONSORS

    @cached_property
    def projects(self) -> dict[int, Project]:
        """The conservation projects in this game, by card number."""
        return MARINE_PROJECTS if self.expansion else BASE_PROJECTS

    @cached_property
    def finals(self) -> dict[int, Pending]:
        """The effect of each final scoring card in this game, by card number."""
        return MARINE_FINALS if self.expansion else BASE_FINALS

    @cached_property
    def icons(self) -> dict[int, tuple[str, ...]]:
        """The icons of every animal, sponsor and project in this game, by card number. A project has none."""
        cards: dict[int, Animal | Sponsor] = {**self.animals, **self.sponsors}
        return dict.fromkeys(self.projects, ()) | {number: card.icons for number, card in cards.items()}

    @cached_property
    def waves(self) -> frozenset[int]:
        """The cards whose wave discards from the display. There are none if waves are off."""
        cards: dict[int, Animal | Sponsor] = {**self.animals, **self.sponsors}
        return frozenset(number for number, card in cards.items() if card.wave and self.waves_break)

    @cached_property
    def unique_buildings(self) -> dict[str, Sponsor]:
        """The sponsors that come with a building, by that building's kind."""
        return {f"sponsor {number}": sponsor for number, sponsor in self.sponsors.items() if sponsor.building}

    @cached_property
    def low_appeal(self) -> int:
        """The most appeal at which a zoo can play a sponsor with the condition "low appeal"."""
        return 25 + self.solo_appeal

    def abilities(self, animal: Animal) -> tuple[Pending, ...]:
        """Return the animal's abilities under these rules: its solo ones in a game without interaction."""
        return animal.abilities if self.interactive else animal.solo_abilities


def resolve(given: ArkNovaSettings, animals: AnimalList) -> Rules:
    """Return the rules that these settings amount to. Raise `SettingsClash` if a map or card is not allowed."""
    players, seats = given.players, range(given.players)
    for name in given.seat_maps:
        if name not in (*MAPS, "usual"):
            raise SettingsClash(f'"{name[:40]}" is no map.', 'Use 0, A, 1 to 8, or "usual".', "seat_maps")
    for cards in given.seat_cards:
        _check_cards(() if cards == "usual" else cards, given.expansion)
    for name in given.homemade:
        _action_of(name, "homemade")
    maps, chosen = (*given.seat_maps, *["usual"] * 4), (*given.seat_cards, *["usual"] * 4)
    usual = None if given.expansion and given.action_draft else ()
    return Rules(
        players=players,
        rotate=given.rotate and players > 1,
        expansion=given.expansion,
        waves_break=given.waves and given.expansion,
        reefs=given.reefs,
        new_university=tuple(given.expansion and given.new_university in ("all", f"seat{seat + 1}") for seat in seats),
        interactive=given.interactive and players > 1,
        animal_list=animals,
        maps=tuple(given.map if maps[seat] == "usual" else maps[seat] for seat in seats),
        action_cards=tuple(usual if isinstance(own, str) else tuple(sorted(own)) for own in chosen[:players]),
        solo_appeal=given.solo_appeal if players == 1 else 0,
        max_turns=given.max_turns,
    )


def _action_of(card: str, key: str) -> str:
    try:
        return action_card(card).action
    except BadInput as error:
        raise SettingsClash(error.cause, error.fix, key) from None


def _check_cards(cards: tuple[str, ...], expansion: bool) -> None:
    if len({_action_of(card, "seat_cards") for card in cards}) < len(cards):
        raise SettingsClash("a seat has one card for each action.", "Give it cards of different actions.", "seat_cards")
    if not expansion and any(action_card(card).variant for card in cards):
        fix = "Leave them out, or set expansion = true."
        raise SettingsClash("the alternative action cards come with Marine Worlds.", fix, "seat_cards", "expansion")
