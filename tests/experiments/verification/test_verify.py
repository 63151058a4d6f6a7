import json
import shlex
from collections import deque

import numpy as np
import pytest
from toys import TIDE_POOLS, Bids

import boardlab
from boardlab.agents.turn import Mcts
from boardlab.experiments.verification.contract import BLOCKS, ENDS, LEGAL, NO_LEAK, REPEATS, UNCHANGED, WORKERS

GUESSER = """\
import sys
import numpy as np
from boardlab.agents.greenville import Guesser

class Mine(Guesser):
    def guess(self, view, rng):
        scores = view.fit + rng.normal((view.players, view.table_size))
        {}
        return scores
"""
PLAYER = """\
import random
from boardlab.agents.turn import TurnAgent

class Mine(TurnAgent):
    moves = 0

    def act(self, view, rng):
        self.moves += 1
        return {}
"""


@pytest.fixture
def failures(command, folder):
    (folder / "s.toml").write_text('game = "greenville"\n[rules]\nvariant = "hard"\n')
    (folder / "game.py").write_text(TIDE_POOLS)

    def verify(source, spec, *options):
        (folder / "mine.py").write_text(source)
        code, out, _ = command("verify", f"mine.py:{spec}", "--games=12", "--format=json", *options)
        failed = [row for row in json.loads(out) if row["verdict"] == "fail"]
        assert code == bool(failed)
        assert all(row["fix"] and row["replay"].endswith(f"--index {row['game']}") for row in failed)
        return [row["rule"] for row in failed]

    return verify


@pytest.mark.parametrize(
    ("fault", "rules"),
    [
        ("", []),
        ("scores = np.zeros((len(view), view.players), int)", [LEGAL]),
        ("scores += np.random.normal(size=scores.shape)", [REPEATS]),
        ("scores -= 3 * scores.mean(axis=0)", [BLOCKS]),
        ("scores *= 1 if '_pytest' in sys.modules else -1", [WORKERS]),
        ("assert '_pytest' in sys.modules", [WORKERS]),
        ("view.fit[:] = 0", [UNCHANGED]),
        ("view.cards.base.setflags(write=True); view.cards.base.fill(2)", [UNCHANGED]),
        ("view.secret", [NO_LEAK]),
        ("view._board.lives", [NO_LEAK]),
        ("while view.game[0] == 3: pass", [ENDS]),
    ],
)
def test_a_batch_agents_faults(failures, fault, rules):
    timeout = ["--timeout=2"] * (rules == [ENDS])
    assert failures(GUESSER.format(fault), "Mine", "--game=s.toml", *timeout) == rules


@pytest.mark.parametrize(
    ("move", "rules"),
    [
        ("rng.choice(view.actions)", []),
        ("7", [LEGAL]),
        ("random.choice(view.actions)", [REPEATS]),
        ("view.actions[3 * (self.moves > 4)]", [BLOCKS]),
        ("view.actions[hash(str(view.turn)) % 4]", [WORKERS]),
        ("'dive' if view._state.deck[-1] > 5 else 0", [NO_LEAK]),
    ],
)
def test_a_turn_agents_faults(failures, move, rules):
    assert failures(PLAYER.format(move), "Mine", "--game=game.py:TidePools") == rules


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ('[0, 1, 2, "dive"]', '[0, 1, 2, 3, "dive"]', [LEGAL]),
        (
            "rng.shuffle(self.deck)\n        self.pool",
            "__import__('random').shuffle(self.deck)\n        self.pool",
            [REPEATS],
        ),
        ('return {"pool"', 'self.pool.sort()\n        return {"pool"', [UNCHANGED]),
        ('"bags": self.bags}', '"bags": self.bags, "next": self.deck[-1]}', [NO_LEAK]),
        ("seat, rng):\n        rng.shuffle(self.deck)", "seat, rng):\n        pass", [NO_LEAK]),
        ('title = "Tide Pools"', "turn_limit = 5", [ENDS]),
    ],
)
def test_a_games_faults(failures, old, new, rules):
    assert old in TIDE_POOLS
    assert failures(TIDE_POOLS.replace(old, new), "TidePools") == rules


class TellsTheBid(Bids):
    def redo_bid(self, other, rng): ...


class ShufflesApart(Bids):
    def redeal(self, seat, rng):
        rng.shuffle(self.deck)
        rng.shuffle(self.hands[1 - seat])
        self.redo_bid(1 - seat, rng)


class Slotted:
    __slots__ = ("worth",)


class OddlyBuilt(Bids):
    def start(self, rng):
        super().start(rng)
        self.board, self.queue = np.full(3, np.nan), deque([Slotted(), object()])


@pytest.mark.parametrize(
    ("game", "leak"), [(Bids, ""), (OddlyBuilt, ""), (TellsTheBid, "laid[0]"), (ShufflesApart, "hands[1]")]
)
def test_hidden_hands_and_choices(game, leak):
    table = boardlab.verify(game, games=8).set_index("rule")
    assert table.attrs["passed"] == (not leak)
    assert leak in table.problem[NO_LEAK]


def test_people_get_the_rule_the_game_the_fix_and_a_replay_that_shows_it(command, folder):
    (folder / "mine.py").write_text(GUESSER.format("scores[view.game == 5] = np.nan"))
    code, out, _ = command("verify", "mine.py:Mine", "--games=8")
    assert code == 1
    for words in ("FAIL    legal moves", "In game 5: Scores must be numbers", "Likely fix", "skipped"):
        assert words in out
    assert "illegal move in game 5" in command(*shlex.split(out.partition("See it: boardlab")[2].splitlines()[0]))[2]


def test_the_built_in_agents_keep_the_contract_and_a_turn_agent_needs_its_game(folder):
    (folder / "game.py").write_text(TIDE_POOLS)
    assert set(boardlab.verify("greenville", games=6).verdict) == {"pass"}
    assert set(boardlab.verify(Mcts(budget=5), game="game.py:TidePools", games=6).verdict) == {"pass"}
    with pytest.raises(boardlab.BadInput, match="Name its game with --game"):
        boardlab.verify(Mcts)
