"""A designer's table of cards, starting cards and goal tokens."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.meadow.cards import Card, Deck, Goal, Need, Side
from boardlab.sim.meadow.needs import Unreadable, Wish, read_needs, symbol_key
from boardlab.sim.meadow.pieces import (
    DECKS,
    DISCOVERY,
    ENVELOPES,
    GROUND,
    KINDS,
    LANDSCAPE,
    MOST_CARDS,
    MOST_IN_DECK,
    MOST_SYMBOLS,
    NO_DECK,
    OBSERVATION,
)
from boardlab.sim.readers.spelling import bare, composed, counts_copies, visible
from boardlab.sim.readers.tables import Row, UserTable, read_table

STAND_IN = Path(__file__).with_name("cards.csv")
MOST_POINTS = 99
_START, _GOAL = 4, 5
_TYPES = (*KINDS, "start", "goal")
_GROUNDS = ("litterfall", "grass", "sand", "rock", "wetland")
#: Each column, with the other headings that it goes by.
_HEADINGS = {
    "type": ("kind", "card_type"),
    "deck": ("back",),
    "points": ("vp", "victory_points"),
    "needs": ("requirements", "requirement", "requires"),
    "gives": ("provides", "symbols", "symbol"),
    "ground": ("grounds", "terrain"),
    "envelope": ("envelopes",),
    "copies": ("count", "quantity", "qty"),
}
_OPTIONAL = ("ground", "envelope", "copies")
_DECK_NAMES = {name: deck for deck, word in enumerate(("west", "south", "east", "north")) for name in (word, word[0])}
_ENVELOPE_NAMES = {"": "", "-": "", "none": "", "base": ""} | {name.lower(): name for name in ENVELOPES}


@dataclass(frozen=True)
class _Line:
    """One row of the table, with its type and with its cells under the usual headings."""

    table: UserTable
    row: Row
    headings: dict[str, str]  # the file's own, for each of the usual ones
    cells: dict[str, str]  # under the usual headings
    kind: int

    def problem(self, column: str, cause: str, fix: str) -> BadInput:
        """Return the error for a cell, which names the column by the file's own heading."""
        return self.table.cell_problem(self.row, self.headings.get(column) or column, cause, fix)

    def wishes(self, column: str, known: set[str]) -> list[Wish]:
        """Return the symbols or requirements that a cell lists, or raise `BadInput` if it cannot be read."""
        try:
            return read_needs(self.cells[column], known)
        except Unreadable as error:
            raise self.problem(column, error.cause, error.fix) from None

    def choice(self, column: str, choices: dict[str, object], listed: tuple[str, ...]) -> object:
        """Return the value in `choices` that a cell names, or raise `BadInput` that offers the `listed` words."""
        word = re.sub(rf"^{column} | {column}$", "", " ".join(visible(self.cells[column]).lower().split()))
        if word not in choices:
            raise self.problem(
                column, f"is {('not a choice' if word else 'empty')}.", f"Use one of: {', '.join(listed)}"
            )
        return choices[word]

    def number(self, column: str, least: int, most: int, blank: int | None) -> int:
        """Return a cell as a whole number from `least` to `most`. An empty cell gives `blank`, unless that is None."""
        if blank is not None and self.cells[column] in ("", "-"):
            return blank
        return self.table.whole_number(self.row, self.headings[column], least, most)


def load_deck(file: str | None = None) -> Deck:
    """Read and check a table of cards, by default the stand-in.

    The stand-in also supplies the starting card and the goal tokens, if the table has none.
    """
    table = read_table(Path(file) if file else STAND_IN, "name", 2 * MOST_CARDS)
    headings = _headings(table)
    unread = table.take(["name", *headings.values()])
    table.warn_of_near_misses(unread, {column: _HEADINGS[column] for column, own in headings.items() if not own})
    lines, borrowed = _lines(table), []
    for kind, what in ((_START, "starting card"), (_GOAL, "goal tokens")):
        if not any(line.kind == kind for line in lines):
            lines += [line for line in _lines(read_table(STAND_IN, "name", MOST_CARDS)) if line.kind == kind]
            borrowed.append(what)
    symbols = _Symbols(lines)
    playing = [(card, line) for line in lines if line.kind < _START for card in _copies(line, symbols)]
    _check_decks(table, playing)
    sides = [(_card(line, symbols), line) for line in lines if line.kind == _START]
    if len(sides) > 2:
        raise table.problem(sides[2][1].row, "the starting card has only two sides.", "Remove this row.")
    goals = [(_goal(line, symbols), line) for line in lines if line.kind == _GOAL]
    _check_goals(goals)
    playing += [sides[0], sides[-1]]
    places = [
        line.table.place(line.row) if line.table is table else f"{table.source}, with the stand-in's goal tokens"
        for _, line in (*playing, *goals)
    ]
    return Deck(
        tuple(card for card, _ in playing),
        tuple(goal for goal, _ in goals),
        tuple(symbols.names),
        symbols.numbers.get("ungulate"),
        table.source,
        tuple(places),
        tuple(borrowed),
        tuple(unread),
        tuple((own, column) for column, own in headings.items() if own not in ("", column, *_HEADINGS[column])),
    )


def _headings(table: UserTable) -> dict[str, str]:
    """Return the file's own heading for each of the usual ones, or "" for an optional column that it lacks."""
    headings = {}
    for column, others in _HEADINGS.items():
        found = [column] if column in table.columns else [name for name in others if name in table.columns]
        found = found or [name for name in table.columns if _stands_for(table, name, column)]
        if len(found) > 1:
            raise BadInput.at(
                table.source, f'"{found[0]}" and "{found[1]}" may both be "{column}".', "Rename the one that is."
            )
        if not found and column not in _OPTIONAL:
            raise table.lacks(column, ["name", *_HEADINGS], "Add it; `boardlab new --deck` writes a model.", others)
        headings[column] = found[0] if found else ""
    return headings


def _stands_for(table: UserTable, name: str, column: str) -> bool:
    """Return whether a heading is this column's but for punctuation or a remark in brackets, or means copies."""
    if column == "copies":
        return counts_copies(name) and not table.is_prose(name)  # "copy" may be a card's text
    return bare(name) in (column, *_HEADINGS[column])


def _lines(table: UserTable) -> list[_Line]:
    headings, lines = _headings(table), []
    for row in table.rows:
        cells = {"name": composed(str(row.cells["name"]))} | {
            name: str(row.cells.get(own, "")) for name, own in headings.items()
        }
        kind = symbol_key(cells["type"].rstrip(".")).removesuffix(" card").removesuffix(" token").removesuffix("ing")
        if kind not in _TYPES:
            cause = "is not a choice." if kind else "is empty."
            raise table.cell_problem(row, headings["type"], cause, suggest(kind, _TYPES))
        lines.append(_Line(table, row, headings, cells, _TYPES.index(kind)))
    return lines


class _Symbols:
    """A deck's symbols, numbered as they come. Each keeps the name under which it is first given."""

    def __init__(self, lines: list[_Line]) -> None:
        self.names: list[str] = []
        self.numbers: dict[str, int] = {}
        given = {
            column: {symbol_key(wish[0][0]) for line in lines for wish in line.wishes(column, set())}
            for column in ("ground", "gives")
        }
        self.grounds = {*_GROUNDS, *given["ground"]}
        words = {key for key in self.grounds | given["gives"] if " " not in key}
        self.known = words | {key for key in given["gives"] | self.grounds if not {*key.split()} <= words}
        for line in lines:
            if line.kind in (GROUND, OBSERVATION, _START):
                self.given(line)

    def number(self, name: str, line: _Line, column: str) -> int:
        """Return a symbol's number, and give it the next one if it is new."""
        if (key := symbol_key(name)) not in self.numbers:
            if len(self.names) == MOST_SYMBOLS:
                raise line.problem(
                    column, f"brings more than the limit of {MOST_SYMBOLS} symbols.", "Check their spelling."
                )
            self.numbers[key] = len(self.names)
            self.names.append(name)
        return self.numbers[key]

    def given(self, line: _Line) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Return the symbols that a card gives: its ground symbols, and its others."""
        found: dict[int, bool] = {}
        for column in ("ground", "gives"):
            for (name, beside), *others in line.wishes(column, self.known):
                if symbol_key(name) == _TYPES[line.kind]:
                    continue
                if beside or others or self.number(name, line, column) in found:
                    raise line.problem(column, "is not a list of different symbols.", "Name each once, with + between.")
                found[self.number(name, line, column)] = symbol_key(name) in self.grounds
        return tuple(one for one in found if found[one]), tuple(one for one in found if not found[one])

    def needed(self, line: _Line) -> tuple[Need, ...]:
        """Return a card's requirements, without the road or the landscape that its type implies."""
        implied = {LANDSCAPE: ["road"], DISCOVERY: ["landscape"]}.get(line.kind, [])
        needs = []
        for wish in line.wishes("needs", self.known | {"road", "landscape"}):
            keys = [symbol_key(name) for name, _ in wish]
            if keys == implied:
                implied = []
            elif {"road", "landscape"} & {*keys}:
                raise line.problem(
                    "needs", "is not possible.", "A landscape needs one road, and a discovery one landscape."
                )
            else:
                needs.append(tuple(Side(self.number(name, line, "needs"), beside) for name, beside in wish))
        return tuple(needs)


def _copies(line: _Line, symbols: _Symbols) -> list[Card]:
    card, count = _card(line, symbols), line.number("copies", 0, MOST_IN_DECK, 1)
    return [card._replace(name=f"{card.name} ({copy + 1})") if copy else card for copy in range(count)]


def _card(line: _Line, symbols: _Symbols) -> Card:
    if not line.cells["name"]:
        raise line.table.problem(line.row, "this card has no name.", "Give it one, or remove the row.")
    kind = GROUND if line.kind == _START else line.kind
    needs, (ground, gives) = symbols.needed(line), symbols.given(line)
    if kind == GROUND and needs:
        raise line.problem("needs", "is not possible, since a ground costs nothing.", "Empty it, or change the type.")
    if kind == GROUND and not ground:
        raise line.problem("ground", "names no ground symbol.", "Give this ground one there, such as grass.")
    if kind == OBSERVATION and not needs:
        raise line.problem(
            "needs", "names nothing, so no column could take this observation.", "Give it a requirement."
        )
    if kind != GROUND and ground:
        raise line.table.problem(line.row, f'only a ground can give "{symbols.names[ground[0]]}".', "Change the type.")
    if kind in (LANDSCAPE, DISCOVERY) and gives:
        raise line.problem("gives", f"is not possible, since a {KINDS[kind]} supplies no symbols.", "Empty it.")
    points = line.number("points", 0, MOST_POINTS, 0 if kind == GROUND else None)
    deck = NO_DECK if line.kind == _START else line.choice("deck", dict(_DECK_NAMES), DECKS)
    assert isinstance(deck, int)
    return Card(" ".join(line.cells["name"].split()), kind, deck, points, needs, ground, gives, _envelope(line))


def _goal(line: _Line, symbols: _Symbols) -> Goal:
    """Return a row's goal token. Its symbol stands under `gives`, `needs` or `ground`, or else is its name."""
    column = next((column for column in ("gives", "needs", "ground") if line.cells[column]), "name")
    wishes = line.wishes(column, symbols.known)
    if len(wishes) != 1 or len(wishes[0]) != 1:
        raise line.problem(column, "is not one symbol.", "Give each goal token a row of its own.")
    return Goal(symbols.number(wishes[0][0][0], line, column), _envelope(line))


def _envelope(line: _Line) -> str:
    return str(line.choice("envelope", dict(_ENVELOPE_NAMES), ENVELOPES))


def _check_decks(table: UserTable, cards: list[tuple[Card, _Line]]) -> None:
    rows: dict[str, Row] = {}
    sizes: Counter[int] = Counter()
    for card, line in cards:
        if (first := rows.setdefault(card.name, line.row)) is not line.row:
            fix = 'Rename one, or keep one row and give it a number under "copies"'
            raise table.problem(line.row, f'the name "{card.name}" is on {table.unit} {first.line} too.', f"{fix}.")
        sizes[card.deck] += 1
        if sizes[card.deck] > MOST_IN_DECK:
            raise table.problem(
                line.row, f"the limit is {MOST_IN_DECK} cards in deck {DECKS[card.deck]}.", "Use fewer."
            )
    for deck, name in enumerate(DECKS):
        if not any(card.deck == deck and not card.envelope for card, _ in cards):
            raise BadInput.at(table.source, f"deck {name} has no cards.", f"The game needs all of {', '.join(DECKS)}.")


def _check_goals(goals: list[tuple[Goal, _Line]]) -> None:
    for place, (goal, line) in enumerate(goals):
        if any(other.symbol == goal.symbol for other, _ in goals[:place]):
            raise line.table.problem(line.row, "an earlier goal token has this symbol.", "Give each a different one.")
