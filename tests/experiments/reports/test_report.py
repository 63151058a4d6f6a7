import base64
import json
import re
import shlex
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas as pd
import pytest
from known import ORACLE, ORACLE_TOML

import boardlab
from boardlab.experiments.reports import presenter
from boardlab.experiments.storage.stored_run import finished_run

NAMES = ["<script>", "$x$", "_a & {{b}}"]
CASES = "".join(f"[[case]]\nname = {json.dumps(name)}\ncards_to_win = {3 + n}\n" for n, name in enumerate(NAMES))
STUDY = f"games = 400\n{ORACLE_TOML}[sweep]\nplayers = [3, 6]\n{CASES}[[band]]\nlow = 0.5\n"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text, self.blocks = [], [], "", []
        self.feed(path.read_text("utf-8"))
        pictures = [link.partition("base64,")[2] for link in self.links if link.startswith("data:image")]
        self.charts = [ElementTree.fromstring(base64.b64decode(picture)) for picture in pictures]

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in ("src", "srcset", "href")]

    def handle_data(self, data):
        self.text += data
        self.blocks += [data] * (self.tags[-1:] == ["pre"] and bool(data.strip()))


@pytest.mark.parametrize(
    "words",
    [
        "sweep",
        pytest.param("exact", marks=pytest.mark.slow),
        "compare --baseline=$x$",
        pytest.param("impact --set=players=3 --games=50", marks=pytest.mark.slow),
        pytest.param("tune --target=0.6 --across=players", marks=pytest.mark.slow),
        pytest.param("tune --target=0.6 --set=players=3", marks=pytest.mark.slow),
        pytest.param("tune --target=0.6 --solve=guesser.skill --set=players=3", marks=pytest.mark.slow),
        "check --max-games=900",
    ],
)
@pytest.mark.filterwarnings("ignore::boardlab.StudyWarning")
def test_every_run_gives_a_page_that_stands_alone_and_says_how_to_repeat_it(words, command, folder, monkeypatch):
    (folder / "s.toml").write_text(STUDY)
    name, *options = words.split()
    quiet = ["--format=csv", *["--jobs=1"] * (name != "exact")]
    table = command(name, "s.toml", *options, *quiet, "--out=run")[1]
    (folder / "s.toml").unlink()
    assert command("report", "run")[:2] == (0, "run/report.html\n")
    page = Page(folder / "run/report.html")

    assert all(link.startswith(("data:", "#")) for link in page.links)
    assert "script" not in page.tags
    assert not re.search(rf"url\(|@import|{re.escape(str(folder))}", page.text)
    order = ["Findings", "Charts", "Tables", "Assumptions", "stand-in", "How to repeat"]
    assert sorted(order, key=page.text.index) == order
    drawn = " ".join(text for chart in page.charts for text in chart.itertext())
    for typed in [NAMES[0], NAMES[2]] if name == "compare" else NAMES:
        assert typed in page.text
        assert typed in drawn

    line, study = page.blocks
    monkeypatch.chdir(folder / "run")
    assert command(*shlex.split(line)[1:], *quiet)[1] == table
    (folder / "study.toml").write_text(study)
    assert command(name, folder / "study.toml", *shlex.split(line)[3:], *quiet)[1] == table


def findings(folder):
    run = finished_run(folder / "run")
    return " ".join(presenter(run.command).findings(run.tables))


def test_the_findings_state_the_data_and_claim_no_more(folder):
    axes = {"players": [3, 6], "assigner": ["random", "similarity"], "gnome_lasts": ["round", "game"]}
    with pytest.warns(boardlab.StudyWarning):
        table = boardlab.sweep(ORACLE, vary=axes, games=3_001, jobs=1, out="run")
    three, six = table.groupby("players").win_rate.mean()
    text = findings(folder)
    assert f"With players=3 the game is won {three:.1%} of the time, and with players=6 {six:.1%}" in text
    assert f"runs from {table.win_rate.min():.1%}" in text
    assert "too few to tell the values of assigner apart" in text
    assert "The values of gnome_lasts all give the same win rate" in text


def test_equal_samples_are_not_called_equal_rates(folder):
    boardlab.sweep(ORACLE, set={"guesser": "random"}, vary={"players": [5, 6]}, games=500, jobs=1, out="run")
    assert "too few to tell the values of players apart. They allow a gap of 0.8 points" in findings(folder)


def test_a_comparison_counts_gains_drops_and_doubts(folder):
    skills = {"guesser.skill": [0.3, 0.5, 0.5001, 0.6, 0.7]}
    table = boardlab.compare(ORACLE, vary=skills, baseline={"guesser.skill": 0.5}, games=1_000, jobs=1, out="run")
    text = findings(folder)
    assert "higher in 2 cells, lower in 1 cell and not clearly different in 1 cell" in text
    assert f"The largest gain is {100 * table.effect.max():+.1f} points" in text


@pytest.mark.slow
def test_a_report_is_repeatable_and_does_not_outlive_its_run(folder):
    boardlab.sweep(ORACLE, games=1, jobs=1, out="run")
    first = boardlab.report("run").read_bytes()
    shutil.copytree("run", "moved")
    assert boardlab.report("moved", out="pages/one.html").read_bytes() == first
    boardlab.exact(ORACLE, out="run", overwrite=True)
    assert {file.name for file in (folder / "run").iterdir()} == {
        "manifest.json",
        "results.csv",
        "results.parquet",
        "win_rate.png",
    }


def test_what_is_no_run(command, folder):
    assert "nothing: there is no such folder" in command("report", "nothing")[2]
    boardlab.exact(ORACLE, out="run")
    assert "is a file of another kind" in command("report", "run", "--out=notes.md")[2]
    pd.DataFrame({"a": [1]}).to_parquet("run/results.parquet")
    code, _, err = command("report", "run")
    assert code == 2
    assert "results.parquet: is missing or damaged" in err
