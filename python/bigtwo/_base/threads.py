"""Starting a thread, which a cap on memory may refuse."""

from threading import Thread

from bigtwo._base.arrays import no_memory


def start_thread(thread: Thread) -> None:
    try:
        thread.start()
    except RuntimeError:
        raise no_memory("another thread", "use fewer threads") from None
