"""A homemade tile from a form: the choices, and the rules that put it into play."""

from collections.abc import Mapping
from typing import Any

from boardlab.sim.greenville.homemade import MAX_USES, Tile
from boardlab.sim.greenville.pieces import EFFECTS

#: What one use of each effect does.
DOES = {name: Tile(at, 1, name).definition.partition(": ")[2] or "nothing happens." for at, name in enumerate(EFFECTS)}


class TileDesign:
    """The changes of the rules by which a tile is added or removed. `rules` has the value in force of each key."""

    effects, most_uses = DOES, MAX_USES
    places = (("objects", "In the draw for the board"), ("starting_objects", "In the team's hand from the start"))

    @staticmethod
    def tiles(rules: Mapping[str, Any]) -> dict[str, Any]:
        """Return the declared tiles by name, also where a study has given them as dotted keys."""
        declared = dict(rules["homemade"]) if isinstance(rules["homemade"], dict) else {}
        return declared | {key.partition(".")[2]: one for key, one in rules.items() if key.startswith("homemade.")}

    @classmethod
    def without(cls, rules: Mapping[str, Any], name: str) -> dict[str, Any]:
        """Return the rules that change when the tile of this name is removed."""
        changes: dict[str, Any] = {"homemade": {other: one for other, one in cls.tiles(rules).items() if other != name}}
        for key, _ in cls.places:
            listed = rules[key] if isinstance(rules[key], list) else [rules[key]]
            changes[key] = [tile for tile in listed if tile not in (name, "none")]
        return changes

    @classmethod
    def with_tile(cls, rules: Mapping[str, Any], name: str, effect: str, uses: object, place: str) -> dict[str, Any]:
        """Return the rules that change when a tile is added, or replaces the one of its name."""
        changes = cls.without(rules, name) if name in cls.tiles(rules) else cls.without(rules, "")
        changes["homemade"][name] = {"effect": effect, "uses": uses}
        changes[place].append(name)
        return changes
