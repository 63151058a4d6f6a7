"""Tunes the weights of Meadow's planner with CMA-ES: `python -m boardlab.experiments.games.meadow.self_play`.

Each candidate plays two-player games against its generation's mean, with the seats rotated. Its merit is its lead.
"""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from joblib import Parallel, delayed

from boardlab.agents.meadow import Planner
from boardlab.experiments.games.weights_file import own_file
from boardlab.experiments.stats.samples import sample_mean
from boardlab.sim.errors import BadInput
from boardlab.sim.extras import needed
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.meadow.game import Meadow
from boardlab.sim.meadow.settings import MeadowSettings, Rules

NAMES = tuple(Planner.weights)
#: Plain guesses: a half for a share or a small worth, and round numbers for the rest.
START = dict.fromkeys(NAMES, 0.5) | {"column": 2, "crowding": 0.1, "horizon": 10, "browse": 1, "thrift": 2}
#: No study's default, so what is measured later is measured on other games.
SEED = 20_000_003
_CANDIDATES, _SPREAD = 32, 0.4


def leads(rules: Rules, weights: Mapping[str, float], rival: Mapping[str, float], games: range, seed: int) -> Floats:
    """Return by how many points a planner with these weights beats one with the rival's, in each game."""
    agents = {f"seat{at}": type("Tuned", (Planner,), {"weights": own})() for at, own in ((1, weights), (2, rival))}
    first, second = Meadow().play(rules, agents, np.array(games), seed).seats
    return np.asarray(first.counts["score"] - second.counts["score"], float)


def _named(logarithms: Floats) -> dict[str, float]:
    return dict(zip(NAMES, np.exp(logarithms).tolist(), strict=True))


def generations_of(rules: Rules, games: int, seed: int, jobs: int) -> Iterator[Floats]:
    """Run CMA-ES without end, and yield the weights' logarithms after each generation."""
    cma = needed("cma", "self-play", "Tuning the weights")
    normal = np.random.default_rng(seed).standard_normal
    options: dict[str, Any] = {"popsize": _CANDIDATES, "verbose": -9, "seed": np.nan, "AdaptSigma": False}
    options |= {"CMA_diagonal": True, "randn": lambda *shape: normal(shape)}
    strategy = cma.CMAEvolutionStrategy(np.log([START[name] for name in NAMES]), _SPREAD, options)
    with Parallel(jobs) as parallel:
        while True:
            asked, mean, first = strategy.ask(), _named(strategy.mean), strategy.countiter * games
            played = parallel(
                delayed(leads)(rules, _named(one), mean, range(first, first + games), seed) for one in asked
            )
            strategy.tell(asked, [-float(one.mean()) for one in played])
            yield np.array(strategy.mean)


def main(
    out: Annotated[Path, typer.Argument(help="The TOML file to write, after every generation")],
    deck: Annotated[str | None, typer.Option(help="A file of cards; left out, the stand-in")] = None,
    generations: Annotated[int, typer.Option(min=1)] = 36,
    games: Annotated[int, typer.Option(min=2, help="For each of a generation's 32 candidates")] = 80,
    seed: Annotated[int, typer.Option(min=0)] = SEED,
    jobs: Annotated[int, typer.Option(min=0, help="Processes; 0 is all cores")] = 0,
) -> None:
    """Tune the weights of Meadow's planner by self-play. The same options give the same weights."""
    try:
        file = own_file(out, NAMES)
        rules, means = Meadow().set_up(MeadowSettings.model_construct(players=2, rotate=True, deck=deck)), []
        for number, mean in zip(
            range(1, generations + 1), generations_of(rules, games, seed, jobs or -1), strict=False
        ):
            means.append(mean)
            weights = _named(np.mean(means[-max(number // 3, 1) :], axis=0))  # the last third, against noise
            file.write("".join(f"{name} = {value:.3g}\n" for name, value in weights.items()))
            print(f"Generation {number} of {generations}", file=sys.stderr)
    except BadInput as error:
        print(error, file=sys.stderr)
        raise typer.Exit(2) from None
    lead = sample_mean(leads(rules, weights, Planner.weights, range(25 * games), seed + 1))
    print(
        f"Against the built-in weights, these lead by {lead.value:+.2f} points ({lead.low:+.2f} to {lead.high:+.2f})."
    )


if __name__ == "__main__":
    typer.run(main)
