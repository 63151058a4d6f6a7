"""The kernels' cache, in a copy of the package so that its sources can be changed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import boardlab

ROOT = Path(__file__).parents[3]
PROBE = """
from boardlab.sim import caller
value = caller.answer()
print(value, "loaded" if caller.answer.stats.cache_hits else "compiled")
"""


@pytest.fixture
def probe(tmp_path):
    package = tmp_path / "boardlab"
    shutil.copytree(ROOT / "sim", package / "sim", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(boardlab.__file__, package)
    head = "from boardlab.sim.kernels.jit import helper, kernel\n"
    (package / "sim/caller.py").write_text(
        head + "from boardlab.sim.callee import value\n@kernel\ndef answer():\n    return value()\n"
    )

    def run(value, cache=tmp_path / "cache"):
        (package / "sim/callee.py").write_text(head + f"@helper\ndef value():\n    return {value}\n")
        environment = os.environ | {"BOARDLAB_CACHE": str(cache)}
        return subprocess.check_output([sys.executable, "-B", "-c", PROBE], cwd=tmp_path, env=environment, text=True)

    return run


@pytest.mark.slow
def test_kernels_compile_once_and_again_after_a_callee_changes_or_the_cache_is_damaged(probe, tmp_path):
    assert [probe(1), probe(1), probe(2)] == ["1 compiled\n", "1 loaded\n", "2 compiled\n"]
    for file in (tmp_path / "cache").rglob("*.nb?"):
        file.write_bytes(b"damaged")
    assert [probe(2), probe(2)] == ["2 compiled\n", "2 loaded\n"]
    assert not list((tmp_path / "boardlab").rglob("*.nb?"))


def test_kernels_run_where_nothing_can_be_cached(probe, tmp_path):
    (tmp_path / "a file").touch()
    assert probe(1, cache=tmp_path / "a file/cache") == "1 compiled\n"


WAITING = """
import os, pathlib, time
from boardlab.sim import caller
pathlib.Path(f"ready-{os.getpid()}").touch()
while len(list(pathlib.Path().glob("ready-*"))) < 2:
    time.sleep(0.001)
"""


@pytest.mark.slow
def test_of_two_processes_that_start_together_only_one_compiles(probe, tmp_path):
    probe(7)
    environment = os.environ | {"BOARDLAB_CACHE": str(tmp_path / "empty")}
    words = [sys.executable, "-B", "-c", WAITING + PROBE]
    both = [subprocess.Popen(words, cwd=tmp_path, env=environment, text=True, stdout=subprocess.PIPE) for _ in range(2)]
    assert sorted(one.communicate(timeout=200)[0] for one in both) == ["7 compiled\n", "7 loaded\n"]


@pytest.mark.slow
def test_the_list_of_a_first_starts_kernels_is_current():
    words = [sys.executable, "-m", "boardlab.experiments.games.greenville.first_kernels"]
    stored = (ROOT / "agents/greenville/first_kernels.csv").read_text()
    assert subprocess.check_output(words, text=True) == stored, "Run `make first-kernels`."
