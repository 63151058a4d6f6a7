"""The web server: its pages and files, behind the guard."""

import secrets
import socket
import threading
import webbrowser
from contextlib import suppress

import uvicorn
from fastapi import FastAPI
from nicegui import app, ui

from boardlab.experiments.text.values import printable
from boardlab.experiments.web.guard import LOOPBACK, Guard
from boardlab.experiments.web.pages.routes import add_routes
from boardlab.experiments.web.workbench import Workbench
from boardlab.experiments.web.workspace import Workspace


def run_server(workspace: Workspace, listener: socket.socket, browser: bool) -> None:
    """Serve on a socket that is bound already, until a signal ends it. Running jobs then save their games."""
    token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
    address, bench = f"http://{LOOPBACK}:{port}/?token={token}", Workbench(workspace)

    def announce() -> None:
        print(f"The workbench for {printable(str(workspace.root))} is at\n{address}\nCtrl-C ends it.", flush=True)
        if browser:  # opening one may block
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    add_routes(bench)
    app.on_startup(announce)
    app.timer(0.5, bench.tidy)
    outer = FastAPI(openapi_url=None)
    ui.run_with(outer, title="boardlab", favicon="\N{GAME DIE}", language="en-US", tailwind=False, reconnect_timeout=10)
    outer.add_middleware(Guard, token=token, port=port)
    config = uvicorn.Config(outer, log_level="warning", proxy_headers=False, timeout_graceful_shutdown=1)
    try:
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    finally:
        bench.sittings.close()
        bench.processes.close()
