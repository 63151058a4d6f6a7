"""What holds under all settings."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playing import Chaotic, any_settings, first_view, homemade_settings, lineup, play, rules_of
from referee import referee

from boardlab.agents import greenville as gv
from boardlab.sim.batch.view import seen
from boardlab.sim.greenville import engine
from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.moves import Seats
from boardlab.sim.greenville.state import Games

HONEST_GUESSERS = [
    gv.SimilarityGuesser(0.4),
    gv.SimilarityGuesser(0.0, team="vote"),
    gv.SimilarityGuesser(0.3, taste=0.5, team="leader", choice="greedy"),
    gv.RandomGuesser(),
]
ASSIGNERS = st.sampled_from([gv.SimilarityAssigner(0.3, taste=0.2), gv.OracleAssigner(0.8), gv.RandomAssigner()])
GUESSERS = st.sampled_from([gv.OracleGuesser(0.6), *HONEST_GUESSERS])
TACTICS = st.sampled_from([Chaotic(), gv.Careful(), gv.Eager(), gv.Safe()])


@settings(max_examples=200)
@given(any_settings() | homemade_settings(), ASSIGNERS, GUESSERS, TACTICS, st.integers(0, 2**63 - 1))
def test_games_alone_and_in_a_block_follow_the_rules_and_conserve_the_cards(rules, assigner, guesser, tactics, seed):
    block = play(300, assigner, guesser, tactics, seed, **rules)
    for game in (0, 299):
        events = []
        play([game], assigner, guesser, tactics, seed, events.append, **rules)
        counts = {name: count[game] for name, count in block.counts.items() if count[game]}
        assert referee(rules, events) == (block.won[game], block.rounds[game], counts)


class Witness:
    """Notes everything that an agent could read from its views, and its moves."""

    peeks = False

    def __init__(self, agent, notes):
        self.agent, self.notes = agent, notes

    def __getattr__(self, method):
        def call(view, rng):
            names = [name for name in dir(view) if isinstance(getattr(type(view), name, None), seen)]
            if method == "place":
                names.remove("placement")
            read = {name: getattr(view, name) for name in names if name != "secret"}
            move = getattr(self.agent, method)(view, rng)
            self.notes.append((method, view.round, getattr(view, "position", None), as_lists([read, move])))
            return move

        return call


def as_lists(value):
    if dataclasses.is_dataclass(value):
        return as_lists(vars(value))
    if isinstance(value, dict):
        return {name: as_lists(part) for name, part in value.items()}
    return [as_lists(part) for part in value] if isinstance(value, tuple | list) else np.asarray(value).tolist()


class Swapper(gv.RandomAssigner):
    """In one round, swaps its tokens on the table's last two cards."""

    def __init__(self, round):
        self.round = round

    def assign(self, view, rng):
        placement, last = super().assign(view, rng), view.table_size - 1
        return np.where((placement >= last - 1) & (view.round == self.round), 2 * last - 1 - placement, placement)


def witnessed(rules, guesser, tactics, seed, changed_in):
    notes, games = [], Games(rules, np.arange(1), seed)
    if changed_in:
        dealt = rules.players + changed_in * rules.table_size
        games.pile = np.concatenate([games.pile[:dealt], games.pile[dealt:][::-1]])
    agents = [Witness(agent, notes) for agent in (guesser, tactics)]
    engine.play(games, Seats(lineup(Swapper(changed_in), *agents), seed), Chronicle())
    return notes


@settings(max_examples=80)
@given(
    any_settings() | homemade_settings(),
    st.sampled_from(HONEST_GUESSERS),
    TACTICS,
    st.integers(0, 10**6),
    st.integers(1, 3),
)
def test_changing_what_is_hidden_changes_no_honest_view_or_move(rules, guesser, tactics, seed, round):
    rules = rules_of(**rules)

    def until_it_shows(notes):
        """That is at the guide's first answer, or when the first of the two cards is revealed."""
        for note in notes:
            method, now, position, _ = note
            if now > round or (now == round and (method == "revise" or (position or 0) >= rules.table_size - 2)):
                return
            yield note

    plain, changed = (list(until_it_shows(witnessed(rules, guesser, tactics, seed, when))) for when in (0, round))
    assert plain == changed


def test_the_change_of_hidden_state_does_show_in_the_end():
    plain, changed = (witnessed(rules_of(), gv.RandomGuesser(), gv.Safe(), 1, when) for when in (0, 1))
    assert plain[0] == changed[0]
    assert plain != changed


def test_the_guide_does_not_see_the_pile():
    def first_note(reverse):
        notes, games = [], Games(rules_of(), np.arange(20), 1)
        games.pile = np.concatenate([games.pile[:9], games.pile[9:][:: -1 if reverse else 1]])
        engine.play(games, Seats(lineup(Witness(gv.SimilarityAssigner(), notes)), 1), Chronicle())
        return notes[:2]

    plain, changed = first_note(False), first_note(True)
    assert plain[0] == changed[0]
    assert plain[1] != changed[1]


@pytest.mark.parametrize("intent", [0.0, 0.25, 1.0])
def test_fit_is_the_standardised_cosine_of_story_and_card(intent):
    names = ("fit", "story", "intent", "table", "story_features")
    fit, story, other, table, told = first_view(200, lambda view, _: [getattr(view, n) for n in names], intent=intent)
    features = rules_of().deck.features.astype(float)
    mixed = (1 - intent) * features[story] + intent * features[other]
    mixed /= np.linalg.norm(mixed, axis=2, keepdims=True)
    pairs = (features @ features.T)[~np.eye(84, dtype=bool)]
    cosine = np.einsum("gpf,gcf->gpc", mixed, features[table])
    assert fit == pytest.approx((cosine - pairs.mean()) / pairs.std(), abs=1e-4)
    assert told == pytest.approx(mixed, abs=1e-5)


def test_intent_comes_from_the_whole_deck_anew_each_round():
    rounds = []

    class Listener(gv.RandomAssigner):
        def assign(self, view, rng):
            rounds.append(view.intent)
            return super().assign(view, rng)

    play(2_000, Listener(), gv.OracleGuesser(1))
    assert set(rounds[0].ravel()) == set(range(84))
    assert (rounds[0] == rounds[1]).mean() < 0.03


def test_one_agents_draws_shift_no_other_luck():
    class Wasteful(gv.Safe):
        def choose_path(self, view, rng):
            rng.normal(17)
            return super().choose_path(view, rng)

    plain, wasteful = (play(2_000, tactics=tactics) for tactics in (gv.Safe(), Wasteful()))
    assert (plain.counts["matched"] == wasteful.counts["matched"]).all()


def test_the_guesser_is_asked_once_a_round_whatever_tiles_are_used():
    asked = []

    class Counted(gv.OracleGuesser):
        def guess(self, view, rng):
            asked.extend((game, view.round) for game in view.game)
            return super().guess(view, rng)

    games = play(300, guesser=Counted(), tactics=gv.Eager(), starting_objects="all")
    assert len(asked) == len(set(asked)) == games.rounds.sum()
