"""Tags as people write them."""

import json
import random
from unicodedata import normalize

import pytest

from boardlab import BadInput, StudyWarning
from boardlab.sim.greenville.tags import read_tags
from boardlab.sim.readers.tables import Row, UserTable

pytestmark = pytest.mark.filterwarnings("error::boardlab.StudyWarning")
WORDS = ["lake", "coin", "tür", "moth", "mask", "lamp", "sci-fi", "wire", "fog", "rust"]


def deck(words):
    rng = random.Random(1)
    return [rng.sample(words, 3) for _ in range(30)]


def tags_of(cells):
    rows = [Row(line, {"tags": cell}) for line, cell in enumerate(cells, 2)]
    return read_tags(UserTable("t.csv", ["tags"], rows), "tags")


SEPARATORS = [
    ", ",
    ";",
    " | ",
    "/",
    " / ",
    "+",
    " + ",
    " & ",
    " and ",
    " - ",
    "\n",
    "\uff0c",
    "\u3001",
    " • ",
    ",\u200b",
]
FORMS = [
    *(separator.join for separator in SEPARATORS),
    str,
    json.dumps,
    lambda tags: str(tuple(tags)),
    lambda tags: str(tags).replace(",", ""),
    lambda tags: normalize("NFD", ", ".join(tags)).upper(),
    *(
        lambda tags, form=form: form.format(*tags)
        for form in [
            *("{}, {}, {}.", "{}, {} and {}", "{}, {}, and {}", "{}, {} & {}", "{}; {}, {},", "{}, {} / {}"),
            *("[{}, {}, {}]", "{{{}, {}, {}}}", "[{}] [{}] [{}]", "[[{}]], [[{}]], [[{}]]", "„{}“, „{}“, „{}“"),
            *('"{}, {}, {}"', 'c("{}", "{}", "{}")', "#{} #{} #{}", "#{}, #{}, #{}", "- {}\n- {}\n- {}"),
            *("• {}\n• {}\n• {}", "1. {}\n2. {}\n3. {}", "{}, {}, {}, n/a", "{}, -, {}, {}", "{} / {} + {}"),
        ]
    ),
]


@pytest.mark.parametrize("form", FORMS, ids=lambda form: ascii(form(["a", "b", "c"])))
@pytest.mark.parametrize("words", [WORDS, [*WORDS, "old house", "deep blue sea"]], ids=["short", "long"])
def test_every_form_gives_the_clean_tags(form, words):
    assert tags_of(map(form, deck(words))) == list(map(set, deck(words)))


@pytest.mark.parametrize("form", ["{} {} {}", "{} {} {}.", "{}\u00a0{}\t{}", "#{}#{}#{}", "{} {} and {}", "{} {}\n{}"])
def test_single_words_need_only_spaces(form):
    assert tags_of(form.format(*tags) for tags in deck(WORDS)) == list(map(set, deck(WORDS)))


@pytest.mark.parametrize("form", FORMS, ids=lambda form: ascii(form(["a", "b", "c"])))
@pytest.mark.parametrize("usual", [", ", " ", " / "])
@pytest.mark.parametrize("every", [2, 30])
def test_rows_in_another_form_are_read_right_or_refused(form, usual, every):
    try:
        read = tags_of(usual.join(tags) if at % every else form(tags) for at, tags in enumerate(deck(WORDS)))
    except (BadInput, StudyWarning):
        return
    assert read == list(map(set, deck(WORDS)))


@pytest.mark.parametrize("separator", [", ", " "])
def test_marks_inside_a_tag_stay(separator):
    cards = deck([*WORDS, "black/white", "c++", "r&d", "c#", "18+", "'90s", "devil's", "3.5"])
    assert tags_of(map(separator.join, cards)) == list(map(set, cards))


@pytest.mark.parametrize("none", ["", "-", "\u2014", "n/a", "N/A", "None", "[]", "nan"])
def test_a_word_for_none_is_no_tag(none):
    assert tags_of(["a, b", "b, c", none]) == [{"a", "b"}, {"b", "c"}, set()]


@pytest.mark.parametrize("cell", ["lake coin fog", "lake, coin and fog", "['lake', 'coin'", "lake (deep, cold)"])
def test_an_ambiguous_cell_is_refused(cell):
    with pytest.raises(BadInput, match="line 32: "):
        tags_of([*map(", ".join, deck(WORDS)), cell])


def test_a_tag_made_of_other_tags_gets_a_warning_unless_it_is_quoted():
    cells = list(map(", ".join, deck(WORDS)))
    with pytest.warns(StudyWarning, match='line 32: "coin/fog" is read as one tag'):
        assert tags_of([*cells, "lake, coin/fog"])[-1] == {"lake", "coin/fog"}
    assert tags_of([*cells, 'lake, "coin and fog"'])[-1] == {"lake", "coin and fog"}


def test_the_whole_deck_decides_what_a_slash_is():
    assert tags_of(["a/b", "b/c", "c/a", "b/a"] * 5)[0] == {"a", "b"}
    assert tags_of(["a/b/c", "c/d/e", "e/f/g", "a/g/h"])[0] == {"a", "b", "c"}
    assert tags_of(f"at/{a} has/{b}" for a, b, _ in deck(WORDS))[0] == {"at/tür", "has/coin"}
    assert tags_of(["old lake / old cave", "old lake / fog", "fog / old cave", "fog"])[0] == {"old lake", "old cave"}
