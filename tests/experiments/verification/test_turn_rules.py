"""The checks of a turn game's own methods, called in this process. `test_verify.py` goes through the command."""

import random
from copy import copy

import pytest
from prototypes import CORRECT, Bluff, Builder, Draft, Goods, Halves, Player, Remainder, Sealed, Traitor, Tricks
from toys import Nim

from boardlab.experiments.study.open_plan import open_plan
from boardlab.experiments.verification.contract import LEGAL, METHODS, NO_LEAK, REPEATS, TOGETHER, UNCHANGED
from boardlab.experiments.verification.turn_rules import check_game, check_redeal


def first_breach(game, games=3, seed=1, redeal=True, **settings):
    match = open_plan({"game": game}, set={"all": "random"} | settings).cells[0].match
    trials = [*((check_game, number) for number in range(games)), *([(check_redeal, 0)] if redeal else [])]
    return next(filter(None, (check(match, range(at, at + 1), seed).breach for check, at in trials)), None)


@pytest.mark.parametrize("game", CORRECT)
def test_correct_games_raise_no_alarm(game):
    assert first_breach(game, 1, redeal=game in (Bluff, Draft, Halves, Traitor)) is None


@pytest.mark.slow
@pytest.mark.parametrize("game", CORRECT)
def test_nor_do_they_in_many_games_with_rotated_seats(game):
    assert first_breach(game, 40, 2, rotate=True) is None


TAKEN = []
LUCK = random.Random()


class InAGlobal(Nim):
    def start(self, rng):
        super().start(rng)
        TAKEN.clear()

    def play(self, action, rng):
        super().play(action, rng)
        TAKEN.append(action)

    def scores(self):
        return [sum(TAKEN[::2]), sum(TAKEN[1::2])]


class InADefault(Nim):
    def start(self, rng):
        super().start(rng)
        self.notes().clear()

    def notes(self, taken=[]):  # noqa: B006
        return taken

    def play(self, action, rng):
        super().play(action, rng)
        self.notes().append(action)

    def scores(self):
        return [len(self.notes()), 4]


class OwnGenerator(Nim):
    def start(self, rng):
        super().start(rng)
        LUCK.seed(rng.random())

    def play(self, action, rng):
        super().play(min(self.left, LUCK.randint(1, 3)), rng)


class Shallow(Halves):
    def copy(self):
        return copy(self)


class Forgetful(Nim):
    """Its copy loses a count that shows only at the end."""

    def start(self, rng):
        super().start(rng)
        self.threes = 0

    def play(self, action, rng):
        super().play(action, rng)
        self.threes += 1

    def scores(self):
        return [self.threes * self.over(), 0]

    def copy(self):
        twin = copy(self)
        twin.threes = 0
        return twin


class Gem:
    pass


RUBY = Gem()


class LateIdentity(Nim):
    """Its copies miscount in the first move, and that shows only at the end."""

    def start(self, rng):
        super().start(rng)
        self.gems, self.rubies = [RUBY], 0

    def play(self, action, rng):
        super().play(action, rng)
        self.rubies += bool(self.gems) and self.gems.pop() is RUBY
        self.last_gem = RUBY

    def scores(self):
        return [self.rubies * self.over(), 0]


class CountsQuestions(Nim):
    _asked = 0

    def heuristic(self, seat):
        self._asked += 1
        return 0

    def scores(self):
        return [self._asked, 0]


class ForgetsThePlayed(Remainder):
    def unseen(self, seat):
        return [card for card in range(20) if card not in self.hands[seat]]


class AlwaysThree(Remainder):
    def redeal(self, seat, rng):
        self.hands[1 - seat] = set(rng.sample(self.unseen(seat), 3))


class LosesACard(Tricks):
    def redeal(self, seat, rng):
        super().redeal(seat, rng)
        self.stock.pop()


class NeverReturns(Goods):
    def redeal(self, seat, rng):
        self.held[1 - seat] = [0, 0, 0]
        self.bag = [4, 4, 4]
        for _ in range(3):
            self.draw(1 - seat, rng)


class CopiesTheUsed(Builder):
    def redeal(self, seat, rng):
        self.zones[1 - seat]["deck"] += self.zones[1 - seat]["used"]
        super().redeal(seat, rng)


class KeepsAHand(Tricks):
    def redeal(self, seat, rng):
        kept, self.people[seat - 1] = self.people[seat - 1], Player()
        super().redeal(seat, rng)
        self.people[seat - 1] = kept


class KeepsTheDice(Bluff):
    def redeal(self, seat, rng):
        pass


class KeepsThePicks(Draft):
    def hidden(self, seat):
        return [self.box, *(hand for at, hand in enumerate(self.hands) if at != seat)]


class RedealsOutside(Remainder):
    def redeal(self, seat, rng):
        super().redeal(seat, random)


class ShowsAll(Tricks):
    def render(self, seat):
        return super().render(None)


class ShowsTheMover(Tricks):
    def render(self, seat):
        return super().render(self.seat)


class Judged(Draft):
    def together(self):
        return [seat for seat in range(3) if seat != self.seat] if len(self.hands[0]) == 3 else range(3)

    def over(self):
        return not all(self.hands)


class FirstComeFirstServed(Sealed):
    _last = 0

    def actions(self):
        late, self._last = self._last > self.seat and self.buyer is None, self.seat
        return super().actions()[:1] if late else super().actions()


def with_method(base, name, method):
    return type(f"Odd_{name}", (base,), {name: method, "__module__": __name__})


class Side:
    def __init__(self, number):
        self.number = number


def sorts_the_hand(self, seat):
    self.people[seat].hand.sort(key=lambda card: card.rank)
    return 0


@pytest.mark.parametrize(
    ("game", "rule", "words"),
    [
        (InAGlobal, UNCHANGED, "share `TAKEN`"),
        (InADefault, UNCHANGED, "share `notes(taken=...)`"),
        (OwnGenerator, UNCHANGED, "share `LUCK`"),
        (Shallow, UNCHANGED, "`self.hands`"),
        (Forgetful, REPEATS, "`copy` does not keep `threes`"),
        (LateIdentity, REPEATS, "the Gem of `RUBY`"),
        (CountsQuestions, UNCHANGED, "when `heuristic` is called"),
        (ForgetsThePlayed, NO_LEAK, "in `hands` + `played` is 2"),
        (AlwaysThree, NO_LEAK, "`hands[0]` holds: 3, where every real game has 2"),
        (LosesACard, NO_LEAK, "is 0, where real games have 1"),
        pytest.param(NeverReturns, NO_LEAK, "appear or vanish", marks=pytest.mark.slow),
        pytest.param(CopiesTheUsed, NO_LEAK, "appear or vanish", marks=pytest.mark.slow),
        (KeepsAHand, NO_LEAK, "`people[3].hand` is hidden from seat 1"),
        (KeepsTheDice, NO_LEAK, "is hidden from seat 2"),
        (KeepsThePicks, NO_LEAK, "`picks["),
        (RedealsOutside, REPEATS, "`redeal` draws from `random`"),
        (ShowsAll, NO_LEAK, "`render` shows seat 1 something"),
        (ShowsTheMover, NO_LEAK, 'in the line "Seat 1:'),
        (Judged, TOGETHER, "names other seats while seat 2 chooses"),
        (FirstComeFirstServed, TOGETHER, "depend on which seats were asked before"),
        (with_method(Sealed, "together", lambda self: 2), TOGETHER, "`together` gave 2"),
        (with_method(Tricks, "team_of", lambda self, seat: [seat]), METHODS, "`team_of` gave [0]"),
        (with_method(Tricks, "team_of", lambda self, seat: Side(0)), METHODS, "another team each time"),
        (with_method(Tricks, "faction_of", lambda self, seat: Side(seat)), METHODS, 'all call "Side"'),
        (with_method(Tricks, "metrics", lambda self: {"won": [1, 2]}), METHODS, 'metric "won"'),
        (with_method(Tricks, "round_number", lambda self: len(self.trick) + 1), METHODS, "falls from 4 to 1"),
        (with_method(Tricks, "heuristic", lambda self, seat: None), METHODS, "`heuristic` gave None"),
        (with_method(Tricks, "heuristic", sorts_the_hand), UNCHANGED, "`heuristic` changes `people`"),
        (with_method(Tricks, "action_name", lambda self, action: None), METHODS, "`action_name` gave None"),
        (with_method(Tricks, "render", lambda self, seat: None), METHODS, "`render` gave None"),
        (with_method(Nim, "all_actions", lambda self: [1, 2]), LEGAL, "lacks the action 3"),
    ],
)
def test_each_kind_of_fault_is_named(game, rule, words):
    breach = first_breach(game, 1)
    assert (breach.rule, breach.of_game) == (rule, True)
    assert words in breach.problem


class NoOnlooker(Tricks):
    def render(self, seat):
        return str(self.people[seat].hand)


def test_a_crash_is_placed_in_the_games_own_line():
    breach, line = first_breach(NoOnlooker), NoOnlooker.render.__code__.co_firstlineno + 1
    assert breach.rule == METHODS
    assert breach.problem.startswith("At the start, the game raised TypeError")
    assert f"`render`, line {line} of test_turn_rules.py" in breach.problem
