import numpy as np
import pytest

from boardlab import BadInput
from boardlab.sim.greenville.deck import load_deck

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
        ("name,text\nA,a\nB,b\nC,c\nD,d\n", "no features"),
        ("name,tags\nA,a\n", "too few"),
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
