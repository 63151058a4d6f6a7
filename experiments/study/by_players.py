"""Values that hold at one player count: the keys `by_players.COUNT.KEY` of a study."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from boardlab.experiments.study.keys import BY_PLAYERS, flatten, split_down
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.values import DEFAULT

PLAYERS = "players"
_FORM = "Write by_players = { 3 = { KEY = VALUE } }, with a table for each player count."


class CountRules:
    """A reader of `by_players`. It keeps what it has read, since the resolver knows values by their ids."""

    def __init__(self, sheets: Collection[str] = ()) -> None:
        self._sheets = sheets
        self._read: dict[int, tuple[Given, list[tuple[int, str, Given]]]] = {}

    def entries(self, key: str, given: Given) -> list[tuple[int, str, Given]]:
        """Return the player count, the key and the value of each rule under a key that begins with `by_players`."""
        if id(given) not in self._read:
            found = ((count, split_down({rule: own}, self._sheets)) for count, rule, own in _entries(key, given))
            self._read[id(given)] = given, [(count, *pair) for count, split in found for pair in split.items()]
        return self._read[id(given)][1]

    def layers_for(self, players: int, layers: Sequence[Mapping[str, Given]]) -> list[Mapping[str, Given]]:
        """Return the layers with each followed by its own values for this player count.

        A whole `by_players`, such as an empty one, takes the place of those in earlier layers.
        """
        first = max((place for place, layer in enumerate(layers) if BY_PLAYERS in layer), default=0)
        expanded: list[Mapping[str, Given]] = list(layers[:first])
        for layer in layers[first:]:
            entries = (one for key, given in layer.items() if is_by_players(key) for one in self.entries(key, given))
            expanded += [layer, {key: given for count, key, given in entries if count == players}]
        return expanded


def is_by_players(key: str) -> bool:
    """Return whether a key is `by_players` or a part of it."""
    return key.partition(".")[0] == BY_PLAYERS


def _entries(key: str, given: Given) -> Iterator[tuple[int, str, Given]]:
    for name, part in flatten(key, given):
        _, count, rule = [*name.split(".", 2), "", ""][:3]
        own = part if name == key else replace(part, place=f"{part.place}{name.removeprefix(key)}")
        if count and not (count.isascii() and count.isdecimal() and len(count) < 3 and int(count) > 0):
            raise own.bad(f'"{count[:40]}" is no player count.', _FORM)
        if not rule:
            if part.value not in ({}, DEFAULT):
                raise own.bad("is not a table.", _FORM)
        elif rule.partition(".")[0] in (PLAYERS, BY_PLAYERS, "case", "seat"):
            raise own.bad(f'"{rule}" cannot depend on the player count.', "Take it out of by_players.")
        else:
            yield int(count), rule, part if name == key and part.value is given.value else own
