"""The rules that `verify` checks, and what usually mends a breach of each."""

from dataclasses import dataclass

LEGAL = "legal moves"
REPEATS = "same result for one seed"
BLOCKS = "independent of block size"
WORKERS = "works in workers"
UNCHANGED = "view unchanged"
NO_LEAK = "no leak of hidden state"
ENDS = "every game ends"

#: In the order of the table.
FIXES = {
    LEGAL: "Mend that move or that line. The replay shows the game up to there.",
    REPEATS: "Take all luck from `rng`, not from `random` or `np.random`. Keep nothing in globals or on the class.",
    BLOCKS: "Key any memory by `view.game`, draw from `rng` whatever the other rows hold, and work row by row.",
    WORKERS: "Depend on nothing that differs between processes: the order of a set, `hash`, `id`, or earlier imports.",
    UNCHANGED: "Change a copy, and keep notes on the agent.",
    NO_LEAK: "Use only the view's public names. An agent that is meant to peek declares `peeks = True`.",
    ENDS: "End every loop, and give the game an ending that any play reaches. A slow agent needs a larger --timeout.",
}


@dataclass(frozen=True)
class Breach:
    """A broken rule of the contract, with the number of the game that showed it and what went wrong."""

    rule: str
    game: int
    problem: str
    fix: str = ""  # if the rule's usual one does not fit
