"""Reading a playtest log: a row for each round."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from boardlab.experiments.text.numbers import counted, listed
from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.greenville.homemade import Tile, tiles_by_name
from boardlab.sim.greenville.pieces import QUESTIONS
from boardlab.sim.greenville.settings import MAX_PLAYERS
from boardlab.sim.readers.spelling import plain
from boardlab.sim.readers.tables import Row, UserTable, read_table

MAX_ROUNDS, MAX_GROUPS = 200_000, 200
_NEEDED = ("game", "round", "players", "matched")
_OPTIONAL = ("group", "objects_used", "won")
_LIKELY = dict.fromkeys(["group", "groups", "gruppe", "team"], "group")
_LIKELY |= dict.fromkeys(["object", "objects", "tile", "tiles", "item", "items"], "objects_used")
_CARRIED = ("group", "game", "players")
_NO_TILE = {"", "-", "\N{EN DASH}", "\N{EM DASH}", "none", "no", "0", "false", "n/a", "na", "keine", "nein"}
_SOME_TILE = {"yes", "ja", "true", "x", "1", "2", "3", "4", "5"}
_WON = dict.fromkeys(
    ["yes", "y", "won", "win", "w", "true", "1", "x", "ja", "j", "wahr", "gewonnen", "sieg", "✓", "✔"], True
)
_WON |= dict.fromkeys(
    ["no", "n", "lost", "loss", "lose", "l", "false", "0", "nein", "falsch", "verloren", "niederlage"], False
)
_NOT_KNOWN = {"", "-", "\N{EN DASH}", "\N{EM DASH}", "?", "n/a", "na", "unfinished", "abandoned"}
_LIKE_WON = ["win", "wins", "result", "outcome", "gewonnen", "ergebnis"]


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
    won: dict[tuple[str, str], bool]  # by group and game, where the log says

    def rows(self) -> Iterator[dict[str, object]]:
        """Yield each round as it was read, for a preview."""
        for one in self.rounds:
            won = {True: "yes", False: "no", None: ""}[self.won.get((one.group, one.game))]
            fitted = "no: a tile gave answers" if one.answered else "yes"
            read = {"group": one.group, "game": one.game, "players": one.players, "matched": one.matched}
            yield {"place": one.place.rpartition(", ")[2], **read, "game won": won, "counts in the fit": fitted}

    def notes(self) -> list[str]:
        """Return sentences on what the log holds, and on what is not read."""
        games = counted(len({(one.group, one.game) for one in self.rounds}), "game")
        notes = [f"The rounds are from {games} of {counted(len({one.group for one in self.rounds}), 'group')}."]
        if self.passed_over:
            notes.append(f"These columns are not read: {listed(self.passed_over)}.")
        return [*notes, "The log says that it is simulated."] if self.simulated else notes


def read_log(path: Path, tiles: Mapping[str, Tile] | None = None) -> Log:
    """Read a playtest log, and raise `BadInput` at the first row or column that is faulty.

    `tiles` are those that it may name. Left out, they are the printed ones.
    """
    answers = {plain(name).casefold(): tile.effect in QUESTIONS for name, tile in (tiles or tiles_by_name({})).items()}
    table = read_table(path, "matched", MAX_ROUNDS)
    _check_columns(table)
    unread = table.take(_NEEDED + _OPTIONAL)
    table.warn_of_near_misses(
        unread,
        {usual: [word for word in _LIKELY if _LIKELY[word] == usual] for usual in _OPTIONAL} | {"won": _LIKE_WON},
    )
    rounds: list[Round] = []
    seen: dict[tuple[str, str, int], int] = {}
    players_of: dict[tuple[str, str], int] = {}
    spelled: dict[str, str] = {}
    results: dict[tuple[str, str], dict[int, tuple[bool, Row]]] = {}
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
        rounds.append(Round(group, game, players, matched, _answered(table, row, answers), table.place(row)))
        if (won := _won(table, row)) is not None:
            results.setdefault((group, game), {})[number] = won, row
    if not rounds:
        raise BadInput.at(table.source, "has no rounds yet.", "Add a row for each round that was played.")
    if "" in spelled and len(spelled) > 1:
        raise BadInput.at(
            next(one for one in rounds if not one.group).place, "names no group, and others do.", "Add it."
        )
    if len(spelled) > MAX_GROUPS:
        raise BadInput.at(table.source, f"has {len(spelled):,} groups, and the limit is {MAX_GROUPS}.", "Merge some.")
    simulated = bool(re.search(r"(?<!not )\bsimulated", table.preamble.casefold()))
    return Log(rounds, simulated, unread, {game: _result(table, own) for game, own in results.items()})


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


def _answered(table: UserTable, row: Row, answers: Mapping[str, bool]) -> bool:
    """Return whether a tile gave the team answers in this round. `answers` says that of each tile.

    A mark that does not say which tile was used counts, since it may stand for one that gave answers.
    """
    text = plain(row.cells.get("objects_used", "")).casefold()
    if text in _NO_TILE | _SOME_TILE and text not in answers:
        return text in _SOME_TILE
    # A homemade tile's name may have several words, and "twins x2" is two uses of one tile.
    known = "|".join(map(re.escape, sorted(answers, key=len, reverse=True)))
    words = re.findall(rf"(?<!\w)(?:{known})(?!\w)|\w+", text)
    names = {word for word in words if word in answers or not re.fullmatch(r"and|und|twice|x?\d*x?", word)}
    if unknown := names - answers.keys() or ({text} if not names else None):
        # The whole item, as it was typed, since a tile's name may have several words.
        items = re.split(r"\s*[,;+/]\s*", plain(row.cells["objects_used"]))
        word = next((item for item in items if min(unknown) in item.casefold()), text)
        fix = f"{suggest(min(unknown), answers)} For a homemade tile, name the study that declares it with --study."
        raise table.problem(row, f'objects_used names "{word[:40]}", which is no tile.', fix)
    return any(answers[name] for name in names)


def _won(table: UserTable, row: Row) -> bool | None:
    text = re.sub(r"[.,]0$", "", plain(row.cells.get("won", "")).casefold())
    if text not in _WON and text not in _NOT_KNOWN:
        raise table.problem(row, f'the column "won" holds "{text[:40]}".', "Write yes or no, or leave it empty.")
    return _WON.get(text)


def _result(table: UserTable, by_round: Mapping[int, tuple[bool, Row]]) -> bool:
    """Return a game's result: the last that is given, since a "no" before that may mean "not yet"."""
    *earlier, (won, row) = (by_round[number] for number in sorted(by_round))
    if not won and any(before for before, _ in earlier):
        raise table.problem(row, "this game is lost here, and won in an earlier round.", "Correct one of them.")
    return won
