"""How a study resolves into cells, and what bad input is told."""

import json
import re
import warnings

import numpy as np
import pytest

import boardlab
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.values import parse_values
from boardlab.experiments.workers import blocks

STUDY = """\
# Grüße
game = "greenville"
games = 40

[rules]
paths = [4, 4, 4]

[agents]
assigner = "random"
guesser = { kind = "noisy-oracle", skill = 0.5 }

[sweep]
players = [3, 4]
"guesser.skill" = [0.3, 0.7]

[[case]]
name = "printed"
[[case]]
name = "short game"
cards_to_win = 3
paths = [3, 3, 3]
"""


def plan_of(study, **changes):
    return Plan(boardlab.Study(study).changed(**changes))


def guessers(plan):
    return [(player.name, player.settings) for cell in plan.cells for player in [dict(cell.match.players)["guesser"]]]


@pytest.fixture
def study(folder):
    (folder / "s.toml").write_text(STUDY, "utf-8")
    return "s.toml"


def test_every_combination_is_a_cell(study):
    plan = plan_of(study)
    assert [plan.describe(cell) for cell in plan.cells[:3]] == [
        "players=3, guesser.skill=0.3, case=printed",
        "players=3, guesser.skill=0.3, case=short game",
        "players=3, guesser.skill=0.7, case=printed",
    ]
    assert [(cell.rules.paths, cell.rules.cards_to_win) for cell in plan.cells] == [((4, 4, 4), 4), ((3, 3, 3), 3)] * 4
    assert [settings["skill"] for _, settings in guessers(plan)] == [0.3, 0.3, 0.7, 0.7] * 2


def test_set_replaces_an_axis_and_vary_adds_one(study):
    plan = plan_of(study, set={"players": 6, "case": "printed"}, vary={"intent": np.array([0, 0.5])})
    assert plan.labels == {
        "players": ["6"],
        "guesser.skill": ["0.3", "0.7"],
        "case": ["printed"],
        "intent": ["0.0", "0.5"],
    }


def test_default_stands_for_a_rule_left_out():
    plan = plan_of({"game": "greenville"}, vary={"decoys": ["default", 3]}, set={"deck": "default"})
    assert [cell.match.setup.decoys for cell in plan.cells] == [1, 3]


def test_changes_must_be_dicts():
    with pytest.raises(boardlab.BadInput, match="is not a dict"):
        boardlab.sweep(set="players=4")


def test_settings_go_to_the_kinds_that_have_them():
    study = {"game": "greenville", "agents": {"guesser": {"kind": "noisy-oracle", "skill": 0.2}}}
    plan = plan_of(study, vary={"guesser": ["random", "noisy-oracle", "similarity"]}, set={"guesser.noise": 2})
    assert guessers(plan) == [
        ("random", {}),
        ("noisy-oracle", {"skill": 0.2}),
        ("similarity", {"noise": 2.0, "taste": 0.0, "choice": "total", "team": "average"}),
    ]


@pytest.mark.parametrize(
    "content",
    [
        STUDY.encode("utf-8-sig"),
        STUDY.encode("utf-16"),
        STUDY.encode("cp1252"),
        STUDY.replace("\n", "\r\n").encode(),
        STUDY.replace('"guesser.skill"', "guesser.skill").encode(),
        STUDY.replace("games = 40", "games = 4e1").encode(),
    ],
    ids=["bom", "utf-16", "cp1252", "crlf", "dotted key", "exponent"],
)
def test_a_study_as_people_save_it(study, folder, content):
    (folder / "other.toml").write_bytes(content)
    clean, other = plan_of(study), plan_of("other.toml")
    assert (other.labels, list(other.matches), other.study.games) == (clean.labels, list(clean.matches), 40)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("3,4", [3, 4]),
        ("easy, hard", ["easy", "hard"]),
        ("[3,4],[4, 4, 4],[]", [[3, 4], [4, 4, 4], []]),
        ('[duck,"d20"]', [["duck", "d20"]]),
        ('"a, b",.5,true', ["a, b", 0.5, True]),
        ("{kind=my.py:Mine, skill=0.5},random", [{"kind": "my.py:Mine", "skill": 0.5}, "random"]),
        ("Ann's cards.csv,Bob's.csv", ["Ann's cards.csv", "Bob's.csv"]),
    ],
)
def test_values_on_the_command_line(text, values):
    assert parse_values(text, "--vary") == values


@pytest.fixture
def refused(command, monkeypatch):
    monkeypatch.setattr(blocks, "tally_block", lambda *block: pytest.fail("a game was played"))

    def run(*words):
        code, out, err = command(*words)
        assert (code, out, err.count("\n")) == (2, "", 1)
        return err

    return run


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("players =", "playrs =", r'line 13, \[sweep\] playrs: .* Did you mean "players"'),
        ("[rules]", "[rule]", 'line 5, rule: .* Did you mean "rules"'),
        ("games = 40", "players = 4", r"line 3, players: .* goes under \[rules\]"),
        ("skill = 0.5", "skil = 0.5", 'line 10, .* Did you mean "skill"'),
        ('"guesser.skill"', "skill", 'line 14, .* Did you mean "guesser.skill"'),
        ('"guesser.skill"', '"guesser.noise"', 'line 14, .* noisy-oracle has no setting "noise"'),
        ('"noisy-oracle"', '"noisy_oracle"', 'line 10, .* Did you mean "noisy-oracle"'),
        ('"greenville"', '"greenvile"', 'line 2, game: .* Did you mean "greenville"'),
        ("[3, 4]", "[3, 9]", "line 13, .* 9 is out of range.* 2 to 8"),
        ("[3, 4]", '["3"]', "line 13, .* without quotes"),
        ("[3, 4]", "[true]", "line 13, .* not a whole number"),
        ("[3, 4]", "[]", "line 13, .* axis is empty"),
        ("[3, 4]", "3", "line 13, .* brackets"),
        ("[3, 4]", "[3, 3]", "line 13, .* twice"),
        ("[0.3, 0.7]", "[0.3, nan]", "line 14, .* not a number"),
        ("skill = 0.5", "skill = 5", "line 10, .* 5 is out of range"),
        ("cards_to_win = 3", "cards_to_win = 11", r"line 20, \[\[case\]\] cards_to_win: 11 is out of range"),
        ("cards_to_win = 3", "players = 5", "line 20, .* also swept"),
        ("cards_to_win = 3", "decoys = 7", "line 20, .* at most 6 decoys"),
        ("cards_to_win = 3", "object_spaces = [1, 3, 1]", "line 20, .* before its path's last space"),
        ("cards_to_win = 3", 'objects = ["duk"]', 'line 20, .* Did you mean "duck"'),
        ("cards_to_win = 3", 'objects = ["duck", "decoy"]', "line 20, .* is an effect, and no tile"),
        ("cards_to_win = 3", 'deck = "gone.csv"', "line 20, .* gone.csv: there is no such file"),
        ('"short game"', '"printed"', "line 19, .* two cases"),
        ("games = 40", "games = 0", "line 3, games: .* from 1 to"),
        ('"random"', '"gone.py:Mine"', "line 9, .* gone.py: there is no such file"),
        ('"random"', "random", "line 9: is not valid TOML"),
        ('"random"', "\u201crandom\u201d", "line 9: .* curly quotes"),
        ("[3, 3, 3]", "[3, 3, 3", "line 21: is not valid TOML"),
        ("players = [3, 4]", f"intent = {[n / 30_000 for n in range(30_000)]}", "limit of 100,000 cells"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_study_is_refused_before_play(refused, folder, old, new, message):
    (folder / "s.toml").write_text(STUDY.replace(old, new, 1), "utf-8")
    assert re.search(f"^Error: s.toml.*{message}", refused("sweep", "s.toml", "--jobs=1"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("sweep st.toml", 'no such file. Did you mean "s.toml"'),
        ("sweep greenvile", 'Did you mean "greenville"'),
        ("sweep .", "has no manifest.json"),
        ("sweep --set players", "KEY=VALUE"),
        ("sweep --set players=3,4", "--vary"),
        ("sweep --set players=3 --set players=4", "given twice"),
        ("sweep --set players=3 --vary players=4", "either fixed or swept"),
        ("sweep --set variant=hardd", 'Did you mean "hard"'),
        ("sweep --set seed=3", "use --seed"),
        ("sweep --set case=x", 'no setting "case"'),
        ("sweep --vary paths=3,4", "list of lists"),
        ("sweep --vary paths=[3,4", "bracket"),
        ("sweep --vary players=", "axis is empty"),
        ("sweep --games 1e13", "1,000,000,000,000"),
        ("sweep --seed -1", "from 0"),
        ("sweep --jobs 0", "from 1"),
        ("sweep --out s.toml", "it is a file"),
        ("sweep --out .", "holds other files"),
        ("replay s.toml --where players=5", "Use one of: 3, 4"),
        ("replay s.toml --where variant=easy", "--set variant=easy"),
        ("replay s.toml --index 1 --first win", "Give one"),
        ("new s", "exists already"),
        ("new t --game chess", 'no game "chess"'),
    ],
)
def test_bad_options_are_refused_before_play(refused, study, folder, words, message):
    assert message in refused(*words.split())
    assert (folder / study).read_text("utf-8") == STUDY


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"vary": {"intent": [0, 1]}}, "--vary intent: cannot change the win rate"),
        ({"vary": {"assigner": ["random", "similarity"]}}, "--vary assigner: cannot change the win rate"),
        ({"set": {"variant": "hard"}, "vary": {"gnome_lasts": ["round", "game"]}}, "all its values give the same game"),
        ({"set": {"variant": "hard", "starting_objects": "duck"}}, "ignores starting_objects"),
        ({"set": {"cards_to_win": 5}}, 'does not hold in the case "short game"'),
        ({"set": {"case": "short game", "cards_to_win": 5}}, "--set cards_to_win: changes nothing"),
    ],
)
def test_what_changes_nothing_gets_a_warning(study, changes, message):
    with pytest.warns(boardlab.StudyWarning, match=message):
        plan_of(study, **changes).warn()


def test_a_sound_study_gets_no_warning(study):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        plan_of(study).warn()
        plan_of("greenville", vary={"intent": [0, 1]}).warn()
    assert not caught


def test_a_new_study_runs_as_it_is_and_with_every_setting_switched_on(command, folder):
    assert command("new", "mine")[:2] == (0, "mine.toml\n")
    assert len(json.loads(command("sweep", "mine", "--games=5", "--jobs=1", "--format=json")[1])) == 4
    text = re.sub(r"^# (?=[\w.]+ = |\[\[)(?!deck)", "", (folder / "mine.toml").read_text(), flags=re.MULTILINE)
    (folder / "mine.toml").write_text(text)
    assert len(plan_of("mine.toml").cells) == 8


def test_list_shows_all_that_a_study_can_name(command):
    code, out, _ = command("list")
    listed = boardlab.list()
    names = listed[listed["game"] == "greenville"].groupby("kind").name.agg(set)
    assert {*listed["game"]} == {"greenville", "meadow", "ark-nova"}
    assert names["agent"] == {"random", "noisy-oracle", "similarity", "safe", "eager", "careful"}
    assert {"guesser.team", "assigner.skill"} <= names["setting"]
    assert (names["game"], names["study"]) == ({"greenville"}, {"greenville", "greenville-cross-play"})
    assert (code, len(names["rule"])) == (0, 16)
    assert all(name in out for name in listed["name"])
    assert max(map(len, out.splitlines())) <= 80
