"""Trying a game's parameters in a process of their own, since bad ones can crash or hang OpenSpiel's C++.

That process runs this file as a script, so the file imports nothing of boardlab's.
"""

import json
import re
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from random import Random
from typing import Any

_GAMES, _MOVES, _SECONDS = 5, 1_000, 30
_MOST_BYTES = 4 * 2**30
_SOURCE_LINE = re.compile(r"\S+\.(?:cc|h):\d+\s*")


@cache
def fault(name: str, parameters: tuple[tuple[str, Any], ...], readers: tuple[str, ...], redealt: bool) -> str:
    """Return what goes wrong in a few random games with these parameters, or "" if nothing does.

    `readers` are the state's methods that are asked what a seat knows. With `redealt`, dealing anew is tried too.
    """
    order = json.dumps({"path": list(map(str, sys.path)), "game": [name, dict(parameters), readers, redealt]})
    try:
        done = subprocess.run(
            [sys.executable, "-P", __file__], input=order.encode(), capture_output=True, timeout=_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        return f"a few random games took over {_SECONDS} seconds"
    try:
        return str(json.loads(done.stdout.splitlines()[-1]))
    except (IndexError, ValueError):
        return "OpenSpiel crashes"


def _play(name: str, parameters: dict[str, Any], readers: list[str], redealt: bool) -> str:
    rules, rng, moves = import_module("pyspiel").load_game(name, parameters), Random(0), 0
    seats = range(rules.num_players())
    if "players" in parameters and parameters["players"] != len(seats):
        return f"the game would still have {len(seats)} {'seat' if len(seats) == 1 else 'seats'}"
    for _ in range(_GAMES):
        state = rules.new_initial_state()
        while moves < _MOVES and not state.is_terminal():
            if state.is_chance_node():
                if not (outcomes := [outcome for outcome, chance in state.chance_outcomes() if chance > 0]):
                    return "a chance event has no outcome"
                state.apply_action(rng.choice(outcomes))
                continue
            moves += 1
            legal = [state.legal_actions(seat) for seat in seats]
            if not any(legal):
                return "nobody can move, though the game is not over"
            for reader in readers:
                getattr(state, reader)(max(state.current_player(), 0))
            if redealt:
                state.resample_from_infostate(state.current_player(), rng.random)
            if state.is_simultaneous_node():
                state.apply_actions([rng.choice(own) if own else -1 for own in legal])
            else:
                state.apply_action(rng.choice(legal[state.current_player()]))
        if not all(abs(one) < float("inf") for one in state.returns()):
            return "a return is no number"
        str(state)
    return "" if moves else "the game is over before the first move"


def _main() -> None:
    order = json.load(sys.stdin)
    sys.path[:] = order["path"]
    with suppress(ImportError, ValueError, OSError):  # not every system has such limits
        resource = import_module("resource")
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
    try:
        found = _play(*order["game"])
    except MemoryError:
        found = "OpenSpiel runs out of memory"
    except Exception as error:
        said = "; ".join(_SOURCE_LINE.sub("", str(error)).strip().splitlines()).rstrip(". ")
        found = f'OpenSpiel says "{said[:200]}"' if type(error).__name__ == "SpielError" else "OpenSpiel fails"
    print("\n" + json.dumps(found))


if __name__ == "__main__":
    _main()
