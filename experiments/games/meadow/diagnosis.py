"""What a diagnosis may do with Meadow."""

from boardlab.experiments.analysis.diagnosis.traits import Traits
from boardlab.sim.meadow.probing import ACTIONS

TRAITS = Traits(
    agent="",
    ladder={"random": "random", "greedy": "greedy", "careless planner": {"kind": "planner", "noise": 1.0}},
    games=500,
    bans=ACTIONS,
    shows_forced_moves=False,
    cards=r"(?!action \d|the bench$|claiming a goal$).*",
    left_out=(
        (
            "actions",
            "Only the four special actions are tried with a ban, and none by always taking it, since Meadow's agents "
            "cannot plan for other restrictions. For the worth of a card, use `boardlab impact meadow --of cards`.",
        ),
        ("course", "The lead is judged by the score alone, and moves without a choice are not counted."),
    ),
)
