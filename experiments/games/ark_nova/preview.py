"""A list's animals as they were read."""

from collections.abc import Iterator

from boardlab.sim.ark_nova.rendering import conditions_text
from boardlab.sim.ark_nova.settings import Rules


def card_rows(rules: Rules) -> Iterator[dict[str, object]]:
    """Yield each animal's figures, icons, conditions and abilities."""
    for one in rules.animal_list.animals:
        figures = {name: getattr(one, name) for name in ("cost", "size", "appeal", "conservation", "reputation")}
        yield {"name": one.name, **figures} | {
            "icons": ", ".join(one.icons),
            "conditions": conditions_text(one.conditions),
            "abilities": ", ".join(one.keywords),
            "set": "Marine Worlds" if one.marine else "base",
        }
