"""How was my file read? A deck, a sheet or a playtest log, as the lab has understood it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from boardlab.experiments.study.game_analyses import analysis
from boardlab.experiments.study.open_plan import open_plan
from boardlab.experiments.study.study import Source
from boardlab.experiments.text.numbers import counted
from boardlab.experiments.text.values import label
from boardlab.sim.readers.pictures import thumbnail

#: In a row of a game's own preview: the path of the card's picture.
PICTURE = "picture"
MOST_ROWS, _MOST_PICTURES = 2_000, 24


@dataclass(frozen=True)
class Reading:
    """Sentences on a file, its first rows as texts, and the first cards' pictures by their names."""

    notes: list[str]
    columns: list[str]
    rows: list[list[str]]
    pictures: dict[str, bytes]


def preview_cards(study: Source, key: str, file: str) -> Reading:
    """Return how the setting `key` reads a file, or raise the BadInput that a run would."""
    plan = open_plan(study, set={key: file})
    game, cell = plan.game, plan.cells[0]
    plan.warn()
    if key in game.sheet_settings:
        sheet = getattr(cell.rules, key)
        rows = [{column: card[column] for column in sheet.columns} for card in sheet.values()]
        kinds = {str: "texts", bool: "true or false"}
        notes = [f'"{name}" holds {kinds.get(type(value), "numbers")}.' for name, value in rows[0].items()]
        return _reading("row", rows, [f"The column {note}" for note in notes[1:]])
    rows = analysis("preview", plan, "no way to show its cards")(cell.match.setup)
    return _reading("card", rows, [note for note in game.assumptions(cell.rules) if Path(file).name in note])


def preview_log(study: Source, file: str) -> Reading:
    """Return how `calibrate` reads a playtest log, or raise the BadInput that it would."""
    plan = open_plan(study)
    log = analysis("calibrate", plan, "no playtest log").read(Path(file).absolute(), plan)
    return _reading("round", log.rows(), log.notes())


def _reading(noun: str, rows: Iterable[Mapping[str, Any]], notes: list[str]) -> Reading:
    rows = list(rows)
    columns = [column for column in rows[0] if not isinstance(rows[0][column], Path)]
    cut = f" The table has the first {MOST_ROWS:,}." if len(rows) > MOST_ROWS else ""
    pictured = (row for row in rows[:_MOST_PICTURES] if isinstance(row.get(PICTURE), Path))
    return Reading(
        [f"The file has {counted(len(rows), noun)}.{cut}", *notes],
        columns,
        [[label(row[column]) for column in columns] for row in rows[:MOST_ROWS]],
        {row[columns[0]]: thumbnail(row[PICTURE]) for row in pictured},
    )
