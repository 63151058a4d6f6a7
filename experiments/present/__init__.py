"""Each command's tables for people: as sentences, charts and sheets. All of it is made from the tables alone."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from boardlab.sim.errors import BadInput

if TYPE_CHECKING:
    from boardlab.experiments.present.parts import Chart, Sheet
    from boardlab.experiments.tables import Tables

_MODULES = {
    "sweep": "rates",
    "exact": "rates",
    "compare": "effects",
    "impact": "impact",
    "tune": "tune",
    "check": "check",
    "cards": "cards",
    "calibrate": "calibration",
}


class Presenter(Protocol):
    """One of this package's modules."""

    QUESTION: str

    def findings(self, tables: "Tables") -> Iterator[str]: ...

    def charts(self, tables: "Tables") -> "Iterator[Chart]":
        """The first is the run folder's picture."""

    def sheets(self, tables: "Tables") -> "Iterator[Sheet]": ...


def presenter(command: str) -> Presenter:
    if command not in _MODULES:
        raise BadInput(f"this boardlab cannot show a run of `{command}`. Upgrade boardlab.")
    return cast(Presenter, import_module(f"{__name__}.{_MODULES[command]}"))
