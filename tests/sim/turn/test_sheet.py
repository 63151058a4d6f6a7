"""A designer's cards in a file: how they are read, changed, copied and kept with a run."""

import copy
import pickle

import openpyxl
import pandas as pd
import pytest

import boardlab
from boardlab import Sheet
from boardlab.sim.turn.copying import copied

pytestmark = pytest.mark.usefixtures("no_chart")
CARDS = "Name,Cost (gold),Points,Rare,Text\nDynamo,3,2.5,yes,Draw one\nMr. Junk,0,-1,no,\n"
GAME = """
from dataclasses import dataclass

from boardlab import Sheet, TurnGame


@dataclass
class Shop(TurnGame):
    cards: Sheet = Sheet("cards.csv")

    def start(self, rng):
        self.bought = []

    def actions(self):
        return list(self.cards.values())

    def play(self, card, rng):
        self.bought.append(card)
        self.seat = 1

    def over(self):
        return len(self.bought) == 2

    def scores(self):
        return [*(card.points - card.cost for card in self.bought), 0, 0][:2]
"""


@pytest.fixture
def cards(folder):
    (folder / "game").mkdir()
    (folder / "game/shop.py").write_text(GAME)
    (path := folder / "game/cards.csv").write_text(CARDS)
    return path


def sweep(**options):
    return boardlab.sweep("game/shop.py:Shop", **{"games": 8, "jobs": 1} | options)


def test_each_column_has_the_type_of_its_cells(cards):
    sheet = Sheet(cards)
    assert {name: vars(card) for name, card in sheet.items()} == {
        "Dynamo": {"name": "Dynamo", "cost": 3, "points": 2.5, "rare": True, "text": "Draw one"},
        "Mr. Junk": {"name": "Mr. Junk", "cost": 0, "points": -1, "rare": False, "text": ""},
    }
    assert type(sheet["Dynamo"].cost) is int
    assert Sheet(cards, text=["cost"])["Dynamo"].cost == "3"


@pytest.mark.parametrize(
    "saved",
    [
        CARDS.replace("\n", "\r\n").encode("utf-8-sig"),
        CARDS.replace(",", ";").replace("2.5", "2,5").encode("cp1252"),
        CARDS.replace(",", "\t").encode("utf-16"),
        f"My cards,,,,\n,,,,\n{CARDS},,,,\n".encode(),
    ],
)
def test_a_file_as_people_save_it_is_the_same_sheet(cards, saved):
    (other := cards.with_name("other.csv")).write_bytes(saved)
    assert Sheet(other) == Sheet(cards)


def test_rows_are_read_only_never_copied_and_equal_themselves(cards):
    sheet = Sheet(cards)
    state = {"cards": sheet, "hand": [card := sheet["Dynamo"]]}
    for twin in (copied(state), copy.deepcopy(state)):
        assert (twin["cards"] is sheet, twin["hand"][0] is card, twin["hand"] is state["hand"]) == (True, True, False)
    with pytest.raises(AttributeError, match="read-only"):
        card.cost = 1
    sent = pickle.dumps(state)
    cards.unlink()
    assert pickle.loads(sent) == state


def test_any_cell_can_be_set_or_swept_also_in_workers(cards):
    options = {"vary": {"cards.Dynamo.cost": [0, 3, 7]}, "set": {"cards.Mr. Junk.points": -2, "seat": 1}}
    table = sweep(**options)
    assert table.mean_score.tolist() == [2.5, -0.5, -2]
    pd.testing.assert_frame_equal(table, sweep(**options, jobs=2, block_size=2))
    assert cards.read_text() == CARDS


def test_a_workbook_replaces_the_sheet(cards, folder):
    book = openpyxl.Workbook()
    for row in (["name", "cost", "points"], ["Gem", 1, 9]):
        book.active.append(row)
    book.save(folder / "other.xlsx")
    assert sweep(vary={"cards": ["game/cards.csv", "other.xlsx"]}, set={"seat": 1}).mean_score.tolist() == [-0.5, 8]


def test_an_edit_is_seen_and_never_blended_with_saved_games(cards):
    assert sweep(out="run").mean_score[0] == -0.5
    cards.write_text(CARDS.replace("2.5", "9"))
    assert sweep().mean_score[0] == 6
    with pytest.raises(boardlab.BadInput, match=r"cards\.csv"):
        sweep(out="run", games=16)


def test_a_band_and_a_search_may_name_a_cell(cards):
    study = {"game": "game/shop.py:Shop", "games": 8, "sweep": {"cards.Dynamo.cost": [0, 1, 2]}}
    band = {"where": {"cards.Dynamo.cost": 1}, "metric": "mean_score", "low": 1.4, "high": 1.6}
    assert boardlab.check(study | {"band": [band]}, jobs=1).verdict.tolist() == ["pass", "pass"]
    found = boardlab.tune(study, metric="mean_score", target=0.4, jobs=1)
    assert found["cards.Dynamo.cost"][0] == 2


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("cards.Dynamoo.cost", 1, 'no row "Dynamoo".*Dynamo'),
        ("cards.Dynamo.cots", 1, 'no column "cots".*cost'),
        ("cards.Dynamo.cost", "cheap", "holds numbers"),
        ("cards.Dynamo", 1, "names no cell"),
        ("cards", "nowhere.csv", "nowhere.csv"),
    ],
)
def test_a_bad_cell_gets_one_message(cards, key, value, message):
    with pytest.raises(boardlab.BadInput, match=message):
        sweep(set={key: value})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Mr. Junk", "Dynamo", "line 3.*line 2 too"),
        ("Mr. Junk", "", "line 3.*is empty"),
        ("Name", "Titel", '"name"'),
        ("Dynamo,3", "Dynamo,3o", "line 2.*cost"),
    ],
)
def test_a_bad_file_gets_one_message_with_the_place(cards, old, new, message):
    cards.write_text(CARDS.replace(old, new))
    with pytest.raises(boardlab.BadInput, match=f"cards.csv.*{message}"):
        sweep()


def test_an_empty_number_is_0_with_a_warning(cards):
    cards.write_text(CARDS.replace("Dynamo,3", "Dynamo,"))
    with pytest.warns(boardlab.StudyWarning, match="line 2, column .cost"):
        assert sweep().mean_score[0] == 2.5


def column_of(folder, cells):
    (folder / "flags.csv").write_text("name,flag\n" + "".join(f"c{at},{cell}\n" for at, cell in enumerate(cells)))
    return Sheet(folder / "flags.csv")


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        (["yes", "y", "No", ""], [True, True, False, False]),
        (["Y", "N"], [True, False]),
        (["N", "N", "S"], ["N", "N", "S"]),
    ],
)
def test_yes_and_no_may_be_letters(folder, cells, read):
    assert [card.flag for card in column_of(folder, cells).values()] == read


def test_a_stray_word_never_turns_no_into_a_text_that_counts_as_true(folder):
    with pytest.raises(boardlab.BadInput, match=r'line 3: "yse" in the column "flag" is neither yes nor no'):
        len(column_of(folder, ["no", "yse", "yes"]))


def test_a_cell_of_yes_and_no_is_set_in_those_words(folder):
    assert column_of(folder, ["yes", "no"]).with_cell("c0.flag", "no")["c0"].flag is False


def test_a_row_of_totals_is_named(folder):
    (folder / "sums.csv").write_text("name,cost\nAxe,2\nTotal,2\n")
    with pytest.warns(boardlab.StudyWarning, match='line 3, "Total", is read as a card'):
        len(Sheet(folder / "sums.csv"))
