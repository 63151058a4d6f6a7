import numpy as np
import pandas as pd
import pytest

import boardlab
from boardlab.experiments.benchmarks.greenville import main as benchmark
from boardlab.sim.greenville.deck import load_deck


def test_the_default_sweep_is_readable_in_80_columns(command):
    code, out, _ = command("sweep", "--games=200")
    assert code == 0
    assert max(map(len, out.splitlines())) <= 80
    for players in "3456":
        rows = [line.split()[1:3] for line in out.splitlines() if line.startswith(players) and "%" in line]
        tiles = ["all", "duck", "cube", "simon", "gnome", "d20"]
        assert rows == [[variant, tile] for variant in ("easy", "standard") for tile in tiles] + [["hard", "any"]]
    assert "the level of the win rates is an assumption" in " ".join(out.split())
    assert "stand-in" in out


@pytest.mark.slow
def test_careful_trails_simple_tactics_in_no_cell(folder):
    table = boardlab.sweep(vary={"tactics": ["careful", "safe", "eager"]}, games=5_120, out="run")
    lanes = np.stack(pd.read_parquet("run/tallies.parquet").lane_wins).reshape(72, 3, 256)
    lead = lanes[:, :1] - lanes[:, 1:]
    # Paired by lane, with 4 standard errors: chance fails one of the 144 comparisons less than once in 100.
    assert (lead.mean(axis=2) >= -4 * lead.std(axis=2) / 256**0.5).all()
    printed = table[(table.objects == "all") & (table.variant != "hard")].groupby("tactics").win_rate.mean()
    assert printed["careful"] > max(printed["safe"], printed["eager"]) + 0.05


def test_a_replay_is_told_by_rounds_with_the_scenes_names(command):
    where = ["--where=players=4", "--where=variant=standard", "--where=objects=[duck]"]
    code, out, err = command("replay", "greenville", *where, "--first=loss")
    assert (code, err) == (0, "")
    assert max(map(len, out.splitlines())) <= 80
    assert out.index("Set-up") < out.index("Round 1") < out.index("Round 3") < out.index("Lost after")
    assert sum(f'"{name}"' in out for name in load_deck().names) >= 4 + 3 * 5


def test_the_benchmark_plays_the_same_games_as_its_baselines(capsys):
    benchmark(passes=1, scale=0.1)
    rows = (line.split("  ") for line in capsys.readouterr().out.splitlines()[5:])
    rates = [(cells[0].strip(), float(cells[1])) for row in rows for cells in [list(filter(None, row))]]
    bare = [rate for name, rate in rates if not name.startswith("standard")]
    assert len(bare) >= 5
    # 1,638 games of plain.py are the fewest, and 0.05 is 4 of their standard errors.
    assert np.ptp(bare[:-2]) < 0.05
    assert np.ptp(bare[-2:]) < 0.05
