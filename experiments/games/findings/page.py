"""A findings page in Markdown, with its tables and charts."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import pandas as pd
import typer
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from boardlab.experiments.analysis.tables import Record
from boardlab.experiments.charts.canvas import rendered
from boardlab.experiments.games.findings.lab import Lab
from boardlab.experiments.reports.parts import Sheet, sheet_markdown
from boardlab.experiments.text.formats import as_csv
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import listed, percent
from boardlab.experiments.text.text_file import replace_file
from boardlab.sim.errors import BadInput

GamesOption = Annotated[int, typer.Option(min=2, help="For each cell of the main table. The others grow with it")]
RunsOption = Annotated[Path | None, typer.Option(help="Keeps the games, so that a stopped run goes on")]


@dataclass(frozen=True)
class Page:
    """A findings page before it is written. Every figure and verdict in it is computed."""

    package: str  # which holds its `page.md.jinja`
    tables: Mapping[str, pd.DataFrame]  # each becomes a CSV file
    charts: Mapping[str, Figure]  # each becomes a PNG file
    values: Mapping[str, Any]  # for the template

    def write(self, folder: Path) -> None:
        """Write README.md and the files beside it. The template's filter `size` gives points without their sign."""
        environment = Environment(loader=PackageLoader(self.package, "."), undefined=StrictUndefined, trim_blocks=True)
        environment.filters |= {"percent": rate_text, "size": lambda rate: f"{100 * abs(rate):.1f}", "listed": listed}
        text = environment.get_template("page.md.jinja").render(self.values)
        for name, table in self.tables.items():
            replace_file(folder / f"{name}.csv", as_csv(table.round(6)).encode())
        for name, figure in self.charts.items():
            replace_file(folder / f"{name}.png", rendered(figure, dpi=110))
        replace_file(folder / "README.md", text.encode())


def write_findings(
    build: Callable[[Lab], Page], folder: Path, game: str, games: int, runs: Path | None, **rules: Any
) -> None:
    """Play for a page and write it, as a command. Without `runs`, the games are not kept."""
    try:
        with TemporaryDirectory() as scratch:
            build(Lab(game, games, runs or Path(scratch), rules)).write(folder)
    except BadInput as error:
        print(error, file=sys.stderr)
        raise typer.Exit(2) from None


def rows_of(table: pd.DataFrame) -> list[Record]:
    """Return a table's rows as dicts."""
    return list(table.to_dict("records"))


def rate_text(rate: float) -> str:
    """Return a rate as a percentage with one decimal."""
    return f"{percent(rate, 1)}%"


def markdown_table(table: pd.DataFrame, keys: dict[str, str], figures: dict[str, Callable[[Record], str]]) -> str:
    """Return a Markdown table. By their headings, `keys` name columns, and `figures` make a text of a row."""
    rows = rows_of(table)
    left = [Column(heading, [str(row[key]) for row in rows], right=False) for heading, key in keys.items()]
    return sheet_markdown(Sheet("", left, [Column(name, list(map(text, rows))) for name, text in figures.items()]))
