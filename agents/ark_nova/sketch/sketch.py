"""The planner's picture of a game: the own zoo in numbers, which it can play on a million times a second.

It is an estimate, and no second engine. Rivals only move the break token, and cards that are not yet seen have one
price. A set of cards is a number with a bit for each of the scene's `cards`.
"""

from typing import Annotated

import numpy as np

from boardlab.agents.ark_nova.sketch.goods import COUNTER, COUNTERS, GOODS
from boardlab.agents.ark_nova.weights import Weights
from boardlab.sim.ark_nova import terms
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.kernels.records import Record, Wide

MOST_CARDS, MOST_GOALS, MOST_VACANCIES, MOST_TERMS, MOST_OPTIONS = 63, 24, 8, 8, 256
MOST_DEPTH, MOST_WIDTH, MOST_PLANNED = 12, 64, 5
MOST_CHOICES = 12  # of an action
SPACES, MOST_SITES, MEMOS = 63, 320, 1_024
NONE = -1

ANIMAL, SPONSOR, PROJECT, OTHER = range(4)
#: A card's effects. A project has its three slots' there, after those for playing it.
NOW, TRIGGER, INCOME, END = range(4)
COUNTING, RELEASING, BREEDING = range(3)

#: What the Build action offers. Sizes 1 to 5 come first.
KINDS = (
    *(*terms.STANDARD, terms.KIOSK, terms.PAVILION),
    *(terms.PETTING_ZOO, terms.REPTILE_HOUSE, terms.AVIARY, terms.SMALL_AQUARIUM, terms.LARGE_AQUARIUM),
)
KIOSK, PAVILION, PETTING_ZOO, REPTILE_HOUSE, AVIARY, SMALL_AQUARIUM, LARGE_AQUARIUM, UNIQUE = range(5, 13)
#: The special enclosures, with the aquariums as one.
HOMES = (terms.PETTING_ZOO, terms.REPTILE_HOUSE, terms.AVIARY, "aquarium")
AQUARIUM = 3
PLAIN_MAP, TOWER, GATE, RESTAURANT = range(4)

CONTINENT_ICONS, KIND_ICONS = 5, 13  # the counters below these are continents, and continents or categories
RESEARCH, WATER, CONTINENTS, CATEGORIES = (COUNTER[name] for name in ("research", "water", "continents", "categories"))
FAME, TOKENS, PARTNERS, UNIVERSITIES = (COUNTER[name] for name in ("reputation", "x-tokens", "partners", "university"))
SUPPORTS, DONATIONS, EMPTY, SHAPES = (COUNTER[name] for name in ("supports", "donations", "empty spaces", "shapes"))
KIOSKS, PAVILIONS, PAIRS = (COUNTER[name] for name in ("kiosks", "pavilions", "kiosk and pavilion pairs"))
FULL, DWELLERS = COUNTER["full map"], COUNTER["reef dwellers"]
OWN_PARTNER, ANIMALS_II, SPONSORS_II, LOW_APPEAL = range(len(COUNTERS) - 4, len(COUNTERS))
COUNTED = len(COUNTERS)

Small = Annotated[int, np.int8]


class Term(Record):
    """A `goods.Term` as a record that kernels can read."""

    good: Small
    amount: Annotated[float, np.float32]
    action: Small
    counter: Small
    every: Small
    most: Small


class Effects(Record):
    """A list of terms that are gained together, of which the first `count` are in use."""

    count: int
    terms: Annotated[list[Term], Term, MOST_TERMS]


class Card(Record):
    """What is printed on a card, a bonus tile or a university."""

    kind: int
    cost: int  # or its level
    size: int  # of an animal, or of a sponsor's building
    standard: int
    markers: Annotated[Ints, np.int8, len(HOMES)]  # NONE where it cannot live
    special: int  # whether it can live in any of those
    rock: int
    water: int
    flock: int
    appeal: int
    icons: int  # a bit for each continent and category
    size_class: int  # 0 is large and 2 small, as a release's slots are
    added: int
    adds: Annotated[Ints, np.int8, 16]  # the counters that it raises
    conditions: int
    condition: Annotated[Ints, np.int8, 4]  # counters
    needs: Annotated[Ints, np.int8, 4]  # for each condition, or for each slot of a project
    subject: int  # the counter of its trigger, or of a project
    anywhere: int  # whether other zoos pull the trigger too
    method: int  # of a project
    effects: Annotated[list[Effects], Effects, 4]


class Ground(Record):
    """A zoo map: its terrain, its bonuses, and every site for each kind of building."""

    land: Wide
    rock: Wide
    water: Wide
    locked: Wide
    landmark: Wide
    bonuses: Wide
    rule: int
    last_partner: int
    last_university: int
    last_worker: int
    bonus: Annotated[list[Effects], Effects, SPACES]
    edge: Annotated[list[Effects], Effects, 7]
    edge_income: int  # a bit for each
    around: Annotated[Ints, np.int64, SPACES]
    # By kind. Those that lie on land alone come first, and then those with one space of rock or water.
    on_land: Annotated[Ints, np.int32, len(KINDS)]
    in_all: Annotated[Ints, np.int32, len(KINDS)]
    sites: Annotated[Ints, np.int64, len(KINDS), MOST_SITES]
    halos: Annotated[Ints, np.int64, len(KINDS), MOST_SITES]


class Sketch(Record):
    """A position of the own zoo, with the action in use and the search's notes on it.

    A set of actions, kinds, tasks or goals is a number with a bit for each member.
    """

    hand: Wide
    shown: Wide  # of the display, as far as it is likely to be there still
    owned: Wide
    homeless: Wide  # the hand's animals without an enclosure, as `worth` last found
    covered: Wide
    touched: Wide
    kiosks: Wide
    no_kiosk: Wide
    points: float  # for all that is taken at a price
    unknown: float  # cards in hand
    dividend: float  # points in each break
    steps: float  # of the break token
    money: int
    appeal: int
    conservation: int
    income: int  # beside that from appeal
    counts: Annotated[Ints, np.int8, COUNTED]
    icons: int  # as a card's
    slots: Annotated[Ints, np.int8, 5]  # of each action, from 1
    upgraded: Small
    constricted: Small
    multiplied: Small
    workers: Small
    at_work: Annotated[Ints, np.int8, 4]
    partners: Annotated[Ints, np.int8, 5]
    partner_board: Small
    universities: int
    university_board: int
    supported: int
    edge: Small
    finals: Small
    donations: Small  # by all
    hand_limit: Small
    waivers: Small  # conditions that one animal may ignore
    built: int  # kinds
    vacancies: Small
    vacancy: Annotated[Ints, np.int8, MOST_VACANCIES, 3]  # size, rock and water
    homes: Annotated[Ints, np.int8, len(HOMES), 3]  # room (NONE if it is not built), rock and water
    # How far the tracks' bonuses are paid.
    paid_reputation: Small
    paid_conservation: Small
    upgrades_due: Small

    # The action in use.
    action: Small
    side_two: Small
    variant: Small
    base: Small
    strength: Small
    may_raise: Small  # with X tokens, as they are needed
    borrowed: Small  # then no own card moves
    spent: Small
    taken: Small  # steps
    done: int  # kinds or tasks. For Sponsors, 1 if only the break is left
    extra_used: Small
    finished: Small
    boost: Small
    again: Small  # the actions of which one may follow

    # The search.
    planned: Small
    plan: Annotated[Ints, np.int64, MOST_PLANNED, 3]  # the first action's steps: operation, what, and site or detail
    ply: int
    option: int
    first_tokens: int  # that the first action took
    over: int
    value: float
    total: float
    likeness: Wide  # equal for those that differ only in small things


class Prices(Record):
    """What things are worth in points after one of the coming turns."""

    turns: float  # that are left then
    weight: float  # of what that turn gains
    usable: float  # 1, and less near the end
    soon: float  # likewise, for what pays within two turns
    span: float  # 1 with 24 turns left, and 0 at the end
    breaks: float  # that are left, with the token at its start
    break_follows: int  # in the solo game
    purse: float
    cash: float  # of the first money in the purse
    fame: float  # of each reputation that the zoo has
    first_income: float  # of the first money in a break
    income: float  # of 1 more, as the zoo stands
    good: Annotated[Floats, float, GOODS]
    upgrade: Annotated[Floats, float, 5]
    slot: Annotated[Floats, float, 5]
    workers: Annotated[Floats, float, 5]  # for so many
    partners: Annotated[Floats, float, 5]
    icon: Annotated[Floats, float, COUNTED]  # with what it triggers
    edge: Annotated[Floats, float, 7]
    tile: Annotated[Floats, float, 2]
    lasting: Annotated[Floats, float, MOST_CARDS]  # a card's trigger
    card: Annotated[Floats, float, MOST_CARDS]  # all that playing it brings
    reward: Annotated[Floats, float, MOST_GOALS, 3]


class Step(Record):
    """A part of a turn: one of `operations`, and what it gives and takes besides."""

    operation: int
    what: int
    detail: Wide
    lose: int  # a card from the hand
    money: int
    good: int
    amount: float


class Memo(Record):
    """A stored result, valid only during the decision that worked it out."""

    key: Wide
    decision: Wide
    value: float


class Scene(Record):
    """All that stays the same while the planner looks ahead, and its scratch space."""

    weights: Weights
    ground: Ground
    frequency: Annotated[Floats, float, COUNTED]  # the share of the deck that raises each counter
    root: Annotated[list[Sketch], Sketch, 1]
    players: int
    turn: int
    turns_known: int  # the own turns after this one, or NONE
    own_turn: int  # else the decision comes between the own turns
    plain_income: int  # from kiosks and the map
    top_score: int
    mean_score: float
    rivals_first: int  # their turns before the next own one
    break_due: int  # the income of a break under way is still to come
    break_steps: int
    marine: int
    low_appeal: int
    variants: Annotated[Ints, np.int8, 5]
    action_gains: Annotated[list[Effects], Effects, 5]
    discounts: Annotated[Ints, np.int8, 3]  # by size class
    ignored: Annotated[Ints, np.int8, 3]  # conditions, likewise
    any_ground: int
    no_bonuses: int
    may_repeat: int
    support_value: int
    wild_icons: int
    lower_levels: int
    donation_prices: Annotated[Ints, np.int8, 8]
    restocked_universities: int
    kiosk_bonus: int
    buildings: int
    sights: Annotated[Ints, np.int64, SPACES]  # their spaces, but for kiosks
    tiles: Annotated[Ints, np.int32, 4]  # at 5 and at 8 conservation, as rows of the catalogue

    count: int
    rows: Annotated[Ints, np.int32, MOST_CARDS]  # in the catalogue
    cards: Annotated[list[Card], Card, MOST_CARDS]
    folder: Annotated[Ints, np.int8, MOST_CARDS]
    barred: Wide  # cards that cannot be played
    finals: int  # so many of the cards, from the first
    kept_finals: int
    goals: int
    goal: Annotated[Ints, np.int32, MOST_GOALS]  # cards
    open_slots: Annotated[Ints, np.int8, MOST_GOALS]
    base_goals: int  # so many come first
    listed_goals: int  # and so many are in play

    # `prepare` works these out.
    prices: Annotated[list[Prices], Prices, MOST_DEPTH]
    raising: Annotated[Ints, np.int64, COUNTED]  # the cards that raise each counter
    of_kind: Annotated[Ints, np.int64, 4]
    of_class: Annotated[Ints, np.int64, 3]
    with_end: Wide
    promise: Annotated[Floats, float, MOST_CARDS]  # to find the worst in hand
    bonus: Annotated[Floats, float, SPACES]
    likely_partners: int  # the few that later turns consider
    likely_universities: int
    per_step: float  # the share of a break that one step of the token is

    options: Annotated[list[Step], Step, MOST_OPTIONS]
    values: Annotated[Floats, float, MOST_OPTIONS]
    leaves: Annotated[list[Sketch], Sketch, MOST_CHOICES]  # where the first options have led
    steps: Annotated[list[Step], Step, MOST_OPTIONS]
    work: Annotated[list[Sketch], Sketch, 48]
    spare: Annotated[list[Sketch], Sketch, 4]
    beam: Annotated[list[list[Sketch]], Sketch, 2, MOST_WIDTH]
    kept: int
    decision: Wide  # counts them
    memos: Annotated[list[Memo], Memo, MEMOS]
