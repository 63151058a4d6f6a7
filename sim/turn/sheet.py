"""A designer's cards, from a CSV file or a workbook."""

import hashlib
import json
import sys
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property, total_ordering
from os import PathLike
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.readers.card_sheet import TRUTHS, Cell, read_cards, whole_if_possible
from boardlab.sim.readers.files import as_on_disk
from boardlab.sim.readers.spelling import composed
from boardlab.sim.turn.copying import Constant


@total_ordering
class Card(Constant):
    """One row of a `Sheet`, with an attribute for each column. It is read-only, and rows sort as the sheet has them."""

    __slots__ = ("__dict__", "_content", "_place")
    _content: "_Content"
    _place: int

    def __init__(self, content: "_Content", place: int, cells: Mapping[str, Cell]) -> None:
        object.__setattr__(self, "_content", content)
        object.__setattr__(self, "_place", place)
        vars(self).update(cells)

    def __getattr__(self, column: str) -> Any:
        if column.startswith("_"):
            raise AttributeError(column)
        raise AttributeError(f'the sheet has no column "{column}". {suggest(column, vars(self))}')

    def __getitem__(self, column: str) -> Any:
        return getattr(self, column)

    def __setattr__(self, column: str, _: object = None) -> None:
        raise AttributeError(f"a sheet's rows are read-only, so `{column}` cannot be set; keep it on the game")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Card) and self._place == other._place and vars(self) == vars(other))

    def __lt__(self, other: "Card") -> bool:
        return self._place < other._place

    def __hash__(self) -> int:
        return self._place  # a text's hash, and with it a set's order, would differ from one process to the next

    def __repr__(self) -> str:
        return str(next(iter(vars(self).values())))

    def __reduce__(self) -> tuple[object, ...]:
        return _card, (self._content.data, repr(self))


class _Content:
    """A sheet's rows by name, and the same as bytes. A process holds each content once."""

    def __init__(self, data: bytes) -> None:
        self.data, self.digest = data, hashlib.sha256(data).hexdigest()
        self.columns, rows = json.loads(data)
        self.cards = {row[0]: Card(self, at, dict(zip(self.columns, row, strict=True))) for at, row in enumerate(rows)}


_contents: "WeakValueDictionary[bytes, _Content]" = WeakValueDictionary()


def _content_of(data: bytes) -> _Content:
    return _contents.get(data) or _contents.setdefault(data, _Content(data))


def _card(data: bytes, name: str) -> Card:
    return _content_of(data).cards[name]


class Sheet(Constant, Mapping[str, Card]):
    """A table of cards in a CSV file or a workbook, as a mapping from each `name` to its row.

    `path` starts from the folder of the file that names it. `key` is the column that names the rows. A column holds
    numbers, or true and false, where its cells do; the columns in `text` stay texts.
    """

    #: The class of its rows, for annotations.
    Row = Card

    def __init__(self, path: str | PathLike[str], *, key: str = "name", text: Collection[str] = ()) -> None:
        beside = Path(sys._getframe(1).f_globals.get("__file__") or "here").parent
        self.path = as_on_disk((beside / Path(path).expanduser()).absolute())
        self._key, self._text = key, (text,) if isinstance(text, str) else tuple(text)
        #: The cells that differ from the file's, as "Dynamo.cost".
        self.changes: Mapping[str, Cell] = {}

    @cached_property
    def _content(self) -> _Content:
        """The rows. They are read at their first use, so that a worker which is sent them needs no file."""
        return _content_of(json.dumps(read_cards(self.path, self._key, self._text)).encode())

    @cached_property
    def _cards(self) -> dict[str, Card]:
        return self._content.cards

    def __getitem__(self, name: str) -> Card:
        try:
            return self._cards[name]
        except KeyError:
            if (card := self._cards.get(composed(str(name)))) is None:
                raise KeyError(f'{self.path.name} has no row "{name}". {suggest(str(name), self._cards)}') from None
            return card

    def __contains__(self, name: object) -> bool:
        return name in self._cards or composed(str(name)) in self._cards

    def __iter__(self) -> Iterator[str]:
        return iter(self._cards)

    def __len__(self) -> int:
        return len(self._cards)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Sheet) and self.digest == other.digest)

    def __hash__(self) -> int:
        return 0  # a dataclass takes only hashable defaults, and asks before the file is needed

    def __repr__(self) -> str:
        changes = ", ".join(f"{cell}={value}" for cell, value in self.changes.items())
        return f"{self.path.name} with {changes}" if changes else self.path.name

    def __reduce__(self) -> tuple[object, ...]:
        data = self._content.data if "_content" in vars(self) else None
        return _sheet, (self.path, self._key, self._text, self.changes, data)

    @property
    def columns(self) -> list[str]:
        """The columns' names, with the one that names the rows first."""
        return list(self._content.columns)

    @property
    def digest(self) -> str:
        """The SHA-256 of the content, which does not depend on the file's format."""
        return self._content.digest

    def read_anew(self, path: Path | None = None) -> "Sheet":
        """Return the sheet as its file has it now, or that of another file with the same options."""
        sheet = _sheet(path or self.path, self._key, self._text, {}, None)
        len(sheet)
        return sheet

    def cell(self, address: str) -> tuple[str, str]:
        """Return the row and the column that "Dynamo.cost" stands for, or raise BadInput."""
        name, dot, column = composed(address).rpartition(".")
        if not dot or (name not in self and address in self):
            example = f"{next(iter(self)) if address not in self else address}.{self.columns[-1]}"
            raise BadInput(f'"{address}" names no cell.', f"Give the row and the column, as in {example}.")
        if name not in self:
            raise BadInput(f'{self.path.name} has no row "{name}".', suggest(name, self))
        if column not in self.columns[1:]:
            raise BadInput(f'{self.path.name} has no column "{column}" to set.', suggest(column, self.columns[1:]))
        return name, column

    def with_cell(self, address: str, value: object) -> "Sheet":
        """Return the sheet with another value in one cell. The value must be of its column's kind."""
        name, column = self.cell(address)
        if (new := _like(self[name][column], value, column)) == self[name][column]:
            return self
        columns, rows = json.loads(self._content.data)
        rows[self[name]._place][columns.index(column)] = new
        changes = {**self.changes, f"{name}.{column}": new}
        return _sheet(self.path, self._key, self._text, changes, json.dumps([columns, rows]).encode())


def _like(old: Cell, value: object, column: str) -> Cell:
    if isinstance(old, str) and isinstance(value, str | int | float) and not isinstance(value, bool):
        return str(value)
    if isinstance(old, bool) and str(value).lower() in TRUTHS:
        return TRUTHS[str(value).lower()]
    if {type(old), type(value)} <= {int, float} and isinstance(value, int | float) and abs(value) < 1e300:
        return whole_if_possible(value)
    kind = "texts" if isinstance(old, str) else "true or false" if isinstance(old, bool) else "numbers"
    raise BadInput(f'{value!r:.40} does not fit the column "{column}", which holds {kind}.', "Give such a value.")


def _sheet(path: Path, key: str, text: tuple[str, ...], changes: Mapping[str, Cell], data: bytes | None) -> Sheet:
    sheet = Sheet.__new__(Sheet)
    sheet.path, sheet._key, sheet._text, sheet.changes = path, key, text, changes
    if data is not None:
        vars(sheet)["_content"] = _content_of(data)
    return sheet
