import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

import boardlab
from boardlab.experiments.games.ark_nova.findings.page import write_findings
from boardlab.experiments.games.ark_nova.findings.questions import GAMES, Lab


def main(
    folder: Path,
    animals: Annotated[Path | None, typer.Option(help="A list of animals; left out, the stand-in")] = None,
    games: Annotated[int, typer.Option(min=2, help="For each action card. The other tables grow with it")] = GAMES,
    runs: Annotated[Path | None, typer.Option(help="Keeps the games, so that a stopped run goes on")] = None,
) -> None:
    """Play for the findings on Ark Nova, and write their page, tables and charts into FOLDER."""
    try:
        with TemporaryDirectory() as scratch:
            write_findings(folder, Lab(runs or Path(scratch), animals, games))
    except boardlab.BadInput as error:
        print(error, file=sys.stderr)
        raise typer.Exit(2) from None


if __name__ == "__main__":
    typer.run(main)
