"""Whether a game with `@compiled` is the same in both its forms, in many random games. This runs in a worker."""

from functools import partial

from boardlab.experiments.loading.code import load_game
from boardlab.experiments.loading.prints import prints_to_stderr
from boardlab.experiments.study.cells import Match
from boardlab.experiments.verification.contract import COMPILED, Breach
from boardlab.experiments.verification.random_game import RandomGame
from boardlab.experiments.verification.turn_rules import Findings, breach_of
from boardlab.sim.errors import BrokenGame
from boardlab.sim.turn.compiled.declaring import is_compiled

_MOST_GAMES, _MOST_MOVES = 1_000, 20_000


def check_compiled_form(match: Match, games: range, seed: int) -> Findings:
    """Play side by side, and compare every state. A game without `@compiled` has nothing to compare."""
    adapter, moves = load_game(match.game)(), 0
    if not is_compiled(adapter.state):
        return Findings()
    from boardlab.sim.turn.compiled.side_by_side import TwinTable  # it loads the compiler

    for number in range(_MOST_GAMES):
        game = RandomGame(match, number, seed)
        game.new_table = partial(TwinTable, adapter.numbered_machine(match.setup, number), True)
        try:
            with prints_to_stderr():
                moves += sum(1 for _ in game.positions())
        except BrokenGame as error:
            return Findings(Breach(COMPILED, number, error.cause[:1].upper() + error.cause[1:], error.fix, True))
        except Exception as error:
            return Findings(breach_of(error, number))
        if moves >= _MOST_MOVES:
            break
    return Findings()
