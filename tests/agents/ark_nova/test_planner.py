"""The planner in positions whose best move is plain, and what it must never do."""

import tomllib
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from ark_scene import Scene, at

import boardlab
from boardlab.agents.ark_nova import Planner, Search
from boardlab.agents.ark_nova.lookahead import decision
from boardlab.agents.ark_nova.lookahead.simple_decisions import HABITS
from boardlab.agents.ark_nova.sketch.catalogue import catalogue_of
from boardlab.agents.ark_nova.sketch.goods import GOODS, terms_of
from boardlab.agents.ark_nova.styles import mixed_table
from boardlab.agents.ark_nova.weights import NAMES, STYLES, TUNED, tuned
from boardlab.agents.turn import RandomPlayer, TurnView
from boardlab.sim.ark_nova import ArkNova
from boardlab.sim.ark_nova.animal_file import STAND_IN, load_animals
from boardlab.sim.ark_nova.animals import KEYWORDS
from boardlab.sim.ark_nova.effects import EFFECTS
from boardlab.sim.ark_nova.play import Play
from boardlab.sim.ark_nova.settings import ArkNovaSettings
from boardlab.sim.ark_nova.terms import ACTIONS

LAB = ArkNova()


@pytest.fixture(autouse=True)
def _fresh_catalogue():
    """A scene adds animals to rules that look like any other scene's."""
    catalogue_of.cache_clear()


def rules(**settings):
    return LAB.set_up(ArkNovaSettings(**settings))


def play(setup, agents, games):
    return LAB.play(setup, {f"seat{seat + 1}": agent for seat, agent in enumerate(agents)}, np.array(games), seed=1)


def move_of(agent, game, luck=0):
    return agent.act(TurnView(game, 0, 0, game.actions(), False), Random(luck))


def plays_turns(scene, turns, agent=None):
    """In a solo game."""
    agent, stop = agent or Planner(), scene.zoo.turns + turns
    while not scene.game.ended and scene.zoo.turns < stop:
        scene.game.play(move_of(agent, scene.game), scene.luck)
    return scene.zoo


@pytest.mark.parametrize("order", [(3, 9), (9, 3)])
@pytest.mark.parametrize("agent", [Planner, Search])
def test_of_two_animals_for_one_enclosure_it_plays_the_better(order, agent):
    scene = Scene(1).set(turns=27, money=12).build("size 2", "c5 c6").slot("animals", 3)
    cards = {appeal: scene.animal(cost=12, size=2, appeal=appeal) for appeal in order}
    assert plays_turns(scene.ready(), 1, agent()).animals == (cards[9],)


@pytest.mark.parametrize(
    "needs",
    [
        {"size": 4, "water": 2},
        {"size": 3, "rock": 2},
        {"size": 4, "standard_ok": 0, "aquarium": 4, "icons": "sea-animal"},
        {"standard_ok": 0, "petting_zoo": 1, "icons": "petting-zoo"},
        {"icons": "asia", "conditions": "partner-zoo"},
        {"conditions": "research:2"},
    ],
    ids=str,
)
def test_it_gets_what_its_animal_needs(needs):
    scene = Scene(1).set(turns=23)
    card = scene.animal(cost=10, appeal=15, **needs)
    assert card in plays_turns(scene.ready(), 5).animals


def test_it_prefers_reef_dwellers_that_fire_its_reef():
    scene = Scene(1).set(turns=27).build("large aquarium", "b2 c2 c3 c4 c5").slot("animals", 5)
    fish = {"standard_ok": 0, "aquarium": 1, "icons": "sea-animal"}
    scene.animal("zoo", reef="appeal:5", **fish)
    for _ in range(2):
        scene.animal(appeal=3, **fish)
    dwellers = {scene.animal(reef="none", **fish) for _ in range(2)}
    assert dwellers < {*plays_turns(scene.ready(), 1).animals}


def test_it_takes_the_new_university_that_completes_a_project():
    scene = Scene(1).set(turns=26, workers=2, tokens=5, primate=1, money=0).projects(108).slot("association", 5)
    zoo = plays_turns(scene, 2)
    assert (zoo.universities, zoo.supported) == (("primate",), (108,))


def test_it_calls_the_break_when_that_pays_for_its_animal():
    scene = Scene(2).set(money=0, appeal=60).build("size 2", "c5 c6").slot("animals", 5).slot("cards", 1)
    scene.animal(cost=25, size=2, appeal=20)
    scene.game.break_steps = 5
    scene.slot("sponsors", 4)
    assert move_of(Planner(), scene.game)[:2] == ("act", "sponsors")


def test_it_ends_the_game_with_the_turn_that_reaches_100():
    scene = Scene(2).set(appeal=80, conservation=12, money=30).build("size 2", "c5 c6").slot("animals", 2)
    scene.animal(cost=20, size=2, appeal=9)
    assert move_of(Planner(), scene.ready().game)[:2] == ("act", "animals")


def test_it_covers_the_bonus_that_it_can_reach():
    scene = Scene(1, bonuses=True).set(money=2).build("size 1", "d3").run(("free", "size 1"))
    while scene.key != "choose-action":
        scene.game.play(move_of(Planner(), scene.game), scene.luck)
    assert scene.zoo.buildings[-1].spaces == at("e3")  # 10 money


@pytest.mark.parametrize("action", [one for one in ACTIONS if one != "association"])
def test_it_uses_each_alternative_action_card(action):
    setup, uses = rules(seat_cards=tuple((f"{action}-{number}",) for number in range(1, 5))), np.zeros(4)
    for game in range(8):
        uses += [seat.counts["card_uses"][0] for seat in play(setup, [Planner(4, 4)] * 4, [game]).seats]
        if uses.all():
            return
    pytest.fail(f"uses: {uses}")


@pytest.mark.parametrize(
    ("card", "slot", "zoo"),
    [
        ("association-1", 3, {}),  # the board has no partner zoo
        ("association-2 II", 1, {"workers": 2}),  # its strength is too low for one
        ("association-3", 5, {}),
        ("association-4 II", 3, {"money": 0}),  # it cannot donate
    ],
)
def test_it_uses_each_alternative_association_card(card, slot, zoo):
    scene = Scene(1).set(turns=22, **zoo).build("size 1", "a3").card(card, slot)
    scene.game.partner_board = () if card == "association-1" else scene.game.partner_board
    scene.game.deck, scene.game.university_board = [scene.animal("nowhere", appeal=5)], ()
    scene.animal(appeal=20, icons="asia", conditions="partner-zoo")
    assert plays_turns(scene.ready(), 2).card_uses > 0


def test_it_hires_a_worker_and_swaps_an_idle_association_card():
    for card, setup in (
        ("association-2", {"partners": ("asia", "europe"), "reputation": 9}),
        ("association-4", {"workers": 0}),
    ):
        scene = Scene(1).set(**setup).card(card, 5)
        scene.game.university_board = ()
        assert plays_turns(scene.ready(), 7).card_uses > 0


def test_the_cards_numbers_mean_nothing_to_it(tmp_path):
    setup = rules(players=2)
    header, *rows = STAND_IN.read_text().splitlines()
    renumbered = [f"{9_000 - int(row.partition(',')[0])},{row.partition(',')[2]}" for row in rows]
    (tmp_path / "animals.csv").write_text("\n".join([header, *renumbered]))
    lists = setup.animal_list, load_animals(str(tmp_path / "animals.csv"))
    one, other = (play(replace(setup, animal_list=own), [Planner()] * 2, range(3)).counts for own in lists)
    assert {name: count.tolist() for name, count in one.items()} == {
        name: count.tolist() for name, count in other.items()
    }


def test_no_move_depends_on_hidden_cards_or_on_what_the_agent_saw_before():
    game, luck, lasting, asked = Play(rules(players=3)), Random(5), Planner(), 0
    game.start(luck)
    while asked < 150:
        other = game.copy()
        other.redeal(game.seat, Random(asked))
        assert other.deck != game.deck
        move = move_of(lasting, game, asked)
        if game.stack[-1][1][0][0] not in HABITS and not game.action:  # within an action it follows its plan
            assert move_of(Planner(), other, -asked) == move
        game.play(move, luck)
        asked += 1


def test_search_sees_no_hidden_card():
    game, luck = Play(rules(players=2)), Random(2)
    game.start(luck)
    while game.zoos[0].turns < 4:
        other = game.copy()
        other.redeal(game.seat, luck)
        move = move_of(Search(), game)
        assert move == move_of(Search(), other)
        game.play(move, luck)


def test_search_picks_by_the_openings_and_the_planner_by_lot():
    game, luck = Play(rules(players=1)), Random(3)
    game.start(luck)
    worths = tomllib.loads(TUNED.with_name("openings.toml").read_text())
    best = max(game.actions(), key=lambda move: worths[f"map-{move[1]}"])
    assert {move_of(Search(), game, lot) for lot in range(8)} == {best}
    assert {move_of(Planner(), game, lot) for lot in range(8)} == {*game.actions()}


def answered_effects(games):
    """Random play reaches positions that the planner avoids. It is asked in all of them, and has most of the say."""
    seen = set()
    for number in range(games):
        game, luck = Play(rules(players=4 - number % 4, expansion=number % 3 < 2, max_turns=50)), Random(number)
        agent = Planner(depth=3, width=2)
        game.start(luck)
        while not (game.ended or game.stopped):
            move = move_of(agent, game)
            assert move in game.actions()
            seen.add(game.stack[-1][1][0][0])
            game.play(move if luck.random() < 0.7 else luck.choice(game.actions()), luck)
    return seen


def test_it_answers_in_positions_of_random_play():
    assert len(answered_effects(9)) > 35


@pytest.mark.thorough
def test_it_answers_every_effect_that_asks():
    assert {key for key, effect in EFFECTS.items() if effect.moves} <= answered_effects(1_200)


def test_every_keyword_has_its_terms():
    effects = [keyword.effect(argument, 400) for keyword in KEYWORDS.values() for argument in keyword.arguments]
    assert all(
        (terms := terms_of([effect])) and all(0 <= term.good < GOODS and term.amount <= 20 for term in terms)
        for effect in effects
    )


def test_it_beats_random():
    """At a true rate of 99.9%, chance alone fails this once in 80."""
    outcomes = play(rules(players=2, rotate=True), [Planner(), RandomPlayer()], range(12))
    assert outcomes.seats[0].won.all()


def test_the_weights_file_has_every_weight_and_own_weights_count():
    assert all({*tuned(style)} == {*NAMES} for style in STYLES)
    setup = rules(players=1)
    usual, miser = (play(setup, [Planner(weights=own)], [0]).counts for own in ({}, {"cash": 50}))
    assert miser["animals"] < usual["animals"]


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_a_mixed_table_has_different_styles_and_favours_no_seat_or_starter(players):
    """Each count lies within four standard deviations."""
    tables = [mixed_table(game, players) for game in range(3_000)]
    assert all(len({*table}) == min(players, 3) for table in tables)
    for seats in ([0] * 3_000, [game % players for game in range(3_000)], [players - 1] * 3_000):
        own = [table[seat] for table, seat in zip(tables, seats, strict=True)]
        assert all(abs(own.count(style) - 1_000) < 104 for style in STYLES)


def test_a_mixed_planner_plays_the_style_of_its_seat():
    setup = rules(players=2)
    mixed = play(setup, [Planner(3, 3)] * 2, [5]).seats
    named = play(setup, [Planner(3, 3, style=style) for style in mixed_table(5, 2)], [5]).seats
    assert [one.counts["score"][0] for one in mixed] == [one.counts["score"][0] for one in named]


@pytest.mark.parametrize("style", STYLES)
def test_a_style_upgrades_its_own_card_and_uses_it(style):
    counts = play(rules(players=1), [Planner(style=style)], range(6)).counts
    assert counts[f"upgraded_{style}"].sum() >= 4
    figure, least = {"sponsors": ("sponsors", 4), "cards": ("reputation", 10), "association": ("donations", 1.5)}[style]
    assert counts[figure].mean() > least


def test_a_search_that_stops_once_it_is_settled_plays_the_same_games(monkeypatch):
    def played():
        return boardlab.sweep({"game": "ark-nova"}, set={"players": 2}, games=6, jobs=1)

    stopping = played()
    for name in ("ORDER", "PLAN"):
        monkeypatch.setattr(decision, name, decision.TOTALS)
    assert played().equals(stopping)
