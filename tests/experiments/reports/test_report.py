import json
import re
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from known import ORACLE, ORACLE_TOML
from pages import Page, sentences, shown_charts

import boardlab

NAMES = ["<script>", "$x$", "_a & {{b}}"]
CASES = "".join(f"[[case]]\nname = {json.dumps(name)}\ncards_to_win = {3 + n}\n" for n, name in enumerate(NAMES))
STUDY = f"games = 400\n{ORACLE_TOML}[sweep]\nplayers = [3, 6]\n{CASES}[[band]]\nlow = 0.5\n"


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
    order = ["Findings", "Charts", "Tables", "Assumptions", "The deck is a stand-in", "How to repeat"]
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


def test_a_comparison_counts_gains_drops_and_doubts(folder):
    skills = {"guesser.skill": [0.3, 0.5, 0.5001, 0.6, 0.7]}
    table = boardlab.compare(ORACLE, vary=skills, baseline={"guesser.skill": 0.5}, games=1_000, jobs=1, out="run")
    text = " ".join(sentences())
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


PROPOSAL = ORACLE | {
    "sweep": {"players": [3, 4, 6]},
    "case": [{"name": "printed"}, {"name": "proposed", "by_players": {3: {"paths": [3]}, 6: {"paths": [5]}}}],
}


@pytest.mark.usefixtures("folder", "no_chart")
def test_a_comparison_names_the_change_and_gives_the_spread():
    table = boardlab.compare(PROPOSAL, games=2_000, jobs=1, out="run")
    before, after = (table[table.case == case].win_rate for case in ("printed", "proposed"))
    first, second, *_ = sentences()
    assert f"With the proposed rules, programmed players win {after.min():.1%} to {after.max():.1%}" in first
    assert f"goes from {100 * np.ptp(before):.1f} points to {100 * np.ptp(after):.1f}." in first
    assert second == "What was changed: paths from [4,4,4] to [3] with 3 players and to [5] with 6 players."
    lines = shown_charts()[0].table.groupby("rules", sort=False).win_rate.agg(list)
    assert lines.to_dict() == {
        "before: today's rules (paths=[4,4,4] and objects=[])": before.tolist(),
        "after: the proposed rules": after.tolist(),
    }


@pytest.mark.usefixtures("no_chart")
def test_several_runs_make_one_page_on_which_the_users_words_stay_text(command, folder):
    boardlab.compare(PROPOSAL, games=300, jobs=1, out="one")
    boardlab.sweep(ORACLE, games=300, jobs=1, out="two")
    words = ["--title=<b>Second</b> edition", "--note=Dear Jo,\n<script>{{x}}</script>", "--out=page.html"]
    assert command("report", "one", "two", *words)[:2] == (0, "page.html\n")
    page = Page(folder / "page.html")
    assert not {"b", "script"} & {*page.tags}
    order = ["<b>Second</b> edition", "Dear Jo,\n<script>{{x}}</script>", sentences("one")[0], sentences("two")[0]]
    assert sorted(order, key=page.text.index) == order
    assert page.text.count("The deck is a stand-in") == 1
    assert len(page.charts) == 2 * len(shown_charts("one"))  # one win rate is no chart
    assert boardlab.report(["one", "two"], title="<b>Second</b> edition").parent.name == "one"
    assert "gone: there is no such folder" in command("report", "one", "gone")[2]


@pytest.mark.usefixtures("folder", "no_chart")
@pytest.mark.parametrize(
    ("rules", "named"),
    [({"variant": "hard"}, "the printed rules"), ({"cards_to_win": 5}, "today's rules (cards_to_win=5)")],
)
def test_a_case_called_printed_is_the_printed_game_only_if_it_is(rules, named):
    boardlab.compare(PROPOSAL | {"rules": rules}, games=100, jobs=1, out="run")
    assert f"and with {named} " in sentences()[0]
