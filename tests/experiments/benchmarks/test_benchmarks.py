"""The benchmarks run, and compare like with like. Their figures are not tested."""

import re

import pytest

import boardlab
from boardlab.experiments.benchmarks import compiled, earlier


def test_foundrys_python_form_is_not_compiled_and_plays_the_same_games(folder):
    games = compiled.python_form(folder), f"{compiled._EXAMPLES / 'foundry.py'}:Foundry"
    assert "@compiled" not in (folder / "foundry.py").read_text()
    plain, fast = (boardlab.sweep({"game": game}, games=30, jobs=1, progress=False) for game in games)
    assert list(plain.mean_score) == list(fast.mean_score)


@pytest.mark.slow
def test_the_benchmark_of_compiled_games_gives_a_ratio_for_each_game_and_agent(capsys):
    compiled.main(["search", "games"], scale=0.001)
    names = re.findall(r"^(.+?): [\d,]+ .*: [\d.]+ times$", capsys.readouterr().out, re.MULTILINE)
    assert names == [*compiled.PEERS, "Foundry, random", "Foundry, greedy", "Foundry, mcts"]


def test_versions_that_play_other_games_are_not_compared(capsys):
    with pytest.raises(SystemExit, match="other games"):
        earlier.compare("greedy", [lambda: 0.5, lambda: 0.6], passes=1)
    earlier.compare("greedy", [lambda: 0.5, lambda: 0.5], passes=1)
    assert "times as fast" in capsys.readouterr().out
