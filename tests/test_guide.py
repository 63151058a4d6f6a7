"""The guide for designers, run as it stands. Every line of output that it shows must come out."""

import re
import shlex
from pathlib import Path

import pytest
from manual import blocks
from pages import Page

GUIDE = (Path(__file__).parents[1] / "docs/guides/command-line.md").read_text("utf-8")
BLOCKS = blocks("docs/guides/command-line.md")


def commands(block):
    return [shlex.split(line)[1:] for line in block.replace("\\\n", "").splitlines() if line.startswith("boardlab ")]


def test_the_story_takes_at_most_six_commands_and_ends_in_one_page():
    story = [words for language, block in BLOCKS if language == "sh" for words in commands(block)]
    assert len(story) <= 6
    assert story[-1][0] == "report"


@pytest.mark.slow
def test_the_guide_shows_what_its_commands_print(command, folder):
    said = []
    for language, block in BLOCKS:
        if name := re.match(r"# (\S+\.toml)\n", block):
            (folder / name[1]).write_text(block)
        elif language == "toml":
            assert block in (folder / "proposal.toml").read_text()
        elif language == "sh":
            for words in commands(block):
                code, out, err = command(*words)
                assert code == 0, err
                said = (out + err).splitlines()
        else:
            assert [line for line in block.splitlines() if line not in ("...", "", *said)] == []
    page = Page(folder / "proposal.html").text
    for quoted in re.findall(r"(?:^> .*\n)+", GUIDE, re.MULTILINE):
        assert " ".join(quoted.replace("> ", "").split()) in page
