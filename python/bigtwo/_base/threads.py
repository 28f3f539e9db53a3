"""Starting a thread, which a cap on memory may refuse, and waiting for one."""

from threading import Thread

from bigtwo._base.arrays import NoMemoryError, no_memory

LONGEST_WAIT_SECONDS = 0.1
"""A Ctrl-C that comes just before a wait, or to another thread, is seen only once the wait ends."""


def start_thread(thread: Thread) -> None:
    try:
        thread.start()
    except RuntimeError:
        raise no_thread() from None


def no_thread() -> NoMemoryError:
    return no_memory("another thread", "use fewer threads")
