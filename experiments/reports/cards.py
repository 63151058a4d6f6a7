"""Single cards and confused pairs, from `cards`."""

from collections.abc import Iterator

import pandas as pd

from boardlab.experiments.analysis.tables import cell_name, varied
from boardlab.experiments.reports.parts import Chart, Sheet, rate_column, text_column
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import counted, listed, percent, rate_span

QUESTION = "Which cards should be redrawn?"
_WORST = 6  # cards for each reason, and pairs
_MOST_CELLS = 4


def _cells(table: pd.DataFrame) -> list[pd.DataFrame]:
    return [part for _, part in table.groupby(varied(table), sort=False)] if varied(table) else [table]


def _missed(cards: pd.DataFrame) -> pd.DataFrame:
    return cards[cards["flag"].str.contains("missed")].head(_WORST)


def _decoys(cards: pd.DataFrame) -> pd.DataFrame:
    return cards[cards["flag"].str.contains("decoy")].nlargest(_WORST, "decoy_low")


def _twins(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs[pairs["stands_out"]].head(_WORST)


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the sheets of the cards to look at first, of the most confused pairs, and of all cards."""
    cards, pairs = tables.get("results"), tables.get("pairs")
    pictures = dict(tables["thumbnails"].to_numpy()) if "thumbnails" in tables else {}

    def names(table: pd.DataFrame, whole: pd.DataFrame, *columns: str) -> list[Column]:
        """Return the columns that name the rows: the keys that `whole` varies, and the cards with their pictures."""
        keys = [text_column(table, key) for key in varied(whole)]
        return keys + [Column(one, table[one].tolist(), False, list(map(pictures.get, table[one]))) for one in columns]

    def rates(table: pd.DataFrame, heading: str, name: str, interval: str) -> list[Column]:
        """Return the columns of one rate and of its interval."""
        spans = zip(table[f"{interval}_low"], table[f"{interval}_high"], strict=True)
        return [rate_column(heading, table[name], 1), Column("95%\ninterval", [rate_span(*span, 1) for span in spans])]

    def figures(table: pd.DataFrame) -> list[Column]:
        """Return the columns of how often a card is matched, and how often it is left as the decoy."""
        return [*rates(table, "matched", "match_rate", "match"), *rates(table, "left as\ndecoy", "decoy_rate", "decoy")]

    if cards is not None:
        worst = pd.concat([pick(cell) for cell in _cells(cards) for pick in (_missed, _decoys)])
        if len(worst := worst[~worst.index.duplicated()]):
            note = "Each differs from the deck's rate by more than luck explains. Some cards do in any deck."
            why = text_column(worst, "flag", "why")
            yield Sheet("Cards to look at first", names(worst, cards, "card"), [why, *figures(worst)], note)
    if pairs is not None:
        met = Column("met", [f"{count:,}" for count in pairs["together"]])
        note = "Confused: the team gave a character one of the two, and the guide had given it the other."
        confused = rates(pairs, "confused", "confusion_rate", "ci")
        yield Sheet("The pairs that are confused most", names(pairs, pairs, "card", "other"), [*confused, met], note)
    if cards is not None:
        note = (
            "Assigned and left as decoy: of the times that it lay on the table. Matched: of those that it was assigned."
        )
        assigned = rates(cards, "assigned", "assigned_rate", "assigned")
        yield Sheet("All cards, least matched first", names(cards, cards, "card"), [*figures(cards), *assigned], note)


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the charts of the least matched cards and of the most confused pairs."""

    def estimates(table: pd.DataFrame, items: pd.Series, name: str, interval: str) -> pd.DataFrame:
        """Return one rate and its interval in the columns that `rows.estimates` draws."""
        ends = {f"ci_{end}": table[f"{interval}_{end}"] for end in ("low", "high")}
        drawn: pd.DataFrame = table[table.attrs["keys"]].assign(component=items, **{name: table[name]}, **ends)
        return drawn.dropna(subset=name)

    cards = pd.concat([cell.head(15) for cell in _cells(tables["results"])])
    pairs = pd.concat([cell.head(10) for cell in _cells(tables["pairs"])])
    least = estimates(cards, cards["card"], "match_rate", "match")
    most = estimates(pairs, pairs["card"] + " / " + pairs["other"], "confusion_rate", "ci")
    options = {"column": "match_rate", "axis": "share of assignments matched"}
    yield Chart("cards", "The cards that are matched least.", "rows.estimates", least, options)
    options = {"column": "confusion_rate", "axis": "share of meetings confused"}
    yield Chart("pairs", "The pairs that are confused most.", "rows.estimates", most, options)


def findings(tables: Tables) -> Iterator[str]:
    """Yield sentences that name the cards and pairs that stand out, for each of the first few cells."""
    keys, cells = varied(tables["results"]), list(zip(_cells(tables["results"]), _cells(tables["pairs"]), strict=True))
    for cards, pairs in cells[:_MOST_CELLS]:
        start = f"At {cell_name(cards.to_dict('records')[0], keys)}: " if keys else ""
        match, decoy = (
            cards["matched"].sum() / cards["assigned"].sum(),
            1 - cards["assigned"].sum() / cards["laid_out"].sum(),
        )
        twins = _named(_twins(pairs.assign(card=pairs["card"] + '" with "' + pairs["other"])), "confusion_rate")
        reasons = [
            ("Redraw one of each pair that the team confuses most when they meet", twins, pairs["usual_rate"].iloc[0]),
            ("These cards are matched least when they are assigned", _named(_missed(cards), "match_rate"), match),
            ("These fit few stories, and are left as the decoy most", _named(_decoys(cards), "decoy_rate"), decoy),
        ]
        for lead, named, usual in reasons:
            if named:
                yield f"{start}{lead}: {listed(named)}. For the whole deck it is {percent(usual, 0)}%."
        if not any(named for _, named, _ in reasons):
            yield f"{start}None of the {counted(len(cards), 'card')} stands out. More games may show some."
    if len(cells) > _MOST_CELLS:
        yield "The tables have the other cells."
    yield "This counts the team's first placement, before any answers, and shows what the agents see in the cards."


def _named(cards: pd.DataFrame, rate: str) -> list[str]:
    return [f'"{card}" ({percent(value, 0)}%)' for card, value in zip(cards["card"], cards[rate], strict=True)]
