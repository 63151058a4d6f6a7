"""Meadow's placement rules once more, written plainly from the rules and sharing nothing with the engine.

The referee follows a game by its moves alone, and keeps each meadow as a list of columns, each a list of cards.
"""

from itertools import product

import numpy as np

from boardlab.agents.meadow import GROUND, LANDSCAPE, NO_CARD, OBSERVATION, PASS, Player


def icons(meadow):
    return [(at, symbol) for at, column in enumerate(meadow) for symbol in (*column[0].ground, *column[-1].gives)]


def servings(meadow, card):
    """Each way to serve as many requirements as can be, with a different icon each: (column, arrows), or None."""
    choices = [
        [None, *((icon, side.beside) for icon in icons(meadow) for side in need if side.symbol == icon[1])]
        for need in card.needs
    ]
    found = [[one for one in way if one] for way in product(*choices)]
    found = [way for way in found if len({icon for icon, _ in way}) == len(way)]
    most = max(map(len, found))
    return [way for way in found if len(way) == most]


def missing(meadow, card):
    return len(card.needs) - len(servings(meadow, card)[0])


def columns(meadow, card, ungulate):
    allowed = {
        place
        for way in servings(meadow, card)
        for (at, _), arrows in way
        for place in ((at - 1, at + 1) if arrows else (at,))
    }
    return [at for at, column in enumerate(meadow) if at in allowed and ungulate not in column[-1].gives]


class Area:
    def __init__(self):
        self.meadow, self.landscapes, self.discoveries, self.owed = [], 0, 0, 0


class Referee(Player):
    """Checks each mask that has to do with cards, and lets `player` move. It needs all seats' decisions."""

    def __init__(self, deck, player):
        self.deck, self.player, self.areas, self.checked = deck, player, {}, set()

    def choose(self, view, rng):
        options = np.asarray(self.player.choose(view, rng))
        for row, option in enumerate(options):
            area = self.areas.setdefault((view.game[row], view.seat), Area())
            getattr(self, f"follow_{view.decision}", lambda *_: None)(view, row, area, option)
        return options

    def can_play(self, area, card, others, roads):
        if card.kind == GROUND:
            return len(area.meadow) < 10
        if card.kind == OBSERVATION:
            has_place = bool(columns(area.meadow, card, self.deck.ungulate))
        else:
            has_place = roads > 0 if card.kind == LANDSCAPE else area.landscapes > area.discoveries
        return has_place and 2 * missing(area.meadow, card) <= others

    def follow_side(self, view, row, area, option):
        area.meadow = [[self.deck.cards[option - 2]]]

    def follow_play(self, view, row, area, option):
        hand = [self.deck.cards[card] for card in view.hand[row] if card != NO_CARD]
        expected = [self.can_play(area, card, len(hand) - 1, view.roads[row, view.seat]) for card in hand]
        assert view.legal[row].tolist() == [True, *expected, *[False] * (view.hand.shape[1] - len(hand))]
        assert area.owed == 0
        if option != PASS:
            card = hand[option - 1]
            area.owed = 2 * missing(area.meadow, card)
            area.landscapes += card.kind == LANDSCAPE
            area.discoveries += card.kind > LANDSCAPE
            self.checked.add((card.name, area.owed))

    def follow_discard(self, view, row, area, option):
        area.owed -= 1

    def follow_column(self, view, row, area, option):
        card = self.deck.cards[view.card[row]]
        assert np.flatnonzero(view.legal[row]).tolist() == columns(area.meadow, card, self.deck.ungulate)
        assert area.owed == 0
        area.meadow[option].append(card)

    def follow_end(self, view, row, area, option):
        area.meadow.insert(len(area.meadow) * option, [self.deck.cards[view.card[row]]])

    def follow_claim(self, view, row, area, option):
        visible, ring, holders = (
            {symbol for _, symbol in icons(area.meadow)},
            view.goals[row],
            view.claimed[row].tolist(),
        )
        has_token = holders.count(view.seat) < len(view.bonuses)
        pairs = zip(ring, np.roll(ring, -1), holders, strict=True)
        assert view.legal[row].tolist() == [True, *(has_token and {a, b} <= visible and who < 0 for a, b, who in pairs)]
