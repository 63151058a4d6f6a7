"""Playtest logs that the engine plays. As a script it prints the bundled sample."""

import numpy as np
import pandas as pd
from playing import lineup, rules_of

from boardlab.agents import greenville as gv
from boardlab.sim.greenville import engine
from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.moves import Seats
from boardlab.sim.greenville.pieces import TILES
from boardlab.sim.greenville.state import Games


class Scribe(Chronicle):
    def __init__(self):
        self.rows = []

    def assigned(self, games, table, secret):
        self.secret, self.used_before = secret, games.board.used.copy()

    def round_over(self, games, talk):
        matched, used = (talk.placement == self.secret).sum(axis=0), games.board.used ^ self.used_before
        for game, count, bits in zip(games.board.game.tolist(), matched.tolist(), used.tolist(), strict=True):
            tiles = " ".join(tile for bit, tile in enumerate(TILES) if bits >> bit & 1)
            self.rows.append((game + 1, games.round, games.rules.players, count, tiles))


def simulated_log(games, seed, skill=None, noise=None, tactics=None, **settings):
    if noise is None:
        agents = lineup(guesser=gv.OracleGuesser(skill), tactics=tactics)
    else:
        agents = lineup(gv.SimilarityAssigner(noise), gv.SimilarityGuesser(noise), tactics)
    scribe = Scribe()
    engine.play(Games(rules_of(**settings), np.arange(games), seed), Seats(agents, seed), scribe)
    return pd.DataFrame(sorted(scribe.rows), columns=["game", "round", "players", "matched", "objects_used"])


def sample():
    groups = {"A": (0.35, 4), "B": (0.45, 5), "C": (0.55, 4)}
    logs = [
        simulated_log(10, seed, skill, players=players).assign(group=name)
        for seed, (name, (skill, players)) in enumerate(groups.items())
    ]
    title = (
        '"SIMULATED: no people played these games. Groups A, B and C are noisy oracles of skill 0.35, 0.45 and 0.55."'
    )
    return f"{title}\n\n{pd.concat(logs).to_csv(index=False, lineterminator=chr(10))}"


if __name__ == "__main__":
    print(sample(), end="")
