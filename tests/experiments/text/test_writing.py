"""A write that fails leaves what was there, and a locked file costs no run."""

import os
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pytest
from known import ORACLE

import boardlab

pytestmark = pytest.mark.usefixtures("folder")


@contextmanager
def files_of_at_most(size):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_failed_report_leaves_the_good_one(no_chart, monkeypatch):
    monkeypatch.setattr("boardlab.experiments.reports.page._pictures", lambda _: [("wide", ""), ("narrow", "")])
    boardlab.sweep(ORACLE, games=10, jobs=1, out="run")
    good, names = boardlab.report("run").read_bytes(), {*Path("run").iterdir()}
    with pytest.raises(boardlab.RunFailed, match="is left as it was"), files_of_at_most(500):
        boardlab.report("run")
    assert (Path("run/report.html").read_bytes(), {*Path("run").iterdir()}) == (good, names)


def test_a_failed_new_leaves_nothing_and_says_why(folder):
    boardlab.list("greenville")
    with pytest.raises(boardlab.BadInput, match="too large"), files_of_at_most(500):
        boardlab.new("cards", deck=True)
    assert list(folder.iterdir()) == []
    assert boardlab.new("cards", deck=True).stat().st_size > 500


def test_a_link_and_a_files_mode_are_kept(no_chart):
    Path("real.md").touch(0o640)
    Path("link.md").symlink_to("real.md")
    boardlab.check(ORACLE | {"band": [{"low": 0.1}]}, games=100, jobs=1, summary="link.md")
    assert ("passes" in Path("real.md").read_text(), Path("real.md").stat().st_mode & 0o777) == (True, 0o640)


def test_a_full_standard_output_is_one_message():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, "-m", "boardlab", "--version"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n"), b"no space left" in done.stderr) == (1, 1, True)


def test_a_locked_table_does_not_unfinish_the_run(no_chart, monkeypatch):
    def locked(change, at):
        def refusing(*paths, **options):
            if Path(paths[at]).absolute() == Path("run/results.csv").absolute():
                raise PermissionError(13, "The file is in use")
            return change(*paths, **options)

        return refusing

    boardlab.sweep(ORACLE, games=10, jobs=1, out="run")
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", locked(os.replace, 1))
        patch.setattr(os, "unlink", locked(os.unlink, 0))
        with pytest.warns(boardlab.StudyWarning, match=r"results\.csv: .* still shows an earlier run"):
            boardlab.sweep(ORACLE, games=20, jobs=1, out="run")
    assert (boardlab.load_run("run").results["games"][0], Path("run/unfinished.json").exists()) == (20, False)
    fresh = Path("run/results.boardlab-new.csv").read_text()
    boardlab.sweep(ORACLE, games=20, jobs=1, out="run")
    assert [file.read_text() for file in Path("run").glob("*.csv")] == [fresh]


def test_a_blank_log_as_a_workbook_can_be_filled_in():
    book = openpyxl.load_workbook(path := boardlab.new("log.xlsx", log=True))
    for number in range(1, 9):
        book.active.append([1, number, 4, 2 + number % 3])
    book.save(path)
    assert boardlab.calibrate(path, agent="noisy-oracle", games=10, jobs=1)["rounds"][0] == 8
