"""Exact values are checked at twice the 95% interval, which a right figure leaves once in 10,000 times."""

import re
from dataclasses import dataclass
from itertools import product
from math import comb
from pathlib import Path
from random import Random

import numpy as np
import planted
import pytest

import boardlab
from boardlab import BadInput
from boardlab.agents.turn import TurnAgent
from boardlab.experiments.analysis.meetings import GENERAL_AGENTS
from boardlab.sim import examples

pytestmark = pytest.mark.usefixtures("no_chart")


@dataclass
class Prefers(TurnAgent):
    wants: str = "run"

    def act(self, view, rng):
        return next((one for one in self.wants.split() if one in view.actions), view.actions[0])


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setitem(GENERAL_AGENTS["mcts"], "budget", 3)
    monkeypatch.setattr("boardlab.experiments.analysis.diagnosis.ladder._MCTS_MOVES", 0)
    monkeypatch.setattr("boardlab.sim.turn.probed_driver.GLANCED_GAMES", 8)
    monkeypatch.setattr("boardlab.experiments.analysis.diagnosis.survey._RANDOM_GAMES", 16)


@pytest.fixture
def no_page(monkeypatch):
    monkeypatch.setattr("boardlab.experiments.commands.diagnose.report", lambda *_: None)


def study(game, agent=None, **rules):
    return {"game": f"{planted.__file__}:{game}", "rules": rules, "agents": {"all": agent} if agent else {}}


def learned(games):
    return {"kind": "learned", "training": games}


@pytest.fixture
def tables(folder, no_page):
    def run(source, games=200, **more):
        boardlab.diagnose(source, games=games, jobs=1, out=folder / "health", overwrite=True, **more)
        return boardlab.load_run(folder / "health").tables

    return run


def problems(findings):
    return set(findings[findings["verdict"] == "problem"]["topic"])


def is_near(row, column, exact, span="ci"):
    return abs(row[column] - exact) <= row[f"{span}_high"] - row[f"{span}_low"]


def dice_gaps(rounds):
    """The chances of each difference between two seats' sums of that many dice."""
    chances = np.ones(1)
    for _ in range(2 * rounds):
        chances = np.convolve(chances, np.ones(6) / 6)
    return np.arange(len(chances)) - 5 * rounds, chances


def share_from(lead, rounds):
    gaps, chances = dice_gaps(rounds)
    return chances @ (1 + np.sign(gaps + lead)) / 2


def test_restricted_play_and_the_leaders_chances_are_those_of_the_dice(tables):
    found = tables(study("Race", Prefers), games=1000)
    run, walk = found["actions"].to_dict("records")
    assert (run["action"], run["verdict"], run["offered"], run["take_rate"]) == ("run", "essential", 10, 1)
    assert is_near(run, "effect", 0.5 - share_from(-10, 10))
    assert run["lead_effect"] == pytest.approx(10)
    assert (run["when"], run["always_effect"]) == (pytest.approx(0.5, abs=0.01), 0)
    assert run["effect"] <= 0.5
    assert (walk["verdict"], walk["effect"], walk["always_effect"]) == ("unused", 0, run["effect"])
    for row in found["course"].to_dict("records")[1:]:
        gaps, chances = dice_gaps(rounds := round(10 * row["progress"]))
        led = chances[gaps > 0].sum()
        exact = sum(chance * share_from(gap, 10 - rounds) for gap, chance in zip(gaps, chances, strict=True) if gap > 0)
        assert is_near(row, "leader_wins", exact / led)
        assert row["led"] == pytest.approx(2 * led, abs=0.025)
    gaps, chances = dice_gaps(5)
    for row in found["comebacks"].to_dict("records"):
        own = (row["above"] < gaps) & (gaps <= row["up_to"])
        assert is_near(row, "win_rate", chances[own] @ [share_from(-gap, 5) for gap in gaps[own]] / chances[own].sum())
    assert found["lengths"][["length", "share"]].to_numpy().tolist() == [[10, 1]]
    assert found["margins"]["share"].iloc[0] == pytest.approx(dice_gaps(10)[1][50], abs=0.015)


def test_a_team_leads_and_loses_as_one(tables):
    found = tables(study("Pairs", Prefers, rounds=2), games=500)
    assert is_near(found["actions"].iloc[0], "effect", 0.5 - share_from(-2, 4))
    assert found["actions"]["lead_effect"].iloc[0] == pytest.approx(1)


@pytest.mark.parametrize("agent", [learned(15_000), {"kind": "mcts", "budget": 150}], ids=["learned", "mcts"])
def test_a_restricted_player_plans_for_its_restriction(agent, tables):
    actions = tables(study("Crossing", agent), games=400 if "training" in agent else 60)["actions"].set_index("action")
    assert is_near(actions.loc["ferry"], "effect", 0.3)
    assert actions.loc["ferry", "ci_high"] < 0.6
    assert actions.loc["swim", "effect"] == pytest.approx(0, abs=0.05)


def test_a_cooperative_games_chance_is_followed(tables):
    def chance(steps, turns):
        return sum(comb(turns, more) for more in range(max(5 - steps, 0), turns + 1)) / 2**turns

    half = tables(study("Climb", {"kind": Prefers, "wants": "climb"}), games=1000)["course"].iloc[5]
    weights = np.array([comb(5, steps) / 32 for steps in range(6)])
    chances = np.array([chance(steps, 5) for steps in range(6)])
    assert is_near(half, "leader_wins", np.average(chances[3:], weights=weights[3:]))
    assert is_near(half, "trailer_wins", np.average(chances[:3], weights=weights[:3]), "trailer")
    assert half["chance_when_won"] == pytest.approx(np.average(chances, weights=weights * chances), abs=0.04)


@pytest.mark.parametrize(
    ("topic", "game", "fault", "sound"),
    [
        ("runaway leader", "Race", {"snowball": 4}, {}),
        ("luck", "Race", {"edge": 0, "rounds": 2}, {"edge": 3, "rounds": 2}),
        ("trap", "Loans", {}, {"interest": 1}),
        ("seats", "Race", {"head_start": 3, "rounds": 2}, {"rounds": 2}),
    ],
)
@pytest.mark.parametrize(
    "agent", [pytest.param(learned(4000), marks=pytest.mark.slow), Prefers], ids=["learned", "own"]
)
def test_a_planted_fault_is_named_and_its_sound_twin_is_not(topic, game, fault, sound, agent):
    games = 500 if topic == "luck" else 120
    found = [boardlab.diagnose(study(game, agent, **rules), games=games, jobs=1) for rules in (fault, sound)]
    assert [topic in problems(one) for one in found] == [True, False]


def test_a_trap_that_the_players_fall_for_is_named(tables):
    found = tables(study("Loans", {"kind": Prefers, "wants": "loan run"}, interest=-2, edge=6), games=300)
    loan = found["actions"].set_index("action").loc["loan"]
    assert loan["verdict"] == "trap"
    assert is_near(loan, "effect", 0.5 - share_from(5, 5))


def test_one_of_two_equal_actions_is_not_called_unused(tables):
    verdicts = tables(study("Loans", Prefers), games=300)["actions"].set_index("action")["verdict"]
    assert (verdicts["jog"], verdicts["walk"], verdicts["loan"]) == ("optional", "unused", "trap")


def test_what_a_must_keeps_out_of_play_is_named(tables):
    found = tables(study("Shop", {"kind": Prefers, "wants": "gem pearl"}))["results"]
    assert found["text"].iloc[0].startswith("gem is a must.")
    assert any("When nobody may take it, the players take pearl (100%" in text for text in found["text"])


@pytest.mark.parametrize(("dealt", "exact"), [(0, 0), (10**6, 1)])
def test_the_deals_share_is_measured(dealt, exact, tables):
    texts = " ".join(tables(study("Race", Prefers, dealt=dealt, rounds=3), games=400)["results"]["text"])
    assert int(re.search(r"the deal alone decides (\d+)%", texts)[1]) == pytest.approx(100 * exact, abs=15)


def test_without_a_competent_player_that_comes_first_and_nothing_is_judged(tables):
    found = tables(study("Race", learned(0), snowball=4, edge=3, head_start=5))
    assert found["results"]["text"].iloc[0].startswith("The players are not competent")
    assert set(found["results"]["verdict"]) == set(found["actions"]["verdict"]) == {"unclear"}


def test_a_weak_agent_is_named_first(tables):
    found = tables(study("Loans", {"kind": Prefers, "wants": "loan run"}, interest=-2, edge=6))["results"]
    assert found["text"].iloc[0].startswith("The findings below hold for Prefers, which is a weak player here. Greedy")


def test_a_finding_that_a_weaker_player_does_not_share_has_both_figures(tables):
    """Greedy sees only the 3 points of a loan, and not that 3 more come at the end."""
    found = tables(study("Loans", {"kind": Prefers, "wants": "loan run"}, interest=-3, edge=5, rounds=8))["results"]
    must = found[found["topic"] == "must-take"].iloc[0]
    assert (must["verdict"], must["depends_on_players"]) == ("problem", True)
    assert re.search(r"the ban costs \d\d wins in 100 with Prefers and -?\d wins? in 100 with greedy", must["text"])


@pytest.mark.slow
def test_a_game_in_which_no_choice_matters_seldom_has_a_false_finding():
    """At 5% a seed, 3 or more of 20 would come up 8 times in 100. The design aims at 1%."""
    false = 0
    for seed in range(20):
        found = boardlab.diagnose(study("Race", learned(600), edge=0, rounds=4), games=400, seed=seed, jobs=1)
        false += bool(problems(found) - {"luck"}) or found["topic"].iloc[0] not in ("luck", "players")
    assert false <= 1


def test_the_result_is_the_same_for_any_block_size_and_after_a_stop(folder, played, no_page, monkeypatch):
    monkeypatch.setattr("boardlab.experiments.running.saved_games._LOOKS", (1,))
    source, options = study("Loans", "greedy", interest=1, rounds=2), {"games": 40, "jobs": 1, "show": "actions"}
    whole = boardlab.diagnose(source, **options)
    in_all, played.stop_after = played.take(), 900
    with pytest.raises(KeyboardInterrupt):
        boardlab.diagnose(source, out="run", block_size=7, **options)
    played.take()
    assert boardlab.diagnose(source, out="run", **options).equals(whole)
    assert played.take() < in_all


def test_the_page_has_each_finding_with_its_replay_and_keeps_names_as_text(command, folder):
    code = Path(planted.__file__).read_text()
    (folder / "own.py").write_text(code.replace('"run"', '"<b>run</b>"'))
    words = ["diagnose", "own.py:Race", "--set", "all=greedy", "--games", 120, "--jobs", 1, "--out", "health"]
    status, out, err = command(*words)
    assert (status, "health/report.html" in err) == (0, True)
    assert "1. Problem: <b>run</b> is a must." in out
    page = (folder / "health/report.html").read_text()
    assert "<b>" not in page
    assert "may not take &lt;b&gt;run&lt;/b&gt;, except when" in page
    (folder / "own.py").unlink()
    told = command("replay", "health", "--finding", 1)[1]
    banned = re.search(r"Seat (\d) may not take", told)[1]
    assert f"Seat {banned}: walk" in told
    assert f"Seat {banned}: <b>" not in told
    assert f"Seat {3 - int(banned)} wins" in told
    assert "It has those for 1" in command("replay", "health", "--finding", 99)[2]


def test_a_run_folder_repeats_its_command_for_each_cell(command, folder, no_page, played):
    source = f"{planted.__file__}:Race"
    words = ["--vary", "players=1,3", "--set", "all=greedy", "--set", "rounds=2", "--must", "20%", "--games", 30]
    first = command("diagnose", source, *words, "--jobs", 1, "--out", "health", "--format", "csv")[1]
    assert first.startswith("players,topic,verdict,text")
    again = [word.replace(".", "health", word == ".") for word in boardlab.load_run("health").manifest["command"]]
    assert command(*again, "--jobs", 1, "--format", "csv")[1] == first


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"show": "cards"}, "is no table of a diagnosis"),
        ({"must": 15}, "Did you mean 15%"),
        ({"vary": {"rounds": list(range(1, 20))}}, "The limit is 16"),
    ],
)
def test_bad_options_are_refused_before_any_game(options, message, played):
    with pytest.raises(BadInput, match=message):
        boardlab.diagnose(study("Race"), jobs=1, **options)
    assert not played


def test_greenville_gets_its_course_and_skill_from_the_games_of_a_sweep(tables):
    found = tables("greenville", games=500)
    won = boardlab.sweep({"game": "greenville"}, games=2000, jobs=1)["win_rate"].iloc[0]
    assert found["endings"].set_index("ending").loc["in a win", "share"] == won
    course, skill = found["course"], found["skill"]
    assert course["chance_when_won"].iloc[8] > won > course["chance_when_lost"].iloc[8]
    assert skill[skill["opponent"] == "random"]["win_rate"].is_monotonic_increasing
    for row in found["comebacks"].to_dict("records"):
        assert row["ci_low"] - 0.1 < row["up_to"]
        assert row["ci_high"] + 0.1 > row["above"]
    assert found["actions"].empty
    assert "no actions to ban" in found["results"]["text"].iloc[-1]


def test_meadows_counts_and_bans_are_those_of_its_own_metrics_and_setting(tables):
    rules = {"game": "meadow", "rules": {"players": 2}, "agents": {"all": "greedy"}}
    actions = tables(rules, games=32)["actions"].set_index("action")
    swept = boardlab.sweep(rules, games=128, jobs=1)
    roads = actions.loc["action 2 (roads)"]
    assert roads["taken"] == pytest.approx((swept["action_2_rate"] * swept["mean_turns"]).mean())
    denied = boardlab.sweep(rules, set={"rotate": True, "denied": [2]}, games=int(roads["games"]), jobs=1)["win_rate"][
        0
    ]
    free = boardlab.sweep(rules, set={"rotate": True}, games=int(roads["games"]), jobs=1)["win_rate"][0]
    assert roads["effect"] == pytest.approx(free - denied, abs=roads["ci_high"] - roads["effect"])
    assert actions["effect"].notna().sum() == 4 < len(actions)


@pytest.mark.slow
def test_ark_novas_moves_are_counted_under_names_that_a_player_knows(tables):
    found = tables({"game": "ark-nova", "rules": {"players": 2}}, games=4)
    actions = found["actions"].set_index("action")
    assert actions.loc["animals action", "taken"] > 3
    assert actions.loc["upgrade animals", "taken"] <= 1
    assert actions["effect"].isna().all()


@pytest.mark.parametrize("example", ["duel.py:Duel", "draft.py:Draft"])
@pytest.mark.slow
def test_factions_and_simultaneous_moves_are_examined(example, tables):
    found = tables({"game": f"{examples.__path__[0]}/{example}", "agents": {"all": learned(1500)}}, games=50)
    assert ("factions" in set(found["results"]["topic"])) == ("duel" in example)
    assert (found["actions"]["games"] > 0).all()
    assert found["actions"]["taken"].sum() > 1
    assert "trap" not in set(found["actions"]["verdict"])


def test_a_band_can_hold_an_actions_effect_and_the_leaders_chances():
    def verdicts(**rules):
        bands = [
            {"metric": "diagnose.effect.run", "high": 0.3},
            {"metric": "diagnose.leader_wins.50", "high": 0.9},
            {"metric": "diagnose.take_rate.walk", "high": 0.1},
        ]
        source = study("Race", Prefers, **rules) | {"band": bands, "games": 256}
        return boardlab.check(source, max_games=2000, jobs=1)["verdict"].tolist()

    assert verdicts(rounds=2) == ["pass", "pass", "pass"]
    assert verdicts(rounds=4, snowball=9, edge=4) == ["fail", "fail", "pass"]


@pytest.mark.parametrize(
    ("agent", "metric", "message"),
    [
        (Prefers, "diagnose.effect.rum", 'Did you mean "run"'),
        (Prefers, "diagnose.fun", "has no figure"),
        (None, "diagnose.real_choices", "names no agent"),
    ],
)
def test_a_slip_in_such_a_band_is_refused(agent, metric, message):
    with pytest.raises(BadInput, match=message):
        boardlab.check(study("Race", agent, rounds=2) | {"band": [{"metric": metric, "high": 1}]}, jobs=1)


def test_update_writes_such_a_band_around_its_value(folder):
    band = '[[band]]\nmetric = "diagnose.effect.run"\nlow = 0.6\nhigh = 1\n'
    band += "[[band]]\nlow = 0\nseat = 1\n[[band]]\nlow = 0\nseat = 2"
    rules = '[rules]\nrounds = 1\n[agents]\nall = "greedy"'
    (folder / "bands.toml").write_text(f"game = '{planted.__file__}:Race'\n{rules}\n{band}\n")
    [row] = boardlab.check("bands.toml", update=True, jobs=1).to_dict("records")
    assert (row["low"] + row["high"]) / 2 == pytest.approx(0.5 - share_from(-1, 1), abs=0.04)


@pytest.mark.thorough
def test_a_random_card_that_is_planted_too_cheap_is_flagged(folder):
    """A coin or a drawn card is worth about 2 on Foundry's sheet, and a point 1.5. The planted card costs half."""
    sheet = Path(examples.__path__[0], "foundry-cards.csv").read_text().replace("Dynamo,3", "Dynamo,7")
    effects = [one for one in product(range(5), range(3), range(4)) if 6 <= np.dot(one, (2, 2, 1.5)) <= 9]
    missed = []
    for seed, effect in enumerate(Random(0).sample(effects, 20)):
        cost = int(np.dot(effect, (2, 2, 1.5)) / 2)
        (folder / "planted.csv").write_text(f"{sheet}Planted,{cost},{','.join(map(str, effect))},0,\n")
        source = {"game": f"{examples.__path__[0]}/foundry.py:Foundry", "rules": {"cards": "planted.csv"}}
        found = boardlab.diagnose(source, set={"all.training": 4000}, games=60, seed=seed, jobs=1, show="actions")
        row = found.set_index("action").loc["Planted"]
        missed += [] if row["verdict"] == "essential" else [(effect, cost, row["verdict"], row["effect"])]
    print(missed)
    assert len(missed) <= 2


def test_cards_that_are_counted_as_one_action_are_pointed_out(folder, tables):
    code = Path(planted.__file__).read_text().replace('["walk", "run"]', '["walk", ("use", "run"), ("use", "hop")]')
    (folder / "own.py").write_text(code.replace('action == "run"', '"run" in action'))
    found = tables({"game": "own.py:Race", "rules": {"rounds": 2, "edge": 3}, "agents": {"all": "greedy"}}, games=50)
    assert any(text.startswith("All kinds of use are counted as one") for text in found["results"]["text"])
