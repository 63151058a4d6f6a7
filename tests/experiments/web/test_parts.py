"""The workbench's parts that need no browser."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from visiting import COINS

import boardlab
from boardlab.experiments.commands.describe import describe
from boardlab.experiments.web.calls import call_of
from boardlab.experiments.web.contents import Contents
from boardlab.experiments.web.draft import Draft, comparison, flat_study
from boardlab.experiments.web.store import Store
from boardlab.experiments.web.typed_values import read_count, read_values
from boardlab.experiments.web.uploads import keep_uploads
from boardlab.experiments.web.workspace import Outside, Workspace, file_stem


def test_without_its_extra_or_its_folder_it_says_what_to_do(command, monkeypatch):
    assert command("serve", "nowhere")[::2] == (
        2,
        "Error: nowhere: is no folder. Name the folder of your games and sheets, or an empty one.\n",
    )
    monkeypatch.setitem(sys.modules, "nicegui", None)
    code, _, err = command("serve")
    assert (code, 'pip install ".[web]"' in err) == (2, True)


@given(st.lists(st.sampled_from(["..", ".", "a", "~", "", "\\", "\0", "C:"]), max_size=6).map("/".join) | st.text())
def test_no_name_leads_outside(tmp_path, name):
    workspace = Workspace(tmp_path)
    assert workspace.path(f"{file_stem(name)}.toml").parent == tmp_path
    try:
        path = workspace.path(name)
    except Outside:
        return
    assert tmp_path in (path, *path.parents)
    assert ".." not in path.parts


@pytest.mark.parametrize(
    "study",
    [
        {"game": "../game.py:Game"},
        {"rules": {"deck": "~/deck.csv"}},
        {"agents": {"all": {"kind": "learned", "file": "/player.npz"}}},
        {"sweep": {"cards": ["a.csv", "..\\b.csv"]}},
        {"case": [{"name": "a"}, {"name": "b", "by_players": {"3": {"deck": "a/../../b"}}}]},
    ],
)
def test_every_part_of_a_study_is_checked_for_paths(tmp_path, study):
    Workspace(tmp_path).check_study({"game": "a/game.py:Game", "rules": {"note": "~3 coins", "deck": "a/../b.csv"}})
    with pytest.raises(Outside):
        Workspace(tmp_path).check_study(study)


def test_the_folder_is_listed_without_running_its_code(folder):
    files = {
        "coins.py": f"raise SystemExit\n{COINS}",
        "more/loaded.py": "class Loaded(coins.Coins):\n  ...\nclass Shy(Greedy): ...\nclass Card(Enum): ...",
        ".hidden/game.py": COINS,
        "env/pyvenv.cfg": "",
        "env/lib/game.py": COINS,
        "plan.toml": '\ufeffgame = "x"',
        "pyproject.toml": "[project]",
        "runs/one/manifest.json": "",
        "runs/one/results.csv": "",
        "Cards.CSV": "",
        "~$cards.xlsx": "",
        "art/one.png": "",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    found = Contents(Workspace(folder))
    assert found.classes(["TurnGame"]) == ["coins.py:Coins", "more/loaded.py:Loaded"]
    assert found.classes(["Greedy"]) == ["more/loaded.py:Shy"]
    assert (found.studies, found.runs) == (["plan.toml"], ["runs/one"])
    assert (found.tables, found.picture_folders) == (["Cards.CSV"], ["art"])


def test_uploads_get_safe_and_free_names(folder):
    workspace = Workspace(folder)
    assert [keep_uploads(workspace, [("a b.CSV", b"1")]) for _ in range(2)] == [
        "uploads/a-b.csv",
        "uploads/a-b-2.csv",
    ]
    assert keep_uploads(workspace, [("x.png", b""), ("../y.png", b""), ("list.xlsx", b"")]) == "uploads/pictures"
    assert sorted(file.name for file in (folder / "uploads/pictures").iterdir()) == ["_y.png", "cards.xlsx", "x.png"]
    for files in ([("a.csv.py", b"")], [("x.png", b""), ("run.sh", b"")], [("a.csv", b""), ("b.csv", b"")]):
        with pytest.raises(boardlab.BadInput):
            keep_uploads(workspace, files)
    assert len(list((folder / "uploads").iterdir())) == 3


def test_a_form_has_the_declared_kinds_ranges_and_help(folder):
    (folder / "coins.py").write_text(COINS)
    about = describe("coins.py:Coins", {"all": "mcts"})
    assert [(one.key, one.kind, one.usual) for one in about.rules] == [
        ("bonus", "whole", 0),
        ("mood", "choice", "calm"),
        ("motto", "text", "plain"),
        ("rotate", "choice", False),
    ]
    assert (about.rules[0].low, about.rules[0].high, about.rules[0].about) == (0, 9, "heads that seat 1 starts with")
    assert [one.key for one in about.agents] == ["all", "all.budget", "all.exploration", "seat1", "seat2"]
    assert (about.start.counts, about.seats, about.is_turn_game) == ([2], 2, True)


def test_a_study_opens_as_the_comparison_that_it_is(folder):
    (folder / "deep").mkdir()
    boardlab.new(folder / "deep/deck", deck=True)
    (folder / "deep/plan.toml").write_text(
        'game = "greenville"\ngames = 300\nseed = 5\n[rules]\ndeck = "deck.csv"\nintent = 0.1\n'
        "[agents]\nguesser.noise = 1.5\n"
        '[sweep]\nplayers = [3, 5]\n[[case]]\nname = "printed"\nintent = 0.5\n'
        '[[case]]\nname = "proposed"\nby_players = { 3 = { paths = [2, 2] } }\n'
    )
    about = describe("deep/plan.toml", {})
    draft = Draft.of(about.start)
    assert (
        boardlab.sweep(comparison(about, draft))["wins"].tolist() == boardlab.sweep("deep/plan.toml")["wins"].tolist()
    )
    draft.changed["guesser"] = "random"  # which has no noise
    assert comparison(about, draft)["agents"] == flat_study(about, draft, [3])["agents"] == {"guesser": "random"}
    draft.swept = {"cards_to_win": list(range(2, 10)), "decoys": list(range(7))}
    with pytest.raises(boardlab.BadInput, match="56 sets of rules"):
        comparison(about, draft)


def test_a_draft_is_read_back_and_a_damaged_one_is_passed_over(folder):
    store, draft = Store(Workspace(folder), "drafts", Draft), Draft("a", 5, 1, [3], {"paths": [2]}, {"x": [0.5, True]})
    store.put("game", draft)
    assert store.get("game") == draft
    next(folder.glob(".workbench/drafts/*")).write_text("{")
    assert store.get("game") is None


@pytest.mark.parametrize(
    "words",
    [
        "sweep --records",
        "compare --vary cards_to_win=3,4 --baseline cards_to_win=4",
        "impact --only duck --only cube",
        "tune --target 0.5 --across players --each --vary players=3,4 --vary cards_to_win=3,4",
        "tune --target 0.5 --solve guesser.noise=0,3",
    ],
)
def test_the_call_from_a_manifest_goes_on_with_that_very_run(command, folder, monkeypatch, no_chart, words):
    (folder / "plan.toml").write_text('game = "greenville"\ngames = 256')
    name, *options = words.split()
    assert command(name, "plan.toml", *options, "--out", "run", "--jobs", 1)[0] == 0
    before = boardlab.load_run("run")
    call = call_of("run", before.manifest)
    monkeypatch.chdir("run")
    assert getattr(boardlab, call.command)(*call.arguments, **call.options, out=".", jobs=1).equals(before.results)


def test_what_may_mean_two_things_is_refused():
    assert read_values("1,5", "") == [1, 5]
    assert read_values("0.1,0.5", "", has_decimals=True) == [0.1, 0.5]
    assert read_values("[3,3], [3,4]", "") == [[3, 3], [3, 4]]
    assert read_count("20,000", "") == 20_000
    for read in (
        lambda: read_values("1,5", "", True),
        lambda: read_values("1,5, 2,5", ""),
        lambda: read_count("1.000", ""),
    ):
        with pytest.raises(boardlab.BadInput, match=" may "):
            read()
