"""What is counted of each zoo at the end of a game."""

from collections.abc import Callable
from typing import Any

from boardlab.sim.ark_nova.components import USES
from boardlab.sim.ark_nova.maps import MAPS
from boardlab.sim.ark_nova.state import Game, Zoo
from boardlab.sim.ark_nova.terms import ACTIONS, LARGE_AQUARIUM, SMALL_AQUARIUM
from boardlab.sim.ark_nova.tracks import CATEGORY_UNIVERSITIES
from boardlab.sim.game import Metric

_TRACKS, _TAKEN = "At the end, on average", "Actions taken, on average"
_UPGRADED = "Upgrades: % of zoos that end with the action card upgraded"
_MARINE, _TABLE = "Use of the components, on average", "The whole table, on average"
_AQUARIUMS = (SMALL_AQUARIUM, LARGE_AQUARIUM)  # the tunnel holds sea animals too, and is none
#: Each count of a seat, with the group that it is shown in.
_COUNTS: dict[str, tuple[str, Callable[[Game, Zoo], int]]] = {
    "score": ("", lambda _, zoo: zoo.score),
    "turns": ("", lambda _, zoo: zoo.turns),
    "breaks": ("", lambda game, _: game.breaks),
    "appeal": (_TRACKS, lambda _, zoo: zoo.appeal),
    "conservation": (_TRACKS, lambda _, zoo: zoo.conservation),
    "reputation": (_TRACKS, lambda _, zoo: zoo.reputation),
    "animals": (_TRACKS, lambda _, zoo: len(zoo.animals)),
    "sponsors": (_TRACKS, lambda _, zoo: len(zoo.sponsors)),
    "projects": (_TRACKS, lambda _, zoo: len(zoo.supported)),
    "donations": (_TRACKS, lambda _, zoo: zoo.donations),
    "card_uses": (_MARINE, lambda _, zoo: zoo.card_uses),
    "map_uses": (_MARINE, lambda _, zoo: zoo.map_uses),
    "new_universities": (_MARINE, lambda _, zoo: sum(one in CATEGORY_UNIVERSITIES for one in zoo.universities)),
    "aquariums": (_MARINE, lambda _, zoo: sum(one.kind in _AQUARIUMS for one in zoo.buildings)),
    "reef_dwellers": (_MARINE, lambda game, zoo: sum(game.rules.animals[one].reef is not None for one in zoo.animals)),
    "reef_effects": (_MARINE, lambda _, zoo: zoo.reef_effects),
    "top_score": (_TABLE, lambda game, _: max(zoo.score for zoo in game.zoos)),
    "refills": (_TABLE, lambda game, _: game.refills),
    "waves": (_TABLE, lambda game, _: game.waves),
}
MAP_NUMBERS = {name: int(name.replace("A", "9")) for name in MAPS}
_KINDS = (*ACTIONS, "pass")

METRICS = (
    *(
        Metric(f"mean_{name}", name, name.replace("_", " ") if group else f"mean {name}", group=group, kind="mean")
        for name, (group, _) in _COUNTS.items()
    ),
    *(Metric(f"mean_{kind}_actions", of=f"{kind}_actions", heading=kind, group=_TAKEN, kind="mean") for kind in _KINDS),
    *(Metric(f"upgraded_{kind}", of=f"upgraded_{kind}", heading=kind, group=_UPGRADED) for kind in ACTIONS),
    Metric("unfinished", of="unfinished", heading="unfinished games", kind="total"),
)
#: The names that `counted` gives.
COUNTED = (*_COUNTS, *(f"{kind}_actions" for kind in _KINDS), *(f"any_{name}" for name in USES), "rounds")
COUNTED += (*(f"upgraded_{kind}" for kind in ACTIONS), "map_number", *(f"{kind}_card" for kind in ACTIONS))


def counted(game: Game) -> dict[str, Any]:
    """Return each count with a value for each seat, and the rounds, which are the most turns that a zoo has had."""
    counts: dict[str, Any] = {name: [count(game, zoo) for zoo in game.zoos] for name, (_, count) in _COUNTS.items()}
    counts |= {f"{kind}_actions": [zoo.taken[kind] for zoo in game.zoos] for kind in _KINDS}
    counts |= {f"upgraded_{kind}": [kind in zoo.upgraded for zoo in game.zoos] for kind in ACTIONS}
    # For the records: which map and which cards a seat had.
    counts["map_number"] = [MAP_NUMBERS[zoo.map.name] for zoo in game.zoos]
    counts |= {f"{kind}_card": [zoo.variants[kind] for zoo in game.zoos] for kind in ACTIONS}
    counts |= {f"any_{name}": [uses > 0 for uses in counts[name]] for name in USES}
    return counts | {"rounds": max(counts["turns"])}
