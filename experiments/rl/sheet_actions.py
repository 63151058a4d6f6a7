"""Actions that name a row of a `Sheet`. Their numbers must not depend on what the row's cells hold."""

from collections.abc import Hashable, Iterator, Set

from boardlab.sim.turn.sheet import Card, Sheet
from boardlab.sim.turn.state import TurnGame


def by_name(action: Hashable) -> Hashable:
    """Return the action with each row replaced by its name."""
    if isinstance(action, Card):
        return Card, repr(action)
    return tuple(map(by_name, action)) if isinstance(action, tuple) else action


def with_all_rows(actions: Set[Hashable], state: TurnGame) -> set[Hashable]:
    """Return the actions, and each that has one row also with every other, since random play never buys a dear card."""
    sheets = [value for value in vars(state).values() if isinstance(value, Sheet)]
    return {*actions, *(other for action in actions for sheet in sheets for other in _like(action, sheet))}


def _like(action: Hashable, sheet: Sheet) -> Iterator[Hashable]:
    items = action if type(action) is tuple else (action,)
    places = [at for at, item in enumerate(items) if isinstance(item, Card | str) and str(item) in sheet]
    if len(places) != 1:
        return
    [at] = places
    for row in sheet.values() if isinstance(items[at], Card) else sheet:
        yield (*items[:at], row, *items[at + 1 :]) if type(action) is tuple else row
