"""Measures the maps and action cards that `search` picks by: `python -m boardlab.experiments.games.ark_nova.openings`.

Planners pick them by lot, so a regression of each seat's lead on what it had is free of any choosing.
"""

import sys
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from joblib import Parallel, delayed

from boardlab.agents.ark_nova import Planner
from boardlab.experiments.games.ark_nova.self_play import SEED
from boardlab.experiments.games.weights_file import own_file
from boardlab.sim.ark_nova.game import ArkNova
from boardlab.sim.ark_nova.maps import ADVANCED
from boardlab.sim.ark_nova.play import Play
from boardlab.sim.ark_nova.settings import ArkNovaSettings, Rules
from boardlab.sim.ark_nova.terms import ALTERNATIVES
from boardlab.sim.errors import BadInput
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.turn.driver import Driver

NAMES = (*(f"map-{name}" for name in ADVANCED), *ALTERNATIVES)


def _seats(rules: Rules, number: int) -> Floats:
    """Play one game of planners, and return a row for each seat, less the mean of the rows.

    The shape is (seats, names + 1): whether the seat had each of NAMES, and then its score.
    """
    game = Play(rules)
    Driver([Planner() for _ in game.zoos], number, SEED + 1).play(lambda: game)
    had = [{f"map-{zoo.map.name}", *(f"{kind}-{card}" for kind, card in zoo.variants.items())} for zoo in game.zoos]
    rows = np.array([[*(name in own for name in NAMES), zoo.score] for own, zoo in zip(had, game.zoos, strict=True)])
    return np.asarray(rows - rows.mean(axis=0))


def worths(rows: Floats) -> dict[str, float]:
    """Return what each map and action card is worth in points of score, by a regression on rows from `_seats`.

    Each seat has one map and two cards, so a worth is relative to the average of its kind.
    """
    return dict(zip(NAMES, np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0].tolist(), strict=True))


def main(
    out: Annotated[Path, typer.Argument(help="The TOML file to write")],
    games: Annotated[int, typer.Option(min=1, help="Of four planners, with the stand-in animals")] = 1_000,
) -> None:
    """Measure what each map and each alternative action card is worth to a planner."""
    try:
        file, rules = own_file(out, NAMES), ArkNova().set_up(ArkNovaSettings.model_construct())
    except BadInput as error:
        print(error, file=sys.stderr)
        raise typer.Exit(2) from None
    rows = np.concatenate(Parallel(-1)(delayed(_seats)(rules, number) for number in range(games)))
    file.write("".join(f"{name} = {worth:z.1f}\n" for name, worth in worths(rows).items()))


if __name__ == "__main__":
    typer.run(main)
