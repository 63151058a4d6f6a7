"""How likely a position is won: the estimate on which `careful` rests.

Each character is taken to match independently: in this reveal with a chance of its own, and in every later
one with an assumed rate. The game is won in the first round after which everybody has enough cards and is alive,
which makes the chance a short sum of products over the players.
"""

from functools import cache, lru_cache
from math import comb

import numpy as np

from boardlab.sim.greenville.settings import Rules
from boardlab.sim.kernels.arrays import Floats, Ints, frozen
from boardlab.sim.kernels.jit import helper
from boardlab.sim.kernels.simd import WIDTH, load, part, spread

# The win chance, without tiles, of the team that `careful` plans for. Tuned by play.
_PLANNED_FOR = 0.7

# The first axis of the positions, an array of (4, players, games): the cards that a player needs, the lives left after
# a miss, and where in the futures a match and a miss lead.
NEED, LIVES_AFTER_MISS, MATCHED, MISSED = range(4)
# The third axis of the futures: alive; alive with enough cards; and alive with enough a round earlier too.
ALIVE, DONE, EARLY = range(3)


def match_rate(rules: Rules) -> float:
    """Return a match rate at which these rules make a close game.

    For a much better or worse team, tactics change little.
    """
    rounds = min(rules.rounds_in_deck, rules.longest_game)
    return _close_rate(rules.players, rules.cards_to_win - 1, max(rules.path_lives), rounds)


@cache
def _close_rate(players: int, need: int, lives: int, rounds: int) -> float:
    rates = np.arange(1, 100) / 100
    won = np.zeros_like(rates)
    for round in range(need, rounds + 1):
        alive = [comb(round, misses) * (1 - rates) ** misses * rates ** (round - misses) for misses in range(lives)]
        done = sum(alive[: round - need + 1])
        # Of the orders with just enough matches, this share ends on a match.
        just_now = alive[round - need] * need / round if round - need < lives else 0
        won += done**players - (done - just_now) ** players
    return float(rates[min(int(np.count_nonzero(won < _PLANNED_FOR)), len(rates) - 1)])


@lru_cache(maxsize=1024)
def futures(cards_to_win: int, most_lives: int, rounds_in_deck: int, rate: float) -> Floats:
    """Return one player's chances after each number of further rounds, as (cards needed, lives, 3, rounds).

    The rounds are padded to whole octets. Nobody is done in a round for which the deck has no cards.
    """
    rounds = -(-(cards_to_win + most_lives - 1) // WIDTH) * WIDTH
    chances = np.zeros((cards_to_win, most_lives + 1, 3, rounds))
    chances[:, 1:, ALIVE, 0] = chances[0, 1:, DONE, 0] = 1
    after_match = np.arange(-1, cards_to_win - 1).clip(0)
    for later in range(1, rounds):
        sooner = chances[..., later - 1]
        chances[:, 1:, :, later] = rate * sooner[after_match, 1:] + (1 - rate) * sooner[:, :-1]
        if later == 1:
            chances[0, :, EARLY, 1] = chances[0, :, ALIVE, 1]
    chances[:, :, DONE:, rounds_in_deck + 1 :] = 0
    return frozen(chances.astype(np.float32))


@helper
def place_in(future: Floats, need: int, lives: int) -> int:
    """Return where a player's chances begin in `future.ravel()`."""
    return int((max(need, 0) * future.shape[1] + lives) * future.shape[2] * future.shape[3])


@helper
def outlook(position: Ints, chance: Floats, game: np.uint32, slack: int, future: Floats) -> tuple[float, float, float]:
    """Return three chances: that this reveal ends with the goal reached, that play goes on, and of a later win.

    `chance` is (players, games) of a match. `slack` is how many players may stay short of cards: 1 with the gnome.
    Each octet holds eight rounds.
    """
    rounds, first = future.shape[3], 0
    reached = goes_on = later = 0.0
    while first < rounds:
        alive = done = early = spread(1)
        done_but_one = early_but_one = spread(0)
        for player in range(len(chance)):
            hit = spread(chance[player, game])
            miss = spread(1) - hit
            matched, missed = position[MATCHED, player, game] + first, position[MISSED, player, game] + first
            own_alive = hit * load(future, matched + ALIVE * rounds) + miss * load(future, missed + ALIVE * rounds)
            own_done = hit * load(future, matched + DONE * rounds) + miss * load(future, missed + DONE * rounds)
            own_early = hit * load(future, matched + EARLY * rounds) + miss * load(future, missed + EARLY * rounds)
            done_but_one = done_but_one * own_done + done * (own_alive - own_done)
            early_but_one = early_but_one * own_early + early * (own_alive - own_early)
            alive, done, early = alive * own_alive, done * own_done, early * own_early
        won = done - early + spread(slack) * (done_but_one - early_but_one)
        # In pairs, so that the additions need not wait for each other.
        later += (
            (part(won, 1) + part(won, 2)) + (part(won, 3) + part(won, 4)) + (part(won, 5) + part(won, 6) + part(won, 7))
        )
        if first:
            later += part(won, 0)
        else:
            reached, goes_on = part(won, 0), part(alive - won, 0)
        first += WIDTH
    return reached, goes_on, later


@helper
def win_now(position: Ints, order: Ints, chance: Floats, game: np.uint32, slack: int) -> float:
    """Return the chance to win in this reveal. It can exceed `outlook`'s, since a win cuts off the later cards.

    `order` lists the seats as their tokens are revealed.
    """
    close, spare = 0, np.int64(slack)  # the players who need one card, and how many of them may fail
    for player in range(len(chance)):
        close += position[NEED, player, game] == 1
        spare -= position[NEED, player, game] > 1
    won, flawless, one_failed = 1.0 * (close <= spare), 1.0 * (close > spare), 0.0
    for turn in range(len(order)):  # it multiplies by truths, since branches would be mispredicted
        player = order[turn, game]
        hit, is_close = chance[player, game], position[NEED, player, game] == 1
        harmless_miss = (1.0 - hit) * (position[LIVES_AFTER_MISS, player, game] > 0)
        goes_on = (hit + harmless_miss * (not is_close)) * (close > 0) + (close <= 0)
        flawless, one_failed = flawless * goes_on, one_failed * goes_on + spare * is_close * flawless * harmless_miss
        close -= is_close
        is_enough = is_close & (close == spare)
        won, flawless = won + flawless * is_enough, flawless * (not is_enough)
    return (won + one_failed) * (spare >= 0)


@helper
def with_reserve(goes_on: float, later: float, odds: float) -> float:
    """Return the chance of a later win, when tiles in reserve multiply its odds by `odds`."""
    return later * odds * goes_on / max(goes_on + later * (odds - 1), 1e-30)
