"""What `impact` can give to one seat."""

from functools import partial

from boardlab.sim.ark_nova import descriptions
from boardlab.sim.ark_nova.maps import MAPS
from boardlab.sim.ark_nova.settings import ArkNovaSettings
from boardlab.sim.ark_nova.terms import ALTERNATIVES
from boardlab.sim.game import Components

USES = ("card_uses", "map_uses", "new_universities")
_for_seat_one = partial(Components, combine=False, by_lead=True, defaults={"rotate": True})


def component_kinds(rules: ArkNovaSettings) -> dict[str, Components]:
    """Return the kinds of component that `impact` can measure under these rules, by name."""
    printed = ALTERNATIVES if rules.expansion else ()
    return {
        "cards": _for_seat_one(
            "alternative card",
            tuple(dict.fromkeys((*printed, *rules.homemade))),
            lambda names: {"seat_cards": [list(names)]},
            # A card that leaves the draft would change what the rivals are dealt.
            defaults={"rotate": True, "action_draft": False},
            for_one_seat="Each card is seat 1's only action card that is not standard.",
            needs="A printed card needs expansion = true, and one of your own must be named in `homemade`.",
            usage="card_uses",
            about=descriptions.CARDS,
        ),
        "maps": _for_seat_one(
            "given map",
            tuple(MAPS),
            lambda names: {"seat_maps": list(names)},
            for_one_seat="Each map is given to seat 1, which otherwise gets one as its rivals do.",
            usage="map_uses",
            about=descriptions.MAPS,
        ),
        "university": _for_seat_one(
            "new university",
            ("new university",) if rules.expansion else (),
            lambda names: {"new_university": "seat1" if names else "none"},
            for_one_seat="Seat 1 alone may take the new university, and otherwise nobody may.",
            needs="It needs expansion = true.",
            usage="new_universities",
            about=descriptions.UNIVERSITY,
        ),
    }
