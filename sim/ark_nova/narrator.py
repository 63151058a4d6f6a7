"""One game told as events: a line for each turn, and at the end a picture of each zoo."""

from collections.abc import Callable
from typing import Any

from boardlab.sim.ark_nova import words
from boardlab.sim.ark_nova.grid import members, place_of
from boardlab.sim.ark_nova.piles import shown
from boardlab.sim.ark_nova.play import Play
from boardlab.sim.ark_nova.rendering import LEGEND, picture, standing
from boardlab.sim.ark_nova.state import Zoo
from boardlab.sim.ark_nova.terms import Move, Pending
from boardlab.sim.game import Event
from boardlab.sim.turn import narration
from boardlab.sim.turn.table import Ending, Table

_DRAWING = ("sprint", "card", "perception", "search", "scout", "magnet", "deal")


class Narrator(narration.Narrator):
    """An observer that tells one game as events.

    Its `watch` is called before each effect runs, so it sees what an effect did only at the next call.
    """

    def __init__(self, game: Play, tell: Callable[[Event], None]) -> None:
        self.game, self.tell = game, tell
        self.kind, self.round, self.waves = "set-up", 0, 0
        self.said: list[tuple[int, str]] = []
        self.hands: list[list[int]] | None = None
        game.watch = self.watch

    def watch(self, zoo: Zoo, pending: Pending, move: Move | None) -> None:
        """Note an effect that is about to run. At a new turn, a break or the final scoring, tell what came before."""
        game, key = self.game, pending[0]
        self._note_draws()
        if key in ("turn", "break", "final-scoring"):
            self._close()
            self.kind = key
            self.round = max(self.round, zoo.turns + (key == "turn" and zoo.turns < game.rules.max_turns))
        if text := words.sentence(game, zoo, pending, move):
            self.said.append((zoo.seat, text))
        if key in _DRAWING and (move is None or move[0] == "deck"):
            self.hands = [hand[:] for hand in game.hands]

    def _note_draws(self) -> None:
        for seat, before in enumerate(self.hands or ()):
            if new := [words.card_name(self.game, card) for card in self.game.hands[seat] if card not in before]:
                self.said.append((seat, f"gets {_listed(new)}"))
        self.hands = None

    def _close(self) -> None:
        game, lines = self.game, list[tuple[int, list[str]]]()
        for seat, text in self.said:
            if not lines or lines[-1][0] != seat:
                lines.append((seat, []))
            lines[-1][1].append(text)
        for seat, texts in lines:
            self.tell(Event(self.round, self.kind, f"Seat {seat + 1} {'; '.join(texts)}.", {"seat": seat}))
        if game.waves > self.waves:
            count = game.waves - self.waves
            noun = "cards" if count > 1 else "card"
            self.tell(Event(self.round, "wave", f"Waves wash {count} {noun} off the display."))
        if self.kind in ("set-up", "break") and lines:
            self._tell_table()
        elif lines:
            zoo = game.zoos[game.active]
            self.tell(Event(self.round, "standing", f"Seat {zoo.seat + 1} now has {standing(zoo)}.", _facts(zoo)))
        self.said, self.waves = [], game.waves

    def _tell_table(self) -> None:
        game = self.game
        rows = {"The display": shown(game)}
        if not self.round:
            rows["The base projects"] = [one.card for one in game.base_projects]
        for title, cards in rows.items():
            if names := [words.card_name(game, card) for card in cards]:
                self.tell(Event(self.round, "table", f"{title}: {', '.join(names)}.", {"cards": list(cards)}))

    def ended(self, table: Table | None, ending: Ending | None) -> None:
        """Tell what is still untold, then each zoo with its picture, and then the result."""
        game = self.game
        self._close()
        self.tell(Event(self.round, "legend", LEGEND))
        for zoo in game.zoos:
            finals = _listed([words.card_name(game, card) for card in game.finals[zoo.seat]])
            text = f"Seat {zoo.seat + 1} on {zoo.map} ends with {standing(zoo)}, and holds {finals}."
            buildings = [[one.kind, list(map(place_of, members(one.spaces))), one.used] for one in zoo.buildings]
            facts = _facts(zoo) | {"map": zoo.map.name, "buildings": buildings}
            self.tell(Event(self.round, "zoo", text, facts, picture(zoo)))
        winners = game.winners() if game.ended else []
        names = " and ".join(str(seat + 1) for seat in winners)
        result = {0: "The game is lost.", 1: f"Seat {names} wins."}.get(len(winners), f"Seats {names} share the win.")
        text = result if game.ended else f"Stopped at the limit of {game.rules.max_turns:,} turns each."
        scores = ", ".join(map(str, game.scores()))
        self.tell(Event(self.round, "end", f"{text} Scores: {scores}.", {"winners": winners, "scores": game.scores()}))


def _listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names) or "nothing"


def _facts(zoo: Zoo) -> dict[str, Any]:
    return {name: getattr(zoo, name) for name in ("seat", "money", "appeal", "conservation", "reputation", "score")}
