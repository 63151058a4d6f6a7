from pathlib import Path

import typer

from boardlab.experiments.games.findings.page import GamesOption, RunsOption, write_findings
from boardlab.experiments.games.greenville.findings.page import build_page


def main(folder: Path, games: GamesOption = 400_000, runs: RunsOption = None) -> None:
    """Play for the findings on Greenville 1989, and write their page, tables and charts into FOLDER."""
    write_findings(build_page, folder, "greenville", games, runs)


if __name__ == "__main__":
    typer.run(main)
