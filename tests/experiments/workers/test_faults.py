"""Agents that raise, hang or take their worker with them."""

import signal
import time

import pytest
import toys
from mishaps import STUDY, write_study

import boardlab
from boardlab.agents.greenville import RandomGuesser
from boardlab.experiments.running import bisect_failure
from boardlab.experiments.running.block_queue import unplayed
from boardlab.experiments.study.open_plan import open_plan
from boardlab.experiments.workers import orders, process, serialization
from boardlab.experiments.workers.blocks import Block
from boardlab.experiments.workers.compiling import watching_compiler
from boardlab.experiments.workers.watchdog import Stalled, time_limit
from boardlab.sim import heartbeat

pytestmark = pytest.mark.usefixtures("no_chart")


@pytest.fixture(autouse=True)
def _study(folder):
    write_study(folder)


def sweep(how="", game=0, once="", **options):
    mishap = {"guesser.how": how, "guesser.game": game, "guesser.once": once}
    return boardlab.sweep(STUDY, set=mishap, **{"vary": {"players": [4]}, "games": 2_000, "jobs": 2} | options)


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_exception_names_the_cell_the_game_and_the_users_line_and_keeps_what_is_finished(command, jobs):
    words = "sweep", "s.toml", "--vary=guesser.game=-1,1234", "--set=guesser.how=divide", "--games=2000", "--out=run"
    code, out, err = command(*words, f"--jobs={jobs}", "--block-size=2000")
    assert (code, out) == (1, "")
    assert "mishap.py:Mishap raised an exception in game 1234 of the cell guesser.game=1234:" in err
    assert ", in divide\n    return 1 // 0" in err
    assert "seat.py" not in err
    assert err.endswith("--index 1234\n")
    assert f"{boardlab.load_run('run').games_saved:,} games are saved in run" in err
    assert boardlab.load_run("run").games_saved >= 2_000


def test_a_fault_that_no_game_alone_shows_names_the_block():
    class Crowded(RandomGuesser):
        def guess(self, view, rng):
            raise MemoryError if len(view) > 1 else IndexError

    with pytest.raises(boardlab.RunFailed, match=r"(?s)in the games 0 to 49:.*MemoryError"):
        boardlab.sweep(STUDY, set={"guesser": Crowded}, games=50, jobs=1, block_size=50)


def test_a_worker_that_dies_is_replaced():
    with pytest.warns(boardlab.StudyWarning, match="A worker was lost: it was ended by SIGKILL"):
        table = sweep("die", 1_500, once="died")
    assert table.equals(sweep(jobs=1))


@pytest.mark.slow
def test_a_block_that_keeps_killing_its_worker_ends_the_run():
    message = r"(?s)died each time that it played game 0 of the cell players=4: it was ended by SIGSEGV.*, in crash"
    with pytest.warns(boardlab.StudyWarning), pytest.raises(boardlab.RunFailed, match=message):
        sweep("crash")


def test_a_hang_ends_the_run_with_the_place_at_which_it_stood():
    message = r"(?s)Mishap took more than 0.5 seconds over one move in game 2 of the cell players=4.*time.sleep\(1000\)"
    with pytest.raises(boardlab.RunFailed, match=message):
        sweep("sleep", 2, games=8, timeout=0.5)


@pytest.mark.slow
def test_a_hang_that_python_cannot_interrupt_ends_it_too():
    with pytest.raises(boardlab.RunFailed, match=r"(?s)more than 0.5 seconds over one move in game 0.*, in spin"):
        sweep("spin", games=1, timeout=0.5, jobs=1)


def test_the_default_limit_holds_in_this_process_and_for_a_games_own_code(monkeypatch):
    class Endless(toys.Nim):
        def play(self, action, rng):
            while True:
                pass

    monkeypatch.setattr("boardlab.experiments.workers.options.DEFAULT_TIMEOUT", 0.3)
    with pytest.raises(boardlab.RunFailed, match=r"(?s)more than 0.3 seconds over one move in game 0.*, in play"):
        boardlab.sweep({"game": Endless}, set={"all": "random"}, jobs=1)


@pytest.mark.parametrize(
    ("how", "place"), [("sleep", ".*, in sleep"), pytest.param("spin", "", marks=pytest.mark.slow)]
)
def test_the_default_limit_holds_on_a_system_without_user_signals(how, place, folder, monkeypatch):
    """As on Windows. The agent's file takes the signal away in the worker, which is not kept for other tests."""
    with (folder / "mishap.py").open("a") as agent:
        agent.write("vars(signal).pop('SIGUSR2', None)\n")
    monkeypatch.delattr(signal, "SIGUSR2")
    monkeypatch.setattr("boardlab.experiments.workers.options.DEFAULT_TIMEOUT", 0.5)
    for module in (process, bisect_failure):
        monkeypatch.setattr(module, "DUMP", None)
    with pytest.raises(boardlab.RunFailed, match=f"(?s)more than 0.5 seconds over one move in game 0{place}"):
        sweep(how, games=1, jobs=1)
    process.end_idle_workers()


def test_the_limit_is_for_one_move_and_not_for_many():
    def moves(count, seconds):
        with watching_compiler() as compiler, time_limit(0.5, compiler):
            for _ in range(count):
                heartbeat.mark("guesser")
                time.sleep(seconds)

    moves(40, 0.02)
    with pytest.raises(Stalled):
        moves(1, 60)


@pytest.mark.parametrize(("fixed", "each", "largest"), [(0, 0.01, 1_000), (0, 1e-6, 99_750), (8, 0, 78_750)])
def test_a_slow_block_is_cut_so_that_it_is_saved_often_unless_that_saves_no_time(monkeypatch, fixed, each, largest):
    now, sizes = [0.0], []

    def on_a_clock(number, match, games, seed, records):
        now[0] += fixed + each * len(games)
        sizes.append(len(games))
        return orders.Played(number, games, None)

    monkeypatch.setattr(orders.time, "perf_counter", lambda: now[0])
    monkeypatch.setattr(orders.blocks, "tally_block", on_a_clock)
    monkeypatch.setattr(orders, "_PACES", {})
    monkeypatch.setattr("boardlab.sim.greenville.game.Greenville.block_size", lambda *_: 100_000)
    left = [Block(0, open_plan(STUDY).cells[0].match, range(100_000))]
    while left:
        left = unplayed(left, orders.Order(tuple(left), 1, timeout=0).carry_out().played)
    assert sum(sizes) == 100_000
    assert largest * 0.9 <= max(sizes) <= largest * 1.5


def test_a_worker_with_other_code_is_refused(monkeypatch):
    monkeypatch.setattr(serialization, "version_stamp", lambda: "boardlab 0.0")
    with pytest.raises(boardlab.RunFailed, match=r"this program boardlab 0\.0: the installed code has changed"):
        sweep()


def test_the_search_for_the_game_is_given_up_in_time(monkeypatch):
    monkeypatch.setattr(bisect_failure, "_SECONDS", 0)
    with pytest.raises(boardlab.RunFailed, match="in the games 0 to 1999"):
        sweep("divide", 7, jobs=1, block_size=2_000)


@pytest.mark.parametrize("timeout", ["-1", "5s", "nan", "true"])
def test_a_bad_timeout(command, timeout):
    code, _, err = command("sweep", f"--timeout={timeout}")
    assert (code, "Give seconds as a number" in err) == (2, True)
