"""Words as people type them: one form for texts that look alike, and the headings that a column may stand for."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from unicodedata import normalize

# Soft hyphens, zero-width characters, direction marks and variation selectors.
_INVISIBLE = re.compile("[\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")
_COPIES = {
    *("copies", "copy", "count", "counts", "qty", "quantity", "quantities", "qnty", "amount", "pcs", "duplicates"),
    *("anzahl", "anz", "menge", "stück", "stueck", "stk", "stückzahl", "exemplare", "kopien", "kartenanzahl"),
}
_AROUND_COPIES = {"number", "num", "no", "nr", "n", "of", "card", "cards", "in", "per", "deck", "total", "to", "print"}
_AROUND_COPIES |= {"der", "im", "karten"}


def visible(text: str) -> str:
    """Return the text without the characters that take no room on a screen."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


def plain(text: str) -> str:
    """Return the one form of all texts that look like this one, whatever their Unicode form or width."""
    return normalize("NFKC", visible(text))


def composed(name: str) -> str:
    """Return a name with each accented letter as one character, since macOS may store an "ü" as two."""
    return normalize("NFC", name)


def heading(cell: str) -> str:
    """Return a header's cell as a column's name: in lower case, with underscores for spaces."""
    return "_".join(plain(cell).lower().split())


def bare(column: str) -> str:
    """Return a column's name without punctuation and remarks in brackets: "envelope_(t-y)" gives "envelope"."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"\([^()]*\)|\[[^\[\]]*\]", " ", column)))


def counts_copies(column: str) -> bool:
    """Return whether a column's name says that it holds each card's number of copies."""
    words = set(bare(column).split("_"))
    telling = words - _AROUND_COPIES
    return telling <= _COPIES if telling else {"of", "cards"} <= words


def resembles_copies(column: str) -> bool:
    """Return whether a column's name may be a misspelt one for the number of copies."""
    return bool(get_close_matches(bare(column[:100]), _COPIES, n=1, cutoff=0.82))


def likely_heading(column: str, headings: Mapping[str, Iterable[str]]) -> str | None:
    """Return the heading that a column was likely meant to have, if any. `headings` has each one's other names."""
    meanings = {name: usual for usual, others in headings.items() for name in (*others, usual)}
    name = bare(column[:100])
    near = get_close_matches(name, meanings, n=1, cutoff=0.72) or [word for word in name.split("_") if word in meanings]
    return meanings[near[0]] if near else None
