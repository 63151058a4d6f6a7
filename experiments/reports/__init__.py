"""Each command's tables for people: as sentences, charts and sheets. All of it is made from the tables alone."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from boardlab.sim.errors import BadInput

if TYPE_CHECKING:
    from boardlab.experiments.reports.parts import Chart, Sheet
    from boardlab.experiments.storage.stored_run import Tables

_MODULES = {
    "sweep": "sweep",
    "exact": "sweep",
    "compare": "compare",
    "impact": "impact",
    "tune": "tune",
    "check": "check",
    "cards": "cards",
    "calibrate": "calibrate",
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
        raise BadInput(f"this boardlab cannot show a run of `{command}`.", "Upgrade boardlab.")
    return cast(Presenter, import_module(f"{__name__}.{_MODULES[command]}"))


def save_main_chart(command: str, tables: "Tables", folder: Path) -> None:
    """Draw the first chart of a command's tables into a run folder."""
    from boardlab.experiments.charts.canvas import save  # matplotlib is slow to load

    chart = next(presenter(command).charts(tables))
    save(chart.draw(), folder / f"{chart.name}.png")
