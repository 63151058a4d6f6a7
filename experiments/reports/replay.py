"""One game as text, from `replay`."""

from itertools import groupby
from textwrap import indent

from boardlab.experiments.text.layout import paragraph, terminal_width
from boardlab.sim.game import Event


def replay_text(title: str, events: list[Event], assumptions: list[str]) -> str:
    """Return the events round by round, wrapped to the terminal."""
    width = terminal_width()

    def told(text: str, picture: str = "") -> str:
        """Return an event's text wrapped and indented, with its picture below it."""
        wrapped = paragraph(text, width, "  ", "      ")
        return f"{wrapped}\n\n{indent(picture, ' ' * 6)}\n" if picture else wrapped

    sections = [
        (f"Round {number}" if number else "Set-up", [told(event.text, event.picture) for event in part])
        for number, part in groupby(events, key=lambda event: event.round)
    ]
    sections.append(("Assumptions", list(map(told, assumptions))))
    return "\n\n".join(
        [paragraph(title, width), *("\n".join([heading, *lines]) for heading, lines in sections if lines)]
    )
