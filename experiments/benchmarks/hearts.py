"""The yardstick for engines of card games: OpenSpiel's C++ `hearts`, in random playouts that Python drives."""

import sys
import time
from random import Random

from boardlab.sim.errors import BadInput
from boardlab.sim.extras import needed


def steps_a_second(games: int, seed: int) -> float:
    """Play random games of hearts, and return the steps a second.

    The deal's steps count too. All of its outcomes are equally likely, so they are drawn like moves.
    """
    game, choice, steps = needed("pyspiel", "bench", "This benchmark").load_game("hearts"), Random(seed).choice, 0
    start = time.perf_counter()
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choice(state.legal_actions()))
        steps += state.move_number()
    return steps / (time.perf_counter() - start)


def warm_up_or_exit() -> None:
    """Play one game, and exit if the extra is missing, so that this shows before anything is timed or compiled."""
    try:
        steps_a_second(1, 0)
    except BadInput as error:
        sys.exit(f"Error: {error}")
