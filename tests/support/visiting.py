"""A person's visit to the workbench."""

import re
from pathlib import Path
from urllib.parse import urlencode

import psutil
from playwright.sync_api import expect

COINS = """
import os, time
from dataclasses import dataclass
from typing import Annotated, Literal
from pydantic import Field
from boardlab import TurnGame

@dataclass
class Coins(TurnGame):
    "Each seat takes one or two coins, and tosses them."
    players: int = 2
    bonus: Annotated[int, Field(ge=0, le=9, description="heads that seat 1 starts with")] = 0
    mood: Literal["calm", "crash", "hang", "raise"] = "calm"
    motto: str = "plain"

    def start(self, rng):
        self.heads, self.turn, self.seat = [self.bonus] + [0] * (self.players - 1), 0, 0
    def actions(self):
        return ["one", "two"]
    def play(self, action, rng):
        if self.mood == "crash":
            os._exit(3)
        if self.mood == "raise":
            raise ValueError("a bent coin")
        while self.mood == "hang":
            time.sleep(1)
        self.heads[self.seat] += sum(rng.random() < 0.5 for _ in range(1 + (action == "two")))
        self.turn += 1
        self.seat = self.turn % self.players
    def over(self):
        return self.turn >= 2 * self.players
    def scores(self):
        return self.heads
    def render(self, seat):
        return f"{self.motto}: heads {self.heads}"
    def describe(self, action):
        return f"tosses {action}"
"""


class Visit:
    """One browser profile. `close` fails if a page had an error, or asked any other address for anything."""

    def __init__(self, browser, server):
        self.server, self.folder, self.faults, self.received = server, server.folder, [], []
        self.context = browser.new_context(viewport={"width": 1280, "height": 800})
        self.context.set_default_timeout(180_000)
        self.context.on("request", lambda request: self._check(request.url))
        self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self.context.on("console", lambda said: "Content Security" in said.text and self.faults.append(said.text))

    def _check(self, url):
        if not re.match(rf"data:|(http|ws)://127\.0\.0\.1:{self.server.port}/", url):
            self.faults.append(url)

    def _listen(self, socket):
        self._check(socket.url)
        socket.on("framereceived", lambda frame: self.received.append(str(frame)))

    def open(self, path="/", **query):
        page = self.context.new_page()
        page.on("websocket", self._listen)
        page.goto(f"{self.server.origin}{path}?{urlencode(query)}&{self.server.address.partition('?')[2]}")
        return page

    def study(self, name, game="greenville", text="games = 2000\n[sweep]\nplayers = [3, 4]"):
        """A study of its own gives a test a draft of its own."""
        (self.folder / f"{name}.toml").write_text(f'game = "{game}"\n{text}\n')
        return f"{name}.toml"

    def coins(self, name, text="games = 200"):
        (self.folder / "coins.py").write_text(COINS)
        return self.study(name, "coins.py:Coins", text)

    def job_processes(self):
        return psutil.Process(self.server.process.pid).children()

    def close(self):
        self.context.close()
        assert self.faults == []


def field(page, name):
    return page.get_by_label(name, exact=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, name, *options):
    page.locator(".q-select").filter(has=page.get_by_text(name, exact=True)).first.click()
    for option in options:
        page.get_by_role("option", name=option, exact=isinstance(option, str)).click()
    page.keyboard.press("Escape")
    expect(page.get_by_role("listbox")).to_have_count(0)


def shows(page, words):
    expect(page.get_by_text(words).first).to_be_visible()


def report(page):
    """The report's text, once it is there."""
    body = page.frame_locator("iframe").locator("body")
    expect(body).to_contain_text("Assumptions")
    return body.inner_text()


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    return Path(download.value.path()).read_text("utf-8-sig")


def rates(page):
    """The rows of the table below the chart, once the run is done."""
    shows(page, "Done:")
    return [row.locator("td").all_inner_texts() for row in page.locator(".q-table tbody tr").all()]


def tab_to(page, name):
    """Press Tab until the focus is on the element of that name."""
    for _ in range(200):
        page.keyboard.press("Tab")
        if name == page.evaluate("(e => e.ariaLabel || e.innerText)(document.activeElement)"):
            return
    raise AssertionError(f"The keyboard does not reach {name}.")
