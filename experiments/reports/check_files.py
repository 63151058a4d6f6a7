"""A check's result for a CI service: JUnit XML and Markdown."""

import re
from collections import Counter
from xml.etree import ElementTree

import pandas as pd

from boardlab.experiments.analysis.bands.verdicts import FAIL, PASS
from boardlab.experiments.reports.check import explained, name, outcome, sheets
from boardlab.experiments.reports.parts import markdown, sheet_markdown
from boardlab.experiments.text.values import printable


def as_junit(table: pd.DataFrame) -> str:
    """Write a check's table as JUnit XML, with a test for each row.

    Cells without a band are skipped, and so are undecided ones unless the check is strict.
    """
    cases = [
        (f"{name(table, row)}: {row['metric']}", _element(row["verdict"], table.attrs["strict"]), explained(row))
        for row in table.to_dict("records")
    ]
    cases += [(cell, "skipped", "No band covers this cell.") for cell in table.attrs["uncovered"]]
    kinds, seen = Counter(kind for _, kind, _ in cases), Counter[str]()
    counts = {"tests": len(cases), "failures": kinds["failure"], "errors": 0, "skipped": kinds["skipped"]}
    totals = {key: str(count) for key, count in counts.items()}
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name=f"{table.attrs['game']} bands")
    for title, kind, message in cases:
        seen[title] += 1  # services merge tests of one name, and a cell may have several bands
        title = _legal(title if seen[title] == 1 else f"{title} #{seen[title]}")
        case = ElementTree.SubElement(suite, "testcase", classname="boardlab.check", name=title)
        ElementTree.SubElement(case, kind, {} if kind == "system-out" else {"message": message}).text = message
    ElementTree.SubElement(suite, "system-out").text = _legal("\n".join(table.attrs["assumptions"]))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def as_markdown(table: pd.DataFrame) -> str:
    """Write a check's result, its table and its assumptions as a Markdown summary."""
    attrs, (result, *details), [sheet] = table.attrs, outcome(table), sheets({"results": table})
    settled = f", with {attrs['settled']}" if attrs["settled"] else ""
    parts = [
        f"## {markdown(attrs['game'])}: balance check",
        f"**{markdown(result)}**",
        "\n".join(f"- {markdown(line)}" for line in details),
        sheet_markdown(sheet),
        markdown(f"Played {attrs['sample']}{settled}. {sheet.note}"),
        "\n".join(f"- {markdown(note)}" for note in attrs["assumptions"]),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _element(verdict: str, strict: bool) -> str:
    return "system-out" if verdict == PASS else "failure" if verdict == FAIL or strict else "skipped"


def _legal(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "?", printable(text))
