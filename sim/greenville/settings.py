"""The settings as a study writes them, and the rules that they resolve to."""

from collections import Counter
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Annotated, Any, Literal, Self
from zlib import crc32

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from boardlab.sim.errors import suggest
from boardlab.sim.game import Settings, SettingsClash
from boardlab.sim.greenville.deck import Deck
from boardlab.sim.greenville.features import Kind
from boardlab.sim.greenville.homemade import MAX_USES, Tile, checked_homemade, tiles_by_name
from boardlab.sim.greenville.pieces import D20, EFFECTS, GNOME, RESCUES, TILES
from boardlab.sim.readers.embedding import DEFAULT_MODELS

MAX_PLAYERS, MAX_TABLE, MAX_TILES = 8, 10, 40
_MAX_ROUNDS = 120  # a game's rounds and a player's cards are counted in a byte


def _tile_list(value: Any) -> Any:
    if isinstance(value, str):
        value = () if value == "none" else (value,)
    if isinstance(value, tuple):
        return tuple(tile for name in value for tile in (TILES if name == "all" else (name,)))
    return value


def _in_order(tiles: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(tiles, key=lambda name: (TILES.index(name) if name in TILES else len(TILES), name)))


Tiles = Annotated[tuple[str, ...], Field(max_length=MAX_TILES), BeforeValidator(_tile_list), AfterValidator(_in_order)]


class GreenvilleSettings(Settings):
    """The rule settings of Greenville 1989 that a study can change."""

    players: int = Field(4, ge=2, le=MAX_PLAYERS, description="2 to 8; outside 3 to 6 it is a house rule")
    variant: Literal["easy", "standard", "hard"] = Field(
        "standard", description="easy (a path's last space is safe), standard, or hard (no tiles)"
    )
    decoys: int | None = Field(
        None,
        ge=0,
        le=MAX_TABLE - 2,
        description="spare cards, 0 to 10 less the players; left out, 2 with three players, else 1",
        examples=[1],
    )
    cards_to_win: int = Field(4, ge=2, le=10, description="2 to 10, the starting card counted")
    paths: tuple[Annotated[int, Field(ge=1, le=12)], ...] = Field(
        (3, 4, 4), min_length=1, max_length=6, description="1 to 6 paths of 1 to 12 spaces, the last counted"
    )
    object_spaces: tuple[Annotated[int, Field(ge=0, le=11)], ...] | None = Field(
        None,
        description="each path's tile space, never its last, 0 for none; left out, 1 on the first path and 2 "
        "on the others, where they are long enough",
        examples=[(1, 2, 2)],
    )
    objects: Tiles = Field(
        ("duck", "cube", "simon", "gnome", "d20"),
        description=f'the tiles in the draw: a list of up to {MAX_TILES}, one name, "all" (the printed five) or "none"',
    )
    starting_objects: Tiles = Field((), description="tiles that the team holds from round 1")
    homemade: Annotated[dict[str, dict[str, Any]], BeforeValidator(checked_homemade)] = Field(
        {},
        description=f"your own tiles, to name in objects or starting_objects. Each has 1 to {MAX_USES} uses and an "
        f"effect: {', '.join(EFFECTS)}",
        examples=[{"torch": {"effect": "decoy", "uses": 1}}],
    )
    gnome_lasts: Literal["round", "game"] = Field("round", description="round or game")
    intent: float = Field(
        0.25,
        ge=0,
        le=1,
        description="0 to 1: how far a story strays from its card, toward a random other one",
    )
    deck: str | None = Field(
        None,
        description="a table of cards (CSV, TSV, xlsx) or a folder of pictures; left out, the built-in stand-in",
        examples=["cards.csv"],
    )
    features: Kind | None = Field(
        None,
        description="what the agents see the cards by: pictures, tags, numbers or text; left out, the first of "
        "these that the deck has",
        examples=["tags"],
    )
    model: str | None = Field(
        None, description="the name or folder of the model for text or pictures", examples=[DEFAULT_MODELS["text"]]
    )
    guide_features: Kind | None = Field(
        None, description="what the guide sees the cards by, if not as the team does", examples=["tags"]
    )
    guide_model: str | None = Field(
        None, description="the guide's model, if not the team's", examples=[DEFAULT_MODELS["text"]]
    )

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        known = [*TILES, *self.homemade]
        for key in ("objects", "starting_objects"):
            for name in getattr(self, key):
                if name not in known:
                    raise SettingsClash(*_unknown_tile(name, known), key)
        if self.decoys is not None and self.players + self.decoys > MAX_TABLE:
            raise SettingsClash(
                f"{self.players} players and {self.decoys} decoys need more than the table's {MAX_TABLE} cards.",
                f"Use at most {MAX_TABLE - self.players} decoys.",
                "decoys",
                "players",
            )
        if self.object_spaces is not None:
            both = f"object_spaces = {list(self.object_spaces)} does not fit paths = {list(self.paths)}"
            if len(self.object_spaces) != len(self.paths):
                fix = "Give one space for each path, or leave object_spaces out"
                raise SettingsClash(f"{both}.", fix, "object_spaces", "paths")
            if any(space >= length for space, length in zip(self.object_spaces, self.paths, strict=True)):
                fix = "A tile lies before its path's last space, so use a smaller number, or 0 for no tile"
                raise SettingsClash(f"{both}.", fix, "object_spaces", "paths")
        return self


def _unknown_tile(name: str, known: list[str]) -> tuple[str, str]:
    """Return the cause and the fix for a name that is no tile's."""
    if "," in name:
        return f'"{name[:60]}" is one text.', "Write a list in brackets, with an item for each name."
    if name in EFFECTS:
        return f'"{name}" is an effect, and no tile.', f'Declare homemade = {{ {name} = {{ effect = "{name}" }} }}.'
    return f'"{name[:60]}" is not a choice.', f"{suggest(name, known)} A tile of your own is declared in homemade."


@dataclass(frozen=True)
class Rules:
    """The rules in force, with every default filled in and all that has no effect taken out."""

    players: int
    variant: str
    decoys: int
    cards_to_win: int
    paths: tuple[int, ...]
    object_spaces: tuple[int, ...]
    objects: tuple[str, ...]
    starting_objects: tuple[str, ...]
    gnome_lasts: str
    intent: float
    deck: Deck
    guide_deck: Deck | None = None  # the same cards, if the guide sees them in another way
    census: str = ""  # "rounds" or "cards": what to count beside the outcomes
    homemade: tuple[Tile, ...] = ()  # those that are in play
    effects: int = len(TILES)  # the columns of a view's `held`, `used` and `usable`

    @property
    def essence(self) -> list[Any]:
        """What a checkpoint's key is made from. The printed game's leaves out the last two fields, as released."""
        values = [getattr(self, field.name) for field in fields(self)]
        return (
            values[:-2]
            if values[-2:] == [(), len(TILES)]
            else [*values[:-2], list(map(tuple, self.homemade)), self.effects]
        )

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """The hash, kept because agents look tables up by the rules at every move.

        It is pickled along, so it leaves out Python's hash of texts, which differs from process to process.
        """
        words = ascii((self.variant, self.objects, self.starting_objects, self.gnome_lasts, self.deck.digest))
        numbers = self.players, self.decoys, self.cards_to_win, self.paths, self.object_spaces, self.intent
        return hash((crc32(words.encode()), numbers))

    @cached_property
    def tiles(self) -> dict[str, Tile]:
        """The kinds of tile that are in play, by name."""
        known = tiles_by_name({}) | {tile.name: tile for tile in self.homemade}
        return {tile.name: tile for tile in sorted({known[name] for name in self.objects + self.starting_objects})}

    @cached_property
    def counts_uses(self) -> bool:
        """Whether a bit for each effect is too little to say what the team holds, as with own tiles or doubles."""
        return bool(self.homemade) or len(self.tiles) < len(self.objects + self.starting_objects)

    @cached_property
    def table_size(self) -> int:
        """The number of cards laid out in a round: one for each player, and the decoys."""
        return self.players + self.decoys

    @cached_property
    def path_lives(self) -> tuple[int, ...]:
        """For each path, the number of moves on it that loses the game."""
        return tuple(length + (self.variant == "easy") for length in self.paths)

    @cached_property
    def longest_game(self) -> int:
        """The most rounds that a game can last.

        Every round gives each player a card or a move, and each use of a tile takes at most one move from a pawn.
        """
        tiles = (self.tiles[name] for name in self.objects + self.starting_objects)
        return self.cards_to_win - 2 + max(self.path_lives) + sum(one.uses for one in tiles if one.effect in RESCUES)

    @cached_property
    def rounds_in_deck(self) -> int:
        """The number of rounds for which the deck has cards, once the starting cards are dealt."""
        return (len(self.deck) - self.players) // self.table_size


def resolve(settings: GreenvilleSettings, deck: Deck, guide_deck: Deck) -> Rules:
    """Return the rules that the settings put in force, or raise `SettingsClash` if the deck cannot fill a round."""
    spaces = settings.object_spaces or tuple(
        min(2 if path else 1, length - 1) for path, length in enumerate(settings.paths)
    )
    with_tiles = settings.variant != "hard"
    tiles = tiles_by_name(settings.homemade)
    starting = settings.starting_objects if with_tiles else ()
    left = Counter(settings.objects if with_tiles and any(spaces) else ()) - Counter(starting)
    drawn = tuple(sorted(left.elements(), key=tiles.__getitem__))
    in_play = sorted({tiles[name] for name in drawn + starting})
    rules = Rules(
        players=settings.players,
        variant=settings.variant,
        decoys=(2 if settings.players == 3 else 1) if settings.decoys is None else settings.decoys,
        cards_to_win=settings.cards_to_win,
        paths=settings.paths,
        object_spaces=spaces if drawn else (0,) * len(spaces),
        objects=drawn,
        starting_objects=starting,
        gnome_lasts=settings.gnome_lasts if any(tile.effect == GNOME for tile in in_play) else "round",
        intent=settings.intent,
        deck=deck,
        guide_deck=None if guide_deck == deck else guide_deck,
        homemade=tuple(tile for tile in in_play if tile.name not in TILES),
        # By what is declared, so that one tactics can play all the cells of a study.
        effects=len(EFFECTS if any(tile.effect > D20 for tile in tiles.values()) else TILES),
    )
    if min(rules.longest_game, rules.rounds_in_deck) > _MAX_ROUNDS:
        cause = f"these tiles could make a game last more than the limit of {_MAX_ROUNDS} rounds."
        raise SettingsClash(cause, "Give the d20, shield and step-back effects fewer uses", "homemade", "objects")
    if rules.rounds_in_deck < 1:
        needed = rules.players + rules.table_size
        first_round = f"the first round with {rules.players} players takes {needed}"
        raise SettingsClash(
            f"{deck.end}: the deck has {len(deck)} cards, and {first_round}.",
            "Add cards, or use fewer players or decoys.",
            "deck",
            "players",
        )
    return rules
