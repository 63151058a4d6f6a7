"""Who may reach the server, and what of the disk it gives out. All requests go to the test's own server."""

import http.client
import socket
from urllib.parse import quote

import psutil
import pytest
from visiting import press, shows

import boardlab

pytestmark = pytest.mark.slow
SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def answer(server, path, headers=(), cookie=True, method="GET"):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    own = {"Cookie": f"boardlab-{server.port}={server.address.partition('token=')[2]}"} if cookie else {}
    connection.request(method, path, headers=own | dict(headers))
    response = connection.getresponse()
    connection.close()
    return response


def test_it_listens_on_loopback_alone(server):
    listening = [one.laddr for one in psutil.Process(server.process.pid).net_connections() if one.status == "LISTEN"]
    assert listening == [("127.0.0.1", server.port)]


@pytest.mark.parametrize(
    ("path", "headers", "passed"),
    [
        ("/runs", {}, 200),
        ("/favicon.ico", {}, 200),
        (SOCKET, UPGRADE, 101),
        (SOCKET.replace("=websocket", "=polling"), {}, 200),
    ],
)
def test_pages_files_and_sockets_need_the_token_the_host_and_the_origin(server, path, headers, passed):
    assert answer(server, path, headers | {"Origin": server.origin}).status == passed
    assert answer(server, path, headers, cookie=False).status == 403
    for wrong in (
        {"Cookie": f"boardlab-{server.port}=guess"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": f"http://127.0.0.1:{server.port + 1}"},
        {"Origin": "null"},
        {"Host": f"elsewhere.invalid:{server.port}"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert answer(server, path, headers | wrong).status == 403, wrong


def test_the_printed_address_sets_a_cookie_that_scripts_and_other_sites_cannot_use(server):
    assert answer(server, "/runs?token=%C3%A4", cookie=False).status == 403
    response = answer(server, server.address.removeprefix(server.origin), cookie=False)
    assert response.status == 200
    assert response.headers["set-cookie"].endswith("HttpOnly; SameSite=Strict")


def test_paths_outside_the_folder_are_refused(server):
    (outside := server.folder.parent / "outside.csv").write_text("name\n")
    (server.folder / "inside.csv").write_text("name\n")
    (server.folder / "link.csv").symlink_to(outside)
    (server.folder / "rules.py").write_text("")
    assert answer(server, "/file?name=inside.csv").status == 200
    for name in ("../outside.csv", str(outside), "link.csv", "..\\outside.csv", "runs/../../outside.csv"):
        for route in ("/file?name=", "/run?run=", "/replay?run=", "/?game=", "/play?game="):
            assert answer(server, route + quote(name)).status == 403, (route, name)
    for name in ("rules.py", ".workbench/lock", "nothing.csv"):
        assert answer(server, f"/file?name={name}").status == 404


def test_a_study_or_a_run_that_names_a_file_outside_is_not_loaded(visit):
    mark = visit.folder.parent / "was-run"
    boardlab.new(visit.folder.parent / "far", example="pig")
    boardlab.sweep(visit.folder.parent / "far.toml", games=2, out=visit.folder / "runs/far")
    with (visit.folder.parent / "far.py").open("a") as code:
        code.write(f"open({str(mark)!r}, 'w')\n")
    shows(visit.open(game=visit.study("leads-out", "../far.py:Pig", "")), "lies outside the folder")
    shows(visit.open("/replay", run="runs/far"), "lies outside the folder")
    page = visit.open("/run", run="runs/far")
    page.get_by_text("Guard these win rates").click()
    press(page, "Make bands")
    shows(page, "lies outside the folder")
    assert not mark.exists()


def test_a_body_past_the_limit_is_refused_before_it_is_read(server):
    assert answer(server, "/anywhere", {"Content-Length": str(2**30)}, method="POST").status == 413
    assert answer(server, "/anywhere", {"Transfer-Encoding": "chunked"}, method="POST").status == 413


def test_a_taken_port_or_folder_gets_one_message(server, command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = command("serve", tmp_path, "--no-browser", "--port", taken.getsockname()[1])
    assert (code, "is in use" in err) == (2, True)
    code, _, err = command("serve", server.folder, "--no-browser", "--port", 0)
    assert (code, "has a workbench open already" in err) == (2, True)
