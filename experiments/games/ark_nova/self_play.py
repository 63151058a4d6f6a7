"""Tunes the planner's weights by self-play with CMA-ES: `python -m boardlab.experiments.games.ark_nova.self_play`.

Each candidate plays one seat of one game against three others. Its merit is its score, less a price for each turn.
A single game says little, so the population is large, and a candidate is compared only with those who had the same
seat of the same deal.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from joblib import Parallel, delayed

from boardlab.agents.ark_nova import Planner
from boardlab.agents.ark_nova.weights import NAMES, checked
from boardlab.experiments.study.study_file import read_study
from boardlab.experiments.text.text_file import TextFile
from boardlab.sim.ark_nova.game import ArkNova
from boardlab.sim.ark_nova.settings import ArkNovaSettings, Rules
from boardlab.sim.errors import BadInput
from boardlab.sim.extras import needed
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.readers.files import shown
from boardlab.sim.turn.driver import SEAT_ROLES

START = Path(__file__).with_name("start.toml")
#: No study's default, so what is measured later is measured on other games.
SEED = 20_000_003
#: About what a late turn brings. With the score alone, all learn to leave the breaks to their rivals, and games drag.
_POINTS_A_TURN = 5
_SEATS, _TABLES_A_DEAL, _MOST_TURNS = 4, 8, 60


def _merits(rules: Rules, candidates: Floats, deal: int, seed: int) -> tuple[Floats, float]:
    """Play the candidates on one deal, and return their merits and the mean turns of a seat.

    Each merit is relative to the mean merit of the same seat in this deal.
    """
    scores, turns = [], []
    for table in candidates.reshape(-1, _SEATS, len(NAMES)):
        agents = [Planner(weights=dict(zip(NAMES, weights.tolist(), strict=True))) for weights in table]
        seats = ArkNova().play(rules, dict(zip(SEAT_ROLES, agents, strict=False)), np.array([deal]), seed).seats
        scores.append([seat.counts["score"][0] for seat in seats])
        turns.append([seat.counts["turns"][0] for seat in seats])
    merits = np.array(scores) - _POINTS_A_TURN * np.array(turns)
    return (merits - merits.mean(axis=0)).ravel(), float(np.mean(turns))


def generations_of(
    start: dict[str, float], rules: Rules, deals: int, spread: float, seed: int, jobs: int
) -> Iterator[tuple[Floats, float]]:
    """Run CMA-ES without end. After each generation, yield the weights' logarithms and its games' mean turns."""
    cma = needed("cma", "self-play", "Tuning the weights")
    normal = np.random.default_rng(seed).standard_normal
    options: dict[str, Any] = {"popsize": deals * _TABLES_A_DEAL * _SEATS, "CMA_diagonal": True}
    options |= {"verbose": -9, "seed": np.nan, "randn": lambda *shape: normal(shape)}
    # Under this much noise the step sizes would only drift.
    options |= {"AdaptSigma": False, "CMA_active": False, "CMA_rankmu": 0.1}
    strategy = cma.CMAEvolutionStrategy(np.log([start[name] for name in NAMES]), spread, options)
    with Parallel(jobs) as parallel:
        while True:
            asked, first = strategy.ask(), strategy.countiter * deals
            parts = np.split(np.exp(asked), deals)
            played = parallel(delayed(_merits)(rules, part, first + deal, seed) for deal, part in enumerate(parts))
            strategy.tell(asked, (-np.concatenate([merits for merits, _ in played])).tolist())
            yield np.array(strategy.mean), float(np.mean([turns for _, turns in played]))


def weights_text(means: Sequence[Floats]) -> str:
    """Return the tuned weights as TOML. It averages the last third of the generations, which removes most noise."""
    weights = np.exp(np.mean(means[-max(len(means) // 3, 1) :], axis=0))
    return "".join(f"{name} = {value:.3g}\n" for name, value in zip(NAMES, weights, strict=True))


def read_start(path: Path) -> dict[str, float]:
    """Read and check the starting weights in a TOML file. A weight that the file leaves out is taken from START."""
    document = read_study(path)
    for name, value in document.content.items():
        try:
            checked({name: value})
        except BadInput as error:
            raise document.given(value, "", name).caused(error) from None
    return read_study(START).content | document.content


def own_file(path: Path, names: Sequence[str]) -> TextFile:
    """Return the output file at this path, or raise `BadInput` if it holds keys other than `names`.

    The check keeps a mistyped path from overwriting a study.
    """
    if path.is_file() and not read_study(path).content.keys() <= {*names}:
        raise BadInput.at(shown(path), "holds something else, which would be lost.", "Name another file.")
    return TextFile("OUT", path, [".toml"])


def main(
    out: Annotated[Path, typer.Argument(help="The TOML file to write, after every generation")],
    start: Annotated[Path, typer.Option(help="The weights to start from")] = START,
    animals: Annotated[str | None, typer.Option(help="A list of animals; left out, the stand-in")] = None,
    generations: Annotated[int, typer.Option(min=1)] = 45,
    deals: Annotated[int, typer.Option(min=1, help="For each generation; each is played 8 times")] = 8,
    spread: Annotated[float, typer.Option(min=0.001, max=1, help="Of the candidates' logarithms")] = 0.25,
    seed: Annotated[int, typer.Option(min=0)] = SEED,
    jobs: Annotated[int, typer.Option(min=0, help="Processes; 0 is all cores")] = 0,
) -> None:
    """Tune the weights of Ark Nova's planner by self-play. The same options give the same weights."""
    try:
        file = own_file(out, NAMES)
        rules, means = ArkNova().set_up(ArkNovaSettings.model_construct(animals=animals, max_turns=_MOST_TURNS)), []
        found = generations_of(read_start(start), rules, deals, spread, seed, jobs or -1)
        for generation, (mean, turns) in zip(range(1, generations + 1), found, strict=False):
            means.append(mean)
            file.write(weights_text(means))
            print(f"Generation {generation} of {generations}: {turns:.1f} turns a seat", file=sys.stderr)
    except BadInput as error:
        print(error, file=sys.stderr)
        raise typer.Exit(2) from None


if __name__ == "__main__":
    typer.run(main)
