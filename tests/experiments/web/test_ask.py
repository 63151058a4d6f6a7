"""Ask, in a real browser: each question gives an ordinary run folder, and the command that repeats it."""

import io
import os
import shlex

import pandas as pd
import pytest
from playwright.sync_api import expect
from visiting import choose, downloaded, field, press, report, shows

import boardlab

pytestmark = pytest.mark.slow
QUICK_LEARNERS = 'games = 200\n[agents]\nall = { kind = "learned", training = 300 }'


def asked(visit, page, command):
    """Ask, repeat the shown command in this process, and return the report's text."""
    press(page, "Ask")
    text = report(page)
    there, words = map(shlex.split, page.locator("pre.command").inner_text().splitlines())
    os.chdir(visit.folder / there[1])
    code, out, err = command(*words[1:], "--format", "csv")
    assert code == 0, err
    shown = pd.read_csv(io.StringIO(downloaded(page, "Download results.csv")))
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(out)), shown)
    assert boardlab.load_run(".").command == words[1]
    return text


def test_the_worth_of_tiles(visit, command):
    page = visit.open("/ask", game=visit.study("tiles"))
    choose(page, "Only these", "duck", "simon")
    text = asked(visit, page, command)
    assert "duck" in text
    assert "gnome" not in text.partition("How to repeat")[0]
    page.reload()
    assert report(page) == text


def test_tuning_writes_a_study_that_opens_as_a_proposal(visit, command):
    page = visit.open("/ask", game=visit.study("tuning"), question="tune")
    field(page, "Target").fill("sixty")
    press(page, "Ask")
    expect(page.locator(".entry").filter(has_text="Setting to search")).to_contain_text("This is empty.")
    choose(page, "Setting to search", "cards_to_win")
    field(page, "Values to try").fill("3, 4, 40")
    press(page, "Ask")
    expect(page.locator(".entry").filter(has=field(page, "Target")).get_by_role("alert")).to_contain_text("sixty")
    field(page, "Target").fill("90%")
    press(page, "Ask")
    expect(page.locator(".entry").filter(has_text="Values to try")).to_contain_text("40 is out of range")
    field(page, "Values to try").fill("3, 4, 5")
    asked(visit, page, command)
    page.get_by_role("link", name="under Explore").last.click()
    shows(page, "cards_to_win from 4 to 3")


def test_a_tournament(visit, command):
    page = visit.open("/ask", game=visit.coins("match"), question="tournament")
    assert "greedy" in asked(visit, page, command)
    shows(visit.open("/ask", game="greenville", question="tournament"), "all win or lose together")


def test_a_diagnosis_and_the_replay_of_a_finding(visit, command):
    page = visit.open("/ask", game=visit.coins("health", QUICK_LEARNERS), question="diagnose")
    field(page, "Games for each figure").fill("100")
    assert "What is wrong with the game?" in asked(visit, page, command)
    [run] = visit.folder.glob("runs/coins-diagnose")
    page.get_by_role("link", name="Replay its games").click()
    choose(page, "Which game", "The one that shows a finding")
    field(page, "Number").fill("99")
    press(page, "Show the game")
    shows(page, "has no replay for it")
    field(page, "Number").fill(str(boardlab.load_run(run).tables["replays"]["finding"][0]))
    press(page, "Show the game")
    shows(page, "step 1 of")


def test_a_price(visit, command):
    page = visit.open("/ask", game=visit.coins("cost", QUICK_LEARNERS), question="price")
    field(page, "Card or action").fill("tow")
    choose(page, "Number to vary", "bonus")
    field(page, "Lowest and highest value").fill("0, 1")
    field(page, "Games for each figure").fill("100")
    press(page, "Ask")
    expect(page.locator(".entry").filter(has_text="Card or action")).to_contain_text('Did you mean "two"?')
    field(page, "Card or action").fill("two")
    assert "two" in asked(visit, page, command)


def test_a_fit_to_the_sample_log(visit, command):
    page = visit.open("/ask", game=visit.study("fit", text="games = 500\n[sweep]\nplayers = [4]"), question="calibrate")
    assert "simulated" in asked(visit, page, command)
    assert "[fitted]" in downloaded(page, "Download the study")
    page.get_by_role("link", name="under Explore").last.click()
    shows(page, "sample.csv")
