import tomllib

import numpy as np
import pytest
from known import EXACT, ORACLE_TOML

import boardlab
from boardlab.experiments.workers import blocks

BANDS = f"""\
# Grüße from the top
{ORACLE_TOML}
# The designer's goal
[[band]]
low = 0.3   # never hopeless
high = 0.9
locked = true

# Four players
[[band]]
where = {{ players = 4 }}  # the usual table
low = 0.1  # the floor
high = 0.2

# About the sweep
[sweep]
players = [3, 4, 5]
"""


def update(folder, text=BANDS, encoding="utf-8", newline="\n", **options):
    path = folder / "bands.toml"
    path.write_text(text, encoding, newline=newline)
    table = boardlab.check(path, update=True, jobs=1, **options)
    return table, tomllib.loads(path.read_text(encoding))["band"]


def test_bands_lie_around_the_truth_and_then_pass(folder):
    table, (goal, *bands) = update(folder, width=0.05)
    assert goal == {"low": 0.3, "high": 0.9, "locked": True}
    assert [band["where"] for band in bands] == [{"players": 4}, {"players": 3}, {"players": 5}]
    for band in bands:
        assert band["high"] - band["low"] == pytest.approx(0.05)
        assert abs((band["low"] + band["high"]) / 2 - EXACT[0.5][band["where"]["players"] - 3]) < 0.005
    assert (table.ci_high - table.value).max() < 0.005
    assert len(boardlab.assert_balanced("bands.toml", strict=True, jobs=1)) == 6


def test_a_stopped_update_goes_on_in_its_run_folder(folder, played):
    whole, bands = update(folder, width=0.1)
    played.stop_after = (games := played.take()) // 2
    with pytest.raises(KeyboardInterrupt):
        update(folder, width=0.1, out="run")
    played.clear()
    assert update(folder, width=0.1, out="run")[1] == bands
    assert 0 < played.take() < games
    assert boardlab.load_run("run").results.equals(whole)
    assert "boardlab check ../bands.toml --update --width 0.1" in boardlab.report("run").read_text("utf-8")


def test_its_games_are_not_those_that_check_plays(folder):
    table, _ = update(folder, ORACLE_TOML, width=0.1)
    assert boardlab.check("bands.toml", games=table.games[0], jobs=1).win_rate[0] != table.win_rate[0]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("cp1252", "\r\n"), ("utf-16", "\n")]
)
def test_only_the_limits_change_and_a_second_update_changes_nothing(folder, encoding, newline):
    _, bands = update(folder, BANDS, encoding, newline, width=0.2)
    expected = BANDS.replace("0.1 ", f"{bands[1]['low']} ").replace("0.2\n", f"{bands[1]['high']}\n")
    written = (folder / "bands.toml").read_bytes()
    assert written.startswith(expected.replace("\n", newline).encode(encoding))
    boardlab.check("bands.toml", update=True, jobs=1)
    assert (folder / "bands.toml").read_bytes() == written


def test_comments_stay_with_their_tables_where_bands_and_cases_alternate(folder):
    text = ORACLE_TOML + "".join(
        f'\n# Case {name}\n[[case]]\nname = "{name}"\nplayers = {players}\n'
        f'\n# Band {name}\n[[band]]\nwhere.case = "{name}"\nlow = 0.0\nhigh = 1.0\n'
        for name, players in (("a", 3), ("b", 6))
    )
    update(folder, text, width=0.2)
    before, after = (
        [line for line in one.splitlines() if not line.startswith(("low", "high"))]
        for one in (text, (folder / "bands.toml").read_text())
    )
    assert after == before


@pytest.mark.parametrize(
    "band",
    [
        '[[band]]\nwhere = { variant = "easy" }\n',
        '[[band]]\nwhere.variant = "easy"\n',
        '[[band]]\n[band.where]\nvariant = "easy"\n',
    ],
)
def test_a_band_over_unlike_cells_becomes_one_for_each(folder, band):
    axes = '[sweep]\nvariant = ["easy"]\nguesser = ["random", { kind = "noisy-oracle", skill = 1.0 }]\n'
    _, bands = update(folder, ORACLE_TOML + axes + band, width=0.1)
    # At the ends of the scale a band moves inward.
    assert [(one["low"], one["high"]) for one in bands] == [(0, 0.1), (0.9, 1)]
    assert boardlab.check("bands.toml", jobs=1).verdict.tolist() == ["pass", "pass"]


def test_an_inline_list_of_bands_and_a_band_of_rounds(folder):
    _, bands = update(folder, 'band = [{ metric = "mean_rounds", low = 1, high = 1.5 }]\n' + ORACLE_TOML, width=0.1)
    limits = [(band["low"], band["high"]) for band in bands]
    assert np.diff(limits).ravel() == pytest.approx([0.5, 0.1])
    assert np.mean(limits[0]) == pytest.approx(5.200664, abs=0.05)


def test_a_band_with_one_limit_is_a_goal(folder):
    _, bands = update(folder, ORACLE_TOML + '[[band]]\nmetric = "mean_rounds"\nhigh = 7\n', width=0.2)
    assert (len(bands), bands[0]) == (2, {"metric": "mean_rounds", "high": 7})


def test_bands_on_a_users_agent_repeat_from_their_run_folder(folder):
    (folder / "mine.py").write_text("from boardlab.agents.greenville import Safe\nclass Mine(Safe): ...\n")
    update(folder, ORACLE_TOML + '[sweep]\ntactics = ["safe", "mine.py:Mine"]\n', width=0.2)
    first = boardlab.check("bands.toml", games=900, jobs=1, out="runs/one")
    assert boardlab.check("runs/one", jobs=1).value.tolist() == first.value.tolist()


def test_an_edit_made_during_play_is_not_lost(folder, monkeypatch):
    play = blocks.tally_block

    def edit_and_play(*block):
        (folder / "bands.toml").write_text(BANDS + "# mine\n", "utf-8")
        return play(*block)

    monkeypatch.setattr(blocks, "tally_block", edit_and_play)
    with pytest.raises(boardlab.RunFailed, match="was edited during play"):
        update(folder, width=0.3)
    assert (folder / "bands.toml").read_text("utf-8") == BANDS + "# mine\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"set": {"decoys": 0}}, "Leave out --set"), ({"strict": True}, "checks nothing"), ({"width": 4}, "0.01 is 1%")],
)
def test_what_it_refuses(folder, options, message):
    with pytest.raises(boardlab.BadInput, match=message):
        update(folder, **options)
    assert (folder / "bands.toml").read_text("utf-8") == BANDS
    with pytest.raises(boardlab.BadInput, match="is no file of yours"):
        boardlab.check("greenville", update=True)
