"""One decision: its moves are sketched, played on for some turns, and ranked."""

from collections.abc import Mapping
from itertools import starmap
from operator import itemgetter
from random import Random
from struct import Struct
from typing import NamedTuple

import numpy as np

from boardlab.agents.ark_nova.lookahead.beam_search import IMPOSSIBLE, ORDER, PLAN, TOTALS, weigh
from boardlab.agents.ark_nova.lookahead.move_steps import Decision, Option, options_of
from boardlab.agents.ark_nova.lookahead.planned_steps import Intention, intention_of
from boardlab.agents.ark_nova.lookahead.simple_decisions import HABITS, next_effect
from boardlab.agents.ark_nova.model.from_game import Easel
from boardlab.agents.ark_nova.sketch.sketch import MOST_DEPTH, MOST_OPTIONS, MOST_WIDTH, NONE
from boardlab.sim.ark_nova.play import Play
from boardlab.sim.ark_nova.terms import DONE, Move

#: These choose an action, and get the full effort.
CHOOSING = ("choose-action", "another-action", "determination", "action", "repeat-action", "borrowed-action")
#: These shape the next turns, and get as much or nearly. All others get little.
_SHAPING = frozenset(
    ("build", "play-animal", "task", "sponsor", "partner", "university", "support", "slot", "edge", "upgrade")
) | {"upgrade-or-worker", "clever", "buy-clever", "boost", "multiplier", "draw-or-snap", "snapping", "tile-or-money"}
#: So do these in a thorough search, since a card shows its worth only when it is played.
_OF_CARDS = frozenset(("card", "discard", "keep"))
_OPTION = Struct("iiqiiid")  # as `sketch.Step` lies in memory


class Effort(NamedTuple):
    """The size of a search."""

    depth: int  # turns, with this one
    width: int  # plans that are kept after each
    branches: int  # steps that are followed at each point of a turn
    thorough: bool = True  # else, as in the first release, later turns never pass, and an action's steps get less


class Verdict(NamedTuple):
    """The value that a search found for a move, with the number of the option that played it."""

    value: float
    move: Move
    option: int


class Judge:
    """A chooser of moves, which ranks them by a beam search and remembers the steps that it has planned."""

    def __init__(self, weights: Mapping[str, float], effort: Effort) -> None:
        if not (1 <= effort.depth <= MOST_DEPTH and 1 <= effort.width <= MOST_WIDTH):  # no kernel checks an index
            raise ValueError(f"the depth is 1 to {MOST_DEPTH}, and the width 1 to {MOST_WIDTH}")
        self._easel, self._effort = Easel(weights), effort
        depth, width = effort.depth, effort.width
        self._shaping = effort._replace(depth=min(depth, depth // 2 + 2), width=(width + 1) // 2)
        self._slight = effort._replace(depth=min(depth, depth // 3 + 1), width=(width + 3) // 4)
        self._weighty = _SHAPING | _OF_CARDS if effort.thorough else _SHAPING
        if effort.thorough:  # a weaker search would undo what the action was chosen for
            self._shaping = effort._replace(depth=min(depth, 6), width=max(min(width, 10), self._shaping.width))
        scenes = self._easel.scenes
        self._options, self._values = scenes["options"].view(np.uint8)[0].data, scenes["values"][0]
        self._leaves = scenes["leaves"][0]
        self._ranked: list[Option] = []
        self.verdicts: list[Verdict] = []  # on the last choice of an action
        self.intention: Intention | None = None

    def choose(self, game: Play, rng: Random) -> Move:
        """Return the move to make: by a fixed rule, from the steps planned earlier, or else by a search."""
        moves, zoo = game.offered, game.zoos[game.seat]
        if moves[0][0] == "next":
            return next_effect(game, moves)
        key = game.stack[-1][1][0][0]
        if key in HABITS:
            return HABITS[key](game, zoo, moves, rng)
        if self.intention and (planned := self.intention.move(game, zoo, key)):
            return planned
        plain = tuple([move for move in moves if move[0] != "use"])
        if len(plain) < len(moves) and key in ("choose-action", "last-call"):
            aside = self.ranked(game, (DONE, *moves[len(plain) :]), self._slight, key == "choose-action")[0].move
            if aside != DONE:
                return aside
        if key not in CHOOSING:
            if len(plain) == 1:
                return plain[0]
            return self.ranked(game, plain, self._shaping if key in self._weighty else self._slight)[0].move
        self.verdicts = self.ranked(game, plain, self._effort)
        move, self.intention = self.worked_out(game, self.verdicts[0])
        return move

    def ranked(self, game: Play, moves: tuple[Move, ...], effort: Effort, before_action: bool = False) -> list[Verdict]:
        """Search the moves, and return a verdict on each of their possible options, best first.

        Of equal verdicts the earlier comes first. If no option is possible, the only verdict is for the last move.
        """
        easel, zoo = self._easel, game.zoos[game.seat]
        easel.draw(game, zoo, [move[1] for move in moves if move[0] in ("card", "tile")], before_action)
        at, options = Decision(game, zoo, game.stack[-1][1][0], easel), dict[Option, Move]()
        for move, before in zip(moves, (DONE, *moves), strict=False):
            if move[0] != "act" or move[:2] != before[:2]:  # the sketch itself decides on the X tokens
                for option in options_of(at, move):
                    options.setdefault(option, move)
        self._ranked, count = list(options)[:MOST_OPTIONS], min(len(options), MOST_OPTIONS)
        wanted = PLAN if any(move[0] == "act" for move in moves) else ORDER
        self._weigh(self._ranked, effort, wanted if effort.thorough else TOTALS)
        verdicts = map(Verdict, self._values[:count].tolist(), options.values(), range(count))
        found = [one for one in verdicts if one.value > IMPOSSIBLE] or [Verdict(IMPOSSIBLE, moves[-1], NONE)]
        return sorted(found, key=itemgetter(0), reverse=True)

    def reweighed(self, verdict: Verdict) -> Verdict:
        """Search one option of the last ranking again with a beam of its own, and return the new verdict."""
        self._weigh([self._ranked[verdict.option]], self._effort, TOTALS)
        return Verdict(float(self._values[0]), verdict.move, 0)

    def _weigh(self, options: list[Option], effort: Effort, wanted: int) -> None:
        self._options[: len(options) * _OPTION.size] = b"".join(starmap(_OPTION.pack, options))
        weigh(self._easel.scenes, self._easel.catalogue.cards, len(options), wanted, *effort)

    def worked_out(self, game: Play, verdict: Verdict) -> tuple[Move, Intention | None]:
        """Return the move for a verdict of the last ranking, and the steps planned after it, or None.

        The move of an action gets the X tokens, and the plan the steps, that gave the verdict its value.
        """
        if verdict.move[0] != "act" or verdict.option == NONE:
            return verdict.move, None
        leaf = self._leaves[verdict.option]
        move = (*verdict.move[:2], int(leaf["first_tokens"]))
        intention = intention_of(game, game.zoos[game.seat], self._easel, leaf)
        return (move, intention) if move in game.offered else (verdict.move, None)
