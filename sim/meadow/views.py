"""What a seat knows when it is asked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boardlab.sim.batch.view import BatchView, seen
from boardlab.sim.kernels.arrays import Bools, Ints, frozen, rows_where
from boardlab.sim.kernels.jit import kernel
from boardlab.sim.kernels.records import Records, copied
from boardlab.sim.meadow.cards import Cards
from boardlab.sim.meadow.games import FINISHED, Games, asked_at
from boardlab.sim.meadow.options import card_of
from boardlab.sim.meadow.pieces import DECISIONS, NO_CARD, NOTCHES, PLACE, ROVER
from boardlab.sim.meadow.placement import NEVER, claimable, to_waive
from boardlab.sim.meadow.settings import Rules
from boardlab.sim.rng import Rng, block_key

_IMAGINED = block_key(0, "imagined")


class View(BatchView):
    """What one seat knows of some games, which leaves out the other hands and the order of the decks.

    All rows are at the same decision of the same seat and turn.
    """

    seat: int  # from 0
    cards: Cards
    _rules: Rules
    _box: Records
    _options: int
    _positions: Records
    _decision: int

    def __init__(self, games: Games, rows: Ints, seat: int) -> None:
        super().__init__(games.numbers[rows], None)
        positions = games.positions(rows, seat)
        decision = int(positions["question"]["decision"][0])
        vars(self).update(seat=seat, cards=games.cards, _rules=games.rules, _box=games.box, _positions=positions)
        vars(self).update(_decision=decision, _options=games.option_counts[decision])

    @property
    def decision(self) -> str:
        """The name of the decision that is asked, which is also the `Player` method's, or else "over"."""
        return DECISIONS[self._decision] if self._decision < len(DECISIONS) else "over"

    @property
    def players(self) -> int:
        """The number of seats, without Rover."""
        return self._rules.players

    @property
    def round(self) -> int:
        """The current round, from 1. It is 0 during the set-up."""
        return int(self._positions["table"]["round"][0])

    @property
    def rounds(self) -> int:
        """The number of rounds in the game."""
        return self._rules.rounds

    @property
    def late(self) -> bool:
        """Whether the hourglass has turned, so that deck N feeds the market in place of S."""
        return bool(self._positions["table"]["late"][0])

    @property
    def turns_left(self) -> int:
        """The number of tokens that this seat has yet to place in the game."""
        return self._rules.turns - sum(self._positions["table"]["areas"]["turns"][0, self.seat].tolist())

    @property
    def bonuses(self) -> tuple[int, ...]:
        """The points of each seat's bonus tokens, in the order in which they are placed."""
        return self._rules.bonuses

    @property
    def denied(self) -> tuple[int, ...]:
        """The special actions, 1 to 4, that do nothing for this seat."""
        return () if self.seat else self._rules.denied

    @property
    def packed(self) -> tuple[Records, Records]:
        """All that the view holds, for compiled agents: a `Position` for each game, and the `Box`."""
        positions = self._positions if self._rows is None else frozen(copied(self._positions, self._rows))
        return positions, self._box

    @seen
    def legal(self) -> Bools:
        """(games, options) Whether each option of this decision is allowed."""
        return self._own(self._positions["question"]["legal"][:, : self._options], bool)

    @seen
    def offered(self) -> Ints:
        """(games, options) The card that each option is about, or NO_CARD."""
        cards = np.empty(self.legal.shape, np.int32)
        _offered(*self.packed, cards)
        return frozen(cards)

    @seen
    def hand(self) -> Ints:
        """(games, most cards) This seat's cards, filled up with NO_CARD."""
        return self._own(self._positions["hand"]["cards"][:, : self._rules.most_in_hand])

    @seen
    def card(self) -> Ints:
        """(games,) The card that is being played, or NO_CARD."""
        return self._own(self._positions["question"]["card"])

    @seen
    def plays_left(self) -> Ints:
        """(games,) The number of cards that may still be played in this turn, counting one that is under way."""
        return self._own(self._positions["question"]["plays"])

    @seen
    def market(self) -> Ints:
        """(games, 4, 4) The market's cards by row and column, with NO_CARD in an empty slot."""
        return self._own(self._positions["table"]["market"]).reshape(-1, 4, 4)

    @seen
    def deck_sizes(self) -> Ints:
        """(games, 4) The number of cards left in the decks W, S, E and N."""
        return self._own(self._positions["table"]["piles"])

    @seen
    def free_notches(self) -> Bools:
        """(games, 12) Whether each notch round the market is free."""
        return self._members(~self._positions["table"]["notches"], NOTCHES)

    @seen
    def free_campfire(self) -> Ints:
        """(games,) The number of free campfire notches."""
        return self._own(self._positions["table"]["campfire"])

    @seen
    def goals(self) -> Ints:
        """(games, goals) The symbols round the ring. Space n lies between the goals n and n + 1."""
        return self._own(self._positions["table"]["goals"][:, : self._rules.goals])

    @seen
    def claimed(self) -> Ints:
        """(games, goals) The seat that holds each space of the ring, or NOBODY."""
        return self._own(self._positions["table"]["claimed"][:, : self._rules.goals])

    @seen
    def can_claim(self) -> Bools:
        """(games,) Whether a campfire notch would bring this seat a goal as its meadow stands."""
        found = np.empty(len(self), np.bool_)
        _can_claim(*self.packed, found)
        return frozen(found)

    @seen
    def scores(self) -> Ints:
        """(games, seats) Each seat's points so far. In the solo game Rover's come second."""
        return self._own(self._positions["table"]["areas"]["tableau"]["score"][:, : max(self.players, ROVER + 1)])

    @seen
    def tokens(self) -> Bools:
        """(games, seats, 5) Whether each token is still to be placed in this round: 1 to 4, and "?"."""
        return self._members(self._areas["tokens"], 5)

    @seen
    def hand_sizes(self) -> Ints:
        """(games, seats) The number of cards in each hand."""
        return self._own(self._areas["backs"].sum(axis=2))

    @seen
    def columns(self) -> Bools:
        """(games, seats, 10, symbols) The symbols that each column shows, from the left."""
        tableaus = self._areas["tableau"]
        return self._members(tableaus["ground"] | tableaus["top"], len(self._rules.deck.symbols))

    @seen
    def visible(self) -> Ints:
        """(games, seats, symbols) The number of columns that show each symbol."""
        return frozen(np.asarray(self.columns.sum(axis=2, dtype=np.int32)))

    @seen
    def roads(self) -> Ints:
        """(games, seats) The number of each seat's unused roads."""
        return self._own(self._areas["tableau"]["roads"])

    @seen
    def vacant(self) -> Ints:
        """(games, seats) The number of each seat's landscapes without a discovery."""
        return self._own(self._areas["tableau"]["vacant"])

    @seen
    def played(self) -> Ints:
        """(games, seats, most cards) Each seat's played cards in order, filled up with NO_CARD.

        In the solo game Rover's come second.
        """
        areas = self._positions["table"]["areas"][:, : max(self.players, ROVER + 1)]
        most = self._rules.most_in_hand + 1
        return self._own(np.where(np.arange(most) < areas["cards"][..., None], areas["played"][..., :most], NO_CARD))

    def missing(self, cards: ArrayLike) -> Ints:
        """Return how many symbols this seat lacks to play each card now, or NEVER. Both shapes are (games, ...)."""
        asked = self._by_game(cards, "missing(cards)")
        if not ((asked >= NO_CARD) & (asked < len(self._rules.deck.cards))).all():
            raise ValueError("view.missing(cards) takes the numbers of cards, or NO_CARD")
        counts = np.array(asked.reshape(len(self), -1), np.int32, order="C")
        _missing(*self.packed, counts)
        return counts.reshape(asked.shape)

    def look_ahead(self, moves: ArrayLike, luck: ArrayLike, player: Any, turns: int = 0) -> "View":
        """Try `moves`, of shape (games, tries), each in a game whose hidden cards are dealt anew by its `luck`.

        `player` then moves for all seats, until this one has had `turns` more turns and is to place a token, or the
        game is over. The result has a row for each game and try, in the order of `moves.ravel()`.
        """
        tried = self._by_game(moves, "look_ahead(moves)")
        if tried.ndim != 2 or not tried.size or self.decision == "over":
            raise ValueError("view.look_ahead needs a running game, and moves of shape (games, tries)")
        deals = np.array(np.broadcast_to(self._by_game(luck, "look_ahead(luck)"), tried.shape), np.int64, order="C")
        games, rows = Games.imagined(self._rules, self.packed[0], deals), np.arange(tried.size)
        _act_checked(games, rows, tried.ravel(), "a move to try")
        placings = turns + 1
        while (moment := games.earliest()) != FINISHED:
            decision, seat = asked_at(moment)
            placings -= (decision, seat) == (PLACE, self.seat)
            if placings <= 0:
                break
            asked = rows_where(games.moments == moment)
            view = View(games, asked, seat)
            options = getattr(player, view.decision)(view, Rng(block_key(_IMAGINED, moment >> 2), view.game, _IMAGINED))
            _act_checked(games, asked, np.broadcast_to(options, asked.shape), f"the player's `{view.decision}`")
        return View(games, rows, self.seat)

    @property
    def _areas(self) -> NDArray[Any]:
        return self._positions["table"]["areas"][:, : self.players]

    def _own(self, array: NDArray[Any], dtype: type = np.int32) -> NDArray[Any]:
        return frozen(np.array(array if self._rows is None else array[self._rows], dtype, order="C"))

    def _members(self, sets: Ints, count: int) -> Bools:
        return self._own(sets[..., None] >> np.arange(count) & 1, bool)

    def _by_game(self, numbers: ArrayLike | Sequence[int], call: str) -> NDArray[Any]:
        array = np.asarray(numbers)
        if array.dtype.kind not in "iu" or array.shape[:1] != (len(self),):
            raise ValueError(f"view.{call} takes whole numbers with one row a game, not {array.dtype}{array.shape}")
        return array


def _act_checked(games: Games, rows: Ints, options: NDArray[Any], what: str) -> None:
    chosen = np.clip(options, -1, 999).astype(np.int32)
    if games.first_illegal(rows, chosen) is not None:
        raise ValueError(f"in view.look_ahead, {what} is not legal")
    games.act(rows, chosen)


@kernel
def _offered(positions: Any, boxes: Any, cards: Ints) -> None:
    for row in range(len(cards)):
        for option in range(cards.shape[1]):
            cards[row, option] = card_of(positions[row], boxes[0], option)


@kernel
def _missing(positions: Any, boxes: Any, cards: Ints) -> None:
    for row in range(len(cards)):
        tableau = positions[row].table.areas[positions[row].seat].tableau
        for place in range(cards.shape[1]):
            card = cards[row, place]
            cards[row, place] = NEVER if card == NO_CARD else to_waive(tableau, boxes[0], card)


@kernel
def _can_claim(positions: Any, boxes: Any, found: Bools) -> None:
    for row in range(len(found)):
        table = positions[row].table
        found[row] = claimable(table.areas[positions[row].seat].tableau, table, boxes[0]) != 0
