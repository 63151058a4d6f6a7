"""What a diagnosis may do with Greenville."""

from boardlab.agents.greenville.similarity import DEFAULT_NOISE
from boardlab.experiments.analysis.diagnosis.traits import Traits

_SHARP = "team with half the default noise"

TRAITS = Traits(
    agent="",
    role="guesser",
    ladder={
        "random": "random",
        "team with 1.5 times the default noise": {"kind": "similarity", "noise": round(1.5 * DEFAULT_NOISE, 6)},
        _SHARP: {"kind": "similarity", "noise": DEFAULT_NOISE / 2},
    },
    above=(_SHARP,),
    games=25_000,
    bans=(),
    shows_forced_moves=False,
    left_out=(
        (
            "actions",
            "Greenville has no actions to ban or to count, since the team places tokens. For the worth of the tiles, "
            "use `boardlab impact`.",
        ),
    ),
)
