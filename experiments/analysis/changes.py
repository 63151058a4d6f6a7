"""Naming what a comparison has changed, from the settings in force before and after."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.text.numbers import listed

Settings = Mapping[str, str]  # labels


def named_changes(
    pairs: Sequence[tuple[Settings, Settings]], cases: Sequence[str] = (), swept: Collection[str] = ()
) -> list[str]:
    """Return each change of a setting, with where it holds if that is not in all the cells.

    `cases` has the case of each pair. A change of a `swept` key needs no place, since the key itself is that.
    Nor does one after which its case is named.
    """
    rows: dict[tuple[str, str, str], set[int]] = {}
    for row, (before, after) in enumerate(pairs):
        for key, now in after.items():
            if (was := before.get(key, now)) != now:
                rows.setdefault((key, was, now), set()).add(row)
    places = [(cases[row] if cases else "", after.get(PLAYERS, "")) for row, (_, after) in enumerate(pairs)]
    changed_cases = {places[row][0] for own in rows.values() for row in own}
    by_origin: dict[tuple[str, str], list[str]] = {}
    for (key, was, now), own in sorted(rows.items(), key=lambda item: item[0][0]):
        steps, change = by_origin.setdefault((key, was), []), _change(key, was, now)
        if steps and steps[0].startswith(origin := f"{key} from {was} "):
            change = change.removeprefix(origin)
        is_in_name = all(re.match(rf"(.*, )?{re.escape(f'{key}={now}')}($|,| )", places[row][0]) for row in own)
        steps.append(change + ("" if key in swept or is_in_name else _where(own, places, changed_cases)))
    return [listed(steps) for steps in by_origin.values()]


def _change(key: str, was: str, now: str) -> str:
    old, new = (Counter(filter(None, text[1:-1].split(","))) for text in (was, now))
    if was[:1] == now[:1] == "[" and not any(name[0] in "[{-0123456789" for name in old + new):
        if old < new:
            return f"{key} gains {listed(list((new - old).elements()))}"
        if new < old:
            return f"{key} loses {listed(list((old - new).elements()))}"
    return f"{key} from {was} to {now}"


def _where(rows: set[int], places: Sequence[tuple[str, str]], changed_cases: set[str]) -> str:
    cases, counts = (list(dict.fromkeys(places[row][part] for row in sorted(rows))) for part in (0, 1))
    if rows != {row for row, (case, count) in enumerate(places) if case in cases and count in counts}:
        return f" in {len(rows):,} of the cells"
    some_counts = len(counts) < len({count for _, count in places})
    named = "every changed case" if len(cases) == len(changed_cases) else listed(cases)
    return (f" with {listed(counts)} players" if some_counts else "") + (
        f" in {named}" if len(changed_cases) > 1 else ""
    )
