"""One game whose position is set by hand and whose every move is scripted."""

import numpy as np
from playing import rules_of

from boardlab.agents import greenville as gv
from boardlab.sim.greenville import engine
from boardlab.sim.greenville.moves import Seats
from boardlab.sim.greenville.narrator import Narrator
from boardlab.sim.greenville.pieces import EFFECTS, TILES
from boardlab.sim.greenville.state import Games


class Script(gv.Assigner, gv.Guesser, gv.Tactics):
    """Tokens are written card by card: "10-23" has seat 1 on the first card and ectoplasm on the third."""

    def __init__(self, secret, guess, paths, uses, revisions):
        self.secret, self.first = secret, guess
        self.paths, self.uses, self.revisions = list(paths), list(uses), list(revisions)
        self.path_views, self.offers, self.after_answers = [], [], []

    def assign(self, view, rng):
        self.guide, self.table, self.stories = int(view.guide[0]), view.table[0].tolist(), view.story[0].tolist()
        return placement(self.secret)

    def guess(self, view, rng):
        return placement(self.first)

    def revise(self, view, rng):
        self.after_answers.append((tokens(view.placement[0], view.table_size), view.answers))
        return placement(self.revisions.pop(0)) if self.revisions else view.placement

    def choose_path(self, view, rng):
        self.path_views.append((int(view.seat[0]), view.revealed[0].tolist()))
        return self.paths.pop(0)

    def use_object(self, view, rng):
        self.offers.append([tile for tile, usable in zip(EFFECTS, view.usable[0], strict=False) if usable])
        return gv.Use(*self.uses.pop(0)) if self.uses else gv.Use(gv.NO_TILE)


def placement(text):
    return [[text.index(str(seat)) for seat in range(len(text.replace("-", "")))]]


def tokens(places, size):
    on_card = {int(place): str(seat) for seat, place in enumerate(places)}
    return "".join(on_card.get(card, "-") for card in range(size))


class Scene:
    def __init__(self, cards=None, pawns=None, tiles=None, number=0, **settings):
        """`pawns` gives (path, space) by seat, and `tiles` a tile by path. The board has no other tiles."""
        self.rules = rules_of(**settings)
        self.games, self.events = Games(self.rules, np.array([number]), 1), []
        self.board = self.games.board
        self.board.tiles[:] = gv.NO_TILE
        self.board.cards[:, 0] = cards or 1
        for seat, (path, space) in (pawns or {}).items():
            self.board.path[seat], self.board.space[seat] = path, space
            self.board.lives[seat] = self.rules.path_lives[path] - space
        for path, tile in (tiles or {}).items():
            self.board.tiles[path] = tile

    def round(self, secret, guess=None, paths=(), uses=(), revisions=()):
        script = Script(secret, guess or secret, paths, uses, revisions)
        seats = Seats(dict.fromkeys(("assigner", "guesser", "tactics"), script), 1)
        engine.finish_round(self.games, engine.begin_round(self.games), seats, Narrator(self.rules, self.events.append))
        assert not script.paths, "a scripted path was never asked for"
        assert not script.uses, "a scripted tile was never offered"
        return script

    @property
    def cards(self):
        return self.board.cards[:, 0].tolist()

    @property
    def spaces(self):
        return self.board.space[:, 0].tolist()

    @property
    def held(self):
        return [tile for bit, tile in enumerate(TILES) if self.board.held[0] >> bit & 1]

    @property
    def ending(self):
        return ["running", "won", "lost", "deck"][self.board.ending[0]]
