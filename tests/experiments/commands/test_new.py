"""`new`: copies of the examples, and studies of users' games."""

import re
import shlex
import subprocess
import sys
import tomllib
import warnings
from pathlib import Path

import pytest

import boardlab
from boardlab.experiments.commands import examples
from boardlab.experiments.study.open_plan import plan_of
from boardlab.sim.examples import EXAMPLES


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def sweeps(study):
    with warnings.catch_warnings():
        warnings.simplefilter("error", boardlab.StudyWarning)
        return boardlab.sweep(study, games=2, jobs=1)


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_copy_stands_on_its_own_and_sweeps_without_a_warning(example, folder):
    study = boardlab.new("games/mine", example=example)
    cards = {"games/mine-cards.csv"} if example == "foundry" else set()
    assert (study, files(folder)) == (Path("games/mine.toml"), {"games/mine.toml", "games/mine.py", *cards})
    code = Path("games/mine.py").read_text()
    assert set(re.findall(r"^from (boardlab\S*) import", code, re.MULTILINE)) == {"boardlab"}
    assert not re.search(rf"{example.replace('-', '_')}(\.py|\.toml|-cards)", code + study.read_text())
    assert sweeps(study)["games"].min() == 2


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES)
def test_the_commands_that_a_copy_suggests_work(example, command):
    said = command("new", "my games/first try", "--example", example)[2]
    lines = [shlex.split(line)[1:] for line in said.splitlines() if line.startswith("  boardlab ")]
    assert [words[0] for words in lines[:2]] == ["sweep", "verify"]
    for words in lines:
        fewer = {"verify": ["--games=10"], "replay": []}.get(words[0], ["--games=40", "--jobs=1"])
        code, out, err = command(*words, *fewer)
        assert (code, "Warning" in err) == (0, False), (words, out, err)


def test_the_copy_is_what_plays(folder):
    study, cards = boardlab.new("mine", example="foundry"), folder / "mine-cards.csv"
    cards.write_text(cards.read_text().replace("Dynamo", "Turbine"))
    assert "mean_Turbine_actions" in sweeps(study)


@pytest.mark.parametrize(
    ("name", "study", "rules"),
    [
        ("my game", "my game.toml", "my game.py"),
        ("v1.2-b", "v1.2-b.toml", "v1.2-b.py"),
        ("mine.toml", "mine.toml", "mine.py"),
        ("mine.py", "mine.toml", "mine.py"),
        ("Bob's Größe", "Bob's Größe.toml", "Bob's Größe.py"),
        ("meadow", "meadow.toml", "meadow.py"),
        ("a/b/", "a/b/foundry.toml", "a/b/foundry.py"),
        (".", "foundry.toml", "foundry.py"),
        ("random", "random.toml", "random_game.py"),
        ("numpy", "numpy.toml", "numpy_game.py"),
    ],
)
def test_any_natural_name_works(name, study, rules, command, folder):
    code, out, err = command("new", name, "--example", "foundry")
    assert (code, out.splitlines()) == (0, [study, rules, study.replace(".toml", "-cards.csv")])
    assert files(folder) == set(out.splitlines())
    assert ("would hide" in err) == rules.endswith("_game.py")
    assert shlex.split(err.partition("boardlab sweep ")[2].splitlines()[0]) == [study]
    assert plan_of(boardlab.Study(study)).game.title == "Foundry"


@pytest.mark.slow
def test_a_game_named_as_a_module_of_pythons_leaves_the_workers_whole(folder):
    boardlab.new("random", example="pig")
    words = [sys.executable, "-m", "boardlab", "sweep", "random.toml", "--games=200", "--jobs=2"]
    assert "Pig: 200 games" in subprocess.run(words, capture_output=True, text=True, check=True).stdout


def test_without_a_name_the_files_take_the_examples(command):
    assert command("new", "--example", "tic-tac-toe")[1] == "noughts-and-crosses.toml\nnoughts-and-crosses.py\n"


@pytest.mark.parametrize(
    ("word", "game"),
    [
        ("Tic Tac Toe", "NoughtsAndCrosses"),
        ("noughts & crosses", "NoughtsAndCrosses"),
        ("tide_pools", "TidePools"),
        ("TidePools", "TidePools"),
        ("orchard", "FirstOrchard"),
        ("deckbuilder", "Foundry"),
        ("co-op", "Flood"),
        ("pig.py", "Pig"),
    ],
)
def test_an_example_has_many_spellings(word, game, folder):
    assert tomllib.loads(boardlab.new("mine", example=word).read_text())["game"] == f"mine.py:{game}"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["mine", "--example=fondry"], f'Did you mean "foundry"? The examples are {", ".join(EXAMPLES)}.'),
        (["mine", "--example=chess"], "--example chess: is no example. The examples are tide-pools, "),
        (["mine", "--example="], "is no example."),
        (["mine", "--example=meadow"], "Use --game meadow"),
        (["mine", "--game=tic-tac-toe"], "Use --example noughts-and-crosses."),
        (["mine", "--example=pig", "--game=meadow"], "--example and --game: each names what to write."),
        (["mine", "--example=pig", "--deck"], "--example and --deck: each names what to write."),
        (["", "--example=pig"], "is no name"),
        (["two\nlines", "--example=pig"], "is no name"),
        (["x" * 248, "--example=foundry"], "could not be written"),  # only the last file's name is too long
        ([], "needs a name"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_no_file(words, message, command, folder):
    code, out, err = command("new", *words)
    assert (code, out, files(folder)) == (2, "", set())
    assert message in " ".join(err.split())


@pytest.mark.parametrize("taken", ["mine.toml", "mine.py", "mine-cards.csv"])
def test_nothing_is_written_if_one_file_exists(taken, folder):
    (folder / taken).write_text("my work")
    with pytest.raises(boardlab.BadInput, match=f"{taken}: exists already"):
        boardlab.new("mine", example="foundry")
    assert (files(folder), (folder / taken).read_text()) == ({taken}, "my work")


@pytest.mark.parametrize("example", ["foundry", "duel", "flood"])
def test_a_study_of_a_users_game_plays_the_same_with_every_setting_switched_on(example, folder):
    game = tomllib.loads(boardlab.new("rules/mine", example=example).read_text())["game"]
    study = boardlab.new("studies/all", game=f"rules/{game}")
    before = plan_of(boardlab.Study(study)).cells[0].match
    study.write_text(re.sub(r"^# (?=(?!name|low|high)[\w.]+ = )", "", study.read_text(), flags=re.MULTILINE))
    rules = tomllib.loads(study.read_text())["rules"]
    assert (rules["rotate"], rules.get("cards")) == (False, "../rules/mine-cards.csv" if example == "foundry" else None)
    assert plan_of(boardlab.Study(study)).cells[0].match == before


def test_list_names_the_examples_unless_it_is_asked_for_one_game(command, monkeypatch):
    monkeypatch.setattr("boardlab.experiments.loading.registry.games", lambda: {})  # loading them is slow
    out = command("list")[1].partition("--example EXAMPLE")[2]
    assert re.findall(r"^  ([\w-]+): \w", out, re.MULTILINE) == list(EXAMPLES)
    boardlab.new("mine", example="pig")
    out = command("list", "mine.py:Pig")[1]
    assert ("goal = 100" in out, "--example" in out) == (True, False)


def test_no_spelling_stands_for_two_examples():
    assert all(examples.example_named(word) == name for name, words in EXAMPLES.items() for word in (name, *words))
