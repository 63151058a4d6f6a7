"""Telling a deck's tags apart. What separates them is decided for the whole deck, since one cell may not show it."""

import re
from collections import Counter

from boardlab.sim.errors import BadInput
from boardlab.sim.greenville.tag_cell import is_broken, trimmed, unshielded, unwrapped
from boardlab.sim.readers.notes import note
from boardlab.sim.readers.user_table import Row, UserTable

_PUNCTUATION = re.compile(r"[,;|]")
_LIST = re.compile(r"[,;|\n]")
_SPACE = re.compile(r"\s")
# These may stand between two tags, or inside one: "black and white", "black/white".
_LOOSE = re.compile(r" (?:[-+&*>/\\]|and|und) |/ | /|\n")
_TIGHT = re.compile(r"(?<=[^\s+&/\\])[+&/\\](?=[^\s+&/\\])")
_JOINER = re.compile(f"{_LOOSE.pattern}|{_TIGHT.pattern}")
_ANY = re.compile(f"{_JOINER.pattern}| ")
_ODD_GAP = re.compile(r"\w[:.] +\w|\w  +\w++ \w|\w \w++  +\w")
_HABIT = 3  # so many different pieces that join known tags show that the joiner is a separator
_CLEARLY = 0.25  # a difference in the share of tags that only one card has
_FIX = "Separate all cards' tags by commas, and put double quotes around a tag that is meant as one."


def read_tags(table: UserTable, column: str) -> list[set[str]]:
    """Return each card's tags, or raise `BadInput` where a cell may be read in two ways."""
    cells = [unwrapped(row.cells[column]) for row in table.rows]
    separator = _separator(table, cells)
    if separator is _SPACE and (odd := [row for row in table.rows if _ODD_GAP.search(row.cells[column])]):
        cause = "every word is read as a tag, but a colon, a full stop or a wide gap may be meant to part them."
        note(table.place(odd[0]), f"{cause} {_FIX}")
    cards = [_pieces(cell, separator) for cell in cells]
    doubts = _Doubts(table, column, cards)
    cards = [
        [unshielded(tag) for piece in pieces for tag in doubts.tags_in(piece, row, len(pieces) == 1)]
        for row, pieces in zip(table.rows, cards, strict=True)
    ]
    doubts.warn(cards)
    return [set(tags) for tags in cards]


def _pieces(cell: str, separator: re.Pattern[str]) -> list[str]:
    return list(filter(None, map(trimmed, separator.split(cell))))


def _separator(table: UserTable, cells: list[str]) -> re.Pattern[str]:
    """Return what separates this deck's tags: punctuation, else line breaks, else joiners, else spaces."""

    def spaced_without(pattern: re.Pattern[str]) -> int:
        """Count the cells that have several words, and no such separator."""
        return sum(" " in cell and not pattern.search(cell) for cell in cells)

    def is_usual(pattern: re.Pattern[str]) -> bool:
        """Return whether cells have this separator, and no fewer of them than have only spaces."""
        return sum(bool(pattern.search(cell)) for cell in cells) >= max(1, spaced_without(pattern))

    if row := next((row for row, cell in zip(table.rows, cells, strict=True) if _PUNCTUATION.search(cell)), None):
        if not is_usual(re.compile(f"{_LIST.pattern}|{_LOOSE.pattern}")):
            fix = "Separate all cards' tags in the same way."
            raise table.problem(row, "these tags are separated by punctuation, and most others by spaces.", fix)
        return _LIST
    separator = next((pattern for pattern in (_LIST, _LOOSE) if is_usual(pattern)), _SPACE)
    if separator is not _SPACE and _are_words_in_a_sentence(cells, separator):
        return _SPACE
    if separator is not _LIST and is_usual(_TIGHT) and _splits_better(cells, _JOINER, separator):
        return _JOINER
    return separator


def _are_words_in_a_sentence(cells: list[str], separator: re.Pattern[str]) -> bool:
    """Return whether the cells are like "lake coin and door": single words, with one "and" or one wrapped line."""
    found = [separator.findall(cell) for cell in cells]
    if any(len(marks) > 1 or not {*marks} <= {" and ", " und ", " & ", "\n"} for marks in found):
        return False
    return _share_unique(cells, _SPACE) + _CLEARLY < _share_unique(cells, separator)


def _splits_better(cells: list[str], one: re.Pattern[str], other: re.Pattern[str]) -> bool:
    """Return whether one separator finds more that cards share. A wrong one leaves many different pieces."""
    if len(_counts(cells, one)) < len(_counts(cells, other)):
        return True
    has_spaces = any(" " in cell for cell in cells)
    return not has_spaces and _share_unique(cells, one) + _CLEARLY < _share_unique(cells, other)


def _counts(cells: list[str], separator: re.Pattern[str]) -> Counter[str]:
    return Counter(piece for cell in cells for piece in _pieces(cell, separator))


def _share_unique(cells: list[str], separator: re.Pattern[str]) -> float:
    counts = _counts(cells, separator)
    return sum(count == 1 for count in counts.values()) / max(1, counts.total())


class _Doubts:
    """A judge of the pieces that may be one tag or several, by the tags that the rest of the deck has."""

    def __init__(self, table: UserTable, column: str, cards: list[list[str]]) -> None:
        self._table, self._column = table, column
        pieces = {piece for card in cards for piece in card}
        self._known = {unshielded(piece) for piece in pieces if not _JOINER.search(piece)}
        self._in_lists = {unshielded(piece) for card in cards if len(card) > 1 for piece in card}
        self._habit = {pattern: self._is_habit(pieces, pattern) for pattern in (_LOOSE, _TIGHT)}
        self._doubtful: list[tuple[Row, str]] = []

    def _is_habit(self, pieces: set[str], joiner: re.Pattern[str]) -> bool:
        joined = [parts for piece in pieces if len(parts := _pieces(piece, joiner)) > 1]
        if joiner is _LOOSE:  # in "a, b and c", the last two may never stand alone
            uses = Counter(part for parts in joined for part in parts)
            self._known |= {part for part, count in uses.items() if count >= _HABIT}
        return sum(self._known.issuperset(parts) for parts in joined) >= _HABIT

    def tags_in(self, piece: str, row: Row, alone: bool) -> list[str]:
        """Return the tags in one piece of a cell, or raise `BadInput`. A piece is `alone` if it is the whole cell."""
        if is_broken(piece):
            cause = "has a bracket or a quote without its partner."
            raise self._table.cell_problem(row, self._column, cause, "Add or remove one.", unshielded(piece))
        words = _pieces(piece, _ANY)
        if len(words) < 2:
            return [piece]
        parts = _pieces(piece, _LOOSE if _LOOSE.search(piece) else _TIGHT)
        known = sum(part in self._known for part in parts) if len(parts) > 1 else 0
        is_own_list = alone and piece not in self._in_lists
        if _LOOSE.search(piece):
            if (self._habit[_LOOSE] and known) or (is_own_list and known == len(parts) > 2):
                return [tag for part in parts for tag in self.tags_in(part, row, False)]
            if self._habit[_LOOSE] or known == len(parts) or len(parts) > 2:
                raise self._ambiguous(piece, row)
        elif is_own_list and known == len(parts) > 2:
            return parts
        elif known == len(parts) and self._habit[_TIGHT]:
            raise self._ambiguous(piece, row)
        known_words = sum(word in self._known for word in words)
        if is_own_list and known_words >= 2:
            raise self._ambiguous(piece, row)
        if known_words == len(words) or (known_words and (is_own_list or _LOOSE.search(piece))):
            self._doubtful.append((row, piece))
        return [piece]

    def _ambiguous(self, piece: str, row: Row) -> BadInput:
        return self._table.cell_problem(row, self._column, "may be one tag or several.", _FIX, unshielded(piece))

    def warn(self, cards: list[list[str]]) -> None:
        """Warn of the first tag that may be several. So may most of a deck's tags, if they are long and unique."""
        counts = Counter(tag for tags in cards for tag in tags)
        unique = [
            (row, tag)
            for row, tags in zip(self._table.rows, cards, strict=True)
            for tag in tags
            if counts[tag] == 1 and re.search(r"\w[\W_]", tag)
        ]
        if doubtful := self._doubtful or (unique if 3 * len(unique) > counts.total() else []):
            row, tag = doubtful[0]
            others = f", as are {len(doubtful) - 1} more like it" if len(doubtful) > 1 else ""
            note(self._table.place(row), f'"{unshielded(tag)[:60]}" is read as one tag{others}. {_FIX}')
