"""What holds in every game, whatever is played."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from meadow_referee import Referee
from meadow_scene import CARDS, deck_from, rules_with

from boardlab.agents.meadow import NO_CARD, RandomPlayer
from boardlab.sim.game import SHARE_UNIT
from boardlab.sim.kernels.records import copied
from boardlab.sim.meadow import engine
from boardlab.sim.meadow.card_file import load_deck
from boardlab.sim.meadow.games import FINISHED, Games, asked_at
from boardlab.sim.meadow.narrator import play_aloud
from boardlab.sim.meadow.pieces import DISCOVERY, END, LANDSCAPE, MOST_IN_DECK, ROVER
from boardlab.sim.meadow.scoring import outcomes

STAND_IN = load_deck()
#: So few cards that decks and market run out.
THIN = CARDS.replace(",40\n", ",2\n")


def seats(player=None, seed=1):
    return engine.seats_of(dict.fromkeys(engine.SEAT_ROLES, player or RandomPlayer()), seed)


def played(rules, numbers, seed=1):
    games = Games.new(rules, np.array(numbers), seed)
    engine.play(games, seats(seed=seed))
    return games


def first(cards, counts):
    return np.where(np.arange(cards.shape[-1]) < counts[..., None], cards, NO_CARD).reshape(len(cards), -1)


def check_conserved(states, rules):
    table, question, cards = states["table"], states["question"], rules.deck.cards
    areas, hands = table["areas"], states["hands"]
    rings = (states["tops"][..., None] + np.arange(MOST_IN_DECK)) % MOST_IN_DECK
    piles = first(np.take_along_axis(states["piles"], rings, 2), table["piles"])
    laid = first(areas["played"], areas["cards"])
    places = [piles, first(hands["cards"], hands["size"]), laid, table["market"], question["looked"]]
    found = np.sort(np.concatenate([*places, question["card"][:, None]], axis=1))
    found = found[(found != NO_CARD) & (found < len(cards) - 2)]
    assert np.array_equal(found, np.tile(rules.in_play, len(states)))

    kind, points, deck = np.array([*((card.kind, card.points, card.deck) for card in cards), (-1, 0, -1)]).T
    assert (deck[piles].reshape(len(states), 4, -1) == np.arange(4)[:, None]).sum() == table["piles"].sum()
    laid, own = laid.reshape(len(states), 4, -1), slice(rules.players)
    landscapes, discoveries = ((kind[laid[:, own]] == one).sum(axis=2) for one in (LANDSCAPE, DISCOVERY))
    tableaus = areas["tableau"][:, own]
    assert (table["roads"] + (tableaus["roads"] + landscapes).sum(axis=1) == rules.roads).all()
    assert min(table["roads"].min(), tableaus["roads"].min(), tableaus["vacant"].min()) >= 0
    assert np.array_equal(tableaus["vacant"], landscapes - discoveries)
    claims = (table["claimed"][:, None] == np.arange(rules.players)[:, None]).sum(axis=2)
    start = np.array(rules.head_start)[(np.arange(rules.players) - table["first"][:, None]) % rules.players]
    assert np.array_equal(
        tableaus["score"], points[laid[:, own]].sum(2) + np.cumsum([0, *rules.bonuses])[claims] + start
    )
    if rules.players == 1:
        assert np.array_equal(areas["tableau"]["score"][:, ROVER], points[laid[:, ROVER]].sum(axis=1))


@pytest.mark.parametrize("games", [2_000, pytest.param(25_000, marks=pytest.mark.thorough)])
@pytest.mark.parametrize(("players", "turns"), [(1, 30), (2, 30), (3, 30), (4, 32)])
def test_random_games_conserve_cards_and_roads_and_have_all_their_turns(players, turns, games):
    for start in range(0, games, 1_000):
        rules = rules_with(STAND_IN, players=players, envelopes="all" if start % 2_000 else "none")
        block = played(rules, range(start, start + 1_000))
        check_conserved(block.states, rules)
        result = outcomes(block)
        assert all((seat.counts["turns"] == turns).all() for seat in result.seats)
        assert players == 1 or (sum(seat.won for seat in result.seats) == SHARE_UNIT).all()


@st.composite
def house_rules(draw):
    return {
        "players": draw(st.integers(1, 4)),
        "rounds": draw(st.sampled_from([1, 2, 3, 10])),
        "rotate": draw(st.booleans()),
        "envelopes": draw(st.sampled_from(["none", "all"])),
        "draft": draw(st.sampled_from(["reverse", "forward", "blind"])),
        "bonuses": tuple(draw(st.lists(st.integers(0, 9), max_size=6))),
        "head_start": tuple(draw(st.lists(st.integers(0, 3), max_size=4))),
        "refresh": tuple(draw(st.sets(st.integers(1, 3)))),
        "refresh_row": draw(st.sampled_from(["oldest", "random"])),
        "goals": draw(st.sampled_from([0, 3, 11])),
        "benches": draw(st.sampled_from([None, 1])),
        "roads": draw(st.integers(4, 9)),
        "dealt": tuple(draw(st.sets(st.sampled_from(["deer", "view", "hoopoe"])))),
        "denied": tuple(draw(st.sets(st.integers(1, 4)))),
    }


@given(house_rules(), st.sampled_from([CARDS, THIN]), st.integers(0, 2**40))
def test_under_any_house_rules_it_holds_at_every_step_and_in_imagined_games_too(settings, cards, seed):
    rules = rules_with(deck_from(cards), **settings)
    games, players, row = Games.new(rules, np.array([seed]), seed), seats(seed=seed), np.zeros(1, np.int64)
    steps, imagined = [], []
    while (moment := games.earliest()) != FINISHED:
        steps.append(copied(games.states))
        imagined.append(Games.imagined(rules, games.positions(row, asked_at(moment)[1]), np.array([[moment]])).states)
        games.act(row, engine.ask(games, row, players, moment))
    for states in (steps, imagined):
        check_conserved(np.frombuffer(b"".join(one.tobytes() for one in states), games.states.dtype), rules)
    assert [one["table"].tobytes() for one in steps] == [one["table"].tobytes() for one in imagined]
    assert outcomes(games).seats[-1].counts["turns"] == rules.turns


@pytest.mark.parametrize("players", [1, 3])
def test_a_game_is_the_same_in_any_block_and_when_it_is_told(players):
    rules = rules_with(STAND_IN, players=players, rotate=True, envelopes="all", refresh=(1, 4))
    block = played(rules, range(40))
    assert played(rules, [31, 7]).states["table"].tobytes() == copied(block.states, [31, 7])["table"].tobytes()
    for number in (7, 31):
        told, events = Games.new(rules, np.array([number]), 1, pause=True), []
        play_aloud(told, seats(), events.append)
        assert told.states["table"].tobytes() == copied(block.states, [number])["table"].tobytes()
        for seat, own in enumerate(outcomes(block).seats, 1):
            facts = [event.facts for event in events if event.facts.get("seat") == seat and event.kind == "play"]
            bonus = sum(
                event.facts["points"] for event in events if event.kind == "claim" and event.facts["seat"] == seat
            )
            points = sum(STAND_IN.cards[STAND_IN.numbers[one["cards"][0]]].points for one in facts)
            assert points + bonus == own.counts["score"][number]
    assert played(rules, [7], seed=2).states["table"].tobytes() != played(rules, [7]).states["table"].tobytes()


def refereed(rules, count):
    """Decisions without a choice are put to the referee too."""
    referee, games = Referee(rules.deck, RandomPlayer()), Games.new(rules, np.arange(count), 1, pause=True)
    while (moment := games.earliest()) != FINISHED:
        rows = np.flatnonzero(games.moments == moment)
        asked = games.states["question"]["legal"][rows].any(axis=1) & (asked_at(moment)[0] <= END)
        options = np.full(len(rows), -1, np.int32)
        if asked.any():
            options[asked] = engine.ask(games, rows[asked], seats(referee), moment)
        games.act(rows, options)
    return referee.checked


@pytest.mark.parametrize("games", [60, pytest.param(3_000, marks=pytest.mark.thorough)])
def test_a_plain_referee_agrees_with_the_masks_on_the_stand_in(games):
    checked = refereed(rules_with(STAND_IN, players=3, envelopes="all"), games)
    assert len({name for name, _ in checked}) > 195
    assert {owed for _, owed in checked} >= {0, 2, 4}


SYMBOLS = st.sampled_from(["grass", "sands", "grub", "bird", "house", "ungulate"])
SIDES = st.builds("{}{}".format, st.sampled_from(["", "", "next to "]), SYMBOLS)
NEEDS = st.lists(
    st.lists(SIDES, min_size=1, max_size=2).map(lambda sides: f"({') / ('.join(sides)})"), min_size=1, max_size=3
)
GIFTS = st.sets(st.sampled_from(["grub", "bird", "house", "ungulate"]), max_size=2).map(sorted).map(" + ".join)


@given(st.lists(st.tuples(NEEDS, GIFTS), min_size=6, max_size=6))
def test_it_agrees_on_any_mix_of_slashes_arrows_and_repeats(cards):
    lines = ["name,type,deck,points,needs,ground,gives,copies"]
    lines += [
        f"{gift},ground,{deck},0,,{ground},{gift},6"
        for gift, ground, deck in [("grub", "sands", "E"), ("bird", "grass", "W")]
    ]
    lines += ["house,ground,E,0,,sands + grass,house,6"]
    lines += [
        f"{at},observation,{'SN'[at % 2]},1,{' + '.join(needs)},,{gifts},8" for at, (needs, gifts) in enumerate(cards)
    ]
    assert refereed(rules_with(deck_from("\n".join(lines)), players=2, rounds=2), 3)
