"""When `careful` uses a tile: when the win chance with it used beats the one with it kept in reserve."""

import numpy as np

from boardlab.agents.greenville.outlook import futures, match_rate
from boardlab.agents.greenville.plans import best_plans
from boardlab.agents.greenville.prospects import prospects
from boardlab.agents.greenville.reserve import reserve_odds, usable_uses
from boardlab.agents.greenville.urgency import urgent_tiles
from boardlab.sim.greenville.moves import Use
from boardlab.sim.greenville.pieces import NO_TILE
from boardlab.sim.greenville.views import GuessView
from boardlab.sim.kernels.arrays import Bools, Ints, filled, rows_where, take
from boardlab.sim.kernels.jit import kernel

_NOT_WORTH_A_SUBSET = 40  # games; weighing so many in vain costs less than fetching the others again


def best_uses(view: GuessView) -> Use:
    """Return the tile that each game should use next and its target, or NO_TILE where it is better to wait."""
    tile, target = filled(len(view), NO_TILE, np.int32), np.zeros(len(view), np.int32)
    urgent = urgent_tiles(view)
    rows = rows_where(np.logical_or.reduce(urgent))
    if len(rows) and len(view) - len(rows) <= _NOT_WORTH_A_SUBSET:
        chosen, target = _weigh(view, urgent)
        tile[rows] = chosen[rows]
        return Use(tile, target)
    if len(rows):
        tile[rows], target[rows] = _weigh(view.subset(rows), take(urgent, rows))
    return Use(tile, target)


def _weigh(view: GuessView, urgent: Bools) -> tuple[Ints, Ints]:
    rules = view.rules
    rounds_in_deck = min(rules.rounds_in_deck - view.round, rules.longest_game)
    future = futures(rules.cards_to_win, max(rules.path_lives), rounds_in_deck, match_rate(rules))
    placement, lives, path, uses, gnome = view.placement.T, view.lives.T, view.path.T, usable_uses(view), view.gnome
    need, lives_after_miss = np.empty(lives.shape, np.int32), np.empty(lives.shape, np.int32)
    _standing(view.cards.T, rules.cards_to_win, lives, view.spared.T, need, lives_after_miss)
    expected = prospects(view, urgent, need, lives_after_miss, future)
    gnome_for_free = rules.gnome_lasts == "game" or rounds_in_deck == 0
    pawns = placement, need, lives, lives_after_miss, path
    tiles = uses, reserve_odds(rules.players, rules.decoys), urgent, gnome, gnome_for_free
    return best_plans(pawns, tiles, expected, future)


@kernel
def _standing(cards: Ints, goal: int, lives: Ints, spared: Bools, need: Ints, after_miss: Ints) -> None:
    for seat in range(len(cards)):
        for game in range(cards.shape[1]):
            need[seat, game] = max(goal - cards[seat, game], 0)
            after_miss[seat, game] = lives[seat, game] - 1 + spared[seat, game]
