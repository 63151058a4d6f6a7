"""From a guesser's scores and the guide's answers to placements and chances. Every guesser shares this."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from boardlab.agents.greenville.lattice import highest_total, pair_chances
from boardlab.sim.arrays import Bools, Floats, Ints, games_first, games_last, take
from boardlab.sim.greenville.pieces import ECTOPLASM, HIDDEN
from boardlab.sim.greenville.settings import MAX_PLAYERS, MAX_TABLE
from boardlab.sim.greenville.views import GuessView
from boardlab.sim.kernel import kernel, select
from boardlab.sim.rng import Rng

# Scores count up to this size, so that an infinite one is outweighed only by the guide's own word.
_CERTAIN = np.float32(1e30)
_VAST = np.float32(1e4)  # in a float32 sum with a term this large, the others still count to 0.001


def best_placement(scores: ArrayLike, rng: Rng) -> Ints:
    """(games, players): the placement with the highest total of scores (games, players, table).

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
    """(games, players, table): the team's belief that a card is a character's, given the answers so far."""
    parts = [
        (rows, pair_chances(weights, view.players, count)) for rows, weights, count in _by_simon(view, _allowed(view))
    ]
    if len(parts) == 1:
        return games_first(parts[0][1])
    believed = np.empty((view.players, view.table_size, len(view)), np.float32)
    for rows, part in parts:
        believed[..., rows] = part
    return games_first(believed)


def revised_placement(view: GuessView, rng: Rng) -> Ints:
    """The best placement that agrees with all answers, unless the tokens are better left as they lie."""
    answers, lying, allowed = view.answers, games_last(view.placement), _allowed(view)
    revised = lying.copy()
    characters, cards = _shuffles(rng, view.players, view.table_size)
    possible = np.asarray((allowed >= _tokens(lying, view.table_size)).all(axis=(0, 1)))
    for rows, weights, count in _by_simon(view, allowed):
        best = _best(weights, view.players, count, take(characters, rows), take(cards, rows))
        if count is None:
            # An answer that only confirms a token is no reason to move.
            better_left = (answers.cube_swap == answers.cube_card)[rows]
        else:
            # The simon rules out the counted placement as a whole, but its tokens may still be the best bets.
            better_left = np.empty(len(rows), np.bool_)
            _is_better(
                pair_chances(weights, view.players, count), games_last(view.lives), lying, best, rows, better_left
            )
        moving = np.flatnonzero(~(possible[rows] & better_left))
        revised[:, rows[moving]] = take(best, moving)
    return games_first(revised)


def _tokens(placement: Ints, table_size: int) -> Bools:
    """(players + 1, table, games): where each character's token lies, and in the last row the ectoplasm."""
    characters = placement.astype(np.int8)[:, None] == np.arange(table_size, dtype=np.int8)[:, None]
    return np.concatenate([characters, ~characters.any(axis=0, keepdims=True)])


def _allowed(view: GuessView) -> Bools:
    """(players + 1, table, games): the pairs of token and card that the duck and the cube leave open."""
    answers = view.answers
    token = np.array([*range(view.players), ECTOPLASM], np.int8)[:, None, None]
    card = np.arange(view.table_size, dtype=np.int8)[:, None]
    allowed = np.ones((view.players + 1, view.table_size, len(view)), np.bool_)
    for known_token, known_card in (
        (answers.duck_character, answers.duck_card),
        (answers.cube_token, answers.cube_card),
    ):
        if known_card.max(initial=HIDDEN) != HIDDEN:
            is_token, is_card = token == known_token.astype(np.int8), card == known_card.astype(np.int8)
            allowed &= is_token >= is_card
            allowed[:-1] &= is_card >= is_token[:-1]
    # The guide fetches only a misplaced ectoplasm token, so the card under it is a character's.
    fetched = np.flatnonzero((answers.cube_token == ECTOPLASM) & (answers.cube_swap != answers.cube_card))
    allowed[-1, answers.cube_swap[fetched], fetched] = False
    return allowed


def _by_simon(view: GuessView, allowed: Bools) -> Iterator[tuple[Ints, Floats, Ints | None]]:
    """The rows without and with the simon's answer, each with their weights for the lattice and their counts."""
    answers = view.answers
    weights = _weights(games_last(view.scores), allowed)
    counted = answers.simon_count != HIDDEN
    if len(rows := np.flatnonzero(~counted)):
        yield rows, (take(weights, rows) if counted.any() else weights)[None], None
    if len(rows := np.flatnonzero(counted)):
        same = _tokens(take(answers.simon_placement.T, rows), view.table_size)
        planes = np.empty((2, *same.shape), np.float32)
        _split(take(weights, rows).ravel(), same.ravel(), planes[0].ravel(), planes[1].ravel())
        yield rows, planes, answers.simon_count[rows]


def _weights(scores: Floats, allowed: Bools) -> Floats:
    weights = np.empty(allowed.shape, np.float32)
    _below_best(scores, allowed, np.empty(scores.shape[2], np.float32), weights)
    return weights


def _shuffles(rng: Rng, players: int, cards: int) -> tuple[Ints, Ints]:
    return games_last(rng.permutation(players)), games_last(rng.permutation(cards))


def _floors(weights: Floats) -> Floats:
    """(games,) the lowest weight that counts.

    When certainties conflict, one must give way, and its vast weight would swallow the other characters' in the sum.
    So weights stop at -_VAST, unless every character's scores are on a vast scale.
    """
    floors = np.full(weights.shape[3], -_VAST)
    if ((weights < -_VAST) & (weights > -np.inf)).any():
        ranges = -np.where(weights > -_CERTAIN / 2, weights, 0).min(axis=(0, 2))
        narrowest = np.where(ranges > 0, ranges, np.inf).min(axis=0)
        return np.where(narrowest < np.inf, np.minimum(floors, -1000 * narrowest), floors)
    return floors


def _best(weights: Floats, players: int, count: Ints | None, characters: Ints, cards: Ints) -> Ints:
    """Solved with characters and cards in random order, so that no tie goes by seat or position."""
    if characters.shape[1] != weights.shape[3]:
        raise ValueError("the scores and the rng must cover the same games; use `rng.subset(rows)`")
    characters, cards, shuffled = games_last(characters.T), games_last(cards.T), np.empty_like(weights)
    _shuffle(weights, characters, cards, _floors(weights[:, :players]), shuffled)
    placement = np.empty(characters.shape, np.int32)
    _unshuffle(highest_total(shuffled, players, count), characters, cards, placement)
    return placement


@kernel
def _below_best(scores: Floats, allowed: Bools, best: Floats, weights: Floats) -> None:
    """Each score less its character's best allowed one, and -inf where the pair is not allowed."""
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
def _split(weights: Floats, same: Bools, elsewhere: Floats, as_counted: Floats) -> None:
    never = np.float32(-np.inf)
    for index in range(len(weights)):
        elsewhere[index] = select(same[index], never, weights[index])
        as_counted[index] = select(same[index], weights[index], never)


@kernel
def _is_better(believed: Floats, lives: Ints, lying: Ints, other: Ints, rows: Ints, better: Bools) -> None:
    """Whether more matches are expected as the tokens lie, each weighed by what hangs on it.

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
    for game in range(games):
        for plane in range(planes):
            for token in range(tokens):
                source = np.uint32(characters[token, game] if token < len(characters) else token)
                for card in range(table_size):
                    weight = weights[plane, source, np.uint32(cards[card, game]), game]
                    too_low = (weight < floors[game]) & (weight > np.float32(-np.inf))
                    shuffled[plane, token, card, game] = select(too_low, floors[game], weight)


@kernel
def _unshuffle(solved: Ints, characters: Ints, cards: Ints, placement: Ints) -> None:
    for token in range(len(solved)):
        for game in range(solved.shape[1]):
            placement[characters[token, game], game] = cards[solved[token, game], game]
