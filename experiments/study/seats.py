"""A competitive game's seats, which are one more axis of its study."""

from boardlab.experiments.study.study import Study
from boardlab.experiments.text.given import whole_number

SEAT = "seat"


def with_seats_last(study: Study) -> Study:
    """Return the study with the seats that it names, fixed or swept, as its last axis."""
    study = study.with_last_axis(SEAT)
    for given in study.axes.get(SEAT, ()):
        whole_number(given, 1, 99)
    return study
