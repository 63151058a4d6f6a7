"""Reading a playtest log: a row for each round."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.greenville.pieces import GNOME, TILES
from boardlab.sim.greenville.settings import MAX_PLAYERS
from boardlab.sim.readers.spelling import plain
from boardlab.sim.readers.tables import Row, UserTable, read_table

MAX_ROUNDS, MAX_GROUPS = 200_000, 200
_NEEDED = ("game", "round", "players", "matched")
_OPTIONAL = ("group", "objects_used")
_LIKELY = dict.fromkeys(["group", "groups", "gruppe", "team"], "group")
_LIKELY |= dict.fromkeys(["object", "objects", "tile", "tiles", "item", "items"], "objects_used")
_CARRIED = ("group", "game", "players")
_NO_TILE = {"", "-", "\N{EN DASH}", "\N{EM DASH}", "none", "no", "0", "false", "n/a", "na", "keine", "nein"}
_SOME_TILE = {"yes", "ja", "true", "x", "1", "2", "3", "4", "5"}


@dataclass(frozen=True)
class Round:
    """One round of a playtest, with its place in the log for messages."""

    group: str
    game: str
    players: int
    matched: int
    answered: bool  # a tile gave the team answers
    place: str


@dataclass(frozen=True)
class Log:
    """A playtest log's rounds, whether it calls itself simulated, and the columns that were not read."""

    rounds: list[Round]
    simulated: bool
    passed_over: list[str]  # columns


def read_log(path: Path) -> Log:
    """Read a playtest log, and raise `BadInput` at the first row or column that is faulty."""
    table = read_table(path, "matched", MAX_ROUNDS)
    _check_columns(table)
    unread = table.take(_NEEDED + _OPTIONAL)
    table.warn_of_near_misses(
        unread, {usual: [word for word in _LIKELY if _LIKELY[word] == usual] for usual in _OPTIONAL}
    )
    rounds: list[Round] = []
    seen: dict[tuple[str, str, int], int] = {}
    players_of: dict[tuple[str, str], int] = {}
    spelled: dict[str, str] = {}
    for row, number in _filled_down(table):
        group = spelled.setdefault(
            " ".join(plain(row.cells.get("group", "")).casefold().split()), str(row.cells.get("group", ""))
        )
        game, players = (
            re.sub(r"^(\d+)[.,]0$", r"\1", plain(row.cells["game"])),
            _whole(table, row, "players", 2, MAX_PLAYERS),
        )
        matched = _whole(table, row, "matched", 0, 99)
        if matched > players:
            raise table.problem(
                row, f"matched is {matched}, above the {players} players.", "Count characters, not decoys."
            )
        if (first := seen.setdefault((group, game, number), row.line)) != row.line:
            fix = "Give each game a number of its own, or each group its name."
            raise table.problem(row, f"round {number} of game {game} is on {table.unit} {first} too.", fix)
        if players_of.setdefault((group, game), players) != players:
            raise table.problem(
                row, f"game {game} had {players_of[group, game]} players before.", "Correct one of them."
            )
        rounds.append(Round(group, game, players, matched, _answered(table, row), table.place(row)))
    if not rounds:
        raise BadInput.at(table.source, "has no rounds yet.", "Add a row for each round that was played.")
    if "" in spelled and len(spelled) > 1:
        raise BadInput.at(
            next(one for one in rounds if not one.group).place, "names no group, and others do.", "Add it."
        )
    if len(spelled) > MAX_GROUPS:
        raise BadInput.at(table.source, f"has {len(spelled):,} groups, and the limit is {MAX_GROUPS}.", "Merge some.")
    simulated = bool(re.search(r"(?<!not )\bsimulated", table.preamble.casefold()))
    return Log(rounds, simulated, unread)


def _check_columns(table: UserTable) -> None:
    unknown = [column for column in table.columns if column not in _NEEDED + _OPTIONAL]
    for column in _NEEDED:
        if column not in table.columns:
            raise table.lacks(column, _NEEDED + _OPTIONAL, f"Add it: a log has {', '.join(_NEEDED)}.")
    # Passed over, a misspelt one of these would silently change the fit.
    lacking = set(_OPTIONAL) - set(table.columns)
    for column in unknown:
        meant = next((_LIKELY[word] for word in re.findall("[a-z]+", column) if word in _LIKELY), None)
        if meant in lacking:
            raise BadInput.at(
                table.source,
                f'the column "{column}" would be passed over.',
                f'Did you mean "{meant}"? Call it "{meant}", or "notes".',
            )


def _filled_down(table: UserTable) -> Iterator[tuple[Row, int]]:
    """Yield each row and its round, with an empty group, game or player count filled from the row above.

    Within one game, people often leave out what stays the same, or merge those cells.
    """
    above, last = Row(0, {}), 0
    for row in table.rows:
        if not row.cells["round"]:
            raise table.problem(
                row, "this row names no round.", "Give it one, or remove it if it is a total or a note."
            )
        number = _whole(table, row, "round", 1, 999)
        if number > last > 0 and row.cells["game"] in ("", above.cells["game"]):
            row = Row(
                row.line, row.cells | {key: row.cells[key] or above.cells[key] for key in _CARRIED if key in row.cells}
            )
        if not row.cells["game"]:
            raise table.problem(row, "a new game begins here, and has no number.", "Give it one.")
        yield row, number
        above, last = row, number


def _whole(table: UserTable, row: Row, column: str, low: int, high: int) -> int:
    text = row.cells[column]
    whole = re.fullmatch(r"\+?(\d{1,9})(?:[.,]0{0,2})?", text)
    if not whole or not low <= int(whole[1]) <= high:
        found = f'holds "{text[:40]}"' if text else "is empty"
        fix = (
            "Write how many characters, from 0" if column == "matched" else f"Write a whole number from {low} to {high}"
        )
        raise table.problem(row, f'the column "{column}" {found}.', f"{fix}.")
    return int(whole[1])


def _answered(table: UserTable, row: Row) -> bool:
    """Return whether a tile gave the team answers in this round.

    A mark that does not say which tile was used counts, since it may stand for one that gave answers.
    """
    text = plain(row.cells.get("objects_used", "")).casefold()
    if text in _NO_TILE | _SOME_TILE:
        return text in _SOME_TILE
    names = set(re.findall(r"\w+", text)) - {"and", "und"}
    if unknown := names - set(TILES) or ({text} if not names else None):
        word = min(unknown)
        raise table.problem(row, f'objects_used names "{word[:40]}", which is no tile.', suggest(word, TILES))
    return bool(names & set(TILES[:GNOME]))
