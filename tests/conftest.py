import re
import sys

import pytest
from hypothesis import HealthCheck, settings

from boardlab.experiments import cli
from boardlab.experiments.workers import blocks

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest test goes first, so that no core waits for it at the end."""
    items.sort(key=lambda item: not item.name.startswith("test_it_installs"))


@pytest.fixture(autouse=True)
def player_cache(tmp_path_factory, monkeypatch, request):
    """Each test has an empty cache of trained players, and shares that of the kernels."""
    home = tmp_path_factory.getbasetemp() / "caches" / f"{hash(request.node.nodeid):x}"
    monkeypatch.setattr("boardlab.experiments.storage.players.cache_home", lambda: home)
    return home / "players"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


@pytest.fixture
def played(monkeypatch):
    """The blocks that this process plays, as ranges of games. Past `stop_after` games it acts as for Ctrl-C."""

    class Played(list):
        stop_after = None

        def take(self):
            games = sum(map(len, self))
            self.clear()
            return games

    def counting(number, match, games, *rest):
        if log.stop_after is not None and sum(map(len, log)) >= log.stop_after:
            log.stop_after = None
            raise KeyboardInterrupt
        result = play(number, match, games, *rest)
        log.append(games)
        return result

    log, play = Played(), blocks.tally_block
    monkeypatch.setattr(blocks, "tally_block", counting)
    return log


@pytest.fixture
def no_chart(monkeypatch):
    """Drawing is most of what a small run folder costs."""
    monkeypatch.setattr("boardlab.experiments.reports.save_main_chart", lambda *_: None)


@pytest.fixture
def command(folder, monkeypatch, capsys):
    """Runs `boardlab ...` in an 80-column terminal. Gives the exit code, standard output and standard error."""
    monkeypatch.setenv("COLUMNS", "80")

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["boardlab", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, err = capsys.readouterr()
        return stop.value.code or 0, out, re.sub(r"(?m)^Compiling .*\n", "", err)  # that depends on the cache

    return run
