"""What `careful` expects from the duck, the cube and the simon, before it has the answer.

The estimates use only each pair's chance. With one decoy they are exact for the noisy oracle's duck and cube.
"""

from boardlab.sim.arrays import Floats, Ints
from boardlab.sim.greenville.pieces import CUBE, DUCK
from boardlab.sim.kernel import helper

# The rows of the doubts, an array with a column for each player: the chance that their token lies right, that
# of their next likeliest card, what hangs on it, and the first of these again after the question.
DOUBT_ROWS = 4
CHANCE, RUNNER_UP, STAKE, ANSWERED = range(DOUBT_ROWS)


@helper
def best_question(tile: int, believed: Floats, placement: Ints, seats: Ints, doubt: Floats) -> tuple[int, Floats]:
    """The best target for this tile, and each player's chance of a match after its answer."""
    target = 0
    if tile == DUCK:
        target = _duck(believed, placement, seats, doubt)
    elif tile == CUBE:
        target = _cube(believed, placement, seats, doubt)
    else:
        _simon(doubt)
    for player in range(len(seats)):
        doubt[ANSWERED, player] = min(1.0, doubt[CHANCE, player] + doubt[ANSWERED, player])
    return target, doubt[ANSWERED]


# Each of the three writes every player's gain into the row ANSWERED.


@helper
def _duck(believed: Floats, placement: Ints, seats: Ints, doubt: Floats) -> int:
    named, most = 0, -1.0
    for player in range(len(seats)):
        at_stake = doubt[STAKE, player] * (1 - doubt[CHANCE, player])
        if at_stake > most:
            named, most = seats[player], at_stake
    for player in range(len(seats)):
        # A token that lies on the named character's card moves on to its own next best.
        displaced = believed[named, placement[seats[player]]]
        then_right = doubt[RUNNER_UP, player] / max(1 - doubt[CHANCE, player], 1e-9)
        doubt[ANSWERED, player] = 1.0 if seats[player] == named else displaced * then_right
    return named


@helper
def _cube(believed: Floats, placement: Ints, seats: Ints, doubt: Floats) -> int:
    pointed, most = 0, -1.0
    for card in range(believed.shape[1]):
        at_stake = 0.0
        for player in range(len(seats)):
            at_stake += doubt[STAKE, player] * _cube_gain(
                believed, placement, seats[player], card, doubt[RUNNER_UP, player]
            )
        if at_stake > most:
            pointed, most = card, at_stake
    for player in range(len(seats)):
        doubt[ANSWERED, player] = _cube_gain(believed, placement, seats[player], pointed, doubt[RUNNER_UP, player])
    return pointed


@helper
def _cube_gain(believed: Floats, placement: Ints, seat: int, card: int, runner_up: float) -> float:
    """The token on the card gets a second try. Any other gains if the card is its own."""
    return runner_up if placement[seat] == card else float(believed[seat, card])


@helper
def _simon(doubt: Floats) -> None:
    """A count settles one doubt, and says less about each the more there are."""
    doubtful = 0.0
    for player in range(doubt.shape[1]):
        doubtful += min(1.0, 2 * (1 - doubt[CHANCE, player]))
    for player in range(doubt.shape[1]):
        doubt[ANSWERED, player] = doubt[RUNNER_UP, player] / max(1.0, doubtful)
