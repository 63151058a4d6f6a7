"""When `careful` uses a tile: when the win chance with it used beats the one with it kept in reserve."""

import numpy as np

from boardlab.agents.greenville.beliefs import chances
from boardlab.agents.greenville.outlook import (
    ALIVE,
    LIVES,
    LIVES_AFTER_MISS,
    NEED,
    PATH,
    POSITION_ROWS,
    SEAT,
    futures_for,
    outlook,
    win_now,
    with_reserve,
)
from boardlab.agents.greenville.questions import CHANCE, DOUBT_ROWS, RUNNER_UP, STAKE, best_question
from boardlab.sim.arrays import Bools, Floats, Ints, games_last
from boardlab.sim.greenville.moves import Use
from boardlab.sim.greenville.pieces import CENTRE, D20, GNOME, NO_PATH, NO_TILE
from boardlab.sim.greenville.views import GuessView
from boardlab.sim.kernel import helper, kernel, select

# By how much each tile in reserve multiplies the odds of a later win: duck, cube, simon, gnome, d20. Tuned by
# play. Most of the gnome's worth is not in this number: while it is held, the outlook takes it as used.
_RESERVE = np.array([4.2, 1.9, 1.4, 1.15, 2.5])
_GNOME_WASTED = 1.7  # by how much the odds fall when the gnome is used, and play goes on without it
# A tile waits until a pawn whose token is in doubt has only so many lives. An earlier use gains next to nothing,
# and weighing it takes time.
_URGENT = np.array([1, 3, 3, 1, 2], np.int32)
_SURE = np.float32(12)  # the lead in score that puts a token beyond doubt
_NOTICEABLE = 1e-5  # a smaller gain in the win chance may be rounding


def best_uses(view: GuessView) -> Use:
    rules = view.rules
    rounds = rules.rounds_in_deck - view.round
    tile, target = np.full(len(view), NO_TILE, np.int32), np.zeros(len(view), np.int32)
    gnome_for_free = rules.gnome_lasts == "game" or rounds == 0
    rows = np.flatnonzero(_urgent(view, gnome_for_free))
    if len(rows):
        part = view.subset(rows)
        believed, placement, cards, lives, path, usable, gnome, shield = map(
            games_last,
            (chances(part), part.placement, part.cards, part.lives, part.path, part.usable, part.gnome, part.shield),
        )
        pawns, tiles = (placement, cards, lives, path), (usable, gnome, shield)
        scratch = np.empty((POSITION_ROWS, view.players), np.int32), np.empty((DOUBT_ROWS, view.players), np.float32)
        _best_uses(believed, *pawns, *tiles, futures_for(view), gnome_for_free, *scratch, rows, tile, target)
    return Use(tile, target)


def _urgent(view: GuessView, gnome_for_free: bool) -> Bools:
    rules, usable = view.rules, view.usable.T
    if rules.rounds_in_deck < rules.longest_game:  # the deck is a danger too
        return np.ones(len(view), np.bool_)
    lives = np.empty(len(view), np.int32)
    scratch = np.empty((2, len(view)), np.float32)
    _fewest_lives_in_doubt(games_last(view.scores), games_last(view.placement), games_last(view.lives), scratch, lives)
    urgent = usable & (lives <= _URGENT[:, None])
    if usable[GNOME].any():
        cards, goal = view.cards.T, rules.cards_to_win
        can_win, has_won = ((cards < enough).sum(axis=0, dtype=np.int8) <= 1 for enough in (goal - 1, goal))
        urgent[GNOME] = urgent[GNOME] & can_win | usable[GNOME] & (has_won | gnome_for_free)
    return np.asarray(urgent.any(axis=0))


@kernel
def _fewest_lives_in_doubt(scores: Floats, placement: Ints, lives: Ints, scratch: Floats, fewest: Ints) -> None:
    own, rival = scratch[0], scratch[1]
    for game in range(len(fewest)):
        fewest[game] = 127
    for seat in range(len(scores)):
        for game in range(len(fewest)):
            rival[game] = -np.inf
        for card in range(scores.shape[1]):
            _sort_score(scores[seat, card], placement[seat], card, own, rival)
        for game in range(len(fewest)):
            sure = own[game] > rival[game] + _SURE
            fewest[game] = select(sure | (fewest[game] < lives[seat, game]), fewest[game], lives[seat, game])


@helper
def _sort_score(score: Floats, placement: Ints, card: int, own: Floats, rival: Floats) -> None:
    for game in range(len(score)):
        placed = placement[game] == np.int32(card)
        own[game] = select(placed, score[game], own[game])
        rival[game] = select(placed | (rival[game] > score[game]), rival[game], score[game])


@kernel
def _best_uses(
    believed: Floats,
    placement: Ints,
    cards: Ints,
    lives: Ints,
    path: Ints,
    usable: Bools,
    gnome: Bools,
    shield: Ints,
    future: Floats,
    gnome_for_free: bool,
    position: Ints,
    doubt: Floats,
    rows: Ints,
    tile: Ints,
    target: Ints,
) -> None:
    for game in range(len(rows)):
        _line_up(placement[:, game], cards[:, game], lives[:, game], path[:, game], shield[game], future, position)
        _weigh_doubts(believed[:, :, game], placement[:, game], position, future, doubt)
        guarded = _path_at_stake(position, doubt) if usable[D20, game] else NO_PATH
        slack = int(gnome[game] | usable[GNOME, game])
        in_hand = usable[GNOME, game], gnome_for_free, guarded
        odds = 1.0
        for kind in range(len(usable)):
            odds *= select(usable[kind, game] & (kind != GNOME), _RESERVE[kind], 1.0)
        # First without a question, then with each. A question is worth what the best ending after it is.
        best = -1.0
        for question in range(NO_TILE, GNOME):
            chance, reserve, aim = doubt[CHANCE], odds, guarded
            if question != NO_TILE:
                if not usable[question, game]:
                    continue
                aim, chance = best_question(question, believed[:, :, game], placement[:, game], position[SEAT], doubt)
                reserve /= _RESERVE[question]
            value, ending = _best_ending(position, chance, slack, future, reserve, in_hand)
            if value > best + _NOTICEABLE:
                best, tile[rows[game]], target[rows[game]] = (
                    value,
                    ending if question == NO_TILE else question,
                    aim,
                )


@helper
def _line_up(
    placement: Ints, cards: Ints, lives: Ints, path: Ints, shield: int, future: Floats, position: Ints
) -> None:
    """Fill the position, with the players in the order in which their tokens will be revealed."""
    for seat in range(len(placement)):
        player = 0
        for other in range(len(placement)):
            player += placement[other] < placement[seat]
        position[SEAT, player], position[PATH, player] = seat, path[seat]
        position[NEED, player] = max(len(future) - cards[seat], 0)
        position[LIVES, player] = lives[seat]
        position[LIVES_AFTER_MISS, player] = lives[seat] - (path[seat] != shield)


@helper
def _weigh_doubts(believed: Floats, placement: Ints, position: Ints, future: Floats, doubt: Floats) -> None:
    """A player's stake is by how much a match, against a miss, raises their chance to last the game."""
    rounds = 1
    for player in range(len(placement)):
        rounds = max(rounds, position[NEED, player])
    for player in range(len(placement)):
        seat, runner_up = position[SEAT, player], 0.0
        for card in range(believed.shape[1]):
            rival = (card != placement[seat]) & (believed[seat, card] > runner_up)
            runner_up = select(rival, believed[seat, card], runner_up)
        chance = believed[seat, placement[seat]]
        matched = future[0, position[LIVES, player], ALIVE, rounds]
        missed = future[0, position[LIVES_AFTER_MISS, player], ALIVE, rounds]
        stake = (matched - missed) / max(chance * matched + (1 - chance) * missed, 1e-9)
        doubt[CHANCE, player], doubt[RUNNER_UP, player] = chance, runner_up
        doubt[STAKE, player] = stake + 1e-3 * position[NEED, player]  # of equals, who needs more cards


@helper
def _path_at_stake(position: Ints, doubt: Floats) -> int:
    guarded, most = NO_PATH, 0.0
    for player in range(position.shape[1]):
        path, at_stake = position[PATH, player], 0.0
        for other in range(position.shape[1]):
            at_stake += (position[PATH, other] == path) * doubt[STAKE, other] * (1 - doubt[CHANCE, other])
        if path != CENTRE and at_stake > most:
            guarded, most = path, at_stake
    return guarded


@helper
def _best_ending(
    position: Ints, chance: Floats, slack: int, future: Floats, odds: float, in_hand: tuple[bool, bool, int]
) -> tuple[float, int]:
    """The win chance with the best use of the d20 and the gnome, and the first tile that this takes."""
    has_gnome, gnome_for_free, guarded = in_hand
    best, first_tile = -1.0, NO_TILE
    for shielded in range(1 if guarded == NO_PATH else 2):
        reserve = odds / _RESERVE[D20] if shielded else odds
        _spare(position, guarded, shielded)
        reached, goes_on, later = outlook(position, chance, slack, future)
        now = win_now(position, chance, slack)
        _spare(position, guarded, -shielded)
        value, tile = now + with_reserve(goes_on, later, reserve), GNOME if has_gnome else NO_TILE
        if has_gnome and not gnome_for_free and now < 1:
            value = now + with_reserve(goes_on, later, reserve / _GNOME_WASTED)
            # Kept, it wins at the start of the next reveal, if this one reaches its goal and kills nobody.
            kept = reached + with_reserve(goes_on, later, reserve * _RESERVE[GNOME])
            if kept + _NOTICEABLE > value:
                value, tile = kept, NO_TILE
        if value > best + _NOTICEABLE:
            best, first_tile = value, D20 if shielded else tile
    return best, first_tile


@helper
def _spare(position: Ints, path: int, lives: int) -> None:
    for player in range(position.shape[1]):
        position[LIVES_AFTER_MISS, player] += lives * (position[PATH, player] == path)
