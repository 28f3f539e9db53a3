"""`bigtwo serve` as a process."""

import http.client
import json
import re
import signal
import socket
import sys
import time
from contextlib import closing

import pytest
from command_line import mistake, started
from web_helpers import after_a_hand, record

from bigtwo._players import SEARCHING_BOTS

pytest.importorskip("uvicorn")


def test_a_port_in_use_gets_a_clear_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = mistake(f"serve --port {port} --no-browser")
    assert re.search(rf"cannot serve on port {port} \(.*\): choose another with --port", message)
    assert "--port must be from 0 to 65,535" in mistake("serve --port 70000")


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[web]"' in mistake("serve")


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_it_opens_a_browser_and_ctrl_c_ends_it_quietly_in_the_middle_of_a_review():
    with started("serve --port 0", {"BROWSER": "echo opened %s"}) as process:
        try:
            address = re.search(rb"http://127.0.0.1:(\d+)/", process.stdout.readline())
            assert process.stdout.readline() == b"opened %s\n" % address[0]
            where = "127.0.0.1", int(address[1])
            with closing(http.client.HTTPConnection(*where)) as connection:

                def ask(path, body):
                    connection.request("POST", f"/api/{path}", body)
                    return json.load(connection.getresponse())

                path = f"tables/{ask('records', record(after_a_hand()))['id']}/review"
                request = json.dumps({"hand": 0, "seat": 0, "coach": SEARCHING_BOTS[-1]})
                while not (state := ask(path, request))["progress"]:
                    time.sleep(0.005)
                assert state["review"] is None
                process.send_signal(signal.SIGINT)
                assert (process.wait(5), process.stderr.read()) == (130, b"")
        finally:
            process.kill()
    socket.create_server(where).close()
