"""The start of a worker process. It imports little, so that a worker is small."""

import multiprocessing
import os
import signal
import sys
from threading import Thread

NICENESS = 10


def prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy would otherwise start a thread for each core
    if sys.platform != "win32":
        os.nice(NICENESS)
    Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    """Even if that is killed."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
