"""An agent that fails on request, and ways to watch a run from outside."""

import subprocess
import sys
import time

import psutil

STUDY = {"game": "greenville", "rules": {"variant": "hard"}, "agents": {"guesser": "mishap.py:Mishap"}}
STUDY_TOML = 'game = "greenville"\n[rules]\nvariant = "hard"\n[agents]\nguesser = "mishap.py:Mishap"\n'
AGENT = """\
import ctypes, os, pathlib, signal, time
from boardlab.agents.greenville import SimilarityGuesser

class Mishap(SimilarityGuesser):
    def __init__(self, how="", game=0, once=""):
        super().__init__()
        self.how, self.at, self.once = how, game, once

    def guess(self, view, rng):
        if self.how and view.round == 1 and self.at in view.game and not os.path.exists(self.once):
            if self.once:
                pathlib.Path(self.once).touch()
            getattr(self, self.how)()
        return super().guess(view, rng)

    def divide(self):
        return 1 // 0

    def sleep(self):
        try:
            time.sleep(1000)
        except Exception:
            pass

    def spin(self):
        return sum(iter(int, 1))  # in C, holding the interpreter's lock

    def crash(self):
        ctypes.string_at(0)

    def die(self):
        os.kill(os.getpid(), signal.SIGKILL)

    def die_with_parent(self):
        os.kill(os.getppid(), signal.SIGKILL)
        self.die()
"""


def write_study(folder):
    (folder / "mishap.py").write_text(AGENT)
    (folder / "s.toml").write_text(STUDY_TOML)


def start(*words, save_seconds=None):
    """The command in a process group of its own, as a terminal would start it."""
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from boardlab.experiments import cli\n"
        "from boardlab.experiments.running import session\n"
        f"session.SAVE_SECONDS = {save_seconds} or session.SAVE_SECONDS\n"
        "cli.main()"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", script, *map(str, words)], start_new_session=True, **pipes)


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
