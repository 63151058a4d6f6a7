import pickle
from pathlib import Path

import pytest
from toys import Nim

import boardlab
from boardlab.agents.turn import TurnAgent


def failure(kind, study, **options):
    with pytest.raises(kind) as caught:
        boardlab.sweep(study, jobs=1, **options)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), vars(copy)) == (str(caught.value), vars(caught.value))
    return caught.value


@pytest.mark.parametrize(
    ("options", "place", "cause", "fix"),
    [
        ({"set": {"player": 4}}, "--set player", 'Greenville 1989 has no setting "player".', 'Did you mean "players"?'),
        (
            {"set": {"homemade": {"all": {"effect": "duck"}}}},
            "--set homemade",
            '"all" could be taken for the word "all".',
            "Give it another name.",
        ),
        ({"records": True}, "--records", "are written into a run folder.", "Name one with --out."),
        (
            {"set": {"deck": "No. 1: a.csv"}},
            "--set deck: No. 1: a.csv, line 3",
            'the name "A. B" is on line 2 too.',
            "Rename one of them.",
        ),
    ],
)
def test_bad_input_has_its_parts_as_fields(options, place, cause, fix, folder):
    Path("No. 1: a.csv").write_text("name,tags\nA. B,x\nA. B,y\n")
    error = failure(boardlab.BadInput, {"game": "greenville"}, **options)
    assert (error.place, error.cause, error.fix, str(error)) == (place, cause, fix, f"{place}: {cause} {fix}")


class Cheat(TurnAgent):
    def act(self, view, rng):
        return 7


class DeadEnd(Nim):
    def actions(self):
        return []


@pytest.mark.parametrize(
    ("game", "agent", "cause", "fix"),
    [(Nim, Cheat, "illegal move", "Mend the agent"), (DeadEnd, "random", "`actions` is empty", "Offer a pass")],
)
def test_a_failed_run_has_them_too(game, agent, cause, fix):
    error = failure(boardlab.RunFailed, {"game": game}, set={"all": agent}, vary={"heap": [5]})
    assert (error.place, cause in error.cause, error.fix.startswith(fix)) == ("game 0 of the cell heap=5", True, True)
    assert str(error).endswith(f"See that game: {error.replay}")
