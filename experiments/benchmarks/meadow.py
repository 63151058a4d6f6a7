"""Four-player games of Meadow on one core through `boardlab.sweep`, beside OpenSpiel. It needs the bench extra."""

import sys
import time
from statistics import median
from typing import Annotated

import numpy as np
import typer

import boardlab
from boardlab.agents.meadow import Greedy, Planner, Player, RandomPlayer, Search
from boardlab.experiments.benchmarks import hearts
from boardlab.experiments.text.layout import Column, tables
from boardlab.sim.meadow import Meadow, engine
from boardlab.sim.meadow.games import Games
from boardlab.sim.meadow.settings import MeadowSettings

#: Each agent, with its games in a pass.
_AGENTS: dict[str, tuple[Player, int]] = {
    "random": (RandomPlayer(), 12_000),
    "greedy": (Greedy(), 4_000),
    "planner": (Planner(), 2_000),
    "search": (Search(), 20),
}
_HEARTS_GAMES = 10_000


def main(
    scale: Annotated[float, typer.Option(min=0.0001, help="A factor on the games.")] = 1.0,
    passes: Annotated[int, typer.Option(min=1, help="How often everything is timed.")] = 5,
) -> None:
    """A decision is one that an agent is asked for. Steps that leave no choice are not counted."""
    hearts.warm_up_or_exit()
    counts = {name: max(1, round(scale * games)) for name, (_, games) in _AGENTS.items()}
    decisions = {name: _decisions_a_game(_AGENTS[name][0], max(1, games // 10)) for name, games in counts.items()}
    yardstick, speeds = [], {name: list[float]() for name in counts}
    for seed in range(1, passes + 1):
        print(f"pass {seed} of {passes}", file=sys.stderr)
        yardstick.append(hearts.steps_a_second(max(1, round(scale * _HEARTS_GAMES)), seed))
        for name, games in counts.items():
            start = time.perf_counter()
            boardlab.sweep({"game": "meadow"}, set={"all": name}, games=games, seed=seed, jobs=1, progress=False)
            speeds[name].append(games / (time.perf_counter() - start))
    ratios = [np.array(speeds[name]) * decisions[name] / yardstick for name in counts]
    figures = [
        Column("games a\nsecond", [f"{median(own):,.0f}" for own in speeds.values()]),
        Column("decisions\na game", [f"{count:.0f}" for count in decisions.values()]),
        Column("decisions\na second", [f"{median(speeds[name]) * decisions[name]:,.0f}" for name in counts]),
        Column("times\nhearts", [f"{np.median(own):.3f}" for own in ratios]),
        Column("range", [f"{own.min():.3f}-{own.max():.3f}" for own in ratios]),
        Column("target", ["0.5" if name == "random" else "" for name in counts]),
    ]
    print(f"hearts: {median(yardstick):,.0f} steps a second\n")
    print(*tables([Column("", list(counts), right=False)], figures, 80), sep="\n\n")


def _decisions_a_game(agent: Player, games: int) -> float:
    """Return the mean number of decisions in a game of this agent. It also compiles, so that no pass pays for that."""
    block = Games.new(Meadow().set_up(MeadowSettings.model_construct()), np.arange(games), 0)
    engine.play(block, engine.seats_of(dict.fromkeys(engine.SEAT_ROLES, agent), 0))
    return block.decisions / games


if __name__ == "__main__":
    typer.run(main)
