"""How soon the workbench's chart answers a change of Greenville's rules, from the keystroke on, in a real browser."""

import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Annotated

import typer
from playwright.sync_api import Page

from boardlab.experiments.benchmarks.browser import Server, chromium
from boardlab.experiments.text.layout import Column, tables

_FIRST_START_SECONDS = 300
# The chart's line for a swept value has that value in its name, so an older chart cannot pass for the new one.
_IN_CHART = "name => document.querySelector('.chart').textContent.includes(name)"


def main(
    changes: Annotated[int, typer.Option(min=1, max=40, help="How many are timed of each kind.")] = 9,
    picture: Annotated[Path | None, typer.Option(help="A PNG file for a picture of the page.")] = None,
) -> None:
    """Each change has a value that was not played before, so no saved game is used."""
    with tempfile.TemporaryDirectory() as folder, closing(Server(Path(folder))) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(1000 * _FIRST_START_SECONDS)
        page.goto(server.address)
        if picture:
            page.get_by_label("paths", exact=True).fill("[3,3,3]")
            page.get_by_text("What was changed").wait_for()
            page.screenshot(path=picture, clip={"x": 0, "y": 0, "width": 1280, "height": 700})
            page.get_by_label("paths back to printed").click()
        page.get_by_label("Try several values of intent").click()
        page.get_by_text("Separate the values").wait_for()
        _change(page, 0.9, wait=True)
        settled = [_change(page, round(0.3 + number / 100, 2), wait=True) for number in range(changes)]
        page.get_by_label("Games for each figure").fill("100000000")
        page.get_by_text("of 800,000,000 games").wait_for()
        busy = [_change(page, round(0.305 + number / 100, 3), wait=False) for number in range(changes)]
    rows = {
        "first figures": [first for first, _ in settled],
        "all 160,000 games and the findings": [last for _, last in settled],
        "first figures, while a long run must be stopped": [first for first, _ in busy],
    }
    figures = [
        Column("median\nseconds", [f"{median(times):.2f}" for times in rows.values()]),
        Column("range", [f"{min(times):.2f}-{max(times):.2f}" for times in rows.values()]),
    ]
    print(*tables([Column("", list(rows), right=False)], figures, 80), sep="\n\n")


def _change(page: Page, value: float, wait: bool) -> tuple[float, float]:
    """Type a value after a pause, and return the seconds to its first figures and, with `wait`, to its last."""
    page.wait_for_timeout(3000)
    start = time.perf_counter()
    page.get_by_label("intent", exact=True).fill(str(value))
    page.wait_for_function(_IN_CHART, arg=f"intent={value}")
    first = time.perf_counter() - start
    if wait:
        page.wait_for_function("() => document.querySelector('.findings')")
    return first, time.perf_counter() - start


if __name__ == "__main__":
    typer.run(main)
