from collections import Counter
from statistics import mean

import pytest
from ark_scene import REAL, read_animal

import boardlab
from boardlab.sim.ark_nova.animal_file import STAND_IN, load_animals
from boardlab.sim.ark_nova.animals import FLOCK, KEYWORDS

TEXT = STAND_IN.read_text()
ANIMALS = load_animals().animals


def test_the_stand_in_has_the_sizes_of_the_real_list_and_every_ability():
    assert Counter(animal.marine for animal in ANIMALS) == {False: 128, True: 32}
    assert (sum(animal.wave for animal in ANIMALS), sum(animal.reef is not None for animal in ANIMALS)) == (26, 15)
    used = {
        item.partition(":")[0]
        for line in TEXT.splitlines()
        for cell in line.split(",")[17:20]
        for item in cell.split(";")
    }
    assert used >= {*KEYWORDS, FLOCK}


@pytest.mark.skipif(not REAL.exists(), reason="the real list is not at hand")
def test_its_spread_is_like_the_real_lists_and_no_card_is_a_copy():
    real = load_animals(str(REAL)).animals
    for part in ("cost", "size", "appeal"):
        assert mean(getattr(one, part) for one in ANIMALS) == pytest.approx(
            mean(getattr(one, part) for one in real), rel=0.05
        )
    own, theirs = (Counter(icon for animal in animals for icon in animal.icons) for animals in (ANIMALS, real))
    assert all(abs(own[icon] - theirs[icon]) <= 7 for icon in theirs)
    assert not {one.name for one in ANIMALS} & {one.name for one in real}


def test_keywords_are_read_as_people_type_them():
    typed = read_animal(
        icons="Sea Animal; Asia",
        abilities="Sprint 2 + Shark attack: 1",
        conditions="bird 2",
        standard_ok="yes",
        reef="X_token:1",
    )
    assert typed == read_animal(
        icons="sea-animal;asia", abilities="sprint:2;shark-attack:1", conditions="bird;bird", reef="x-token:1"
    )


def test_a_solo_ability_replaces_only_the_attack():
    animal = read_animal(abilities="venom:2;sprint:1", solo_ability="money:4")
    assert animal.solo_abilities == (("sprint", 1), ("money", 4))


@pytest.mark.parametrize(
    ("column", "text", "message"),
    [
        ("abilities", "huntr:2", '"huntr" in the column "abilities" is not known. Did you mean "hunter"?'),
        ("abilities", "hunter", "Write hunter:1 to hunter:9"),
        ("abilities", "pack:2", "Write pack."),
        ("abilities", "boost:zoo", "Write boost:animals or boost:association"),
        ("abilities", "flock:9", "Write flock:1 to flock:5"),
        ("reef", "venom:1", 'can stand only under "abilities"'),
        ("reef", "corals", "is not known"),
        ("solo_ability", "clever", "would never be used"),
        ("icons", "afrika", 'Did you mean "africa"?'),
        ("conditions", "reputation", "Write reputation:1 to reputation:15"),
        ("id", "201", "from 300 to 999,999"),
        ("id", "1001", "the id 1001 is on line 2 too"),
        ("cost", "", '"cost" is empty'),
        ("size", "6", "from 1 to 5"),
        ("set", "promo", "Use one of: base, mw"),
        ("standard_ok", "0", "no special enclosure takes this animal"),
        ("name", "", "has no name"),
    ],
)
def test_a_bad_row_is_named_with_its_cause_and_its_fix(column, text, message, command, folder):
    header, first, *_ = TEXT.splitlines()
    row = dict.fromkeys(header.split(","), "") | {"id": "999", "name": "Yak", "set": "base", "cost": "9", "size": "2"}
    row |= {"standard_ok": "1", "appeal": "3", column: text}
    (folder / "animals.csv").write_text(f"{header}\n{first}\n{','.join(row.values())}\n")
    code, out, err = command("sweep", "ark-nova", "--set=animals=animals.csv")
    assert (code, out, err.count("\n"), "animals.csv, line 3: " in err) == (2, "", 1, True)
    assert message in err


def test_the_exported_stand_in_reads_back_as_itself(command):
    assert "--set animals=mine.xlsx" in command("new", "mine.xlsx", "--game=ark-nova", "--deck")[2]
    assert load_animals("mine.xlsx") == load_animals()


def test_a_missing_column_is_refused(folder):
    (folder / "animals.csv").write_text(TEXT.replace(",wave\n", ",waves\n"))
    with pytest.raises(boardlab.BadInput, match='has no column "wave"'):
        load_animals(str(folder / "animals.csv"))
