"""First Orchard: the plainest cooperative game, after the children's game of that name."""

from dataclasses import dataclass
from random import Random

from boardlab.sim import TurnGame

COLOURS = ("red", "green", "yellow", "blue")
DIE = (*COLOURS, "basket", "raven")


@dataclass
class FirstOrchard(TurnGame):
    """Roll, and pick a fruit of that colour, or any fruit for the basket. Empty the trees before the raven arrives."""

    players: int = 2
    fruits: int = 4  # on each tree
    ravens: int = 5  # the game is lost when the raven has been rolled this often

    title = "First Orchard"
    cooperative = True

    def start(self, rng: Random) -> None:
        self.trees = dict.fromkeys(COLOURS, self.fruits)
        self.raven = 0
        self.basket = False  # whether the player has rolled the basket, and must now choose
        self.seat = 0

    def actions(self) -> list[str]:
        # The roll is a move of its own. If a pick also rolled the next die, `greedy` would judge picks by their luck.
        return [colour for colour in COLOURS if self.trees[colour]] if self.basket else ["roll"]

    def play(self, action: str, rng: Random) -> None:
        face = rng.choice(DIE) if action == "roll" else action
        self.basket = face == "basket"
        if face == "raven":
            self.raven += 1
        elif face in COLOURS and self.trees[face]:
            self.trees[face] -= 1
        if not self.basket:
            self.seat = (self.seat + 1) % self.players

    def won(self) -> bool:
        return not any(self.trees.values())

    def over(self) -> bool:
        return self.won() or self.raven >= self.ravens

    def scores(self) -> int:
        return len(COLOURS) * self.fruits - sum(self.trees.values())

    def heuristic(self, seat: int) -> int:
        """Prefer even trees, since an empty one wastes rolls. So `greedy` picks from the fullest."""
        return -sum(left**2 for left in self.trees.values())

    def render(self, seat: int | None) -> str:
        trees = ", ".join(f"{left} {colour}" for colour, left in self.trees.items())
        return f"{trees}; raven {self.raven} of {self.ravens}"

    def describe(self, action: str) -> str:
        return "rolls" if action == "roll" else f"picks a {action} fruit for the basket"
