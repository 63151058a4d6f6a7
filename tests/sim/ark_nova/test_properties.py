"""What holds in every game, whatever is played."""

from collections import Counter
from itertools import count
from random import Random

import pytest
from ark_scene import REAL
from hypothesis import given
from hypothesis import strategies as st

from boardlab.sim.ark_nova import tracks
from boardlab.sim.ark_nova.animal_file import load_animals
from boardlab.sim.ark_nova.effects import EFFECTS
from boardlab.sim.ark_nova.grid import sites_of
from boardlab.sim.ark_nova.maps import MAPS
from boardlab.sim.ark_nova.play import Play
from boardlab.sim.ark_nova.projects import RIVALRIES
from boardlab.sim.ark_nova.settings import ArkNovaSettings, resolve
from boardlab.sim.ark_nova.terms import ACTIONS, CAPACITY

LISTS = [
    pytest.param(None, id="stand-in"),
    pytest.param(
        str(REAL), id="real", marks=pytest.mark.skipif(not REAL.exists(), reason="the real list is not at hand")
    ),
]
STAND_IN = load_animals()


def check(game):
    rules, zoos = game.rules, game.zoos
    cards = [*game.deck, *game.discards, *filter(None, game.display), *game.revealed, *game.unused_projects]
    cards += [one.card for one in game.base_projects + game.played_projects]
    cards += [card for zoo in zoos for card in (*zoo.animals, *zoo.sponsors, *game.hands[zoo.seat])]
    assert sorted(cards + [card for pouch in game.pouches for card, _ in pouch]) == sorted(rules.icons)
    finals = [card for card in rules.finals if game.players > 1 or card not in RIVALRIES]
    assert sorted([*game.final_deck, *(card for held in game.finals for card in held)]) == finals
    assert game.marks.keys() <= {*game.display}
    for zoo in zoos:
        assert min(zoo.money, zoo.appeal) >= 0
        assert 0 <= zoo.tokens <= 5
        assert sorted(zoo.slots) == [*ACTIONS]
        assert sum(zoo.at_work.values()) <= zoo.workers + 1 <= 5
        assert sum(one.spaces.bit_count() for one in zoo.buildings) == zoo.covered.bit_count()
        assert all(
            (one.spaces, one.halo) in sites_of(one.kind) and 0 <= one.used <= CAPACITY.get(one.kind, 1)
            for one in zoo.buildings[-2:]
        )


def check_icons(game):
    for zoo in game.zoos:
        icons = Counter(icon for card in zoo.animals + zoo.sponsors for icon in game.rules.icons[card])
        icons.update([*zoo.partners, *("water" for one in zoo.buildings if "aquarium" in one.kind)])
        icons.update(
            icon for one in zoo.universities for icon in tracks.PLAIN_UNIVERSITIES.get(one, [(one, "research")])[0]
        )
        assert icons == Counter(zoo.icons)


def eager(moves, luck):
    """Random play that seldom passes or declines, and so reaches the late game."""
    keen = [move for move in moves if move[0] not in ("pass", "done", "break") and move[::2] != ("act", 5)]
    return luck.choice(keen if keen and luck.random() < 0.85 else moves)


def play(number, animals, fired, every=20):
    luck = Random(number)
    settings = {"players": 1 + number % 4, "map": [*MAPS, "dealt", "draft"][number // 4 % 12], "max_turns": 70}
    settings |= {"expansion": luck.random() < 0.8, "interactive": luck.random() < 0.8}
    game = Play(resolve(ArkNovaSettings(**settings), animals))
    game.watch = lambda _, pending, __: fired.update(pending[:1])
    game.start(luck)
    known = vocabulary(game)
    for step in count():
        if not step % every or game.ended or game.stopped:
            check(game)
        if game.ended or game.stopped:
            return game
        moves = game.actions()
        assert len({*moves}) == len(moves) > 1
        assert known.issuperset(moves)
        assert game.zoos[game.seat].money >= 0
        if game.stack[-1][1][0][0] == "choose-action" and not step % 5:
            check_icons(game)
        move = luck.choice(moves) if number % 5 == 0 else eager(moves, luck)
        fired.update({move[0]}.intersection(VERBS))
        game.play(move, luck)


VERBS = (
    "card-alone",
    "card-by-tile",
    "hire",
    "swap",
    "flock",
    "extra-building",
    "repeat",
    "rebate",
    "market",
    "exchange",
    "sell",
)
_KNOWN = {}


def vocabulary(game):
    key = game.rules.animal_list.digest, game.rules.expansion, game.players
    if key not in _KNOWN:
        _KNOWN[key] = frozenset(game.all_actions())
    return _KNOWN[key]


@pytest.mark.parametrize("games", [48, pytest.param(5_000, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("file", LISTS)
def test_random_games_keep_every_card_and_never_lack_a_move(file, games):
    animals, fired, sponsors, ended = load_animals(file), Counter(), set(), 0
    for number in range(games):
        game = play(number, animals, fired)
        sponsors.update(card for zoo in game.zoos for card in zoo.sponsors)
        ended += game.ended
    silent = {*EFFECTS, *VERBS} - fired.keys() - {"last-call"}  # which has no moves of its own
    print(f"{ended} of {games} ended; {len(sponsors)} sponsors; the rarest effects: {fired.most_common()[-5:]}")
    assert (silent, len(sponsors)) == (set(), 80) if games > 100 else len(silent) < 20


def position(seed, players, steps):
    game, luck = Play(resolve(ArkNovaSettings(players=players), STAND_IN)), Random(seed)
    game.start(luck)
    for _ in range(steps):
        if not game.ended:
            game.play(eager(game.actions(), luck), luck)
    return game


POSITIONS = st.builds(position, st.integers(0, 999), st.integers(2, 4), st.sampled_from([0, 3, 7, 20, 60, 250]))


@given(POSITIONS)
def test_a_copy_plays_on_like_the_original_and_leaves_it_alone(game):
    before, twin, other = repr(vars(game)), game.copy(), game.copy()
    for one in (twin, other):
        luck = Random(1)
        for _ in range(60):
            one.play(eager(one.actions(), luck), luck)
    assert (repr(vars(game)), vars(twin)) == (before, vars(other))


@given(POSITIONS)
def test_a_new_deal_changes_nothing_that_the_seat_sees_and_owes_nothing_to_the_true_one(game):
    one, other = game.copy(), game.copy()
    other.redeal(game.seat, Random(2))
    assert (other.observe(game.seat), other.actions()) == (game.observe(game.seat), game.actions())
    assert other.deck != game.deck
    check(other)
    for twin in (one, other):
        twin.redeal(game.seat, Random(3))
    assert vars(one) == vars(other)
