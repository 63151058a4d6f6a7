"""What a diagnosis may do with Ark Nova."""

from boardlab.experiments.analysis.diagnosis.traits import Traits

TRAITS = Traits(
    agent="",
    ladder={
        "random": "random",
        "planner of one turn": {"kind": "planner", "depth": 1, "width": 1},
        "planner of three turns": {"kind": "planner", "depth": 3, "width": 3},
    },
    games=100,
    bans=(),
    heeding=("random", "greedy", "mcts", "learned"),
    slips=0,  # a random move would upset the steps that the planner has in mind
    shows_forced_moves=False,
    cards="play .*",
    left_out=(
        (
            "actions",
            "The planner cannot plan for a ban, so with it actions are counted, and their worth is not measured. "
            "For the worth of action cards and maps, use `boardlab impact ark-nova`.",
        ),
        ("course", "The planner's lead is judged by the score alone, and moves without a choice are not counted."),
    ),
)
