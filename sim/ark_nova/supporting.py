"""Supporting a conservation project."""

from collections.abc import Iterator

from boardlab.sim.ark_nova import piles
from boardlab.sim.ark_nova.counts import COUNTS
from boardlab.sim.ark_nova.drawing import cards
from boardlab.sim.ark_nova.effects import Holds, effect, never
from boardlab.sim.ark_nova.gains import gain_appeal, remove_icons
from boardlab.sim.ark_nova.maps import OWN_EDGE
from boardlab.sim.ark_nova.projects import Project
from boardlab.sim.ark_nova.state import FREE, Game, Listed, Zoo, without
from boardlab.sim.ark_nova.terms import Move

_WILD_TILE = "wild icon"


def _releasable(game: Game, zoo: Zoo, icon: str, size_class: int | str) -> list[int]:
    animals = (game.rules.animals[card] for card in zoo.animals)
    return [animal.number for animal in animals if icon in animal.icons and animal.size_class == size_class]


def _can_breed(game: Game, zoo: Zoo, icon: str) -> bool:
    animals = (game.rules.animals[card] for card in zoo.animals)
    return any(icon in animal.icons and one in zoo.partners for animal in animals for one in animal.continents)


def _wild_icons(game: Game, zoo: Zoo, card: int) -> int:
    """Return how many wild icons the zoo can add for a project: one from each sponsor that has any, and the tile.

    Only a base project from the set-up takes them.
    """
    count = sum(map(bool, zoo.wild_icons)) + (_WILD_TILE in zoo.kept)
    return count if count and any(listed.card == card for listed in game.base_projects) else 0


def open_slots(game: Game, zoo: Zoo, listed: Listed) -> list[int]:
    """Return the project's free slots that the zoo may take, because it meets their requirement."""
    project = game.rules.projects[listed.card]
    if zoo.seat in listed.holders and not (project.kind == "release" and "releases" in zoo.perks):
        return []
    free = [(slot, project.needs[slot]) for slot, holder in enumerate(listed.holders) if holder == FREE]
    if project.kind == "release":
        return [slot for slot, size_class in free if _releasable(game, zoo, project.subject, size_class)]
    if project.kind == "breeding":
        have = int(_can_breed(game, zoo, project.subject))
    else:
        have = COUNTS[project.subject](game, zoo) + _wild_icons(game, zoo, listed.card)
    return [slot for slot, needed in free if have >= int(needed)]


def supportable(game: Game, zoo: Zoo, from_display: bool, purse: int) -> Iterator[int]:
    """Yield the projects in play or in the hand that the zoo can support.

    With `from_display`, it adds those in reputation range whose folder costs at most `purse`.
    """
    if not zoo.edge:
        return
    in_range = piles.in_range(game, zoo) if from_display else []
    affordable = [card for card in in_range if piles.folder_of(game, card) <= purse]
    new = [Listed(card) for card in game.hands[zoo.seat] + affordable if card in game.rules.projects]
    for listed in (*game.base_projects, *game.played_projects, *new):
        if open_slots(game, zoo, listed):
            yield listed.card


def _in_play(game: Game, card: int) -> Listed | None:
    return next((listed for listed in (*game.base_projects, *game.played_projects) if listed.card == card), None)


def _projects(game: Game, zoo: Zoo, from_display: bool) -> list[Move]:
    return cards(list(supportable(game, zoo, from_display, game.purse(zoo))))


@effect("support", "supports {}", _projects)
def choose_project(game: Game, zoo: Zoo, move: Move, from_display: bool) -> None:
    """Queue the choice of a slot on the chosen project. A new project is played first, and may push the oldest out."""
    card = move[1]
    if is_new := _in_play(game, card) is None:
        piles.take_to_play(game, zoo, card)
        game.played_projects += (Listed(card),)
        if len(game.played_projects) > max(game.players, 2):
            piles.discard(game, game.played_projects[0].card)
            game.played_projects = game.played_projects[1:]
    game.push(zoo, ("slot", card, is_new))


def _slots(game: Game, zoo: Zoo, card: int, _: bool) -> list[Move]:
    listed = _in_play(game, card)
    assert listed
    return [("slot", slot) for slot in open_slots(game, zoo, listed)]


@effect("slot", "takes {}", _slots)
def take_slot(game: Game, zoo: Zoo, move: Move, card: int, is_new: bool) -> None:
    """Take the chosen slot of a project, and queue any release, the rewards and a bonus from the left edge."""
    project, slot = game.rules.projects[card], move[1]

    def taken(row: tuple[Listed, ...]) -> tuple[Listed, ...]:
        """Return the row of projects with this zoo as the holder of the chosen slot."""
        return tuple(
            Listed(card, (*one.holders[:slot], zoo.seat, *one.holders[slot + 1 :])) if one.card == card else one
            for one in row
        )

    game.base_projects, game.played_projects = taken(game.base_projects), taken(game.played_projects)
    zoo.supported += (card,)
    _spend_wild_icons(game, zoo, project, slot)
    extra = [("conservation", 1)] if project.kind == "release" and "releases" in zoo.perks else []
    for_playing = project.for_playing if is_new else ()
    game.push(zoo, *project.rewards[slot], *extra, *for_playing, ("edge",))
    if project.kind == "release":
        game.push(zoo, ("release", project.subject, project.needs[slot]))


def _spend_wild_icons(game: Game, zoo: Zoo, project: Project, slot: int) -> None:
    """Use up as many wild icons as the zoo lacks for this slot.

    The sponsors' icons go first, starting with the sponsor that has the most, since the tile can join any of them
    later.
    """
    lacking = int(project.needs[slot]) - COUNTS[project.subject](game, zoo) if project.kind == "count" else 0
    if lacking > 0:
        charges = sorted(filter(None, zoo.wild_icons), reverse=True)
        zoo.wild_icons = tuple(count - (place < lacking) for place, count in enumerate(charges))
        if lacking > len(charges):
            zoo.kept = without(zoo.kept, _WILD_TILE)


@effect("wild-icons", may_wait=never)
def gain_wild_icons(game: Game, zoo: Zoo, charges: int) -> None:
    """Give the zoo a new sponsor's supply of `charges` wild icons."""
    zoo.wild_icons += (charges,)


@effect("release", "releases {}", lambda game, zoo, *wanted: cards(_releasable(game, zoo, *wanted)))
def release(game: Game, zoo: Zoo, move: Move, *_: str) -> None:
    """Discard the chosen animal from the zoo with its printed appeal, icons and pouch, and queue freeing its home."""
    animal = game.rules.animals[move[1]]
    zoo.animals = without(zoo.animals, animal.number)
    gain_appeal(game, zoo, -animal.appeal)
    remove_icons(zoo, animal.icons)
    piles.discard(game, animal.number)
    piles.discard_pouch(game, zoo, animal.number)
    game.push(zoo, ("vacate", animal.number))


@effect("edge", "uncovers {}", lambda _, zoo: [("edge", place) for place in zoo.edge], holds=Holds.COUNTS)
def uncover(game: Game, zoo: Zoo, move: Move) -> None:
    """Uncover the chosen bonus at the map's left edge, and queue its effects."""
    zoo.edge, zoo.map_uses = without(zoo.edge, move[1]), zoo.map_uses + (move[1] == OWN_EDGE)
    game.push(zoo, *zoo.map.edge[move[1]].effects)
