"""The command line. Each command imports its function late, so that `--help` loads no numerical library."""

import _thread
import io
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

import boardlab
from boardlab.experiments.cli import diagnosis, helpers, own, questions
from boardlab.experiments.cli.output import remark, result
from boardlab.sim.errors import BadInput, RunFailed, StudyWarning

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    questions.sweep,
    questions.exact,
    questions.compare,
    questions.impact,
    questions.tournament,
    diagnosis.diagnose,
    diagnosis.price,
    questions.tune,
    questions.check,
    own.cards,
    own.calibrate,
    own.learn,
    own.verify,
):
    app.command()(_command)
app.command()(helpers.replay)
app.command()(helpers.report)
app.command("list")(helpers.list_all)
app.command()(helpers.new)
app.command()(helpers.serve)


def _show_version(asked: bool) -> None:
    if asked:
        result(f"boardlab {boardlab.__version__}\n")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Balance board games by letting agents play them. Start with `boardlab sweep`."""


@contextmanager
def _stopping_as_for_ctrl_c() -> Iterator[None]:
    """Treat a batch system's SIGTERM and a closed terminal's SIGHUP as Ctrl-C, so that a run saves its games.

    A signal that is ignored, as under nohup, stays ignored.
    """
    caught: list[int] = []

    def stop(number: int, _: object) -> None:
        """Note the signal for the exit code, and interrupt the run."""
        caught.append(number)
        raise KeyboardInterrupt

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        if caught:
            sys.exit(128 + caught[0])


@contextmanager
def _repeating_lost_ctrl_c() -> Iterator[None]:
    """Interrupt again when Ctrl-C lands in a finalizer, where Python only prints it and the run would go on."""
    usual = sys.unraisablehook

    def repeat(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            threading.Timer(0.05, _thread.interrupt_main).start()  # at once, it would be lost in this hook
        else:
            usual(lost)

    sys.unraisablehook = repeat
    try:
        yield
    finally:
        sys.unraisablehook = usual


def main() -> None:
    """Run the command line, with warnings and errors as plain lines. Bad input exits with 2, a failed run with 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8 whatever the locale, and a name must not crash a plain terminal.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    with warnings.catch_warnings(), _stopping_as_for_ctrl_c(), _repeating_lost_ctrl_c():
        warnings.simplefilter("always", StudyWarning)
        warnings.showwarning = lambda message, *_, **__: remark(f"Warning: {message}")
        try:
            app(prog_name="boardlab")
        except (BadInput, RunFailed) as error:
            for game_so_far in getattr(error, "__notes__", ()):
                result(f"{game_so_far}\n")
            remark(f"Error: {error}")
            sys.exit(2 if isinstance(error, BadInput) else 1)
