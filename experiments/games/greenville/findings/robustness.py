"""Which answers survive the assumptions: every claim is tried on every board, reading of the gnome and team."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, pairwise, permutations, product
from typing import Any

import pandas as pd

import boardlab
from boardlab.experiments.games.findings.lab import Lab
from boardlab.experiments.games.greenville.findings.questions import PLAYERS, USUAL, VARIANTS
from boardlab.experiments.stats.paired import Terms, contrast
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.stored_run import stored_tallies
from boardlab.experiments.text.values import label
from boardlab.sim.greenville.pieces import TILES

Board = tuple[tuple[int, int], ...]  # each path's object space and length
ASSUMED: Board = ((1, 3), (2, 4), (2, 4))
#: All boards with three paths of 3 or 4 spaces and a tile on each, one of them on a first space.
BOARDS: list[Board] = [
    board for board in combinations_with_replacement([(1, 3), (1, 4), (2, 3), (2, 4), (3, 4)], 3) if board[0][0] == 1
]
World = Mapping[tuple[str, int], Tally]  # by what is played and the player count
SHARE = 1 / 20  # of the games of the page's main table, for each cell of a world
Condition = tuple[Terms, float]  # a sum of win rates, and what it must exceed


def _lead(world: World, one: str, other: str, by: float = 0) -> Iterator[Condition]:
    return (([(1, world[one, count]), (-1, world[other, count])], by) for count in PLAYERS)


def _fewer_win_more(world: World, counts: Sequence[int]) -> Iterator[Condition]:
    return (([(1, world["standard", a]), (-1, world["standard", b])], 0) for a, b in pairwise(counts))


def _second_decoy_helps(world: World) -> Iterator[Condition]:
    one, two, usual = world["one decoy", 3], world["standard", 3], world["standard", USUAL]
    yield [(1, one), (-1, two)], 0
    yield [(1, one), (1, two), (-2, usual)], 0  # it does not overshoot by more than it mends


def _outranks(world: World, better: Sequence[str], worse: Sequence[str] = TILES) -> Iterator[Condition]:
    return (one for a, b in product(better, worse) if b not in better for one in _lead(world, a, b))


def _halves_the_spread(world: World) -> Iterator[Condition]:
    low, *_, high = sorted((world["standard", count] for count in PLAYERS), key=lambda tally: tally.win_rate)
    for a, b in permutations(PLAYERS, 2):
        yield [(0.5, high), (-0.5, low), (-1, world["changed", a]), (1, world["changed", b])], 0


CLAIMS: dict[str, Callable[[World], Iterable[Condition]]] = {
    "From four players up, each one more makes it harder": lambda world: _fewer_win_more(world, [4, 5, 6]),
    "Three players win more often than four": lambda world: _fewer_win_more(world, [3, 4]),
    "The second decoy brings three players nearer to four": _second_decoy_helps,
    "Easy adds over 10 points": lambda world: _lead(world, "easy", "standard", 0.1),
    "Hard takes over 10 points": lambda world: _lead(world, "standard", "hard", 0.1),
    "Every tile helps": lambda world: _outranks(world, TILES, ["hard"]),
    "The duck is the strongest tile": lambda world: _outranks(world, ["duck"]),
    "The duck and the gnome are the strongest two": lambda world: _outranks(world, ["duck", "gnome"]),
    "The simon is the weakest tile": lambda world: _outranks(world, [t for t in TILES if t != "simon"], ["simon"]),
    "The rule change at least halves the spread": _halves_the_spread,
}


def verdict(conditions: Iterable[Condition]) -> str:
    """Return whether a claim holds, fails or is unclear. The intervals of its conditions hold together at 95%."""
    conditions = list(conditions)
    margins = [(contrast(terms, len(conditions)), least) for terms, least in conditions]
    if any(margin.high <= least for margin, least in margins):
        return "fails"
    return "holds" if all(margin.low > least for margin, least in margins) else "unclear"


def robustness(
    lab: Lab,
    teams: Mapping[tuple[str, str], Mapping[str, Any]],
    change: Mapping[int, Mapping[str, Any]],
    boards: Sequence[Board],
) -> pd.DataFrame:
    """Return a row for each world, with each claim's verdict. `change` is the proposed rule, by player count."""
    plays: dict[tuple[str, int], dict[str, Any]] = {("one decoy", 3): {"decoys": 1}}
    for count in PLAYERS:
        plays |= {(variant, count): {"variant": variant} for variant in VARIANTS}
        plays |= {(tile, count): {"objects": tile} for tile in TILES}
        plays["changed", count] = dict(change[count])
    rows = []
    # Both readings of the gnome are one sweep, in which the cells without a gnome are played once.
    readings = ("round", "game")
    for number, (board, (model, level)) in enumerate(product(boards, teams)):
        cases = {}
        for gnome, ((play, count), own) in product(readings, plays.items()):
            paths = layout(_lengthened(board, own["paths"]) if "paths" in own else board)
            cases[f"{play}, {count}, {gnome}"] = {
                "gnome_lasts": gnome,
                "players": count,
                **teams[model, level],
                **own,
                **paths,
            }
        tallies = iter(stored_tallies(lab.ask(f"world {number}", boardlab.sweep, SHARE, cases).tables["tallies"]))
        for gnome in readings:
            world = {play: next(tallies) for play in plays}
            named = {key: label(value) for key, value in layout(board).items()}
            named |= {"gnome_lasts": gnome, "model": model, "team": level}
            rows.append(named | {claim: verdict(conditions(world)) for claim, conditions in CLAIMS.items()})
    return pd.DataFrame(rows)


def layout(board: Board) -> dict[str, list[int]]:
    """Return the settings that give this board."""
    return {"paths": [length for _, length in board], "object_spaces": [space for space, _ in board]}


def _lengthened(board: Board, paths: Sequence[int]) -> Board:
    """Return the board with the spaces that `paths` adds to the assumed one. A tile stays before its path's end."""
    lengths = [length + new - old for (_, length), new, (_, old) in zip(board, paths, ASSUMED, strict=True)]
    return tuple((min(space, length - 1), length) for (space, _), length in zip(board, lengths, strict=True))
