"""Starting a thread, which can fail under a memory limit, and how long to block on one."""

from threading import Thread

from bigtwo._base.arrays import NoMemoryError, no_memory

LONGEST_WAIT_SECONDS = 0.1
"""Waits are short, since a Ctrl-C just before one, or in another thread, is seen only after it."""


def start_thread(thread: Thread) -> None:
    try:
        thread.start()
    except RuntimeError:
        raise no_thread() from None


def no_thread() -> NoMemoryError:
    return no_memory("another thread", "use fewer threads")
