"""Cards, effects and moves in a replay's words."""

from collections.abc import Callable

from boardlab.sim.ark_nova.effects import EFFECTS
from boardlab.sim.ark_nova.grid import members, place_of
from boardlab.sim.ark_nova.state import Game, Zoo
from boardlab.sim.ark_nova.terms import AQUARIUMS, DONE, Move, Pending


def card_name(game: Game, card: int) -> str:
    """Return what a replay calls a card: an animal's name, or the kind and number of any other card."""
    rules = game.rules
    if card in rules.animals:
        return rules.animals[card].name
    if card in rules.projects:
        project = rules.projects[card]
        about = project.subject if project.kind == "count" else f"{project.kind} {project.subject}"
        return f"project {card} ({about})"
    return f"sponsor {card}" if card in rules.sponsors else f"final scoring card {card} ({rules.finals[card][2]})"


def spaces_name(spaces: int) -> str:
    """Return a set of spaces as text, such as "a1 b2". Letters are columns from the left, numbers rows from the top."""
    return " ".join(f"{'abcdefghi'[column]}{row + 1}" for column, row in map(place_of, members(spaces)))


def effect_name(pending: Pending) -> str:
    """Return a short name for a pending effect, such as "money 5" or "appeal by predator"."""
    key, *arguments = pending
    if key == "after":
        return effect_name(arguments[0])
    if key in ("per", "steps"):
        return f"{arguments[0]} by {arguments[1]}"
    plain = [str(one) for one in arguments[:1] if isinstance(one, int | str) and key != "symbiosis"]
    return " ".join([key.replace("-", " "), *plain])


def _split(*markers: int) -> str:
    parts = [f"{count} in the {kind}" for kind, count in zip(AQUARIUMS, markers, strict=True) if count]
    return f"with {' and '.join(parts)}" if parts else "in an aquarium"


_WORDS: dict[str, Callable[..., str]] = {
    "act": lambda kind, tokens: f"{kind.title()} with {tokens} X" if tokens else kind.title(),
    "pass": lambda kind: f"an X token, and moves {kind.title()}",
    "upgrade": lambda kind: f"to upgrade {kind.title()}",
    "multiply": lambda kind: f"a multiplier on {kind.title()}",
    "to-slot": lambda kind, slot: f"{kind.title()} to slot {slot}",
    "extra-building": lambda kind: f"an extra {kind}",
    "repeat": lambda kind: f"{kind} once more",
    "at": lambda spaces: f"at {spaces_name(spaces)}",
    "in": lambda kind: f"in the {kind}",
    "split": _split,
    "flock": lambda: "with a flock",
    "task": lambda task, extra: f"the {task} task with {extra} more of its workers" if extra else f"the {task} task",
    "recall": lambda task: f"a worker home from the {task} task",
    "partner": lambda continent: f"the partner zoo {continent}",
    "university": lambda name: f'the university "{name}"',
    "slot": lambda slot: f"its {('left', 'middle', 'right')[slot]} slot",
    "seat": lambda seat: f"seat {seat + 1}",
    "tile": lambda name: f'the tile "{name}"',
    "trade": lambda given, taken: f"{given} for {taken}",
    "map": lambda name: f"map {name}",
    "alternatives": lambda one, other: f"{one} and {other}",
    "deck": lambda: "a card from the deck",
    "swap": lambda: "to take another action",
    "hire": lambda: "to hire a worker",
    "donate": lambda: "a donation",
    "break": lambda: "money and steps toward the break",
}
_ON_A_CARD = {
    "card": "{}",
    "card-alone": "{} alone, ignoring a condition",
    "card-by-tile": "{}, ignoring conditions by the tile",
    "card-alone-by-tile": "{} alone, ignoring conditions",
    "sell": "to sell {}",
    "rebate": "to discard {} for a lower level",
    "market": "to discard {} for Marketing",
    "exchange": "to exchange {}",
}


def sentence(game: Game, zoo: Zoo, pending: Pending, move: Move | None) -> str:
    """Return the words for what a seat does by this effect and move, or "" if that is not worth telling."""
    says = EFFECTS[pending[0]].says
    if move is None:
        return says.format(*pending[1:])
    verb, *arguments = move
    if verb in _ON_A_CARD:
        return says.format(_ON_A_CARD[verb].format(card_name(game, arguments[0])))
    if verb in ("edge", "option"):
        effects = zoo.map.edge[arguments[0]].effects if verb == "edge" else [pending[1 + arguments[0]]]
        return says.format(" and ".join(map(effect_name, effects)))
    return says.format(_WORDS[verb](*arguments) if verb in _WORDS else move[-1])


def described(game: Game, zoo: Zoo, due: tuple[Pending, ...], move: Move) -> str:
    """Return the words for a move that is on offer while these effects are due."""
    if move[0] == "next":
        return f"resolves {effect_name(due[move[1]])} first"
    return (
        f"uses the {move[1]}"
        if move[0] == "use"
        else "does no more"
        if move == DONE
        else sentence(game, zoo, due[0], move)
    )
