"""The game as a turn game: it works through the pending effects until one needs a decision."""

from random import Random
from typing import Any

from boardlab.sim.ark_nova import attacks, cards_action, ending, hidden, rendering, words
from boardlab.sim.ark_nova.choice_names import choice_name
from boardlab.sim.ark_nova.effects import EFFECTS, first_in_line
from boardlab.sim.ark_nova.metrics import counted
from boardlab.sim.ark_nova.set_up import set_up
from boardlab.sim.ark_nova.state import Game
from boardlab.sim.ark_nova.terms import DONE, Move
from boardlab.sim.ark_nova.turns import side_moves
from boardlab.sim.ark_nova.vocabulary import MOST_ORDERED, all_moves
from boardlab.sim.turn.state import TurnGame

_DECLARING = attacks, cards_action  # nothing else imports these, and importing declares their effects
_MOST_MOVES_A_TURN = 200


class Play(Game, TurnGame):
    """A game of Ark Nova in progress."""

    title = "Ark Nova"

    @property
    def turn_limit(self) -> int:  # type: ignore[override]
        """The number of moves after which the driver stops the game.

        The driver counts moves and the game counts turns, so this is generous, and drops to 0 at the game's own limit.
        """
        return 0 if self.stopped else _MOST_MOVES_A_TURN * self.players * (self.rules.max_turns + 1)

    def start(self, rng: Random) -> None:
        self.luck = rng
        set_up(self)
        self.advance(rng)

    def actions(self) -> tuple[Move, ...]:
        return self.offered

    def play(self, action: Move, rng: Random) -> None:
        self.luck = rng
        if action[0] == "next":
            self._bring_forward(action[1])
        elif action[0] == "use":
            self.push(self.zoos[self.seat], action)
        elif not self.stopped:
            self._run(action)
        self.advance(rng)

    def advance(self, rng: Random) -> None:
        """Resolve pending effects until they run out or a seat has a choice, whose moves go into `offered`."""
        self.luck, stack, self.offered = rng, self.stack, ()
        while stack and not self.offered:
            seat, due = stack[-1]
            zoo = self.zoos[seat]
            if len(due) > 1:
                if (place := first_in_line(zoo, due)) is not None:
                    self._bring_forward(place)
                    continue
                moves = [("next", due.index(one)) for one in dict.fromkeys(due[:MOST_ORDERED])]
            elif (effect := EFFECTS[due[0][0]]).moves is None:
                stack.pop()
                if self.watch:
                    self.watch(zoo, due[0], None)
                effect.run(self, zoo, *due[0][1:])
                continue
            else:
                moves = effect.moves(self, zoo, *due[0][1:])
                if effect.optional and moves:
                    moves.append(DONE)
                if effect.open and (zoo.kept or zoo.map.rule == "harbour") and (aside := side_moves(self, zoo)):
                    moves = (moves or [DONE]) + aside
                if len(moves) <= 1:
                    self._run(moves[0] if moves else DONE)
                    continue
            self.seat, self.offered = seat, tuple(moves)
        if self.stopped:  # a search may play on, and then finds only this
            self.offered = (DONE,)
        del self.luck

    def _bring_forward(self, place: int) -> None:
        seat, due = self.stack[-1]
        self.stack[-1:] = (seat, due[:place] + due[place + 1 :]), (seat, (due[place],))

    def _run(self, move: Move) -> None:
        seat, (pending,) = self.stack.pop()
        if move == DONE:
            return
        zoo = self.zoos[seat]
        if self.watch:
            self.watch(zoo, pending, move)
        EFFECTS[pending[0]].run(self, zoo, move, *pending[1:])

    def over(self) -> bool:
        """Return whether the final scoring is done. A game that was stopped at the turn limit is not over."""
        return self.ended

    def scores(self) -> list[int]:
        return [zoo.score for zoo in self.zoos]

    def winners(self) -> list[int]:
        return ending.winners(self)

    def metrics(self) -> dict[str, Any]:
        """Return what is counted of each zoo."""
        return counted(self)

    def observe(self, seat: int) -> dict[str, Any]:
        return hidden.observed(self, seat)

    def redeal(self, seat: int, rng: Random) -> None:
        hidden.redeal(self, seat, rng)
        if seat != self.seat and self.stack:  # the moves that were on offer came from cards that are now gone
            self.advance(rng)

    def describe(self, action: Move) -> str:
        return words.described(self, self.zoos[self.seat], self.stack[-1][1], action)

    def render(self, seat: int | None) -> str:
        """Return the table as this seat sees it."""
        return rendering.table_text(self, seat)

    def _name_in_probes(self, action: Move) -> str:
        return choice_name(self, action)

    def all_actions(self) -> list[Move]:
        return all_moves(self.rules)
