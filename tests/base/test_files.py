"""Writing a file whole, and reserving it."""

import errno
import os
import signal
import subprocess
import sys

import pytest

import bigtwo as bt
from bigtwo._base.files import reserved, written_whole

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and limits")
WRITER = """
import sys
from bigtwo._base.files import reserved, written_whole
with reserved("mine"), written_whole("mine") as file:
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").write_text("old")
    return lambda: {path.name: path.read_text() for path in tmp_path.iterdir()}


def test_the_file_changes_only_when_the_block_ends(folder):
    with written_whole("mine") as file:
        file.write(b"new")
        file.flush()
        assert folder()["mine"] == "old"
    assert folder() == {"mine": "new"}
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


@pytest.mark.parametrize("opened", [written_whole, reserved])
@pytest.mark.parametrize("path", ["newdir/", "no/such", "mine/inside", "."])
def test_a_path_that_cannot_be_written_is_named(folder, opened, path):
    with pytest.raises(OSError, match=r"Errno|WinError") as caught, opened(path):
        pass
    assert (caught.value.filename, folder()) == (path, {"mine": "old"})


@posix_only
def test_a_write_that_finds_no_room_names_the_file(folder):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2, limits[1]))
    try:
        with pytest.raises(OSError, match="too large: 'mine'"), written_whole("mine") as file:
            file.write(b"new")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert folder() == {"mine": "old"}


def test_a_file_that_windows_holds_open_for_a_moment_is_still_replaced(folder, monkeypatch):
    replace = os.replace

    def refuse_once(draft, target):
        monkeypatch.setattr(os, "replace", replace)
        raise PermissionError(errno.EACCES, "Access is denied", draft)

    monkeypatch.setattr(os, "replace", refuse_once)
    with written_whole("mine") as file:
        file.write(b"new")
    assert folder() == {"mine": "new"}


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_file_is_reserved_until_its_writer_ends(folder, name):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER], **pipes) as writer:
        writer.stdout.readline()
        with pytest.raises(bt.BigTwoError, match="mine is being written"), reserved("./mine"):
            pass
        writer.send_signal(signal.Signals[name])
        assert writer.wait() == -signal.Signals[name]
    assert folder() == {"mine": "old"} or name == "SIGKILL"
    with reserved("mine"):
        assert folder()["mine"] == "old"
