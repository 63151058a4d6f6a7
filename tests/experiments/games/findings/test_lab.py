import pytest
import typer

import boardlab
from boardlab.experiments.games.findings.lab import Lab
from boardlab.experiments.games.findings.page import write_findings

pytestmark = pytest.mark.usefixtures("no_chart")


def ask(folder, **rules):
    lab = Lab("greenville", 1_000, folder, {"variant": "hard", **rules})
    return lab.ask("rates", boardlab.sweep, 1 / 2, vary={"players": [3, 4]}, jobs=1, block_size=250).results


def test_a_question_goes_on_after_a_stop_and_is_played_anew_for_other_rules(folder, played):
    played.stop_after = 250
    with pytest.raises(KeyboardInterrupt):
        ask(folder)
    before = played.take()
    table = ask(folder)
    assert (table["games"].tolist(), played.take()) == ([500, 500], 1_000 - before)
    assert (ask(folder).equals(table), played.take()) == (True, 0)
    assert (ask(folder, cards_to_win=2)["wins"] > table["wins"]).all()


def test_bad_input_is_one_message(folder, capsys):
    with pytest.raises(typer.Exit):
        write_findings(lambda lab: lab.ask("rates", boardlab.sweep), folder, "greenville", 10, None, deck="none.csv")
    assert "none.csv: there is no such file" in capsys.readouterr().err
