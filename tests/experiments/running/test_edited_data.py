"""Games from before and after an edit of a game's data are never blended, however the game reads that data."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import boardlab
from boardlab.experiments.running import saved_games, tally_cache

pytestmark = pytest.mark.usefixtures("folder", "no_chart")
GAME = """\
import functools, json, os, sqlite3, sys
from pathlib import Path
import pyarrow as pa, pyarrow.parquet as pq
from boardlab import TurnGame

HERE = Path(__file__).parent
{at_import}

class Bonus(TurnGame):
    def start(self, rng):
        self.rolls, self.moves = [rng.randrange(10), rng.randrange(10)], 0
        self.rolls[0] += {at_start}

    def actions(self):
        return [0]

    def play(self, action, rng):
        self.moves, self.seat = self.moves + 1, 1 - self.seat
        self.rolls[0] += {in_move}

    def over(self):
        return self.moves == 2

    def scores(self):
        return self.rolls
"""
READ = "int((HERE / 'bonus.txt').read_text())"
NATIVE = "pq.read_table(pa.OSFile(str(HERE / 'bonus.parquet')), use_threads=False)[0][0].as_py()"


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(str(text))


def write_parquet(bonus):
    pq.write_table(pa.table({"bonus": [bonus]}), "game/bonus.parquet")


def write_database(bonus=20):
    with closing(sqlite3.connect("game/a.db")) as database:
        database.execute(f"pragma user_version = {bonus}")


def edit(name="game/bonus.txt", text=20):
    return lambda: write(name, text)


def loaded(expression):
    return {"at_import": f"BONUS = {expression}", "at_start": "BONUS"}


FOLDER = "sum(int(file.read_text()) for file in (HERE / 'cards').glob('*.txt'))"
WAYS = {
    "in start": ({"at_start": READ}, edit()),
    "in a move": ({"in_move": READ}, edit()),
    "cached": ({"at_import": f"bonus = functools.cache(lambda: {READ})", "at_start": "bonus()"}, edit()),
    "r+": (loaded("int(open(HERE / 'bonus.txt', 'r+').read())"), edit()),
    "saved back": (loaded(f"{READ}; (HERE / 'bonus.txt').write_text(str(BONUS))"), edit(text="20\n")),
    "in a database": (
        loaded("sqlite3.connect(HERE / 'a.db').execute('pragma user_version').fetchone()[0]"),
        write_database,
    ),
    "by descriptor": (loaded("int(os.read(os.open(HERE / 'bonus.txt', os.O_RDONLY), 9))"), edit()),
    "beside the folder": ({"at_start": "int((HERE / '../data/x.txt').read_text())"}, edit("data/x.txt")),
    "listed": (loaded(FOLDER), edit("game/cards/more.txt")),
    "listed in start": ({"at_start": FOLDER}, edit("game/cards/more.txt")),
    "only counted": (loaded("20 * (len(os.listdir(HERE / 'cards')) - 1)"), edit("game/cards/more.txt")),
    "listed beside the code": (loaded("sum(int(one.read_text()) for one in HERE.glob('*.add'))"), edit("game/a.add")),
    "swapped": (
        loaded(f"{READ} + 0 * int((HERE / 'other.txt').read_text())"),
        lambda: (write("game/bonus.txt", 20), write("game/other.txt", 0)),
    ),
    "on sys.path": (
        {"at_import": "sys.path.insert(0, str(HERE / 'lib')); from rule import BONUS", "at_start": "BONUS"},
        edit("game/lib/rule.py", "BONUS = 20"),
    ),
    "by a computed name": ({"at_start": "__import__('late').BONUS"}, edit("game/late.py", "BONUS = 20")),
    "native, at import": (loaded(NATIVE), lambda: write_parquet(20)),
    "native, in start": ({"at_start": NATIVE}, lambda: write_parquet(20)),
}


def make(**parts):
    write("game/bonus.py", GAME.format(**{"at_import": "", "at_start": 0, "in_move": 0} | parts))
    for name in ("game/bonus.txt", "game/cards/base.txt", "data/x.txt"):
        write(name, 0)
    for name in ("game/lib/rule.py", "game/late.py"):
        write(name, "BONUS = 0")
    write("game/other.txt", 20)
    write_parquet(0)
    write_database(0)


def first_seat(games=40, **options):
    table = boardlab.sweep("game/bonus.py:Bonus", set={"all": "random"}, games=games, **{"jobs": 1} | options)
    return table["win_rate"][0]


def contents():
    return {file.name: file.read_bytes() for file in Path("run").iterdir()}


@pytest.mark.parametrize("way", WAYS)
def test_a_run_goes_on_while_the_data_is_the_same_and_not_after_an_edit(way):
    parts, change = WAYS[way]
    make(**parts)
    first_seat(20, out="run")
    assert 0.2 < first_seat(out="run") == first_seat() < 0.8
    change()
    before = contents()
    for games in (40, 80):
        with pytest.raises(boardlab.BadInput, match="--overwrite"):
            first_seat(games, out="run")
    assert contents() == before
    assert first_seat() == first_seat(80, out="run", overwrite=True) == 1


@pytest.mark.parametrize("way", ["cached", "on sys.path", "by a computed name", "native, in start"])
def test_workers_see_the_edit_too(way):
    parts, change = WAYS[way]
    make(**parts)
    assert first_seat(out="run", jobs=2) < 0.8
    change()
    with pytest.raises(boardlab.BadInput, match="--overwrite"):
        first_seat(80, out="run", jobs=2)
    assert first_seat(jobs=2) == 1


@pytest.mark.parametrize("way", [way for way in WAYS if "native" not in way and "beside the code" not in way])
def test_the_hashes_alone_name_the_file(way, monkeypatch):
    """They catch an edit that changes too few games to show in a sample."""
    monkeypatch.setattr(saved_games.SavedGames, "check", lambda *_: None)
    parts, change = WAYS[way]
    make(**parts)
    first_seat(2, out="run")
    change()
    with pytest.raises(boardlab.BadInput, match=r"from before (game|data)/\S+ changed"):
        first_seat(out="run")


@pytest.mark.filterwarnings("error::boardlab.StudyWarning")
@pytest.mark.parametrize("way", ["in start", "listed", "listed beside the code", "on sys.path", "native, in start"])
def test_a_replay_of_the_folder_warns(way):
    parts, change = WAYS[way]
    make(**parts)
    first_seat(5, out="run")
    boardlab.replay("run", index=3)
    change()
    with pytest.warns(
        boardlab.StudyWarning, match=r"has changed since the run|did not in the run|now comes out otherwise"
    ):
        boardlab.replay("run", index=3)


@pytest.mark.parametrize("way", ["on sys.path", "native, in start"])
def test_overwrite_keeps_no_old_game_of_an_unfinished_run(way, played, monkeypatch):
    parts, change = WAYS[way]
    make(**parts)
    monkeypatch.setattr("boardlab.experiments.workers.orders._ANSWER_AFTER", -1)
    played.stop_after = 20
    with pytest.raises(KeyboardInterrupt):
        first_seat(out="run", block_size=10)
    assert boardlab.load_run("run").games_saved == 20
    change()
    assert first_seat(out="run", overwrite=True) == 1


def test_files_that_the_code_writes_and_files_beside_it_do_not_count():
    cache = "(HERE / 'cards/table.json').exists() or (HERE / 'cards/table.json').write_text('0')"
    reads = (
        "json.loads((HERE / 'cards/table.json').read_text()) + 0 * len(os.listdir(HERE) + os.listdir(HERE / 'cards'))"
    )
    make(at_import=f"{cache}\nBONUS = {reads}", at_start="BONUS + 0 * open(HERE / 'log.txt', 'a').write('x')")
    first_seat(20, out="run")
    write("game/notes.txt", "new")
    assert first_seat(out="run") == first_seat()
    assert json.loads(Path("run/manifest.json").read_text())["files"].keys() == {"../game/bonus.py"}


def test_a_file_that_play_reads_may_not_change_during_the_run():
    make(at_start=READ)
    with pytest.raises(boardlab.RunFailed, match=r"bonus\.txt: has changed during the run"):
        first_seat(10**6, progress=lambda event: event.games_done and write("game/bonus.txt", 20))


def test_an_edit_that_no_hash_sees_is_noticed_at_the_end_of_a_long_run(monkeypatch):
    monkeypatch.setattr(tally_cache, "LONG_SECONDS", 0)
    make(at_start=NATIVE)
    with pytest.warns(boardlab.StudyWarning, match="may blend two games"):
        first_seat(progress=lambda event: event.games_done and write_parquet(20))


def test_the_check_plays_more_games_only_while_they_are_cheap(played, monkeypatch):
    make()
    first_seat(300, out="run")
    for seconds, games in ((1_000, 256), (0, 1)):
        monkeypatch.setattr(saved_games, "_SECONDS", seconds)
        played.clear()
        first_seat(300, out="run")
        assert played.take() == games


def test_a_file_is_found_whatever_its_unicode_form():
    make()
    Path("game").rename("Spiel-u\N{COMBINING DIAERESIS}")
    write(
        "Pru\N{COMBINING DIAERESIS}fung.toml", 'game = "Spiel-\N{LATIN SMALL LETTER U WITH DIAERESIS}/bonus.py:Bonus"'
    )
    assert len(boardlab.sweep("Pr\N{LATIN SMALL LETTER U WITH DIAERESIS}fung", games=2, jobs=1)) == 2
