"""Games, settings and agents as text, from `list`."""

from collections.abc import Mapping
from itertools import groupby

import pandas as pd

from boardlab.experiments.text.layout import paragraph


def listing_text(table: pd.DataFrame, width: int, examples: Mapping[str, str]) -> str:
    """Return the listing under its headings, and then each example with its summary, wrapped to that width."""
    headings = {"rule": "Rules", "component": "Components, for `impact`", "study": "Bundled studies"}
    lines: list[str] = []
    rows = zip(table["kind"], table["name"], table["default"], table["about"], strict=True)
    for kind, alike in groupby(rows, key=lambda row: row[0]):
        lines += ["", headings[kind]] if kind in headings else []
        depth = 2
        for _, name, default, about in alike:
            if kind == "game":
                lines += ["", paragraph(f"{name}: {about}", width)]
            elif kind == "role":
                lines += ["", paragraph(f"Agents as {name}: {about} (default: {default})", width)]
            else:
                indent = " " * (6 if kind == "setting" else 2 if name.startswith("--of") else depth)
                depth = 4 if name.startswith("--of") else depth
                term = f"{name} = {default}" if default else name
                lines.append(paragraph(f"{term}: {about}" if about else term, width, indent, indent + "    "))
    if examples:
        lines += ["", paragraph("Examples to copy, with `boardlab new NAME --example EXAMPLE`", width)]
        lines += [paragraph(f"{name}: {about}", width, "  ", "      ") for name, about in examples.items()]
    return "\n".join(lines).lstrip("\n") + "\n"
