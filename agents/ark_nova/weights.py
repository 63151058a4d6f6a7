"""How the planner weighs things. `make weights` tunes them, and writes `weights.toml`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.kernels.records import Record

TUNED = Path(__file__).with_name("weights.toml")
#: Each is named for the action card that it upgrades early and builds on.
STYLES = ("sponsors", "cards", "association")
#: The planner of the first release. It lacks the weights that came later, which then count as 0.
ORIGINAL = "original"


class Weights(Record):
    """The numbers by which the planner values a position, all above 0.

    Unless its comment says otherwise, a weight is in points with 24 turns left, and fades towards the end.
    """

    # Time.
    length: float  # the turns that a game is expected to last
    curve: float  # the share of those that is over is the share of the way to 100, to this power
    leader: float  # how far that way is the leader's, and not the average seat's
    pace: float  # the break token's steps in a rival's turn
    patience: float  # the factor on a gain for each turn that it is away
    tempo: float  # what the rivals gain in a round, and so what ending the game saves
    fade: float  # the turns before the end from which promise fades
    shape: float  # what pays off over time is worth the share of 24 turns that is left, to this power
    # Money.
    money_late: float
    money_early: float  # on top of that
    cash: float  # a factor on the first money in the purse
    purse: float  # the sum at which money counts half,
    purse_turn: float  # and what each turn left adds to it
    glut: float  # how far the money in hand lowers the price of more
    income: float  # a factor on money that later breaks bring,
    dividend: float  # and on all else that they bring
    plenty: float  # the income at which it counts half
    demand: float  # a factor on the money that the hand has a use for
    unknown_cost: float  # the use that a card has for it which is not yet seen
    last_break: float  # the breaks that come too late to be of use
    break_cost: float  # the share of an earlier break's worth that the rivals' income cancels
    # Tracks and the association board.
    appeal_early: float  # on top of each appeal, beside the income that it brings
    conservation_early: float  # on top of each of the first 8 points
    milestone: float  # the share that counts of an upgrade or a worker, times the way that is made towards it
    reputation_late: float
    reputation_early: float
    token: float  # an X token
    worker: float  # the second
    more_workers: float  # the factor for each further one
    idle: float  # a worker at home
    upgrade_animals: float
    upgrade_association: float
    upgrade_build: float
    upgrade_cards: float
    upgrade_sponsors: float
    reputation_cap: float  # on top of Cards II, for each reputation above 4
    fame_rate: float  # the reputation that a turn is expected to bring
    beyond_cap: float  # on top of Cards II, for each reputation above 9 that is then still to come
    capped: float  # the loss in what a card's reputation is worth, where the cap would swallow it
    sight: float  # each folder in range, for each upgraded action that uses the display
    donating: float  # on top of Association II, the share that counts of a donation's gain in each break to come,
    teamwork: float  # and for each worker beyond the first
    third_partner: float  # the share that counts there of the worker that a third partner zoo brings
    sponsor_stock: float  # on top of Sponsors II, for each sponsor in hand
    crowded: float  # on top of Build II, for each ten spaces that are built on
    last_tile: float  # each conservation point that the next university or partner zoo would bring
    partner: float  # the first
    more_partners: float  # the factor for each further one
    university: float
    hand_limit: float
    icon: float  # a continent or a category, for projects and conditions that are not yet seen
    research: float
    # Each slot that an action card lies further right.
    slot_animals: float
    slot_association: float
    slot_build: float
    slot_cards: float
    slot_sponsors: float
    slot_housed: float  # on top for Animals, for each of two animals that have an enclosure,
    slot_homeless: float  # for Build, if one has none,
    slot_idle: float  # and for Association, if a worker is at home
    # The hand.
    hand: float  # the share that counts of what a card brings beyond its cost
    animal_base: float  # added to that
    prize: float  # how much larger the share is for each ten points of it, since a great card is sure to be played
    sponsor_base: float
    level: float  # the cost of each level
    unmet: float  # the factor for each condition that is not met
    dear: float  # the share lost for each money that an animal costs beyond the purse
    unknown: float  # a card that is not yet seen
    capacity: float  # the hand's worth at which it counts half
    overflow: float  # a card beyond the limit, as the break comes
    housed: float  # the share of its price that an enclosure is worth when an animal waits for it
    housed_base: float  # added to that
    spare: float  # the share when none waits
    special: float  # the cost of an animal that needs a special enclosure which is not built
    # Projects and final scoring.
    ready: float  # the share that counts of a slot that can be taken now
    in_hand: float  # the factor for each icon that is lacking, but in hand,
    missing: float  # and for each that is not
    other_goals: float  # the factor for the second-best project, and again for the third
    edge: float  # the share that counts there of the left edge's next bonus
    near_end: float  # the factor for each step that a final threshold is away
    second_final: float  # the share of the worse final scoring card
    # Effects that the sketch does not play out.
    pick: float  # choosing a card among several
    snap: float  # on top of that, for a card that is snapped from a later display
    ranged: float  # each card that Cards II takes, with all the display in range
    sift: float  # a card that is drawn and discarded
    clever: float
    action: float
    stall: float  # a free kiosk or pavilion
    attack: float
    marketing: float
    mark: float
    perk: float
    wild: float
    trigger: float  # a factor on how often an icon is expected to come
    trigger_in_hand: float  # the share of such icons in hand that will be played
    # Sites.
    snug: float  # the cost of each free space beside a building
    hole: float  # of each single space that it walls in
    reach: float  # the share of a bonus that comes within reach
    terrain: float  # rock or water beside an enclosure
    kiosk_hope: float  # the share of the free spaces beside a kiosk that will pay
    full: float  # the share of the full map's appeal that counts as it nears


NAMES = tuple(Weights.__annotations__)


def of_style(table: Mapping[str, Any], style: str) -> dict[str, float]:
    """Return a style's weights from a file's table: those that all share, and then those under its name."""
    return {name: value for name, value in table.items() if name not in STYLES} | dict(table.get(style, {}))


@cache
def tuned(style: str) -> dict[str, float]:
    """Return the built-in weights of a style, by name."""
    file = TUNED.with_stem(ORIGINAL) if style == ORIGINAL else TUNED
    return of_style(tomllib.loads(file.read_text("utf-8")), style)


def checked(weights: dict[str, float]) -> dict[str, float]:
    """Return the weights, or raise `BadInput` for the first that is wrong."""
    for name, value in weights.items():
        if name not in NAMES:
            raise BadInput(f'"{name[:40]}" is no weight.', suggest(name, NAMES, "They are in weights.toml."))
        if isinstance(value, bool) or not isinstance(value, int | float) or not 1e-6 <= value <= 1e3:
            raise BadInput(f"the weight {name} is {value!r:.40}.", "Use a number from 0.000001 to 1000.")
    return weights
