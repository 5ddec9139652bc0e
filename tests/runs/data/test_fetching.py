"""Against a server of the test's own. The catalogue's addresses are replaced, so no test can reach them."""

import hashlib
import io
import json
import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from images import dataset, write_cifar

from theorycheck.cli.main import main
from theorycheck.runs.data import catalogue, fetching

NAME = "cifar-10-binary.tar.gz"


class Handler(BaseHTTPRequestHandler):
    """Gives the replies in `server.script`, and after those the file."""

    def do_GET(self):
        self.server.asked.append(self.path)
        reply, body = self.server.script.pop(0) if self.server.script else "whole", self.server.content
        if isinstance(reply, int):
            self.send_response(reply)
            self.send_header("Location", f"/moved/{NAME}")
            self.end_headers()
            return
        body = {"altered": body[:-1] + b"?", "longer": body + b"?"}.get(reply, body)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if reply == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("THEORYCHECK_DATA", str(tmp_path / "data"))
    return tmp_path / "data" / "cifar-10"


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch, folder):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        tar.add(write_cifar(tmp_path / "batches"), "cifar-10-batches-bin")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.script, server.asked = archive.getvalue(), [], []
        server.address = f"http://127.0.0.1:{server.server_port}"
        file = catalogue.OfficialFile(NAME, len(server.content), hashlib.sha256(server.content).hexdigest())
        addresses = (f"{server.address}/first/", f"{server.address}/second/")
        for key, source in catalogue.SOURCES.items():
            local = replace(source, addresses=addresses, files=(file,), sizes=(30, 20))
            monkeypatch.setitem(catalogue.SOURCES, key, local)
        monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def data(capsys):
    return lambda *arguments: (main(["data", *arguments]), *capsys.readouterr())


def test_a_fetched_set_is_complete_and_is_not_fetched_again(data, server):
    assert "cifar-10: missing" in data("status")[1]
    status, out, err = data("fetch", "CIFAR10")
    assert (status, "cifar-10: complete" in out) == (0, True)
    assert f"{len(server.content):,} of {len(server.content):,} bytes" in err
    states = json.loads(data("status", "--json")[1])["data"]
    assert [each["status"] for each in states] == ["missing", "complete"]
    assert states[1]["sha256"] == dataset().sha256
    assert "Fetched 0 of 1" in data("fetch", "cifar-10")[1]
    assert len(server.asked) == 1


@pytest.mark.parametrize(
    ("script", "asked"),
    [
        ([302], ["first", "moved"]),
        ([503, "cut", "altered"], ["first", "first", "first", "second"]),
        ([404, 404, 404, 429], ["first", "first", "first", "second", "second"]),
    ],
)
def test_it_follows_redirects_and_tries_again(data, server, folder, script, asked):
    server.script = list(script)
    assert data("fetch", "cifar-10")[0] == 0
    assert server.asked == [f"/{each}/{NAME}" for each in asked]
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {NAME: server.content}


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("altered", "does not match the known hash"),
        ("cut", "100 bytes read"),
        ("longer", "more than"),
        (404, "404 Client Error"),
    ],
)
def test_a_failed_download_leaves_no_file(data, server, folder, reply, message):
    server.script = [reply] * 9
    status, _, err = data("fetch", "cifar-10", "--from", f"{server.address}/mirror")
    assert (status, message in err) == (2, True)
    assert server.asked == [f"/mirror/{NAME}"] * 3
    assert not list(folder.iterdir())


def test_an_interrupted_download_leaves_the_old_file(folder):
    def interrupt(*_):
        raise KeyboardInterrupt

    folder.mkdir(parents=True)
    (folder / NAME).write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        fetching.fetch(catalogue.source_named("cifar-10"), folder, interrupt)
    assert [path.read_bytes() for path in folder.iterdir()] == [b"old"]


def test_a_damaged_file_is_named_and_then_replaced(data, server, folder):
    folder.mkdir(parents=True)
    (folder / NAME).write_bytes(server.content[:-50])
    status, out, _ = data("status")
    assert (status, "cifar-10: damaged" in out, NAME in out) == (2, True, True)
    assert data("fetch", "cifar-10")[0] == data("status")[0] == 0


def test_bad_input_is_refused_before_any_request(data, server, folder):
    assert "did you mean 'mnist'" in data("fetch", "mnst")[2]
    assert "begins with http" in data("fetch", "mnist", "--from", "mirror")[2]
    folder.parent.write_text("a file")
    assert "cannot write to" in data("fetch", "cifar-10")[2]
    assert not server.asked
