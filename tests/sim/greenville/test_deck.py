import sys

import numpy as np
import openpyxl
import pytest
from PIL import Image

import boardlab
from boardlab import BadInput
from boardlab.experiments.benchmarks import plain
from boardlab.sim.greenville.deck import load_deck
from boardlab.sim.readers import embedding
from boardlab.sim.readers.pictures import open_picture

NUMBERS = "name,dark,wet\nTür,1.5,0\nWell,0.25,2\nMoon,-1,1\nFog,3,4\n"
UNIT = [[1, 0], [0.124035, 0.992278], [-0.707107, 0.707107], [0.6, 0.8]]


def deck_of(folder, content):
    (folder / "cards.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_deck(str(folder / "cards.csv"))


def test_the_stand_in_has_84_different_scenes():
    deck = load_deck()
    assert len(set(deck.names)) == len(set(deck.texts)) == len(np.unique(deck.features, axis=0)) == 84
    assert ((deck.features > 0).sum(axis=1) == 5).all()
    assert (deck.features > 0).sum(axis=0).min() >= 3  # every motif links some scenes


@pytest.mark.parametrize(
    "content",
    [
        NUMBERS,
        NUMBERS.encode("utf-8-sig"),
        NUMBERS.encode("utf-16"),
        NUMBERS.replace("wet", "wet,remarks").replace("3,4", "3,4,redraw in 1990"),
        NUMBERS.encode("cp1252"),
        "name;dark;wet\nTür;1,500;0\nWell;1,000;8,000\nMoon;-1,000;1\nFog;3,000;4,000\n",
        NUMBERS.replace("wet", "wet,drawn,note").replace("3,4", "3,4,2026-01-01,2nd draft").replace(",2\n", ",2,,ok\n"),
        "Name,Ann\n" + NUMBERS.replace("Moon", "name,dark,wet\nMoon"),
        NUMBERS.replace("\n", "\r\n"),
        NUMBERS.replace(",", "\t"),
        NUMBERS.replace(",", ";").replace(".", ","),
        "My cards,,\n\n" + NUMBERS.replace("name,dark", " Name , DARK").replace("\nMoon", "\n,,\nMoon"),
        "".join(f"{index or ''},{line},\n" for index, line in enumerate(NUMBERS.splitlines())),
    ],
)
def test_a_deck_as_people_save_it(folder, content):
    deck = deck_of(folder, content)
    assert deck.names == ("Tür", "Well", "Moon", "Fog")
    assert deck.features == pytest.approx(np.array(UNIT), abs=1e-6)


@pytest.mark.parametrize("both", ["dark wet", '"Dark, wet"', "dark;wet"])
def test_tags_are_features(folder, both):
    deck = deck_of(folder, f"name,tags\nA,dark\nB,{both}\nC,wet\nD,dry\n")
    assert deck.cosine[1] == pytest.approx([0.5**0.5, 1, 0.5**0.5, 0])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (NUMBERS.replace("Moon", "Well"), 'line 4: the name "Well" is on line 3 too'),
        ("name,nr,x\n" + "".join(f"c{n},{n},0.5\n" for n in range(14) if n != 6), '"nr" numbers the cards'),
        ("name;a;b\nA;850;1\nB;1.234;2\nC;3;3\nD;4;1\n", "line 3: .* may mean thousands"),
        (NUMBERS + "Total,3.75,7", "line 6: this row is the total"),
        (NUMBERS.replace("Moon", ""), "line 4: this card has no name"),
        (NUMBERS.replace("-1,", ","), 'line 4: the column "dark" is empty'),
        (NUMBERS.replace("-1,", "nan,"), 'line 4: the column "dark" holds "nan"'),
        (NUMBERS.replace("-1,1", "0,0"), "line 4: this card has no features"),
        (NUMBERS.replace("0.25", "0,25"), 'line 3: "2" stands under no heading'),
        (NUMBERS.replace("-1", '"1,234"'), 'line 4: the column "dark" holds "1,234"'),
        (NUMBERS.replace("Moon", '"Moon'), "line 4: .* Close the quotes"),
        (NUMBERS.replace("name", "title"), 'no row names a column "name"'),
        (NUMBERS.replace("wet", "dark"), 'two columns are called "dark"'),
        ("name,tags\nA,a\nB,b\nC,c\nD,d\n", "equally alike"),
        ("name,remarks\nA,a\nB,b\nC,c\nD,d\n", "no features"),
        ("name,text\nA,a\nB,\nC,c\nD,d\n", "line 3: this card has no text"),
        ("name,tags\nA,a\n", "line 2: .* too few"),
        ("name,x,y\n" + "".join(f"c{n},{n % 2},1\n" for n in range(12)) + "Sum,6,12", "line 14: this row is the total"),
        ('name,tags\nA,a b\nB,b c\nC,"a, c"\nD,d a\n', "line 4: these tags are separated by punctuation"),
        ("name,no,x\n" + "".join(f"c{card},{card},0.5\n" for card in range(12)), '"no" numbers the cards'),
        ("name,x\n" + "".join(f"c{card},1\n" for card in range(2_001)), "line 2002: the limit is 2,000 rows"),
        (b"PK\x03\x04\x00\x00", "not a text file"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_deck_is_named_with_its_line(folder, content, message):
    with pytest.raises(BadInput, match=f"^cards.csv.*{message}"):
        deck_of(folder, content)


def test_a_deck_says_how_it_was_read(folder):
    deck = deck_of(folder, "name,tags,size\nA,dark,1\nB,dark wet,2\nC,wet,3\nD,dry,4\n")
    assert deck.reading == "4 cards with 3 tags (dark, dry, wet), without the columns size"


def test_a_reading_that_may_not_be_meant_says_so(folder):
    deck = deck_of(folder, "name,text,cost,size\nA,a,1,90\nB,b,2,70\nC,c,3,30\nD,d,1,50\n")
    assert 'set features = "text"' in deck.reading
    assert '"size" is over ten times' in deck.reading


def workbook(folder, *sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{number + 1}")
        for row in rows:
            sheet.append(row)
    book.save(folder / "cards.xlsx")
    return str(folder / "cards.xlsx")


ROWS = [[" Name", "DARK", "wet"], ["Tür", 1.5, 0], ["Well", 0.25, 2], [], ["Moon", -1, True], ["Fog", 3, 4]]


@pytest.mark.parametrize(
    "sheets",
    [
        [ROWS],
        [[["Notes"]], [["My cards"], [], *([None, *row] for row in ROWS)]],
        [[*ROWS[:2], ["Well", "0,25", "2"], *ROWS[3:]]],
    ],
)
def test_a_workbook_reads_like_the_clean_file(folder, sheets):
    assert load_deck(workbook(folder, *sheets)) == deck_of(folder, NUMBERS)


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ([[*ROWS, ["Well", 1, 1]]], 'sheet "S1", row 7: the name "Well" is on row 3 too'),
        ([[*ROWS, ["Sea", None, 1]]], 'row 7: the column "dark" is empty'),
        ([[*ROWS, ["Sea", "=1+1", 1]]], "cell B7: is a formula with no saved value"),
        ([ROWS, ROWS], 'the sheets "S1" and "S2" both have'),
        ([[["title"]]], 'no row names a column "name"'),
    ],
)
def test_a_bad_workbook_is_named_with_its_row(folder, sheets, message):
    with pytest.raises(BadInput, match=f"^cards.xlsx.*{message}"):
        load_deck(workbook(folder, *sheets))


@pytest.mark.parametrize(("name", "message"), [("a.xlsx", "is no xlsx workbook"), ("a.ods", "Save it as xlsx or CSV")])
def test_what_is_no_workbook(folder, name, message):
    (folder / name).write_text(NUMBERS)
    with pytest.raises(BadInput, match=message):
        load_deck(name)


@pytest.mark.slow
def test_a_numeric_deck_gives_the_win_rate_of_plain_py(folder):
    """Four standard errors: chance fails it once in 15,000 times."""
    features = np.random.default_rng(1).normal(0.5, 1, (60, 7))
    deck_of(
        folder, "name,a,b,c,d,e,f,g\n" + "".join(f"c{n},{','.join(map(str, row))}\n" for n, row in enumerate(features))
    )
    rules = {"deck": "cards.csv", "variant": "hard", "paths": [4, 4, 4], "intent": 0}
    ours = boardlab.sweep({"game": "greenville", "rules": rules}, games=200_000, jobs=1).win_rate[0]
    assert (
        abs(ours - plain.similarity_win_rate(features, 4, 4, 0.8, 30_000)) < 4 * 0.5 * (1 / 200_000 + 1 / 30_000) ** 0.5
    )


def test_the_guide_may_see_other_features_than_the_team(folder):
    rng = np.random.default_rng(2)
    rows = (f"c{n},t{n % 7} u{n % 11},{','.join(map(str, rng.normal(size=3)))}\n" for n in range(60))
    deck_of(folder, "name,tags,x,y,z\n" + "".join(rows))
    study = {"game": "greenville", "rules": {"deck": "cards.csv", "variant": "hard"}}
    ways = ["tags", "numbers"]
    table = boardlab.sweep(study, vary={"features": ways, "guide_features": ways}, games=2_000, jobs=1)
    assert (table.match_rate[[0, 3]] > 0.4).all()
    # The two have nothing to do with each other, so one token in five is right.
    assert table.match_rate[[1, 2]].tolist() == pytest.approx([0.2, 0.2], abs=0.02)
    assert table.wins[0] == boardlab.sweep(study, games=2_000, jobs=1).wins[0]
    with pytest.raises(BadInput, match=r"has no text to see the cards by\. Use one of: tags, numbers"):
        boardlab.sweep(study, set={"guide_features": "text"})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([], "holds no pictures"),
        (["a.png", "b.png"], "ends after 2 cards"),
        (["a.png", "a.jpg"], 'is the card "a" too'),
        (["a.png", "b.heic"], "b.heic: this kind of picture cannot be read"),
        (["a.png", "b.png", "c.png", "d.png"], "a.png: is damaged"),
        (["a.png", "b.png", "cards.csv"], 'has no row for the picture "b"'),
    ],
)
def test_a_bad_folder_of_pictures(folder, files, message):
    for name in [*files, ".DS_Store"]:
        (folder / name).write_text("name\na\n")
    with pytest.raises(BadInput, match=message):
        load_deck(str(folder))


def test_pictures_are_upright_and_on_white(folder):
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.new("RGB", (20, 10)).save("camera.jpg", exif=turned)
    Image.new("RGBA", (4, 4), (0, 0, 0, 0)).save("clear.png")
    Image.fromarray(np.full((4, 4), 2**15, np.uint16)).save("deep.png")
    assert open_picture(folder / "camera.jpg").size == (10, 20)
    assert [open_picture(folder / name).getpixel((0, 0)) for name in ("clear.png", "deep.png")] == [
        (255,) * 3,
        (128,) * 3,
    ]


def test_without_the_extra_one_line_says_how_to_get_it(command, folder, monkeypatch):
    monkeypatch.setenv("BOARDLAB_CACHE", str(folder))
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    embedding._text_model.cache_clear()
    code, _, err = command("sweep", "greenville-cross-play")
    assert (code, err.count("\n")) == (2, 1)
    assert 'pip install ".[embed]"' in err
