"""Compiling a game's methods into one library of machine code, which is cached under all that it rests on."""

import hashlib
import pickle
import re
import sys
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from boardlab.sim.errors import BadInput
from boardlab.sim.kernels.cache import cache_folder
from boardlab.sim.kernels.sharing import COMPILING
from boardlab.sim.native import memory as m
from boardlab.sim.source_hash import source_hash
from boardlab.sim.turn.compiled import entries
from boardlab.sim.turn.compiled.constants import Constants, kind_of
from boardlab.sim.turn.compiled.kinds import INT, List, Unknown, holds, in_words, resolved, width
from boardlab.sim.turn.compiled.layout import Layout
from boardlab.sim.turn.compiled.operations import Refusal
from boardlab.sim.turn.compiled.rewriting import rewrite
from boardlab.sim.turn.compiled.slots import Slot
from boardlab.sim.turn.compiled.survey import Survey
from boardlab.sim.turn.compiled.unit import Unit
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.sheet import Sheet
from boardlab.sim.turn.state import TurnGame

#: Without these the rules are whole, so a game is not refused for them. Its moves are then counted in Python.
FOR_RESULTS = (m.NAME, m.METRICS, m.FACTIONS)
_OR_NOT = "Or remove @compiled, to play in Python."
_loaded: dict[str, "Program"] = {}


@dataclass(frozen=True)
class Program:
    """A game's machine code."""

    library: Any
    symbols: dict[int, str]  # by register
    action_words: int
    #: The methods for results that could not be compiled, each with the place, the cause and the fix.
    left_out: dict[int, tuple[str, str, str]]
    calls: list[str]  # the places that `FAILED_CALL` counts

    @cached_property
    def addresses(self) -> dict[int, int]:
        """Each method's address, by its register."""
        return {register: self.library.get_pointer_to_function(name) for register, name in self.symbols.items()}


class Source:
    """A compiled class as it is read, before any settings are known."""

    def __init__(self, example: TurnGame) -> None:
        self.game = game = type(example)
        self.survey, self.has = Survey(game, rewrite), further_methods(game)
        has = self.has
        try:
            self.layout = Layout(game)
        except Refusal as refusal:
            raise BadInput.at(self._line_of(rf"{refusal.place}\s*:"), refusal.cause, refusal.fix) from None
        shown = [name for name in dict.fromkeys([*vars(example), "seat"]) if not name.startswith("_")]
        parts = {name: f"self.{name}" if self._is_data(example, name) else "None" for name in shown}
        self.survey.add_method("observe", "{" + ", ".join(f"{name!r}: {part}" for name, part in parts.items()) + "}")
        self.survey.add_method(
            "all_fields_packed", "{" + ", ".join(f"{n!r}: self.{n}" for n in self.layout.fields) + "}"
        )
        wanted: dict[int, Any] = {
            m.ACTIONS: entries.actions,
            m.START: entries.start,
            m.OVER: entries.over,
            m.PLAY: entries.play,
            m.SCORES: entries.scores,
            m.WINNERS: entries.winners,
            m.ROLL_OUT: not has.together and entries.roll_out,
            m.REDEAL: game.redeal is not TurnGame.redeal and entries.redeal,
            m.OBSERVE: entries.observe,
            m.TOGETHER: has.together and entries.together,
            m.PLAY_TOGETHER: has.together and entries.play_together,
            m.SIDES: has.team_of and entries.sides,
            m.TEAMS: has.team_of and entries.teams,
            m.HEURISTIC: has.heuristic and entries.heuristic,
            m.ROUND: has.round_number and entries.round_number,
            m.PACKED_ACTION: entries.packed_action,
            m.PACKED_STATE: entries.packed_state,
            m.NAME: entries.own_name if has.action_name else entries.usual_name,
            m.METRICS: has.metrics and entries.metrics,
            m.FACTIONS: has.faction_of and entries.factions,
        }
        self._entries = {register: self.survey.routine_of(one) for register, one in wanted.items() if one}
        self._text = "\n".join(self.survey.texts)

    def _is_data(self, example: TurnGame, name: str) -> bool:
        value = getattr(example, name)
        return name in self.layout.fields or not (isinstance(value, Sheet) or kind_of(value) is None)

    def _line_of(self, pattern: str) -> str:
        """Return the place of a field or a method, for what is wrong with it as a whole."""
        code = self.game.start.__code__
        lines = self.survey.sources.get(code.co_filename) or Path(code.co_filename).read_text(errors="replace")
        numbered = list(enumerate(lines.splitlines(), 1))
        first = next((at for at, line in numbered if re.match(rf"\s*class {self.game.__name__}\b", line)), 1)
        found = next((at for at, line in numbered[first:] if re.match(rf"\s*{pattern}", line)), first)
        return f"{Path(code.co_filename).name}, line {found}"

    def program(self, constants: Constants) -> Program:
        """Return the code for constants of these kinds, from this process, the cache or the compiler."""
        slots = [*constants.slots.fields.values(), *constants.slots.constants.values()]
        kinds = [(str(one.kind), one.word) if isinstance(one, Slot) else one.cause for one in slots]
        processor = cpu_target.target_context.codegen().magic_tuple()
        rests_on = self._text, kinds, list(self._entries), source_hash([__name__]), processor, sys.version
        key = hashlib.sha256(repr(rests_on).encode()).hexdigest()[:32]
        if key not in _loaded:
            folder = cache_folder(m.__name__)
            # The first worker compiles, and the others wait for it.
            with global_compiler_lock, FileLock(folder / f"{key}.lock") if folder else nullcontext():
                _loaded[key] = (folder and _read(folder / key)) or self._compiled(constants)
                if folder and not (folder / key).exists():
                    _write(folder / key, _loaded[key])
        return _loaded[key]

    def _compiled(self, constants: Constants) -> Program:
        event.start_event(COMPILING)
        unit, symbols, left_out = Unit(self.survey.routine_of, constants.slots), {}, {}
        for register, routine in self._entries.items():
            try:
                made = unit.specialised(routine, (INT, INT))
                if register == m.ACTIONS:
                    unit.action = _action_in(resolved(made.signature.return_type))
                symbols[register] = made.fndesc.llvm_func_name
            except Refusal as refusal:
                place = refusal.place or self._line_of(rf"def {_METHODS.get(routine.name, routine.name)}\(")
                if register not in FOR_RESULTS:
                    raise BadInput.at(place, refusal.cause, f"{refusal.fix} {_OR_NOT}") from None
                left_out[register] = place, refusal.cause, refusal.fix
        for function in unit.library._final_module.functions:
            if not function.is_declaration and function.name not in symbols.values():
                function.linkage = "internal"  # so that LLVM inlines it freely, and then drops it
        unit.library.finalize()
        return Program(unit.library, symbols, width(unit.action), left_out, list(unit.calls))


_METHODS = {"own_name": "action_name", "usual_name": "actions", "factions": "faction_of", "sides": "team_of"}


def _action_in(actions: List) -> Any:
    if holds(actions.item, List) or holds(actions.item, Unknown):
        fix = "Use numbers or texts, or tuples of them that all have the same length and the same kinds of items."
        raise Refusal(f"`actions` gives {in_words(actions)}.", fix)
    return actions.item


def _read(file: Path) -> Program | None:
    try:
        code, *rest = pickle.loads(file.read_bytes())
        return Program(cpu_target.target_context.codegen().unserialize_library(code), *rest)
    except Exception:  # it is not there yet, and unpickling a damaged file can raise anything
        with suppress(OSError):
            file.unlink()
        return None


def _write(file: Path, program: Program) -> None:
    code = program.library.serialize_using_object_code()
    kept = code, program.symbols, program.action_words, program.left_out, program.calls
    with suppress(OSError):
        file.with_suffix(".new").write_bytes(pickle.dumps(kept))
        file.with_suffix(".new").replace(file)
