"""Decks that can be read, but hardly as they were meant."""

import openpyxl
import pytest

from boardlab import BadInput, StudyWarning
from boardlab.sim.greenville.deck import load_deck

TAGS = "name,tags\nA,fog lake\nB,lake coin\nC,coin rust\nD,rust fog moth\n"


def load(folder, text):
    (folder / "a.csv").write_text(text)
    return load_deck("a.csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TAGS.replace("fog lake", "fog: lake"), "line 2: every word is read as a tag"),
        (TAGS.replace("fog lake", "fog  old house"), "line 2: every word is read as a tag"),
        (TAGS.replace("tags", "tags,tags 2").replace("moth", "moth,wire"), "the tags under tags_2 are not read"),
        ("name,x,y,Quantitiy\nA,1,0,2\nB,0,1,1\nC,1,1,3\nD,2,1,1\n", '"quantitiy" is read as a feature'),
    ],
)
def test_it_gets_a_warning(folder, text, message):
    with pytest.warns(StudyWarning, match=message):
        load(folder, text)


@pytest.mark.parametrize(("row", "message"), [("Total,4", "counts the rows above"), ("E,TBD", "has no features")])
def test_a_row_that_is_no_card_is_refused(folder, row, message):
    with pytest.raises(BadInput, match=f"line 6: .*{message}"):
        load(folder, TAGS + row)


def test_a_second_sheet_with_a_misspelt_heading_is_named(folder):
    book = openpyxl.Workbook()
    for line in TAGS.splitlines():
        book.active.append(line.split(","))
    book.create_sheet("Expansion").append(["Nmae", "Tags"])
    book.save("a.xlsx")
    with pytest.warns(StudyWarning, match='the sheet "Expansion" has like headings'):
        assert len(load_deck("a.xlsx")) == 4
