"""The page for a designer's own material: uploads, how they are read, a sheet's cells and homemade tiles."""

from nicegui import events, ui

from boardlab.experiments.commands.preview import Reading
from boardlab.experiments.web import tasks
from boardlab.experiments.web.contents import Contents
from boardlab.experiments.web.draft import flat_study
from boardlab.experiments.web.pages.frame import Game
from boardlab.experiments.web.pages.sheet_editor import SheetEditor
from boardlab.experiments.web.pages.tile_designer import TileDesigner
from boardlab.experiments.web.pages.widgets import (
    FIELD,
    Message,
    awaited,
    box,
    bullets,
    button,
    picture,
    show_error,
    table,
    text,
    warning_list,
)
from boardlab.experiments.web.uploads import LIMITS, MOST_BYTES, MOST_FILE_BYTES, MOST_FILES, check_upload, keep_uploads
from boardlab.sim.errors import LabError

_LOG = "a playtest log"


class Cards:
    """The parts that this game has. None of them changes a file: each makes a change under Explore."""

    def __init__(self, game: Game) -> None:
        self._game, about = game, game.about
        text(f"Cards and tiles of {about.title}", tag="h1")
        self._uses = {f"the setting {one.key}": one.key for one in about.rules if one.kind == "file"}
        self._uses |= {_LOG: ""} if "calibrate" in about.analyses else {}
        if not self._uses:
            text("This game reads no files. A game of your own gets its cards from a spreadsheet with a `Sheet`.")
        if "tiles" in about.analyses:
            TileDesigner(game)
        for key in about.sheets:
            SheetEditor(game, key)
        if self._uses:
            self._files()

    def _files(self) -> None:
        text("Your files", tag="h2")
        text(f"Upload a table as CSV or xlsx, or all of a deck's pictures at once. {LIMITS}", "aside")
        use, file = (self._game.draft.answers.get(f"file {part}") for part in ("use", "name"))
        uses, files = list(self._uses), self._known_files()
        with box("line"):
            self._use = ui.select(uses, label="Read it as", value=use if use in uses else uses[0], on_change=self._read)
            self._file = ui.select(files, label="File", value=file if file in files else None, on_change=self._read)
            self._upload = ui.upload(
                multiple=True,
                auto_upload=True,
                max_file_size=MOST_FILE_BYTES,
                max_total_size=MOST_BYTES,
                max_files=MOST_FILES,
                on_multi_upload=self._receive,
                on_rejected=self._reject,
            ).classes("unseen")
            # A browser opens its file dialog only from the click itself, and not on the server's word.
            pick = f"() => getHtmlElement({self._upload.id}).querySelector('input[type=file]').click()"
            ui.button("Upload ...").props("no-caps unelevated").on("click", js_handler=pick).on_click(
                lambda: self._rejection.show(None)
            )
        for choice in (self._use, self._file):
            choice.props(FIELD).classes("grow")
        self._rejection: Message = Message()
        self._message, self._reading = Message(), box("stack")
        ui.timer(0, self._read, once=True)

    def _known_files(self) -> list[str]:
        return Contents(self._game.bench.workspace).card_files

    def _reject(self) -> None:
        self._rejection.show(f"A file is too large, or there are too many, and it is left out. {LIMITS}")

    async def _receive(self, event: events.MultiUploadEventArguments) -> None:
        self._upload.reset()
        try:
            for file in event.files:
                check_upload(file.name, file.size())
            files = [(file.name, await file.read()) for file in event.files]
            name = keep_uploads(self._game.bench.workspace, files)
        except LabError as error:
            self._message.show(error)
            return
        self._file.set_options(list(dict.fromkeys([*self._known_files(), name])), value=name)

    async def _read(self) -> None:
        game, use, file = self._game, self._use.value, self._file.value
        if not file:
            return
        with game.editing() as draft:
            draft.answers |= {"file use": use, "file name": file}
        key, study = self._uses[use], flat_study(game.about, game.draft, [game.usual_count], with_sweeps=False)
        # The file is shown as it is, without the cells that were edited.
        study["rules"] = {name: value for name, value in study["rules"].items() if not name.startswith(f"{key}.")}
        self._message.show(None)
        with self._reading.clear(), box("stack") as own:
            job = game.bench.processes.start(tasks.reading, study, key, file)
            try:
                reading = await awaited(job, "Reading the file ...")
            except LabError as error:
                if not own.is_deleted:
                    show_error(error, {key: self._message}, self._message)
                return
            if not own.is_deleted:
                self._show(reading, job.warnings, key, file)

    def _show(self, reading: Reading, warnings: list[str], key: str, file: str) -> None:
        def use() -> None:
            with self._game.editing() as draft:
                draft.swept.pop(key, None)
                draft.changed[key] = file  # cells that were edited hold in this file too
            ui.navigate.to(self._game.address("Explore"))

        text(f"How {file} was read", tag="h3")
        usual = next((one.usual for one in self._game.about.rules if one.key == key), "")
        warning_list([note for note in warnings if usual == file or not note.startswith(f"{usual}:")])
        bullets(reading.notes)
        with box("line"):
            if key:
                button("Try it under Explore", use, main=True)
            else:
                ui.link("Fit the agents to this log", self._game.address("Ask", question="calibrate", log=file))
        with box("thumbnails"):
            for name, jpeg in reading.pictures.items():
                with box("", "figure"):
                    picture(jpeg, "")
                    text(name, "aside", "figcaption")
        table("The file's rows", reading.columns, reading.rows)
