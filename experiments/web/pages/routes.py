"""The workbench's addresses. Each one checks the names in it before a page is built."""

from collections.abc import Callable
from pathlib import Path

from fastapi import Request
from fastapi.responses import FileResponse, PlainTextResponse, Response
from nicegui import app, ui

from boardlab.experiments.loading import registry
from boardlab.experiments.web.contents import Contents
from boardlab.experiments.web.pages import ask, cards, explore, play, replay, runs
from boardlab.experiments.web.pages.frame import Game, frame, sources_of, with_game
from boardlab.experiments.web.pages.run_view import RunView
from boardlab.experiments.web.workbench import Workbench
from boardlab.experiments.web.workspace import Outside

_DOWNLOADS = (".csv", ".toml", ".html", ".png")
# A report has no scripts, and any other page that lies in the folder must not get to run its own.
_REPORT_POLICY = "sandbox allow-same-origin; default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_OF_A_GAME: dict[str, tuple[str, Callable[[Game], object]]] = {
    "/": ("Explore", explore.Explore),
    "/ask": ("Ask", ask.Ask),
    "/cards": ("Cards and tiles", cards.Cards),
    "/play": ("Play", play.Play),
}


def add_routes(bench: Workbench) -> None:
    """Add the pages and the files of a workbench to NiceGUI's app."""
    ui.add_css(Path(__file__).with_name("style.css").read_text("utf-8"), shared=True)
    app.colors(primary="#005a8c", negative="#b3261e")
    app.add_exception_handler(Outside, lambda _, error: PlainTextResponse(str(error), 403))
    for path, (title, build) in _OF_A_GAME.items():
        _add_game_page(bench, path, title, build)

    @ui.page("/runs", title="Runs: boardlab")
    def past_runs(game: str = "") -> None:
        with frame(bench, "Runs", game):
            runs.Runs(bench, game)

    @ui.page("/run", title="A run: boardlab")
    def one_run(run: str, game: str = "") -> Response | None:
        if refusal := _unknown_run(bench, run):
            return refusal
        with frame(bench, "Runs", game):
            RunView(bench, run, game, is_page=True)
        return None

    @ui.page("/replay", title="Replay: boardlab")
    def one_replay(request: Request, game: str = "", run: str = "") -> Response | None:
        if refusal := _unknown_run(bench, run) if run else _unknown_game(bench, game := game or registry.flagship()):
            return refusal
        if run:
            with frame(bench, "Replay", game):
                replay.of_run(bench, run, game, request.query_params)
        else:
            with_game(bench, "Replay", game, request.query_params, replay.of_draft)
        return None

    @app.get("/file")
    def file(name: str, shown: bool = False) -> Response:
        path = bench.workspace.path(name)
        hidden = any(part.startswith(".") for part in path.relative_to(bench.workspace.root).parts)
        if hidden or path.suffix.lower() not in _DOWNLOADS or not path.is_file():
            return PlainTextResponse("The folder has no such result.", 404)
        headers = {"content-security-policy": _REPORT_POLICY, "cache-control": "no-store"}
        name = path.name if path.parent == bench.workspace.root else f"{path.parent.name}-{path.name}"
        return FileResponse(path, headers=headers, filename=None if shown else name)


def _add_game_page(bench: Workbench, path: str, title: str, build: Callable[[Game], object]) -> None:
    @ui.page(path, title=f"{title}: boardlab")
    def page(request: Request, game: str = "") -> Response | None:
        if refusal := _unknown_game(bench, game := game or registry.flagship()):
            return refusal
        with_game(bench, title, game, request.query_params, build)
        return None


def _unknown_game(bench: Workbench, source: str) -> Response | None:
    if source in sources_of(Contents(bench.workspace)):
        return None
    bench.workspace.check_texts(source, "")
    return PlainTextResponse("The folder has no such game or study. Go back, and choose another.", 404)


def _unknown_run(bench: Workbench, run: str) -> Response | None:
    bench.workspace.path(run)
    if run in Contents(bench.workspace).runs or bench.calls.get(run):
        return None
    return PlainTextResponse("The folder has no such run. Go back, and choose another.", 404)
