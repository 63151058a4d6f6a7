"""A competitive game's seats, which are one more axis of its study."""

from boardlab.experiments.study.study import Study
from boardlab.experiments.text.given import Given, whole_number

SEAT = "seat"


def take_seat_axis(study: Study) -> list[Given] | None:
    """The seats that the study asks for, if it names any. Whether fixed or swept, they become its last axis."""
    fixed = study._fixed.pop(SEAT, None)
    axis = study._axes.pop(SEAT, None) or ([fixed] if fixed else None)
    for given in axis or ():
        whole_number(given, 1, 99)
    if axis:
        study._axes[SEAT] = axis
    return axis
