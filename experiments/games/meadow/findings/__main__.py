from pathlib import Path

import typer

from boardlab.experiments.games.meadow.findings.page import write_findings


def main(folder: Path) -> None:
    """Play for the findings on Meadow, and write their page, tables and charts into FOLDER."""
    write_findings(folder)


if __name__ == "__main__":
    typer.run(main)
