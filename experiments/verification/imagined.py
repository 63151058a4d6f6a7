"""The copies that agents think on: `redeal` must keep what the seat knows, and their moves must be playable."""

from collections.abc import Hashable
from contextlib import suppress
from random import Random

from boardlab.experiments.verification.contract import NO_LEAK, REPEATS, Violation
from boardlab.experiments.verification.equality import differs, kept
from boardlab.sim.turn.copy_checks import visible
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.moves import actions_of, carry_out, legal_actions, random_move, seats_together
from boardlab.sim.turn.narration import rendered
from boardlab.sim.turn.outside import outside_luck
from boardlab.sim.turn.standing import checked_scores, judgements, winning_seats
from boardlab.sim.turn.state import TurnGame, hides_state

_ACTIONS_TRIED = 6  # in each position


def checked_redeal(state: TurnGame, seat: int, rng: Random) -> TurnGame:
    """Return a copy that is dealt anew for a seat that chooses now, or raise if the seat could tell the difference."""
    twin = state.copy()
    twin.seat = seat
    if not hides_state(type(state)):
        return twin
    seen, actions, seats = kept(twin.observe(seat)), set(legal_actions(twin)), seats_together(twin)
    picture, luck = _picture(twin, seat), outside_luck()
    twin.redeal(seat, rng)
    if outside_luck() != luck:
        raise Violation(REPEATS, "`redeal` draws from `random` or `np.random`.", "Use the `rng` that it is given.")
    if differs(twin.observe(seat), seen):
        fix = "Leave hidden things out of `observe`, and let `redeal` move only those."
        raise Violation(NO_LEAK, f"`redeal` changes what `observe` shows seat {seat + 1}.", fix)
    if twin.over() or twin.seat != seat or seats_together(twin) != seats:
        what = "ends the game" if twin.over() else "changes whose move it is"
        raise Violation(NO_LEAK, f"`redeal` {what}.", "Deal only what agrees with all that the seat knows.")
    if set(twin.actions()) != actions:
        fix = "Let the actions depend only on what the seat knows, or they give the rest away."
        raise Violation(NO_LEAK, f"`redeal` changes the actions of seat {seat + 1}.", fix)
    _check_picture(twin, seat, picture)
    return twin


def check_onlooker(state: TurnGame, seat: int, rng: Random) -> None:
    """Raise if `render` shows hidden state to a seat that does not choose now."""
    twin = state.copy()
    try:  # agents redeal only for a seat that chooses, so no more is demanded of `redeal`
        seen, picture = kept(twin.observe(seat)), _picture(twin, seat)
        twin.redeal(seat, rng)
        if differs(twin.observe(seat), seen):
            return
        _picture(twin, seat)
    except Exception:
        return
    _check_picture(twin, seat, picture)


def _picture(state: TurnGame, seat: int) -> list[str]:
    return rendered(state, seat).splitlines() if further_methods(type(state)).render else []


def _check_picture(twin: TurnGame, seat: int, before: list[str]) -> None:
    if (after := _picture(twin, seat)) != before:
        line = next((line.strip() for line in before if line not in after), "")
        where = f', in the line "{line:.60}"' if line else ""
        problem = f"`render` shows seat {seat + 1} something that `redeal` changes{where}."
        raise Violation(NO_LEAK, problem, "Show a seat only what `observe` gives it. `render(None)` may show all.")


def try_actions(imagined: TurnGame, rng: Random) -> None:
    """Play some actions of the seat to move, each on a copy, and ask what an agent would ask afterwards."""
    actions, together = legal_actions(imagined), seats_together(imagined)
    for action in rng.sample(actions, min(len(actions), _ACTIONS_TRIED)):
        choices = {seat: rng.choice(actions_of(imagined, seat)) for seat in together}
        carry_out(twin := imagined.copy(), choices | {imagined.seat: action} if together else action, rng)
        checked_scores(twin)
        if twin.over():
            winning_seats(twin)
            continue
        random_move(twin, rng)
        if further_methods(type(twin)).heuristic:
            judgements(twin)


def goes_by_seat(state: TurnGame, rng: Random) -> bool:
    """Return whether a simultaneous move's result depends on `seat`, which on an agent's copy is that agent's."""
    move, luck = random_move(state, rng), rng.random()
    results: set[Hashable] = set()
    for seat in {state.seat, *seats_together(state)}:
        with suppress(Exception):
            twin = state.copy()
            twin.seat = seat
            carry_out(twin, move, Random(luck))
            results.add(visible(twin))
    return len(results) > 1
