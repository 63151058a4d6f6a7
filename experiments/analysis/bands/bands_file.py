"""Writing bands into their file, and keeping all else in it as it was."""

import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from boardlab.experiments.analysis.bands.band import NEW, Band
from boardlab.experiments.stats.tally import WIN_RATE
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study_file import MAX_BYTES
from boardlab.experiments.text.text_file import replace_file
from boardlab.experiments.text.values import as_toml
from boardlab.sim.errors import BadInput, RunFailed
from boardlab.sim.readers.files import encoded_like, read_bytes, read_text, shown


class BandsFile:
    """The study file that `--update` writes. It is checked before play, so that a bad one costs no games."""

    def __init__(self, plan: Plan) -> None:
        document = plan.study.document
        if document.file is None:
            raise BadInput.at(
                "--update", f"{document.source} is no file of yours.", "Name one; `boardlab new NAME` starts it."
            )
        if plan.study.options:
            raise BadInput.at(
                "--update", f"measures the cells of {document.source} as it is.", "Leave out --set and --vary."
            )
        self.path, self._text = document.file.resolve(), document.text
        if not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)):
            raise BadInput.at("--update", f"{shown(self.path)} cannot be written.", "Allow that, or update a copy.")

    def write(self, bands: Sequence[Band], written: Sequence[Band]) -> None:
        """Write the renewed `bands` into the file in one step. `written` are the bands as the file has them now."""
        if read_text(self.path, MAX_BYTES) != self._text:
            raise RunFailed.at(shown(self.path), "was edited during play, and is left as it is.", "Update it again.")
        content = encoded_like(_with_bands(self._text, bands, written), read_bytes(self.path, MAX_BYTES))
        replace_file(self.path, content)


def _with_bands(text: str, bands: Sequence[Band], written: Sequence[Band]) -> str:
    """Return the file's text with these bands changed or added.

    It is edited table by table, since tomlkit would gather scattered bands in one place, away from their comments.
    """
    top, *sections = (tomlkit.parse(section) for section in _sections(text))
    inline: Any = top.get("band")  # band = [{ ... }]
    tables: Any = inline or [table for section in sections for table in section.get("band", ())]
    for band in bands:
        if band.number != NEW:
            table = tables[band.number]
            table["low"], table["high"] = band.low, band.high
            if band.where != written[band.number].where:
                if not isinstance(table.get("where"), InlineTable):  # which keeps its place and its comment
                    table.pop("where", None)
                table.pop(SEAT, None)  # `where` names it now
                table["where"] = _inline(band.where)
    added = [_entries(band) for band in bands if band.number == NEW]
    if inline is not None:
        inline.extend(map(_inline, added))
    edited = "".join(map(tomlkit.dumps, [top, *sections]))
    if inline is not None or not added:
        return edited
    return "\n".join([edited.rstrip("\n") + "\n", *(f"[[band]]\n{tomlkit.dumps(one)}" for one in added)])


def _sections(text: str) -> Iterator[str]:
    """Cut the text before each table's header. A band keeps its own subtables."""
    start = 0
    for header in re.finditer(r"""^[ \t]*\[(?![ \t]*["']?band["']?[ \t]*\.)""", text, re.MULTILINE):
        try:
            tomllib.loads(text[start : header.start()])
        except tomllib.TOMLDecodeError:  # this bracket is inside a list or a text of several lines
            continue
        yield text[start : header.start()]
        start = header.start()
    yield text[start:]


def _entries(band: Band) -> dict[str, Any]:
    entries: dict[str, Any] = {"where": _inline(band.where)} if band.where else {}
    if band.metric is not WIN_RATE:
        entries["metric"] = band.metric.name
    return entries | {"low": band.low, "high": band.high}


def _inline(values: dict[str, Any]) -> Any:
    return tomlkit.value(as_toml(values))
