"""The settings that hold a `Sheet`: its file, which is read once, and the cells that a study sets."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from boardlab.experiments.loading.code import locate
from boardlab.experiments.text.given import Given
from boardlab.sim.errors import BadInput
from boardlab.sim.game import Game
from boardlab.sim.turn.sheet import Sheet


class Sheets:
    """A maker of one game's sheets. `owner` is blamed for a fault in a default one."""

    def __init__(self, game: Game[Any, Any], owner: Given) -> None:
        self._defaults = {key: game.settings.model_fields[key].default for key in game.sheet_settings}
        self._owner = owner
        self._read: dict[tuple[str, Path], Sheet] = {}
        #: The cells that any of the study's values sets, by setting.
        self.touched: dict[str, dict[str, None]] = {key: {} for key in self._defaults}

    @property
    def paths(self) -> list[Path]:
        """The files that were read."""
        return [path for _, path in self._read]

    def is_cell(self, key: str) -> bool:
        """Return whether a key is a part of a sheet."""
        return "." in key and key.partition(".")[0] in self._defaults

    def filled_in(self, values: Mapping[str, Given]) -> dict[str, Given]:
        """Return a cell's rules with each sheet read, and with the cells that they set put into it."""
        whole = {key: given for key, given in values.items() if not self.is_cell(key)}
        for key, default in self._defaults.items():
            if key not in values and not isinstance(default, Sheet):
                continue  # it is optional, or its lack is reported with the other settings' faults
            sheet = self._whole(key, values.get(key))
            for name, given in values.items():
                if name.startswith(f"{key}."):
                    try:
                        sheet = sheet.with_cell(address := name.removeprefix(f"{key}."), given.value)
                    except BadInput as error:
                        raise given.caused(error) from None
                    self.touched[key][".".join(sheet.cell(address))] = None
            whole[key] = replace(values.get(key, self._owner), value=sheet)
        return whole

    def _whole(self, key: str, given: Given | None) -> Sheet:
        value, default = given.value if given else self._defaults[key], self._defaults[key]
        if given and not isinstance(value, str | Sheet):
            raise given.bad(f"{value!r:.40} is no sheet.", "Name a CSV file or a workbook.")
        if isinstance(value, Sheet) and value.changes:
            return value
        path = locate(given, value) if given and isinstance(value, str) else value.path.resolve()
        if (key, path) not in self._read:
            like = value if isinstance(value, Sheet) else default if isinstance(default, Sheet) else Sheet(path)
            try:
                self._read[key, path] = sheet = like.read_anew(path)
                if given and isinstance(default, Sheet) and default.path.is_file():
                    _check_like(sheet, self._whole(key, None))
            except BadInput as error:
                raise (given.caused(error) if given else error) from None
        return self._read[key, path]


def _check_like(sheet: Sheet, usual: Sheet) -> None:
    """Raise BadInput if a column holds texts where the game's own sheet has numbers, which its code would misread."""
    own, others = next(iter(sheet.values())), next(iter(usual.values()))
    for column in sheet.columns:
        if column in usual.columns and isinstance(own[column], str) and not isinstance(others[column], str):
            texts = [f'"{card[column][:30]}" for {name}' for name, card in sheet.items() if card[column]]
            found = f"holds texts, such as {texts[0]}" if texts else "is empty"
            kind = "yes or no" if isinstance(others[column], bool) else "numbers"
            cause = f'the column "{column}" {found}. In {usual.path.name} it holds {kind}.'
            raise BadInput.at(sheet.path.name, cause, "Fill it in as it is there.")
