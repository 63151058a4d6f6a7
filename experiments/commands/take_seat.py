"""Are the rules coded right? A person plays one game among the study's agents."""

from collections.abc import Callable
from dataclasses import replace

from boardlab.experiments.commands.prompts import Ask, PersonsSeat, Prompt, Visitor
from boardlab.experiments.commands.run_options import open_session
from boardlab.experiments.commands.turn_seat import TurnSeat
from boardlab.experiments.running.progress import Progress
from boardlab.experiments.study.game_analyses import analysis
from boardlab.experiments.study.open_plan import open_plan
from boardlab.experiments.study.study import Source
from boardlab.experiments.workers.blocks import only, play_block
from boardlab.experiments.workers.faults import Fault
from boardlab.sim.errors import BadInput
from boardlab.sim.turn.turn_based import TurnBased


def take_seat(
    study: Source, visitor: Visitor, ask: Ask, progress: Callable[[Progress], object] | bool = False
) -> Prompt:
    """Play a game of the study's first cell, with `ask` for the person's moves, and return its end.

    The same answers give the same game, so a game goes on after a break by being played again.
    """
    session, plan = open_session({"progress": progress}), open_plan(study)
    if plan.game.rotation in plan.game.settings.model_fields:  # the person keeps the seat that they chose
        plan = open_plan(study, set={plan.game.rotation: False})
    cell = plan.cells[0]
    if isinstance(plan.game, TurnBased) and visitor.seat > cell.seats:
        raise BadInput.at("seat", f"this game has no seat {visitor.seat}.", f"Choose one from 1 to {cell.seats}.")
    seat = (
        TurnSeat if isinstance(plan.game, TurnBased) else analysis("seat", plan, "no seat for a person", "Replay it.")
    )
    assumed = " ".join(plan.game.assumptions(cell.rules))
    person: PersonsSeat = seat(cell.match.setup, visitor, lambda prompt: ask(_with_note(prompt, assumed)))
    with session.monitor.announcing_compilation():
        plan.warn()
    with session:
        [cell] = session.equipped(plan, [cell])
    with session.monitor.announcing_compilation():
        played = play_block(cell.match, only(visitor.game), plan.study.seed, person.tell, person.wrap)
    if isinstance(played, Fault):
        raise played.error(plan, cell, plan.study.seed)
    return _with_note(person.ending(), assumed)


def _with_note(prompt: Prompt, assumed: str) -> Prompt:
    return replace(prompt, note=f"{prompt.note} {assumed}".strip())
