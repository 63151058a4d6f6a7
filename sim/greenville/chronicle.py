"""The moments of a game at which a replay looks on."""

from boardlab.sim.greenville.state import Games, Table, Talk
from boardlab.sim.kernels.arrays import Ints


class Chronicle:
    """An onlooker that the engine calls at each moment of a game.

    This base notes nothing, which is all that a sweep needs. `Narrator` turns the same moments into events.
    """

    def set_up(self, games: Games) -> None:
        """Note the board before the first round."""

    def laid_out(self, games: Games, table: Table) -> None:
        """Note the round's stories and open cards."""

    def assigned(self, games: Games, table: Table, secret: Ints) -> None:
        """Note the guide's secret placement."""

    def guessed(self, games: Games, table: Table, talk: Talk) -> None:
        """Note the team's first placement."""

    def used(self, games: Games, table: Table, talk: Talk, tile: Ints, target: Ints) -> None:
        """Note the tiles that were just used, and the guide's answers."""

    def revised(self, games: Games, table: Table, talk: Talk) -> None:
        """Note the team's placement after an answer."""

    def before_card(self, games: Games) -> None:
        """Note the board before a card is revealed."""

    def after_card(self, games: Games, table: Table, talk: Talk, position: int) -> None:
        """Note what the reveal of the card at `position` has changed."""

    def round_over(self, games: Games, talk: Talk) -> None:
        """Note how the games stand at the end of a round."""
