"""From a guesser's scores and the guide's answers to placements and chances. Every guesser shares this."""

import numpy as np
from numpy.typing import ArrayLike

from boardlab.agents.greenville.lattice import highest_total, pair_chances
from boardlab.sim.greenville.pieces import ECTOPLASM, HIDDEN, SOMEBODY
from boardlab.sim.greenville.settings import MAX_PLAYERS, MAX_TABLE
from boardlab.sim.greenville.views import GuessView
from boardlab.sim.kernels.arrays import (
    Bools,
    Floats,
    Ints,
    filled,
    frozen,
    games_first,
    games_last,
    put,
    rows_where,
    take,
)
from boardlab.sim.kernels.jit import helper, kernel, select
from boardlab.sim.rng import Rng

# Scores count up to this size, so that an infinite one is outweighed only by the guide's own word.
_CERTAIN = np.float32(1e30)
_VAST = np.float32(1e4)  # in a float32 sum with a term this large, the others still count to 0.001


def best_placement(scores: ArrayLike, rng: Rng) -> Ints:
    """Return the placement (games, players) with the highest total of scores (games, players, table).

    Ties are broken at random.
    """
    shape = np.shape(scores)
    if len(shape) != 3 or not 1 <= shape[1] <= min(shape[2], MAX_PLAYERS) or shape[2] > MAX_TABLE:
        raise ValueError(f"best_placement takes scores of the shape (games, players, table), not {shape}")
    games, players, cards = shape
    by_game = games_last(scores, np.float32)
    if np.isnan(by_game).any():
        raise ValueError("best_placement takes numbers as scores, but one is NaN")
    weights = _weights(by_game, np.ones((players + 1, cards, games), np.bool_))
    return games_first(_best(weights[None], players, None, *_shuffles(rng, players, cards)))


def chances(view: GuessView) -> Floats:
    """Return the team's belief that a card is a character's, given the answers so far, as (games, players, table)."""
    parts = [
        (rows, pair_chances(weights, view.players, count)) for rows, weights, count in _by_simon(view, _allowed(view))
    ]
    if len(parts) == 1:
        return games_first(parts[0][1])
    believed = np.empty((view.players, view.table_size, len(view)), np.float32)
    for rows, part in parts:
        put(believed.reshape(-1, len(view)), rows, part.reshape(-1, len(rows)))
    return games_first(believed)


def revised_placement(view: GuessView, rng: Rng) -> Ints:
    """Return the best placement that agrees with all answers, or the present one if the tokens are better left."""
    answers, lying, allowed = view.answers, view.placement.T, _allowed(view)
    revised = lying.copy()
    characters, cards = _shuffles(rng, view.players, view.table_size)
    for rows, weights, count in _by_simon(view, allowed):
        orders = (characters, cards) if len(rows) == len(view) else (take(characters, rows), take(cards, rows))
        best = _best(weights, view.players, count, *orders)
        if count is None:
            # An answer that only confirms a token is no reason to move.
            better_left = (answers.cube_swap == answers.cube_card)[rows]
        else:
            # The simon rules out the counted placement as a whole, but its tokens may still be the best bets.
            better_left = np.empty(len(rows), np.bool_)
            _is_better(pair_chances(weights, view.players, count), view.lives.T, lying, best, rows, better_left)
        _move_tokens(rows, allowed, better_left, best, revised)
    return games_first(revised)


def _allowed(view: GuessView) -> Bools:
    """Return which pairs of token and card the answers leave open, as (players + 1, table, games)."""
    if view.rules.counts_uses:
        return _allowed_by_shown(view.shown.T, view.players)
    said, allowed = view.answers, np.empty((view.players + 1, view.table_size, len(view)), np.bool_)
    _allow(said.duck_character, said.duck_card, said.cube_token, said.cube_card, said.cube_swap, allowed)
    return allowed


def _allowed_by_shown(shown: Ints, players: int) -> Bools:
    """Do as `_allowed` does for any number of answers, at several times its cost."""
    own = shown == np.arange(players, dtype=np.int32)[:, None, None]
    unknown = shown == HIDDEN
    free = ~own.any(axis=1, keepdims=True) & (unknown | (shown == SOMEBODY))
    return np.concatenate([own | free, [unknown | (shown == ECTOPLASM)]])


def _by_simon(view: GuessView, allowed: Bools) -> list[tuple[Ints, Floats, Ints | None]]:
    """Split the games by how many of the simon's counts they have: none, one, or the latest two.

    Each part is its rows, their weights for the lattice, and the simon's counts or None.
    """
    answers, weights = view.answers, _weights(games_last(view.scores), allowed)
    counted = answers.simon_count != HIDDEN
    if not np.count_nonzero(counted):
        return [(np.arange(len(view)), weights[None], None)]
    parts: list[tuple[Ints, Floats, Ints | None]] = []
    if len(rows := rows_where(~counted)):
        parts.append((rows, take(weights, rows)[None], None))
    if view.rules.counts_uses and len(rows := rows_where(view.earlier_simon[0] != HIDDEN)):
        (count, placement), counted[rows] = view.earlier_simon, False
        planes = _planes(take(weights, rows), take(placement.T, rows))
        planes = np.concatenate([_planes(plane, take(answers.simon_placement.T, rows)) for plane in planes])
        parts.append((rows, planes, answers.simon_count[rows] + (view.table_size + 1) * count[rows]))
    if len(rows := rows_where(counted)):
        planes = _planes(take(weights, rows), take(answers.simon_placement.T, rows))
        parts.append((rows, planes, answers.simon_count[rows]))
    return parts


def _planes(weights: Floats, counted: Ints) -> Floats:
    planes = np.empty((2, *weights.shape), np.float32)
    _split(weights, counted, planes)
    return planes


def _weights(scores: Floats, allowed: Bools) -> Floats:
    weights = np.empty(allowed.shape, np.float32)
    _below_best(scores, allowed, np.empty(scores.shape[2], np.float32), weights)
    return weights


def _shuffles(rng: Rng, players: int, cards: int) -> tuple[Ints, Ints]:
    return rng.permutation(players).T, rng.permutation(cards).T


def _floors(weights: Floats, players: int) -> Floats:
    """Return the lowest weight that counts in each game, as (games,).

    When certainties conflict, one must give way, and its vast weight would swallow the other characters' in the sum.
    So weights stop at -_VAST, unless every character's scores are on a vast scale.
    """
    floors = filled(weights.shape[3], -_VAST, np.float32)
    if _any_vast(weights.reshape(-1)):
        weights = weights[:, :players]
        ranges = -np.where(weights > -_CERTAIN / 2, weights, 0).min(axis=(0, 2))
        narrowest = np.where(ranges > 0, ranges, np.inf).min(axis=0)
        return np.where(narrowest < np.inf, np.minimum(floors, -1000 * narrowest), floors)
    return floors


def _best(weights: Floats, players: int, count: Ints | None, characters: Ints, cards: Ints) -> Ints:
    """Return the placement with the highest total weight, as (players, games).

    It is solved with characters and cards in random order, so that no tie goes by seat or position.
    """
    if characters.shape[1] != weights.shape[3]:
        raise ValueError("the scores and the rng must cover the same games; use `rng.subset(rows)`")
    characters, cards, shuffled = frozen(characters), frozen(cards), np.empty(weights.shape, np.float32)
    _shuffle(weights, characters, cards, _floors(weights, players), shuffled)
    placement = np.empty(characters.shape, np.int32)
    _unshuffle(highest_total(shuffled, players, count), characters, cards, placement)
    return placement


@kernel
def _below_best(scores: Floats, allowed: Bools, best: Floats, weights: Floats) -> None:
    """Set `weights` to each score minus its character's best allowed one, and to -inf for a pair not allowed."""
    players, cards, games = scores.shape
    never = np.float32(-np.inf)
    for seat in range(players):
        for game in range(games):
            best[game] = never
        for card in range(cards):
            for game in range(games):
                score = scores[seat, card, game]
                score = select(score > _CERTAIN, _CERTAIN, select(score < -_CERTAIN, -_CERTAIN, score))
                weights[seat, card, game] = score = select(allowed[seat, card, game], score, never)
                best[game] = select(score > best[game], score, best[game])
        for card in range(cards):
            for game in range(games):
                weights[seat, card, game] -= best[game]
    for card in range(cards):
        for game in range(games):
            weights[players, card, game] = select(allowed[players, card, game], 0, never)


@kernel
def _allow(duck_token: Ints, duck_card: Ints, cube_token: Ints, cube_card: Ints, swap: Ints, allowed: Bools) -> None:
    players = len(allowed) - 1
    for card in range(allowed.shape[1]):
        here = np.int32(card)
        for seat in range(players):
            own = np.int32(seat)
            for game in range(len(swap)):
                by_duck = (duck_token[game] == own) == (duck_card[game] == here)
                allowed[seat, card, game] = by_duck & ((cube_token[game] == own) == (cube_card[game] == here))
        for game in range(len(swap)):
            # The guide fetches only a misplaced ectoplasm token, so the card under it is a character's.
            is_ectoplasm, pointed_at = cube_token[game] == np.int32(ECTOPLASM), cube_card[game] == here
            ruled_out = (pointed_at > is_ectoplasm) | is_ectoplasm & ((swap[game] == here) > pointed_at)
            allowed[players, card, game] = (duck_card[game] != here) > ruled_out


@kernel
def _move_tokens(rows: Ints, allowed: Bools, better_left: Bools, best: Ints, placement: Ints) -> None:
    """Move the tokens to `best`, except in games where they are better left and no answer rules that out."""
    players = len(placement)
    for index in range(len(rows)):
        game, stay, covered = np.uint64(rows[index]), better_left[index], 0
        for seat in range(players):
            stay &= allowed[seat, np.uint32(placement[seat, game]), game]
            covered |= 1 << placement[seat, game]
        for card in range(allowed.shape[1]):
            stay &= allowed[players, card, game] | (covered >> card & 1 == 1)
        for seat in range(players):
            placement[seat, game] = select(stay, placement[seat, game], best[seat, index])


@kernel
def _any_vast(weights: Floats) -> bool:
    count = 0
    for index in range(len(weights)):
        count += (weights[index] < -_VAST) & (weights[index] > np.float32(-np.inf))
    return count > 0


@kernel
def _split(weights: Floats, counted: Ints, planes: Floats) -> None:
    """Put into plane 1 the weights of the pairs that lay when the simon counted, and the others into plane 0."""
    players, never = len(counted), np.float32(-np.inf)
    for card in range(weights.shape[1]):
        elsewhere, as_counted = planes[0, players, card], planes[1, players, card]
        for game in range(len(elsewhere)):
            elsewhere[game], as_counted[game] = never, weights[players, card, game]
        for seat in range(players):
            _split_pair(weights[seat, card], counted[seat], card, planes[0, seat, card], planes[1, seat, card])
            _cover(weights[players, card], counted[seat], card, elsewhere, as_counted)


@helper
def _split_pair(weight: Floats, counted: Ints, card: int, elsewhere: Floats, as_counted: Floats) -> None:
    never = np.float32(-np.inf)
    for game in range(len(weight)):
        same = counted[game] == np.int32(card)
        elsewhere[game], as_counted[game] = select(same, never, weight[game]), select(same, weight[game], never)


@helper
def _cover(weight: Floats, counted: Ints, card: int, elsewhere: Floats, as_counted: Floats) -> None:
    """Move the ectoplasm's weight to plane 0 where a character's token lay on this card when the simon counted."""
    for game in range(len(weight)):
        same = counted[game] == np.int32(card)
        elsewhere[game] = select(same, weight[game], elsewhere[game])
        as_counted[game] = select(same, -np.inf, as_counted[game])


@kernel
def _is_better(believed: Floats, lives: Ints, lying: Ints, other: Ints, rows: Ints, better: Bools) -> None:
    """Mark the games in which `lying` promises more matches than `other`, each weighed by what hangs on it.

    Of two equal bets the other one agrees with all answers, so it alone can be right for everybody.
    """
    for index in range(len(rows)):
        game, lead = rows[index], 0.0
        for seat in range(len(lying)):
            difference = believed[seat, lying[seat, game], index] - believed[seat, other[seat, index], index]
            lead += difference / (lives[seat, game] * lives[seat, game])
        better[index] = lead > 1e-5


@kernel
def _shuffle(weights: Floats, characters: Ints, cards: Ints, floors: Floats, shuffled: Floats) -> None:
    planes, tokens, table_size, games = weights.shape
    for plane in range(planes):
        for token in range(tokens):
            is_character, sources = token < len(characters), characters[min(token, len(characters) - 1)]
            for card in range(table_size):
                row = shuffled[plane, token, card]
                for game in range(games):
                    source = np.uint32(sources[game] if is_character else token)
                    row[game] = weights[plane, source, np.uint32(cards[card, game]), game]
                for game in range(games):
                    too_low = (row[game] < floors[game]) & (row[game] > np.float32(-np.inf))
                    row[game] = select(too_low, floors[game], row[game])


@kernel
def _unshuffle(solved: Ints, characters: Ints, cards: Ints, placement: Ints) -> None:
    for token in range(len(solved)):
        for game in range(solved.shape[1]):
            placement[characters[token, game], game] = cards[solved[token, game], game]
