"""A served folder and a real Chromium. Every tab is watched for errors, and for requests to any other address."""

from contextlib import closing

import pytest
from playwright.sync_api import expect
from visiting import Visit

from boardlab.experiments.benchmarks.browser import Server, chromium

expect.set_options(timeout=180_000)  # a first use compiles


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("served")
    (folder := home / "folder").mkdir()
    with (home / "errors.txt").open("w") as errors, closing(Server(folder, errors=errors)) as served:
        yield served
    assert "Traceback" not in (home / "errors.txt").read_text()


@pytest.fixture
def visit(browser, server):
    with closing(Visit(browser, server)) as visitor:
        yield visitor


@pytest.fixture
def own_server(browser, tmp_path):
    """For a test that ends servers, or counts runs."""
    visitor = Visit(browser, Server(tmp_path))
    yield visitor
    visitor.server.close()
    visitor.close()
