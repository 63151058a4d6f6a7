"""Playing one block of games."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from boardlab.experiments.loading.code import load_game
from boardlab.experiments.loading.data_files import Reads, noting_reads, read_by
from boardlab.experiments.loading.prints import prints_to_stderr
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.encoding import records_body
from boardlab.experiments.storage.game_digests import game_digests
from boardlab.experiments.study.cells import Match, ProbedMatch
from boardlab.experiments.workers.faults import Fault, users_trace
from boardlab.sim import heartbeat
from boardlab.sim.errors import AgentCrash, BrokenGame, IllegalMove
from boardlab.sim.game import Event, Outcomes


@dataclass(frozen=True)
class Block:
    """Games of one match that a worker plays together."""

    number: int  # of the piece of work that it belongs to
    match: Match
    games: range
    deaths: int = 0  # of workers that held it


@dataclass(frozen=True)
class Played:
    """The sums of some of a block's games, and their records if those were asked for."""

    number: int
    games: range
    tally: Tally
    records: bytes = b""
    seconds: float = 0  # of play, without compiling
    # Where users' code takes part:
    digests: bytes = b""  # of the first games, one after the other
    reads: Reads | None = None  # all that the code has read in this process


def play_block(
    match: Match,
    games: range,
    seed: int,
    tell: Callable[[Event], None] | None = None,
    wrap: Callable[[str, Any], Any] = lambda _, agent: agent,
) -> Outcomes | Fault:
    """Play these games with fresh agents. `wrap` gets each role and its agent, and gives what plays in its place."""
    with noting_reads(*match.programs), prints_to_stderr():  # an agent's prints are remarks, not results
        agents = {}
        for role, player in match.players:
            heartbeat.mark(role)
            try:
                agents[role] = wrap(role, player.build())
            except (Exception, SystemExit) as error:
                return Fault(role, games, trace=users_trace(error))
        heartbeat.mark("")
        try:
            game = load_game(match.game)()
            play = partial(game.play_probed, match.probe) if isinstance(match, ProbedMatch) else game.play
            outcomes: Outcomes = play(match.setup, agents, _numbers(games), seed, tell)
        except IllegalMove as error:
            return Fault(error.role, only(error.game), rule=error.rule)
        except AgentCrash as error:
            trace = users_trace(error.__cause__ or error)
            return Fault(error.role, games if error.game is None else only(error.game), trace=trace)
        except BrokenGame as error:
            trace = users_trace(error.__cause__) if error.__cause__ else ""
            return Fault("", only(error.game), error.rule, trace, fix=error.fix)
        except Exception as error:  # such as a lack of memory
            return Fault("", games, trace=users_trace(error))
    return outcomes


def tally_block(number: int, match: Match, games: range, seed: int, records: bool) -> Played | Fault:
    """Play these games, and sum them up."""
    outcomes = play_block(match, games, seed)
    if isinstance(outcomes, Fault):
        return outcomes
    tally = Tally.of(outcomes, _numbers(games), load_game(match.game).metrics)
    played = Played(number, games, tally, records_body(outcomes) if records else b"")
    if match.is_built_in:
        return played
    reads = read_by(match.programs[0]) if match.programs else None
    return replace(played, digests=game_digests(outcomes), reads=reads)


def only(game: int) -> range:
    """Return the range of that one game."""
    return range(game, game + 1)


def _numbers(games: range) -> np.ndarray:
    return np.arange(games.start, games.stop, games.step, dtype=np.int64)
