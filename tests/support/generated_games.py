"""Small turn games that a seed makes up, from all that `@compiled` promises to compile.

No line of them can fail in Python: indices and divisors are kept in range, numbers small and lists within their sizes.
"""

from random import Random

NUMBERS = [
    "({n} + {n})", "({n} - {n})", "({n} * {n} % 97)", "({n} // (1 + abs({n})))", "({n} % -(1 + abs({n})))", "(-{n})",
    "({n} & {n})", "({n} | {n})", "({n} ^ {n})", "({n} >> {n} % 5)", "({n} % 9 << {n} % 4)", "(({n} % 5) ** 2)",
    "min({n}, {n})", "max({n}, {n}, {n})", "({n} if {b} else {n})", "({n} or {n})", "({n} and {n})", "int({b})",
    "len({l})", "sum({l})", "max({l}, default={n})", "min({l} + [{n}], key=lambda v: v % 3)", "{l}.count({n})",
    "({l} + [{n}])[-1]", "([{n}] + {l})[0]", "sum(v * {k} for v in {l} if v % {k})",
    "next((v for v in {l} if v > {k}), 0)", "int({f})", "round({f})", "math.floor({f})", "self.pair[1]",
    "self.pair[0] + 1", "Suit({n} % 3).value", "TABLE[{n} % 3][0]", "WORTH.get({n} % 4, {k})",
    "self.helper({n}, extra={n})", "divmod({n}, {k})[1]", "len(set({l}))",
]  # fmt: skip
TRUTHS = [
    "({n} < {n})", "({n} == {n})", "({n} <= {n} < {n})", "({n} != {f})", "(not {l})", "({n} in {l})", "({l} == {l})",
    "({l} < {l})", "any(v > {k} for v in {l})", "all({l})", "({b} and {b})", "({b} or not {b})", "self.flag",
    "(({n}, {n}) >= ({n}, {n}))", "(self.pair[0] is Suit.B)", "({n} not in (0, 2, {k}))", "(self.maybe is None)",
]  # fmt: skip
FLOATS = [
    "({n} / {k})", "({f} * 0.3)", "({f} + {n})", "({f} - {f})", "({f} % 2.5)", "({f} // 0.7)", "abs({f}) ** 2",
    "round({f}, {k})", "math.sqrt(abs({n}))", "max({f}, {f})", "sum(v / 7 for v in {l}) + 0.0", "self.ratio",
]  # fmt: skip
LISTS = [
    "[{n}, {n}]", "({l} + {l})", "{l}[{n}:]", "{l}[:{n}]", "{l}[{n}:{n}:-{k}]", "{l}[::{k}]", "([{n}] * ({n} % 3))",
    "sorted({l})", "sorted({l}, key=lambda v: v % {k}, reverse={b})", "[v + {n} for v in {l}]", "list(reversed({l}))",
    "[v for v in {l} if v != {n}]", "[v for row in self.rows for v in row]", "[len(row) for row in self.rows]",
    "[i * v for i, v in enumerate({l})]", "[a - b for a, b in zip({l}, {l})]", "list(range({n} % 4, {n} % 7))",
    "[*{l}, {n}]", "sorted(set({l}) - set({l}))", "({l} or [{n}])", "list(self.bonus)", "{l}.copy()",
]  # fmt: skip
LUCK = [
    "rng.randint(-3, {k})", "rng.randrange({k})", "rng.randrange(1, 20, {k})", "rng.choice({l} + [1])",
    "int(rng.random() * 9)", "rng.getrandbits({k})", "sum(rng.sample(range(30), {k}))", "int(rng.uniform(0, 5))",
    "rng.choices([1, 2, 3], [{k}, 1, 0.5])[0]", "sum(rng.choices([1, 2], k={k}))", "round(rng.gauss(0, 3))",
]  # fmt: skip
STATEMENTS = [
    "self.count = {n} % 50", "self.count += {r}", "self.ratio = {f} % 10", "self.flag = {b}", "move = {n} % 11 - 5",
    "self.points[self.seat] += {n} % 7", "self.points[{n} % self.players] -= {r}", "self.pair = (Suit({n} % 3), {r})",
    "self.maybe = {n} % 9 if {b} else None", "self.count = self.maybe or {k}", "self.pile = [v % 20 for v in {l}][:8]",
    "{t}.append({n} % 20)", "{t}.insert({n}, {r})", "{t}.extend(v % 20 for v in {l}[:3])", "{t} += [{r}]",
    "{t}.sort()", "{t}.sort(key=lambda v: -v % {k})", "{t}.reverse()", "rng.shuffle({t})", "del {t}[{n} :]",
    "{t}[{n} : {n}] = [{r}, 1]", "if {b}:\n    {t}.clear()", "if self.pile:\n    {t}.append(self.pile.pop())",
    "if self.pile:\n    self.count = self.pile.pop({n} % len(self.pile))",
    "if move in self.pile:\n    self.count = self.pile.index(move)\n    self.pile.remove(move)",
    "self.pile, self.rows[1] = self.rows[1], self.pile", "self.rows = self.rows[1:] + self.rows[:1]",
    "self.rows.append(self.rows.pop(0))", "self.rows.sort(key=len)",
    "row = {t}\nrow.append({k})\nself.count = len(row)",
    "self.rows[0] = [{r} for _ in range({k})]", "if {b}:\n    {s}\nelse:\n    {s}", "if {b}:\n    {s}",
    "for step in {l}[:2]:\n    if step == {k}:\n        break\n    {s}",
    "left = {k}\nwhile left > 3:\n    left -= 1\n    self.count += left",
    "match self.pair:\n    case (Suit.A, number):\n        self.count = number\n    case _:\n        {s}",
]  # fmt: skip
_LEAVES = {
    "n": ["self.count", "self.seat", "self.turn", "self.knob", "move", "-7", "0", "3"],
    "b": ["self.flag", "(move > 1)"],
    "f": ["self.ratio", "1.25"],
    "l": ["self.pile", "self.rows[0]", "self.rows[-1]", "self.points"],
    "t": ["self.pile", "self.rows[0]", "self.rows[self.seat % 3]"],
    "k": ["1", "2", "3", "5"],
    "s": ["self.count += 1"],
}
_FORMS = {"n": NUMBERS, "b": TRUTHS, "f": FLOATS, "l": LISTS, "s": STATEMENTS, "r": LUCK}

GAME = """
class Suit(IntEnum):
    A, B, C = range(3)

TABLE, WORTH = ((1, 2), (3, 4), (5, 6)), {{0: 4, 3: -1}}

@compiled
@dataclass
class Game(TurnGame):
    players: int = {players}
    knob: int = 2
    bonus: tuple[int, ...] = (4, 0, 1)

    points: list[int] = state(4)
    pile: list[int] = state(8)
    rows: list[list[int]] = state(3, 8)
    count: int = state()
    turn: int = state()
    ratio: float = state()
    flag: bool = state()
    pair: tuple[Suit, int] = state()
    maybe: int | None = state()

    def start(self, rng):
        self.points, self.pile = [0] * self.players, rng.sample(range(9), 4)
        self.rows = [[rng.randrange(9) for _ in range(size)] for size in range(3)]
        self.count, self.turn, self.ratio, self.flag, self.pair, self.maybe = 1, 0, 0.5, False, (Suit.A, 0), None

    def helper(self, number, extra=1):
        return (number - extra * self.knob) % 13

    def actions(self):
        move = self.turn
        return sorted({{v % 6 for v in {offer}}}) + [6]

    def play(self, move, rng):
        {play}
        self.points[self.seat] += move + {gain} % 5
        for own in (self.pile, *self.rows):
            del own[8:]
        self.turn, self.seat = self.turn + 1, (self.seat + 1 + {again}) % self.players

    def over(self):
        return self.turn >= {turns}

    def scores(self):
        return self.points

    def metrics(self):
        return {{"count": self.count, "ratio": self.ratio, "flag": self.flag, "pile": sum(self.pile)}}
"""
FURTHER = [
    """
    def together(self):
        return range(self.players) if self.turn % 3 == 1 else None

    def play_together(self, choices, rng):
        for seat, move in choices.items():
            self.points[seat] += move * (list(choices.values()).count(move) == 1)
        self.turn += 1
    """,
    """
    def team_of(self, seat):
        return seat % 2
    """,
    """
    def heuristic(self, seat):
        move = seat
        return self.points[seat] + {f}
    """,
    """
    def observe(self, seat):
        return self.points, sorted(self.pile), self.rows, self.count

    def redeal(self, seat, rng):
        rng.shuffle(self.pile)
    """,
]


def _filled(template, rng, depth):
    """The template with a part of the right sort in each of its gaps, indented as the gap is."""
    before, gap, after = template.partition("{")
    if not gap:
        return template
    sort = after[0]
    is_leaf = sort not in _FORMS or (sort in _LEAVES and (depth <= 0 or rng.random() < 0.2))
    part = rng.choice(_LEAVES[sort]) if is_leaf else _filled(rng.choice(_FORMS[sort]), rng, depth - 1)
    if sort == "s":
        part = part.replace("\n", "\n" + before.rpartition("\n")[2])
    return before + (f"({part})" if sort in "nf" else part) + _filled(after[2:], rng, depth)


def generated_game(seed, statements=8):
    """The text of a game."""
    rng = Random(seed)
    play = "\n".join(_filled(rng.choice(STATEMENTS), rng, 2) for _ in range(statements)).replace("\n", "\n        ")
    parts = {name: _filled(gap, rng, 2) for name, gap in {"offer": "{l}", "gain": "{n}", "again": "{b}"}.items()}
    further = [_filled(methods, rng, 2) for methods in FURTHER if rng.random() < 0.4]
    return GAME.format(players=rng.randint(2, 4), turns=rng.randint(5, 12), play=play, **parts) + "".join(further)
