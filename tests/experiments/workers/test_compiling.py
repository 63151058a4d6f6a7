"""Compiling, with a kernel that no cache has."""

import signal

import numba
import pytest
from numba.core import event
from toys import Nim

import boardlab
from boardlab.agents.turn import RandomPlayer
from boardlab.experiments.workers.compiling import watching_compiler


def fresh_kernel():
    def one():
        return 1

    one.__module__ = "boardlab.sim"
    return numba.njit(one)


def compiling_agent(swallows=False):
    class Compiling(RandomPlayer):
        kernel = staticmethod(fresh_kernel())

        def act(self, view, rng):
            try:
                return self.kernel()
            except BaseException:
                if not swallows:
                    raise
                return view.actions[-1]

    return {"set": {"all": Compiling, "heap": 3}}


@pytest.mark.parametrize(("jobs", "swallows"), [(1, False), (1, True), (2, False)])
def test_it_is_a_stage_of_its_own_and_changes_no_game(jobs, swallows):
    events = []
    table = boardlab.sweep({"game": Nim}, games=5, jobs=jobs, progress=events.append, **compiling_agent(swallows))
    assert table["mean_turns"].tolist() == [2, 1]
    assert [event.stage for event in events if event.message] == ["compiling"]
    assert events[-1].stage == "playing"


@pytest.mark.parametrize("run", [lambda *study, **set: boardlab.sweep(*study, games=1, jobs=1, **set), boardlab.replay])
def test_it_is_announced_once_outside_a_terminal(run, capsys):
    agent = compiling_agent()
    for _ in range(2):
        run({"game": Nim}, **agent)
    assert capsys.readouterr().err.count("Compiling the game") == 1


def test_a_signal_waits_until_the_compiler_is_between_two_passes():
    steps = []

    class Interrupting(event.Listener):
        def on_start(self, _):
            steps.append("began")
            signal.raise_signal(signal.SIGINT)
            steps.append("went on")

        def on_end(self, _):
            pass

    before, kernel = signal.signal(signal.SIGINT, signal.default_int_handler), fresh_kernel()
    try:
        with (
            pytest.raises(KeyboardInterrupt),
            watching_compiler(),
            event.install_listener("numba:compile", Interrupting()),
        ):
            kernel()
        assert (steps, signal.getsignal(signal.SIGINT)) == (["began", "went on"], signal.default_int_handler)
    finally:
        signal.signal(signal.SIGINT, before)
    assert kernel() == 1
