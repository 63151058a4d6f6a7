"""Flood: a cooperative game with levels of difficulty, special roles and several ways to lose."""

from dataclasses import dataclass
from random import Random
from typing import Literal

from boardlab.sim import TurnGame

DRY, WET, SUNK = 2, 1, 0
SHRINES, PAD = (0, 3, 12, 15), 5  # the tiles are numbered row by row, so the shrines are the corners
RATES = (1, 1, 2, 2, 2, 3, 3, 4, 4, 5)  # tiles flooded after each turn, by water level; above the last, all is lost
LEVELS = {"novice": 0, "normal": 2, "elite": 4}  # where the water starts


def steps(one: int, other: int) -> int:
    return abs(one // 4 - other // 4) + abs(one % 4 - other % 4)


@dataclass
class Flood(TurnGame):
    """On an island of 4 by 4 tiles, dig up four relics and gather at the helipad before it sinks."""

    players: int = 2
    difficulty: Literal["novice", "normal", "elite"] = "normal"
    moves: int = 3  # in a turn
    digs: int = 2  # for one relic
    pilot: bool = False  # the first seat may fly to any shrine or to the helipad
    engineer: bool = False  # when the last seat shores up, it dries all tiles in reach

    cooperative = True
    components = {"pilot": {"pilot": True}, "engineer": {"engineer": True}}

    def start(self, rng: Random) -> None:
        self.tiles, self.deck = [DRY] * 16, rng.sample(range(16), 16)
        self.pawns, self.buried = [PAD] * self.players, dict.fromkeys(SHRINES, self.digs)
        self.water, self.lost = LEVELS[self.difficulty], ""
        self.seat, self.turn, self.moves_left = 0, 0, self.moves
        self.flood(3, rng)

    def near(self, tile: int) -> list[int]:
        return [other for other in range(16) if self.tiles[other] != SUNK and steps(tile, other) == 1]

    def actions(self) -> list[tuple[str, int]]:
        here = self.pawns[self.seat]
        actions = [("walk", tile) for tile in self.near(here)]
        actions += [("shore up", tile) for tile in (here, *self.near(here)) if self.tiles[tile] == WET]
        if self.buried.get(here):
            actions.append(("dig", here))
        if self.pilot and self.seat == 0:
            actions += [("fly", tile) for tile in (*SHRINES, PAD) if tile != here and self.tiles[tile] != SUNK]
        return [*actions, ("wait", here)]

    def play(self, action: tuple[str, int], rng: Random) -> None:
        (verb, tile), here = action, self.pawns[self.seat]
        if verb in ("walk", "fly"):
            self.pawns[self.seat] = tile
        elif verb == "shore up":
            for spot in (here, *self.near(here)) if self.engineer and self.seat == self.players - 1 else (tile,):
                self.tiles[spot] = DRY
        elif verb == "dig":
            self.buried[tile] -= 1
        self.moves_left -= 1
        if self.moves_left <= 0 and not self.won():
            self.turn += 1
            self.seat, self.moves_left = self.turn % self.players, self.moves
            if self.turn % 4 == 0:  # the water rises, and all tiles' cards are shuffled back
                self.water, self.deck = self.water + 1, []
            if self.water == len(RATES):
                self.lost = "water"
            else:
                self.flood(RATES[self.water], rng)

    def flood(self, count: int, rng: Random) -> None:
        """Draw tiles. A dry one gets wet, and a wet one sinks. Pawns on it swim to a neighbour."""
        for _ in range(count):
            self.deck = self.deck or [tile for tile in rng.sample(range(16), 16) if self.tiles[tile] != SUNK]
            self.tiles[tile := self.deck.pop()] -= 1
            if self.tiles[tile] != SUNK:
                continue
            if tile == PAD or self.buried.get(tile) or (tile in self.pawns and not self.near(tile)):
                self.lost = "helipad" if tile == PAD else "relic" if self.buried.get(tile) else "drowned"
                return
            self.pawns = [self.near(tile)[0] if pawn == tile else pawn for pawn in self.pawns]

    def won(self) -> bool:
        return not self.lost and not any(self.buried.values()) and set(self.pawns) == {PAD}

    def over(self) -> bool:
        return bool(self.lost) or self.won()

    def scores(self) -> int:
        return sum(not left for left in self.buried.values())

    def heuristic(self, seat: int) -> float:
        """Count the work that is left: digging, drying the tiles that must not sink, and walking."""
        shrines = [tile for tile in SHRINES if self.buried[tile]]
        wet = sum(self.tiles[tile] == WET for tile in (PAD, *shrines)) + self.tiles.count(WET) / 10
        walks = [min(steps(pawn, tile) for pawn in self.pawns) for tile in shrines]
        walks += [2 * min(steps(pawn, tile) for tile in shrines or [PAD]) for pawn in self.pawns]
        return -(20 * sum(self.buried.values()) + 8 * wet + sum(walks) / 2)

    def round_number(self) -> int:
        return self.turn // self.players + 1

    def metrics(self) -> dict[str, str | int]:
        """Return more columns for the results: the share of each ending, and mean_sunk_tiles."""
        return {"ending": self.lost or "escaped", "sunk_tiles": self.tiles.count(SUNK)}

    def observe(self, seat: int) -> object:
        return vars(self) | {"deck": sorted(self.deck)}  # all but the deck's order

    def redeal(self, seat: int, rng: Random) -> None:
        rng.shuffle(self.deck)

    def describe(self, action: tuple[str, int]) -> str:
        return f"{action[0]}, tile {action[1]}"
