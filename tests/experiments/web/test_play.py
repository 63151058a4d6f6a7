"""Watching and playing, in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect
from visiting import COINS, choose, downloaded, field, press, report, shows, tab_to

import boardlab
from boardlab.experiments.benchmarks.browser import Server

pytestmark = pytest.mark.slow
SECRETS = (
    COINS
    + """
class Secrets(Coins):
    def start(self, rng):
        super().start(rng)
        self.words = [f"word-of-{seat}-{rng.random()}" for seat in range(2)]
    def observe(self, seat):
        return self.words[seat]
    def redeal(self, seat, rng):
        self.words[1 - seat] = f"word-of-{1 - seat}-{rng.random()}"
    def render(self, seat):
        return f"turn {self.turn} {self.words if seat is None else self.words[seat]}"
    def describe(self, action):
        return f"tosses {action} under {self.words}"
"""
)


def test_a_replay_is_stepped_through_and_survives_a_reload(visit):
    source = visit.coins("watched")
    told = boardlab.replay(visit.folder / source, index=7)
    moves = [at for at, event in enumerate(told.events) if event.kind == "move"]
    page = visit.open("/replay", game=source)
    field(page, "Number").fill("7")
    press(page, "Show the game")
    shows(page, "game 7 of seed 1")
    tab_to(page, "Next")
    for at in moves[:2]:
        page.keyboard.press("Enter")
        expect(page.locator(".events li").first).to_have_text(told.events[at].text)
        expect(page.locator(".board")).to_have_text(told.events[at + 1].picture)
    page.reload()
    shows(page, "step 3 of 6")
    press(page, "End")
    expect(page.locator(".events li").first).to_have_text(told.events[-1].text)


def test_a_seat_in_a_turn_game_outlasts_two_tabs_and_a_restart(own_server):
    visit, source = own_server, own_server.coins("seat")
    page = visit.open("/play", game=source)
    choose(page, "Your seat", "Seat 2")
    press(page, "New game")
    shows(page, "Seat 2: choose a move.")
    other = visit.open("/play", game=source)
    press(other, "tosses one")
    shows(page, "Seat 2: tosses one")
    board = page.locator(".board").inner_text()

    visit.server.close()
    visit.server = Server(visit.folder, visit.server.port)
    page = visit.open("/play", game=source)
    expect(page.locator(".board")).to_have_text(board)
    press(page, "Take back my last move")
    expect(page.get_by_text("Seat 2: tosses one")).to_have_count(0)
    for moves in (1, 2):
        press(page, "tosses two")
        expect(page.get_by_text("Seat 2: tosses two")).to_have_count(moves)
    expect(page.get_by_role("heading", level=2)).to_contain_text("Scores:")


def test_the_browser_is_sent_only_what_the_seat_may_know(visit):
    (visit.folder / "secrets_game.py").write_text(SECRETS)
    page = visit.open("/play", game="secrets_game.py:Secrets")
    press(page, "New game")
    press(page, "one")
    shows(page, "turn 2 word-of-0")
    shows(page, "Seat 2 has moved.")
    expect(page.get_by_text("Take back")).to_be_hidden()
    page.reload()
    shows(page, "turn 2 word-of-0")
    sent = " ".join([*visit.received, page.content()])
    assert "word-of-0" in sent
    assert "word-of-1" not in sent
    kept = (json.loads(file.read_text()) for file in visit.folder.glob(".workbench/sittings/*.json"))
    assert not any(str(sitting["game"]) in sent for sitting in kept)  # with its number, a replay would tell all
    press(page, "two")
    shows(page, "word-of-1")


def test_a_game_that_fails_under_a_person_says_where(visit):
    page = visit.open("/play", game=visit.coins("bent", 'games = 2\n[rules]\nmood = "raise"'))
    press(page, "New game")
    press(page, "tosses one")
    expect(page.get_by_role("alert").filter(has_text="a bent coin")).to_contain_text("coins.py")


def test_the_team_plays_greenville_and_the_agents_are_fitted_to_its_rounds(visit):
    text = 'games = 300\n[rules]\nstarting_objects = ["duck"]\npaths = [5, 5]\n[sweep]\nplayers = [3]'
    page = visit.open("/play", game=visit.study("team", text=text))
    field(page, "Your name in the log").fill("Ann")
    press(page, "New game")
    question, scores, uses_duck = page.get_by_role("heading", level=2), [], True
    while True:
        expect(question).to_contain_text(re.compile("[?]|tokens"))
        asked = question.inner_text()
        if "which card" in asked:
            if not scores:
                assert "In secret" not in " ".join(visit.received)
            for token in range(3):
                press(page, f"P{token + 1} on card {token + 1}")
                expect(field(page, f"P{token + 1} on card {token + 1}")).to_have_attribute("aria-pressed", "true")
            press(page, "Confirm the tokens")
        elif "use a tile" in asked:
            press(page, "Use the duck on P2" if uses_duck else "Use no tile, and reveal the cards")
            uses_duck = False
        elif "move your tokens" in asked:
            assert "the guide shows that card" in asked
            press(page, "Confirm the tokens")
        elif "Which path" in asked:
            page.get_by_role("button", name="Path 2").click()
        else:
            scores.append(int(re.search(r"(\d) of your 3", asked)[1]))
            if " after " in asked:
                break
            press(page, "Next round")
        expect(question).not_to_have_text(asked)
    rows = [line.split(",") for line in downloaded(page, "Download the log").splitlines()[3:]]
    assert [int(row[3]) for row in rows] == scores
    assert rows[0][4:] == ["Ann", "duck", ""]
    assert rows[-1][-1] == ("yes" if asked.startswith("Won") else "no")
    page.get_by_role("link", name="Fit the agents to your rounds").click()
    press(page, "Ask")
    assert "playtest-" in report(page)


def test_a_double_click_is_one_move(visit):
    page = visit.open("/play", game=visit.coins("clicks"))
    press(page, "New game")
    page.get_by_role("button", name="tosses one").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        shows(page, "Take back my last move")
    press(page, "tosses two")
    shows(page, "Scores:")
    expect(page.get_by_text("Seat 1: tosses one")).to_have_count(1)
