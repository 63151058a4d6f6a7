"""A table of animals."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from boardlab.sim.ark_nova.animals import FLOCK, KEYWORDS, Animal, Conditions
from boardlab.sim.ark_nova.terms import AVIARY, CATEGORIES, CONTINENTS, PETTING_ZOO, REPTILE_HOUSE, Pending
from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.readers.spelling import composed, plain
from boardlab.sim.readers.tables import Row, UserTable, read_table

STAND_IN = Path(__file__).with_name("animals.csv")
MOST_ANIMALS, FIRST_NUMBER = 1_000, 300  # lower numbers belong to the other cards
_HOMES = {"reptile_house": REPTILE_HOUSE, "aviary": AVIARY, "petting_zoo": PETTING_ZOO, "aquarium": "aquarium"}
_COLUMNS = (
    *("id", "name", "set", "cost", "size", "standard_ok", *_HOMES, "rock", "water", "icons", "conditions"),
    *("appeal", "conservation", "reputation", "abilities", "solo_ability", "reef", "wave"),
)
_ICONS = {name: name for name in (*CONTINENTS, *CATEGORIES, "research")} | {"science": "research"}
_CONDITIONS = _ICONS | {name: name for name in ("animals-ii", "partner-zoo", "university", "reputation")}
_SETS = {"base": False, "mw": True, "marine-worlds": True}
_TRUTHS = dict.fromkeys(("1", "yes", "true", "x"), True) | dict.fromkeys(("0", "no", "false", "", "-"), False)


@dataclass(frozen=True)
class AnimalList:
    """The animals of one table, with a digest of them. Two lists with the same content are equal."""

    digest: str
    animals: tuple[Animal, ...] = field(compare=False, repr=False)
    unread: tuple[str, ...] = field(default=(), compare=False)  # the file's other columns


def load_animals(file: str | None = None) -> AnimalList:
    """Read the animals from a table file, or from the stand-in if no file is given. Raise `BadInput` at a mistake."""
    table = read_table(Path(file) if file else STAND_IN, "name", MOST_ANIMALS)
    if lacking := [column for column in _COLUMNS if column not in table.columns]:
        fix = "`boardlab new animals --game ark-nova --deck` writes a model"
        raise table.lacks(lacking[0], _COLUMNS, f"Add it, even if it stays empty; {fix}.")
    unread = table.take(_COLUMNS)
    animals, lines = [], dict[int, int]()
    for row in table.rows:
        animals.append(animal := _Reader(table, row).animal())
        if lines.setdefault(animal.number, row.line) != row.line:
            raise table.problem(
                row, f"the id {animal.number} is on {table.unit} {lines[animal.number]} too.", "Change one."
            )
    if not any(not animal.marine for animal in animals):
        raise BadInput.at(table.source, 'has no animal of the set "base".', "Add some.")
    return AnimalList(hashlib.sha256(ascii(animals).encode()).hexdigest(), tuple(animals), tuple(unread))


@dataclass
class _Reader:
    """A parser for one row of a table of animals. Its errors name the cell at fault."""

    table: UserTable
    row: Row

    def animal(self) -> Animal:
        """Return the animal that the row describes, or raise `BadInput`."""
        if not (name := " ".join(composed(self.row.cells["name"]).split())):
            raise self.table.problem(self.row, "this animal has no name.", "Give it one, or remove the row.")
        number, rock, water = (
            self.number("id", FIRST_NUMBER, 999_999),
            self.number("rock", 0, 5),
            self.number("water", 0, 5),
        )
        markers = tuple((home, self.number(column, 0, 9)) for column, home in _HOMES.items() if self.items(column))
        standard = self.choice("standard_ok", self.word("standard_ok"), _TRUTHS)
        if not standard and not markers:
            raise self.problem("standard_ok", "is off, and no special enclosure takes this animal.", "Give it a home.")
        icons = [self.choice("icons", item, _ICONS) for item in self.items("icons")]
        keywords = [item for item in self.items("abilities") if item.partition(":")[0] != FLOCK]
        flocks = [
            self.argument("abilities", item, range(1, 6))
            for item in self.items("abilities")
            if item.partition(":")[0] == FLOCK
        ]
        return Animal(
            number=number,
            name=name,
            marine=self.choice("set", self.word("set"), _SETS),
            cost=self.number("cost", 0, 999, blank=None),
            size=self.number("size", 1, 5),
            standard=standard,
            markers=markers,
            rock=rock,
            water=water,
            icons=(*icons, *["rock"] * rock, *["water"] * water),
            conditions=self.conditions(),
            appeal=self.number("appeal", 0, 99, blank=None),
            conservation=self.number("conservation", 0, 20),
            reputation=self.number("reputation", 0, 15),
            abilities=self.effects("abilities", keywords, number),
            solo_abilities=self.solo_abilities(keywords, number),
            flock=min(flocks, default=0),
            reef=self.reef(number),
            wave=self.choice("wave", self.word("wave"), _TRUTHS),
            keywords=tuple(self.items("abilities")),
        )

    def problem(self, column: str, cause: str, fix: str, item: str | None = None) -> BadInput:
        """Return the error for a cell of this row. The error quotes the cell, or only `item` if that is given."""
        return self.table.cell_problem(self.row, column, cause, fix, item)

    def word(self, column: str) -> str:
        """Return a cell as one word in the standard spelling, without the ".0" that a spreadsheet may add."""
        return re.sub(r"[.,]0+$", "", _spelling(self.row.cells[column]))

    def items(self, column: str) -> list[str]:
        """Return the entries that a cell lists, in the standard spelling. An empty cell or a dash lists none."""
        parts = map(_spelling, re.split(r"[;\n+]|,(?!\d)", self.row.cells[column]))
        return [part for part in parts if part not in ("", "-")]

    def number(self, column: str, least: int, most: int, blank: int | None = 0) -> int:
        """Return a cell's whole number, from `least` to `most`.

        The cell may be empty only if `blank` equals `least`.
        """
        if blank == least and not self.items(column):
            return least
        return self.table.whole_number(self.row, column, least, most)

    def choice(self, column: str, item: str, choices: dict[str, Any]) -> Any:
        """Return the value that `choices` has for the item, or raise `BadInput` with a suggestion."""
        if item not in choices:
            raise self.problem(
                column, f"is {('not known' if item else 'empty')}.", suggest(item, filter(None, choices)), item
            )
        return choices[item]

    def argument(self, column: str, item: str, allowed: Sequence[Any]) -> Any:
        """Return the number or word after the item's colon, or None. Raise `BadInput` unless it is in `allowed`."""
        key, _, text = item.partition(":")
        argument = int(text[:9]) if text.isdecimal() else text or None
        if argument not in allowed:
            numbers = [one for one in allowed if isinstance(one, int)]
            forms = [key] if None in allowed else []
            if numbers:
                forms.append(f"{key}:{min(numbers)} to {key}:{max(numbers)}")
            forms += [f"{key}:{one}" for one in allowed if isinstance(one, str)]
            raise self.problem(column, "is not allowed.", f"Write {' or '.join(forms)}", item)
        return argument

    def conditions(self) -> Conditions:
        """Return the animal's conditions. Repeated icons add up; of other repeated conditions the highest counts."""
        needed: Counter[str] = Counter()
        for item in self.items("conditions"):
            name = self.choice("conditions", item.partition(":")[0], _CONDITIONS)
            allowed = range(1, 16) if name == "reputation" else (None, *range(1, 10)) if name in _ICONS else (None,)
            count = self.argument("conditions", item, allowed) or 1
            needed[name] = needed[name] + count if name in _ICONS else max(needed[name], count)
        return tuple(needed.items())

    def effects(self, column: str, items: list[str], card: int) -> tuple[Pending, ...]:
        """Return the effects that these keywords from a column stand for, on the card with this number."""
        keywords = [self.choice(column, item.partition(":")[0], KEYWORDS) for item in items]
        pairs = zip(keywords, items, strict=True)
        return tuple(keyword.effect(self.argument(column, item, keyword.arguments), card) for keyword, item in pairs)

    def solo_abilities(self, keywords: list[str], card: int) -> tuple[Pending, ...]:
        """Return the abilities that the animal has in a game without interaction.

        Its peaceful abilities stay. Its attacks are replaced by the column "solo_ability" or, if that is empty, by
        their usual solo texts.
        """
        usual = {item: KEYWORDS[key].solo.format(text) for item in keywords for key, _, text in [item.partition(":")]}
        own = self.items("solo_ability")
        if own and not any(usual.values()):
            raise self.problem("solo_ability", "would never be used, since no ability here attacks.", "Empty it.")
        self.check_peaceful("solo_ability", own)
        kept = self.effects("abilities", [item for item in keywords if not usual[item]], card)
        return kept + self.effects("solo_ability", own or [usual[item] for item in keywords if usual[item]], card)

    def reef(self, card: int) -> tuple[Pending, ...] | None:
        """Return the animal's reef effects, or None if it is no reef dweller. "none" marks a dweller without one."""
        items = self.items("reef")
        self.check_peaceful("reef", items)
        return self.effects("reef", [item for item in items if item != "none"], card) if items else None

    def check_peaceful(self, column: str, items: list[str]) -> None:
        """Raise `BadInput` if an item is an attack or a flock, which belong in the column "abilities" alone."""
        for item in items:
            key = item.partition(":")[0]
            if key == FLOCK or (key in KEYWORDS and KEYWORDS[key].solo):
                raise self.problem(column, 'can stand only under "abilities".', "Move it there.", item)


def _spelling(text: str) -> str:
    """Return the text in the standard spelling: "Sea Animal" becomes "sea-animal", and "Sprint 2" "sprint:2"."""
    text = re.sub(r" ?: ?| (?=\d+$)", ":", " ".join(plain(text).lower().split()))
    return re.sub("[\\s_\N{EN DASH}]+", "-", text)
