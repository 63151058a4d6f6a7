"""Values that were once misread, or took far too long to refuse. The long ones would not end if they were slow."""

from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from known import ORACLE

import boardlab

pytestmark = pytest.mark.usefixtures("folder", "no_chart")


def study(text):
    Path("s.toml").write_text(f'game = "greenville"\n{text}\n')
    return boardlab.Study("s.toml")


def test_long_lines_are_read():
    assert study(" " * 500_000 + "\n# " + "a " * 200_000 + "\n" + " " * 500_000 + "games = 7").games == 7


@pytest.mark.parametrize(
    "text",
    ["a" + ".a" * 3_000 + " = 1", "[rules" + ".a" * 500_000 + "]", "rules = { a" + ' . "a"' * 3_000 + " = 1 }"],
    ids=["key", "table", "inline"],
)
def test_a_deep_key_is_refused(text):
    with pytest.raises(boardlab.BadInput, match="line 2: has a key of more than 100 parts"):
        study(text)


def test_so_is_a_deep_value_from_python():
    deep = reduce(lambda inner, _: {"a": [inner]}, range(3_000), 1)
    for call in (lambda: boardlab.sweep(ORACLE | {"rules": deep}), lambda: boardlab.sweep(ORACLE, set={"paths": deep})):
        with pytest.raises(boardlab.BadInput, match="more than 100 deep"):
            call()


def test_a_count_with_a_point_for_thousands_is_refused(command):
    with pytest.raises(boardlab.BadInput, match=r"line 2, games: 20\.000 may have a thousands separator\. Write 20000"):
        study("games = 20.000  # for each cell")
    assert [study(f"games = {text}").games for text in ("20.0", "2e4", "2.000e4", "20_000")] == [20, *[20_000] * 3]
    for words in (["sweep", "--games=20.000"], ["check", "s.toml", "--max-games=1.000.000"]):
        code, _, err = command(*words)
        assert (code, "thousands separator" in err) == (2, True)


@pytest.mark.parametrize(
    "options",
    [
        {"set": {"players": pd.NA}},
        {"set": {"guesser": {"kind": "similarity", "noise": pd.NaT}}},
        {"vary": {"players": pd.array([3, None])}},
        {"vary": {"players": [3, pd.NA]}},
        *({name: pd.NA} for name in ("games", "seed", "precision", "jobs", "timeout", "block_size")),
    ],
)
def test_a_missing_value_is_bad_input(options):
    with pytest.raises(boardlab.BadInput):
        boardlab.sweep(ORACLE, **options)


def test_a_typed_number_finds_its_cell_on_a_computed_axis():
    vary, wanted = {"guesser.skill": np.arange(0.1, 0.45, 0.1)}, {"guesser.skill": 0.3}
    table = boardlab.sweep(ORACLE, vary=vary, games=50, jobs=1, out="run", records=True)
    assert table["guesser.skill"][2] != 0.3
    assert "0.3000" in boardlab.replay("run", where=wanted).title
    assert boardlab.load_run("run").records(where=wanted)["won"].sum() == table["wins"][2]
    assert len(boardlab.check(ORACLE | {"band": [{"where": wanted, "high": 1}]}, vary=vary, games=50, jobs=1)) == 1
    boardlab.sweep(ORACLE, vary={"guesser.skill": [0.1, 0.2, 0.3, 0.4]}, games=50, jobs=1, out="typed")
    assert len(boardlab.compare("run", "typed")) == 4
    with pytest.raises(boardlab.BadInput, match="no cell has this value"):
        boardlab.replay("run", where={"guesser.skill": 0.3001})
