"""Opening the workbench."""

import socket
from contextlib import ExitStack
from os import PathLike
from pathlib import Path

from filelock import FileLock, Timeout

from boardlab.experiments.text.given import Given, whole_number
from boardlab.experiments.text.text_file import check_writable
from boardlab.experiments.web.guard import LOOPBACK
from boardlab.experiments.web.workspace import STATE, Workspace
from boardlab.sim.errors import BadInput
from boardlab.sim.extras import needed

USUAL_PORT = 8989


def serve(folder: str | PathLike[str] = ".", *, port: int | None = None, browser: bool = True) -> None:
    """Serve the workbench for a folder of games and sheets on this machine alone, until Ctrl-C.

    It prints its address, with the token that every visit needs, and with `browser` opens that. Left out, `port` is
    8989 or, where that is taken, any free one. A process can serve once.
    """
    needed("nicegui", "web", "The workbench")
    from boardlab.experiments.web.server import run_server

    path = Path(folder).expanduser()
    if not path.is_dir():
        raise BadInput.at(str(folder), "is no folder.", "Name the folder of your games and sheets, or an empty one.")
    check_writable("the folder", path, "folder")
    workspace = Workspace(path)
    with ExitStack() as held:
        listener = held.enter_context(_listener(port))
        try:
            held.enter_context(FileLock(workspace.make_state_folder() / "lock", timeout=0))
        except Timeout:
            fix = "Use the address that it printed, or end it with Ctrl-C in its terminal."
            raise BadInput.at(str(workspace.root), f"has a workbench open already, which holds {STATE}.", fix) from None
        run_server(workspace, listener, browser)


def _listener(port: int | None) -> socket.socket:
    number = USUAL_PORT if port is None else whole_number(Given(port, "--port", Path()), 0, 65_535)
    try:
        return socket.create_server((LOOPBACK, number))
    except OSError:
        if port is None:
            return socket.create_server((LOOPBACK, 0))
        raise BadInput.at(f"--port {port}", "is in use, or is not allowed.", "Name another, or leave it out.") from None
