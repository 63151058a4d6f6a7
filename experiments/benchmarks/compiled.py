"""Compiled turn games against OpenSpiel's C++ search and against their own Python form, on one core."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median
from typing import Annotated, Any

import numpy as np
import typer

import boardlab
from boardlab.agents.native import mcts
from boardlab.agents.turn import Mcts
from boardlab.sim import examples
from boardlab.sim.errors import BadInput
from boardlab.sim.examples.connect_four import ConnectFour
from boardlab.sim.examples.hearts import Hearts
from boardlab.sim.examples.pig import Pig
from boardlab.sim.turn.adapter import adapted
from boardlab.sim.turn.block import Block
from boardlab.sim.turn.compiled.kernel_block import KernelBlock
from boardlab.sim.turn.compiled.seating import FIRST_ROOM
from boardlab.sim.turn.driver import SEAT_ROLES
from boardlab.sim.turn.openspiel.library import pyspiel

PLAYOUTS = 1_000
#: Each example with OpenSpiel's game of the same rules, and the games that one pass plays.
PEERS = {
    "connect_four": (ConnectFour, "connect_four", 40),
    "pig": (Pig, "pig(winscore=100)", 2),
    "hearts": (Hearts, "hearts(pass_cards=false)", 4),
}
_PASSES, _MEMORY_MB = 3, 1_000
_EXAMPLES = Path(examples.__path__[0])


def our_playouts(game: Any, games: int, seed: int) -> float:
    """Return the playouts a second of `mcts` in whole games against itself."""
    adapter: Any = adapted(game)()
    machine, agent = adapter.machine(adapter.set_up(adapter.settings())), Mcts(budget=PLAYOUTS)
    own, unmoved = mcts.seated(agent, machine, 8 * FIRST_ROOM), np.zeros(games, np.int64)
    block = Block(np.arange(games), unmoved, unmoved, dict.fromkeys(SEAT_ROLES, agent), seed)
    start = time.perf_counter()
    KernelBlock(block, {0: machine}, dict.fromkeys(SEAT_ROLES, own), FIRST_ROOM).play()
    return float(own.data[mcts.PLAYOUTS] / (time.perf_counter() - start))


def their_playouts(name: str, games: int, seed: int) -> float:
    """Return the same for `MCTSBot`. Only its searches are timed, and like ours it makes none for a forced move."""
    spiel, rng = pyspiel(), Random(seed)
    game, playouts, seconds = spiel.load_game(name), 0, 0.0
    bot = spiel.MCTSBot(game, spiel.RandomRolloutEvaluator(1, seed), 2.0, PLAYOUTS, _MEMORY_MB, True, seed, False)
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node() or len(state.legal_actions()) == 1:
                state.apply_action(rng.choice(state.legal_actions()))  # in these games, all outcomes are equally likely
                continue
            start = time.perf_counter()
            root = bot.mcts_search(state)
            playouts, seconds = playouts + root.explore_count, seconds + time.perf_counter() - start
            state.apply_action(root.best_child().action)
    return playouts / seconds


def search_speeds(scale: float) -> None:
    """Print the playouts beside OpenSpiel's. The two take turns, so that a busy machine slows both."""
    for name, (game, peer, games) in PEERS.items():
        our_playouts(game, 1, 0)
        count = max(1, round(scale * games))
        passes = [
            (our_playouts(game, count, seed), their_playouts(peer, count, seed)) for seed in range(1, _PASSES + 1)
        ]
        ours, theirs = (median(own) for own in zip(*passes, strict=True))
        ratio = median(one / other for one, other in passes)
        print(f"{name}: {ours:,.0f} playouts a second, and OpenSpiel {theirs:,.0f}: {ratio:.1f} times", flush=True)


def python_form(folder: Path) -> str:
    """Write Foundry without `@compiled` into a folder, and return its name for a study."""
    lines = (_EXAMPLES / "foundry.py").read_text().splitlines(True)
    (folder / "foundry.py").write_text("".join(line for line in lines if not line.startswith("@compiled")))
    (folder / "foundry-cards.csv").write_bytes((_EXAMPLES / "foundry-cards.csv").read_bytes())
    return f"{folder / 'foundry.py'}:Foundry"


def _seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def game_speeds(scale: float) -> None:
    """Print the games a second of whole sweeps of Foundry, in its two forms."""
    with tempfile.TemporaryDirectory() as folder:
        forms = f"{_EXAMPLES / 'foundry.py'}:Foundry", python_form(Path(folder))

        def speed(game: str, agent: str, games: int) -> float:
            study, count = {"game": game, "agents": {"all": agent}}, max(1, round(scale * games))
            return count / _seconds(lambda: boardlab.sweep(study, games=count, jobs=1, progress=False))

        for agent, sizes in {"random": (200_000, 5_000), "greedy": (10_000, 400), "mcts": (400, 8)}.items():
            speed(forms[0], agent, 1)
            passes = [
                [speed(form, agent, size) for form, size in zip(forms, sizes, strict=True)] for _ in range(_PASSES)
            ]
            fast, slow = (median(own) for own in zip(*passes, strict=True))
            print(
                f"Foundry, {agent}: {fast:,.0f} games a second, and in Python {slow:,.1f}: {fast / slow:.1f} times",
                flush=True,
            )


def _command(*words: str, cache: str) -> float:
    call, names = [sys.executable, "-m", "boardlab", *words], {**os.environ, "BOARDLAB_CACHE": cache}
    return _seconds(lambda: subprocess.run(call, env=names, check=True, capture_output=True))


def compile_times(scale: float) -> None:
    """Print what each example's first run takes beyond a later one, from an empty cache."""
    games = {"pig": "Pig", "connect_four": "ConnectFour", "hearts": "Hearts", "foundry": "Foundry"}
    with tempfile.TemporaryDirectory() as cache:
        runs = [(name, "random", "with the kernel that all games share" * (name == "pig")) for name in games]
        for name, agent, what in [
            *runs,
            ("pig", "greedy", "only greedy's kernel"),
            ("pig", "mcts", "only that of mcts"),
        ]:
            words = "sweep", f"{_EXAMPLES / name}.py:{games[name]}", "--games=1", "--jobs=1", f"--set=all={agent}"
            seconds = _command(*words, cache=cache) - _command(*words, cache=cache)
            print(f"{name}, {agent}: compiles for {seconds:.1f} s {what}".rstrip(), flush=True)


def diagnosis_times(scale: float) -> None:
    """Print how long `diagnose` takes on Foundry's two forms with all cores. Neither finds a trained player."""
    with tempfile.TemporaryDirectory() as folder:
        forms, cache = (f"{_EXAMPLES / 'foundry.py'}:Foundry", python_form(Path(folder))), f"{folder}/cache"
        _command("diagnose", forms[0], "--set=all.training=500", "--games=20", cache=cache)  # which compiles
        fast, slow = (_command("diagnose", form, cache=cache) for form in forms)
        print(f"diagnose: {fast:.0f} s, and in Python {slow:.0f} s: {slow / fast:.1f} times", flush=True)


PARTS = {"search": search_speeds, "games": game_speeds, "compiling": compile_times, "diagnose": diagnosis_times}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Any of: {', '.join(PARTS)}. Left out: all.")] = None,
    scale: Annotated[float, typer.Option(min=0.0001, help="A factor on the games of search and games.")] = 1.0,
) -> None:
    """The part "search" needs the openspiel extra, and "diagnose" takes about ten minutes."""
    if unknown := set(parts or ()) - PARTS.keys():
        sys.exit(f'Error: there is no part "{min(unknown)}". Use any of: {", ".join(PARTS)}.')
    try:
        for part in parts or PARTS:
            PARTS[part](scale)
    except BadInput as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    typer.run(main)
