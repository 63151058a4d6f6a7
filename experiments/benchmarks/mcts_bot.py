"""Our `mcts` against OpenSpiel's `MCTSBot` in `connect_four`, with equal playouts. It needs the openspiel extra."""

import sys
from collections.abc import Hashable
from dataclasses import dataclass
from math import sqrt
from random import Random
from statistics import NormalDist
from typing import Annotated, Any

import typer

import boardlab
from boardlab.agents.turn import TurnAgent, TurnView
from boardlab.sim.errors import BadInput
from boardlab.sim.turn.openspiel.library import pyspiel

TARGET = 0.47
_GAMES = {100: 2_000, 1_000: 200}  # by playouts for each move
_MEMORY_MB = 1_000  # far more than these trees need, so the bot never prunes
_Z = NormalDist().inv_cdf(0.975)


@dataclass
class MctsBot(TurnAgent):
    """OpenSpiel's C++ `MCTSBot`, with one random rollout for each playout and its solver on."""

    budget: int = 100
    uct_c: float = 2.0

    def act(self, view: TurnView, rng: Random) -> Hashable:
        position: Any = view.sample(rng)
        spiel, state = pyspiel(), position._state
        rollouts = spiel.RandomRolloutEvaluator(1, rng.getrandbits(31))
        bot = spiel.MCTSBot(
            state.get_game(), rollouts, self.uct_c, self.budget, _MEMORY_MB, True, rng.getrandbits(31), False
        )
        return int(bot.step(state))


@dataclass(frozen=True)
class Score:
    """The games that `mcts` won, drew and lost."""

    won: int
    drawn: int
    lost: int

    @property
    def games(self) -> int:
        """How many games were played."""
        return self.won + self.drawn + self.lost

    @property
    def share(self) -> float:
        """Its share of the points, where a draw counts as half a win."""
        return (self.won + self.drawn / 2) / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """The share's 95% interval, by the normal approximation."""
        variance = (self.won + self.drawn / 4) / self.games - self.share**2
        half = _Z * sqrt(variance / self.games)
        return max(self.share - half, 0), min(self.share + half, 1)


def play(playouts: int, games: int, uct_c: float = 2.0, seed: int = 1, jobs: int = 1) -> Score:
    """Play the two against each other. They take turns to start."""
    agents = {
        "seat1": {"kind": "mcts", "budget": playouts},
        "seat2": {"kind": MctsBot, "budget": playouts, "uct_c": uct_c},
    }
    study = {"game": "openspiel:connect_four", "rules": {"rotate": True}, "agents": agents}
    table = boardlab.sweep(study, games=games, seed=seed, jobs=jobs, progress=False)
    won, lost = (round(wins) for wins in table["wins"])
    return Score(won, games - won - lost, lost)


def main(
    scale: Annotated[float, typer.Option(min=0.0001, help="A factor on the games.")] = 1.0,
    uct_c: Annotated[float, typer.Option(min=0, help="The bot's exploration constant.")] = 2.0,
    seed: Annotated[int, typer.Option(min=0)] = 1,
    jobs: Annotated[int, typer.Option(min=1, help="Worker processes. They do not change the result.")] = 1,
) -> None:
    """A draw counts as half a win. It needs the openspiel extra."""
    for playouts, games in _GAMES.items():
        try:
            score = play(playouts, 2 * max(1, round(scale * games / 2)), uct_c, seed, jobs)
        except BadInput as error:
            sys.exit(f"Error: {error}")
        low, high = score.interval
        print(
            f"{playouts:,} playouts: mcts scores {score.share:.1%} ({low:.1%} to {high:.1%}) in {score.games:,} games, "
            f"with {score.won:,} won, {score.drawn:,} drawn and {score.lost:,} lost; target {TARGET:.0%}",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
