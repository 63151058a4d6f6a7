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
    "tournament": "tournament",
    "learn": "learn",
    "diagnose": "diagnose",
    "price": "price",
    "tune": "tune",
    "check": "check",
    "cards": "cards",
    "calibrate": "calibrate",
}


class Presenter(Protocol):
    """The interface of a module of this package that shows one command's tables."""

    QUESTION: str

    def findings(self, tables: "Tables") -> Iterator[str]:
        """Yield the sentences that answer the command's question."""

    def charts(self, tables: "Tables") -> "Iterator[Chart]":
        """Yield the command's charts. The first is the run folder's picture, unless another is marked as that."""

    def sheets(self, tables: "Tables") -> "Iterator[Sheet]":
        """Yield the command's tables as sheets for people."""


def presenter(command: str) -> Presenter:
    """Return the module that shows a command's tables, or raise BadInput for an unknown command."""
    if command not in _MODULES:
        raise BadInput(f"this boardlab cannot show a run of `{command}`.", "Upgrade boardlab.")
    return cast(Presenter, import_module(f"{__name__}.{_MODULES[command]}"))


def save_main_chart(command: str, tables: "Tables", folder: Path) -> None:
    """Draw the main chart of a command's tables into a run folder."""
    from boardlab.experiments.charts.canvas import rendered  # matplotlib is slow to load

    chart = max(presenter(command).charts(tables), key=lambda chart: chart.main)
    (folder / f"{chart.name}.png").write_bytes(rendered(chart.draw()))
