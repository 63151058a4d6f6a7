from pathlib import Path
from typing import Annotated

import typer

from boardlab.experiments.games.ark_nova.findings.page import build_page
from boardlab.experiments.games.findings.page import GamesOption, RunsOption, write_findings


def main(
    folder: Path,
    games: GamesOption = 384,
    runs: RunsOption = None,
    animals: Annotated[Path | None, typer.Option(help="A list of animals; left out, the stand-in")] = None,
) -> None:
    """Play for the findings on Ark Nova, and write their page, tables and charts into FOLDER."""
    rules = {"animals": str(animals.resolve())} if animals else {}
    write_findings(build_page, folder, "ark-nova", games, runs, **rules)


if __name__ == "__main__":
    typer.run(main)
