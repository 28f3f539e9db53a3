"""`bigtwo serve` as a process."""

import http.client
import json
import random
import re
import signal
import socket
import sys
import threading
from contextlib import closing, contextmanager

import pytest
from command_line import mistake, started
from web_helpers import after_a_hand, any_action, record

import bigtwo as bt
from bigtwo.web.store import Store

pytest.importorskip("uvicorn")


@contextmanager
def served(flags, environment=()):
    """The process, its port, and a function that posts to it."""
    with started(f"serve --port 0 {flags}", environment) as process:
        try:
            port = int(re.search(rb"http://127.0.0.1:(\d+)/", process.stdout.readline())[1])
            with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:

                def ask(path, body):
                    connection.request("POST", f"/api/{path}", body)
                    return json.load(connection.getresponse())

                yield process, port, ask
        finally:
            process.kill()


def test_a_port_in_use_gets_a_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = mistake(f"serve --port {port} --no-browser --data '{tmp_path}'")
    assert f"cannot serve on port {port} (it is in use): choose another with --port" in message
    assert "--port must be from 0 to 65,535" in mistake(f"serve --port 70000 --data '{tmp_path}'")


def test_a_data_folder_that_cannot_be_used_gets_a_clear_message(tmp_path):
    (file := tmp_path / "file").touch()
    assert f"cannot keep matches in {file} (" in mistake(f"serve --data '{file}'")
    assert "needs the name of a folder" in mistake("serve --data ''")


def test_without_the_extra_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[web]"' in mistake(f"serve --data '{tmp_path}'")


@pytest.mark.skipif(sys.platform != "linux", reason="moves the data folder by XDG_DATA_HOME")
def test_a_kill_loses_no_move_that_was_answered(tmp_path):
    rng, folder = random.Random(0), tmp_path / "bigtwo"
    with served("--no-browser", {"XDG_DATA_HOME": str(tmp_path)}) as (process, _, ask):
        assert process.stdout.readline() == f"Matches are kept in {folder}\n".encode()
        table = ask("records", record(bt.Match(seed=5)))
        path = f"tables/{table['id']}/actions"
        with pytest.raises((OSError, http.client.HTTPException)):  # noqa: PT012
            while True:
                if table["version"] == 70:
                    threading.Timer(0.02, process.kill).start()
                table = ask(
                    path, json.dumps(any_action(table, rng) | {"version": table["version"]})
                )
    kept = Store(folder).get(table["id"])
    answered = [each["move"]["cards"] for each in table["events"] if each["type"] == "Moved"]
    moves = [turn.move.cards for turn in kept.match.games[table["hand"]].history]
    assert moves[: len(answered)] == [*map(bt.Cards, answered)]
    assert kept.version - table["version"] in (0, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_it_opens_a_browser_and_ctrl_c_ends_it_quietly_in_the_middle_of_a_review(tmp_path):
    with served(f"--data '{tmp_path}'", {"BROWSER": "echo opened %s"}) as (process, port, ask):
        process.stdout.readline()
        assert process.stdout.readline() == b"opened http://127.0.0.1:%d/\n" % port
        path = f"tables/{ask('records', record(after_a_hand()))['id']}/review"
        request = json.dumps({"hand": 0, "seat": 0, "coach": "master"})
        while not (state := ask(path, request))["progress"]:
            pass
        assert state["result"] is None
        process.send_signal(signal.SIGINT)
        assert (process.wait(5), process.stderr.read()) == (130, b"")
    socket.create_server(("127.0.0.1", port)).close()
