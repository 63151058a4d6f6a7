from boardlab import TurnGame


class Tally(TurnGame):
    """Take 1 or 3 points, three times each. Nobody can have more than 9."""

    points = [0, 0]  # noqa: RUF012 (the slip: this list is the class's, so every copy shares it)

    def start(self, rng):
        self.points[:] = [0, 0]
        self.moves, self.seat = 0, 0

    def play(self, action, rng):
        self.points[self.seat] += action
        self.moves += 1
        self.seat = self.moves % 2

    def actions(self):
        return [1, 3]

    def over(self):
        return self.moves == 6

    def scores(self):
        return list(self.points)
