"""A user's agent, from wherever it comes, in real worker processes."""

import dataclasses
import json
import os
import shlex
import subprocess
import sys

import pytest

import boardlab
from boardlab.agents.greenville import Guesser, Tactics

AGENT = """\
import os
from boardlab.agents.greenville import Guesser

class Mine(Guesser):
    def __init__(self, noise: float = 0.5):
        self.noise = noise

    def guess(self, view, rng):
        print("thinking")
        open(os.path.join({marks!r}, str(os.getpid())), "w").close()
        return 2 * (view.fit + self.noise * rng.normal(view.fit.shape[1:]))
"""
STUDY = {"game": "greenville", "games": 600}


class Local(Guesser):
    def __init__(self, noise=0.5):
        self.noise = noise

    def guess(self, view, rng):
        return 2 * (view.fit + self.noise * rng.normal(view.fit.shape[1:]))


@pytest.fixture
def source(folder):
    (folder / "marks").mkdir()
    return AGENT.format(marks=str(folder / "marks"))


@pytest.fixture(scope="module")
def expected_wins():
    return boardlab.sweep(STUDY, set={"guesser": Local()}, jobs=1).wins[0]


def python(*words, **options):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, check=True, **options).stdout


def test_from_a_file_called_agents_py_beside_its_study(command, folder, source, expected_wins):
    (folder / "work").mkdir()
    (folder / "work/agents.py").write_text("import neighbour\n" + source)
    (folder / "work/neighbour.py").write_text("")
    (folder / "work/s.toml").write_text('game = "greenville"\ngames = 600\n[agents]\nguesser = "agents.py:Mine"\n')
    for jobs in (2, 1):
        _, out, _ = command("sweep", "work/s.toml", "--vary=guesser.noise=0.5,9", f"--jobs={jobs}", "--format=json")
        near, blind = json.loads(out)
        assert near["wins"] == expected_wins > blind["wins"]
    assert {mark.name for mark in (folder / "marks").iterdir()} > {str(os.getpid())}


def test_an_edited_file_is_never_stale(folder, source, expected_wins):
    for text, same in ((source, True), (source.replace("0.5", "9.5"), False)):
        (folder / "mine.py").write_text(text)
        assert (boardlab.sweep(STUDY, set={"guesser": "mine.py:Mine"}, jobs=2).wins[0] == expected_wins) == same


@pytest.mark.slow
def test_defined_as_in_a_notebook_or_reloaded_beside_agents_py(folder, source, expected_wins):
    # Like a notebook's, the classes of `python -c` live in a `__main__` that has no file.
    (folder / "agents.py").write_text(source)
    script = f"""{source}
import importlib, pathlib, boardlab, agents
def wins(guesser):
    print(boardlab.sweep({STUDY}, set={{"guesser": guesser}}, jobs=2).wins[0])
wins(Mine()), wins({{"kind": Mine, "noise": 0.5}}), wins(agents.Mine())
pathlib.Path("agents.py").write_text({source.replace("2 * (view.fit", "0 * (view.fit")!r})
wins(importlib.reload(agents).Mine())
"""
    *same, reloaded = map(int, python("-B", "-c", script).split())
    assert same == [expected_wins] * 3
    assert reloaded < expected_wins / 2


def test_from_an_entry_point(folder, source, expected_wins):
    (folder / "site/plugin-1.0.dist-info").mkdir(parents=True)
    (folder / "site/plugin.py").write_text(source)
    (folder / "site/plugin-1.0.dist-info/METADATA").write_text("Name: plugin\nVersion: 1.0\n")
    points = "[boardlab.agents]\ngreenville.guesser.mine = plugin:Mine\ngreenville.guesser.broken = gone:Gone\n"
    (folder / "site/plugin-1.0.dist-info/entry_points.txt").write_text(points)
    (folder / "s.toml").write_text('game = "greenville"\ngames = 600\n[agents]\nguesser = "mine"\n')
    environment = os.environ | {"PYTHONPATH": str(folder / "site")}
    rows = json.loads(python("-m", "boardlab", "sweep", "s.toml", "--jobs=2", "--format=json", env=environment))
    assert rows[0]["wins"] == expected_wins
    assert "  mine\n" in python("-m", "boardlab", "list", env=environment)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_dataclass_from_python_plays_and_is_left_as_it_was(expected_wins, jobs):
    @dataclasses.dataclass
    class Mine(Local):
        noise: float = 0.5

    for guesser in (Mine, Mine()):
        assert boardlab.sweep(STUDY, set={"guesser": guesser}, jobs=jobs).wins[0] == expected_wins
    assert dataclasses.fields(Mine)[0].default_factory is dataclasses.MISSING


def test_settings_that_only_print_alike_are_different_cells():
    class Holder:
        def __init__(self, noise):
            self.noise = noise

        def __repr__(self):
            return "Holder()"

    class Modelled(Local):
        def __init__(self, model=None):
            super().__init__(model.noise)

    table = boardlab.sweep(STUDY, set={"guesser": Modelled}, vary={"guesser.model": [Holder(0), Holder(9)]}, jobs=1)
    assert table["guesser.model"].tolist() == ["Holder()", "Holder() #2"]
    assert table.wins[0] > 2 * table.wins[1]


def test_a_misspelt_method_gets_a_warning():
    class Typo(Tactics):
        def use_objects(self, view, rng): ...

    with pytest.warns(boardlab.StudyWarning, match="Did you mean `use_object`"):
        boardlab.sweep(STUDY, set={"tactics": Typo}, jobs=1)


def test_each_block_gets_a_fresh_agent():
    class Remembering(Local):
        def __init__(self):
            super().__init__()
            self.blocks = []

        def guess(self, view, rng):
            self.blocks += [view.game[0]] * (view.round == 1)
            assert len(self.blocks) == 1
            return super().guess(view, rng)

    agent = Remembering()
    assert boardlab.sweep(STUDY, set={"guesser": agent}, jobs=1, block_size=200).games[0] == 600
    assert agent.blocks == []


FAULTY = """\
import numpy as np
from boardlab.agents.greenville import Guesser

class Cheat(Guesser):
    def guess(self, view, rng):
        return np.tile(np.arange(view.players), (len(view), 1)) * (view.game != 37)[:, None]

class Crash(Guesser):
    def guess(self, view, rng):
        return 1 // 0

class Quit(Guesser):
    def guess(self, view, rng):
        raise SystemExit

class Idle(Guesser): ...

class Stray: ...
"""


def test_an_illegal_move_names_the_agent_the_rule_and_a_replay_that_shows_it(command, folder):
    (folder / "bad.py").write_text(FAULTY)
    code, out, err = command("sweep", "--set=guesser=bad.py:Cheat", "--games=50", "--jobs=2", "--seed=4")
    assert (code, out) == (1, "")
    assert "The guesser bad.py:Cheat made an illegal move in game 37 of the cell players=3" in err
    assert "different table position" in err
    code, story, again = command(*shlex.split(err.partition("See that game: boardlab ")[2]))
    assert (code, again) == (1, err)
    assert "game 37 of seed 4" in story


@pytest.mark.parametrize(
    ("name", "exit_code", "message"),
    [
        ("Crash", 1, 'bad.py", line 10, in guess'),
        ("Quit", 1, "SystemExit"),
        ("Idle", 2, "Add `def guess(self, view, rng)`"),
        ("Stray", 2, "subclass of boardlab.agents.greenville.Guesser"),
        ("Chet", 2, 'Did you mean "Cheat"'),
    ],
)
def test_a_faulty_agent(command, folder, name, exit_code, message):
    (folder / "bad.py").write_text(FAULTY)
    code, out, err = command("sweep", f"--set=guesser=bad.py:{name}", "--games=50", "--jobs=2")
    assert (code, out) == (exit_code, "")
    assert message in err
    assert "seat.py" not in err


@pytest.mark.parametrize(("text", "message"), [("\ndef (", "line 2: SyntaxError"), ("\nimport gone", "line 2: Module")])
def test_a_file_that_does_not_load(folder, text, message):
    (folder / "bad.py").write_text(text)
    with pytest.raises(boardlab.BadInput, match=f"bad.py, {message}"):
        boardlab.sweep(STUDY, set={"guesser": "bad.py:Mine"})
