"""What the games' findings pages share."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from boardlab.experiments.formats import as_csv
from boardlab.experiments.present.numbers import listed, percent


def write_tables(folder: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        (folder / f"{name}.csv").write_text(as_csv(table.round(6)), "utf-8")


def template(package: str) -> Template:
    """The package's `page.md.jinja`. Its filter `size` gives an effect in points, without its sign."""
    environment = Environment(loader=PackageLoader(package, "."), undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "percent": lambda rate: f"{percent(rate, 1)}%",
        "size": lambda effect: f"{100 * abs(effect):.1f}",
        "listed": listed,
    }
    return environment.get_template("page.md.jinja")
