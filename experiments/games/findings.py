"""What the games' findings pages share."""

from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from boardlab.experiments.analysis.tables import Record
from boardlab.experiments.reports.parts import Sheet, sheet_markdown
from boardlab.experiments.text.formats import as_csv
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import listed, percent


def write_tables(folder: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        (folder / f"{name}.csv").write_text(as_csv(table.round(6)), "utf-8")


def rows_of(table: pd.DataFrame) -> list[Record]:
    return list(table.to_dict("records"))


def rate_text(rate: float) -> str:
    return f"{percent(rate, 1)}%"


def markdown_table(table: pd.DataFrame, keys: dict[str, str], figures: dict[str, Callable[[Record], str]]) -> str:
    """Both go by their headings: `keys` name columns, and `figures` make a text of a row."""
    rows = rows_of(table)
    left = [Column(heading, [str(row[key]) for row in rows], right=False) for heading, key in keys.items()]
    return sheet_markdown(Sheet("", left, [Column(name, list(map(text, rows))) for name, text in figures.items()]))


def template(package: str) -> Template:
    """The package's `page.md.jinja`. Its filter `size` gives an effect in points, without its sign."""
    environment = Environment(loader=PackageLoader(package, "."), undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "percent": rate_text,
        "size": lambda effect: f"{100 * abs(effect):.1f}",
        "listed": listed,
    }
    return environment.get_template("page.md.jinja")
