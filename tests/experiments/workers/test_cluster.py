"""A real scheduler and two worker processes, on loopback."""

import json
import shutil
import socket
import ssl
import subprocess
import sys
from pathlib import Path

import dask
import distributed
import numpy as np
import psutil
import pytest
import toys
from mishaps import STUDY, gone, until, write_study

import boardlab
from boardlab.experiments.storage.ranges import Pieces
from boardlab.experiments.workers import cluster as cluster_module
from boardlab.experiments.workers.cluster_checks import connection_fault, version_mismatch
from boardlab.sim.greenville.deck import STAND_IN

pytestmark = pytest.mark.usefixtures("no_chart")
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


class Cluster:
    def __init__(self, home, *options):
        self.home, self.processes = home, []
        self.start("scheduler", "--port=0", f"--scheduler-file={home / 'address'}", *options)
        self.address = until(self._address)

    def _address(self):
        try:
            return json.loads((self.home / "address").read_text())["address"]
        except (OSError, ValueError):
            return None

    def start(self, *words):
        with (self.home / f"{len(self.processes)}.log").open("w") as log:
            words = [sys.executable, "-m", "dask", *words, *LOOPBACK]
            self.processes.append(subprocess.Popen(words, cwd=self.home, stdout=log, stderr=log))

    def start_worker(self, *options):
        self.start("worker", self.address, "--nthreads=1", "--no-nanny", f"--local-directory={self.home}", *options)

    def add_workers(self, count):
        for _ in range(count):
            self.start_worker()
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)

    def set_version(self, version, workers):
        with distributed.Client(self.address, set_as_default=False) as client:
            client.run(setattr, boardlab, "__version__", version, workers=list(client.nthreads())[:workers])

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(tmp_path_factory):
    running = Cluster(tmp_path_factory.mktemp("cluster"))
    yield running
    running.stop()


TRAVELLER = """\
import pathlib
import numpy as np
import pieces.noise
from boardlab.agents.greenville import SimilarityGuesser
SCALE = np.load(pathlib.Path(__file__).with_name("scale.npy"))
class Traveller(SimilarityGuesser):
    def __init__(self, table="offset.txt"):
        super().__init__(noise=pieces.noise.NOISE * float(SCALE[0]) + float(np.loadtxt(table)))
"""


# One cluster goes through all of this, since starting one takes longer than anything that is asked of it.
@pytest.mark.slow
def test_a_clusters_life(cluster, folder, command, monkeypatch):
    write_study(folder)
    refuses_to_start_without_workers(cluster, command, monkeypatch)
    cluster.add_workers(2)
    gives_the_tables_of_one_and_two_processes(cluster, command)
    needs_none_of_the_users_files_on_disk(cluster, folder, monkeypatch)
    reports_the_users_own_traceback(cluster, folder)
    ends_the_games_of_a_stopped_run(cluster, folder, monkeypatch)
    refuses_a_worker_of_another_version(cluster, command)
    survives_the_loss_of_a_process_and_of_a_worker(cluster, folder)
    keeps_what_is_finished_when_the_scheduler_is_lost(cluster, monkeypatch)


def refuses_to_start_without_workers(cluster, command, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(cluster_module, "FIRST_WORKER_SECONDS", 0.2)
        patch.setattr(cluster_module, "_POLL", 0.1)
        code, _, err = command("sweep", "--cluster", cluster.address, "--out=nothing")
    assert (code, "Waiting up to" in err, f"dask worker {cluster.address}" in err) == (2, True, True)
    assert not Path("nothing").exists()


def gives_the_tables_of_one_and_two_processes(cluster, command):
    Path("bands.toml").write_text('game = "greenville"\n[[band]]\nwhere = {}\nlow = 0.1\n')
    for words in (
        "sweep --games=150 --vary=players=3,6",
        "compare s.toml --baseline=players=3 --precision=0.03",
        "impact s.toml --set=variant=easy --games=100",
        "tune s.toml --target=0.4 --vary=cards_to_win=3,4 --games=300",
        "check bands.toml --games=200",
        "cards --games=200",
        "calibrate sample --agent=noisy-oracle --games=100",
    ):
        ways = ["--jobs=1", f"--cluster={cluster.address}"] + ["--jobs=2"] * words.startswith("sweep")
        (answer,) = {command(*words.split(), way, "--format=csv")[:2] for way in ways}
        assert answer[0] == 0
    Path("tide_pools.py").write_text(toys.TIDE_POOLS)
    for place, options in {"here": {"jobs": 1}, "there": {"cluster": cluster.address}}.items():
        boardlab.sweep("tide_pools.py:TidePools", set={"all": "random"}, games=250, out=place, records=True, **options)
    assert boardlab.load_run("here").records().equals(boardlab.load_run("there").records())


def needs_none_of_the_users_files_on_disk(cluster, folder, monkeypatch):
    (folder / "own/pieces").mkdir(parents=True)
    files = {"own/traveller.py": TRAVELLER, "own/pieces/noise.py": "NOISE = 0.3", "offset.txt": "0.1"}
    for name, text in files.items():
        Path(name).write_text(text)
    np.save("own/scale.npy", [2.0] * 1_000)
    shutil.copy(STAND_IN, "own/cards.csv")
    settings = {"guesser": "own/traveller.py:Traveller", "deck": "own/cards.csv"}
    prepare = cluster_module.ClusterPool.prepare

    def and_then_take_the_disk_away(pool, resolver):
        prepare(pool, resolver)
        shutil.rmtree("own")
        Path("offset.txt").unlink()

    with monkeypatch.context() as patch:
        patch.setattr(cluster_module.ClusterPool, "prepare", and_then_take_the_disk_away)
        patch.setattr("boardlab.experiments.loading.data_files.FileWatch.check", lambda _: None)
        table = boardlab.sweep(STUDY, set=settings, games=500, cluster=cluster.address)
    same = boardlab.sweep(STUDY, set={"guesser": {"kind": "similarity", "noise": 0.7}}, games=500, jobs=1)
    assert table.equals(same)


def reports_the_users_own_traceback(cluster, folder):
    with pytest.raises(boardlab.RunFailed, match=r"(?s)in game 77:.*return 1 // 0") as failure:
        boardlab.sweep(STUDY, set={"guesser.how": "divide", "guesser.game": 77}, games=99, cluster=cluster.address)
    assert f'File "{folder / "mishap.py"}"' in str(failure.value)


def ends_the_games_of_a_stopped_run(cluster, folder, monkeypatch):
    def interrupt_once_it_hangs(_):
        if (folder / "hanging").exists():
            players.extend(child for one in cluster.processes[1:] for child in psutil.Process(one.pid).children())
            raise KeyboardInterrupt

    players, hang = [], {"guesser.how": "spin", "guesser.once": str(folder / "hanging")}
    with monkeypatch.context() as patch:
        patch.setattr(cluster_module.ClusterPool, "check", interrupt_once_it_hangs)
        with pytest.raises(KeyboardInterrupt):
            boardlab.sweep(STUDY, set=hang, games=1, timeout=0, cluster=cluster.address)
    assert until(lambda: any(map(gone, players)), seconds=30)


def refuses_a_worker_of_another_version(cluster, command):
    cluster.set_version("0.0.1", workers=1)
    code, out, err = command("sweep", "s.toml", "--cluster", cluster.address)
    assert (code, out) == (2, "")
    assert "has boardlab 0.0.1" in err
    cluster.set_version(boardlab.__version__, workers=2)


def survives_the_loss_of_a_process_and_of_a_worker(cluster, folder):
    expected = boardlab.sweep(STUDY, games=3_000, jobs=1)

    def sweep(how):
        mishap = {"guesser.how": how, "guesser.game": 1_700, "guesser.once": str(folder / how)}
        return boardlab.sweep(STUDY, set=mishap, games=3_000, block_size=500, cluster=cluster.address)

    with pytest.warns(boardlab.StudyWarning, match="A worker was lost"):
        assert sweep("die").equals(expected)
    assert sweep("die_with_parent").equals(expected)
    assert sorted(process.poll() is None for process in cluster.processes[1:]) == [False, True]


def keeps_what_is_finished_when_the_scheduler_is_lost(cluster, monkeypatch):
    add = Pieces.add
    with monkeypatch.context() as patch:
        patch.setattr(Pieces, "add", lambda *finished: (add(*finished), cluster.processes[0].kill()))
        with pytest.raises(boardlab.RunFailed, match=r"(?s)has stopped answering.*games are saved in run"):
            boardlab.sweep(STUDY, games=50_000, block_size=100, cluster=cluster.address, out="run")
    assert boardlab.sweep(STUDY, games=50_000, jobs=1, out="run").equals(boardlab.sweep(STUDY, games=50_000, jobs=1))


# A preload for Dask: the machine claims another Python, and leaves a file if it is sent a function.
OTHER_PYTHON = """\
import pathlib
from distributed import versions
versions.get_system_info = lambda real=versions.get_system_info: real() | {"python": "3.9.1.final.0"}
def dask_setup(server):
    def note(*_, **__):
        pathlib.Path(__file__).with_name("was sent a function").touch()
    server.handlers["run"] = server.stream_handlers["compute-task"] = server.stream_handlers["update-graph"] = note
"""
OUR_PYTHON = f"this program Python {sys.version_info.major}.{sys.version_info.minor}."
TOY = "tide_pools.py:TidePools"


@pytest.fixture
def other_python(folder):
    """The option that makes a scheduler or a worker claim another Python. It must never be sent a function."""
    (folder / "other_python.py").write_text(OTHER_PYTHON)
    (folder / "tide_pools.py").write_text(toys.TIDE_POOLS)
    yield f"--preload={folder / 'other_python.py'}"
    assert not (folder / "was sent a function").exists()


def sweep_during(event, monkeypatch, **options):
    """Sweep the toy game, and call `event` once, when its first games are finished."""
    add, events = Pieces.add, [event]
    with monkeypatch.context() as patch:
        patch.setattr(Pieces, "add", lambda *finished: (add(*finished), events and events.pop()()))
        return boardlab.sweep(TOY, set={"all": "random"}, **options)


@pytest.mark.slow
def test_a_scheduler_with_another_python_is_refused(other_python, folder):
    cluster = Cluster(folder, other_python)
    try:
        with pytest.raises(boardlab.BadInput) as refusal:
            boardlab.sweep(TOY, cluster=cluster.address)
    finally:
        cluster.stop()
    assert refusal.value.cause == f"the scheduler {cluster.address} has Python 3.9, and {OUR_PYTHON}"


@pytest.mark.slow
def test_workers_are_compared_whenever_they_join(cluster, other_python, monkeypatch):
    def replace_the_only_worker():
        cluster.processes[1].kill()
        cluster.start_worker()

    cluster.add_workers(1)
    options = {"cluster": cluster.address, "block_size": 20}
    table = sweep_during(replace_the_only_worker, monkeypatch, games=400, out="replaced", **options)
    assert cluster.processes[1].poll() is not None
    assert table.equals(boardlab.sweep(TOY, set={"all": "random"}, games=400, jobs=1))

    refusal = rf"the worker tcp://127.0.0.1:\d+ has Python 3.9, and {OUR_PYTHON} Start that worker again"
    with pytest.raises(boardlab.RunFailed, match=refusal):
        sweep_during(lambda: cluster.start_worker(other_python), monkeypatch, games=10**6, out="joined", **options)
    with pytest.raises(boardlab.BadInput, match=refusal):
        boardlab.sweep(TOY, **options)


def test_which_versions_must_agree():
    def machine(python="3.12.1.final.0", dask="2026.1.0"):
        return {"host": {"python": python}, "packages": {"distributed": dask}}

    def mismatch(**worker):
        report = {"client": machine(), "scheduler": machine(), "workers": {"a": machine(), "b": machine(**worker)}}
        return version_mismatch("s", report)

    assert mismatch(python="3.12.9.final.0") is None
    assert mismatch(python="3.13.1.final.0")[0] == "the worker b has Python 3.13, and this program Python 3.12."
    assert mismatch(dask="2025.5.1") is None


@pytest.mark.parametrize(
    ("scheme", "files", "said"),
    [
        ("tls", {}, "lack distributed.comm.tls.ca-file and distributed.comm.tls.client.cert"),
        ("tls", {"ca-file": "junk.pem"}, "lack distributed.comm.tls.client.cert"),
        ("tls", {"ca-file": "gone.pem", "client.cert": "junk.pem"}, "gone.pem, which .*ca-file names, is not there"),
        ("tls", {"ca-file": "junk.pem", "client.cert": "junk.pem", "client.key": "gone.pem"}, "client.key names"),
        ("tcp", {"ca-file": "junk.pem", "client.cert": "gone.pem"}, "client.cert names, is not there"),
        ("tls", {"ca-file": "junk.pem", "client.cert": "junk.pem"}, "cannot be loaded"),
        ("tls", {"ca-file": "text\nin place", "client.cert": "junk.pem"}, "cannot be loaded"),
    ],
)
def test_a_missing_certificate_is_named(folder, scheme, files, said):
    (folder / "junk.pem").write_text("no certificate")
    files = dict.fromkeys(["ca-file", "client.cert", "client.key"]) | files
    settings = {f"distributed.comm.tls.{name}": file for name, file in files.items()}
    with dask.config.set(settings), pytest.raises(boardlab.BadInput, match=f"TLS certificate.*{said}"):
        cluster_module.checked_address(f"{scheme}://127.0.0.1:8786")


def test_a_failed_handshake_is_not_taken_for_silence():
    error = OSError("Timed out")
    error.__cause__ = ssl.SSLCertVerificationError("certificate verify failed")
    assert "TLS handshake failed" in connection_fault(error)[0]


def test_nothing_listens_there(command, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        code, _, err = command("sweep", f"--cluster=127.0.0.1:{reserved.getsockname()[1]}", "--jobs=2")
    assert (code, "no Dask scheduler answers there" in err, "--jobs: changes nothing" in err) == (2, True, True)


@pytest.mark.parametrize("address", ["", "localhost", "http://127.0.0.1:8787/status", "127.0.0.1:99999"])
def test_what_is_no_address(command, address):
    code, _, err = command("sweep", f"--cluster={address}")
    assert (code, "is not a scheduler's address" in err) == (2, True)


def test_without_the_extra(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    code, _, err = command("sweep", "--cluster=127.0.0.1:8786")
    assert (code, err.count("\n"), 'pip install ".[cluster]"' in err) == (2, 1, True)
