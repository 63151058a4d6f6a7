"""The Mersenne Twister, seeded and drawn as `random.Random` does, so that a seed gives the same game in a kernel.

A generator is the address of `LUCK_WORDS` words: a header, the 624 numbers of its state, and the 624 that it hands out.
"""

import math
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from boardlab.sim.kernels.jit import helper, kernel, lowest_bit, routine
from boardlab.sim.native.memory import call, halves, reals, words

SIZE, LANES = 624, 32
#: The header: the next number's place, how often the numbers were renewed or -1 before seeding, the seed's low and
#: high word, the address of `renew`, and whether the second of a pair of normal values is left, with that value.
PLACE, RENEWALS, SEED, HIGH_SEED, RENEW, HAS_SPARE, SPARE = range(7)
STATE, NUMBERS = 64, 64 + 4 * SIZE  # in bytes
LUCK_WORDS = 8 + SIZE
_PERIOD = 12  # after which a seed of 1 to 4 parts repeats
#: The scratch space of `seed_lanes`.
LANE_WORDS = (SIZE + _PERIOD) * LANES // 2


def _before_seeding() -> Any:
    numbers = [19650218]
    for place in range(1, SIZE):
        numbers.append((1812433253 * (numbers[-1] ^ numbers[-1] >> 30) + place) % 2**32)
    return np.array(numbers, np.uint32)


_UNSEEDED = _before_seeding()


@helper
def _spread(parts: Any, stride: Any, low: Any, high: Any) -> None:
    """Write what a seed adds at each of `_PERIOD` steps."""
    count = 4 if high >> 32 else 3 if high else 2 if low >> 32 else 1
    for step in range(_PERIOD):
        part = step % count
        halves(parts)[step * stride] = ((high if part > 1 else low) >> 32 * (part & 1)) + part


@helper
def _stir(state: Any, parts: Any, lanes: Any) -> None:
    """Seed `lanes` states whose numbers are interleaved. Each step waits for the last, so 16 take as long as two."""
    numbers, added, last = halves(state), halves(parts), (SIZE - 1) * lanes
    for lane in range(lanes):
        numbers[lane] = _UNSEEDED[0]
    for place in range(1, SIZE):
        row, step = place * lanes, (place - 1) % _PERIOD * lanes
        for lane in range(lanes):
            numbers[row + lane] = (_UNSEEDED[place] ^ _mixed(numbers[row - lanes + lane], 1664525)) + added[step + lane]
    for lane in range(lanes):
        own = numbers[lanes + lane] ^ _mixed(numbers[last + lane], 1664525)
        numbers[lanes + lane] = own + added[(SIZE - 1) % _PERIOD * lanes + lane]
    for place in range(2, SIZE):
        row = place * lanes
        for lane in range(lanes):
            numbers[row + lane] = (numbers[row + lane] ^ _mixed(numbers[row - lanes + lane], 1566083941)) - place
    for lane in range(lanes):
        numbers[lanes + lane] = (numbers[lanes + lane] ^ _mixed(numbers[last + lane], 1566083941)) - 1
        numbers[lane] = 0x80000000


@helper
def _mixed(number: Any, factor: Any) -> Any:
    return np.int64(np.uint32(number ^ number >> 30)) * factor


@routine
def seed_lanes(scratch: int, seeds: int, count: int) -> None:
    """Seed up to `LANES` states at once, from the words at `seeds`."""
    parts = scratch + 4 * SIZE * LANES
    for lane in range(count):
        _spread(parts + 4 * lane, LANES, words(seeds)[lane], 0)
    _stir(scratch, parts, LANES)


@routine
def take_lane(luck: int, scratch: int, lane: int) -> None:
    """Give a generator one of the states that `seed_lanes` has made."""
    for place in range(SIZE):
        halves(luck + STATE)[place] = halves(scratch)[place * LANES + lane]
    words(luck)[PLACE], words(luck)[RENEWALS], words(luck)[HAS_SPARE] = SIZE, 0, 0


@helper
def seed(luck: Any, low: Any, high: Any) -> None:
    """Seed a generator. The work is put off until it is drawn from."""
    head = words(luck)
    head[PLACE], head[RENEWALS], head[SEED], head[HIGH_SEED], head[HAS_SPARE] = SIZE, -1, low, high, 0


@helper
def rewind(luck: Any) -> None:
    """Put a generator back to where `seed` left it."""
    head = words(luck)
    head[HAS_SPARE] = 0
    if head[RENEWALS] == 1:
        head[PLACE] = 0
    else:
        head[PLACE], head[RENEWALS] = SIZE, -1


@helper
def _twisted(own: Any, following: Any, far: Any) -> Any:
    joined = np.int64(own) & 0x80000000 | np.int64(following) & 0x7FFFFFFF
    return np.int64(far) ^ joined >> 1 ^ -(joined & 1) & 0x9908B0DF


@kernel
def renew(luck: int, only_temper: int, _: int) -> int:
    """Make the next 624 numbers."""
    head, state = words(luck), halves(luck + STATE)
    if head[RENEWALS] < 0:
        _spread(luck + NUMBERS, 1, head[SEED], head[HIGH_SEED])
        _stir(luck + STATE, luck + NUMBERS, 1)
        head[RENEWALS] = 0
    if not only_temper:
        for place in range(227):
            state[place] = _twisted(state[place], state[place + 1], state[place + 397])
        for place in range(227, SIZE - 1):
            state[place] = _twisted(state[place], state[place + 1], state[place - 227])
        state[SIZE - 1] = _twisted(state[SIZE - 1], state[0], state[396])
        head[PLACE], head[RENEWALS] = 0, head[RENEWALS] + 1
    for place in range(SIZE):
        number = np.int64(state[place])
        number ^= number >> 11
        number ^= number << 7 & 0x9D2C5680
        number ^= number << 15 & 0xEFC60000
        state[SIZE + place] = number ^ number >> 18
    return 0


@helper
def drawn(luck: Any) -> Any:
    """Return a count that grows with every draw."""
    return 2 * (words(luck)[RENEWALS] * SIZE + words(luck)[PLACE]) - words(luck)[HAS_SPARE]


@helper
def draw(luck: Any) -> Any:
    """Return 32 random bits."""
    head = words(luck)
    if head[PLACE] == SIZE:
        call(head[RENEW], luck, 0, 0)
    head[PLACE] += 1
    return np.int64(halves(luck + NUMBERS)[head[PLACE] - 1])


@helper
def fraction(luck: Any) -> Any:
    """Return what `Random.random` does."""
    high = draw(luck) >> 5
    return (high << 26 | draw(luck) >> 6) * 2.0**-53


@helper
def normal(luck: Any) -> Any:
    """Return what `Random.gauss` does, which makes two values at a time by the Box-Muller transform."""
    words(luck)[HAS_SPARE] ^= 1
    if not words(luck)[HAS_SPARE]:
        return reals(luck)[SPARE]
    angle = fraction(luck) * (2 * math.pi)
    radius = math.sqrt(-2.0 * math.log(1.0 - fraction(luck)))
    reals(luck)[SPARE] = math.sin(angle) * radius
    return math.cos(angle) * radius


@intrinsic  # type: ignore[untyped-decorator]
def _smaller_of_eight(context: Any, address: Any, limit: Any) -> Any:
    """Return a bit for each of the eight numbers at an address that is below the limit."""

    def emit(target: Any, builder: Any, _: Any, values: Any) -> Any:
        """Generate one comparison of vectors."""
        half = ir.IntType(32)
        vector = ir.VectorType(half, 8)
        first = builder.insert_element(vector(None), builder.trunc(values[1], half), half(0))
        numbers = builder.load(builder.inttoptr(values[0], vector.as_pointer()), align=4)
        smaller = builder.icmp_unsigned("<", numbers, builder.shuffle_vector(first, first, vector([0] * 8)))
        return builder.zext(builder.bitcast(smaller, ir.IntType(8)), ir.IntType(64))

    return numba.int64(numba.int64, numba.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def _leading_zeros(context: Any, bits: Any) -> Any:
    """Return how many of the 64 bits lie above the highest that is set."""
    return numba.int64(numba.int64), lambda _, builder, __, values: builder.ctlz(values[0], ir.IntType(1)(0))


@routine
def _below_one_by_one(luck: int, count: int, spare: int) -> int:
    number: int = draw(luck) >> spare
    while number >= count:
        number = draw(luck) >> spare
    return number


@helper
def below(luck: Any, count: Any) -> Any:
    """Return what `Random.randrange(count)` does, for a count from 1 to 2**32 - 1.

    That passes over up to half of the numbers. Trying eight at once saves a branch that no processor can foresee.
    """
    spare, place = _leading_zeros(count) - 32, words(luck)[PLACE]
    if place <= SIZE - 8:
        fitting = _smaller_of_eight(luck + NUMBERS + 4 * place, count << spare)
        if fitting:
            place += lowest_bit(fitting)
            words(luck)[PLACE] = place + 1
            return np.int64(halves(luck + NUMBERS)[place]) >> spare
    return _below_one_by_one(luck, count, spare)


@helper
def draw_seed(luck: Any) -> Any:
    """Return the bits of `Random.getrandbits(64)`."""
    low = draw(luck)
    return low | draw(luck) << 32


@routine
def weighted(luck: int, weights: int, count: int) -> int:
    """Return the place that `Random.choices` draws with the weights at that address."""
    total = 0.0
    for place in range(count):
        total += reals(weights)[place]
    lot, total = fraction(luck) * total, 0.0
    for place in range(count - 1):
        total += reals(weights)[place]
        if lot < total:
            return place
    return count - 1
