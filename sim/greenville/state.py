"""The state of a block's running games. The games are every array's last axis.

`Board`, `Table` and `Talk` hold only what everybody at the table knows, and views are built from those.
The draw pile lives in `Games`, and the guide's placement is handed from step to step.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from boardlab.sim.greenville.fit import fit_of_stories
from boardlab.sim.greenville.pieces import CENTRE, HIDDEN, NO_PATH, NO_TILE, RUNNING
from boardlab.sim.greenville.settings import Rules
from boardlab.sim.greenville.stock import Stock
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, filled, frozen, games_last, rows_where, take
from boardlab.sim.rng import Rng, block_key

ANSWERS = 6  # the rows of `Talk.answers` that hold one number a game


def bits(effects: Iterable[int]) -> np.int8:
    """Return a set of effects as the byte that `held`, `used` and `allowed` have for it."""
    return np.uint8(sum({1 << effect for effect in effects}) % 256).view(np.int8)


class Board:
    """The pawns, card counts and tiles of the running games.

    The parts that fit a byte are rows of one array, so that a view of few games can fetch them all in one step.
    """

    cards: Ints  # (players, games) how many each player has
    path: Ints  # (players, games) or CENTRE
    space: Ints  # (players, games) moves made, so 0 in the centre
    lives: Ints  # (players, games) the moves that would lose the game; in the centre, on a longest path
    tiles: Ints  # (paths, games) the effect of the tile that lies there, or NO_TILE
    held: Ints  # (games,) a bit for each effect; NOTHING's lies beyond the byte, so it is never held
    used: Ints  # (games,) likewise
    first_guide: Ints  # (games,)
    ending: Ints  # (games,) RUNNING, WON, ...
    stock: Stock | None = None  # where the rules count uses

    def __init__(self, game: Ints, story: Ints, paths: int) -> None:
        self.game = game  # (games,) the game's number
        self.story = story  # (players, games) each player's latest card
        self.matched: Ints = np.zeros(len(game), np.int32)  # right character tokens in all finished guesses
        self.rows = _rows(len(story), paths)
        self._name(np.zeros((4 * len(story) + paths + 4, len(game)), np.int8))

    def keep(self, rows: Ints) -> None:
        """Drop all games but those in `rows`."""
        self.game, self.story, self.matched = take(self.game, rows), take(self.story, rows), take(self.matched, rows)
        self._name(take(self.bytes, rows))
        if self.stock:
            self.stock.keep(rows)

    def _name(self, parts: Ints) -> None:
        self.bytes = parts
        vars(self).update({name: parts[own] for name, own in self.rows.items()})


@cache
def _rows(players: int, paths: int) -> dict[str, slice | int]:
    by_seat = {
        name: slice(at * players, (at + 1) * players) for at, name in enumerate(("cards", "path", "space", "lives"))
    }
    single = {name: at for at, name in enumerate(("held", "used", "first_guide", "ending"), 4 * players + paths)}
    return {**by_seat, "tiles": slice(4 * players, 4 * players + paths), **single}


class Stories:
    """One round's stories: the card that each player describes, and the card toward which the story leans."""

    def __init__(self, rules: Rules, card: Ints, luck: Rng) -> None:
        self.card = card  # (players, games) the card that is described
        self._rules, self._luck = rules, luck

    @cached_property
    def intent(self) -> Ints:
        """(players, games) The card that each story leans toward, drawn when it is first read."""
        rules = self._rules
        return games_last(self._luck.integers(len(rules.deck), rules.players)) if rules.intent else self.card


@dataclass
class Table:
    """One round's open cards and stories."""

    rules: Rules
    round: int
    stories: Stories
    cards: Ints  # (table, games)

    @cached_property
    def fit(self) -> Floats:
        """(players, table, games) How well each card continues each story."""
        return frozen(fit_of_stories(self.rules, self.stories.card, self.stories.intent, self.cards))

    @property
    def for_guide(self) -> "Table":
        """The table as the guide sees it, which differs if the guide has features of its own for the cards."""
        deck = self.rules.guide_deck
        return self if deck is None else replace(self, rules=replace(self.rules, deck=deck, guide_deck=None))


class Talk:
    """One round's guess: the team's tokens and beliefs, the tiles that it uses, and the guide's answers."""

    def __init__(self, rules: Rules, scores: Floats | None, placement: Ints | None, games: int) -> None:
        if scores is not None:
            self.scores = scores
        if placement is not None:
            self.first_placement = placement
            self.placement = placement.copy()  # (players, games) the table position of each character's token
        self.allowed = filled(games, -1, np.int8)  # a bit for each effect whose time has not passed
        self.gnome: Bools = np.zeros(games, np.bool_)  # all players but one are enough
        self.shield = filled(games, NO_PATH, np.int8)  # the d20's latest path
        self.spared = np.zeros(games, np.int8)  # a bit for each seat whose pawn stays
        self.revealed = filled((rules.table_size, games), HIDDEN, np.int8)  # the guide's token on each card
        # The latest question and answer of each kind, or HIDDEN. The named parts are rows of one array.
        self.answers = filled((ANSWERS + rules.players, games), HIDDEN, np.int8)
        self.duck_character, self.duck_card, self.cube_card, self.cube_token, self.cube_swap = self.answers[:5]
        self.simon_count, self.simon_placement = self.answers[5], self.answers[ANSWERS:]

    def usable(self, board: Board) -> Ints:
        """Return the effects that may be used now, as (games,) with a bit for each."""
        usable: Ints = np.bitwise_and(board.held, self.allowed)
        return usable

    @cached_property
    def shown(self) -> Ints:
        """(table, games) What the answers have said of each card. It is kept up only where the rules count uses."""
        return filled(self.revealed.shape, HIDDEN, np.int8)

    @cached_property
    def earlier_simon(self) -> Ints:
        """(1 + players, games) The count before the simon's latest and the placement that it counted, or HIDDEN."""
        return filled(self.answers[ANSWERS - 1 :].shape, HIDDEN, np.int8)

    @cached_property
    def lots_drawn(self) -> Ints:
        """(games,) How often the guide has answered the cube in this round."""
        return np.zeros(len(self.allowed), np.int64)

    @cached_property
    def scores(self) -> Floats:
        """(players, table, games) The guesser's scores or, if it gave none, 1 for the pairs that it placed first."""
        positions = np.arange(len(self.revealed))[:, None]
        return frozen(np.array(self.first_placement[:, None, :] == positions, np.float32))


class Games:
    """A block in play. Finished games leave `board`, and are kept in `finished`."""

    def __init__(self, rules: Rules, numbers: Ints, seed: int) -> None:
        self.rules, self.seed, self.round = rules, seed, 0
        self.slot: Ints = np.arange(len(numbers), dtype=np.int64)  # each running game's place in the block
        numbers = np.array(numbers, np.int64)
        dealt = rules.players + rules.table_size * min(rules.longest_game, rules.rounds_in_deck)
        self.pile = games_last(self._luck(numbers, "deck").permutation(len(rules.deck), dealt))
        self.board = board = Board(numbers, self.pile[: rules.players].copy(), len(rules.paths))
        board.first_guide[:] = self._luck(numbers, "guide").integers(rules.players)
        board.cards[:], board.path[:], board.lives[:], board.ending[:] = 1, CENTRE, max(rules.path_lives), RUNNING
        if rules.counts_uses:
            board.stock = Stock(rules, self._draw_tiles(numbers, list(rules.tiles).index))
        board.tiles[:] = self._draw_tiles(numbers, lambda name: rules.tiles[name].effect)
        board.held[:] = bits(rules.tiles[name].effect for name in rules.starting_objects)
        self.finished = Finished(rules, len(numbers))

    @property
    def running(self) -> bool:
        """Whether any game of the block is still in play."""
        return len(self.slot) > 0

    def luck(self, stream: str) -> Rng:
        """Return this round's random stream of that name, for the running games."""
        return self._luck(self.board.game, stream)

    def put_away_finished(self) -> None:
        """Move the games that have ended from `board` to `finished`."""
        over = self.board.ending != RUNNING
        if np.count_nonzero(over):
            self.finished.add(self.board, self.slot, rows_where(over), self.round)
            running = rows_where(~over)
            self.board.keep(running)
            self.slot = take(self.slot, running)

    def _luck(self, numbers: Ints, stream: str) -> Rng:
        return Rng(block_key(self.seed, "rules", stream, self.round), numbers)

    def _draw_tiles(self, numbers: Ints, code: Callable[[str], int]) -> Ints:
        """Return the `code` of the tile on each path, or NO_TILE, as (paths, games).

        The draw's tiles in random order go to the object spaces in random order, until either runs out.
        """
        rules = self.rules
        tiles = filled((len(rules.paths), len(numbers)), NO_TILE, np.int8)
        if rules.objects:
            draw = np.array([code(name) for name in rules.objects], np.int8)
            paths = np.flatnonzero(rules.object_spaces)
            placed = min(len(draw), len(paths))
            which = self._luck(numbers, "tiles").permutation(len(draw), placed)
            where = self._luck(numbers, "tile paths").permutation(len(paths), placed)
            for tile, place in zip(draw.take(which.T), where.T, strict=True):
                for index, path in enumerate(paths):
                    tiles[path] += (place == index) * (tile - np.int8(NO_TILE))
        return tiles


class Finished:
    """What is kept of each game, in the block's order."""

    def __init__(self, rules: Rules, games: int) -> None:
        self._rules = rules
        # (tiles, games) whether the team got each tile and whether it used it, where the rules count uses
        self._by_tile = np.zeros((2, len(rules.tiles), games if rules.counts_uses else 0), np.bool_)
        self.ending, self.rounds, self.held, self.used = np.zeros((4, games), np.int8)
        self.matched = np.zeros(games, np.int32)

    def add(self, board: Board, slot: Ints, rows: Ints, rounds: int) -> None:
        """Record the board's games in `rows`, which ended after `rounds` rounds, at their slots in the block."""
        slots = take(slot, rows)
        self.rounds[slots] = rounds
        for name in ("ending", "held", "used", "matched"):
            getattr(self, name)[slots] = take(getattr(board, name), rows)
        if stock := board.stock:
            self._by_tile[..., slots] = stock.taken(board.tiles, rows) > 0, take(stock.spent, rows) > 0

    def fate_of(self, name: str) -> tuple[Bools, Bools]:
        """Return in which games the team got the tile of that name, and in which it used it."""
        tiles = self._rules.tiles
        if name in tiles and self._rules.counts_uses:
            taken, used = self._by_tile[:, list(tiles).index(name)]
            return taken, used
        bit = bits([tiles[name].effect] if name in tiles else [])
        return (self.held | self.used) & bit != 0, self.used & bit != 0
