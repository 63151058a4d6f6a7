"""Settings of classes with an annotation that only type checkers can resolve."""

import sys
from types import ModuleType

import pytest
from pydantic import BaseModel, ValidationError

from boardlab import BadInput
from boardlab.sim.parameters import settings_model
from boardlab.sim.turn.adapter import adapted

HEAD = """\
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar
from pydantic import Field
import toys
if TYPE_CHECKING:
    from decks import Deck
"""
DEPTH, NOISE = "depth: Annotated[int, Field(ge=1)] = 3", "noise: float | None = 0.5"
CLASSES = {
    "dataclass": f"@dataclass\nclass Made:\n {DEPTH}\n {NOISE}\n deck: UNKNOWN = None",
    "constructor": f"class Made:\n def __init__(self, {DEPTH}, {NOISE}, deck: UNKNOWN = None) -> UNKNOWN: ...",
    "inherited": f"@dataclass\nclass Base:\n {DEPTH}\n deck: int = 0\n"
    f"@dataclass\nclass Made(Base):\n {NOISE}\n deck: UNKNOWN = None",
}
UNKNOWN = ["Deck", "list[Deck] | None", "json.stubs.Deck"]
deferred = pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are deferred from Python 3.14 on")


@pytest.fixture
def made(monkeypatch):
    """Runs source as a module, and gives its class `Made`."""

    def load(source, future=False):
        module = ModuleType("annotated")
        monkeypatch.setitem(sys.modules, "annotated", module)
        first = "from __future__ import annotations\n" if future else ""
        exec(first + HEAD + source, vars(module))
        return module.Made

    return load


@deferred
@pytest.mark.parametrize("unknown", UNKNOWN)
@pytest.mark.parametrize("shape", CLASSES)
def test_a_deferred_annotation_costs_the_others_nothing(made, shape, unknown):
    model = settings_model(made(CLASSES[shape].replace("UNKNOWN", unknown)), BaseModel)
    assert dict(model(deck="mine", noise=None)) == {"depth": 3, "noise": None, "deck": "mine"}
    for depth in (0, 2.5):
        with pytest.raises(ValidationError):
            model(depth=depth)


@pytest.mark.parametrize("future", [True, False])
@pytest.mark.parametrize("unknown", UNKNOWN)
@pytest.mark.parametrize("shape", CLASSES)
def test_beside_unresolvable_text_a_type_refuses_nothing_that_the_default_allows(made, shape, unknown, future):
    source = CLASSES[shape].replace("UNKNOWN", unknown if future else repr(unknown))
    model = settings_model(made(source, future), BaseModel)
    assert dict(model(depth=2.5, deck="mine", noise=None)) == {"depth": 2.5, "noise": None, "deck": "mine"}
    with pytest.raises(ValidationError):
        model(noise="loud")


@pytest.mark.parametrize("future", [True, pytest.param(False, marks=deferred)])
def test_a_turn_game_may_have_such_a_field(made, future):
    game = adapted(made("@dataclass\nclass Made(toys.Nim):\n deck: Deck | None = None\n spare: ClassVar[Deck]", future))
    assert dict(game.settings(heap=5)) == {"heap": 5, "deck": None, "rotate": False}
    methods = "".join(f" def {name}(self): ...\n" for name in ("start", "actions", "play", "over", "scores"))
    with pytest.raises(BadInput, match="Put @dataclass above it"):
        adapted(made(f"class Made(toys.TurnGame):\n deck: Deck\n{methods}", future))
