from pathlib import Path

import typer

from boardlab.experiments.games.greenville.findings.page import write_findings


def main(folder: Path) -> None:
    """Play for the findings on Greenville 1989, and write their page, tables and charts into FOLDER."""
    write_findings(folder)


if __name__ == "__main__":
    typer.run(main)
