"""The methods of `rng` in the Python that can be compiled. Each draws just what `random.Random` does."""

from typing import Any

_: Any = None


def getrandbits(rng: Any, bits: Any) -> Any:
    if bits < 0:
        raise ValueError
    if bits <= 32:
        return _.draw(rng) >> 32 - bits if bits else 0
    low = _.draw(rng)
    return low | _.draw(rng) >> max(64 - bits, 0) << 32 << max(bits - 64, 0) * 32


def wide(rng: Any, count: Any) -> Any:
    if count <= 0:
        raise ValueError
    while (number := getrandbits(rng, count.bit_length())) >= count:
        pass
    return number


def up_to(rng: Any, count: Any) -> Any:
    return _.below(rng, count) if 0 < count < 0x100000000 else wide(rng, count)


def between(rng: Any, start: Any, stop: Any) -> Any:
    return start + up_to(rng, stop - start)


def in_steps(rng: Any, start: Any, stop: Any, step: Any) -> Any:
    return start + step * up_to(rng, len(range(start, stop, step)))


def randint(rng: Any, least: Any, most: Any) -> Any:
    return least + up_to(rng, most - least + 1)


def uniform(rng: Any, least: Any, most: Any) -> Any:
    return least + (most - least) * rng.random()


def gauss(rng: Any, mean: Any, spread: Any) -> Any:
    return mean + _.normal(rng) * spread


def choice(rng: Any, items: Any) -> Any:
    own = _.listed(items)
    return own[_.below(rng, len(own))]


def shuffle(rng: Any, items: Any) -> None:
    for at in range(len(items) - 1, 0, -1):
        other = _.below(rng, at + 1)
        items[at], items[other] = items[other], items[at]


def sample(rng: Any, items: Any, count: Any) -> Any:
    pool = list(items)
    found, size, table = _.like(pool), len(pool), 1
    if not 0 <= count <= size:
        raise ValueError
    for _power in range(32):
        table *= 4 if table < 3 * count else 1
    # Python draws from a shrinking pool where that is smaller than a set of the places drawn would be.
    if size <= 21 + (table if count > 5 else 0):
        for last in range(size - 1, size - 1 - count, -1):
            at = _.below(rng, last + 1)
            found.append(pool[at])
            pool[at] = pool[last]
        return found
    taken: Any = []
    while len(taken) < count:
        if (at := _.below(rng, size)) not in taken:
            taken.append(at)
            found.append(pool[at])
    return found


def even_choices(rng: Any, items: Any, weights: Any, count: Any) -> Any:
    own = _.listed(items)
    return [own[int(rng.random() * len(own))] for _draw in range(count)]


def weighted_choices(rng: Any, items: Any, weights: Any, count: Any) -> Any:
    return summed_choices(rng, items, _.running_sums(weights), count)


def summed_choices(rng: Any, items: Any, sums: Any, count: Any) -> Any:
    own, total = _.listed(items), sums[-1] + 0.0
    if len(sums) != len(own) or total <= 0:
        raise ValueError
    found = _.like(own)
    for _draw in range(count):
        lot, at = rng.random() * total, 0
        while at < len(own) - 1 and sums[at] <= lot:
            at += 1
        _.append(found, own[at])
    return found
