"""Four-player games of Ark Nova on one core through `boardlab.sweep`. Random ones stand beside OpenSpiel's `hearts`."""

import sys
import time
import warnings
from collections.abc import Hashable
from random import Random
from statistics import median
from typing import Annotated

import typer

import boardlab
from boardlab.agents.turn import RandomPlayer, TurnView
from boardlab.experiments.benchmarks import hearts
from boardlab.sim.ark_nova import ArkNova
from boardlab.sim.ark_nova.settings import ArkNovaSettings

_GAMES, _HEARTS_GAMES = 40, 20_000  # about the same time for each
_AGENTS_GAMES = {"planner": 12, "search": 1}


class _Counting(RandomPlayer):
    """A random player that counts the decisions of all its instances."""

    decisions = 0

    def act(self, view: TurnView, rng: Random) -> Hashable:
        _Counting.decisions += 1
        return rng.choice(view.actions)


def main(
    scale: Annotated[float, typer.Option(min=0.0001, help="A factor on the games.")] = 1.0,
    passes: Annotated[int, typer.Option(min=1, help="How often everything is timed.")] = 5,
) -> None:
    """A decision is one that an agent is asked for. It needs the bench extra."""
    hearts.warm_up_or_exit()
    _decisions_a_second(2, 0)
    _seconds_a_game("planner", 1, 0)
    rows, seconds = [], {agent: list[float]() for agent in _AGENTS_GAMES}
    for seed in range(1, passes + 1):
        print(f"pass {seed} of {passes}", file=sys.stderr)
        yardstick = hearts.steps_a_second(max(1, round(scale * _HEARTS_GAMES)), seed)
        speed = _decisions_a_second(max(1, round(scale * _GAMES)), seed)
        rows.append((yardstick, speed, yardstick / speed, _seconds_a_copy(seed) * speed))
        for agent, games in _AGENTS_GAMES.items():
            seconds[agent].append(_seconds_a_game(agent, max(1, round(scale * games)), seed))
    yardsticks, speeds, ratios, copies = zip(*rows, strict=True)
    print(f"hearts: {median(yardsticks):,.0f} steps a second")
    print(f"Ark Nova: {median(speeds):,.0f} decisions a second")
    print(f"That is 1/{median(ratios):.0f} of hearts (1/{max(ratios):.0f} to 1/{min(ratios):.0f}); target 1/40")
    print(f"A copy costs {median(copies):.2f} decisions")
    for agent, times in seconds.items():
        print(f"A game of four {agent} agents takes {median(times):.2f} s ({min(times):.2f} to {max(times):.2f})")


def _seconds_a_game(agent: str, games: int, seed: int) -> float:
    start = time.perf_counter()
    boardlab.sweep({"game": "ark-nova"}, set={"all": agent}, games=games, seed=seed, jobs=1, progress=False)
    return (time.perf_counter() - start) / games


def _decisions_a_second(games: int, seed: int) -> float:
    before, start = _Counting.decisions, time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=boardlab.StudyWarning):  # random games hardly end
        boardlab.sweep({"game": "ark-nova"}, set={"all": _Counting}, games=games, seed=seed, jobs=1, progress=False)
    return (_Counting.decisions - before) / (time.perf_counter() - start)


def _seconds_a_copy(seed: int) -> float:
    """Return the mean time to copy a position, over all the positions of one random game."""
    lab, rng, seconds, count = ArkNova(), Random(seed), 0.0, 0
    game = lab.new_state(lab.set_up(ArkNovaSettings.model_construct()))
    game.start(rng)
    while not (game.ended or game.stopped):
        start = time.perf_counter()
        game.copy()
        seconds, count = seconds + time.perf_counter() - start, count + 1
        game.play(rng.choice(game.actions()), rng)
    return seconds / count


if __name__ == "__main__":
    typer.run(main)
