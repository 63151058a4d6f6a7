"""What agents see. Arrays have a row for each game; seats, paths and table positions count from 0."""

from typing import NamedTuple

import numpy as np

from boardlab.sim.batch.view import BatchView, seen
from boardlab.sim.greenville.fit import SHORTEST_STORY
from boardlab.sim.greenville.pieces import TILES
from boardlab.sim.greenville.settings import Rules
from boardlab.sim.greenville.state import ANSWERS, Board, Table, Talk
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, frozen, take

_BY_TILE = np.arange(1 << len(TILES)) >> np.arange(len(TILES))[:, None] & 1 != 0  # (tiles, sets of tiles)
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
        """(games, paths) The tile that still lies on each path, or NO_TILE."""
        return self._of_board("tiles")

    @seen
    def held(self) -> Bools:
        """(games, 5) The tiles that the team holds."""
        return self._by_tile(self._board.held)

    @seen
    def used(self) -> Bools:
        """(games, 5) The tiles that the team has used."""
        return self._by_tile(self._board.used)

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

    def _by_tile(self, bits: Ints) -> Bools:
        own = bits if self._rows is None else bits[self._rows]
        return frozen(take(_BY_TILE, own.astype(np.int64)) if len(own) > _FETCHED_TOGETHER else _BY_TILE.take(own, 1)).T


class Answers(NamedTuple):
    """What the guide has answered in this round. Arrays are (games,), and HIDDEN where nothing was asked."""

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
    def usable(self) -> Bools:
        """(games, 5) The tiles that may be used now; the gnome and the d20 end the questions."""
        return self._by_tile(self._talk.usable(self._board))

    @seen
    def gnome(self) -> Bools:
        """(games,) Whether all players but one are enough in this reveal."""
        return self._fetch(self._talk.gnome)

    @seen
    def shield(self) -> Ints:
        """(games,) The path that the d20 protects in this reveal, or NO_PATH."""
        return self._fetch(self._talk.shield)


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
        """(games, 5) All False: no tile is used during a reveal."""
        return frozen(np.zeros((len(self), len(TILES)), np.bool_))
