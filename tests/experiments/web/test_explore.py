"""Explore, in a real browser."""

import re

import pytest
from playwright.sync_api import expect
from visiting import choose, downloaded, field, press, rates, report, shows, tab_to

import boardlab

pytestmark = pytest.mark.slow
MARKUP = '<img src=x onerror="throw 1">{{7*7}}`${x}`'


def as_shown(table):
    return [[f"{one.win_rate:.1%}", f"{100 * one.ci_low:.1f}-{100 * one.ci_high:.1f}"] for one in table.itertuples()]


def test_a_change_is_drawn_beside_the_printed_game_with_the_figures_of_a_sweep(visit):
    page = visit.open()
    assert [row[:2] for row in rates(page)] == [[f"{count} players", "printed"] for count in (3, 4, 5, 6)]
    field(page, "paths").fill("[3,3,3]")
    shows(page, "What was changed: paths from [3,4,4] to [3,3,3].")
    swept = boardlab.sweep({"game": "greenville"}, vary={"players": [3, 4, 5, 6], "paths": [[3, 4, 4], [3, 3, 3]]})
    assert [row[2:4] for row in rates(page)] == as_shown(swept)
    expect(page.locator(".chart")).to_contain_text("proposed")
    shows(page, "The deck is a stand-in")
    field(page, "paths back to printed").click()
    expect(page.locator(".chart")).not_to_contain_text("proposed")
    expect(field(page, "paths")).to_have_value("[3,4,4]")


def test_an_error_stands_beside_its_field_and_takes_the_old_figures_away(visit):
    page = visit.open(game=visit.study("errors"))
    rates(page)
    for name, typed, said in [
        ("cards_to_win", "30", "30 is out of range"),
        ("paths", "[3,3", "bracket is not closed"),
        ("intent", "0,5", "decimal point"),
        ("model", "../outside", "lies outside the folder"),
        ("guesser.noise", "loud", "is not a number"),
    ]:
        field(page, name).fill(typed)
        expect(page.locator(".setting").filter(has=field(page, name)).get_by_role("alert")).to_contain_text(said)
        shows(page, f"Nothing was played. See the message at {name}.")
        expect(page.locator(".q-table")).to_have_count(0)
        press(page, "Save and make a report")
        shows(page, "These settings cannot be played.")
        field(page, f"{name} back to printed").click()
        rates(page)
    field(page, "Player counts").fill("3, 12")
    expect(page.locator(".sizes").get_by_role("alert")).to_contain_text("12 is out of range")


def test_rules_and_agents_can_be_swept_and_an_agent_brings_its_settings(visit):
    page = visit.open(game=visit.study("sweeps"))
    field(page, "Try several values of cards_to_win").click()
    shows(page, "Separate the values")
    field(page, "cards_to_win").fill("3, 5")
    choose(page, "guesser", "noisy-oracle")
    field(page, "guesser.skill").fill("0.3")
    expect(field(page, "guesser.noise")).to_have_count(0)
    shows(page, "What was changed: cards_to_win from 4 to 3 and to 5.")
    agents = {"guesser": "noisy-oracle", "guesser.skill": 0.3}
    swept = boardlab.sweep(
        {"game": "greenville"}, set=agents, vary={"players": [3, 4], "cards_to_win": [4, 3, 5]}, games=2000
    )
    shows(page, as_shown(swept)[-1][1])
    shown = rates(page)
    assert [row[1] for row in shown[:3]] == ["printed", "cards_to_win=3", "cards_to_win=5"]
    assert [[row[2].removesuffix(" (an agent peeks)"), row[3]] for row in shown] == as_shown(swept)
    assert all("peeks" in row[2] for row in shown)


def test_intervals_narrow_and_a_newer_change_cancels_the_older_run(visit):
    page = visit.open(game=visit.coins("long", "games = 1_000_000_000"))

    def width():
        low, high = page.locator(".q-table tbody td").nth(3).inner_text().split("-")
        return float(high) - float(low)

    first = width()
    for _ in range(600):
        if width() < first / 1.3:
            break
        page.wait_for_timeout(100)
    assert width() < first / 1.3
    field(page, "bonus").fill("9")
    shows(page, "proposed")
    press(page, "Stop")
    shows(page, "Stopped. The figures are from the games so far.")
    assert not list(visit.folder.glob(".workbench/explore-*/.boardlab-lock"))  # so the older run has ended too


def test_an_example_is_copied_into_the_folder_and_opens_with_its_sweep(visit):
    page = visit.open(game=visit.study("first"))
    choose(page, "Game", "pig (example)")
    expect(page.get_by_role("heading", name="Pig")).to_be_visible()
    expect(field(page, "goal")).to_have_value("20, 50, 100")
    assert (visit.folder / "examples/pig.py").is_file()


def test_a_game_in_the_folder_has_a_form_and_its_faults_leave_the_page_working(visit):
    visit.coins("unused")
    page = visit.open(game=visit.study("second"))
    choose(page, "Game", "coins.py:Coins (your game)")
    shows(page, "heads that seat 1 starts with")
    shows(page, "From 0 to 9.")
    assert [row[0] for row in rates(page)] == ["2 players, seat 1", "2 players, seat 2"]
    choose(page, "mood", "raise")
    expect(page.get_by_role("alert").filter(has_text="a bent coin")).to_contain_text("coins.py")
    choose(page, "mood", "crash")
    shows(page, "exited with code 3")
    choose(page, "mood", "hang")
    shows(page, "Playing:")
    field(page, "mood back to printed").click()
    assert len(rates(page)) == 2


def test_a_file_that_cannot_be_imported_or_hangs_says_so(visit):
    (visit.folder / "slip.py").write_text("from boardlab import TurnGame\nclass Slip(TurnGame):\n  def start(:\n")
    (visit.folder / "stuck.py").write_text("import time\ntime.sleep(999)\nclass Stuck(TurnGame): ...\n")
    shows(visit.open(game="slip.py:Slip"), "slip.py, line 3: SyntaxError")
    page = visit.open(game="stuck.py:Stuck")
    press(page, "Stop")
    shows(page, "You stopped it.")


def test_two_tabs_and_a_reload_share_the_changes(visit):
    source = visit.study("tabs")
    one, other = visit.open(game=source), visit.open(game=source)
    field(one, "cards_to_win").fill("3")
    expect(field(other, "cards_to_win")).to_have_value("3")
    choose(other, "variant", "easy")
    shows(one, "variant from standard to easy")
    one.reload()
    expect(field(one, "cards_to_win")).to_have_value("3")
    assert rates(one) == rates(other)
    press(one, "All rules back to printed")
    expect(field(other, "cards_to_win")).to_have_value("4")


def test_names_stay_text(visit):
    source = visit.coins("names", f"games = 20\n[sweep]\nmotto = ['{MARKUP}', 'b']")
    page = visit.open(game=source)
    assert f"motto={MARKUP}" in [row[1] for row in rates(page)]
    expect(page.locator(".chart")).to_contain_text(MARKUP)
    field(page, "Name of the proposal").fill(f"../{MARKUP}")
    press(page, "Save and make a report")
    assert MARKUP in report(page)
    assert re.fullmatch(r"runs/[\w-]+", page.get_by_role("heading", level=1).inner_text())
    assert page.locator("img[src=x]").count() == 0


def test_the_keyboard_alone_leads_to_a_downloaded_proposal(visit):
    page = visit.open(game=visit.study("keys"))
    rates(page)
    tab_to(page, "variant")
    page.keyboard.press("Enter")
    expect(page.get_by_role("listbox")).to_be_visible()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    shows(page, "variant from standard to easy")
    tab_to(page, "Save and make a report")
    page.keyboard.press("Enter")
    shows(page, "Download the report")
    tab_to(page, "Download the study")
    with page.expect_download():
        page.keyboard.press("Enter")
    assert 'variant = "easy"' in downloaded(page, "Download the study")


@pytest.mark.parametrize("width", [768, 1280])
def test_no_page_is_wider_than_its_window(visit, width):
    source = visit.study(f"wide-{width}")
    for path, words in [
        ("/", "Done:"),
        ("/ask", "Only these"),
        ("/cards", "Your files"),
        ("/play", "New game"),
        ("/replay", "step 1 of"),
        ("/runs", "Compare two runs"),
    ]:
        page = visit.open(path, game=source)
        page.set_viewport_size({"width": width, "height": 1024})
        shows(page, words)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
