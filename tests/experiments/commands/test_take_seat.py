"""A person at the table, with a script in the person's place."""

import re
from random import Random

import pytest

import boardlab
from boardlab.experiments.commands.preview import preview_cards
from boardlab.experiments.commands.prompts import Visitor
from boardlab.experiments.commands.take_seat import take_seat
from boardlab.experiments.games.greenville.playtest_log import read_log
from boardlab.sim.greenville.homemade import tiles_by_name


def played(study, visitor):
    """All prompts of a game of random answers, and last its end."""
    prompts, rng = [], Random(visitor.game)

    def ask(prompt):
        prompts.append(prompt)
        return rng.sample(range(len(prompt.cards)), len(prompt.laid)) or [rng.randrange(len(prompt.choices))]

    end = take_seat(study, visitor, ask)
    return [*prompts, end]


@pytest.mark.parametrize("example", ["tide-pools", "noughts-and-crosses", "draft", "duel", "flood", "first-orchard"])
def test_an_example_is_played_to_its_end_and_again_alike(folder, example):
    study = boardlab.new(example, example=example)
    prompts = played(study, Visitor(3))
    assert "Scores:" in prompts[-1].question
    assert all(one.board and one.choices for one in prompts[:-1])
    assert played(study, Visitor(3)) == prompts


def test_a_choice_does_not_name_the_card_that_it_would_draw(folder):
    prompts = []

    def dive(prompt):
        prompts.append(prompt)
        return [len(prompt.choices) - 1]

    end = take_seat(boardlab.new("pools", example="tide-pools"), Visitor(1), dive)
    assert any("dives, and finds" in line for line in end.told)
    assert prompts[0].choices[0].startswith("takes")
    assert not any("finds" in line for one in prompts for line in (*one.choices, *one.told))


def test_a_person_keeps_their_seat_and_a_missing_one_is_refused(folder):
    boardlab.new("pig", example="pig")
    study = {"game": "pig.py:Pig", "rules": {"rotate": True, "goal": 20}}
    assert {one.question for one in played(study, Visitor(1, seat=2))[:-1]} == {"Seat 2: choose a move."}
    assert len({one.question for one in played(study, Visitor(1, seat=0))[:-1]}) == 2
    with pytest.raises(boardlab.BadInput, match="no seat 3"):
        played(study, Visitor(1, seat=3))


def test_ark_nova_shows_no_rivals_hand():
    study = {"game": "ark-nova", "rules": {"players": 2, "max_turns": 6}, "agents": {"all": "random"}}
    *prompts, end = played(study, Visitor(0, seat=2))
    assert all(one.board.count("Hand:") <= 1 and "Cards in hand:" in one.board for one in prompts)
    assert any(line.startswith("Seat 1") for line in end.told)
    assert not any(line.startswith("Seat 1") for one in prompts for line in one.told)


@pytest.mark.parametrize("game", range(8))
def test_greenvilles_team_learns_the_guides_tokens_only_in_the_reveal_and_is_logged_once(folder, game):
    homemade = {"red cap": {"effect": "decoy", "uses": 2}, "boot": {"effect": "step-back", "uses": 1}}
    rules = {"players": 3, "homemade": homemade, "starting_objects": ["cube", "red cap", "boot", "d20"]}
    study, visitor = {"game": "greenville", "rules": rules}, Visitor(game, name="=Ann", log=folder / "log.csv")
    *prompts, end = played(study, visitor)
    rounds = 0
    for one in prompts:
        rounds += one.choices == ["Next round"]
        assert sum("In secret" in line for line in one.told) == rounds
        revealed = int(found[1]) if (found := re.match(r"Card (\d) is a miss", one.question)) else 0
        assert sum("guide's" in card.note for card in one.cards) == (5 if one.choices == ["Next round"] else revealed)

    assert "Use the red cap" in prompts[1].choices
    assert "You hold the red cap, with 2 uses" in prompts[0].board

    played(study, visitor)
    log = read_log(visitor.log, tiles_by_name(homemade))
    assert len(log.rounds) == rounds + 1
    assert list(log.won.values()) == [end.question.startswith("Won")]
    assert not log.simulated
    # The engine's own count of cards is independent of the log's count of tokens.
    held = [sum(map(int, re.findall(r"\d+", line.partition(".")[0]))) for line in end.told if "Cards held" in line]
    gained = [now - before for before, now in zip([3, *held], held, strict=False)]
    assert [one.matched for one in log.rounds][:-1] == gained[:-1]
    assert log.rounds[-1].matched >= gained[-1]
    assert ",'=Ann," in visitor.log.read_text()


@pytest.mark.parametrize(("game", "key"), [("greenville", "deck"), ("meadow", "deck"), ("ark-nova", "animals")])
def test_a_preview_has_the_files_cards(folder, game, key):
    text = boardlab.new("mine", game, deck=True).read_text()
    reading = preview_cards({"game": game}, key, "mine.csv")
    assert len(reading.rows) > 80
    assert all(row[0] in text for row in reading.rows[:80])
    assert reading.notes[0] == f"The file has {len(reading.rows)} cards."
