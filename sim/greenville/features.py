"""Cards as vectors: by their tags, their columns of numbers, their texts or their pictures."""

import re
from pathlib import Path
from typing import Literal

import numpy as np

from boardlab.sim.errors import BadInput
from boardlab.sim.greenville.card_file import CardFile
from boardlab.sim.greenville.tags import read_tags
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.readers.embedding import DEFAULT_MODELS, embed_pictures, embed_texts
from boardlab.sim.readers.notes import listed, note
from boardlab.sim.readers.spelling import counts_copies, resembles_copies
from boardlab.sim.readers.tables import UserTable

Kind = Literal["tags", "numbers", "text", "pictures"]
MAX_FEATURES = 4_096
_NOT_FEATURES = re.compile(r"name|text|id|tags?|unnamed:_\d+")  # the last is pandas' name for a row index
#: The columns that a deck may have meant, with the headings that people give them.
_MEANT = {
    "tags": ("tag", "keywords", "keyword", "motifs", "labels", "themes", "schlagworte", "stichworte", "motive"),
    "text": ("description", "caption", "beschreibung"),
}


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
    used = _numeric_columns(table) if kind == "numbers" else [_tag_column(table)] if kind == "tags" else []
    _check_width(table, len(used))
    unused = table.take(["name", "text", *used])
    if kind in DEFAULT_MODELS:
        model = model or DEFAULT_MODELS[kind]
        features = embed_pictures(cards.pictures, model) if kind == "pictures" else embed_texts(_texts(table), model)
        reading = f"by their {kind}, through the model {Path(model).name if Path(model).is_absolute() else model}"
    else:
        names, features = _tag_features(table, used[0]) if kind == "tags" else (used, _numeric_features(table, used))
        noun = "tag" if kind == "tags" else "feature"
        reading = f"with {len(names)} {noun}{'' if len(names) == 1 else 's'} ({_some(names)})"
    reading = f"{len(features)} cards {reading}"
    if unused:
        reading += f", without the columns {listed(unused)}"
        _warn_of_unused(table, unused)
    if kind == "numbers":
        if "text" in table.columns:
            reading += '; set features = "text" to use its texts instead'
        reading += _swamping(used, features)
        for column in filter(resembles_copies, used):
            note(table.source, f'the column "{column}" is read as a feature. Did you mean "copies", which is none?')
    return features, reading


def hints(table: UserTable) -> str:
    """Return a "did you mean" for each column that may be meant as the tags or the texts, to follow a fix."""
    unread = [column for column in table.columns if not _NOT_FEATURES.fullmatch(column) and table.is_prose(column)]
    return "".join(f" The column {hint}" for hint in table.near_misses(unread, _wanted(table)))


def _wanted(table: UserTable) -> dict[str, tuple[str, ...]]:
    return {"text": _MEANT["text"]} if _tag_column(table) else _MEANT


def _warn_of_unused(table: UserTable, unused: list[str]) -> None:
    table.warn_of_near_misses((column for column in unused if not _NOT_FEATURES.fullmatch(column)), _wanted(table))
    if _tag_column(table) and (more := [column for column in unused if re.fullmatch(r"tags?[_.]?\d+", column)]):
        note(table.source, f'the tags under {listed(more)} are not read. Put all tags into the column "tags".')
    copies = next((column for column in table.columns if counts_copies(column) and not table.is_prose(column)), None)
    if copies and any(row.cells[copies] not in ("", "1") for row in table.rows):
        note(table.source, f'the column "{copies}" counts copies, and is not read. Each row is one card.')


def _tag_column(table: UserTable) -> str:
    return next((column for column in ("tags", "tag") if column in table.columns), "")


def _numeric_columns(table: UserTable) -> list[str]:
    others = (column for column in table.columns if not (_NOT_FEATURES.fullmatch(column) or counts_copies(column)))
    return [column for column in others if not table.is_prose(column)]


def _texts(table: UserTable) -> list[str]:
    for row in table.rows:
        if not row.cells["text"]:
            raise table.problem(row, "this card has no text.", "Describe it in a sentence, or remove the row.")
    return [" ".join(row.cells["text"].split()) for row in table.rows]


def _tag_features(table: UserTable, column: str) -> tuple[list[str], Floats]:
    """Return the tags, and (cards, tags) with a 1 where a card has the tag."""
    last = table.rows[-1]
    if re.fullmatch(r"(total|sum|summe|gesamt):?", last.cells["name"].casefold()) and last.cells[column].isdecimal():
        raise table.problem(last, "this row counts the rows above, and is no card.", "Remove it.")
    cards = read_tags(table, column)
    places = {tag: place for place, tag in enumerate(sorted(set().union(*cards)))}
    _check_width(table, len(places))
    features = np.zeros((len(cards), len(places)))
    for card, tags in enumerate(cards):
        features[card, [places[tag] for tag in tags]] = 1
    return list(places), features


def _numeric_features(table: UserTable, columns: list[str]) -> Floats:
    features = np.array(table.numbers(columns))
    for column, values in zip(columns, features.T, strict=True):
        if len(values) >= 10 and _numbers_the_cards(values):
            raise BadInput.at(
                table.source,
                f'the column "{column}" numbers the cards, and would swamp their features.',
                f'Call it "id", or remove it.{hints(table)}',
            )
    # Among a few cards one may be the sum of the others by chance, so there its name must say so too.
    named_so = re.search("total|sum|gesamt", table.rows[-1].cells["name"].casefold())
    if (len(features) >= 10 or named_so) and np.allclose(features[-1], features[:-1].sum(axis=0), rtol=1e-3):
        raise table.problem(table.rows[-1], "this row is the total of the rows above, and no card.", "Remove it.")
    return features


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
