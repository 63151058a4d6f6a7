"""What every page has around it: the navigation, the choice of a game, and that game's description."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from nicegui import ui

import boardlab
from boardlab.experiments.commands.describe import Description
from boardlab.experiments.loading import registry
from boardlab.experiments.text.values import printable
from boardlab.experiments.web import tasks
from boardlab.experiments.web.contents import Contents
from boardlab.experiments.web.draft import Draft
from boardlab.experiments.web.pages.widgets import Message, address, awaited, box, button, text
from boardlab.experiments.web.workbench import Workbench
from boardlab.sim.errors import LabError
from boardlab.sim.examples import EXAMPLES

PAGES = {
    "Explore": "/",
    "Ask": "/ask",
    "Cards and tiles": "/cards",
    "Play": "/play",
    "Replay": "/replay",
    "Runs": "/runs",
}
_EXAMPLE, _EXAMPLES = "example:", "examples"


@dataclass
class Game:
    """The game that one tab shows."""

    bench: Workbench
    source: str
    about: Description
    query: Mapping[str, str]

    @property
    def draft(self) -> Draft:
        """The changes to it, which all tabs share."""
        return self.bench.draft(self.source, self.about)

    @contextmanager
    def editing(self) -> Iterator[Draft]:
        """Give the draft for an edit, and save it afterwards."""
        yield (draft := self.draft)
        self.bench.save_draft(self.source, draft)

    @property
    def usual_count(self) -> Any:
        """The player count to start from where only one is played."""
        counts, usual = self.draft.counts, self.about.players and self.about.players.usual
        return usual if usual in counts or not counts else counts[0]

    def address(self, page: str, **query: str) -> str:
        """Return the address of another page for this game."""
        return address(PAGES[page], game=self.source, **query)

    def chosen(self) -> dict[str, Any]:
        """Return the draft's values on which the description depends."""
        return _chosen(self.draft)

    async def describe_anew(self) -> None:
        """Read the game again, for other agents or sheets."""
        self.about = await awaited(self.bench.processes.start(tasks.description, self.source, self.chosen()))

    def say_changes(self, with_sweeps: bool = True) -> None:
        """Show which rules and agents the page works with."""
        draft = self.draft if with_sweeps else replace(self.draft, swept={})
        with box("aside"):
            text(f"With your changes: {draft.in_words()}. " if draft.in_words() else "Nothing is changed. ", tag="span")
            ui.link("Change the rules and the players under Explore.", self.address("Explore"))


def _chosen(draft: Draft | None) -> dict[str, Any]:
    return {**draft.changed, **draft.swept} if draft else {}


def sources_of(contents: Contents) -> dict[str, str]:
    """Return the games and studies that can be opened, each with its name in the list."""
    built_in = {name: f"{name.replace('-', ' ').title()} (built in)" for name in registry.games()}
    games = {name: f"{name} (your game)" for name in contents.classes(["TurnGame"])}
    return built_in | games | {name: f"{name} (study)" for name in contents.studies}


@contextmanager
def frame(bench: Workbench, title: str, source: str) -> Iterator[None]:
    """Build the page's head, and give its main part to fill."""
    with box("top", "header"):
        text("boardlab", "brand", "span")
        with box("", "nav"):
            for name, path in PAGES.items():
                link = ui.link(name, address(path, game=source))
                if name == title:
                    link.props("aria-current=page")
        _game_choice(bench, PAGES[title] if title != "Runs" else "/", source)
    with box("page") as main:
        ui.skip_link("Skip to the page's content", target=main)
        yield


def _game_choice(bench: Workbench, path: str, source: str) -> None:
    sources = sources_of(Contents(bench.workspace))
    examples = {_EXAMPLE + name: f"{name} (example)" for name in EXAMPLES if _copy_of(name) not in sources}

    def go(chosen: str) -> None:
        if chosen in examples:
            name = chosen.removeprefix(_EXAMPLE)
            try:
                boardlab.new(bench.workspace.path(f"{_EXAMPLES}/{name}"), example=name)
            except LabError as error:
                ui.notify(str(error), type="negative")
                return
            chosen = _copy_of(name)
        ui.navigate.to(address(path, game=chosen))

    options = {name: printable(shown) for name, shown in (sources | examples).items()}
    choice = ui.select(
        options, label="Game", value=source if source in options else None, on_change=lambda e: go(e.value)
    )
    choice.props("outlined dense options-dense bg-color=white").classes("game-choice")


def _copy_of(example: str) -> str:
    return f"{_EXAMPLES}/{example}.toml"


def with_game(
    bench: Workbench, title: str, source: str, query: Mapping[str, str], build: Callable[[Game], object]
) -> None:
    """Build a page as soon as a job has read its game, or else say why that has failed."""
    with frame(bench, title, source):
        body = box("stack")

    async def load() -> None:
        with body.clear():
            try:
                job = bench.processes.start(tasks.description, source, _chosen(bench.saved_draft(source)))
                about = await awaited(job, "Reading the game ...")
            except LabError as error:
                text(source, tag="h1")
                Message().show(error)
                button("Read it again", ui.navigate.reload)
                return
            build(Game(bench, source, about, query))

    ui.timer(0, load, once=True)
