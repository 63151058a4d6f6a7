"""A deck of scenes: their names, their features, and how alike any two are."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from boardlab.sim.arrays import Floats, frozen
from boardlab.sim.errors import BadInput
from boardlab.sim.files import read_bytes, shown
from boardlab.sim.table_reader import MAX_BYTES, UserTable, read_table

STAND_IN = Path(__file__).with_name("scenes.csv")
MAX_CARDS = 2_000
MAX_FEATURES = 4_096
_NOT_FEATURES = ["name", "text", "id"]


@dataclass(frozen=True)
class Deck:
    """The scenes. Cards are numbered from 0, in the order of the deck's file."""

    digest: str  # decks with the same content are equal
    reading: str = field(compare=False)  # how the file was understood
    names: tuple[str, ...] = field(compare=False, repr=False)
    texts: tuple[str, ...] = field(compare=False, repr=False)
    features: Floats = field(compare=False, repr=False)  # (cards, features), each row of length 1
    cosine: Floats = field(compare=False, repr=False)  # (cards, cards)
    mean: float = field(compare=False)  # of the cosine, over all pairs of different cards
    deviation: float = field(compare=False)

    def __len__(self) -> int:
        return len(self.names)

    def __setstate__(self, state: dict[str, object]) -> None:
        # Arrays come out of a pickle writable, and agents get these ones.
        vars(self).update(state)
        frozen(self.features)
        frozen(self.cosine)


def load_deck(file: str | None = None) -> Deck:
    path = STAND_IN if file is None else Path(file)
    if path.is_dir() or path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise BadInput(f"{shown(path)}: a deck is read from a CSV or TSV file. Save the cards' table as one.")
    return _read_deck(path, hashlib.sha256(read_bytes(path, MAX_BYTES)).hexdigest())


@lru_cache(maxsize=64)
def _read_deck(path: Path, digest: str) -> Deck:
    table = read_table(path, "name", MAX_CARDS)
    _check_names(table)
    tags = next((column for column in ("tags", "tag") if column in table.columns), None)
    names, features = _tag_features(table, tags) if tags else _numeric_features(table)
    unused = [column for column in table.columns if column not in ([tags] if tags else names) + _NOT_FEATURES]
    reading = f"{len(features)} cards with {len(names)} {'tags' if tags else 'features'} ({_some(names)})"
    reading += f", without the columns {_some(unused)}" * bool(unused)
    largest = np.abs(features).max(axis=1, keepdims=True)
    if not largest.all():
        raise table.problem(table.rows[largest.argmin()], "this card has no features. Give it at least one.")
    scaled = features / largest  # so that no square overflows
    unit = scaled / np.linalg.norm(scaled, axis=1, keepdims=True)
    cosine = unit @ unit.T
    pairs = cosine[~np.eye(len(unit), dtype=bool)]
    if pairs.std() < 1e-5:
        raise BadInput(
            f"{table.source}: all pairs of cards are equally alike, so no card fits better than another. "
            "Let some cards share features that others lack."
        )
    return Deck(
        digest,
        reading,
        tuple(row.cells["name"] for row in table.rows),
        tuple(row.cells.get("text", "") for row in table.rows),
        frozen(unit.astype(np.float32)),
        frozen(cosine.astype(np.float32)),
        float(np.float32(pairs.mean())),
        float(np.float32(pairs.std())),
    )


def _check_names(table: UserTable) -> None:
    if len(table.rows) < 4:
        raise BadInput(f"{table.source}: has {len(table.rows)} cards, too few for one round. Add cards.")
    lines: dict[str, int] = {}
    for row in table.rows:
        name = row.cells["name"]
        if not name:
            raise table.problem(row, "this card has no name. Give it one, or remove the row.")
        if lines.setdefault(name, row.line) != row.line:
            raise table.problem(row, f'the name "{name}" is on line {lines[name]} too. Rename one of them.')


def _tag_features(table: UserTable, column: str) -> tuple[list[str], Floats]:
    """One feature for each tag. Tags are single words, unless the deck separates them by punctuation."""
    cells = [row.cells[column].casefold() for row in table.rows]
    punctuated = [row for row, cell in zip(table.rows, cells, strict=True) if re.search(r"[,;|]", cell)]
    spaced = sum(" " in cell and not re.search(r"[,;|]", cell) for cell in cells)
    if 0 < len(punctuated) < spaced:
        fix = "Separate all cards' tags in the same way."
        raise table.problem(punctuated[0], f"these tags are separated by punctuation, and most others by spaces. {fix}")
    separator = r"[,;|\n]" if punctuated else r"\s"
    cards = [{" ".join(tag.split()) for tag in re.split(separator, cell)} - {""} for cell in cells]
    places = {tag: place for place, tag in enumerate(sorted(set().union(*cards)))}
    _check_width(table, len(places))
    features = np.zeros((len(cards), len(places)))
    for card, tags in enumerate(cards):
        features[card, [places[tag] for tag in tags]] = 1
    return list(places), features


def _numeric_features(table: UserTable) -> tuple[list[str], Floats]:
    columns = [column for column in table.columns if column not in _NOT_FEATURES and not table.is_prose(column)]
    _check_width(table, len(columns))
    features = np.array(table.numbers(columns))
    for column, values in zip(columns, features.T, strict=True):
        if len(values) >= 10 and (np.diff(np.sort(values)) == 1).all():
            raise BadInput(
                f'{table.source}: the column "{column}" numbers the cards, and would swamp their features. '
                'Call it "id", or remove it.'
            )
    if len(features) >= 10 and np.allclose(features[-1], features[:-1].sum(axis=0), rtol=1e-3):
        raise table.problem(table.rows[-1], "this row is the total of the rows above, and no card. Remove it.")
    return columns, features


def _some(names: list[str]) -> str:
    return ", ".join(name[:30] for name in names[:4]) + ", ..." * (len(names) > 4)


def _check_width(table: UserTable, features: int) -> None:
    if features == 0:
        raise BadInput(f'{table.source}: the cards have no features. Add a "tags" column, or columns of numbers.')
    if features > MAX_FEATURES:
        raise BadInput(f"{table.source}: has {features:,} features, and the limit is {MAX_FEATURES:,}. Use fewer.")
