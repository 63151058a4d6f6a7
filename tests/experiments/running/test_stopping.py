"""Real processes and real signals."""

import os
import signal
import time
from random import Random

import psutil
import pytest
from mishaps import gone, start, until

import boardlab
from boardlab.experiments.storage.checkpoint import games_saved

WORDS = ["sweep", "--vary=players=3,4", "--set=variant=hard", "--set=objects=all", "--jobs=2", "--format=csv"]
LITTER = """
import signal
from boardlab import TurnGame


class Scrap:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)


class Litter(TurnGame):
    def start(self, rng):
        self.done = False
        if UNUSED:
            UNUSED.clear()

    def actions(self):
        return [0, 1]

    def play(self, action, rng):
        self.done = True

    def over(self):
        return self.done

    def scores(self):
        return [1, 0]


UNUSED = [Scrap()]
"""


@pytest.mark.slow
def test_a_run_refuses_a_second_process_and_goes_on_after_ctrl_c_sigterm_and_sigkill(command, folder, no_chart):
    saved = 0
    for number in (signal.SIGINT, signal.SIGKILL, signal.SIGTERM):
        process = start(*WORDS, "--games=1e9", "--block-size=5000", "--out=run", save_seconds=0.05)
        try:
            until(lambda saved=saved: games_saved(folder / "run/checkpoint.sqlite") > saved)
            workers = psutil.Process(process.pid).children()
            code, _, err = command(*WORDS, "--games=1e9", "--out=run", "--overwrite")
            assert (code, "is in use by another boardlab process" in err) == (2, True)
            (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
        until(lambda workers=workers: all(map(gone, workers)))
        saved = boardlab.load_run("run").games_saved
        assert (len(workers), out, "Traceback" in err) == (2, "", False)
        if number != signal.SIGKILL:
            assert process.returncode == 128 + number
            assert err.endswith(f"Stopped. {saved:,} games are saved in run. The same command goes on from there.\n")
    games = f"--games={saved + 20_001}"
    assert command(*WORDS, games, "--out=run")[1] == command(*WORDS, games)[1]


@pytest.mark.slow
@pytest.mark.parametrize(("number", "jobs"), [(signal.SIGINT, 1), (signal.SIGTERM, 1), (signal.SIGINT, 2)])
def test_a_signal_during_the_first_compilation_is_an_ordinary_stop(number, jobs, folder, monkeypatch):
    monkeypatch.setenv("BOARDLAB_CACHE", str(folder / "cache"))
    process = start("sweep", f"--jobs={jobs}")
    try:
        assert process.stderr.readline().startswith("Compiling")
        until(lambda: list((folder / "cache").rglob("*.nbi")))
        os.killpg(process.pid, number)
        out, err = process.communicate(timeout=60)
    finally:
        process.kill()
    assert (process.returncode, out, err.count("\n"), err[:8]) == (128 + number, "", 1, "Stopped.")


@pytest.mark.slow
def test_ctrl_c_that_lands_in_a_finalizer_still_stops_the_run(folder):
    (folder / "litter.py").write_text(LITTER)
    process = start("sweep", "litter.py:Litter", "--games=1e9", "--jobs=1")
    try:
        out, err = process.communicate(timeout=60)
    finally:
        process.kill()
    assert (process.returncode, out, "Exception ignored" in err, "Stopped." in err) == (130, "", False, True)


@pytest.mark.thorough
def test_twenty_runs_killed_at_random_moments_give_the_uninterrupted_files(folder):
    luck, words = Random(1), [*WORDS, "--games=2000000", "--records"]
    start(*WORDS, "--games=100").communicate()  # compiling would put most moments after a run's end
    began = time.monotonic()
    whole = start(*words, "--out=whole").communicate()[0]
    seconds, partly_saved = time.monotonic() - began, 0
    for run in range(20):
        process = start(*words, f"--out={run}", save_seconds=0.5)
        time.sleep(luck.uniform(0, seconds))
        process.kill()
        process.communicate()
        partly_saved += 0 < games_saved(folder / f"{run}/checkpoint.sqlite") < 4_000_000
        assert start(*words, f"--out={run}").communicate()[0] == whole
        for name in ("results.parquet", "tallies.parquet", "manifest.json"):
            assert (folder / str(run) / name).read_bytes() == (folder / "whole" / name).read_bytes()
        assert boardlab.load_run(str(run)).records().equals(boardlab.load_run("whole").records())
    print(f"{partly_saved} of 20 were killed with a part saved")
    assert partly_saved >= 5
