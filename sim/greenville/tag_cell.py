"""The writing around one card's tags: brackets, quotes, hashes, bullets and full stops."""

import re
import string

from boardlab.sim.readers.spelling import plain

_NO_TAG = {"", "none", "null", "nan", "n.a", "keine", "k.a", "?", "/", "+", "&", "and", "und", "*", "\\"}
_NO_TAG |= {"??", "???", "tbd", "todo"}  # not decided yet
_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u2039\u203a`", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb\u300c\u300d", '"')
    | dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u3001\u060c\u061b\u2022\u2023\u2043\u2219\u00b7\u30fb\u25aa\u25cf\u25e6\uf0b7\u00a6", ",")
    | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
    | {"\u3002": ".", "\u3010": "[", "\u3011": "]"}
)
_PAIRS = ("[]", "()", "{}", "<>")
_QUOTED = re.compile(r"""(?<!\w)u?(?:"([^"]*)"|'((?:[^',;|]|(?<=\w)'(?=\w))*+)')(?!\w)|\[\[?([^\[\],;|'"]*)\]\]?""")
# Inside quotes, a separator is swapped for a private character until the cell has been split.
_SHIELD = {ord(mark): 0xF0000 + ord(mark) for mark in string.punctuation + " "}
_UNSHIELD = {private: mark for mark, private in _SHIELD.items()}


def unwrapped(cell: str) -> str:
    """Return a cell's tags with only their separators between them, in lower case. Quoted tags cannot be split."""
    text = plain(_unescaped(cell)).casefold().translate(_LOOK_ALIKES)
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
    text = re.sub(r"(?<![^\s,;|'\"(\[])n/a(?![^\s,;|.'\")\]])", "none", text).rstrip(". ")
    text = _unquoted(text)
    inner = _unbracketed(re.sub(r"^(?:c|set|frozenset|list)(?=\()", "", text))
    text = _unquoted(inner) if re.search("[,;|]", inner) else inner
    text = _QUOTED.sub(_shielded, text)
    text = re.sub(r"(?m)^(?:[-*+>]|\d{1,2}[.)]) ", "", text.strip())
    if text.startswith("#") and not re.search(r"[,;|\n]", text):
        tags = [tag.strip() for tag in text.split("#")[1:]]
        if len(tags) > 1 and all(tags):
            text = ",".join(tags)
    return "" if text in ("na", "nil", "no tags") else " ".join(filter(None, text.split(" ")))


def trimmed(piece: str) -> str:
    """Return one piece of a split cell without the marks around it, or "" if it stands for no tag."""
    piece = re.sub(r"^(?:and|und|&|[-*+]) ", "", piece.strip()).removesuffix(" /").rstrip(". ")
    piece = _unbracketed(piece).removeprefix("#")
    return "" if unshielded(piece).strip("-") in _NO_TAG else piece


def unshielded(piece: str) -> str:
    """Return a piece as the tag that it stands for."""
    return piece.translate(_UNSHIELD)


def is_broken(piece: str) -> bool:
    """Return whether a piece has a bracket or a quote without its partner."""
    if re.match(r"\"|'(?!\d)", piece) or re.search(r'(?<!\d)"$', piece):
        return True
    return any(piece.count(pair[0]) != piece.count(pair[1]) for pair in _PAIRS[:3])


def _shielded(found: re.Match[str]) -> str:
    tag = (found[1] or found[2] or found[3] or "").strip().rstrip(".").removeprefix("#")
    return f" {tag.translate(_SHIELD)} "


def _unescaped(cell: str) -> str:
    """Return the cell with the characters that JSON writes as escapes."""
    if "\\" not in cell:
        return cell
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda found: chr(int(found[1], 16)), cell).replace("\\/", "/")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" and text.count(text[0]) == 2
    return text[1:-1].strip() if is_quoted else text


def _unbracketed(text: str) -> str:
    """Return the text without up to two pairs of brackets that enclose all of it."""
    for _ in range(2):
        if len(text) < 2 or (pair := text[0] + text[-1]) not in _PAIRS:
            break
        depth = 0
        for mark in text[:-1]:
            depth += {pair[0]: 1, pair[1]: -1}.get(mark, 0)
            if not depth:
                return text
        text = text[1:-1].strip()
    return text
