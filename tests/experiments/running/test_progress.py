"""A program that follows a run, and stops it."""

import io
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest
from known import ORACLE
from mishaps import STUDY, until, write_study
from toys import Dice

import boardlab
from boardlab.experiments.running.time_left import TimeLeft
from boardlab.experiments.study.open_plan import open_plan
from boardlab.experiments.workers import orders

pytestmark = pytest.mark.usefixtures("folder", "no_chart")
PLAYERS = {"players": [3, 4]}
BANDS = ORACLE | {"band": [{"low": 0.1}]}
COMMANDS = {
    "sweep": lambda **options: boardlab.sweep(ORACLE, precision=0.02, **options),
    "compare": lambda **options: boardlab.compare(ORACLE, baseline={"cards_to_win": 3}, games=500, **options),
    "impact": lambda **options: boardlab.impact({"game": Dice}, games=50, **options),
    "tune": lambda **options: boardlab.tune(ORACLE, target=0.5, solve="guesser.skill", games=500, **options),
    "check": lambda **options: boardlab.check(BANDS, games=500, **options),
    "cards": lambda **options: boardlab.cards(games=500, **options),
    "calibrate": lambda **options: boardlab.calibrate("sample", agent="noisy-oracle", games=100, **options),
}


def stopping_at(games):
    """The options that stop a run once it has that many games, and the events until then."""
    stop, events = threading.Event(), []

    def listen(event):
        events.append(event)
        if event.games_done >= games:
            stop.set()

    return {"progress": listen, "stop": stop}, events


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_reports_its_games_and_prints_nothing(name, played, capsys):
    events = []
    COMMANDS[name](jobs=1, progress=events.append, out="run")
    done = [event.games_done for event in events]
    assert (done[0], done) == (0, sorted(done))
    assert (events[-1].stage, done[-1], events[-1].games_planned) == ("playing", *[played.take()] * 2)
    assert events[-1].table["win_rate"].between(0, 1).all()
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    "run",
    [
        *COMMANDS.values(),
        lambda **options: boardlab.exact(ORACLE, **options),
        lambda **options: boardlab.verify(Dice, **options),
        lambda **options: boardlab.replay(ORACLE, first="win", **options),
    ],
)
def test_every_command_can_be_stopped(run):
    (stop := threading.Event()).set()
    with pytest.raises(boardlab.Stopped):
        run(stop=stop)


def test_each_event_keeps_the_table_of_its_moment(monkeypatch):
    monkeypatch.setattr(orders, "_ANSWER_AFTER", -1)
    events, vary = [], PLAYERS | {"cards_to_win": [4, "default"]}  # so each game serves two cells
    with pytest.warns(boardlab.StudyWarning):
        table = boardlab.sweep(ORACLE, vary=vary, games=900, block_size=300, jobs=1, progress=events.append)
    playing = [event for event in events if event.stage == "playing"]
    assert all(event.table["games"].sum() == 2 * event.games_done for event in playing)
    assert {tuple(event.table["games"]) for event in playing} >= {(), (300,) * 4, (600,) * 4}
    pd.testing.assert_frame_equal(events[-1].table, table)


def test_the_table_has_a_row_for_each_seat_and_names_what_a_command_changed():
    events = []
    boardlab.compare({"game": Dice}, baseline={"edge": 5}, games=20, jobs=1, progress=events.append)
    table = events[-1].table.set_index(["changes", "seat"])
    assert table["win_rate"]["edge=5"].tolist() == [1, 0]
    assert table["win_rate"][""].sum() == pytest.approx(1)


@pytest.mark.parametrize("jobs", [pytest.param(1, marks=pytest.mark.slow), 2])
def test_a_billion_games_are_stopped_and_the_same_call_goes_on(jobs):
    def sweep(games=10**9, **options):
        return boardlab.sweep(ORACLE, vary=PLAYERS, games=games, jobs=jobs, block_size=5_000, **options)

    saved = 0
    for _ in range(2):
        options, events = stopping_at(saved + 1)
        with pytest.raises(boardlab.Stopped, match=r"games are saved in run\. The same command goes on") as stopped:
            sweep(out="run", **options)
        assert (events[0].games_done, bool(events[0].message), "win_rate" in events[0].table) == (
            saved,
            bool(saved),
            True,
        )
        saved = stopped.value.games_saved
        assert saved == events[-1].games_done == boardlab.load_run("run").games_saved
    assert sweep(saved + 1, out="run").equals(sweep(saved + 1))


def test_a_stop_reaches_a_run_in_a_thread_whose_agent_hangs_in_native_code(folder):
    write_study(folder)
    stop = threading.Event()
    threading.Thread(target=lambda: (until((folder / "hanging").exists), stop.set())).start()
    with pytest.raises(boardlab.Stopped, match="Nothing is kept"):
        boardlab.sweep(STUDY, set={"guesser.how": "spin", "guesser.once": "hanging"}, jobs=1, timeout=0, stop=stop)


def test_a_listener_that_raises_ends_the_run_with_its_own_error_and_loses_no_games():
    def listen(event):
        if event.games_done:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        boardlab.sweep(ORACLE, games=10**9, jobs=1, block_size=100, progress=listen, out="run")
    assert boardlab.load_run("run").games_saved > 0


def test_what_is_no_event_and_what_is_no_option():
    for options in ({"stop": True}, {"stop": threading.Event}, {"progress": "yes"}):
        with pytest.raises(boardlab.BadInput, match=r"is no (event|function)"):
            boardlab.sweep(ORACLE, **options)
    with pytest.raises(TypeError, match="'job'"):
        boardlab.sweep(ORACLE, job=1)


def test_the_time_left_goes_by_each_cells_own_speed():
    quick, slow = (cell.match for cell in open_plan(ORACLE, vary=PLAYERS).cells)
    left = TimeLeft()
    for match in (quick, slow):
        left.plan(match, 1_000)
    left.note(quick, 900, 0.9)
    assert left.seconds(1) is None
    left.note(slow, 10, 1)
    assert (left.seconds(1), left.seconds(2)) == pytest.approx((0.1 + 99, 99.1 / 2))


def test_many_cells_of_the_same_code_stand_for_those_that_are_not_begun():
    matches = [cell.match for cell in open_plan(ORACLE, vary={"guesser.skill": [n / 20 for n in range(20)]}).cells]
    left = TimeLeft()
    for match in matches:
        left.plan(match, 100)
    for match in matches[:10]:
        left.note(match, 100, 2)
    assert left.seconds(1) == pytest.approx(20)


def test_a_slow_cell_is_timed_before_a_quick_one_is_finished(monkeypatch):
    """On a clock that only the games move: 1 ms a game with one edge, and 100 ms with the other."""
    now, play, events = [0.0], orders.blocks.tally_block, []

    def on_a_clock(number, match, games, *rest):
        now[0] += len(games) * (0.1 if number else 0.001)
        return play(number, match, games, *rest)

    monkeypatch.setattr(orders.time, "perf_counter", lambda: now[0])
    monkeypatch.setattr(orders.blocks, "tally_block", on_a_clock)
    boardlab.sweep(
        {"game": Dice}, vary={"edge": [7, 8]}, games=400, jobs=1, progress=lambda e: events.append((e, *now))
    )
    estimates = [(event.seconds_left, now[0] - at) for event, at in events if event.seconds_left is not None]
    assert estimates[0][1] > 35
    assert [said for said, _ in estimates] == pytest.approx([true for _, true in estimates], abs=0.01)


def test_a_terminal_gets_a_bar_and_its_stream_back(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    boardlab.sweep(ORACLE, games=1_234, jobs=1)
    assert ("Playing 1,234 games" in screen.getvalue(), sys.stderr) == (True, screen)


CHATTY = """\
import threading
from boardlab.agents.turn import RandomPlayer
class Chatty(RandomPlayer):
    def act(self, view, rng):
        print("thinking")
        if view.turn == 0:
            threading.current_thread().inside.set()
            threading.current_thread().leave.wait(60)
        return super().act(view, rng)
"""


def test_overlapping_replays_divert_only_their_own_prints_and_give_standard_output_back(capsys):
    Path("chatty.py").write_text(CHATTY)
    options, before = {"set": {"all": "chatty.py:Chatty"}}, sys.stdout
    threads = [threading.Thread(None, boardlab.replay, name, [{"game": Dice}], options) for name in "ab"]
    for thread in threads:
        thread.inside, thread.leave = threading.Event(), threading.Event()
        thread.start()
        assert thread.inside.wait(60)
    print("a result")
    for thread in threads:  # the first to come leaves first
        thread.leave.set()
        thread.join()
    assert sys.stdout is before
    assert capsys.readouterr() == ("a result\n", "thinking\n" * 4)
