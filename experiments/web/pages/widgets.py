"""Small parts of pages. Users' words reach them only as text or as a property's value, never as markup."""

import base64
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from math import ceil
from typing import Any, TypeVar
from urllib.parse import urlencode

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

from boardlab.experiments.running.progress import COMPILING, TRAINING
from boardlab.experiments.text.values import printable
from boardlab.experiments.web.jobs import Job
from boardlab.experiments.web.tasks import Status
from boardlab.sim.errors import LabError, Stopped

Result = TypeVar("Result")

FIELD = "outlined dense stack-label hide-bottom-space"
#: Milliseconds without a key, after which a typed value counts.
TYPING_PAUSE = 300
_ROWS_A_PAGE = 25
# The second click may land on a button that has just taken the first one's place.
_FIRST_CLICK = "click => { if (!(click.detail > 1)) emit(); }"
_PLACE = re.compile(r"(?:the study, (?:\[+\w+\]+ )?|--(?:set |setting )?)(.*?)(?:: (.*))?", re.DOTALL)


def address(path: str, **query: str) -> str:
    """Return a page's address with those of the values that are not empty."""
    return "?".join(filter(None, [path, urlencode({name: value for name, value in query.items() if value})]))


def box(classes: str = "", tag: str = "div") -> ui.element:
    """Return a container."""
    return ui.element(tag).classes(classes)


def text(words: str, classes: str = "", tag: str = "p") -> TextElement:
    """Return an element with these words as its text."""
    return TextElement(tag=tag, text=printable(words)).classes(classes)


def named(element: ui.element, name: str) -> None:
    """Give an element the name that a screen reader says."""
    element.props["aria-label"] = name


def button(label: str, action: Callable[[], object], main: bool = False, repeats: bool = False) -> ui.button:
    """Return a button. The `main` one of a form is filled. Unless it `repeats`, a double click counts once."""
    made = ui.button(printable(label)).props(f"no-caps {'unelevated' if main else 'outline'}")
    return made.on("click", lambda: action(), js_handler="() => emit()" if repeats else _FIRST_CLICK)


def download(label: str, name: str) -> None:
    """Show a link that downloads a file of the served folder."""
    ui.link(label, address("/file", name=name)).props("download").classes("download")


def picture(jpeg: bytes, description: str) -> None:
    """Show a card's picture."""
    ui.element("img").props.update(src=f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}", alt=description)


def bullets(sentences: Iterable[str], classes: str = "") -> None:
    """Show sentences as a list."""
    with box(classes, "ul"):
        for sentence in sentences:
            text(sentence, tag="li")


def warning_list(warnings: Iterable[str]) -> None:
    """Show a job's warnings, without the places in a study that nobody has written."""
    bullets((re.sub(r"^the study, (\[+\w+\]+ )?", "", one) for one in warnings), "warnings")


def table(name: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> ui.table:
    """Return a table of texts, with pages if it is long."""
    columns = [{"name": f"c{at}", "field": f"c{at}", "label": one, "align": "left"} for at, one in enumerate(headings)]
    cells = [{"id": at} | {f"c{n}": printable(cell) for n, cell in enumerate(row)} for at, row in enumerate(rows)]
    shown = ui.table(columns=columns, rows=cells, pagination=_ROWS_A_PAGE if len(cells) > _ROWS_A_PAGE else None)
    named(shown.props("dense flat bordered wrap-cells role=region"), name)
    return shown


class Message(TextElement):
    """The place of an error. It takes no room while there is none."""

    def __init__(self) -> None:
        super().__init__(tag="p", text="")
        self.classes("error").props("role=alert")

    def show(self, error: object) -> None:
        """Show an error or, with None, take it away."""
        self.set_text("" if error is None else printable(str(error)))


def show_error(error: LabError | None, fields: Mapping[str, Message], otherwise: Message) -> Message | None:
    """Put an error beside the field that its place names, and return that field's message. None clears them all."""
    for message in (*fields.values(), otherwise):
        message.show(None)
    found = error and _PLACE.fullmatch(error.place)
    if not error or not found:
        otherwise.show(error)
        return None
    words = [f"{found[2]}:" if found[2] else "", error.cause, error.fix]
    keys = [key for key in fields if re.match(rf"{re.escape(key)}(?:$|[. =])", found[1])]
    if not keys:
        otherwise.show(" ".join(filter(None, [f"{found[1]}:", *words])))
        return None
    (message := fields[max(keys, key=len)]).show(" ".join(filter(None, words)))
    return message


def status_text(job: Job[Any], in_steps: bool = False) -> str:
    """Say what a running job is doing. One that works `in_steps` may plan more games when it has seen these."""
    status: Status | None = job.latest.get("progress")
    if job.is_stopping:
        return "Stopping ..."
    if status and status.stage == COMPILING:
        return "Preparing the game for this computer. That is done once, and takes up to two minutes."
    if not status or not status.planned:
        return "Starting ..."
    left = f", about {timedelta(seconds=ceil(status.seconds_left))} left" if status.seconds_left else ""
    doing, more = "Training" if status.stage == TRAINING else "Playing", " More may follow." if in_steps else ""
    return f"{doing}: {status.done:,} of {status.planned:,} games{left}.{more}"


class JobBar:
    """A job's progress with its stop button and, once it is stopped or has failed, a button to go on."""

    def __init__(self, go_on: Callable[[], object], in_steps: bool = False) -> None:
        self._job: Job[Any] | None = None
        self._in_steps = in_steps
        with box("line job-bar"):
            self._words = text("", "grow").props("role=status")
            self._stop = button("Stop", lambda: self._job.stop() if self._job else None)
            self._go_on = button("Go on", go_on, main=True)
        self._bar = ui.linear_progress(show_value=False).props("instant-feedback aria-label=Progress")
        self.show(None, "")

    def show(self, job: Job[Any] | None, afterwards: str, unfinished: bool = False) -> None:
        """Show a running job, or else the words for `afterwards`."""
        self._job, running = job, bool(job and job.is_running)
        status = job.latest.get("progress") if job else None
        self._words.set_text(status_text(job, self._in_steps) if job and running else afterwards)
        self._stop.set_visibility(running)
        self._go_on.set_visibility(unfinished and not running)
        self._bar.set_value(status.done / status.planned if running and status and status.planned else 0)
        self._bar.style(f"visibility: {'visible' if running else 'hidden'}")


async def awaited(job: Job[Result], doing: str = "") -> Result:
    """Return a short job's result, or raise its error. With `doing`, a line and a stop button show meanwhile.

    The job is stopped if its tab is closed.
    """
    ui.context.client.on_delete(lambda: job.stop())
    if not doing:
        return await job.outcome()
    with box("line") as waiting:
        ui.spinner(size="1.5em")
        words = text(doing).props("role=status")
        button("Stop", lambda: job.stop(patience=1))
        ui.timer(0.5, lambda: "progress" in job.latest and words.set_text(status_text(job)))
    try:
        return await job.outcome()
    except Stopped:
        raise Stopped("You stopped it.") from None
    finally:
        if not waiting.is_deleted:
            waiting.delete()


class Follower:
    """Calls a function whenever something that other tabs or jobs can change has changed."""

    def __init__(self, state: Callable[[], object], redraw: Callable[[], object], seconds: float = 0.1) -> None:
        self._state, self._redraw, self._seen = state, redraw, state()
        ui.timer(seconds, self.look)

    def look(self) -> object:
        """Redraw now, if there is a need."""
        if (state := self._state()) == self._seen:
            return None
        self._seen = state
        return self._redraw()
