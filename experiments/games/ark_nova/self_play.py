"""Tunes the planner's styles in a league: `python -m boardlab.experiments.games.ark_nova.self_play`.

Each deal is played twice at a mixed table. Every seat's weights are moved at random, one way in the first game and the
other way in the second. The weights then take a small step in the direction that did better: by the seat's
lead over its rivals, less a price for each turn.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from joblib import Parallel, delayed

from boardlab.agents.ark_nova import Planner
from boardlab.agents.ark_nova.styles import mixed_table
from boardlab.agents.ark_nova.weights import NAMES, STYLES, checked, of_style
from boardlab.experiments.games.weights_file import own_file
from boardlab.experiments.study.study_file import read_study
from boardlab.sim.ark_nova.game import ArkNova
from boardlab.sim.ark_nova.settings import ArkNovaSettings, Rules
from boardlab.sim.errors import BadInput
from boardlab.sim.kernels.arrays import Bools, Floats
from boardlab.sim.turn.driver import SEAT_ROLES

START = Path(__file__).with_name("start.toml")
#: No study's default, so what is measured later is measured on other games.
SEED = 20_000_003
#: With the lead alone, all learn to leave the breaks to their rivals, and games drag. With much more, they call
#: breaks that help the rivals most.
_POINTS_A_TURN = 1.5
_SEATS, _MOST_TURNS, _PAIRS_A_DEAL = 4, 60, 8
#: What tells the styles apart. Left free, all would climb the same hill.
_FIXED = np.array([name.startswith("upgrade_") for name in NAMES])
_STEP = 0.03  # in spreads, for each point of merit
_OWN_SPREAD = 1.5  # the factor for the weights that each style has for itself


def _slopes(rules: Rules, means: Floats, spreads: Floats, game: int, seed: int) -> tuple[Floats, float]:
    """Play one deal twice, and return each style's slopes of merit, and the mean turns of a seat."""
    styles = [STYLES.index(style) for style in mixed_table(game, _SEATS)]
    moves, merits, turns = np.random.default_rng([seed, game]).standard_normal((_SEATS, len(NAMES))), [], []
    for sign in (1, -1):
        table = np.exp(means[styles] + sign * spreads * moves)
        agents = [Planner(weights=dict(zip(NAMES, weights.tolist(), strict=True))) for weights in table]
        seats = ArkNova().play(rules, dict(zip(SEAT_ROLES, agents, strict=False)), np.array([game]), seed).seats
        turns.append(np.array([seat.counts["turns"][0] for seat in seats]))
        scores = np.array([seat.counts["score"][0] for seat in seats])
        merits.append(scores - (scores.sum() - scores) / (_SEATS - 1) - _POINTS_A_TURN * turns[-1])
    slopes = np.zeros_like(means)
    np.add.at(slopes, styles, moves * (merits[0] - merits[1])[:, None] / 2)
    return slopes, float(np.mean(turns))


def generations_of(
    start: Mapping[str, Any], rules: Rules, deals: int, spread: float, seed: int, jobs: int
) -> Iterator[tuple[Floats, float]]:
    """Tune without end. After each generation, yield each style's logarithms and the games' mean turns.

    Every weight learns from all seats. One that the styles have for themselves counts its own seats twice.
    """
    means, is_own = np.log([[of_style(start, style)[name] for name in NAMES] for style in STYLES]), own_weights(start)
    spreads, first, pairs = spread * np.where(is_own, _OWN_SPREAD, 1) * ~_FIXED, 0, deals * _PAIRS_A_DEAL
    with Parallel(jobs) as parallel:
        while True:
            played = parallel(delayed(_slopes)(rules, means, spreads, first + at, seed) for at in range(pairs))
            slopes, first = np.mean([one for one, _ in played], axis=0) / _SEATS, first + pairs
            means = means + _STEP * spreads * (slopes.sum(axis=0) + is_own * slopes)
            yield means, float(np.mean([turns for _, turns in played]))


def own_weights(start: Mapping[str, Any]) -> Bools:
    """Return which weights stand under a style's name."""
    return np.array([any(name in start[style] for style in STYLES) for name in NAMES])


def weights_text(means: Sequence[Floats], is_own: Bools) -> str:
    """Return the tuned weights as TOML. It averages the last fifth of the generations, which removes some noise."""
    weights = np.exp(np.mean(means[-max(len(means) // 5, 1) :], axis=0))

    def lines(row: Floats, chosen: Bools) -> str:
        return "".join(f"{name} = {value:.3g}\n" for name, value, one in zip(NAMES, row, chosen, strict=True) if one)

    tables = (f"\n[{style}]\n{lines(row, is_own)}" for style, row in zip(STYLES, weights, strict=True))
    return lines(weights[0], ~is_own) + "".join(tables)


def read_start(path: Path) -> dict[str, Any]:
    """Read and check the starting weights in a TOML file. A weight that the file leaves out is taken from START."""
    document, usual = read_study(path), read_study(START).content
    for name, value in document.content.items():
        try:
            checked(value if name in STYLES and isinstance(value, dict) else {name: value})
        except BadInput as error:
            raise document.given(value, "", name).caused(error) from None
    own = {name for table in (usual, document.content) for style in STYLES for name in table.get(style, ())}
    weights = {style: of_style(usual, style) | of_style(document.content, style) for style in STYLES}
    return weights[STYLES[0]] | {style: {name: weights[style][name] for name in own} for style in STYLES}


def main(
    out: Annotated[Path, typer.Argument(help="The TOML file to write, after every generation")],
    start: Annotated[Path, typer.Option(help="The weights to start from")] = START,
    animals: Annotated[str | None, typer.Option(help="A list of animals; left out, the stand-in")] = None,
    generations: Annotated[int, typer.Option(min=1)] = 10,
    deals: Annotated[int, typer.Option(min=1, help="A generation's size, in units of 16 games")] = 8,
    spread: Annotated[float, typer.Option(min=0.001, max=1, help="Of the candidates' logarithms")] = 0.3,
    seed: Annotated[int, typer.Option(min=0)] = SEED,
    jobs: Annotated[int, typer.Option(min=0, help="Processes; 0 is all cores")] = 0,
) -> None:
    """Tune the weights of Ark Nova's planner in a league of its styles. The same options give the same weights."""
    try:
        file = own_file(out, (*NAMES, *STYLES))
        rules, means = ArkNova().set_up(ArkNovaSettings.model_construct(animals=animals, max_turns=_MOST_TURNS)), []
        found = generations_of(first := read_start(start), rules, deals, spread, seed, jobs or -1)
        for generation, (mean, turns) in zip(range(1, generations + 1), found, strict=False):
            means.append(mean)
            file.write(weights_text(means, own_weights(first)))
            print(f"Generation {generation} of {generations}: {turns:.1f} turns a seat", file=sys.stderr)
    except BadInput as error:
        print(error, file=sys.stderr)
        raise typer.Exit(2) from None


if __name__ == "__main__":
    typer.run(main)
