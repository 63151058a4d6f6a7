import typer

from boardlab.experiments.benchmarks.greenville import main

if __name__ == "__main__":
    typer.run(main)
