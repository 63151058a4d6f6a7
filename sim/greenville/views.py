"""What agents see. Arrays have a row for each game; seats, paths and table positions count from 0."""

from typing import NamedTuple

import numpy as np

from boardlab.sim.batch.view import BatchView, seen
from boardlab.sim.greenville.fit import SHORTEST_STORY
from boardlab.sim.greenville.objects import note_answers
from boardlab.sim.greenville.pieces import EFFECTS, NO_TILE, NOTHING
from boardlab.sim.greenville.settings import Rules
from boardlab.sim.greenville.state import ANSWERS, Board, Table, Talk
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, frozen
from boardlab.sim.kernels.jit import kernel

_FETCHED_TOGETHER = 300  # games; for so few, a call costs more than the rows that nobody reads


class View(BatchView):
    """What everybody knows once the cards are laid out."""

    rules: Rules
    round: int  # from 1
    players: int
    table_size: int
    _board: Board
    _table: Table
    _secret: Ints | None

    def __init__(self, board: Board, table: Table, secret: Ints | None = None, rows: Ints | None = None):
        super().__init__(board.game, rows)
        rules = table.rules
        self.__dict__.update(
            rules=rules,
            round=table.round,
            players=rules.players,
            table_size=rules.table_size,
            _board=board,
            _table=table,
            _secret=secret,
        )

    @seen
    def fit(self) -> Floats:
        """(games, players, table) How well each card continues each story."""
        return self._fetch(self._table.fit)

    @seen
    def table(self) -> Ints:
        """(games, table) The cards that lie there."""
        return self._fetch(self._table.cards)

    @seen
    def story(self) -> Ints:
        """(games, players) The card that each player described."""
        return self._fetch(self._table.stories.card)

    @seen
    def intent(self) -> Ints:
        """(games, players) The card that each story leans toward."""
        return self._fetch(self._table.stories.intent)

    @seen
    def story_features(self) -> Floats:
        """(games, players, features) Each story as a vector of length 1, like the rows of `rules.deck.features`."""
        features, lean = self.rules.deck.features, np.float32(self.rules.intent)
        mixed = (1 - lean) * features[self.story] + lean * features[self.intent]
        length = np.linalg.norm(np.ascontiguousarray(mixed), axis=2, keepdims=True)
        return frozen(np.asarray(mixed / np.maximum(length, SHORTEST_STORY)))

    @seen
    def guide(self) -> Ints:
        """(games,) The guide's seat."""
        return frozen(np.asarray((self._fetch(self._board.first_guide) + (self.round - 1)) % self.players))

    @seen
    def cards(self) -> Ints:
        """(games, players) How many cards each player has."""
        return self._of_board("cards")

    @seen
    def path(self) -> Ints:
        """(games, players) Each pawn's path, or CENTRE."""
        return self._of_board("path")

    @seen
    def space(self) -> Ints:
        """(games, players) How often each pawn has moved."""
        return self._of_board("space")

    @seen
    def lives(self) -> Ints:
        """(games, players) How many more moves of each pawn would lose the game; in the centre, on a longest path."""
        return self._of_board("lives")

    @seen
    def tiles(self) -> Ints:
        """(games, paths) The effect of the tile that still lies on each path, or NO_TILE."""
        return self._of_board("tiles")

    @seen
    def tile_uses(self) -> Ints:
        """(games, paths) How many uses the tile on each path has, or 0 where none lies."""
        stock = self._board.stock
        uses = stock.uses[self._fetch(stock.dealt)] if stock else 1
        return frozen(np.where(self.tiles == NO_TILE, 0, uses).astype(np.int32))

    @seen
    def uses_left(self) -> Ints:
        """(games, 9) How often the team may still use each effect. Unlike `held`, it always has all columns."""
        board = self._board
        if board.stock is None:
            return frozen(self._by_bit(board.held, len(EFFECTS)).astype(np.int32))
        left = board.stock.left_by_effect(board.tiles, np.arange(len(self)) if self._rows is None else self._rows)
        left[NOTHING] = 0
        return frozen(left).T

    @seen
    def held(self) -> Bools:
        """(games, effects) The effects that the team holds."""
        return self._by_bit(self._board.held, self.rules.effects)

    @seen
    def used(self) -> Bools:
        """(games, effects) The effects that the team has used."""
        return self._by_bit(self._board.used, self.rules.effects)

    @seen
    def secret(self) -> Ints:
        """(games, players) The guide's placement; only for an agent that declares `peeks = True`."""
        if self._secret is None:
            raise AttributeError("`secret` is hidden: only a guesser or tactics with `peeks = True` sees it")
        return self._fetch(self._secret)

    @seen
    def _bytes(self) -> Ints:
        return self._fetch(self._board.bytes).T

    def _of_board(self, name: str) -> Ints:
        if len(self.game) > _FETCHED_TOGETHER:
            return self._fetch(getattr(self._board, name))
        return self._bytes[self._board.rows[name]].T

    def _by_bit(self, bits: Ints, count: int) -> Bools:
        own = bits if self._rows is None else bits.take(self._rows)
        _spread_bits(own, flags := np.empty((count, len(own)), np.bool_))
        return frozen(flags).T


@kernel
def _spread_bits(bits: Ints, flags: Bools) -> None:
    for bit in range(len(flags)):
        mask = np.uint8(1 << bit)
        for game in range(len(bits)):
            flags[bit, game] = np.uint8(bits[game] & mask) != 0


class Answers(NamedTuple):
    """The guide's latest answer of each kind in this round. Arrays are (games,), and HIDDEN where nothing was asked."""

    duck_character: Ints
    duck_card: Ints  # that character's table position
    cube_card: Ints  # the table position that the team pointed at
    cube_token: Ints  # the token that belongs there: a seat or ECTOPLASM
    cube_swap: Ints  # the position that the guide fetched it from; `cube_card` if it lay right
    simon_count: Ints  # right tokens, ectoplasm included
    simon_placement: Ints  # (games, players) the placement that was counted


class GuessView(View):
    """What the team knows once its guesser has spoken."""

    _talk: Talk

    def __init__(self, board: Board, table: Table, talk: Talk, secret: Ints | None, rows: Ints | None = None):
        super().__init__(board, table, secret, rows)
        self.__dict__["_talk"] = talk

    @seen
    def scores(self) -> Floats:
        """(games, players, table) The guesser's scores in this round."""
        return self._fetch(self._talk.scores)

    @seen
    def placement(self) -> Ints:
        """(games, players) The table position on which each character's token lies now."""
        return self._fetch(self._talk.placement)

    @seen
    def answers(self) -> Answers:
        """What the guide has answered to the duck, the cube and the simon in this round."""
        rows = self._fetch(self._talk.answers).T
        return Answers(rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[ANSWERS:].T)

    @seen
    def shown(self) -> Ints:
        """(games, table) What all of this round's answers say of each card: a seat, ECTOPLASM, SOMEBODY or HIDDEN."""
        if not self.rules.counts_uses:
            note_answers(self._talk.answers, self._talk.shown)
        return self._fetch(self._talk.shown)

    @seen
    def earlier_simon(self) -> tuple[Ints, Ints]:
        """The simon's count (games,) before its latest in this round, and that placement (games, players)."""
        rows = self._fetch(self._talk.earlier_simon)
        return rows[:, 0], rows[:, 1:]

    @seen
    def usable(self) -> Bools:
        """(games, effects) The effects that may be used now. Any that is no question ends the questions."""
        return self._by_bit(self._talk.usable(self._board), self.rules.effects)

    def can_use(self, effect: int) -> Bools:
        """Return in which games this effect may be used now, as (games,), also where `usable` has no column for it."""
        return self.usable[:, effect] if effect < self.rules.effects else np.zeros(len(self), np.bool_)

    @seen
    def gnome(self) -> Bools:
        """(games,) Whether all players but one are enough in this reveal."""
        return self._fetch(self._talk.gnome)

    @seen
    def shield(self) -> Ints:
        """(games,) The path that the d20 was last used on in this round, or NO_PATH."""
        return self._fetch(self._talk.shield)

    @seen
    def spared(self) -> Bools:
        """(games, players) Whose pawn a d20 or a shield keeps from moving in this reveal."""
        return self._by_bit(self._talk.spared, self.players)


class PathView(GuessView):
    """What a player knows when their pawn leaves the centre, in the middle of a reveal."""

    position: int  # the table position that was just revealed
    _mover: Ints

    def __init__(
        self,
        board: Board,
        table: Table,
        talk: Talk,
        secret: Ints | None,
        rows: Ints,
        position: int,
        mover: Ints,
    ):
        super().__init__(board, table, talk, secret, rows)
        self.__dict__.update(position=position, _mover=mover)

    @seen
    def seat(self) -> Ints:
        """(games,) The seat whose pawn moves."""
        return self._fetch(self._mover)

    @seen
    def revealed(self) -> Ints:
        """(games, table) The guide's token on each card: a seat, ECTOPLASM, or HIDDEN after `position`."""
        return self._fetch(self._talk.revealed)

    @seen
    def usable(self) -> Bools:
        """(games, effects) All False: no tile is used during a reveal."""
        return frozen(np.zeros((len(self), self.rules.effects), np.bool_))
