"""A designer's own tiles: how a study declares them, and what each does in words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from boardlab.sim.errors import suggest
from boardlab.sim.game import SettingsClash
from boardlab.sim.greenville.pieces import EFFECTS, TILES

MAX_HOMEMADE, MAX_USES, MAX_NAME = 20, 99, 40
_RESERVED = ("all", "none", "default", "any")
_EXAMPLE = '{ effect = "decoy", uses = 2 }'
_DOES = {
    "duck": "the guide shows a named character's card",
    "cube": "the guide puts the right token on a card that the team points at",
    "simon": "the guide counts the tokens that lie right",
    "gnome": "all players but one are enough to win",
    "d20": "no pawn on a named path moves in this reveal",
    "decoy": "the guide points at a card that has ectoplasm",
    "shield": "a named player's pawn stays in this reveal",
    "step-back": "a named pawn moves one space back",
}


class Tile(NamedTuple):
    """A kind of tile. A draw is sorted by these fields, so that a copy of a printed tile takes that tile's place."""

    effect: int
    uses: int
    name: str

    @property
    def definition(self) -> str:
        """A sentence on what this tile does."""
        if (does := _DOES.get(EFFECTS[self.effect])) is None:
            return f"The homemade tile {self.name} does nothing."
        return f"The homemade tile {self.name} has {self.uses} use{'' if self.uses == 1 else 's'}: {does}."


def tiles_by_name(homemade: Mapping[str, Mapping[str, Any]]) -> dict[str, Tile]:
    """Return the printed tiles and the declared ones."""
    printed = {name: Tile(effect, 1, name) for effect, name in enumerate(TILES)}
    return printed | {name: Tile(EFFECTS.index(one["effect"]), one["uses"], name) for name, one in homemade.items()}


def checked_homemade(declared: Any) -> dict[str, dict[str, Any]]:
    """Return the setting `homemade` with each tile's `effect` and `uses`, or raise `SettingsClash`."""
    if not isinstance(declared, dict):
        raise SettingsClash("is not a table of tiles.", f"Write homemade = {{ torch = {_EXAMPLE} }}", "homemade")
    if len(declared) > MAX_HOMEMADE:
        raise SettingsClash(f"has more than the limit of {MAX_HOMEMADE} tiles.", "Declare fewer", "homemade")
    taken = {name: f'the {"printed tile" if name in TILES else "word"} "{name}"' for name in (*TILES, *_RESERVED)}
    for name in declared:
        if not (0 < len(name) <= MAX_NAME and name == name.strip() and name.isprintable()):
            fix = f"Use 1 to {MAX_NAME} characters, with no space at either end"
            raise _clash(name, "", f"{name[:50]!r} is no name for a tile.", fix)
        if name.casefold() in taken:
            raise _clash(name, "", f'"{name}" could be taken for {taken[name.casefold()]}.', "Give it another name")
        taken[name.casefold()] = f'the tile "{name}"'
    return {name: _checked_tile(name, tile) for name, tile in declared.items()}


def _checked_tile(name: str, tile: Any) -> dict[str, Any]:
    if not isinstance(tile, dict):
        raise _clash(name, "", f'the tile "{name}" is not a table.', f"Write homemade = {{ NAME = {_EXAMPLE} }}")
    for part in tile:
        if part not in ("effect", "uses"):
            raise _clash(name, part, f'the tile "{name}" has no part "{part}".', suggest(part, ["effect", "uses"]))
    effect, uses = tile.get("effect"), tile.get("uses", 1)
    if effect is None:
        raise _clash(name, "", f'the tile "{name}" has no effect.', f"Give it one of: {', '.join(EFFECTS)}")
    if effect not in EFFECTS:
        cause = f'"{effect!s:.40}", the effect of the tile "{name}", is not a choice.'
        raise _clash(name, "effect", cause, suggest(str(effect), EFFECTS))
    if type(uses) is not int or not 1 <= uses <= MAX_USES:
        cause = f'the tile "{name}" cannot have {uses!r:.40} uses.'
        raise _clash(name, "uses", cause, f"Use a whole number from 1 to {MAX_USES}")
    return {"effect": effect, "uses": uses}


def _clash(name: str, part: str, cause: str, fix: str) -> SettingsClash:
    own = f"homemade.{name}"
    return SettingsClash(cause, fix, f"{own}.{part}", own, "homemade")
