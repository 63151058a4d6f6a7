"""The example games: their exact values, what they conserve, and the faults that are planted in them.

Each comparison of a sweep with an exact value has a fixed seed. Sound code would fail it for 1 seed in 10,000.
"""

import tomllib
from collections import Counter
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random

import pytest
from scipy.stats import binomtest

import boardlab
from boardlab.agents.turn import Greedy
from boardlab.sim import examples
from boardlab.sim.examples import draft, duel, first_orchard, flood, foundry
from boardlab.sim.examples.noughts_and_crosses import NoughtsAndCrosses
from boardlab.sim.examples.pig import Pig
from boardlab.sim.turn.moves import carry_out, random_move
from boardlab.sim.turn.view import TurnView

FOLDER = Path(examples.__file__).parent
ERROR_RATE = 1e-4
pytestmark = pytest.mark.filterwarnings("error::boardlab.StudyWarning")


def study(name):
    return FOLDER / f"{name.replace('-', '_')}.toml"


def started(game, seed=0):
    game.start(Random(seed))
    return game


def positions(game, seed):
    """Yield the game after its set-up, and after each move of a random game."""
    rng = Random(seed)
    yield started(game, seed)
    while not game.over():
        carry_out(game, random_move(game, rng), rng)
        yield game


def agrees(rate, games, exact):
    return binomtest(round(rate * games), int(games), float(exact)).pvalue > ERROR_RATE


class Die:
    """An `rng` that gives one face."""

    def __init__(self, face):
        self.choice = self.randint = lambda *_: face


def after(game, action, rng=None):
    twin = game.copy()
    twin.play(action, rng)
    return twin


def test_every_example_is_listed_and_short():
    lines = {path.stem: len(path.read_text().splitlines()) for path in FOLDER.glob("[a-z]*.py")}
    assert lines.keys() == {study(name).stem for name in examples.EXAMPLES} == {x.stem for x in FOLDER.glob("*.toml")}
    assert max(lines.values()) <= 120


@pytest.mark.slow
@pytest.mark.parametrize("name", examples.EXAMPLES)
def test_every_example_passes_verify(name):
    table = boardlab.verify(str(FOLDER / tomllib.loads(study(name).read_text())["game"]))
    assert table.attrs["passed"], table.to_string()


def test_tide_pools_plays_the_games_of_the_manuals_first_version():
    """The sums are from that page's class, as it was released."""
    table = boardlab.sweep(study("tide-pools"), set={"players": 2, "crabs": 6, "pearls": 2}, games=50, jobs=1)
    assert (table["wins"].tolist(), table["mean_score"].tolist()) == ([35.0, 15.0], [24.28, 18.94])


def test_random_noughts_and_crosses_is_737_363_and_160_in_1260():
    known = {}

    def chances(game):
        if game.over():
            return Counter({tuple(game.winners()): Fraction(1)})
        if (board := tuple(game.board)) not in known:
            total = sum((chances(after(game, action)) for action in game.actions()), Counter())
            known[board] = Counter({end: share / len(game.actions()) for end, share in total.items()})
        return known[board]

    exact = chances(started(NoughtsAndCrosses()))
    assert {end: share * 1_260 for end, share in exact.items()} == {(0,): 737, (1,): 363, (): 160}


@pytest.mark.parametrize("games", [500, pytest.param(50_000, marks=pytest.mark.slow)])
def test_a_sweep_of_noughts_and_crosses_agrees_with_that(games):
    table = boardlab.sweep(study("noughts-and-crosses"), set={"all": "random"}, games=games, jobs=1)
    rates = [*table["win_rate"], table["draw_rate"][0]]
    assert all(agrees(rate, games, count / 1_260) for rate, count in zip(rates, [737, 363, 160], strict=True))


def test_noughts_and_crosses_draws_its_board_and_can_close_the_centre():
    game = started(NoughtsAndCrosses(centre_first=False))
    assert 4 not in game.actions()
    assert after(after(game, 2), 4).render(None) == ". . X\n. O .\n. . ."


def greedy_picks(game, seeds=1):
    view = TurnView(game, 0, 0, tuple(game.actions()), False)
    return {Greedy().act(view, Random(seed)) for seed in range(seeds)}


@cache
def orchard_chance(agent):
    """Return the exact chance of a win, from the example's own rules and, for `greedy`, from the agent's own picks."""
    known = {}

    def key(game):
        return *sorted(game.trees.values()), game.raven, game.basket

    def chance(game):
        if game.over():
            return Fraction(game.won())
        if key(game) not in known:
            if game.basket:
                picks = game.actions() if agent == "random" else greedy_picks(game)
                assert agent == "random" or {game.trees[pick] for pick in picks} == {max(game.trees.values())}
                nexts = [after(game, pick) for pick in picks]
            else:  # a roll for an empty tree changes nothing, so the other faces share its chance
                rolled = (after(game, "roll", Die(face)) for face in first_orchard.DIE)
                nexts = [one for one in rolled if key(one) != key(game)]
            known[key(game)] = sum(map(chance, nexts)) / len(nexts)
        return known[key(game)]

    return chance(started(first_orchard.FirstOrchard()))


@pytest.mark.parametrize(("agent", "percent"), [("random", 59.6632), ("greedy", 63.1357)])
def test_first_orchard_has_its_known_chances(agent, percent):
    assert round(100 * float(orchard_chance(agent)), 4) == percent


@pytest.mark.parametrize("games", [150, pytest.param(20_000, marks=pytest.mark.slow)])
def test_sweeps_of_first_orchard_agree_with_those(games):
    table = boardlab.sweep(study("first-orchard"), set={"ravens": 5}, games=games, jobs=1).set_index("all")["win_rate"]
    assert all(agrees(table[agent], games, orchard_chance(agent)) for agent in ("random", "greedy"))
    if games > 10_000:  # enough to tell the two apart
        assert not agrees(table["greedy"], games, orchard_chance("random"))


def test_a_pick_in_first_orchard_uses_no_luck_that_greedy_could_foresee():
    game = after(started(first_orchard.FirstOrchard()), "roll", Die("basket"))
    game.trees, game.raven = {"red": 1, "green": 3, "yellow": 0, "blue": 3}, 4
    assert greedy_picks(game, seeds=30) == {"green", "blue"}
    assert after(game, "red", rng=None).actions() == ["roll"]


def test_in_pig_a_one_loses_the_stake_and_holding_banks_it():
    game = after(after(started(Pig(goal=9)), "roll", Die(4)), "roll", Die(5))
    assert (game.seat, game.scores(), game.over()) == (0, [0, 0], False)
    lost, held = after(game, "roll", Die(1)), after(game, "hold")
    assert (lost.seat, lost.scores(), lost.actions()) == (1, [0, 0], ["roll"])
    assert (held.scores(), held.over(), held.winners()) == ([9, 0], True, [0])


@pytest.mark.parametrize("seed", range(5))
def test_foundry_keeps_its_sums_and_loses_cards_only_to_scrap(seed):
    for game in positions(foundry.Foundry(players=3, rounds=20, gifts=("Furnace", None, "Dynamo")), seed):
        owned = [deck + discard for deck, discard in zip(game.decks, game.discards, strict=True)]
        for own, totals in zip(owned, game.totals, strict=True):
            sums = {column: sum(game.cards[name][column] for name in own) for column in ("coins", "draw", "points")}
            assert totals == sums | {"cards": len(own)}
        about = sum(map(Counter, owned), Counter(game.supply))
        assert all(about[name] == game.pile + (name in game.gifts) for name in game.supply.keys() - {*foundry.SCRAP})
    assert about["Copper"] + about["Hut"] < 3 * len(foundry.FIRST_DECK)


@pytest.mark.parametrize("players", [2, 5, 8])
def test_a_draft_keeps_its_cards_and_a_seat_knows_just_the_hands_that_it_has_held(players):
    held = {}
    for game in positions(draft.Draft(players=players), players):
        held = {id(game.hands[1]), *(held if game.meals[1] else ())}
        assert [hand is not None for hand in game.observe(1)["hands"]] == [id(hand) in held for hand in game.hands]
        twin = game.copy()
        twin.redeal(1, Random(0))
        for one in (game, twin):
            assert sum(map(Counter, [one.deck, *one.hands, *one.meals]), Counter()) == Counter(draft.DECK)


def test_a_draft_scores_as_its_rules_say():
    game = started(draft.Draft(teams=True))
    game.meals = [["cheese"] * 3 + ["wine"], ["grapes"] * 3 + ["wine"], ["bread"] * 4, ["cheese", "grapes"] * 2]
    assert (game.scores(), game.winners()) == ([5 + 3, 6 + 3, 8, 5 + 3], [1, 3])


@pytest.mark.parametrize("seed", range(5))
def test_a_duel_keeps_each_seats_cards(seed):
    for game in positions(duel.Duel(factions=(None, "Pikes")), seed):
        assert game.faction_of(0) != game.faction_of(1) == "Pikes"
        assert all(sorted(game.decks[at] + game.hands[at] + game.played[at]) == sorted(duel.DECK) for at in (0, 1))


@pytest.mark.parametrize("seed", range(5))
def test_in_flood_sunk_tiles_stay_sunk_and_hold_no_pawn(seed):
    sunk = set()
    for game in positions(flood.Flood(players=3, difficulty="novice", pilot=True, engineer=True), seed):
        assert sunk <= (sunk := {tile for tile in range(16) if game.tiles[tile] == flood.SUNK})
        assert min(game.tiles) >= flood.SUNK
        assert game.lost or not sunk & {*game.pawns, *game.deck}
    assert sunk


def test_a_tournament_finds_the_duels_cycle():
    table = boardlab.tournament(study("duel"), show="matchups", games=90, jobs=1)
    ahead = table[table["verdict"] == "ahead"]
    assert dict(zip(ahead["entrant"], ahead["opponent"], strict=True)) == duel.PREY


@pytest.mark.slow
def test_a_tournament_finds_the_duels_veterans_and_no_cycle_without_an_edge():
    best = boardlab.tournament(study("duel"), set={"veterans": "Pikes"}, jobs=1).iloc[0]
    assert (best["entrant"], best["rank_worst"], best["nash_share"]) == ("Pikes", 1, pytest.approx(1))
    even = boardlab.tournament(study("duel"), set={"edge": 0}, show="matchups", jobs=1)
    assert {*even["verdict"]} == {"unclear"}  # the verdicts hold together for 19 seeds in 20


@pytest.mark.slow
def test_impact_finds_foundrys_planted_cards():
    table = boardlab.impact(study("foundry"), games=400, jobs=1).set_index("component")
    assert (table["effect"].idxmax(), table["rank_worst"]["Dynamo"]) == ("Dynamo", 1)
    assert (table["effect"].idxmin(), table["ci_high"]["Junk"] < 0) == ("Junk", True)


@pytest.mark.slow
def test_greedy_wins_a_fair_share_of_flood_and_less_as_it_gets_harder():
    table = boardlab.sweep(study("flood"), jobs=1)
    novice, normal, elite = table["win_rate"]
    assert novice > 0.475 > normal > elite
    assert table["ending_escaped"].tolist() == table["win_rate"].tolist()
    assert table.filter(regex=r"^ending_").sum(axis=1).tolist() == pytest.approx([1] * 3)


@pytest.mark.slow
def test_the_seats_of_a_draft_are_equal():
    table = boardlab.sweep(study("draft"), set={"teams": True}, games=400, jobs=1)
    assert agrees(table["win_rate"][0], 400, 0.5)  # shared wins only narrow the spread
