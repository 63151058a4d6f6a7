"""The guide that ports a game to `@compiled`, step by step. Each output that it shows must come out."""

import pytest
from manual import blocks

GAME = "tide_pools.py:TidePools"


def shown(page, language):
    return [text for own, text in blocks(f"docs/guides/{page}") if own == language]


def words(text):
    return " ".join(text.split())


@pytest.mark.slow
def test_the_guide_shows_what_each_step_prints(command, folder):
    def sweep(source, *options):
        (folder / "tide_pools.py").write_text(source)
        _, out, err = command("sweep", GAME, "--jobs=1", *options)
        return words(out + err)

    plain, ported = shown("own-game.md", "python")[0], shown("compiling.md", "python")[0]
    mixed, undeclared, table, full = map(words, shown("compiling.md", "text"))
    assert table in sweep(plain)
    marked = plain.replace("import TurnGame", "import TurnGame, compiled, state")
    marked = marked.replace("@dataclass", "@compiled\n@dataclass")
    assert mixed in sweep(marked)
    numbered = marked.replace("\n\n\n@compiled", "\nDIVE = 3\n\n\n@compiled").replace('"dive"', "DIVE")
    assert undeclared in sweep(numbered)
    assert table in sweep(ported)
    assert full in sweep(ported, "--set", "crabs=20")
