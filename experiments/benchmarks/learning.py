"""The learned agent with its defaults: against mcts in each example, and against known best play."""

import tempfile
import time
import warnings
from collections.abc import Callable, Hashable
from pathlib import Path
from random import Random
from typing import Annotated, Any

import pandas as pd
import typer

import boardlab
from boardlab.agents.learned.agent import Learned
from boardlab.agents.turn import TurnAgent, TurnView
from boardlab.experiments.benchmarks import exact_play
from boardlab.sim import examples

_PIG_GAMES, _TIMED_GAMES = 100_000, 300
#: Each example's class and its games against mcts, which is slow in the longer ones.
_EXAMPLES = {
    "tide_pools": ("TidePools", 400),
    "pig": ("Pig", 20),
    "noughts_and_crosses": ("NoughtsAndCrosses", 400),
    "first_orchard": ("FirstOrchard", 400),
    "foundry": ("Foundry", 60),
    "flood": ("Flood", 40),
    "draft": ("Draft", 60),
    "duel": ("Duel", 200),
}
_KUHN = "kuhn_poker"
_EXACT: dict[str, tuple[str, Callable[[TurnAgent], float]]] = {
    "noughts_and_crosses": ("loses {:.2%} to perfect play", exact_play.noughts_lost),
    "first_orchard": ("wins {:.2%}, and the best play 63.14%", exact_play.orchard_won),
    _KUHN: ("has an exploitability of {:.3f}", exact_play.kuhn_exploitability),
}


class HoldAtTwenty(TurnAgent):
    """Banks 20 or more in Pig, or whatever wins."""

    def act(self, view: TurnView, rng: Random) -> Hashable:
        seen = view.observation if len(view.actions) > 1 else None
        return "hold" if seen and seen["at_stake"] >= min(20, seen["goal"] - seen["banked"][view.seat]) else "roll"


def _rate(table: pd.DataFrame, row: int = 0) -> str:
    rate, low, high, games = table.loc[row, ["win_rate", "ci_low", "ci_high", "games"]]
    return f"{rate:.1%} ({low:.1%} to {high:.1%}) of {games:,.0f} games"


def measure(name: str, seed: int, training: int | None, scale: float, folder: Path) -> None:
    """Train a player for one game, and print how it does."""
    game = (
        f"{Path(examples.__file__).with_name(name)}.py:{_EXAMPLES[name][0]}" if name != _KUHN else f"openspiel:{name}"
    )
    marks: list[float] = []

    def note(event: boardlab.Progress) -> None:
        marks.extend([time.monotonic()] if event.stage == "training" else [])

    def sweep(games: int, jobs: int | None = None, **agents: Any) -> tuple[pd.DataFrame, float]:
        """Return a sweep of the run folder's study, and its games a second."""
        began, games = time.perf_counter(), max(round(scale * games), 2)
        table = boardlab.sweep(folder, set=agents, games=games, jobs=jobs, progress=False)
        return table, games / (time.perf_counter() - began)

    learned = {"kind": "learned"} | ({} if training is None else {"training": training})
    boardlab.sweep({"game": game, "agents": {"all": learned}}, games=2, seed=seed, out=folder, progress=note)
    print(f"{name}, seed {seed}: " + (f"trained in {marks[-1] - marks[0]:.0f} s" if marks else "found in the cache"))
    if name in _EXACT:
        (agent := Learned()).take(next(folder.glob("players/*.npz")).read_bytes())
        print("  It " + _EXACT[name][0].format(_EXACT[name][1](agent)))
    if name == "pig":
        print(f"  Against holding at 20 it wins {_rate(sweep(_PIG_GAMES, seat2=HoldAtTwenty, rotate=True)[0])}")
        print(f"  Among its own kind the first seat wins {_rate(sweep(_PIG_GAMES // 2)[0])}")
    if name != _KUHN:
        games, (own, speed) = _EXAMPLES[name][1], sweep(_TIMED_GAMES, 1)
        if own.attrs["competitive"]:
            table = sweep(games, all="mcts", seat1=learned, rotate=True)[0]
            print(f"  Against mcts it wins {_rate(table)}, and a seat of mcts {table['win_rate'][1:].mean():.1%}")
        else:
            print(f"  It wins {_rate(sweep(10 * _TIMED_GAMES)[0])}, and mcts {_rate(sweep(games, all='mcts')[0])}")
        print(
            f"  It plays {speed / sweep(games // 10, 1, all='mcts')[1]:,.0f} times as many games a second", flush=True
        )


def main(
    games: Annotated[list[str] | None, typer.Argument(help="Left out: all examples, and kuhn_poker.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 1,
    training: Annotated[int | None, typer.Option(min=0, help="Left out: the default.")] = None,
    scale: Annotated[float, typer.Option(min=0.0001, help="A factor on the measured games.")] = 1.0,
) -> None:
    """Train a player for each game and measure it. That takes about a quarter of an hour on two cores."""
    for name in games or [*_EXAMPLES, _KUHN]:
        if name not in (*_EXAMPLES, _KUHN):
            raise typer.BadParameter(f"{name} is none of {', '.join(_EXAMPLES)} and {_KUHN}.")
        with (
            tempfile.TemporaryDirectory() as folder,
            warnings.catch_warnings(category=boardlab.StudyWarning, action="ignore"),
        ):
            measure(name, seed, training, scale, Path(folder, "run"))


if __name__ == "__main__":
    typer.run(main)
