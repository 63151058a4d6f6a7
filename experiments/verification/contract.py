"""The rules that `verify` checks, and what usually mends a breach of each."""

from dataclasses import astuple, dataclass

from boardlab.sim.turn.compiled.declaring import DIFFERS, is_compiled
from boardlab.sim.turn.further_methods import PARAMETERS, further_methods

LEGAL = "legal moves"
REPEATS = "same result for one seed"
BLOCKS = "independent of block size"
WORKERS = "works in workers"
UNCHANGED = "view unchanged"
NO_LEAK = "no leak of hidden state"
ENDS = "every game ends"
# Only a turn game that has such methods gets these rows.
TOGETHER = "simultaneous moves"
METHODS = "further methods"
COMPILED = "same game compiled"

#: In the order of the table.
FIXES = {
    LEGAL: "Mend that move or that line. The replay shows the game up to there.",
    REPEATS: "Take all luck from `rng`, not from `random` or `np.random`. Keep nothing in globals or on the class.",
    BLOCKS: "Key any memory by `view.game`, draw from `rng` whatever the other rows hold, and work row by row.",
    WORKERS: "Depend on nothing that differs between processes: the order of a set, `hash`, `id`, or earlier imports.",
    UNCHANGED: "Change a copy, and keep notes on the agent.",
    NO_LEAK: "Use only the view's public names. An agent that is meant to peek declares `peeks = True`.",
    ENDS: "End every loop, and give the game an ending that any play reaches. A slow agent needs a larger --timeout.",
    TOGETHER: "Let `together` name the same seats, and `actions` give each the same list, whoever is asked first.",
    METHODS: "Mend that line. The manual's page on turn games says what each method returns.",
    COMPILED: "Mend that line, or remove @compiled: the game then runs in Python.",
}


@dataclass(frozen=True)
class Breach:
    """A broken rule of the contract, with the number of the game that showed it and what went wrong."""

    rule: str
    game: int
    problem: str
    fix: str = ""  # if the rule's usual one does not fit
    of_game: bool = False  # it is known to be the game's fault, and no agent's


class Violation(Exception):
    """A breach by a turn game's own methods, which ends the trial of that game."""

    def __init__(self, rule: str, problem: str, fix: str = "") -> None:
        self.rule, self.problem, self.fix = rule, problem, fix


def rules_for(game: type | None) -> list[str]:
    """Return the rules that have a row. `game` is the class of a turn game whose own methods are tried."""
    together, *others = astuple(further_methods(game or object))
    needed = {TOGETHER: together, METHODS: any(others), COMPILED: is_compiled(game or object)}
    return [rule for rule in FIXES if needed.get(rule, True)]


def rule_of(fault: str) -> str:
    """Return the rule that a game's fault breaks, by the method in backticks that its text starts with."""
    if fault.startswith(DIFFERS):
        return COMPILED
    method = fault.split("`")[1] if fault.startswith("`") else ""
    return TOGETHER if method == "together" else METHODS if method in PARAMETERS.keys() - {"play_together"} else LEGAL
