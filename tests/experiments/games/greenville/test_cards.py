from collections import Counter

import numpy as np
import pandas as pd
import pytest
from known import assert_mostly

import boardlab
from boardlab.sim.greenville.deck import STAND_IN

GAME = {"game": "greenville"}


def test_the_counts_are_those_of_the_replays():
    options, counts, confused = {"set": {"players": 3}, "games": 25, "seed": 4}, Counter(), Counter()
    names = pd.read_csv(STAND_IN).name
    for index in range(25):
        events = boardlab.replay(GAME, index=index, **options).events
        for number in range(1, events[-1].round + 1):
            table = [event.facts["card"] for event in events if event.round == number and event.kind == "card"]
            secret, guess, *_ = (e.facts["placement"] for e in events if e.round == number and "placement" in e.facts)
            counts.update((names[card], "laid_out") for card in table)
            counts.update((names[table[place]], "assigned") for place in secret)
            pairs = [(names[table[a]], names[table[b]]) for a, b in zip(secret, guess, strict=True)]
            counts.update((meant, "matched") for meant, taken in pairs if meant == taken)
            confused.update({frozenset(pair) for pair in pairs})
    table = boardlab.cards(GAME, jobs=2, block_size=7, **options).set_index("card")
    assert Counter(table[["laid_out", "assigned", "matched"]].stack().to_dict()) == counts
    assert np.allclose((table.assigned_rate + table.decoy_rate).dropna(), 1)
    for row in boardlab.cards(GAME, show="pairs", jobs=1, **options).itertuples():
        assert row.confused == confused[frozenset((row.card, row.other))]


def test_planted_near_twins_rank_first_and_names_stay_text(command, folder):
    features = np.random.default_rng(1).normal(size=(84, 12))
    features[50] = features[7] + np.random.default_rng(2).normal(0, 0.1, 12)
    names = [{7: "=1+1", 50: "<b>$x$"}.get(card, f"c{card}") for card in range(84)]
    pd.DataFrame(features, pd.Index(names, name="name")).add_prefix("f").to_csv("cards.csv")
    assert command("cards", "--set=deck=cards.csv", "--out=run", "--jobs=1")[0] == 0
    best = pd.read_csv("run/pairs.csv").iloc[0]
    assert (best.card, best.other, best.stands_out) == ("'=1+1", "<b>$x$", True)
    assert (
        "confuses most when they meet: &#34;=1+1&#34; with &#34;&lt;b&gt;$x$&#34;" in boardlab.report("run").read_text()
    )


@pytest.mark.slow
def test_intervals_cover_and_nothing_is_flagged_where_all_cards_are_alike():
    """Under this much noise both sides lay their tokens at random."""
    blind = {"assigner": "random", "guesser.noise": 1000, "variant": "hard"}
    hits = []
    for seed in range(100):
        table = boardlab.cards(GAME, set=blind, games=1_000, seed=seed, jobs=1)
        row = table.set_index("card").loc["Mixtape"]
        hits.append(
            [row.match_low <= 0.2 <= row.match_high, row.decoy_low <= 0.2 <= row.decoy_high, not table.flag.any()]
        )
    assert_mostly(hits)


def test_a_guesser_that_ignores_the_cards_is_refused():
    with pytest.raises(boardlab.BadInput, match="does not look at the cards"):
        boardlab.cards(set={"guesser": "noisy-oracle"})


def test_few_games_condemn_no_card(folder):
    boardlab.cards(games=3, jobs=1, out="run")
    page = boardlab.report("run").read_text()
    assert "None of the 84 cards stands out" in page
    assert "Redraw one" not in page
