"""The shared machinery against brute force over all placements."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playing import Chaotic, play, wins
from scipy.optimize import linear_sum_assignment

from boardlab.agents import greenville as gv
from boardlab.sim.rng import Rng


def rng_for(games):
    return Rng(7, np.arange(games))


@given(st.integers(2, 8), st.integers(0, 8), st.sampled_from([1e-20, 1, 1e20]), st.integers(0, 99))
def test_best_placement_agrees_with_scipy(players, decoys, scale, seed):
    scores = scale * np.random.default_rng(seed).normal(size=(70, players, min(players + decoys, 10)))
    expected = [linear_sum_assignment(one, maximize=True)[1] for one in scores]
    assert (gv.best_placement(scores, rng_for(70)) == expected).all()


def test_infinite_scores_are_certainties():
    scores = np.array([[[np.inf, 5, 0], [9, -np.inf, 1]]])
    assert gv.best_placement(scores, rng_for(1)).tolist() == [[0, 2]]


@pytest.mark.parametrize("sure", [1e6, 1e9, np.inf])
def test_conflicting_certainties_leave_the_other_scores_in_force(sure):
    scores = np.zeros((200, 4, 5))
    scores[:, :2, 0], scores[:, 2, 3], scores[:, 3, 1] = sure, 0.1, 20
    placement = gv.best_placement(scores, rng_for(200))
    assert (placement[:, :2].min(axis=1) == 0).all()
    assert (placement[:, 2:] == [3, 1]).all()


@pytest.mark.parametrize(("scores", "ties"), [(np.zeros((3, 4)), 24), (np.array([[1, 0, 0], [1, 0, 0]]), 4)])
def test_ties_go_by_neither_seat_nor_position(scores, ties):
    counts = Counter(map(tuple, gv.best_placement(np.tile(scores, (24_000, 1, 1)), rng_for(24_000)).tolist()))
    assert len(counts) == ties
    # 5 standard errors: chance fails this less than once in 50,000.
    assert max(abs(count - 24_000 / ties) for count in counts.values()) < 5 * (24_000 / ties) ** 0.5


def on_cards(placement, size):
    return [list(placement).index(card) if card in placement else gv.ECTOPLASM for card in range(size)]


def agreeing(view, row):
    answers, size = view.answers, view.table_size
    for placement in permutations(range(size), view.players):
        tokens = on_cards(placement, size)
        if answers.duck_card[row] != gv.HIDDEN and tokens[answers.duck_card[row]] != answers.duck_character[row]:
            continue
        card, token, swap = answers.cube_card[row], answers.cube_token[row], answers.cube_swap[row]
        if card != gv.HIDDEN and (tokens[card] != token or (swap != card and tokens[swap] == token)):
            continue
        counted = on_cards(answers.simon_placement[row], size)
        if answers.simon_count[row] in (gv.HIDDEN, sum(np.equal(tokens, counted))):
            yield placement


class Audited(gv.Guesser):
    """Has random beliefs, and checks each revision against the list of all placements."""

    peeks = True

    def __init__(self):
        self.seen = Counter()

    def guess(self, view, rng):
        return 1.5 * rng.normal((view.players, view.table_size))

    def revise(self, view, rng):
        revised, believed, seats = super().revise(view, rng), gv.chances(view), np.arange(view.players)
        for row in range(len(view)):
            candidates = list(agreeing(view, row))
            assert tuple(view.secret[row]) in candidates
            weights = np.exp([view.scores[row, seats, one].sum(dtype=float) for one in candidates])
            chances = np.zeros((view.players, view.table_size))
            for one, weight in zip(candidates, weights / weights.sum(), strict=True):
                chances[seats, one] += weight
            assert believed[row] == pytest.approx(chances, abs=2e-3)

            best, lying, new = candidates[weights.argmax()], tuple(view.placement[row]), tuple(revised[row])
            gain = ((chances[seats, best] - chances[seats, lying]) / view.lives[row] ** 2).sum()
            if view.answers.simon_count[row] == gv.HIDDEN or gain > 2e-3:
                assert new == best
            elif new != best:
                assert new == lying
                self.seen["stayed after the simon"] += 1
            self.seen["moved"] += new != lying
        return revised


@pytest.mark.parametrize(("players", "decoys"), [(4, 1), (3, 2), (2, 3), (4, 0)])
def test_the_team_takes_the_best_placement_that_agrees_with_the_answers(players, decoys):
    guesser = Audited()
    play(80, None, guesser, Chaotic(), players=players, decoys=decoys, starting_objects=("duck", "cube", "simon"))
    assert min(guesser.seen["moved"], guesser.seen["stayed after the simon"]) > 0


class AskSimon(gv.Tactics):
    def use_object(self, view, rng):
        return gv.Use(gv.SIMON)


def test_the_simon_on_a_table_of_ten():
    class Checked(gv.OracleGuesser):
        def revise(self, view, rng):
            chances, count = gv.chances(view), view.answers.simon_count
            characters = np.take_along_axis(chances, view.placement[..., None], 2).sum(axis=(1, 2))
            uncovered = (view.placement[..., None] != np.arange(10)).all(axis=1)
            assert characters + ((1 - chances.sum(axis=1)) * uncovered).sum(axis=1) == pytest.approx(count, abs=1e-3)
            return super().revise(view, rng)

    games = play(100, None, Checked(0.3), AskSimon(), players=8, decoys=2, starting_objects="simon", objects="none")
    assert games.counts["simon_used"].all()


@pytest.mark.slow
def test_moving_only_where_it_helps_beats_always_moving_after_the_simon():
    class Restless(gv.OracleGuesser):
        def revise(self, view, rng):
            revised = np.array(super().revise(view, rng))
            for row in range(len(view)):
                if tuple(revised[row]) not in (candidates := list(agreeing(view, row))):
                    revised[row] = candidates[view.game[row] % len(candidates)]
                    moves.append(row)
            return revised

    moves, rules = [], {"players": 3, "decoys": 1, "starting_objects": "simon", "objects": "none"}
    calm, restless = (play(3_000, None, kind(0), AskSimon(), **rules) for kind in (gv.OracleGuesser, Restless))
    assert moves
    assert calm.counts["matched"].sum() > restless.counts["matched"].sum()


@pytest.mark.parametrize("tile", ["duck", "cube", "simon"])
@pytest.mark.parametrize("answer", ["scores", "placement"])
def test_a_short_guesser_gains_from_each_question(tile, answer):
    class Short(gv.Guesser):
        def guess(self, view, rng):
            return view.fit if answer == "scores" else gv.best_placement(view.fit, rng)

    without, holding = (
        wins(20_000, gv.SimilarityAssigner(1.0), Short(), objects="none", starting_objects=held)
        for held in ("none", tile)
    )
    gain = holding.astype(int) - without
    assert gain.mean() > 4 * gain.std() / len(gain) ** 0.5


@pytest.mark.parametrize(("players", "decoys"), [(4, 1), (3, 2), (2, 3)])
def test_the_team_reasons_with_all_the_answers_of_a_round(players, decoys):
    """What is still possible is kept here as a list of placements, which each answer thins out."""
    possible, checked = {}, Counter()

    class Listening(Audited):
        def revise(self, view, rng):
            revised, believed, seats = gv.Guesser.revise(self, view, rng), gv.chances(view), np.arange(players)
            for row, game in enumerate(view.game):
                before = possible.get((game, view.round)) or permutations(range(view.table_size), players)
                ectoplasm = set(np.flatnonzero(view.shown[row] == gv.ECTOPLASM))
                now = sorted({one for one in before if not ectoplasm & {*one}} & {*agreeing(view, row)})
                possible[game, view.round] = now
                assert tuple(view.secret[row]) in now
                weights = np.exp([view.scores[row, seats, one].sum(dtype=float) for one in now])
                chances = np.zeros((players, view.table_size))
                for one, weight in zip(now, weights / weights.sum(), strict=True):
                    chances[seats, one] += weight
                assert believed[row] == pytest.approx(chances, abs=2e-3)
                if view.answers.simon_count[row] == gv.HIDDEN:
                    assert tuple(revised[row]) == now[weights.argmax()]
                checked["two counts"] += view.earlier_simon[0][row] != gv.HIDDEN
                checked["two ectoplasms"] += len(ectoplasm) == min(decoys, 2)
            return revised

    homemade = {effect.upper() + "S": {"effect": effect, "uses": 2} for effect in ("duck", "cube", "simon", "decoy")}
    rules = {"players": players, "decoys": decoys, "homemade": homemade, "objects": "none"}
    play(150, None, Listening(), Chaotic(), starting_objects=tuple(homemade), **rules)
    assert min(checked.values()) > 0
