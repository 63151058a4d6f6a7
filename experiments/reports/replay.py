"""One game as text, from `replay`."""

from itertools import groupby
from textwrap import indent

from boardlab.experiments.text.layout import paragraph, terminal_width
from boardlab.sim.game import Event


def replay_text(title: str, events: list[Event], assumptions: list[str], in_rounds: bool, width: int = 0) -> str:
    """Return the events round by round, or in a game without rounds move by move, wrapped to the terminal."""
    width = width or terminal_width()

    def told(text: str, picture: str = "") -> str:
        """Return an event's text wrapped and indented, with its picture below it."""
        wrapped = paragraph(text, width, "  ", "      ")
        return f"{wrapped}\n\n{indent(picture, ' ' * 6)}\n" if picture else wrapped

    def section(event: Event) -> str:
        """Return the heading under which an event stands."""
        return "Set-up" if not event.round else f"Round {event.round}" if in_rounds else "Moves"

    sections = [
        (heading, [told(event.text, event.picture) for event in part]) for heading, part in groupby(events, section)
    ]
    sections.append(("Assumptions", list(map(told, assumptions))))
    return "\n\n".join(
        [paragraph(title, width), *("\n".join([heading, *lines]) for heading, lines in sections if lines)]
    )
