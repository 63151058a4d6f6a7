"""What becomes of each card, and which pairs the team confuses."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from boardlab.experiments.analysis.tables import Row, columns, table_of
from boardlab.experiments.running.session import Session
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import RISK, Estimate, clopper_pearson, wilson
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.sim.errors import BadInput
from boardlab.sim.greenville.deck import Deck
from boardlab.sim.greenville.settings import Rules
from boardlab.sim.readers.pictures import thumbnail

PAIRS_LISTED = 20
MOST_PAIRS = 20_000_000  # counted over all cells, at 16 bytes each


def card_tables(plan: Plan, session: Session) -> Tables:
    """Play the plan, and return a table of its cards, one of the most confused pairs, and any thumbnails."""
    source = plan.study.source
    if sum(len(_rules(cell).deck) ** 2 for cell in plan.matches.values()) > MOST_PAIRS:
        raise BadInput.at(source, f"has over {MOST_PAIRS:,} pairs of cards in all its cells.", "Sweep fewer cells.")
    for cell in plan.cells:
        if not getattr(cell.kinds["guesser"].agent, "reads_cards", True):
            name = cell.kinds["guesser"].name
            raise BadInput.at(
                source, f"the guesser {name} does not look at the cards.", "Use --set guesser=similarity."
            )
    counting = [(counted(cell, "cards"), plan.study.games) for cell in plan.cells]
    played = list(zip(plan.cells, TallyCache(plan, session).tallies(counting), strict=True))
    tables = {
        "results": table_of(plan, (row for cell, tally in played for row in _cards(cell, tally))),
        "pairs": table_of(plan, (row for cell, tally in played for row in _pairs(cell, tally))),
    }
    # Two decks may each have a card of one name, and then a name does not tell the picture.
    pictures: dict[str, set[Any]] = {}
    for cell in plan.matches.values():
        deck = _rules(cell).deck
        for name, file in zip(deck.names, deck.pictures or [None] * len(deck), strict=True):
            pictures.setdefault(name, set()).add(file)
    if shown := {name: file for name, [file, *others] in pictures.items() if file and not others}:
        tables["thumbnails"] = pd.DataFrame({"card": list(shown), "jpeg": list(map(thumbnail, shown.values()))})
    return tables


def counted(cell: Cell, census: str) -> Cell:
    """Return a cell that plays the same games and takes a census of "rounds" or of "cards"."""
    return replace(cell, match=replace(cell.match, setup=replace(_rules(cell), census=census)))


def _rules(cell: Cell) -> Rules:
    assert isinstance(cell.match.setup, Rules)
    return cell.match.setup


def _rate(count: int, among: int) -> Estimate:
    return Estimate(count / among, *wilson(count, among)) if among else Estimate(np.nan, 0.0, 1.0)


def _cards(cell: Cell, tally: Tally) -> Iterator[Row]:
    """Return a row for each card, the least matched first.

    A card is flagged if its interval, widened to hold for all cards together, leaves out the deck's rate.
    """
    deck = _rules(cell).deck
    laid_out, assigned, matched = (tally.sums[name].tolist() for name in ("laid_out", "assigned", "matched"))
    usual_match, usual_decoy = sum(matched) / sum(assigned), 1 - sum(assigned) / sum(laid_out)
    risk, rows = RISK / len(deck), []
    for name, laid, given, right in zip(deck.names, laid_out, assigned, matched, strict=True):
        flags = []
        if clopper_pearson(right, given, risk)[1] < usual_match:
            flags.append("often missed")
        if clopper_pearson(laid - given, laid, risk)[0] > usual_decoy:
            flags.append("often the decoy")
        rows.append(
            {"card": name, "laid_out": laid, "assigned": given, "matched": right}
            | columns("assigned_rate", _rate(given, laid), "assigned")
            | columns("match_rate", _rate(right, given), "match")
            | columns("decoy_rate", _rate(laid - given, laid), "decoy")
            | {"flag": ", ".join(flags)}
        )
    return ((cell, row) for row in sorted(rows, key=lambda row: row["match_high"]))


def _pairs(cell: Cell, tally: Tally) -> Iterator[Row]:
    """Yield a row for each of the most confused pairs.

    They are ranked by the interval's lower end, so that a pair that met twice does not lead by luck.
    """
    deck: Deck = _rules(cell).deck
    first, second = np.nonzero(tally.sums["together"])
    together, confused = (tally.sums[name][first, second] for name in ("together", "confused"))
    counts, same = np.unique([confused, together], axis=1, return_inverse=True)
    least = np.array([wilson(*pair)[0] for pair in counts.T.tolist()])[same.ravel()]
    usual = confused.sum() / together.sum()
    for rank, pair in enumerate(np.argsort(-least, kind="stable")[:PAIRS_LISTED].tolist(), 1):
        met, mixed = int(together[pair]), int(confused[pair])
        row = {"rank": rank, "card": deck.names[first[pair]], "other": deck.names[second[pair]], "together": met}
        row |= {"confused": mixed, **columns("confusion_rate", _rate(mixed, met)), "usual_rate": usual}
        yield cell, row | {"stands_out": bool(clopper_pearson(mixed, met, RISK / len(together))[0] > usual)}
