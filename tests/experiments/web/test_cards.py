"""Uploads, sheets and homemade tiles, in a real browser."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect
from visiting import choose, field, press, rates, shows

import boardlab

pytestmark = pytest.mark.slow
DECK = "Name;Tags;Artist\n" + "".join(f"Tür {at};a{at % 5} b{at % 7};Ann\n" for at in range(60))


def upload(page, *files):
    with page.expect_file_chooser() as chooser:
        press(page, "Upload ...")
    chooser.value.set_files([{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files])


def test_an_uploaded_deck_is_shown_as_it_was_read_and_never_replaces_a_file(visit):
    page = visit.open("/cards", game=visit.study("deck"))
    upload(page, ("my deck.csv", DECK.encode("cp1252")))
    shows(page, "The file has 60 cards.")
    shows(page, "is read as Windows-1252")
    shows(page, "artist")
    expect(page.get_by_role("cell", name="Tür 7", exact=True).first).to_be_visible()
    upload(page, ("my deck.csv", b"name,tags\nA,x\nA,y\n"))
    shows(page, 'uploads/my-deck-2.csv, line 3: the name "A" is on line 2 too.')
    assert (visit.folder / "uploads/my-deck.csv").read_bytes() == DECK.encode("cp1252")
    choose(page, "File", "uploads/my-deck.csv")
    press(page, "Try it under Explore")
    shows(page, "deck from default to my-deck.csv")


def test_code_and_large_files_are_refused(visit, tmp_path):
    page = visit.open("/cards", game=visit.study("refusals"))
    for name in ("game.py", "study.toml", "player.npz"):
        upload(page, (name, b"print(1)"))
        shows(page, f"{name}: is neither a table nor a picture.")
    (tmp_path / "large.csv").write_bytes(bytes(33 * 2**20))
    page.locator("input[type=file]").set_input_files(tmp_path / "large.csv")
    shows(page, "A file is too large")
    assert not [file for file in visit.folder.glob("uploads/*") if file.stem in ("game", "study", "player", "large")]


def test_pictures_make_a_deck_that_is_played_by_its_pictures(visit):
    def png(at):
        Image.new("RGB", (40, 60), (4 * at, 90, 200)).save(content := io.BytesIO(), "png")
        return content.getvalue()

    source = visit.study("pictures", text='games = 200\n[rules]\nfeatures = "tags"\n[sweep]\nplayers = [3]')
    page = visit.open("/cards", game=source)
    upload(page, ("list.csv", DECK.encode()), *((f"Tür {at}.png", png(at)) for at in range(60)))
    expect(page.locator(".thumbnails img")).to_have_count(24)
    press(page, "Try it under Explore")
    rates(page)
    page.get_by_role("link", name="Play", exact=True).click()
    press(page, "New game")
    expect(page.locator(".card img")).to_have_count(3 + 5)


def test_a_log_is_shown_and_leads_to_its_fit(visit):
    page = visit.open("/cards", game=visit.study("log"))
    choose(page, "Read it as", "a playtest log")
    upload(page, ("evening.csv", b"game,round,players,matched,objects_used,mood\n1,1,4,2,,ok\n1,2,4,3,duck,\n"))
    shows(page, "These columns are not read: mood.")
    shows(page, "no: a tile gave answers")
    page.get_by_role("link", name="Fit the agents to this log").click()
    shows(page, "uploads/evening.csv")


def test_an_edited_cell_is_a_proposal_and_the_sheet_stays(visit):
    boardlab.new(visit.folder / "foundry", example="foundry")
    before = (visit.folder / "foundry-cards.csv").read_bytes()
    page = visit.open("/cards", game="foundry.toml")
    field(page, "cost of Dynamo").fill("dear")
    expect(page.locator("td").filter(has=field(page, "cost of Dynamo"))).to_contain_text("which holds numbers")
    field(page, "cost of Dynamo").fill("6")
    shows(page, "was 3")
    page.reload()
    expect(field(page, "cost of Dynamo")).to_have_value("6")
    choose(page, "File", "foundry-cards.csv")
    shows(page, 'The column "cost" holds numbers.')
    page.get_by_role("link", name="See what it does under Explore.").click()
    expect(field(page, "cards.Dynamo.cost")).to_have_value("6")
    shows(page, "cards.Dynamo.cost from 3 to 6")
    field(page, "Name of the proposal").fill("dearer")
    press(page, "Save and make a report")
    shows(page, "Finished.")
    assert boardlab.compare(visit.folder / "dearer.toml", games=2).attrs["changed"] == ["cards.Dynamo.cost from 3 to 6"]
    assert (visit.folder / "foundry-cards.csv").read_bytes() == before


def test_a_homemade_tile(visit):
    page = visit.open("/cards", game=visit.study("tile"))
    field(page, "Name of the tile").fill("Duck")
    press(page, "Add the tile")
    shows(page, 'could be taken for the printed tile "duck"')
    for name in ("red cap", "torch"):
        field(page, "Name of the tile").fill(name)
        choose(page, "Uses", "2")
        press(page, "Add the tile")
        shows(page, f"{name}: effect duck, uses 2")
    press(page, "Remove torch")
    expect(page.get_by_text("torch: effect")).to_have_count(0)
    page.get_by_role("link", name="See what your tiles do").click()
    shows(page, "objects gains red cap")
    rules = {"homemade": {"red cap": {"effect": "duck", "uses": 2}}, "objects": ["all", "red cap"], "players": 4}
    assert rates(page)[-1][2] == f"{boardlab.sweep({'game': 'greenville'}, set=rules, games=2000).win_rate[0]:.1%}"
    page.goto(page.url.replace("/?", "/ask?"))
    choose(page, "Only these", "red cap")


def test_edited_cells_hold_in_another_sheet_and_are_named_with_it(visit):
    boardlab.new(visit.folder / "works", example="foundry")
    page = visit.open("/cards", game="works.toml")
    field(page, "cost of Gold").fill("5")
    shows(page, "was 6")
    upload(page, ("second.csv", (visit.folder / "works-cards.csv").read_bytes().replace(b"Gold,6", b"Gold,4")))
    press(page, "Try it under Explore")
    shows(page, "cards from works-cards.csv to second.csv with Gold.cost=5.")
