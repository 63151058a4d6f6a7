"""What a user's file imports and reads."""

from pathlib import Path

import pytest

import boardlab
from boardlab.experiments.loading.user_modules import read_program
from boardlab.experiments.study.open_plan import open_plan

pytestmark = pytest.mark.usefixtures("folder")


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


@pytest.mark.parametrize(
    "lines",
    [
        "from flat import VALUE",
        "import os, flat\nVALUE = flat.VALUE",
        "import flat as other\nVALUE = other.VALUE",
        "import box.deep.inner\nVALUE = box.deep.inner.VALUE",
        "import box.deep.inner as inner\nVALUE = inner.VALUE",
        "from box.deep import inner\nVALUE = inner.VALUE",
        "from box import *",
        "def late():\n    from flat import VALUE\n    return VALUE\nVALUE = late()",
        "from circle import VALUE",
    ],
)
def test_every_way_to_import_a_neighbour_sees_its_edits_and_needs_no_disk(lines, folder):
    package = {"box/__init__.py": "from .deep.inner import VALUE", "box/deep/inner.py": "from flat import VALUE"}
    for value in (1, 2):
        write(
            {"main.py": lines, "flat.py": f"VALUE = {value}", "circle.py": "import main\nfrom flat import *"} | package
        )
        program = read_program(folder / "main.py")
        for file in folder.rglob("*.py"):
            file.unlink()
        assert value == program.load().VALUE


def test_a_library_comes_before_a_neighbour(folder):
    write({"main.py": "import random, numpy", "random.py": "1 / 0", "numpy.py": "1 / 0"})
    assert list(read_program(folder / "main.py").sources) == [folder / "main.py"]


def test_an_error_in_a_neighbour_names_that_file():
    write({"main.py": "import other", "other.py": "\n\ndef ("})
    with pytest.raises(boardlab.BadInput, match=r"other\.py, line 3: SyntaxError"):
        boardlab.sweep("main.py:Game")


GAME = """\
import csv, enum
from dataclasses import dataclass
from boardlab import TurnGame
class Pick(enum.Enum):
    LOW, HIGH = 0, 1
PRIZE = int(next(csv.reader(open("prize.csv")))[0])
@dataclass
class Game(TurnGame):
    best: Pick = Pick.HIGH
    players = 1
    cooperative = True
    def start(self, rng): self.picked = None
    def actions(self): return list(Pick)
    def play(self, action, rng): self.picked = action
    def over(self): return self.picked is not None
    def won(self): return self.picked is self.best
    def scores(self): return [PRIZE]
"""
AGENT = """\
from boardlab.agents.turn import TurnAgent
from game import Pick
class High(TurnAgent):
    def act(self, view, rng): return Pick.HIGH
"""


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_agent_shares_its_games_classes_and_edited_data_is_read_anew(jobs):
    write({"game.py": GAME, "agent.py": AGENT})
    for prize in (3, 5):
        write({"prize.csv": str(prize)})
        table = boardlab.sweep("game.py:Game", set={"all": "agent.py:High"}, games=4, jobs=jobs)
        assert (table.win_rate[0], table.mean_score[0]) == (1, prize)


def test_files_that_are_written_or_hidden_are_not_the_runs_data(folder):
    noise = 'open("log.txt", "a").close(), open("log.txt").close(), open(".cache/x").close()\n'
    write({"game.py": noise + GAME, "prize.csv": "1", ".cache/x": ""})
    assert set(open_plan("game.py:Game").resolver.files) == {folder / "game.py", folder / "prize.csv"}
