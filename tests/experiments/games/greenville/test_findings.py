import re
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from known import tally_of

import boardlab
from boardlab.experiments.games.findings.lab import Lab
from boardlab.experiments.games.greenville.findings.page import build_page
from boardlab.experiments.games.greenville.findings.robustness import ASSUMED, BOARDS, CLAIMS, verdict

RESULTS = Path(__file__).parents[4] / "results"


@pytest.mark.slow
def test_one_command_writes_the_page_and_all_that_is_stored(folder, no_chart):
    build_page(Lab("greenville", 600, folder / "runs"), [ASSUMED]).write(folder := folder / "page")
    assert {file.name for file in folder.iterdir()} == {file.name for file in (RESULTS / "greenville").iterdir()}
    page = (folder / "README.md").read_text()
    assert all((folder / target).exists() for target in re.findall(r"\]\((.*?)\)", page))
    rates = boardlab.sweep({"game": "greenville"}, vary={"players": [3, 4, 5, 6]}, games=600).win_rate
    assert f"win {rates.max():.1%} of standard games" in page


def test_the_stored_findings_are_those_of_todays_game():
    """The gate ties the bands to the code, and this ties the findings to the bands."""
    rates = pd.read_csv(RESULTS / "greenville/win_rates.csv").rename(columns={"variant": "name"})
    tiles = pd.read_csv(RESULTS / "greenville/tiles.csv").rename(columns={"component": "name"})
    bands = {tuple(one["where"].values()): one for one in tomllib.loads((RESULTS / "bands.toml").read_text())["band"]}
    for row in pd.concat([rates, tiles]).query("case == 'similarity'").itertuples():
        band = bands[row.players, row.name]
        assert band["low"] < row.win_rate < band["high"], "Run `make results`."


def test_the_boards_are_all_that_the_rulebook_allows():
    assert ASSUMED in BOARDS
    assert len(set(BOARDS)) == 35 - 10  # three of five kinds of path, less those without a tile on a first space


@pytest.mark.parametrize(
    ("claim", "change", "expected"),
    [
        *((claim, {}, "holds") for claim in CLAIMS),
        ("From four players up, each one more makes it harder", {("standard", 6): 0.6}, "fails"),
        ("The second decoy brings three players nearer to four", {("standard", 3): 0.5}, "fails"),
        ("Easy adds over 10 points", {("easy", 3): 0.851}, "unclear"),
        ("Every tile helps", {("simon", 5): 0.2}, "fails"),
        ("The duck is the strongest tile", {("gnome", 4): 0.6}, "fails"),
        ("The duck and the gnome are the strongest two", {("gnome", 4): 0.6}, "holds"),
        ("The simon is the weakest tile", {("cube", 6): 0.21}, "fails"),
        ("The rule change at least halves the spread", {("changed", 6): 0.5}, "fails"),
    ],
)
def test_a_claim_is_judged_by_what_it_says(claim, change, expected):
    steps = {"standard": 0, "easy": 0.15, "hard": -0.25, "one decoy": 0.05}
    steps |= {"duck": -0.12, "gnome": -0.14, "cube": -0.17, "d20": -0.17, "simon": -0.21}
    usual = {3: 0.75, 4: 0.68, 5: 0.56, 6: 0.43}
    rates = {(name, count): rate + step for name, step in steps.items() for count, rate in usual.items()}
    rates |= {("changed", count): 0.68 for count in usual} | change
    lots = np.random.default_rng(1).random(20_000)
    assert verdict(CLAIMS[claim]({play: tally_of(lots < rate) for play, rate in rates.items()})) == expected
