"""Rules for one player count, and rules that are tables."""

from dataclasses import dataclass, field

import pytest
from known import EXACT, ORACLE, ORACLE_TOML
from toys import Dice

import boardlab
from boardlab.experiments.study.open_plan import open_plan

pytestmark = pytest.mark.usefixtures("folder", "no_chart")
COUNTS = {"players": [3, 4, 5, 6]}
OWN = {3: {"paths": [3, 3]}, 5: {"cards_to_win": 3, "guesser": {"skill": 0.3}}, 6: {"paths": [5], "decoys": 0}}
TORCH = {"game": "greenville", "rules": {"homemade": {"torch": {"effect": "decoy"}}, "objects": ["all", "torch"]}}


def with_rules(**rules):
    return ORACLE | {"rules": ORACLE["rules"] | rules}


@pytest.mark.parametrize("study", [with_rules(by_players=OWN), ORACLE | {"case": [{"name": "a", "by_players": OWN}]}])
def test_each_count_agrees_with_exact_under_its_own_rules(study):
    alone = [boardlab.exact(ORACLE, set={"players": count, **OWN.get(count, {})}).win_rate[0] for count in range(3, 7)]
    assert boardlab.exact(study, vary=COUNTS).win_rate.tolist() == alone
    assert alone[1] == pytest.approx(EXACT[0.5][1], abs=1e-6)
    # 4 standard errors of 20,000 games.
    assert boardlab.sweep(study, vary=COUNTS, jobs=1).win_rate.tolist() == pytest.approx(alone, abs=0.014)


def paths(study, **changes):
    return [list(cell.rules.paths) for cell in open_plan(study, **changes).cells]


def test_the_later_and_the_narrower_value_holds():
    cases = [{"name": "a"}, {"name": "b", "paths": [2]}, {"name": "c", "by_players": {4: {"paths": [6]}}}]
    study = with_rules(by_players={3: {"paths": [3]}}) | {"case": [*cases, {"name": "d", "by_players": {}}]}
    assert paths(study, set={"players": 3}) == [[3], [2], [3], [4, 4, 4]]
    assert paths(study) == [[4, 4, 4], [2], [6], [4, 4, 4]]
    assert paths(with_rules(by_players=OWN), set={"players": 3}, vary={"paths": [[7], [8]]}) == [[7], [8]]
    assert paths(ORACLE, vary={"players": [3, 4], "by_players.3.paths": [[1], [2]]}) == [[1], [2], [4] * 3, [4] * 3]


@pytest.mark.parametrize(
    "text",
    [
        "[rules]\nby_players = { 3 = { paths = [2], deck = 'cards/mine.csv' } }",
        "[rules.by_players.3]\npaths = [2]\ndeck = 'cards/mine.csv'",
        "[[case]]\nname = 'a'\n[case.by_players]\n3 = { paths = [2], deck = 'cards/mine.csv' }",
    ],
)
def test_a_run_folder_repeats_them(text, folder, monkeypatch):
    boardlab.new("cards/mine.csv", deck=True)
    (folder / "s.toml").write_text(f'game = "greenville"\ngames = 50\n[sweep]\nplayers = [3, 4]\n{text}')
    table = boardlab.sweep("s.toml", jobs=1, out="runs/a")
    monkeypatch.chdir(folder / "runs")
    assert boardlab.sweep("a", jobs=1).equals(table)
    assert paths("a") == [[2], [3, 4, 4]]


@dataclass
class Table(Dice):
    chairs: int = 2
    bonus: dict[str, float] = field(default_factory=lambda: {"first": 0, "other": 0})

    def __post_init__(self):
        self.players, self.edge = self.chairs, self.edge + self.bonus["first"] - self.bonus["other"]


def test_any_game_has_them():
    options = {"games": 200, "jobs": 1, "vary": {"players": [2, 3]}}
    table = boardlab.sweep({"game": Dice, "rules": {"by_players": {3: {"edge": 9}}}}, set={"seat": 1}, **options)
    assert table.win_rate[0] < 0.7 < table.win_rate[1] == 1
    plan = open_plan({"game": "meadow", "rules": {"by_players": {2: {"all": "random"}}}}, vary={"players": [2, 3]})
    assert [cell.kinds["all"].name == "random" for cell in plan.matches.values()] == [True, False]


def test_a_part_of_any_games_table_can_be_swept():
    table = boardlab.sweep({"game": Table}, set={"seat": 1}, vary={"bonus.first": [-9, 9]}, games=20, jobs=1)
    assert table.win_rate.tolist() == [0, 1]
    with pytest.raises(boardlab.BadInput, match='Did you mean "first"'):
        open_plan({"game": Table}, set={"bonus.frist": 1})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("by_players = { three = { paths = [3] } }", '"three" is no player count'),
        ("by_players = { paths = [3] }", '"paths" is no player count'),
        ("by_players = { 3 = [3, 3] }", "is not a table"),
        ("by_players = 3", "is not a table"),
        ("by_players = { 9 = { paths = [3] } }", "9 is out of range"),
        ("by_players = { 3 = { path = [3] } }", 'Did you mean "paths"'),
        ("by_players = { 3 = { cards_to_win = 99 } }", "99 is out of range"),
        ("by_players = { 3 = { players = 4 } }", "cannot depend on the player count"),
        ("by_player = { 3 = { paths = [3] } }", 'Did you mean "by_players"'),
        ("homemade = { a = { effect = 'sheild' } }", 'Did you mean "shield"'),
        ("homemade = { a = { effect = 'duck', uses = 0 } }", "cannot have 0 uses"),
        ("homemade = { a = { effect = 'duck', use = 2 } }", 'Did you mean "uses"'),
        ("homemade = { a = { uses = 2 } }", 'the tile "a" has no effect'),
        ("homemade = { a = 'duck' }", "is not a table"),
        ("homemade = { red cap = { effect = 'duck' } }", 'in quotes: "red cap"'),
        ("by_players = {", "Braces must close on the line"),
        ("homemade = ['a']", "is not a table of tiles"),
        ("homemade = { Duck = { effect = 'cube' } }", 'could be taken for the printed tile "duck"'),
        ("starting_objects = 'torch'", "is declared in homemade"),
    ],
)
def test_a_slip_is_named_with_its_line(line, message, folder):
    (folder / "s.toml").write_text(ORACLE_TOML.replace("[rules]\n", f"[rules]\n{line}\n"))
    with pytest.raises(boardlab.BadInput, match=f"^s.toml, line 3[,:] .*{message}"):
        open_plan("s.toml")


def test_a_case_may_not_set_by_count_what_is_swept():
    with pytest.raises(boardlab.BadInput, match='sets "paths", which is also swept'):
        open_plan(ORACLE | {"case": [{"name": "a", "by_players": OWN}]}, vary={"paths": [[3], [4]]})


@pytest.mark.parametrize(
    ("study", "changes", "message"),
    [
        (with_rules(by_players=OWN), {}, "every cell has another player count"),
        (with_rules(by_players=OWN), {"set": {"paths": [2]}, "vary": {"players": [3, 4]}}, "not hold with 3 players"),
        (TORCH, {"set": {"objects": "all"}}, "torch is in no game"),
    ],
)
def test_what_does_not_count_gets_a_warning(study, changes, message):
    with pytest.warns(boardlab.StudyWarning, match=message):
        open_plan(study, **changes).warn()


def test_a_homemade_tile_reaches_every_command(folder):
    options = {"games": 300, "jobs": 1}
    axes = {"objects": ["all", "torch"], "homemade.torch.uses": [1, 3]}
    table = boardlab.sweep(TORCH, vary=axes, records=True, out="run", **options)
    assert table.torch_used[:2].tolist() == [0, 0]
    assert 0 < table.torch_used[2] <= table.torch_taken[2]
    assert table.win_rate[3] > table.win_rate[2]
    assert "The homemade tile torch has 3 uses" in " ".join(table.attrs["assumptions"])
    used = boardlab.load_run("run").records().groupby(list(axes), observed=True).torch_used.mean()
    assert used.tolist() == pytest.approx(table.torch_used.tolist())
    told = boardlab.replay("run", where={"objects": "torch", "homemade.torch.uses": 3}, first="loss")
    assert "Torch (decoy): the guide shows that card" in str(told)
    assert boardlab.check(TORCH | {"band": [{"metric": "torch_taken", "low": 0.2}]}, **options).attrs["passed"]
    blank = {"game": "greenville", "rules": {"homemade": {"blank": {"effect": "nothing"}}}}
    worth = boardlab.impact(blank, only=["blank", "duck"], **options).set_index("component").effect
    assert worth["blank"] == 0 < worth["duck"]
