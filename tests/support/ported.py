"""The examples that run in Python, compiled. Only their state is declared, and their methods are as they were."""

from dataclasses import dataclass

from boardlab import compiled, state
from boardlab.sim.examples import draft, duel, flood


@compiled
@dataclass
class Draft(draft.Draft):
    banked: list[float] = state(8)
    round: int = state()
    deck: list[str] = state(40)
    hands: list[list[str]] = state(8, 10)
    meals: list[list[str]] = state(8, 10)


@compiled
@dataclass
class Flood(flood.Flood):
    tiles: list[int] = state(16)
    deck: list[int] = state(16)
    pawns: list[int] = state(8)
    buried: dict[int, int] = state(4)
    water: int = state()
    lost: str = state()
    turn: int = state()
    moves_left: int = state()

    def observe(self, seat):
        return {"tiles": self.tiles, "pawns": self.pawns, "buried": self.buried, "deck": sorted(self.deck)}


@compiled
@dataclass
class Duel(duel.Duel):
    sides: list[str] = state(2)
    armies: list[int] = state(2)
    decks: list[list[int]] = state(2, 12)
    hands: list[list[int]] = state(2, 3)
    played: list[list[int]] = state(2, 12)
