"""A deck of scenes: their names, their features, and how alike any two are."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from boardlab.sim.errors import BadInput
from boardlab.sim.greenville.card_file import end_of, read_cards
from boardlab.sim.greenville.features import Kind, features_of, hints, kinds_of
from boardlab.sim.kernels.arrays import Floats, frozen
from boardlab.sim.readers.notes import listed

STAND_IN = Path(__file__).with_name("scenes.csv")


@dataclass(frozen=True)
class Deck:
    """The scenes. Cards are numbered from 0, in the order of the deck's file."""

    digest: str  # decks with the same content are equal
    kind: Kind = field(compare=False)  # what its features are
    reading: str = field(compare=False)  # how the file was understood
    end: str = field(compare=False)  # the place of its last card, for messages
    names: tuple[str, ...] = field(compare=False, repr=False)
    texts: tuple[str, ...] = field(compare=False, repr=False)
    pictures: tuple[Path, ...] = field(compare=False, repr=False)  # if it has any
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


def load_deck(file: str | None = None, kind: Kind | None = None, model: str | None = None) -> Deck:
    """Read a deck, and work out its cards' features and how alike each pair is.

    By default it reads the stand-in, by the most natural kind of feature, and with that kind's default model if it
    takes one.
    """
    path = STAND_IN if file is None else Path(file)
    cards = read_cards(path)
    table, offered = cards.table, kinds_of(cards)
    if not offered:
        fix = f'Add a "tags" or a "text" column, or numbers. The columns are {listed(table.unnamed + table.columns)}.'
        raise BadInput.at(table.source, "the cards have no features.", fix + hints(table))
    if kind and kind not in offered:
        source = "The stand-in deck" if file is None else table.source
        raise BadInput.at(
            source, f"has no {kind} to see the cards by.", f"Use one of: {', '.join(offered)}.{hints(table)}"
        )
    kind = kind or offered[0]
    features, reading = features_of(cards, kind, model)
    largest = np.abs(features).max(axis=1, keepdims=True, initial=0)
    if not largest.all():
        fix = f"Give it at least one. The deck was read as {reading}.{hints(table)}"
        raise table.problem(table.rows[largest.argmin()], "this card has no features.", fix)
    scaled = features.astype(float) / largest  # so that no square overflows
    unit = scaled / np.linalg.norm(scaled, axis=1, keepdims=True)
    cosine = unit @ unit.T
    pairs = cosine[~np.eye(len(unit), dtype=bool)]
    if pairs.std() < 1e-5:
        raise BadInput.at(
            table.source,
            "all pairs of cards are equally alike, so no card fits better than another.",
            f"Let some cards share features that others lack. It was read as {reading}.{hints(table)}",
        )
    names, texts = (tuple(str(row.cells.get(column, "")) for row in table.rows) for column in ("name", "text"))
    return Deck(
        hashlib.sha256(repr((names, texts)).encode() + unit.tobytes()).hexdigest(),
        kind,
        reading,
        end_of(cards),
        names,
        texts,
        cards.pictures,
        frozen(unit.astype(np.float32)),
        frozen(cosine.astype(np.float32)),
        float(np.float32(pairs.mean())),
        float(np.float32(pairs.std())),
    )
