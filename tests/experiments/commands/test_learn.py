"""Training as the lab does it: `learn`, the cache, run folders, files of players, and faults."""

import io
import json
import shutil
import threading
import zipfile
from pathlib import Path

import lessons
import numpy as np
import pytest

import boardlab
from boardlab.experiments.analysis.meetings import GENERAL_AGENTS
from boardlab.experiments.benchmarks import learning
from boardlab.experiments.running import classroom
from boardlab.sim import examples

pytestmark = [pytest.mark.usefixtures("no_chart"), pytest.mark.filterwarnings("ignore:.*lost in every game")]
POOLS = f"{Path(examples.__file__).with_name('tide_pools.py')}:TidePools"


@pytest.fixture
def doors(folder):
    shutil.copy(lessons.__file__, "game.py")
    return {"game": "game.py:Doors", "games": 100, "agents": {"all": {"kind": "learned", "training": 1_500}}}


def run(study, command=boardlab.sweep, **options):
    """Return the table, and the events of training."""
    events = []
    table = command(study, **{"jobs": 1, "progress": events.append} | options)
    return table, [event for event in events if event.stage == "training"]


def players(folder):
    return {file.name: file.read_bytes() for file in Path(folder, "players").glob("*.npz")}


def pools(training=400):
    return {"game": POOLS, "games": 60, "agents": {"all": {"kind": "learned", "training": training}}}


def test_the_weights_and_the_games_are_the_same_for_any_jobs_and_block_size(folder, player_cache):
    one = run(pools(), vary={"head_start": [0, 2]}, out="one")[0]
    shutil.rmtree(player_cache)
    other, events = run(pools(), vary={"head_start": [0, 2]}, out="other", jobs=3, block_size=7)
    assert events
    assert one.equals(other)
    assert players("one") == players("other")
    assert len(set(players("one").values())) == 2


def test_it_says_beforehand_how_long_it_takes_and_counts_the_games_of_training(doors):
    table, events = run(doors)
    assert events[0].message == "Training a player for Doors. That takes less than a minute, and is done once."
    assert [(event.games_done, event.games_planned) for event in (events[0], events[-1])] == [
        (0, 1_500),
        (1_500, 1_500),
    ]
    assert "leave out the luck of training" in table.attrs["assumptions"][0]


def test_the_cache_goes_by_code_rules_and_seed(doors):
    assert [bool(run(doors, **options)[1]) for options in ({}, {"games": 7}, {"seed": 2})] == [True, False, True]
    assert run(doors, set={"shift": 1})[1]
    Path("game.py").write_text(Path("game.py").read_text().replace("self.sign + self.shift", "self.sign + 2"))
    table, events = run(doors)
    assert (bool(events), table["win_rate"][0]) == (True, 1)


def test_the_cache_notices_a_file_that_only_play_reads(doors):
    reading = "int(__import__('pathlib').Path('shift.txt').read_text())"
    Path("game.py").write_text(Path("game.py").read_text().replace("self.sign + self.shift", f"self.sign + {reading}"))
    for shift in "01":
        Path("shift.txt").write_text(shift)
        assert run(doors)[0]["win_rate"][0] == 1


def test_each_cell_gets_a_player_for_its_own_rules(doors):
    table, events = run(doors, vary={"shift": [0, 1, 2]}, set={"all.training": 8_000})
    assert table["win_rate"].tolist() == [1, 1, 1]
    assert events[-1].games_done == 5_000 + 3 * 3_000


def test_a_stopped_training_goes_on_to_the_same_weights(folder, player_cache, monkeypatch):
    monkeypatch.setattr(classroom, "_SAVE_SECONDS", 0)
    stop = threading.Event()
    with pytest.raises(boardlab.Stopped, match="The training so far is kept"):
        boardlab.sweep(pools(), out="run", jobs=1, stop=stop, progress=lambda one: one.games_done > 300 and stop.set())
    shutil.rmtree(player_cache)
    assert 0 < run(pools(), out="run")[1][-1].games_done < 120
    shutil.rmtree(player_cache)
    run(pools(), out="whole")
    assert players("run") == players("whole")
    assert not Path("run/players/training").exists()


def test_a_run_folder_keeps_plain_arrays_and_its_replays_and_bands_use_them(folder, player_cache):
    table = run(pools(), out="run", records=True)[0]
    shutil.rmtree(player_cache)
    for content in players("run").values():
        assert all(array.dtype != object for array in np.load(io.BytesIO(content), allow_pickle=False).values())
    won = boardlab.load_run("run").records().query("seat == 1")["won"] > 0
    assert [boardlab.replay("run", index=index, where={"seat": 1}).won for index in range(8)] == won.tolist()[:8]
    again, events = run("run")
    assert (again.equals(table), events) == (True, [])
    assert not run("run", out="run", games=80, records=True)[1]
    assert not player_cache.exists()


def test_overwriting_with_another_seed_trains_another_player(folder):
    run(pools(), out="run")
    before = players("run")
    run(pools(), out="run", seed=2, overwrite=True)
    assert players("run") != before


@pytest.fixture
def few_playouts(monkeypatch):
    monkeypatch.setitem(GENERAL_AGENTS["mcts"], "budget", 3)


@pytest.mark.usefixtures("few_playouts")
def test_learn_gives_the_curve_and_a_file_that_plays_as_the_player_does(folder, command):
    words = [POOLS, "--set=all.training=2000", "--games=20", "--jobs=1"]
    code, out, _ = command("learn", *words, "--write=pools.npz", "--out=run")
    table = boardlab.load_run("run").results
    assert code == 0
    assert {"trained_games", "opponent", "win_rate", "ci_low", "ci_high"} <= {*table.columns}
    assert list(dict.fromkeys(table["opponent"])) == ["random", "greedy", "mcts", "earlier"]
    assert table["trained_games"].unique().tolist() == [62, 250, 500, 1_000, 1_500, 2_000]
    assert "After 2,000 games of training, the player beats random" in out
    assert "How well has the player learned?" in boardlab.report("run").read_text()
    from_file, events = run(pools(), set={"all": {"kind": "learned", "file": "pools.npz", "training": None}})
    assert not events
    assert from_file.equals(run(pools(2_000))[0])


@pytest.mark.usefixtures("few_playouts")
def test_learn_says_when_the_player_has_failed(folder):
    with pytest.warns(boardlab.StudyWarning, match="has failed to beat greedy"):
        boardlab.learn(POOLS, set={"all.training": 0}, games=40, jobs=1)


def test_a_cooperative_curve_sets_the_others_rates_beside_it_and_leaves_out_who_cannot_play(doors):
    last = boardlab.learn(doors, games=300, jobs=1).tail(2)
    assert last["opponent"].tolist() == ["random", "earlier"]
    assert last["win_rate"].tolist() == [1, 1]
    assert last["opponent_rate"].tolist() == pytest.approx([1 / 3, 1], abs=0.11)


def test_a_file_has_a_player_for_each_cell_warns_of_other_rules_and_can_adapt(doors):
    boardlab.learn(doors, vary={"shift": [0, 1]}, set={"all.training": 8_000}, games=10, write="doors.npz", jobs=1)
    Path("study.toml").write_text('game = "game.py:Doors"\n[agents]\nall = { kind = "learned", file = "doors.npz" }')
    table = run("study.toml", vary={"shift": [0, 1]}, games=50, out="runs/file")[0]
    assert (table["win_rate"].tolist(), table.attrs.get("cautions")) == ([1, 1], None)
    assert run("runs/file")[0].equals(table)
    with pytest.warns(boardlab.StudyWarning, match="trained for other settings"):
        assert run("study.toml", set={"shift": 2}, games=50)[0]["win_rate"][0] == 0
    assert run("study.toml", set={"shift": 2, "all.training": 6_000}, games=50)[0]["win_rate"][0] == 1


def changed(content, **arrays):
    np.savez(file := io.BytesIO(), **dict(np.load(io.BytesIO(content))) | arrays)
    return file.getvalue()


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda content: content[:5_000], "is damaged"),
        (lambda _: b"", "is damaged"),
        (lambda content: changed(content, weights_0=np.zeros((3, 128), np.float32)), "is damaged"),
        (lambda content: changed(content, keys_0=np.array([print], object)), "is damaged"),
        (lambda content: changed(content, about=json.dumps({"format": 2})), "a later boardlab wrote"),
    ],
)
def test_a_bad_file_gets_one_message(damage, said, folder, command):
    content = (Path(__file__).parents[2] / "stored/players/pig-format-1.npz").read_bytes()
    assert zipfile.is_zipfile(io.BytesIO(content))
    Path("bad.npz").write_bytes(damage(content))
    code, out, err = command("sweep", POOLS, "--set=all=learned", "--set=all.file=bad.npz")
    assert (code, out) == (2, "")
    assert err.startswith("Error: --set all.file: bad.npz: ")
    assert said in err


def test_learn_refuses_a_batch_game_and_somebody_elses_file(doors, command):
    assert "is not played move by move" in " ".join(command("learn", "greenville")[2].split())
    assert "exists already" in command("learn", "game.py:Doors", "--write=game.py")[2]


def test_a_fault_that_only_training_meets_is_placed_in_the_games_code(doors):
    faulty = "self.opened = action // (self.secret > 0.0005)"
    Path("game.py").write_text(Path("game.py").read_text().replace("self.opened = action\n", faulty + "\n"))
    with pytest.raises(
        boardlab.RunFailed, match=r"(?s)Doors raised an exception in a game of training.*game.py.*ZeroDiv"
    ):
        run(doors, set={"all.training": 20_000})


def test_tournament_and_verify_take_learned_players(folder):
    agents = ["random", {"kind": "learned", "training": 1_000}]
    table, events = run(POOLS, boardlab.tournament, agents=agents, games=100)
    assert (table["entrant"].tolist()[-1], events[-1].games_done) == ("random", 1_000)
    assert boardlab.verify(POOLS, set={"all": agents[1]}, games=2).attrs["passed"]


@pytest.mark.slow
def test_a_cluster_trains_the_same_weights(folder, player_cache):
    from distributed import LocalCluster

    run(pools(), out="here")
    shutil.rmtree(player_cache)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert run(pools(), out="there", cluster=cluster.scheduler_address, jobs=None)[1]
    assert players("here") == players("there")


@pytest.mark.slow
def test_the_benchmark_runs(capsys):
    learning.main(["tide_pools", "first_orchard"], training=300, scale=0.02)
    assert capsys.readouterr().out.count("times as many games a second") == 2
