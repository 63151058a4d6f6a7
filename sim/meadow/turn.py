"""What each decision does. A turn is a token, what that brings, card plays, and at the campfire a goal."""

from boardlab.sim.kernels.jit import routine
from boardlab.sim.meadow.box import Box
from boardlab.sim.meadow.course import begin_turn, choose_side, draft_row, end_round, end_turn
from boardlab.sim.meadow.pieces import (
    BENCH,
    BROWSE,
    BURY,
    CAMPFIRE,
    CLAIM,
    COLUMN,
    DISCARD,
    DISCOVERY,
    DRAFT,
    END,
    GROUND,
    KEEP,
    LOOK_AT_THREE,
    NO_CARD,
    NUMBER,
    OBSERVATION,
    PASS,
    PLACE,
    PLAY,
    REACH,
    ROVER_DRAFT,
    ROVER_TURN,
    SIDE,
    SPOT,
    TAKE,
    TAKE_ANY,
    TOKEN,
    TWO_ROADS,
)
from boardlab.sim.meadow.piles import bury, draw, give, note_played, pull, take
from boardlab.sim.meadow.placement import lay, open_columns, place_bonus, to_waive
from boardlab.sim.meadow.rover import rover_drafts, rover_moves
from boardlab.sim.meadow.state import State

#: The answer where there is no option at all, as for token 1 at an empty market.
NO_OPTION = -1


@routine
def step(state: State, box: Box, option: int) -> None:
    """Carry out a legal option, and set the next decision."""
    question = state.question
    decision, seat = question.decision, question.seat
    if decision == PLACE:
        _place_token(state, box, option)
    elif decision == PLAY:
        _play_card(state, box, option)
    elif decision == DISCARD:
        bury(state, box, pull(state, box, seat, option - 1))
        question.paid += 1
        _go_on_playing(state, box)
    elif decision in (COLUMN, END):
        _lay_card(state, box, option)
    elif decision == CLAIM:
        _claim_goal(state, box, option)
    elif decision == TAKE:
        if option != NO_OPTION:
            give(state, box, seat, take(state, option))
        question.decision = CLAIM
    elif decision in (BROWSE, KEEP, BURY):
        _look_at_three(state, box, option)
    elif decision == DRAFT:
        draft_row(state, box, option)
    elif decision == SIDE:
        choose_side(state, box, option)
    elif decision == ROVER_DRAFT:
        rover_drafts(state, box)
        begin_turn(state, SIDE, 0)
    elif decision == ROVER_TURN:
        rover_moves(state, box)
        begin_turn(state, PLACE, 0)
    else:
        end_round(state, box)


@routine
def _place_token(state: State, box: Box, option: int) -> None:
    table, question = state.table, state.question
    area, spot, number = table.areas[question.seat], SPOT[option], NUMBER[option]
    area.tokens &= ~(1 << TOKEN[option])
    if spot == CAMPFIRE:
        table.campfire -= 1
        area.turns[number] += 1
        question.may_claim, question.decision = 1, CLAIM
        if question.seat or not box.denied >> number & 1:
            _special_action(state, number)
        return
    if spot == BENCH:
        table.benches -= 1
        area.turns[5] += 1
    else:
        table.notches |= 1 << spot
        area.turns[0] += 1
        give(state, box, question.seat, take(state, REACH[spot, number - 1]))
    question.plays, question.decision = 1, PLAY


@routine
def _special_action(state: State, number: int) -> None:
    table, question = state.table, state.question
    if number == TAKE_ANY:
        question.decision = TAKE
    elif number == TWO_ROADS:
        roads = min(2, table.roads)
        table.roads -= roads
        table.areas[question.seat].tableau.roads += roads
    elif number == LOOK_AT_THREE:
        question.decision = BROWSE
    else:
        question.plays = 2


@routine
def _look_at_three(state: State, box: Box, option: int) -> None:
    question = state.question
    looked = question.looked
    if option == NO_OPTION:
        question.decision = CLAIM
    elif question.decision == BROWSE:
        for place in range(3):
            looked[place] = draw(state, option)
        question.decision = KEEP
    elif question.decision == KEEP:
        give(state, box, question.seat, looked[option])
        for place in range(option, 2):
            looked[place] = looked[place + 1]
        looked[2] = NO_CARD
        question.decision = BURY
    else:
        bury(state, box, looked[option])
        bury(state, box, looked[1 - option])
        looked[0] = looked[1] = NO_CARD
        question.decision = CLAIM


@routine
def _claim_goal(state: State, box: Box, option: int) -> None:
    table, question = state.table, state.question
    if option != PASS:
        place_bonus(table.areas[question.seat].tableau, box)
        table.claimed[option - 1] = question.seat
        table.spaces &= ~(1 << option - 1)
        question.may_claim = 0
    _play_again(state, box)


@routine
def _play_again(state: State, box: Box) -> None:
    if state.question.plays:
        state.question.decision = PLAY
    else:
        end_turn(state, box)


@routine
def _play_card(state: State, box: Box, option: int) -> None:
    if option == PASS:
        end_turn(state, box)
        return
    question = state.question
    tableau = state.table.areas[question.seat].tableau
    question.card = pull(state, box, question.seat, option - 1)
    missing = to_waive(tableau, box, question.card)
    question.owed, question.columns = 2 * missing, open_columns(tableau, box, question.card, missing)
    _go_on_playing(state, box)


@routine
def _go_on_playing(state: State, box: Box) -> None:
    question = state.question
    kind = box.faces[question.card].kind
    if question.paid < question.owed:
        question.decision = DISCARD
    elif kind == OBSERVATION:
        question.decision = COLUMN
    elif kind == GROUND:
        question.decision = END
    else:
        _lay_card(state, box, 0)


@routine
def _lay_card(state: State, box: Box, where: int) -> None:
    question = state.question
    area = state.table.areas[question.seat]
    lay(area.tableau, box, question.card, where)
    note_played(state.table, question.seat, question.card)
    area.discoveries += box.faces[question.card].kind == DISCOVERY
    question.card, question.paid = NO_CARD, 0
    question.plays -= 1
    question.made += 1
    if question.may_claim:
        question.decision = CLAIM
    else:
        _play_again(state, box)
