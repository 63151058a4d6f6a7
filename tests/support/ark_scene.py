"""One game of Ark Nova that a test arranges and steps by hand, with animals that the test describes."""

import tempfile
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

from boardlab.sim.ark_nova.animal_file import _COLUMNS, AnimalList, load_animals
from boardlab.sim.ark_nova.building import set_buildings
from boardlab.sim.ark_nova.grid import ALL, halo_of, space
from boardlab.sim.ark_nova.play import Play
from boardlab.sim.ark_nova.settings import ArkNovaSettings, resolve
from boardlab.sim.ark_nova.state import Building, Listed
from boardlab.sim.ark_nova.terms import DONE

REAL = Path(__file__).parents[3] / "shared/data/ark-nova-animals.csv"
BLANK = {"set": "base", "cost": 0, "size": 1, "standard_ok": 1, "appeal": 0}
#: Animals that nobody can pay for. They fill the deck, from the top, and then the display.
FILLERS = list(range(2_000, 2_040))
SHOWN = list(range(3_000, 3_006))
TRACKED = ("money", "appeal", "conservation", "reputation", "tokens", "workers")


def at(names):
    """Spaces such as "a1 b2": a column from the left, and a row from the top."""
    return sum(space("abcdefghi".index(name[0]), int(name[1]) - 1) for name in names.split())


@cache
def read_animal(**cells):
    row = dict.fromkeys(_COLUMNS, "") | BLANK | {"id": 999, "name": "animal"} | cells
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "one.csv").write_text(f"{','.join(row)}\n{','.join(map(str, row.values()))}\n")
        return load_animals(f"{folder}/one.csv").animals[0]


@cache
def _filled():
    return AnimalList("", tuple(replace(read_animal(cost=999, size=3), number=card) for card in FILLERS + SHOWN))


class Scene:
    """It is seat 0's turn. Hands are empty, tracks are at 0, and placement bonuses are off unless `bonuses`."""

    def __init__(self, players=2, *, bonuses=False, **settings):
        given = ArkNovaSettings(**{"players": players, "map": "0", "action_draft": False} | settings)
        self.game, self.luck = Play(resolve(given, _filled())), Random(1)
        game = self.game
        game.start(self.luck)
        while self.key != "choose-action":
            game.play(game.actions()[0], self.luck)
        game.hands, game.discards = [[] for _ in game.zoos], []
        game.deck, game.display = FILLERS[::-1], SHOWN[:]
        game.base_projects, self.zoo, self.rival = (), game.zoos[0], game.zoos[-1]
        for zoo in game.zoos:
            zoo.appeal, zoo.collected = 0, zoo.collected if bonuses else ALL
        self.ready()

    def animal(self, where="hand", seat=0, **cells):
        """A new animal in a hand, in a zoo with its icons, or nowhere. It gives its number."""
        number, rules = 400 + len(self.game.rules.animals), self.game.rules
        rules.animals[number] = animal = read_animal(id=number, **cells)
        rules.icons[number] = animal.icons
        vars(rules)["waves"] = rules.waves | {number} if animal.wave else rules.waves
        if where == "hand":
            self.game.hands[seat].append(number)
        elif where == "zoo":
            zoo = self.game.zoos[seat]
            zoo.animals += (number,)
            zoo.icons = {icon: count + animal.icons.count(icon) for icon, count in zoo.icons.items()}
        return number

    def set(self, seat=0, **fields):
        """A field of the zoo, or an icon's count."""
        zoo = self.game.zoos[seat]
        for name, value in fields.items():
            if (icon := name.replace("_", "-")) in zoo.icons:
                zoo.icons = zoo.icons | {icon: value}
            else:
                getattr(zoo, name)
                setattr(zoo, name, frozenset(value) if isinstance(value, set) else value)
        return self.ready()

    def build(self, kind, spaces, used=0, seat=0):
        zoo = self.game.zoos[seat]
        set_buildings(zoo, (*zoo.buildings, Building(kind, at(spaces), halo_of(at(spaces)), used)))
        return self.ready()

    def sponsor(self, *cards, seat=0):
        """In the zoo, without their icons and what playing them brings."""
        zoo = self.game.zoos[seat]
        zoo.sponsors += cards
        zoo.perks |= {self.game.rules.sponsors[card].perk for card in cards}
        return self.ready()

    def hold(self, *cards, seat=0):
        self.game.hands[seat] += cards
        return self.ready()

    def projects(self, *cards):
        self.game.base_projects = tuple(map(Listed, cards))
        return self.ready()

    def ready(self):
        self.game.advance(self.luck)
        return self

    @property
    def key(self):
        due = self.game.stack[-1][1] if self.game.stack else [("over",)]
        return "order" if len(due) > 1 else due[0][0]

    @property
    def moves(self):
        return list(self.game.actions())

    @property
    def hand(self):
        return self.game.hands[0]

    def options(self, verb):
        return [move[1] if len(move) == 2 else move[1:] for move in self.moves if move[0] == verb]

    def do(self, *moves):
        """A number is a card, and a text of spaces a site. Effects that are due together go in their listed order."""
        for given in moves:
            move = ("card", given) if isinstance(given, int) else ("at", at(given)) if isinstance(given, str) else given
            while self.key == "order" and move[0] != "next":
                self.game.play(self.moves[0], self.luck)
            assert move in self.moves, (self.key, move, self.moves)
            self.game.play(move, self.luck)
        while self.key == "order" and not self.by_hand:
            self.game.play(self.moves[0], self.luck)
        return self

    by_hand = False  # whether the test orders simultaneous effects itself

    def run(self, *effects, seat=0):
        self.mark()
        self.game.push(self.game.zoos[seat], *effects)
        return self.ready().do()

    def slot(self, kind, slot, seat=0):
        others = [one for one in self.game.zoos[seat].slots if one != kind]
        return self.set(seat, slots=(*others[: slot - 1], kind, *others[slot - 1 :]))

    def card(self, name, strength):
        """Puts a card such as "build", "build II" or "build-3 II" into that slot."""
        card, _, side = name.partition(" ")
        kind, _, variant = card.partition("-")
        self.zoo.variants = self.zoo.variants | {kind: int(variant or 0)}
        self.zoo.upgraded |= {kind} if side else set()
        return self.slot(kind, strength)

    def act(self, name, strength, tokens=0):
        self.card(name, strength).mark()
        return self.do(("act", name.split()[0].partition("-")[0], tokens))

    def can_act(self, name, strength):
        return ("act", name.split()[0].partition("-")[0], 0) in self.card(name, strength).moves

    def play_animal(self, **cells):
        """A new one, through the Animals action, into an enclosure of its own."""
        self.build("size 5", "c5 c6 d6 d7 e6")
        self.played = self.animal(**cells)
        self.act("animals", 2)
        return self.do(self.played) if self.key == "play-animal" else self

    def finish(self, pick=0):
        """Takes the first move, or with -1 the last, until a seat is to choose its action."""
        while self.key not in ("choose-action", "over"):
            self.game.play(self.moves[pick], self.luck)
        return self

    def decline(self):
        while self.key not in ("choose-action", "over"):
            self.game.play(DONE if DONE in self.moves else self.moves[0], self.luck)
        return self

    def idle(self, turns=1):
        """Passes the card in slot 1."""
        for _ in range(turns):
            zoo = self.game.zoos[self.game.seat]
            zoo.tokens, tokens = 0, zoo.tokens
            self.ready().do(("pass", zoo.slots[0])).decline()
            zoo.tokens = tokens
        return self.ready()

    def _figures(self):
        figures = Counter({name: getattr(self.zoo, name) for name in TRACKED}, hand=len(self.hand))
        figures.update(building.kind for building in self.zoo.buildings)
        return figures

    def mark(self):
        self._marked = self._figures()
        return self

    @property
    def gained(self):
        """By seat 0, since the last action or effect began."""
        change = self._figures()
        change.subtract(self._marked)
        return {name: count for name, count in change.items() if count}
