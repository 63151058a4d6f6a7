"""The stand-in against what is known of the real cards, and a designer's own file."""

from collections import Counter

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from meadow_scene import rules_with

import boardlab
from boardlab.agents.meadow import DISCOVERY, GROUND, LANDSCAPE, NO_CARD, OBSERVATION, PASS, RandomPlayer
from boardlab.sim.meadow import engine
from boardlab.sim.meadow.card_file import STAND_IN, load_deck
from boardlab.sim.meadow.games import Games
from boardlab.sim.meadow.needs import Unreadable, read_needs, symbol_key
from boardlab.sim.meadow.pieces import DECKS
from boardlab.sim.meadow.supply import unsupplied

DECK, TEXT = load_deck(), STAND_IN.read_text()
BASE = {name: [card for card in DECK.cards if card.deck == at and not card.envelope] for at, name in enumerate(DECKS)}
HOOPOE = "Hoopoe,observation,S,2,grub + beetle,,bird,"
LINE = TEXT.splitlines().index(HOOPOE) + 1


def given_by(cards):
    return Counter(DECK.symbols[symbol] for card in cards for symbol in card.gives)


def written(needs):
    return sorted("/".join(sorted(">" * arrows + symbol_key(name) for name, arrows in need)) for need in needs)


def needs_of(card):
    return written([(DECK.symbols[side.symbol], side.beside) for side in need] for need in card.needs)


def test_the_stand_in_has_the_sizes_and_the_spread_that_are_known():
    assert [len(cards) for cards in BASE.values()] == [45] * 4
    assert Counter(card.envelope for card in DECK.cards if card.envelope) == dict.fromkeys("TUWXY", 6)
    assert {deck: len(given_by(cards)) for deck, cards in BASE.items()} == {"E": 8, "W": 9, "S": 10, "N": 12}
    assert len(DECK.symbols) == 5 + 14 + 1
    gives = {deck: given_by(cards) for deck, cards in BASE.items()}
    assert (gives["E"]["frog"] >= 5, gives["W"]["house"] >= 5, gives["S"]["frog"] in (3, 4)) == (True,) * 3
    for symbol in ("flower", "berries"):
        assert gives["S"][symbol] > 0.85 * sum(own[symbol] for own in gives.values())
    assert [deck for deck in DECKS if gives[deck]["bird of prey"]] == ["N"]
    assert [deck for deck in DECKS if any(card.kind == GROUND for card in BASE[deck])] == ["E"]
    assert {(card.kind, card.points) for card in BASE["S"]} == {(OBSERVATION, 1), (OBSERVATION, 2)}
    assert {card.points for card in BASE["N"] if card.kind == OBSERVATION} == {3, 4}
    most = {kind: max(card.points for card in DECK.cards if card.kind == kind) for kind in range(4)}
    assert most == {GROUND: 0, OBSERVATION: 4, LANDSCAPE: 4, DISCOVERY: 2}
    assert {len(card.needs) for card in DECK.cards if card.kind == OBSERVATION} == {1, 2, 3, 4}
    arrowed = {DECK.symbols[side.symbol] for card in DECK.cards for need in card.needs for side in need if side.beside}
    assert arrowed == {"house", "fence"}


def test_its_goals_starting_card_and_envelopes_are_as_known():
    goals = {DECK.symbols[symbol] for symbol in DECK.goal_pool(())}
    assert len(goals) == 11
    assert goals > {"fence", "butterfly", "flower", "bird", "fungus", "wolf"}
    assert {*DECK.goal_pool(("U",))} - {*DECK.goal_pool(())} == {DECK.ungulate}
    assert [DECK.symbols[one] for one in (*DECK.cards[-2].ground, *DECK.cards[-2].gives)] == ["grass", "grub"]
    assert {(len(card.ground), card.gives) for card in DECK.cards if card.envelope == "T"} == {(2, ())}
    assert Counter(card.envelope for card in DECK.cards if DECK.ungulate in card.gives) == {"U": 6, "Y": 1}


@pytest.mark.parametrize(
    ("needs", "gives", "copies"),
    [
        ("grub + beetle", "bird", 1),
        ("grub + grass", "butterfly", 3),
        ("2 litterfall", "berries", 1),
        ("(paw / bird) + (beetle / frog)", "frog", 1),
        ("tree + next to house", None, 1),
        ("beetle + bird + next to house", None, 1),
        ("tree + litterfall", "fence", 1),
        ("paw + house + (frog / bird)", None, 1),
        ("2 grass + tree", None, 1),
        ("rocks", "house", 3),
    ],
)
def test_it_has_cards_like_those_that_players_have_described(needs, gives, copies):
    alike = [card for card in DECK.cards if needs_of(card) == written(read_needs(needs))]
    assert sum(gives is None or gives in given_by([card]) for card in alike) >= copies


@pytest.mark.slow
def test_every_card_of_the_stand_in_is_played_without_discards_in_some_game():
    free = set()

    class Watcher(RandomPlayer):
        def play(self, view, rng):
            ready = view.legal & (view.missing(view.offered) == 0)
            options = np.where(ready.any(axis=1), (ready * rng.random(ready.shape[1])).argmax(axis=1), PASS)
            free.update(view.offered[np.arange(len(view)), options].tolist())
            return options

    rules = rules_with(DECK, players=2, envelopes="all")
    engine.play(Games.new(rules, np.arange(1_500), 1), engine.seats_of(dict.fromkeys(["seat1", "seat2"], Watcher()), 1))
    assert free - {NO_CARD} == {*range(210)}
    assert unsupplied(DECK, DECK.shuffled_in(()), ()) == []


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            [
                "grub + beetle",
                "Grub, Beetle",
                "grub & beetle",
                "a grub and a beetle",
                "grub;beetle.",
                "grub\nbeetle",
                "grub beetle",
            ],
            ["beetle", "grub"],
        ),
        (
            [
                "2 beetles",
                "2x beetle",
                "2 x beetle",
                "beetle x2",
                "beetle \u00d7 2",
                "two beetles",
                "beetle (2)",
                "2*beetle",
                "beetle + beetle",
            ],
            ["beetle"] * 2,
        ),
        (["frog / bird", "frog or bird", "(Frog|Bird)", "[cold-blooded / birds]"], ["bird/frog"]),
        (
            [
                "next to house",
                "beside a house",
                "adjacent to house",
                "<house>",
                "<- house ->",
                "\u2190house\u2192",
                "house (adjacent)",
                "house \u2194",
            ],
            [">house"],
        ),
        (["next to (house / fence)", "<house> / <fence>", "next to house or next to fence"], [">fence/>house"]),
        (["frog / next to house", "(next to house) / frog", "<house>/frog"], [">house/frog"]),
        (["2 x (frog / bird) + fox", "frog/bird + frog/bird + foxes"], ["bird/frog", "bird/frog", "fox"]),
        (["birds of prey + 2 berries", "Raptor, berry x2"], ["berry", "berry", "bird of prey"]),
        (["Käfer + 2 Gras", "KÄFER + gras + gras"], ["gra", "gra", "käfer"]),
        (["", "-", "None"], []),
    ],
)
def test_requirements_are_read_as_people_type_them(texts, expected):
    assert [written(read_needs(text, {"grub", "beetle"})) for text in texts] == [expected] * len(texts)


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("next to house / fence", "what the arrows are on"),
        ("house / fence with arrows", "what the arrows are on"),
        ("house or fence (arrows)", "what the arrows are on"),
        ("2 frog / bird", "number inside an alternative"),
        ("grub, frog or bird", "one requirement or several"),
        ("(grub + frog) / bird", "single symbol"),
        ("frog /", "nothing on one side"),
        ("(frog / bird", "bracket"),
        ("2 grub beetle", "what the number counts"),
        ("grub?", "cannot be read"),
        ("3", "cannot be read"),
        ("7 grubs", "limit of 6"),
        ("99999999999999 grubs", "limit of 6"),
        ("a/b + c/d + e/f + g/h", "limit of 8"),
        ("(" * 5_000, "limit of 400"),
    ],
)
def test_what_could_mean_two_things_is_refused(text, fix):
    with pytest.raises(Unreadable, match=fix):
        read_needs(text, {"grub", "beetle"})


def test_each_symbol_is_the_same_in_the_plural():
    singular = "grass,grub,beetle,fungus,sand,frog,paw,butterfly,tree,bird,house,fence,wolf,flower,berry,magpie,bush"
    plural = "grasses,grubs,beetles,fungi,sands,frogs,paws,butterflies,trees,birds,houses,fences,wolves,flowers,berries"
    keys = list(map(symbol_key, singular.split(",")))
    assert list(map(symbol_key, f"{plural},magpies,bushes".split(","))) == keys
    assert len({*keys}) == len(keys)


@given(st.lists(st.sampled_from([*"()/+,<>2x- ", "grub", "or", "next to", "a "]), max_size=12).map("".join))
def test_any_text_is_read_or_refused(text):
    try:
        needs = read_needs(text)
    except Unreadable:
        return
    assert all(name and not {*name} & {*"()/+,<>2"} for need in needs for name, _ in need)


def load(folder, text):
    (folder / "cards.csv").write_text(text)
    return load_deck(str(folder / "cards.csv"))


@pytest.mark.parametrize("name", ["cards.xlsx", "cards"])
def test_the_exported_stand_in_reads_back_as_itself(name, command):
    code, out, err = command("new", name, "--game", "meadow", "--deck")
    assert (code, load_deck(out.strip())) == (0, DECK)
    assert f"boardlab sweep meadow --set deck={out}" in err
    assert "exists already" in command("new", name, "--game", "meadow", "--deck")[2]


def test_an_edited_workbook_is_played_and_no_longer_called_a_stand_in(folder):
    book = openpyxl.load_workbook(boardlab.new("cards.xlsx", "meadow", deck=True))
    for (cell,) in book.active.iter_rows(2, None, 4, 4):
        cell.value = cell.value and 2 * cell.value
    book.save("cards.xlsx")
    study = {"game": "meadow", "rules": {"players": 1, "goals": 0}, "agents": {"all": "random"}}
    plain, doubled = (boardlab.sweep(study, set=own, games=50, jobs=1) for own in ({}, {"deck": "cards.xlsx"}))
    assert doubled["mean_score"][0] == 2 * plain["mean_score"][0] > 0
    assert ["stand-in" in " ".join(table.attrs["assumptions"]) for table in (plain, doubled)] == [True, False]


def test_a_designers_own_habits_read_like_the_stand_in(folder):
    text = TEXT.replace(
        "name,type,deck,points,needs,ground,gives,envelope", "Name,Kind,Back,VP,Requirements,Ground,Provides,Envelope"
    )
    text = text.replace(",ground,E,0,,grass,grub", ",Ground card,East,,-,,Grass + Grub").replace(
        "observation,S,2", "Observation,deck S,2.0"
    )
    text = text.replace("road + ", "").replace("landscape,,,", "-,,discovery,").replace("paw + ", "Small mammals and ")
    assert load(folder, text) == DECK


def test_copies_and_a_file_without_starting_card_or_goals(folder):
    lines = [f"{line}," for line in TEXT.splitlines() if ",goal," not in line and ",start," not in line]
    deck = load(folder, "\n".join([f"{lines[0]}copies", *lines[1:]]).replace(f"{HOOPOE},", f"{HOOPOE},3"))
    assert [name for name in deck.numbers if "Hoopoe" in name] == ["Hoopoe", "Hoopoe (2)", "Hoopoe (3)"]
    assert (len(deck.goals), deck.cards[-1].name) == (12, "Leafy start")
    table = boardlab.sweep("meadow", set={"deck": "cards.csv", "players": 1, "all": "random"}, games=1, jobs=1)
    assert "has no starting card or goal tokens, so the stand-in" in " ".join(table.attrs["assumptions"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Hoopoe,obsevation,S,2,grub,,bird,", 'Did you mean "observation"?'),
        ("Hoopoe,,S,2,grub,,bird,", '"type" is empty. Use one of: ground'),
        ("Hoopoe,observation,B,2,grub,,bird,", "Use one of: W, S, E, N"),
        ("Hoopoe,observation,S,,grub,,bird,", '"points" is empty'),
        ("Hoopoe,observation,S,2.5,grub,,bird,", "whole number from 0 to 99"),
        ("Hoopoe,observation,S,2,,,bird,", "no column could take"),
        ("Hoopoe,observation,S,2,2 grub / beetle,,bird,", '"2 grub / beetle" in the column "needs" has a number'),
        ("Hoopoe,observation,S,2,grub + road,,bird,", "A landscape needs one road"),
        ("Hoopoe,landscape,S,2,2 roads,,,", "A landscape needs one road"),
        ("Hoopoe,observation,S,2,grub,,2 birds,", "Name each once"),
        ("Hoopoe,observation,S,2,grub,,bird / frog,", "Name each once"),
        ("Hoopoe,observation,S,2,grub,,grass,", 'only a ground can give "grass"'),
        ("Hoopoe,observation,S,2,grub,,bird,Z", "Use one of: T, U, W, X, Y"),
        ("Hoopoe,ground,S,0,grub,grass,bird,", "a ground costs nothing"),
        ("Hoopoe,ground,S,0,,,bird,", "names no ground symbol"),
        ("Hoopoe,landscape,S,2,road,,bird,", "a landscape supplies no symbols"),
        ("Mole,observation,S,2,grub,,bird,", 'the name "Mole" is on line'),
        (",observation,S,2,grub,,bird,", "no name"),
        ("Third side,start,,,,rocks,grub,", "only two sides"),
        ("Two,goal,,,,,bird + frog,", "is not one symbol"),
    ],
)
def test_a_bad_row_is_named_with_its_cause_and_its_fix(line, message, command, folder):
    (folder / "cards.csv").write_text(TEXT.replace(HOOPOE, line))
    code, out, err = command("sweep", "meadow", "--set", "deck=cards.csv")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert f"cards.csv, line {LINE}: " in err
    assert message in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace(",points,", ",worth,"), 'has no column "points"'),
        (TEXT.replace(",N,", ",S,"), "deck N has no cards"),
        (TEXT + "".join(f"{at},ground,E,0,,grass,,\n" for at in range(90)), "limit is 128 cards in deck E"),
        (TEXT + "".join(f"{at},ground,E,0,,grass,z{at},\n" for at in "abcdefghijkl"), "limit of 31 symbols"),
        (TEXT + "Again,goal,,,,,birds,\n", "an earlier goal token has this symbol"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_bad_file_is_refused(text, message, folder):
    with pytest.raises(boardlab.BadInput, match=message):
        load(folder, text)


def test_a_card_whose_needs_nothing_supplies_gets_a_warning(command, folder):
    rows = [
        HOOPOE.replace("beetle", "beetel"),
        "Hen,observation,S,1,egg,,hen,",
        "Egg,observation,S,1,hen,,egg,",
        "Tick,observation,S,1,ungulate,,beetle,",
        "Moth,observation,S,1,grass,,moth,",
        "Bat,observation,S,1,2 moths,,paw,",
        "Fine,observation,S,1,dragon / moth,,hosue,",
        "Dragon goal,goal,,,,,dragon,",
    ]
    (folder / "cards.csv").write_text(TEXT.replace(HOOPOE, "\n".join(rows)))
    words = "sweep", "meadow", "--set=deck=cards.csv", "--set=all=random", "--set=players=2", "--games=2", "--jobs=1"
    code, _, err = command(*words)
    assert (code, err.count("Warning")) == (0, 7)
    assert f'line {LINE}: "Hoopoe" needs "beetel", which no card in play gives. Did you mean "beetle"?' in err
    assert all(
        part in err for part in ('"Hen" needs', '"Egg" needs', '"Tick"', 'more of "moth"', 'goal needs "dragon"')
    )
    assert '"Fine" gives "hosue", which nothing needs. Did you mean "house"?' in err
    assert '"Tick"' not in command(*words, "--set=envelopes=U")[2]
