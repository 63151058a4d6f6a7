"""Symbols and requirements as people type them: "2 grubs + (frog or bird) + next to house"."""

import re
from collections.abc import Collection, Iterator
from math import prod

from boardlab.sim.errors import BadInput
from boardlab.sim.meadow.pieces import MOST_NEEDS, MOST_WAYS
from boardlab.sim.readers.spelling import plain

#: The alternatives of one requirement: each a symbol's name, and whether it has arrows.
Wish = tuple[tuple[str, bool], ...]

_MOST_CHARACTERS = 400
_NOTHING = ("", "-", "\N{EN DASH}", "\N{EM DASH}", "none", "nothing", "n/a", "0")
_SAME = {
    "wolve": "wolf",
    "predator": "wolf",
    "fungi": "fungus",
    "mushroom": "fungus",
    "cold blooded": "frog",
    "small mammal": "paw",
    "raptor": "bird of prey",
    "larva": "grub",
    "larvae": "grub",
    "litter": "litterfall",
}
_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "a": 1, "an": 1}
_TIMES = "x*\N{MULTIPLICATION SIGN}"
_AND, _OR = r"[+&;,\n]|\band\b", r"[/|]|\bor\b"
_COUNT_BEFORE = re.compile(rf"(?:(\d+)(?:x|\s*[{_TIMES[1:]}]|\s+x\b)?|({'|'.join(_COUNTS)})\s)\s*(.+)", re.S)
_COUNT_AFTER = re.compile(
    rf"(.+?)\s*(?:(?<![a-z])x|[{_TIMES[1:]}])\s*(\d+)|(.+?)\s*\(\s*[{_TIMES}]?\s*(\d+)\s*\)", re.S
)
_NEAR = "next to|adjacent to|adjacent|beside|near|arrowed|with arrows|arrows"
_ARROWS = "<>\u2190\u2192\u2194\u2b05\u27a1\u25c4\u25ba\ufe0f"
_BESIDE = re.compile(
    rf"(?:{_NEAR})\b:?\s*(?:an?\s)?(.+)|(.+?)\s*(?:\((?:{_NEAR})\)|\s(?:{_NEAR}))"
    rf"|-*[{_ARROWS}][-{_ARROWS}\s]*(.+?)[-{_ARROWS}\s]*|(.+?)[-\s]*[{_ARROWS}][-{_ARROWS}]*",
    re.S,
)


class Unreadable(BadInput):
    """A text of symbols that cannot be read. The error says what is wrong, and how to write it."""


def symbol_key(name: str) -> str:
    """Return a key that is equal for all names of one symbol: in any case, singular or plural, or a known synonym."""
    words = re.split(r"[\s_-]+", plain(name).casefold().strip())
    singular = " ".join(re.sub(r"(?<=\w\w)ie$", "y", _stem(word)) for word in words)
    return _SAME.get(singular, singular)


def _stem(word: str) -> str:
    return re.sub(r"(?:(?<=ss)|(?<=[^aeiou]us)|(?<=sh)|(?<=ch)|(?<=x))es$|(?<=\w\w[^su])s$", "", word)


def read_needs(text: str, known: Collection[str] = ()) -> list[Wish]:
    """Return the requirements that a text lists, one for each copy, or raise `Unreadable`.

    Names with only spaces between them are told apart by their `known` keys.
    """
    if len(text) > _MOST_CHARACTERS or len(text := plain(text)) > _MOST_CHARACTERS:
        raise Unreadable(f"is longer than the limit of {_MOST_CHARACTERS} characters.", "Shorten it")
    text = re.sub(r"[^\S\n]+", " ", text).lower().strip().removesuffix(".").replace("[", "(").replace("]", ")")
    if text in _NOTHING:
        return []
    if re.search(r",[^+&;()]*\bor\b", text) and len(_split(text, r"\bor\b")) > 1:
        raise Unreadable("may mean one requirement or several.", 'Write "a / b / c" for one of them, or "a + b / c"')
    wishes = [wish for part in _split(_bare(text), _AND) if part for wish in _wishes(part, known)]
    if len(wishes) > MOST_NEEDS:
        raise _too_many()
    if prod(map(len, wishes)) > MOST_WAYS:
        raise Unreadable(f"can be met in more than the limit of {MOST_WAYS} ways.", "Use fewer alternatives")
    return wishes


def _wishes(text: str, known: Collection[str]) -> Iterator[Wish]:
    text = _bare(text)
    if len(_split(text, _OR)) > 1:
        yield _alternatives(text, False)
        return
    count, text = _counted(text)
    if count > MOST_NEEDS:
        raise _too_many()
    words = text.split()
    if symbol_key(text) not in known and len(words) > 1 and all(symbol_key(word) in known for word in words):
        if count != 1:
            raise Unreadable("leaves open what the number counts.", "Put a + between the symbols")
        yield from (((word, False),) for word in words)
    else:
        yield from [_alternatives(text, False)] * count


def _alternatives(text: str, beside: bool) -> Wish:
    text = _bare(text)
    sides = _split(text, _OR)
    if len(sides) == 1:
        if found := _BESIDE.fullmatch(text):
            return _alternatives(next(filter(None, found.groups())), True)
        return ((_name(text), beside),)
    if not all(sides):
        raise Unreadable("has a slash with nothing on one side.", "Name both alternatives")
    counted = [_counted(side) for side in sides]
    if any(count != 1 for count, _ in counted):
        raise Unreadable("has a number inside an alternative.", 'Write "2 x (a / b)", or "a + a / b"')
    parts = [_alternatives(side, beside) for _, side in counted]
    trailing = re.search(rf"(?:{_NEAR})\)?$", sides[-1]) and sides[-1] == _bare(sides[-1])
    may_reach_over = re.match(_NEAR, sides[0]) or trailing
    if may_reach_over and not all(arrows for part in parts for _, arrows in part):
        raise Unreadable("leaves open what the arrows are on.", 'Write "next to (a / b)", or "b / next to a"')
    return tuple(dict.fromkeys(side for part in parts for side in part))


def _counted(text: str) -> tuple[int, str]:
    if found := _COUNT_BEFORE.fullmatch(text):
        return int(found[1][:9]) if found[1] else _COUNTS[found[2]], found[3]
    if found := _COUNT_AFTER.fullmatch(text):
        return int((found[2] or found[4])[:9]), found[1] or found[3]
    return 1, text


def _name(text: str) -> str:
    if re.search(_AND, text):
        raise Unreadable("has several symbols on one side of a slash.", "Each alternative is a single symbol")
    if re.search(rf"[()?\d{_ARROWS}*=]", text) or re.search(rf"\b(?:{_NEAR})\b", text) or not text.strip("-. "):
        raise Unreadable("cannot be read.", 'Write it like "2 grubs + frog / bird + next to house"')
    return " ".join(text.split())


def _split(text: str, separator: str) -> list[str]:
    """Split the text at each separator that stands outside brackets."""
    parts, start, depth = [], 0, 0
    for found in re.finditer(rf"[()]|{separator}", text):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if depth < 0:
            break
        if not depth and found[0] != ")":
            parts.append(text[start : found.start()].strip())
            start = found.end()
    if depth:
        raise Unreadable("has a bracket without its partner.", "Add or remove one")
    return [*parts, text[start:].strip()]


def _bare(text: str) -> str:
    """Return the text without any brackets that enclose all of it."""
    text = text.strip()
    while re.fullmatch(r"\((?:[^()]|\([^()]*\))*\)", text):
        text = text[1:-1].strip()
    return text


def _too_many() -> Unreadable:
    return Unreadable(f"has more than the limit of {MOST_NEEDS} symbols.", "Use fewer")
