"""Bytes as text, and the readers' warnings."""

import codecs
import threading
import time
import warnings

import pytest

from boardlab import BadInput, StudyWarning
from boardlab.sim.readers.files import encoded_like, read_text
from boardlab.sim.readers.notes import silenced

GERMAN = ["Tür", "Öl", "süß", "Äpfel", "Fuß", "Möwe", "Größe", "Müller", "Café", "„Tor“", "5€", "Ü", "ä", "a – b"]  # noqa: RUF001
FRAMES = ["name,tags\n{},a\nB,b c\n", '# {}\ngame = "greenville"\n', "name;x;y\nA;1;2\n{};3;4\n", "{}"]


def text_of(folder, content):
    (folder / "a.csv").write_bytes(content)
    return read_text(folder / "a.csv", 2**25)


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("name,tags\nTür,dunkel\nMöwe,Wasser Luft\nGroße Straße,laut\nÄpfel,süß\n", "1252"),
        ('# Für vier Spieler\ngame = "greenville"\n', "1252"),
        ("game;round;players;matched;group\n1;1;4;3;Familie Müller\n", "1252"),
        ("name,tags\nСтарая карта,fog\nДверь в лесу,door\nТёмный дом,lamp\n", "1251"),  # noqa: RUF001
    ],
)
def test_a_short_file_in_a_code_page_reads_right_and_says_so(folder, text, page):
    with pytest.warns(StudyWarning, match=f"a.csv: is not Unicode, and is read as Windows-{page}"):
        assert text_of(folder, text.encode(f"cp{page}")) == text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_needs_no_note(folder, encoding):
    for word in [*GERMAN, "", "plain", "Старая карта", "古い地図の話 🎲"]:
        for text in (frame.format(word) for frame in FRAMES):
            assert text_of(folder, text.encode(encoding)) == text


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("line", "encoding"), [("1,2,3\n", "utf-8"), ("a,fog\n", "utf-8"), ("a,fog\n", "cp1252")])
def test_a_first_umlaut_late_in_a_large_file(folder, line, encoding):
    assert text_of(folder, (line * 2_000_000 + "Tür").encode(encoding)).endswith("Tür")


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\xff\xfea\0b", b"a,b\n" + bytes(99)], ids=len)
def test_what_is_no_text(folder, content):
    with pytest.raises(BadInput, match="is not a text file"):
        text_of(folder, content)


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_text_is_written_as_it_came(mark, encoding):
    assert encoded_like("Öl\n", mark + "# Tür\r\n".encode(encoding)) == mark + "Öl\r\n".encode(encoding)
    assert encoded_like("Öl\n", b"# door\n") == "Öl\n".encode()


def test_each_command_hears_a_note_once(folder):
    for _ in range(2):
        with warnings.catch_warnings(record=True, action="always") as heard:
            for _ in range(2):
                text_of(folder, "Tür".encode("cp1252"))
                with silenced():
                    pass
        assert len(heard) == 1


def test_threads_that_overlap_put_the_filters_back():
    def read(seconds):
        with silenced():
            time.sleep(seconds)

    before = list(warnings.filters)
    threads = [threading.Thread(target=read, args=[seconds]) for seconds in (0.05, 0.1)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert warnings.filters == before
