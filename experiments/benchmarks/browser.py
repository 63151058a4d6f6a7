"""The workbench in a real browser, for its benchmark and its tests. It needs the dev extra and Chromium."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from playwright.sync_api import Browser, sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome")
NO_BROWSER = (
    "The workbench's tests need Chromium. Install it with your system's packages (apt-get install chromium) or with "
    "`.venv/bin/playwright install chromium`, or name its program in BOARDLAB_BROWSER."
)


@contextmanager
def chromium() -> Iterator[Browser]:
    """Give a headless Chromium that can look up no other host, or exit with how to get one."""
    with sync_playwright() as playwright:
        programs = (os.environ.get("BOARDLAB_BROWSER", ""), *_NAMES, playwright.chromium.executable_path)
        if not (program := next(filter(None, map(shutil.which, programs)), None)):
            sys.exit(NO_BROWSER)
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[rules, "--no-proxy-server"])


class Server:
    """`boardlab serve` for a folder, in a process of its own. `address` has the token, and `origin` does not."""

    def __init__(self, folder: Path, port: int = 0, errors: IO[str] | None = None) -> None:
        words = [sys.executable, "-m", "boardlab", "serve", str(folder), "--no-browser", "--port", str(port)]
        self.folder, self.process = folder, subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, text=True)
        assert self.process.stdout
        found = next(filter(None, (re.match(r"(http://[\d.]+:(\d+))\S+", line) for line in self.process.stdout)), None)
        if not found:
            raise RuntimeError("The workbench did not start.")
        self.address, self.origin, self.port = found[0], found[1], int(found[2])

    def close(self) -> None:
        """End the server as its user would."""
        self.process.terminate()
        self.process.communicate()


if __name__ == "__main__":  # `make test-all` asks first, so that a missing browser is not found late
    with chromium():
        pass
