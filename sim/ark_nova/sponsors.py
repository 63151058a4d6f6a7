"""The sponsor cards. A `perk` is a lasting rule, which the engine asks for by that name where it applies."""

from dataclasses import dataclass, replace

from boardlab.sim.ark_nova.animals import Conditions
from boardlab.sim.ark_nova.terms import KIOSK, PAVILION, Pending, after, free, per, steps

Effects = tuple[Pending, ...]


@dataclass(frozen=True)
class Sponsor:
    """A sponsor card: its level and conditions, and what it brings at once, on icons, in breaks and at the end."""

    level: int
    icons: tuple[str, ...] = ()
    conditions: Conditions = ()  # as an animal's, or "sponsors-ii" or "low appeal"
    now: Effects = ()
    on: tuple[str, Pending] | None = None  # each time this icon enters its zoo
    on_any: tuple[str, Pending] | None = None  # or any zoo
    income: Effects = ()
    end: Effects = ()
    perk: str = ""
    building: str = ""  # "plain", or what is special about it. It must touch the rock and water among the icons
    person: bool = False
    wave: bool = False


def _one(gain: str, count: str, threshold: int, amount: int = 1) -> Effects:
    return (steps(gain, count, {threshold: amount}),)


def _cp_with(count: str, threshold: int = 1) -> Effects:
    return _one("conservation", count, threshold)


def _expert(level: int, continent: str, effect: Pending, end: Effects = ()) -> Sponsor:
    return Sponsor(level, (continent,), now=(per("appeal", continent),), on=(continent, effect), end=end, person=True)


def _patron(icon: str) -> Sponsor:
    income = steps("money", icon, {1: 3, 3: 6, 5: 9})
    return Sponsor(3, conditions=((icon, 1),), now=(per("appeal", icon),), income=(income,))


def _keeper(icon: str) -> Sponsor:
    return Sponsor(4, (icon,), on_any=(icon, ("money", 3)), person=True)


def _showpiece(level: int, icons: tuple[str, ...], conditions: Conditions = ()) -> Sponsor:
    return Sponsor(level, icons, conditions, on=(icons[0], ("appeal", 2)), end=_cp_with(icons[0], 6), building="plain")


def _wild_corner(icon: str, spaces: str) -> Sponsor:
    now, end = per("appeal", f"connected {spaces}"), per("conservation", f"unconnected {spaces}", every=2)
    return Sponsor(5, (icon,), _LOW, now=(now,), end=(end,))


_RES, _II, _LOW = ("research",), (("sponsors-ii", 1),), (("low appeal", 1),)
_REP3, _REP6 = (("reputation", 3),), (("reputation", 6),)
_FULL = _one("appeal", "full map", 1, 5)
_CARD, _TOKEN = (("card", 1),), (("x-token", 1),)

BASE_SPONSORS = {
    201: Sponsor(5, _RES, _II, _CARD, income=_CARD, end=(steps("conservation", "research", {3: 1, 6: 2}),)),
    202: Sponsor(5, _RES, (("research", 1),), on=("research", ("reputation", 1)), person=True),
    203: Sponsor(
        4,
        _RES,
        now=(steps("money", "university", {1: 2, 2: 5, 3: 10}),),
        end=_cp_with("university", 3),
        perk="cheap support",
        person=True,
    ),
    204: Sponsor(4, _RES, (("research", 4),), (per("money", "research", 2),), on=("research", ("conservation", 1))),
    205: Sponsor(3, _RES, (("research", 3),), (("reputation", 2), ("conservation", 1))),
    206: Sponsor(5, _RES, (("research", 4),), (per("appeal", "supports", 2),), income=(("conservation", 1),)),
    207: Sponsor(4, _RES, _II + _LOW, (("shared", per("conservation", "continents and categories", every=2)),)),
    208: Sponsor(
        4, _RES, now=(per("appeal", "research"),), on_any=("research", ("money", 2)), end=_cp_with("categories", 5)
    ),
    209: Sponsor(5, _RES, now=_TOKEN, income=_TOKEN, end=_cp_with("university", 3)),
    210: _expert(4, "americas", free(KIOSK), _cp_with("kiosks", 5)),
    211: _expert(5, "europe", free("size 1"), _cp_with("occupied size 1", 5)),
    212: _expert(5, "australia", ("pouch", 1, 212)),
    213: _expert(5, "asia", free(PAVILION)),
    214: _expert(4, "africa", after("clever"), (per("appeal", "x-tokens"),)),
    215: Sponsor(4, conditions=(("partners", 2),), now=(("wild-icons", 2),), end=_cp_with("supports", 5)),
    216: Sponsor(5, conditions=_II, now=(("worker",),), end=_cp_with("reputation", 9), person=True),
    217: Sponsor(4, end=_FULL, perk="repeat building", person=True),
    218: Sponsor(4, conditions=(("research", 2),), now=(("wild-icons", 2),), end=_cp_with("supports", 5)),
    219: Sponsor(
        5,
        _RES,
        _II,
        (per("money", "rock and water", 2),),
        end=(per("appeal", "rock and water pairs", 2, most=6),),
        perk="any ground",
        person=True,
    ),
    220: Sponsor(4, _RES, now=(("money", 3),), income=(("money", 3),), end=_cp_with("reputation", 9)),
    221: Sponsor(4, _RES, (("research", 1),), end=_cp_with("border covered"), perk="border finds", person=True),
    222: Sponsor(5, conditions=_LOW, now=(("shared", per("conservation", "research", most=3)),)),
    223: Sponsor(3, _RES * 2),
    224: Sponsor(4, _RES, (("research", 1),), _TOKEN, perk="releases"),
    225: Sponsor(3, _RES, now=_TOKEN, end=_cp_with("continents", 5), perk="immune"),
    226: Sponsor(6, _RES, now=(("reputation", 2),), end=_cp_with("continents", 5)),
    227: Sponsor(6, conditions=_REP6, now=(("specialise",),)),
    228: Sponsor(5, conditions=_REP3, now=(per("money", "small animals", 2),), perk="one more small"),
    229: Sponsor(5, now=(per("appeal", "small animals"),), perk="cheap small", person=True),
    230: Sponsor(4, now=(per("appeal", "large animals", 2),), perk="cheap large", person=True),
    **{
        number: _patron(icon)
        for number, icon in enumerate(("primate", "reptile", "bird", "predator", "herbivore"), 231)
    },
    **{
        number: _keeper(icon)
        for number, icon in enumerate(("primate", "reptile", "bird", "predator", "herbivore"), 236)
    },
    241: Sponsor(
        5,
        ("water",),
        now=(per("appeal", "water"),),
        end=_cp_with("all water connected"),
        perk="water money",
        person=True,
    ),
    242: Sponsor(
        5,
        ("rock",),
        now=(per("appeal", "rock", 3, 2),),
        end=_cp_with("all rock connected"),
        perk="rock money",
        person=True,
    ),
    243: _showpiece(5, ("herbivore", "rock"), _REP3),
    244: _showpiece(5, ("bird", "water"), _REP3),
    245: _showpiece(5, ("water", "water"), _REP3),
    246: _showpiece(6, ("rock", "rock")),
    247: _showpiece(6, ("primate", "rock")),
    248: Sponsor(5, ("primate",), on=("primate", ("x-token", 1)), building="plain"),
    249: Sponsor(6, ("bird",), on=("bird", ("perception", 2)), building="plain"),
    250: Sponsor(5, ("reptile", "water"), on=("reptile", ("sunbathing", 2)), building="plain"),
    251: Sponsor(
        5,
        ("predator", "bear", "water"),
        on_any=("bear", ("appeal", 2)),
        end=(steps("conservation", "bear", {3: 1, 6: 2}),),
        building="plain",
    ),
    252: Sponsor(5, ("predator", "rock"), on=("predator", ("hunter", "predator")), building="plain"),
    253: Sponsor(6, ("herbivore",), on=("herbivore", ("limited-marketing", 3)), building="plain"),
    254: Sponsor(5, now=(("reputation", 1), ("conservation", 1), *_CARD), building="on the border"),
    255: Sponsor(3, ("rock",), now=(("appeal", 4),), building="plain"),
    256: Sponsor(3, ("water",), now=(("appeal", 4),), building="plain"),
    257: Sponsor(3, income=(per("money", "buildings by the side entrance", 2),), end=_FULL, building="side entrance"),
    258: _wild_corner("bird", "water"),
    259: _wild_corner("reptile", "rock"),
    260: Sponsor(
        5,
        ("herbivore",),
        _LOW,
        (per("appeal", "connected border"),),
        end=(per("conservation", "sixes of empty regions"),),
    ),
    261: Sponsor(3, now=(("conservation", 1), ("appeal", 1)), end=_cp_with("categories", 5)),
    262: Sponsor(5, conditions=_II, now=(per("money", "continents and categories", 2),), perk="new icons", person=True),
    263: Sponsor(5, conditions=_II + _REP6, now=(free("size 5"),), perk="easy large"),
    264: _wild_corner("primate", "bonus spaces"),
}

MARINE_SPONSORS = BASE_SPONSORS | {
    250: replace(BASE_SPONSORS[250], icons=("reptile", "sea-animal", "water", "water")),
    265: Sponsor(
        4,
        conditions=(("kiosks", 1),),
        now=(free(KIOSK),),
        income=(per("money", "kiosks in other zoos"),),
        end=_cp_with("kiosks", 5),
    ),
    266: replace(_keeper("sea-animal"), wave=True),
    267: Sponsor(
        5,
        ("predator",),
        _LOW,
        (steps("appeal", "kiosks and pavilions", {1: 1, 4: 3, 7: 5}),),
        end=(per("conservation", "kiosks in the open", most=3),),
    ),
    268: Sponsor(
        5,
        ("europe",),
        now=(steps("money", "europe", {1: 2, 3: 5, 5: 10}),),
        on=("europe", after("mark", True)),
        end=_cp_with("donations", 3),
    ),
    269: Sponsor(5, ("australia",), on=("australia", ("grow",)), end=(per("appeal", "pouched cards", most=5),)),
    270: Sponsor(5, ("research", "sea-animal"), on=("sea-animal", ("expedition",)), wave=True),
    271: Sponsor(5, _RES, end=_cp_with("bonus spaces covered"), building="double bonuses"),
    272: Sponsor(5, conditions=_II, now=(free("size 3"),), end=_cp_with("border covered"), perk="wide borders"),
    273: Sponsor(4, _RES, (("research", 1),), (("donation",),), perk="cheap donations"),
    274: Sponsor(
        3,
        now=(("appeal", 1),),
        income=(("appeal", 1),),
        end=(per("appeal", "zoos with more appeal", 2),),
        building="plain",
    ),
    275: Sponsor(3, ("petting-zoo",), _REP6, (("rescue",),), on_any=("petting-zoo", ("money", 2)), person=True),
    276: Sponsor(6, now=(free(PAVILION), per("appeal", "pavilions")), perk="pavilion token", person=True),
    277: Sponsor(3, _RES, (("research", 2), ("sea-animal", 1)), (("reputation", 3),), wave=True),
    278: Sponsor(
        6,
        ("sea-animal", "herbivore", "primate", "rock", "water"),
        (*_II, ("americas", 1), *_REP6),
        (("reputation", 1), ("conservation", 2), ("appeal", 4)),
        building="plain",
    ),
    279: Sponsor(
        4,
        conditions=_II,
        now=(("appeal", 2),),
        end=(steps("appeal", "aquariums by the tunnel", {1: 3, 2: 5}),),
        building="on water",
        wave=True,
    ),
    280: Sponsor(3, now=(("rebuild", 3), free(KIOSK), free(PAVILION)), end=_FULL, perk="no placement bonuses"),
}
