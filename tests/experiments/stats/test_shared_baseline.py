"""A shared baseline gets more games where its luck would shift all effects, and the intervals still hold."""

import numpy as np
import pytest

import boardlab

GAME = """
from dataclasses import dataclass
from boardlab import TurnGame

@dataclass
class Game(TurnGame):
    players: int = 1
    tile: int = 0
    stirs: bool = True  # a tile then changes all later luck
    cooperative = True
    components = {f"tile {number}": {"tile": number} for number in range(1, 13)}

    def start(self, rng):
        self.seat, self.done = 0, False
        self.luck = [rng.random() for _ in range(13)][self.tile * self.stirs]

    def actions(self):
        return [0, 1]

    def play(self, action, rng):
        self.done = True

    def over(self):
        return self.done

    def scores(self):
        return [int(self.luck * 10)]

    def winners(self):
        return [0] if self.luck < 0.5 else []
"""


@pytest.fixture
def impact(folder):
    (folder / "game.py").write_text(GAME)
    study = {"game": "game.py:Game", "games": 100, "agents": {"all": "random"}}
    return lambda **options: boardlab.impact(study, jobs=1, progress=False, **options)


def test_where_pairing_cancels_the_luck_no_further_games_are_played(impact):
    table = impact(set={"stirs": False})
    assert (table["baseline_games"] == 100).all()
    assert not table["effect"].any()


def test_where_it_does_not_the_baseline_has_dunnetts_share(impact):
    table = impact()
    assert table["baseline_games"].isin([200, 300]).all()
    assert table["effect"].tolist() == pytest.approx((table["win_rate"] - table["baseline_rate"]).tolist())
    assert table["from_mean"].tolist() == pytest.approx((table["win_rate"] - table["win_rate"].mean()).tolist())


@pytest.mark.slow
def test_effects_that_are_all_0_shift_less_and_their_intervals_hold(impact):
    """With 100 games of the baseline, the mean effect would spread by 0.052. Chance fails this once in 200."""
    tables = [impact(seed=seed) for seed in range(80)]
    assert np.std([table["effect"].mean() for table in tables]) < 0.043
    assert sum((table["ci_low"] > 0).any() or (table["ci_high"] < 0).any() for table in tables) <= 10
