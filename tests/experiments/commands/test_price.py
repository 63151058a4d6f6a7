from dataclasses import dataclass

import planted
import pytest

import boardlab
from boardlab import BadInput
from boardlab.agents.turn import TurnAgent
from boardlab.sim import examples

SHOP = {"game": f"{planted.__file__}:Shop", "agents": {"all": "greedy"}}
FOUNDRY = f"{examples.__path__[0]}/foundry.py:Foundry"


def test_the_range_is_where_the_gem_is_as_good_as_a_pearl(command, folder):
    words = ["--action", "gem", "--setting", "gem_cost=3,7", "--set", "all=greedy", "--games", 100, "--jobs", 1]
    status, out, _ = command("price", SHOP["game"], *words, "--out", "run")
    table = boardlab.load_run("run").results
    assert status == 0
    assert table["value"].tolist() == [3, 4, 5, 6, 7]
    assert table["verdict"].tolist() == ["too cheap", "fair", "too dear", "too dear", "too dear"]
    assert table["lead_effect"].tolist()[:2] == pytest.approx([6, 0], abs=0.5)
    assert "gem is neither a must nor dead with gem_cost at 4." in out
    assert "more than 15 wins in 100" in " ".join(out.split())
    assert "What should gem cost?" in boardlab.report("run").read_text()
    again = ["run" if word == "." else word for word in boardlab.load_run("run").manifest["command"]]
    assert "gem_cost at 4." in command(*again, "--jobs", 1)[1]


def test_the_user_sets_the_thresholds():
    table = boardlab.price(SHOP, action="gem", setting={"gem_cost": (3, 4)}, must=0.45, dead=0.7, games=200, jobs=1)
    assert table["verdict"].tolist()[0] == "fair"
    assert table["going_for_it"].notna().tolist() == [False, True]


@dataclass
class Miser(TurnAgent):
    def act(self, view, rng):
        return "pearl" if "pearl" in view.actions else view.actions[0]


def test_a_card_that_the_players_pass_over_is_not_dead_if_going_for_it_does_as_well():
    table = boardlab.price(
        SHOP, action="gem", setting="gem_cost=4,6", set={"all": Miser, "rounds": 8}, games=300, jobs=1
    )
    assert table["take_rate"].tolist() == [0, 0, 0]
    assert table["going_for_it"].iloc[0] == 0
    assert table["verdict"].tolist() == ["fair", "too dear", "too dear"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"action": "gme"}, 'Did you mean "gem"'),
        ({"setting": "gem_cost"}, "must name one setting with two numbers"),
        ({"setting": "gem_cost=5,2"}, "a low number, and then a higher one"),
        ({"setting": "gem_costs=2,5"}, '--setting gem_costs.*Did you mean "gem_cost"'),
        ({"set": {"gem_cost": 3}}, "is also given"),
        ({"steps": 1}, "--steps"),
    ],
)
def test_slips_are_refused_before_any_training(options, message, player_cache):
    with pytest.raises(BadInput, match=message):
        boardlab.price(SHOP["game"], **{"action": "gem", "setting": "gem_cost=2,5", "jobs": 1} | options)
    assert not player_cache.exists()


@dataclass
class ShoppingList(TurnAgent):
    """Buys the first card on its list, and only points in the last rounds."""

    wants: str = ""
    late: int = 4

    def act(self, view, rng):
        is_late = view.observation["turn"] // view.players >= 10 - self.late
        order = ["Palace", "Manor", "Hut"] if is_late else ["Palace", *self.wants.split()]
        return next((name for name in order if name in view.actions), "pass")


def lists_margin(cost):
    """The win rate of the best list with Dynamo against the list without it that resists it best."""

    def rate(own, other):
        agents = {"seat1": {"kind": ShoppingList, **own}, "seat2": {"kind": ShoppingList, **other}}
        rules = {"cards.Dynamo.cost": cost, "rotate": True}
        return boardlab.sweep({"game": FOUNDRY, "rules": rules, "agents": agents}, games=400, jobs=1)["win_rate"][0]

    without = [{"wants": wants, "late": late} for wants in ("Gold Silver", "Gold Manor Silver") for late in (4, 6)]
    return max(min(rate(own | {"wants": f"Dynamo {own['wants']}"}, other) for other in without) for own in without)


@pytest.mark.thorough
def test_scripted_lists_bear_out_the_verdicts_on_dynamo():
    costs = {"cards.Dynamo.cost": (3, 7)}
    table = boardlab.price(FOUNDRY, action="Dynamo", setting=costs, set={"all.training": 60_000}).set_index("value")
    assert table.loc[3, "verdict"] == "too cheap"
    assert "fair" in set(table["verdict"])
    margins = {cost: lists_margin(cost) for cost in table.index}
    assert list(margins.values()) == sorted(margins.values(), reverse=True)
    # The lists bear out where the card stops being a must. They still gain a little from it where it is too dear.
    for cost, verdict in table["verdict"].items():
        if verdict != "unclear":
            assert (margins[cost] > 0.65) == (verdict == "too cheap")


def test_a_column_of_texts_is_no_price():
    with pytest.raises(BadInput, match='the column "note" holds texts'):
        boardlab.price(FOUNDRY, action="Dynamo", setting="cards.Dynamo.note=3,9", jobs=1)
