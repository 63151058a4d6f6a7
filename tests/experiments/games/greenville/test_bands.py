"""The project's own regression gate, and that it catches faults."""

from dataclasses import replace
from pathlib import Path

import pytest

import boardlab
from boardlab.experiments.loading import registry
from boardlab.experiments.study.plan import Plan
from boardlab.sim.greenville import Greenville, objects
from boardlab.sim.greenville.pieces import TILES

BANDS = Path(__file__).parents[4] / "results/bands.toml"


def test_the_balance_is_inside_its_bands():
    table = boardlab.assert_balanced(BANDS, strict=True)
    assert table.attrs["uncovered"] == []
    assert set(table.players) == {3, 4, 5, 6}
    alone = table[table.case.isin(TILES)]
    assert len(alone) == 20
    assert (alone.high - alone.low).max() < 0.02 + 1e-9


def test_the_bands_cover_every_variant_and_kind_of_agent():
    cells = Plan(boardlab.Study(BANDS)).cells
    assert {cell.rules.variant for cell in cells} == {"easy", "standard", "hard"}
    for role in Greenville.roles:
        assert {cell.kinds[role].name for cell in cells} == set(registry.agents(f"greenville.{role}"))


@pytest.mark.parametrize("cells", [{"case": "hard"}, pytest.param({}, marks=pytest.mark.thorough)])
@pytest.mark.slow
def test_the_sound_game_passes_under_20_other_seeds(cells):
    for seed in range(2, 22):
        boardlab.assert_balanced(BANDS, strict=True, seed=seed, set=cells)


@pytest.mark.parametrize("tile", range(len(TILES)), ids=TILES)
@pytest.mark.slow
def test_a_tile_that_does_nothing_is_caught(tile, monkeypatch, command):
    monkeypatch.setitem(objects.APPLY, tile, lambda *_: None)
    code, _, err = command("check", BANDS, f"--vary=case={TILES[tile]},hard", "--jobs=1", "--format=csv")
    assert code == 1
    named = [line.split(": ")[1] for line in err.splitlines() if line.startswith("Fail")]
    assert named == [f"players={players}, case={TILES[tile]}" for players in (3, 4, 5, 6)]


@pytest.mark.parametrize("path", range(3))
@pytest.mark.slow
def test_a_path_one_space_longer_is_caught(path, monkeypatch):
    set_up = Greenville.set_up

    def longer(self, settings):
        rules = set_up(self, settings)
        return replace(rules, paths=tuple(length + (index == path) for index, length in enumerate(rules.paths)))

    monkeypatch.setattr(Greenville, "set_up", longer)
    with pytest.raises(AssertionError, match=r"Fail: players=4, case=standard: .* above its band"):
        boardlab.assert_balanced(BANDS, set={"case": "standard"}, jobs=1)
