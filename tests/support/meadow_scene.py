"""One game of Meadow that a test arranges and steps by hand, with cards named after what they do."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from boardlab.sim.meadow import pieces
from boardlab.sim.meadow.card_file import load_deck
from boardlab.sim.meadow.games import Games
from boardlab.sim.meadow.pieces import BENCH, CAMPFIRE, DECISIONS, DECKS, NO_CARD, PASS
from boardlab.sim.meadow.scoring import outcomes
from boardlab.sim.meadow.settings import MeadowSettings, resolve
from boardlab.sim.meadow.views import View

ROW = np.zeros(1, np.int64)
GOALS = ["grub", "beetle", "bird", "tree", "house", "frog", "paw", "berries", "fence", "flower", "fungus"]
CARDS = """name,type,deck,points,needs,ground,gives,envelope,copies
start a,start,,,,grass,grub,,
start b,start,,,,litterfall,beetle,,
grass grub,ground,E,0,,grass,grub,,
grass beetle,ground,E,0,,grass,beetle,,
sand beetle,ground,E,0,,sands,beetle,,
sand grub,ground,E,0,,sands,grub,,
rock house,ground,E,0,,rocks,house,,
sand tree,ground,E,0,,sands,tree,,
sand frog,ground,E,0,,sands,frog,,
sand bird,ground,E,0,,sands,bird,,
sand rest,ground,E,0,,sands,flower + fence + fungus + paw,,
double,ground,E,0,,grass + wetlands,,T,
on grub,observation,S,1,grub,,bird,,
on grass,observation,S,1,grass,,flower,,
hoopoe,observation,S,2,grub + beetle,,bird,,
peacock,observation,S,2,grub + grass,,butterfly,,
rowan,observation,S,2,sands,,tree + berries,,
two beetles,observation,N,3,2 beetles,,bird,,
three needs,observation,N,4,grub + bird + frog,,wolf,,
woodpile,observation,W,2,tree + next to house,,fence,,
by house,observation,W,1,next to house,,paw,,
grub by house,observation,W,2,grub + next to house,,paw,,
bird or frog,observation,S,1,bird / frog,,paw,,
bird and either,observation,N,3,bird + bird / frog,,wolf,,
grub and either,observation,N,3,grub + bird / frog,,wolf,,
frog or by house,observation,W,1,frog / next to house,,paw,,
deer,observation,S,2,grass,,ungulate,U,
view,landscape,W,2,road,,,,
wood,landscape,W,3,road + tree + grub,,,,
coin,discovery,W,1,landscape,,,,
feather,discovery,W,2,landscape + bird,,,,
""" + "".join(f"{deck} filler,observation,{deck},1,wolf,,wolf,,40\n" for deck in DECKS)
CARDS += "".join(f"{symbol},goal,,,,,,,\n" for symbol in GOALS) + "ungulate,goal,,,,,,U,\n"


@cache
def deck_from(text=CARDS):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cards.csv").write_text(text)
        return load_deck(f"{folder}/cards.csv")


def rules_with(deck=None, **settings):
    return resolve(MeadowSettings(**settings), deck or deck_from())


def left(row):
    return row - 1


def below(column):
    return 3 + column


def right(row):
    return 12 - row


class Scene:
    """Seats count from 0. Rows, columns and tokens count from 1, as in the rules."""

    def __init__(self, players=2, *, game=0, started=True, pause=False, cards=CARDS, **settings):
        self.rules = rules_with(deck_from(cards), players=players, **settings)
        self.deck = self.rules.deck
        self.games = Games.new(self.rules, np.array([game]), 1, pause)
        self.state = self.games.states[0]
        self.table = self.state["table"]
        while started and self.asked != "place":
            self.answer(0)

    def number(self, name):
        return NO_CARD if name is None else self.deck.numbers[name]

    def names(self, cards):
        return [None if card == NO_CARD else self.deck.cards[card].name for card in cards]

    @property
    def asked(self):
        return (*DECISIONS, "rover draft", "rover", "round end", "over")[self.state["question"]["decision"]]

    @property
    def seat(self):
        return int(self.state["question"]["seat"])

    @property
    def legal(self):
        return np.flatnonzero(self.state["question"]["legal"]).tolist()

    @property
    def market(self):
        return np.array(self.names(self.table["market"])).reshape(4, 4)

    def view(self, seat=None):
        return View(self.games, ROW, self.seat if seat is None else seat)

    def tableau(self, seat=0):
        return self.table["areas"][seat]["tableau"]

    def hand(self, seat=0):
        return self.names(self.state["hands"][seat]["cards"][: self.state["hands"][seat]["size"]])

    def pile(self, name):
        deck = DECKS.index(name)
        return self.names(np.roll(self.state["piles"][deck], -self.state["tops"][deck])[: self.table["piles"][deck]])

    def columns(self, seat=0):
        shown = self.view(seat).columns[0, seat]
        return [{self.deck.symbols[at] for at in np.flatnonzero(column)} for column in shown if column.any()]

    def outcome(self, seat=0):
        return outcomes(self.games).seats[seat]

    def arrange(self, meadow=None, hand=None, ring=None, seat=0, **tableau):
        """`meadow` names grounds, from the left."""
        own = self.tableau(seat)
        if meadow is not None:
            cards = [self.deck.cards[self.number(name)] for name in meadow]
            own["columns"], own["ground"][:], own["top"][:] = len(cards), 0, 0
            own["ground"][: len(cards)] = [sum(1 << one for one in card.ground) for card in cards]
            own["top"][: len(cards)] = [sum(1 << one for one in card.gives) for card in cards]
            shown = [one for card in cards for one in (*card.ground, *card.gives)]
            own["seen"][:] = [sum(1 << one for one in {*shown} if shown.count(one) > level) for level in range(6)]
        if hand is not None:
            held, numbers = self.state["hands"][seat], list(map(self.number, hand))
            held["size"], held["cards"][:], held["cards"][: len(hand)] = len(hand), NO_CARD, numbers
            self.table["areas"][seat]["backs"][:] = np.bincount([self.deck.cards[one].deck for one in numbers], None, 4)
        if ring is not None:
            goals = [self.deck.symbols.index(name) for name in ring]
            self.table["goals"][: len(ring)] = goals
            self.table["pairs"][: len(ring)] = [1 << a | 1 << b for a, b in zip(goals, np.roll(goals, -1), strict=True)]
        for name, value in tableau.items():
            own[name] = value
        return self.refreshed()

    def refreshed(self):
        self.games.act(ROW, np.zeros(1, np.int32), answered=False)
        return self

    def answer(self, option):
        assert option in self.legal or (option == -1 and not self.legal), (self.asked, option, self.legal)
        self.games.act(ROW, np.array([option], np.int32))
        return self

    def place(self, spot, number, wild=False):
        assert self.asked == "place"
        return self.answer(8 * spot + 4 * wild + number - 1)

    def can_place(self, spot, number, wild=False):
        return 8 * spot + 4 * wild + number - 1 in self.legal

    def campfire(self, number, wild=False):
        return self.place(CAMPFIRE, number, wild)

    def bench(self):
        return self.answer(next(option for option in self.legal if pieces.SPOT[option] == BENCH))

    def pick(self, name, decision="play"):
        assert self.asked == decision
        return self.answer(1 + self.hand(self.seat).index(name))

    @property
    def playable(self):
        hand = self.hand(self.seat)
        return [hand[option - 1] for option in self.legal if option != PASS and self.asked == "play"]

    def finish_turn(self):
        """It plays and claims nothing more."""
        while self.asked not in ("place", "over"):
            self.answer(self.legal[0] if self.legal else -1)
        return self

    def idle(self, turns=1):
        for _ in range(turns):
            self.bench().finish_turn()
        return self

    def own_turn(self):
        """Until seat 0 is to place."""
        while self.seat:
            self.idle()
        return self

    def idle_until(self, round):
        while self.table["round"] < round and self.asked != "over":
            self.idle()
        return self
