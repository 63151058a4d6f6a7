"""A deck as its designer keeps it: a table, or a folder of pictures that may hold a table too."""

import re
from dataclasses import dataclass
from pathlib import Path

from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.readers.files import files_in, shown
from boardlab.sim.readers.pictures import ENDINGS
from boardlab.sim.readers.spelling import composed
from boardlab.sim.readers.tables import Row, UserTable, read_table

MAX_CARDS, FEWEST_CARDS = 2_000, 4
_TABLES = ("cards.csv", "cards.tsv", "cards.xlsx")
_UNREAD_PICTURES = (".heic", ".avif", ".svg", ".psd")


@dataclass(frozen=True)
class CardFile:
    """A deck's table as it was read, and the cards' picture files if it has any."""

    table: UserTable  # for a folder without one, just the names
    pictures: tuple[Path, ...] = ()  # by card


def read_cards(path: Path) -> CardFile:
    """Read a deck from a table or a folder, and check that it has enough cards, each with a name of its own."""
    cards = _read_folder(path) if path.is_dir() else CardFile(read_table(path, "name", MAX_CARDS))
    table = cards.table
    lines: dict[str, int] = {}
    for row in table.rows:
        name = row.cells["name"]
        if not name:
            raise table.problem(row, "this card has no name.", "Give it one, or remove the row.")
        if lines.setdefault(composed(name), row.line) != row.line:
            raise table.problem(row, f'the name "{name}" is on {table.unit} {lines[name]} too.', "Rename one of them.")
    if len(table.rows) < FEWEST_CARDS:
        raise BadInput.at(
            f"{end_of(cards)}", f"the deck ends after {len(table.rows)} cards, too few for one round.", "Add cards."
        )
    return cards


def end_of(cards: CardFile) -> str:
    """Return the place of the deck's last card for a message, or just the file or folder if it has no lines."""
    table = cards.table
    return table.place(table.rows[-1]) if table.rows and table.rows[-1].line else table.source


def _read_folder(folder: Path) -> CardFile:
    files = sorted(files_in(folder), key=_natural_order)
    pictures: dict[str, Path] = {}
    for file in files:
        if file.suffix.lower() in _UNREAD_PICTURES and not any(file.with_suffix(end).exists() for end in ENDINGS):
            raise BadInput.at(shown(file), "this kind of picture cannot be read.", "Save it as PNG or JPEG.")
        if file.suffix.lower() in ENDINGS and (first := pictures.setdefault(composed(file.stem), file)) != file:
            raise BadInput.at(shown(file), f'{first.name} is the card "{file.stem}" too.', "Rename one.")
    if not pictures:
        raise BadInput.at(
            shown(folder), "holds no pictures.", "Put a PNG or JPEG for each card into it, or name a table."
        )
    if len(pictures) > MAX_CARDS:
        raise BadInput.at(
            shown(folder), f"holds {len(pictures):,} pictures, and the limit is {MAX_CARDS:,}.", "Use fewer."
        )
    listed = next((file for file in files if file.name.lower() in _TABLES), None)
    if listed is None:
        names = UserTable(shown(folder), ["name"], [Row(0, {"name": file.stem}) for file in pictures.values()])
        return CardFile(names, tuple(pictures.values()))
    table = read_table(listed, "name", MAX_CARDS)
    named = [composed(row.cells["name"]) for row in table.rows]
    for row, name in zip(table.rows, named, strict=True):
        if name not in pictures:
            fix = suggest(
                row.cells["name"], pictures, otherwise="Name each card as its picture's file, without the ending."
            )
            raise table.problem(row, f'''the folder has no picture "{row.cells["name"]}".''', fix)
    if unlisted := pictures.keys() - set(named):
        raise BadInput.at(
            table.source, f'has no row for the picture "{min(unlisted)}".', "Add one, or move the picture."
        )
    return CardFile(table, tuple(pictures[name] for name in named))


def _natural_order(file: Path) -> list[tuple[int, str]]:
    """Return a sort key that puts card2 before card10, and is the same on every system."""
    return [(int(digits or 0), text) for text, digits in re.findall(r"(\D*)(\d{0,18})", file.name)]
