"""The position as text: a zoo's picture, and the whole table as one seat sees it."""

from collections.abc import Iterable, Iterator

from boardlab.sim.ark_nova.grid import COLUMNS, members, space
from boardlab.sim.ark_nova.piles import shown
from boardlab.sim.ark_nova.state import BLOCKED, FREE, Building, Game, Zoo
from boardlab.sim.ark_nova.terms import STANDARD, Pending
from boardlab.sim.ark_nova.tracks import BREAK_STEPS
from boardlab.sim.ark_nova.words import card_name, effect_name

_SIGNS = {"kiosk": "K", "pavilion": "P", "petting zoo": "Z", "reptile house": "R", "aviary": "V"}
LEGEND = (
    "In the pictures 1 to 5 are standard enclosures, with * if occupied. K is a kiosk, P a pavilion, "
    "Z the petting zoo, R the reptile house, V the aviary, Q an aquarium and U a sponsor's building. "
    "^^ is rock and ~~ water."
)
_ROWS = "A space such as b3 is the third from the top in column b."


def table_text(game: Game, seat: int | None) -> str:
    """Return the table with this seat's own zoo and hand first. With None, it shows every hand."""
    steps = (
        f" The break token has made {game.break_steps} of {BREAK_STEPS[game.players]} steps."
        if game.players > 1
        else ""
    )
    lines = [f"Seat {game.active + 1} is on turn.{steps}"]
    zoos = sorted(game.zoos, key=lambda zoo: zoo.seat != seat)
    lines += [*_zoo_lines(game, zoos[0], seat in (None, zoos[0].seat)), ""]
    lines += _cards(game, "The display", shown(game))
    lines += _cards(game, "Revealed", game.revealed)
    lines.append("The projects:")
    for one in (*game.base_projects, *game.played_projects):
        holders = ({FREE: "free", BLOCKED: "blocked"}.get(holder, f"seat {holder + 1}") for holder in one.holders)
        lines.append(f"  {_card_text(game, one.card)}; {', '.join(holders)}")
    for zoo in zoos[1:]:
        lines += _zoo_lines(game, zoo, seat is None)
    return "\n".join([*lines, "", LEGEND, _ROWS])


def _zoo_lines(game: Game, zoo: Zoo, is_open: bool) -> Iterator[str]:
    yield ""
    yield f"Seat {zoo.seat + 1} has {standing(zoo)}."
    variants = {kind: f"-{variant}" if variant else "" for kind, variant in zoo.variants.items()}
    slots = (f"{kind}{variants[kind]}{' II' if kind in zoo.upgraded else ''}" for kind in zoo.slots)
    yield f"Action cards: {', '.join(f'{slot}. {card}' for slot, card in enumerate(slots, 1))}"
    yield f"X tokens: {zoo.tokens}. Workers: {zoo.workers}, with {sum(zoo.at_work.values())} at work."
    icons = [f"{count} {icon}" for icon, count in zoo.icons.items() if count]
    for title, names in (("Icons", icons), ("Partner zoos", zoo.partners), ("Universities", zoo.universities)):
        if names:
            yield f"{title}: {', '.join(names)}"
    yield from _cards(game, "Played", (*zoo.animals, *zoo.sponsors))
    if is_open:
        yield from _cards(game, "Hand", game.hands[zoo.seat])
        yield from _cards(game, "Final scoring", game.finals[zoo.seat])
    else:
        yield f"Cards in hand: {len(game.hands[zoo.seat])}"
    yield f"On {zoo.map}:\n{picture(zoo)}"


def _cards(game: Game, title: str, cards: Iterable[int]) -> list[str]:
    lines = [f"  {_card_text(game, card)}" for card in cards]
    return [f"{title}:", *lines] if lines else []


def _card_text(game: Game, card: int) -> str:
    rules, parts = game.rules, []
    if animal := rules.animals.get(card):
        gains = {name: getattr(animal, name) for name in ("cost", "size", "appeal", "conservation", "reputation")}
        parts = [*(f"{name} {one}" for name, one in gains.items() if one), *animal.icons, *animal.keywords]
        parts += [f"needs {conditions_text(animal.conditions)}"] if animal.conditions else []
    elif sponsor := rules.sponsors.get(card):
        effects = {"now": sponsor.now, "in breaks": sponsor.income, "at the end": sponsor.end}
        parts = [f"level {sponsor.level}", *sponsor.icons]
        parts += [f"needs {conditions_text(sponsor.conditions)}"] if sponsor.conditions else []
        parts += [f"{when} {_effects(own)}" for when, own in effects.items() if own]
        parts += [f"for each {on[0]} {effect_name(on[1])}" for on in (sponsor.on, sponsor.on_any) if on]
        parts += [sponsor.perk] if sponsor.perk else []
    elif project := rules.projects.get(card):
        parts = [f"{need} for {_effects(gain)}" for need, gain in zip(project.needs, project.rewards, strict=True)]
    return ": ".join(filter(None, [card_name(game, card), ", ".join(parts)]))


def _effects(effects: Iterable[Pending]) -> str:
    return " and ".join(map(effect_name, effects))


def conditions_text(conditions: Iterable[tuple[str, int]]) -> str:
    """Return a card's conditions, as in "2 predator and animals-ii"."""
    return " and ".join(f"{count} {what}" if count > 1 else what for what, count in conditions)


def standing(zoo: Zoo) -> str:
    """Return a zoo's money and its three tracks in words."""
    return f"{zoo.money} money, {zoo.appeal} appeal, {zoo.conservation} conservation and {zoo.reputation} reputation"


def sign_of(building: Building) -> str:
    """Return the sign that stands for a building in a zoo's text picture."""
    if building.kind in STANDARD:
        return building.kind[-1] + ("*" if building.used else "")
    return _SIGNS.get(building.kind, "Q" if "aquarium" in building.kind else "U")


def picture(zoo: Zoo) -> str:
    """Return the zoo drawn as text. Each space takes two lines, so that the even columns can sit half a space lower."""
    signs = dict.fromkeys(members(zoo.map.land), ".") | dict.fromkeys(members(zoo.map.rock), "^^")
    signs |= dict.fromkeys(members(zoo.map.water), "~~")
    signs |= {one: sign_of(building) for building in zoo.buildings for one in members(building.spaces)}
    lines = ["".join(f"{letter:<4}" for letter in "abcdefghi")]
    for line in range(13):
        cells = [signs[space(column, line // 2)] if column % 2 != line % 2 else "" for column in range(COLUMNS)]
        lines.append("".join(f"{cell:<4}" for cell in cells))
    return "\n".join(line.rstrip() for line in lines)
