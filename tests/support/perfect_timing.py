"""The noisy oracle's win chance with a starting tile that is timed perfectly. It shares no code with the lab.

All paths are equally long and empty. A position is each player's cards needed and lives, and the uses that are left.
The team sees which characters it knows and in what order its tokens lie, and may make several uses in a round.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import comb, perm


@cache
def matching(unknown, spare):
    """For each k, the chance that k named ones of the unknown characters match by luck, and the others miss."""
    cards = unknown + spare
    return [
        float(sum(Fraction((-1) ** j * comb(unknown - k, j), perm(cards, k + j)) for j in range(unknown - k + 1)))
        for k in range(unknown + 1)
    ]


def perfect_win_rate(effect, uses, players, skill, decoys, lives=4, need=3):
    seats = range(players)

    @cache
    def value(position, left):
        total = 0
        for knows in product((0, 1), repeat=players):
            weight = skill ** sum(knows) * (1 - skill) ** (players - sum(knows))
            team = sorted((*own, known, False) for own, known in zip(position, knows, strict=True))
            orders = set(permutations(team)) if order_can_matter(position) else [tuple(team)]
            total += weight * sum(decide(order, decoys, left) for order in orders) / len(orders)
        return total

    def order_can_matter(position):
        """Only where a player who has enough cards can run out of path in the reveal that wins."""
        return max(own for own, _ in position) <= 1 and (0, 1) in position

    @cache
    def decide(team, spare, left):
        best = reveal(team, spare, left)
        if left and effect == "decoy" and spare:
            best = max(best, decide(team, spare - 1, left - 1))
        for seat, (own, alive, known, safe) in enumerate(team if left else ()):
            after = {
                "duck": (own, alive, 1, safe),
                "shield": (own, alive, known, True),
                "step-back": (own, min(alive + 1, lives), known, safe),
            }.get(effect, team[seat])
            if after != team[seat] and not known:
                best = max(best, decide((*team[:seat], after, *team[seat + 1 :]), spare, left - 1))
        return best

    def reveal(team, spare, left):
        unknown = [seat for seat in seats if not team[seat][2]]
        return sum(
            chance * outcome(team, set(unknown) - set(lucky), left)
            for count, chance in enumerate(matching(len(unknown), spare))
            if chance > 0
            for lucky in combinations(unknown, count)
        )

    def outcome(team, missed, left):
        short, after = sum(own > 0 for own, *_ in team), []
        for seat, (own, alive, _, safe) in enumerate(team):
            if seat in missed:
                alive -= not safe
            else:
                short -= own == 1
                own = max(own - 1, 0)
            if not short or not alive:
                return float(not short)
            after.append((own, alive))
        return value(tuple(sorted(after)), left)

    return value(((need, lives),) * players, uses)
