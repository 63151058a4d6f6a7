"""Each piece of Python that the manual lists as compiled gives what Python gives, on many random states."""

import textwrap

import pytest
from two_forms import assert_same_games, game_from

GAME = """
import itertools

class Suit(IntEnum):
    A, B, C = range(3)

TABLE, WEIGHTS, LINES = [[1, 2], [3, 4, 5]], {1: 2, 3: 4}, ((0, 1, 2), (1, 2, 3))

@compiled
@dataclass
class Game(TurnGame):
    bonus: tuple[int, ...] = (1, 2, 3)
    mode: str = "easy"
    limit: int | None = None

    xs: list[int] = state(12)
    grid: list[list[int]] = state(3, 6)
    out: list[float] = state(60)
    n: int = state()
    f: float = state()
    flag: bool = state()
    pair: tuple[Suit, int] = state()
    maybe: int | None = state()
    step: int = state()

    LIMIT = 4

    def start(self, rng):
        self.deal(rng)
        self.out, self.maybe, self.step = [], None, 0

    def deal(self, rng):
        self.xs = [rng.randint(0, 5) for _ in range(5)]
        self.xs.append(self.xs[1])
        self.grid = [[rng.randint(0, 5) for _ in range(3)] for _ in range(3)]
        self.n, self.f, self.flag = rng.randint(0, 20), rng.random() * 4, rng.random() < 0.5
        self.pair = Suit(rng.randrange(3)), self.n

    @property
    def double(self):
        return 2 * self.n

    @staticmethod
    def half(number):
        return number // 2

    @classmethod
    def third(cls, number):
        return number // 3 + cls.LIMIT

    def helper(self, k=1):
        return self.n + k

    def actions(self):
        return [0]

    def over(self):
        return self.step == STEPS

    def scores(self):
        return [sum(self.out), sum(self.xs)]

    def play(self, action, rng):
        self.deal(rng)
        self.step += 1
"""
PIECES = [
    """
    return [round(self.f * 3.37, 2), round(self.n / 8, 2), round(self.n + 0.675, 2),
        round(self.n * -0.05, 1), round(self.n * 5, -1)]
    """,
    "d = dict.fromkeys(range(3), 2); d[1] += self.n; return list(d.values())",
    "return [set(self.xs) == {1}, len(set(self.xs)), {1, 2} <= set(self.xs)]",
    "return sorted(set(self.xs) | {1, 2}) + sorted(set(self.xs) & {1, 2, 3}) + sorted(set(self.xs) - {1})",
    "first, *rest = self.xs; return [first, len(rest)]",
    "a, b = self.xs[:2]; return [a, b]",
    "return [sum(col) for col in zip(*self.grid)]",
    "return sum(self.grid, [])",
    "return [max(self.xs, key=lambda v: v % 3), min(range(len(self.xs)), key=self.xs.__getitem__)]",
    "return [max(self.xs, key=self.xs.count), max(map(len, self.grid)), *map(sum, self.grid)]",
    "return [pow(self.n, 2), math.isqrt(self.n), math.prod(self.xs[:3]), math.gcd(self.n, 6)]",
    "return [a * b for a, b in itertools.combinations(self.xs, 2)][:20]",
    "return [a - b for a, b in itertools.product(range(2), self.xs)][:20]",
    "return [a - b for a, b in itertools.pairwise(self.xs)]",
    "return list(itertools.accumulate(self.xs))",
    "return list(itertools.chain(self.xs, self.grid[0])) + list(itertools.chain.from_iterable(self.grid))",
    "return [math.inf > self.f, -math.inf < 0, math.pi * self.n, math.tanh(self.f)]",
    "return [rng.gauss(0, 1), rng.gauss(2, 3), rng.gauss(sigma=2)]",
    "return [rng.choice(list(Suit)), len(Suit), rng.choice([Suit.A, Suit.B]).value, sum(s for s in Suit)]",
    "self.pair = (Suit.B, self.n); s, k = self.pair; return [s == Suit.B, k, self.pair[0] is Suit.B]",
    "return [x for row in self.grid for x in row if x > 1][::-1]",
    "self.grid[0], self.grid[1] = self.grid[1], self.grid[0]; return []",
    "self.grid = self.grid[1:] + self.grid[:1]; return []",
    "self.grid = [row[:] for row in self.grid]; self.grid.sort(); self.grid.reverse(); return []",
    "self.grid.sort(key=len); self.grid.sort(key=sum, reverse=True); return []",
    "self.xs *= 1; self.xs[1:3] = [4, 5]; self.xs.sort(reverse=True); return []",
    "return [self.xs.index(self.xs[-1], 1), self.xs.count(2)]",
    "self.maybe = None if self.n % 2 else self.n; return [self.maybe or 7, self.maybe is None]",
    """
    best = None
    for v in self.xs:
        if best is None or v > best:
            best = v
    return [best]
    """,
    """
    best = -math.inf
    for v in self.xs:
        best = max(best, v)
    return [best]
    """,
    """
    t = 0
    for v in self.xs:
        t += v / 2
    return [t]
    """,
    """
    match self.n % 3:
        case 0:
            return [1]
        case 1 | 2:
            return [2]
    """,
    """
    match self.pair:
        case (Suit.A, k):
            return [k]
        case (_, k) if k > 2:
            return [-k]
        case _:
            return []
    """,
    """
    return [TABLE[self.n % 2][1], WEIGHTS.get(self.n, 0), len(LINES),
        any((all((self.xs[i] > 0 for i in line)) for line in LINES))]
    """,
    "return [i * v for i, v in enumerate(reversed(self.xs), 1)]",
    "return [max(1, self.n, 3), min(self.f, 2, 1), max((v for v in self.xs if v > 90), default=-1)]",
    "return [self.n in range(3, 9), 3 in self.grid[0], (1, 2) in [(v, 2) for v in self.xs], [1] in self.grid]",
    "return [self.xs == sorted(self.xs), self.xs != [], tuple(self.xs[:2]) == (1, 2), self.xs[:2] < [3, 3]]",
    """
    return rng.sample(range(50), 3) + rng.choices([1, 2], weights=[1, 3], k=2)
    """,
    """
    return [rng.randrange(2, 9, 3), rng.choice((1, 2)), rng.choice(range(4))]
    """,
    "return rng.choices([1, 2, 3], cum_weights=[1, 3, 4], k=2)",
    "return [int(self.flag) + self.flag, self.flag * 3, -self.flag, self.flag and self.n, not self.n]",
    "return [max(WEIGHTS, key=WEIGHTS.get), sum(WEIGHTS.values())]",
    """
    d = {}
    for v in self.xs:
        d.setdefault(v % 2, []).append(v)
    return [len(v) for v in d.values()]
    """,
    "seen = set(); seen.update(self.xs); seen |= {1}; seen -= {2}; return sorted(seen)",
    "return [v for v, _ in sorted(((v, i) for i, v in enumerate(self.xs)), key=lambda p: (-p[0], p[1]))]",
    "return [sum(1 for v in self.xs if v), sum(v > 2 for v in self.xs), sum(len(r) for r in self.grid) / 3]",
    "return [self.LIMIT, Game.LIMIT, self.double, self.half(4), self.third(9)]",
    'return [self.bonus[self.n % len(self.bonus)], sum(self.bonus), self.mode == "easy", self.limit is None]',
    """
    for i in range(3):
        if self.xs[i] == 2:
            break
    else:
        i = -1
    return [i]
    """,
    "return [2 ** self.xs[0], self.f ** 2, self.f // 0.3, self.f % 0.3, -7 // 2, -7 % 3]",
    "return [len([]), *[0.5] * 2, abs(-self.f), divmod(self.n, 3)[1], *divmod(self.n, 4)]",
    "row = self.grid[0]; row.append(row.pop(0)); del self.xs[0]; self.xs.insert(-1, 3); return []",
    """
    moves = [(0, v) for v in self.xs]
    moves += [(1, -1)]
    moves.extend(((2, v) for v in range(2)))
    return [a + b for a, b in moves]
    """,
    "return [list(range(5))[self.n % 5], range(2, 9)[1], len(range(self.n)), *reversed(range(3))]",
    "return [Suit((self.pair[0] + 1) % 3), Suit.A < Suit.B]",
    "return [self.pair[::-1][0], max(self.pair), sum(self.pair), len(self.pair), sorted(self.pair)[0]]",
    "return [Game.helper(self, 2), self.helper(k=3), self.helper()]",
    "return [math.floor(self.f), math.ceil(self.f), math.trunc(self.f), math.fabs(-1), math.pow(2, 3)]",
    "return [self.helper(*self.xs[:1]), self.helper(*tuple(a + b for a, b in zip((1,), self.xs)))]",
    """
    cells = [(0, 0), (1, 1)]
    cells[1] = tuple(a + b for a, b in zip(cells[1], self.xs))
    cells.append(tuple(self.xs[:2]))
    return [x - y for x, y in cells]
    """,
]
TOGETHER = 10


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, len(PIECES), TOGETHER))
def test_pieces(first, monkeypatch):
    monkeypatch.setattr("boardlab.sim.turn.compiled.adapter.FIRST_CHECKED", 100)  # those compare every state
    pieces = dict(enumerate(PIECES[first : first + TOGETHER], 1))
    calls = "".join(f"        if self.step == {at}: self.out = self.piece_{at}(rng)\n" for at in pieces)
    bodies = {at: textwrap.indent(textwrap.dedent(piece), " " * 8) for at, piece in pieces.items()}
    methods = "".join(f"    def piece_{at}(self, rng):\n{body}\n" for at, body in bodies.items())
    assert_same_games(game_from(GAME.replace("STEPS", str(len(pieces))) + calls + methods), 100)
