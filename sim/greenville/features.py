"""Cards as vectors: by their tags, their columns of numbers, their texts or their pictures."""

import re
from pathlib import Path
from typing import Literal

import numpy as np

from boardlab.sim.errors import BadInput
from boardlab.sim.greenville.card_file import CardFile
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.readers.embedding import DEFAULT_MODELS, embed_pictures, embed_texts
from boardlab.sim.readers.tables import UserTable

Kind = Literal["tags", "numbers", "text", "pictures"]
MAX_FEATURES = 4_096
_NOT_FEATURES = ["name", "text", "id"]


def kinds_of(cards: CardFile) -> list[Kind]:
    """Return the kinds of feature that these cards offer, the most natural first."""
    table = cards.table
    # One column of numbers beside texts is more likely a cost or a count than what the cards are about.
    offered: dict[Kind, object] = {
        "pictures": cards.pictures,
        "tags": _tag_column(table),
        "numbers": len(_numeric_columns(table)) > ("text" in table.columns),
        "text": "text" in table.columns,
    }
    return [kind for kind, there in offered.items() if there]


def features_of(cards: CardFile, kind: Kind, model: str | None) -> tuple[Floats, str]:
    """Return the cards' vectors, as (cards, features), and a phrase that says how the file was read for them."""
    table = cards.table
    if kind in DEFAULT_MODELS:
        model = model or DEFAULT_MODELS[kind]
        features = embed_pictures(cards.pictures, model) if kind == "pictures" else embed_texts(_texts(table), model)
        reading, used = (
            f"by their {kind}, through the model {Path(model).name if Path(model).is_absolute() else model}",
            [],
        )
    else:
        tags = _tag_column(table)
        names, features = _tag_features(table, tags) if kind == "tags" else _numeric_features(table)
        reading = f"with {len(names)} {'tags' if kind == 'tags' else 'features'} ({_some(names)})"
        used = [tags] if kind == "tags" else names
    unused = [column for column in table.columns if column not in used + _NOT_FEATURES]
    reading = f"{len(features)} cards {reading}"
    if unused:
        reading += f", without the columns {_some(unused)}"
    if kind == "numbers":
        if "text" in table.columns:
            reading += '; set features = "text" to use its texts instead'
        reading += _swamping(used, features)
    return features, reading


def _tag_column(table: UserTable) -> str:
    return next((column for column in ("tags", "tag") if column in table.columns), "")


def _numeric_columns(table: UserTable) -> list[str]:
    others = (column for column in table.columns if column not in (*_NOT_FEATURES, _tag_column(table)))
    return [column for column in others if not table.is_prose(column)]


def _texts(table: UserTable) -> list[str]:
    for row in table.rows:
        if not row.cells["text"]:
            raise table.problem(row, "this card has no text.", "Describe it in a sentence, or remove the row.")
    return [" ".join(row.cells["text"].split()) for row in table.rows]


def _tag_features(table: UserTable, column: str) -> tuple[list[str], Floats]:
    """Return the tags, and (cards, tags) with a 1 where a card has the tag.

    Tags are single words, unless the deck separates them by punctuation.
    """
    cells = [row.cells[column].casefold() for row in table.rows]
    punctuated = [row for row, cell in zip(table.rows, cells, strict=True) if re.search(r"[,;|]", cell)]
    spaced = sum(" " in cell and not re.search(r"[,;|]", cell) for cell in cells)
    if 0 < len(punctuated) < spaced:
        fix = "Separate all cards' tags in the same way."
        raise table.problem(punctuated[0], "these tags are separated by punctuation, and most others by spaces.", fix)
    separator = r"[,;|\n]" if punctuated else r"\s"
    cards = [{" ".join(tag.split()) for tag in re.split(separator, cell)} - {""} for cell in cells]
    places = {tag: place for place, tag in enumerate(sorted(set().union(*cards)))}
    _check_width(table, len(places))
    features = np.zeros((len(cards), len(places)))
    for card, tags in enumerate(cards):
        features[card, [places[tag] for tag in tags]] = 1
    return list(places), features


def _numeric_features(table: UserTable) -> tuple[list[str], Floats]:
    columns = _numeric_columns(table)
    _check_width(table, len(columns))
    features = np.array(table.numbers(columns))
    for column, values in zip(columns, features.T, strict=True):
        if len(values) >= 10 and _numbers_the_cards(values):
            raise BadInput.at(
                table.source,
                f'the column "{column}" numbers the cards, and would swamp their features.',
                'Call it "id", or remove it.',
            )
    # Among a few cards one may be the sum of the others by chance, so there its name must say so too.
    named_so = re.search("total|sum|gesamt", table.rows[-1].cells["name"].casefold())
    if (len(features) >= 10 or named_so) and np.allclose(features[-1], features[:-1].sum(axis=0), rtol=1e-3):
        raise table.problem(table.rows[-1], "this row is the total of the rows above, and no card.", "Remove it.")
    return columns, features


def _numbers_the_cards(values: Floats) -> bool:
    """Return whether a column looks like card numbers: whole, each once, and with few gaps where cards were cut."""
    steps = np.diff(np.sort(values))
    return bool((values % 1 == 0).all() and steps.min() >= 1 and (steps == 1).mean() > 0.7)


def _swamping(names: list[str], features: Floats) -> str:
    """Return a remark if one column of numbers nearly sets every card's direction by itself, and else ""."""
    sizes = np.abs(features).mean(axis=0)
    others = np.delete(sizes, sizes.argmax())
    if not len(others) or sizes.max() < 10 * others.max():
        return ""
    return f'; "{names[sizes.argmax()]}" is over ten times the others\' size and swamps them, so scale or remove it'


def _some(names: list[str]) -> str:
    listed = ", ".join(name[:30] for name in names[:4])
    return f"{listed}, ..." if len(names) > 4 else listed


def _check_width(table: UserTable, features: int) -> None:
    if features > MAX_FEATURES:
        raise BadInput.at(table.source, f"has {features:,} features, and the limit is {MAX_FEATURES:,}.", "Use fewer.")
