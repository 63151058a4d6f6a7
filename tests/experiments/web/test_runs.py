"""Keeping and sending, in a real browser: stops, kills and restarts lose nothing."""

import io
import threading

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect
from visiting import COINS, choose, downloaded, field, press, rates, report, shows

import boardlab
from boardlab.experiments.benchmarks.browser import Server

pytestmark = pytest.mark.slow
GAMES = 5_000_000


def saved_after_more_than(page, run, games):
    for _ in range(1800):
        if (run / "unfinished.json").exists() and (saved := boardlab.load_run(run).games_saved) > games:
            return saved
        page.wait_for_timeout(100)
    raise AssertionError("The run saves no games.")


def test_a_run_survives_a_stop_a_killed_job_and_a_killed_server(own_server):
    visit, run = own_server, own_server.folder / "runs/long"
    source = visit.study("big", text=f"games = {GAMES}\n[sweep]\nplayers = [3, 4]")
    page = visit.open(game=source)
    field(page, "cards_to_win").fill("5")
    shows(page, "proposed")
    field(page, "Name of the proposal").fill("long")
    press(page, "Save and make a report")
    saved = saved_after_more_than(page, run, 0)
    press(page, "Stop")
    shows(page, "This run is unfinished")
    press(page, "Go on")
    saved = saved_after_more_than(page, run, boardlab.load_run(run).games_saved)
    for process in visit.job_processes():
        process.kill()
    shows(page, "The job's process ended unexpectedly")
    press(page, "Go on")
    saved = saved_after_more_than(page, run, saved)

    family = psutil.Process(visit.server.process.pid).children(recursive=True)
    visit.server.process.kill()
    psutil.wait_procs(family, timeout=30)
    assert [one for one in family if one.is_running() and one.status() != psutil.STATUS_ZOMBIE] == []
    visit.server.close()
    visit.server = Server(visit.folder, visit.server.port)
    assert boardlab.load_run(run).games_saved >= saved
    page = visit.open("/runs")
    expect(page.get_by_role("row").filter(has_text="runs/long")).to_contain_text("unfinished")
    page.get_by_role("link", name="runs/long").click()
    press(page, "Go on")
    report(page)
    whole = boardlab.compare(visit.folder / "long.toml")
    assert pd.read_csv(io.StringIO(downloaded(page, "Download results.csv")))["win_rate"].tolist() == pytest.approx(
        whole["win_rate"].tolist(), abs=1e-12
    )
    expect(field(visit.open(game=source), "cards_to_win")).to_have_value("5")


def test_a_run_of_the_command_line_is_listed_and_goes_on(visit):
    stop, options = (
        threading.Event(),
        {"vary": {"cards_to_win": [3, 4]}, "baseline": {"cards_to_win": 4}, "games": 300_000},
    )
    with pytest.raises(boardlab.Stopped):
        boardlab.compare(
            {"game": "greenville"},
            **options,
            out=visit.folder / "earlier/begun",
            stop=stop,
            progress=lambda event: event.games_done and stop.set(),
        )
    page = visit.open("/runs")
    page.get_by_role("link", name="earlier/begun").click()
    press(page, "Go on")
    assert "cards_to_win=3" in report(page)
    assert boardlab.load_run(visit.folder / "earlier/begun").results["games"].tolist() == [300_000] * 2


def test_a_proposal_its_report_and_its_bands_are_downloaded(visit, tmp_path):
    page = visit.open(game=visit.study("sent", text="games = 2000\n[sweep]\nplayers = [3]"))
    field(page, "cards_to_win").fill("3")
    shows(page, "What was changed")
    field(page, "Name of the proposal").fill("sent")
    press(page, "Save and make a report")
    shows(page, 'There is a study or a run "sent" already.')
    field(page, "Name of the proposal").fill("three cards")
    press(page, "Save and make a report")
    report(page)
    page.get_by_text("Give the report a title").click()
    field(page, "Title").fill("Second edition")
    press(page, "Write the report anew")
    expect(page.frame_locator("iframe").get_by_role("heading", level=1)).to_have_text("Second edition")
    assert "<h1>Second edition</h1>" in downloaded(page, "Download the report")
    page.get_by_text("Guard these win rates").click()
    press(page, "Make bands")
    (tmp_path / "bands.toml").write_text(downloaded(page, "Download the bands"))
    shows(page, "boardlab check ../../three-cards-bands.toml --update")
    assert boardlab.check(tmp_path / "bands.toml", strict=True)["verdict"].tolist() == ["pass"] * 2
    opened = visit.open(game="three-cards.toml")
    expect(field(opened, "cards_to_win")).to_have_value("3")
    assert len(rates(opened)) == 2


def test_two_runs_are_compared_and_put_on_one_page(visit):
    for name, variant in (("plain", "standard"), ("easier", "easy")):
        boardlab.sweep({"game": "greenville"}, set={"variant": variant}, games=2000, out=visit.folder / "runs" / name)
    (visit.folder / "runs/torn").mkdir()
    (visit.folder / "runs/torn/manifest.json").write_text("{")
    page = visit.open("/runs")
    expect(page.get_by_role("row").filter(has_text="runs/torn")).to_contain_text("cannot be read")
    choose(page, "Runs, in their order", "runs/plain", "runs/easier")
    press(page, "Make the report")
    assert "The run easier." in report(page)
    choose(page, "Before", "runs/plain")
    choose(page, "After", "runs/easier")
    press(page, "Compare")
    shows(page, "Finished.")
    assert "variant from standard to easy" in report(page)
    shows(visit.open("/run", run="runs/torn"), "is damaged")


def test_a_run_does_not_go_on_unasked_after_its_game_has_changed(visit):
    page = visit.open(game=visit.coins("edited", "games = 1_000_000_000"))
    field(page, "Name of the proposal").fill("before")
    press(page, "Save and make a report")
    saved_after_more_than(page, visit.folder / "runs/before", 0)
    press(page, "Stop")
    shows(page, "This run is unfinished")
    (visit.folder / "coins.py").write_text(COINS.replace("0.5", "0.6"))
    press(page, "Go on")
    shows(page, "from before coins.py changed")
    assert boardlab.load_run(visit.folder / "runs/before").games_saved
    press(page, "Start it anew, without its saved games")
    shows(page, "Playing:")
    press(page, "Stop")
