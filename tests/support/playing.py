"""Ways to play Greenville in tests, below the lab."""

import numpy as np
from hypothesis import strategies as st

from boardlab.agents import greenville as gv
from boardlab.sim.greenville.game import Greenville
from boardlab.sim.greenville.pieces import EFFECTS, TILES
from boardlab.sim.greenville.settings import GreenvilleSettings

GAME = Greenville()


def rules_of(**settings):
    return GAME.set_up(GreenvilleSettings(**settings))


def lineup(assigner=None, guesser=None, tactics=None):
    return {
        "assigner": assigner or gv.RandomAssigner(),
        "guesser": guesser or gv.OracleGuesser(0.45),
        "tactics": tactics or gv.Careful(),
    }


def play(games, assigner=None, guesser=None, tactics=None, seed=1, tell=None, **settings):
    numbers = np.arange(games) if isinstance(games, int) else np.array(games)
    return GAME.play(rules_of(**settings), lineup(assigner, guesser, tactics), numbers, seed, tell)


def wins(games, *agents, **settings):
    blocks = np.array_split(np.arange(games), -(-games // 50_000))
    return np.concatenate([play(block, *agents, **settings).won for block in blocks])


def first_view(games, ask, **settings):
    """What `ask(view, rng)` gives for the first round's view."""
    answers = []

    class Asker(gv.RandomAssigner):
        def assign(self, view, rng):
            if view.round == 1:
                answers.append(ask(view, rng))
            return super().assign(view, rng)

    play(games, Asker(), gv.OracleGuesser(1), gv.Safe(), **settings)
    return answers[0]


class Chaotic(gv.Tactics):
    """Any legal path, and any legal use of a tile."""

    def choose_path(self, view, rng):
        return rng.integers(len(view.rules.paths))

    def use_object(self, view, rng):
        tile = (rng.random(view.usable.shape[1]) + view.usable).argmax(axis=1)
        counts = np.array([view.players, view.table_size, 1, 1, len(view.rules.paths), 1, view.players, view.players])
        return gv.Use(np.where(rng.random() < 0.6, tile, gv.NO_TILE), rng.integers(counts[tile]))


@st.composite
def any_settings(draw):
    players = draw(st.integers(2, 8))
    paths = tuple(draw(st.lists(st.integers(1, 12), min_size=1, max_size=6)))
    tiles = st.lists(st.sampled_from(TILES), unique=True).map(tuple)
    return {
        "players": players,
        "variant": draw(st.sampled_from(["standard", "easy", "hard"])),
        "decoys": draw(st.integers(0, 10 - players)),
        "cards_to_win": draw(st.integers(2, 10)),
        "paths": paths,
        "object_spaces": tuple(draw(st.integers(0, min(length - 1, 3))) for length in paths),
        "objects": draw(st.just(TILES) | tiles),
        "starting_objects": draw(st.just(TILES) | tiles),
        "gnome_lasts": draw(st.sampled_from(["round", "game"])),
        "intent": draw(st.sampled_from([0.0, 0.25, 1.0])),
    }


@st.composite
def homemade_settings(draw):
    """Any settings, with tiles of any effect and uses, and with doubles."""
    tile = st.fixed_dictionaries({"effect": st.sampled_from(EFFECTS), "uses": st.integers(1, 3)})
    homemade = dict(zip(["a", "b", "c", "d"], draw(st.lists(tile, min_size=1, max_size=4)), strict=False))
    tiles = st.lists(st.sampled_from([*homemade, *homemade, *TILES]), min_size=1, max_size=6).map(tuple)
    rules = draw(any_settings()) | {"variant": draw(st.sampled_from(["standard", "easy"]))}
    if rules["players"] + rules["decoys"] > 8:  # two counts on a large table take seconds
        rules["decoys"] = max(8 - rules["players"], 0)
    return rules | {"homemade": homemade, "objects": draw(tiles), "starting_objects": draw(tiles)}


def starting(effect, uses=1):
    """The settings for an empty board, and one homemade tile in hand."""
    return {"homemade": {"own": {"effect": effect, "uses": uses}}, "objects": "none", "starting_objects": "own"}
