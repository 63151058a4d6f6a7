"""Decks of texts and of pictures, through the real default models."""

import json
from itertools import product

import numpy as np
import pytest
from PIL import Image, ImageDraw

import boardlab
from boardlab.sim.greenville.deck import load_deck
from boardlab.sim.readers import embedding

pytestmark = pytest.mark.models

SCENES = {
    "de": (
        ["Ein Hund", "Eine alte Frau", "Ein Roboter", "Das Mädchen", "Ein Polizist", "Ein Gespenst"],
        ["schwimmt im See", "backt einen Kuchen", "fährt mit dem Zug", "schläft im Wald", "öffnet die Tür", "weint"],
    ),
    "en": (
        ["A dog", "An old woman", "A robot", "The girl", "A policeman", "A ghost"],
        ["swims in the lake", "bakes a cake", "rides the train", "sleeps in the woods", "opens the door", "cries"],
    ),
}


@pytest.fixture(autouse=True)
def empty_cache(folder, monkeypatch):
    monkeypatch.setattr(embedding, "cache_home", lambda: folder / "cache")


def sentences(language):
    return [f"{who} {does}." for who, does in product(*SCENES[language])]


def write_texts(folder, texts, encoding="utf-8"):
    (folder / "cards.csv").write_text("Name;Text\n" + "".join(f"c{n};{one}\n" for n, one in enumerate(texts)), encoding)


def sweep(command, *options):
    code, out, err = command(
        "sweep",
        "--set=players=4",
        "--set=objects=none",
        "--set=variant=hard",
        "--games=2000",
        "--format=json",
        *options,
    )
    assert code == 0, err
    return json.loads(out)[0], err


@pytest.mark.parametrize(("language", "encoding"), [("de", "cp1252"), ("en", "utf-8")])
def test_texts_run_from_end_to_end(command, folder, language, encoding):
    write_texts(folder, sentences(language), encoding)
    row, remarks = sweep(command, "--set=deck=cards.csv")
    assert row["match_rate"] > 0.4  # guessing gives 0.2
    assert "36 cards by their text, through the model sentence-transformers/paraphrase-multilingual" in remarks


def test_the_default_model_understands_german():
    german, english = (embedding.embed_texts(sentences(one), embedding.DEFAULT_MODELS["text"]) for one in SCENES)
    cosine = german @ (english / np.linalg.norm(english, axis=1, keepdims=True)).T
    assert (cosine.argmax(axis=1) == range(36)).mean() > 0.9


def test_only_new_content_is_embedded_and_a_damaged_cache_is_mended(folder, monkeypatch):
    write_texts(folder, sentences("en"))
    first, model, asked = load_deck("cards.csv"), embedding._text_model, []
    monkeypatch.setattr(embedding, "_text_model", lambda name: asked.append(name) or model(name))
    write_texts(folder, [*sentences("en")[::-1], "A cat purrs."])
    assert (load_deck("cards.csv").features[-2::-1] == first.features).all()
    assert len(asked) == 1
    for file in (folder / "cache").rglob("*.npy"):
        file.write_bytes(b"\x93NUMPY")
    write_texts(folder, sentences("en"))
    assert load_deck("cards.csv") == first


def test_a_model_from_a_folder_beside_the_study(folder):
    (folder / "work").mkdir()
    embedding._text_model(embedding.DEFAULT_MODELS["text"]).save(str(folder / "work/mine"))
    write_texts(folder / "work", sentences("de"))
    (folder / "work/s.toml").write_text(
        'game = "greenville"\ngames = 500\n[rules]\ndeck = "cards.csv"\nmodel = "mine"\n'
    )
    table = boardlab.sweep("work/s.toml", jobs=1, out="run")
    assert table.wins[0] == boardlab.sweep("work/s.toml", set={"model": "default"}, jobs=1).wins[0]
    assert table.wins[0] == boardlab.sweep("run", jobs=1).wins[0]
    with pytest.raises(boardlab.BadInput, match=r'the model ".*work" cannot be loaded'):
        boardlab.sweep("work/s.toml", set={"model": "work"})


def test_a_folder_of_pictures_runs_from_end_to_end_and_its_report_has_thumbnails(command, folder):
    (folder / "art").mkdir()
    for corners, colour in product([3, 4, 5, 6, 8, 30], ["red", "blue", "green", "black", "orange", "pink"]):
        picture = Image.new("RGB", (120, 180), "white")
        ImageDraw.Draw(picture).regular_polygon((60, 90, 50), corners, fill=colour)
        picture.save(folder / f"art/{colour} {corners}.png")
    picture = Image.effect_mandelbrot((120, 180), (-2, -1.5, 1, 1.5), 50)
    picture.save(folder / "art/Grübler.png")
    picture.save(folder / "art/=twin.jpg", quality=90)
    assert sweep(command, "--set=deck=art")[0]["match_rate"] > 0.3  # guessing gives 0.2
    deck = load_deck("art")
    assert deck.names[(deck.cosine - np.eye(38))[deck.names.index("=twin")].argmax()] == "Grübler"
    assert command("cards", "--set=deck=art", "--games=3000", "--out=run")[0] == 0
    (folder / "art").rename(folder / "gone")
    assert boardlab.report("run").read_text("utf-8").count("data:image/jpeg;base64") >= 38 + 2 * 20


def test_cross_play_is_far_harder_than_sharing_one_view():
    rates = boardlab.sweep("greenville-cross-play", set={"players": 4}, games=3_000).win_rate
    assert rates[:2].min() > rates[2:].max() + 0.3
