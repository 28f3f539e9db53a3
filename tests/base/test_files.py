"""Writing a file whole, and reserving it."""

import errno
import os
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
    file.write(b"new")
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


NO_LOCKS = """
import errno, fcntl
def refuse(*arguments):
    raise OSError(errno.ENOLCK, "No locks available")
"""


@pytest.fixture(params=["local", pytest.param("no lock service", marks=posix_only)])
def writer(request, monkeypatch):
    """Another process that is in the middle of writing the file, on either kind of file system."""
    script = WRITER
    if request.param != "local":
        exec(NO_LOCKS, names := {})
        monkeypatch.setattr("fcntl.flock", names["refuse"])
        script = f"{NO_LOCKS}fcntl.flock = refuse{WRITER}"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        process.stdout.readline()
        yield process


def test_a_file_is_reserved_until_its_writer_ends(folder, writer):
    with pytest.raises(bt.BigTwoError, match="mine is being written"), reserved("./mine"):
        pass
    with reserved("other"):
        pass
    writer.communicate()
    assert folder() == {"mine": "new"}


def test_the_next_run_in_the_folder_removes_the_draft_of_a_killed_writer(folder, writer):
    writer.kill()
    writer.wait()
    assert any(name.endswith(".tmp") for name in folder())
    with reserved("other"):
        assert not any(name.endswith(".tmp") for name in folder())
    with reserved("mine"):
        pass
    assert folder() == {"mine": "old"}


def test_the_draft_of_another_machine_is_left_alone(folder, writer, monkeypatch):
    writer.kill()
    writer.wait()
    monkeypatch.setattr("platform.node", lambda: "another machine")
    with reserved("other"):
        assert any(name.endswith(".tmp") for name in folder())
