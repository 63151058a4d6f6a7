"""Warnings that only the games themselves can show: that a result may be the agents' doing, and not the game's."""

from collections.abc import Iterable

from boardlab.experiments.stats.tally import MOST_IN_FAMILY, Tally
from boardlab.experiments.study.cells import Match
from boardlab.experiments.study.plan import Plan
from boardlab.sim.turn.outcomes import MATCHUPS


class Cautions:
    """Collects the warnings of one command's cells. A cell's most recent sums count, since they have most games."""

    def __init__(self) -> None:
        self._by_match: dict[Match, list[str]] = {}
        self._others: list[str] = []
        self._won, self._cooperative, self._title = False, False, ""

    def note(self, plan: Plan, match: Match, tally: Tally) -> None:
        """Take in the sums of a match's whole table."""
        game = plan.game
        crowded = {family for one in (tally, *tally.seats) for family in one.crowded} - {MATCHUPS}
        notes = game.cautions(tally.signals) + [
            f'In {game.title}, "{family}" has more than {MOST_IN_FAMILY} kinds, and is left out. Give it fewer names.'
            for family in sorted(crowded)
        ]
        if notes or match in self._by_match:
            self._by_match[match] = notes
        self._won |= bool(tally.counts["wins"])
        self._cooperative, self._title = not game.competitive, game.title

    def add(self, sentences: Iterable[str]) -> None:
        """Take in warnings that a command has worked out itself."""
        self._others += sentences

    def sentences(self) -> list[str]:
        """Return each warning once."""
        notes = [note for own in self._by_match.values() for note in own] + self._others
        if self._cooperative and not self._won:
            notes.append(
                f"{self._title} was lost in every game of every cell, so the win rates tell no rules apart. "
                "The agents may be too weak for it, or the games too few. Try stronger agents or easier rules."
            )
        return list(dict.fromkeys(notes))
