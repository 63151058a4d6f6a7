"""No row, column or faulty cell of a table goes unmentioned."""

import warnings
import zipfile
from unicodedata import normalize

import openpyxl
import pytest
from PIL import Image

from boardlab import BadInput, StudyWarning
from boardlab.experiments.games.greenville.playtest_log import read_log
from boardlab.sim.ark_nova import animal_file
from boardlab.sim.ark_nova.game import ArkNova
from boardlab.sim.greenville.card_file import read_cards
from boardlab.sim.greenville.deck import load_deck
from boardlab.sim.meadow import card_file
from boardlab.sim.meadow.game import Meadow

pytestmark = pytest.mark.filterwarnings("error::boardlab.StudyWarning")
ROWS = [["name", "dark", "wet"], ["A", 1, 0], ["B", 1, 2], ["C", 0, 1], ["D", 3, 4]]
MEADOW, ANIMALS = card_file.STAND_IN.read_text(), animal_file.STAND_IN.read_text()


@pytest.fixture(autouse=True)
def write(folder):
    def write(content):
        text = content if isinstance(content, str) else "".join(",".join(map(str, row)) + "\n" for row in content)
        (folder / "t.csv").write_text(text)
        return "t.csv"

    return write


def workbook(rows=ROWS, change=lambda sheet: None, swaps=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save("raw.xlsx")
    with zipfile.ZipFile("raw.xlsx") as raw, zipfile.ZipFile("t.xlsx", "w") as changed:
        for name in raw.namelist():
            text = raw.read(name).decode().replace("<v />", "<v></v>").replace("<v/>", "<v></v>")
            for old, new in swaps:
                text = text.replace(old, new)
            changed.writestr(name, text)
    return "t.xlsx"


def with_column(text, heading, cell):
    first, *rest = text.splitlines()
    return "\n".join([f"{first},{heading}", *(f"{line},{cell}" for line in rest)])


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#DIV/0!", "#NV", "#BEZUG!", "#WERT!", "#NAME?", "Err:502", "####"])
def test_a_spreadsheets_error_is_refused_with_its_cell(write, error):
    with pytest.raises(BadInput, match=r'line 3, column "tags": holds the spreadsheet error'):
        load_deck(write(f"name,tags\nA,a b\nB,{error}\nC,b\nD,a\n"))
    with pytest.raises(BadInput, match=r'line 2, column "wet": holds the spreadsheet error'):
        load_deck(write(with_column("name,x,y\nA,1,2\nB,2,1\nC,1,1\nD,0,1", "wet", error)))
    with pytest.raises(BadInput, match="cell A6: holds the spreadsheet error"):
        load_deck(workbook([*ROWS, [error, 1, 1]]))
    with pytest.raises(BadInput, match='column "gives": holds the spreadsheet error'):
        card_file.load_deck(write(MEADOW.replace(",bird,", f",{error},", 1)))


def test_an_error_in_a_column_that_is_not_read_gets_a_warning(write):
    with pytest.warns(StudyWarning, match='column "art": holds the spreadsheet error .* not read'):
        assert card_file.load_deck(write(with_column(MEADOW, "art", "#REF!"))) == card_file.load_deck()


def test_a_formula_counts_only_if_it_was_calculated(write):
    rows, calculated = [*ROWS, ["E", "=1-1", 1]], (' fullCalcOnLoad="1"', "")
    zero, two = ("<v></v>", "<v>0</v>"), ("<v></v>", "<v>2</v>")
    assert load_deck(workbook(rows, swaps=[zero, calculated])) == load_deck(write([*ROWS, ["E", 0, 1]]))
    with pytest.raises(BadInput, match="cell B6: is a formula that was never calculated"):
        load_deck(workbook(rows, swaps=[zero]))
    with pytest.warns(StudyWarning, match="cell B6: is read as its saved value"):
        assert load_deck(workbook(rows, swaps=[two])) == load_deck(write([*ROWS, ["E", 2, 1]]))
    with pytest.raises(BadInput, match=r'line 6, column "dark": holds the formula "=B2\+1"'):
        load_deck(write([*ROWS, ["E", "=B2+1", 1]]))


def test_rows_that_may_not_be_meant_are_named(write):
    with pytest.warns(StudyWarning, match="rows 3 to 4 are hidden or filtered out"):
        assert len(load_deck(workbook(change=lambda sheet: sheet.row_dimensions.group(3, 4, hidden=True)))) == 4
    for save in (workbook, write):
        with pytest.warns(StudyWarning, match="2006 is read too, after a long gap"):
            assert load_deck(save([*ROWS, *[[]] * 2_000, ["E", 1, 1]])).names[-1] == "E"
        with pytest.warns(StudyWarning, match="2006 is left out as a remark"):
            assert len(load_deck(save([*ROWS, *[[]] * 2_000, ["by Ann"]]))) == 4
        with pytest.warns(StudyWarning, match=r"above the header is not read: \w+ 1\."):
            assert len(load_deck(save([["E", 1, 1], *ROWS]))) == 4


@pytest.mark.parametrize("heading", ["qty", "Qty.", "Count", "copies", "Anzahl", "# of copies", "Number of cards"])
def test_copies_are_no_feature(write, heading):
    clean = load_deck(write(ROWS))
    with pytest.warns(StudyWarning, match="counts copies, and is not read"):
        assert load_deck(write([[*ROWS[0], heading], *([*row, 2] for row in ROWS[1:])])) == clean


def test_greenville_names_every_column_that_it_leaves_out(write):
    rows = [["", *ROWS[0], "id", *"abcde"], *(["x", *row, 7, *"vwxyz"] for row in ROWS[1:])]
    assert load_deck(write(rows)).reading.endswith("without the columns A (it has no heading), id, a, b, c, d, e")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,number,keywords\nA,0,a\nB,1,b\nC,2,a\nD,3,b", r'1 feature \(number\).*"keywords" .* mean "tags"'),
        ("name,tgas\nA,a\nB,b\nC,a\nD,b", 'Did you mean "tags"'),
        ("Card name,tags\nA,a", 'Did you mean "name" where it says "Card name"'),
        (
            "name,x,y\nA,1,\nB,1,2\nC,2,1\nD,1,1",
            'line 2: the column "y" is empty in this line. Fill in that empty cell',
        ),
    ],
)
def test_a_refusal_names_its_cause(write, content, message):
    with warnings.catch_warnings(action="ignore"), pytest.raises(BadInput, match=message):
        load_deck(write(content))


def test_meadow_reads_or_names_every_column(write):
    def assumed(text):
        return " ".join(Meadow().assumptions(Meadow.settings(deck=write(text))))

    assert card_file.load_deck(write(MEADOW.replace("envelope", "Envelope (T-Y)", 1))) == card_file.load_deck()
    doubled = card_file.load_deck(write(with_column(MEADOW, "copies", 2)))
    assert card_file.load_deck(write(with_column(MEADOW, "Qty.", 2))) == doubled
    assert '"qty." of t.csv is read as "copies"' in assumed(with_column(MEADOW, "Qty.", 2))
    assert "without the columns artist." in assumed(with_column(MEADOW, "Artist", "Ann"))
    with pytest.warns(StudyWarning, match=r'"envelpe" is not read\. Did you mean "envelope"'):
        assert "without the columns envelpe." in assumed(MEADOW.replace("envelope", "Envelpe", 1))
    with pytest.raises(BadInput, match=r'"pionts" is not read\. Did you mean "points"'):
        assumed(MEADOW.replace("points", "pionts", 1))


def test_animals_and_logs_name_their_other_columns(write, folder):
    rules = ArkNova.settings(animals=write(with_column(ANIMALS, "Latin", "Felis")))
    assert "That table is read without the columns latin." in ArkNova().assumptions(rules)
    with pytest.raises(BadInput, match=r'"apeal" is not read\. Did you mean "appeal"'):
        animal_file.load_animals(write(ANIMALS.replace("appeal", "apeal", 1)))
    with pytest.warns(StudyWarning, match='"gruop" is not read. Did you mean "group"'):
        log = read_log(folder / write(",game,round,players,matched,gruop\nAnn,1,1,4,3,B\n"))
    assert log.passed_over == ["A (it has no heading)", "gruop"]


@pytest.mark.parametrize(("on_disk", "in_table"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_pictures_match_their_names_in_any_unicode_form(folder, on_disk, in_table):
    names = ["Tür", "Öl", "Bär", "Café"]
    for name in names:
        Image.new("RGB", (2, 2)).save(normalize(on_disk, f"{name}.png"))
    (folder / "cards.csv").write_text(normalize(in_table, "\n".join(["name", *names])))
    assert [normalize("NFC", file.stem) for file in read_cards(folder).pictures] == names


def test_names_are_the_same_in_any_unicode_form(write):
    for load, text in [(card_file.load_deck, MEADOW), (animal_file.load_animals, ANIMALS)]:
        text = text.replace("Hoopoe", "Möwe").replace("African predator", "Löwe")
        assert load(write(normalize("NFD", text))) == load(write(text))


LONG = 100_000
SLOW = {
    "columns": (load_deck, [["name", *(f"f{n}" for n in range(16_000))], *([name, *[1] * 16_000] for name in "ABCD")]),
    "digits": (load_deck, [["name", "x"], *([name, "1" + "." * LONG + "x"] for name in "ABCD")]),
    "brackets": (load_deck, [["name", "tags"], *([name, "[ '" * (LONG // 3)] for name in "ABCD")]),
    "meadow": (card_file.load_deck, MEADOW.replace(",S,", f",S{' ' * LONG}x,", 1)),
    "animals": (animal_file.load_animals, ANIMALS.replace("sprint:2", f"a{' ' * LONG}b", 1)),
}


@pytest.mark.parametrize("case", SLOW)
def test_refusals_are_quick(write, case):
    load, content = SLOW[case]
    with pytest.raises(BadInput):
        load(write(content))
