"""Pipes to a child process, with all that differs between Windows and the other systems."""

import os
import sys
from typing import IO, Any

if sys.platform == "win32":
    import _winapi
    import msvcrt
    import subprocess
    import time

    _POLL_S = 0.001

    def is_readable(pipe: IO[bytes], wait_s: float = 0) -> bool:
        deadline = time.monotonic() + wait_s
        try:
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0]:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(_POLL_S)
        except BrokenPipeError:
            pass
        return True

    def bequeath(*pipes: IO[bytes]) -> tuple[list[int], dict[str, Any]]:
        handles = [msvcrt.get_osfhandle(pipe.fileno()) for pipe in pipes]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        return handles, {"startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})}

    def inherit(number: int) -> int:
        os.set_handle_inheritable(number, False)
        return msvcrt.open_osfhandle(number, 0)

else:
    import selectors

    def is_readable(pipe: IO[bytes], wait_s: float = 0) -> bool:
        """It holds something, or has ended."""
        with selectors.PollSelector() as selector:
            selector.register(pipe, selectors.EVENT_READ)
            return bool(selector.select(wait_s))

    def bequeath(*pipes: IO[bytes]) -> tuple[list[int], dict[str, Any]]:
        """The numbers for a child to `inherit`, and the options for its `Popen`."""
        numbers = [pipe.fileno() for pipe in pipes]
        return numbers, {"pass_fds": numbers}

    def inherit(number: int) -> int:
        """A descriptor, which no program that this process starts will get."""
        os.set_inheritable(number, False)
        return number


def open_pipe() -> tuple[IO[bytes], IO[bytes]]:
    """The ends to read and to write. Without buffers, closing one never waits for a thread that uses it."""
    reading, writing = os.pipe()
    return os.fdopen(reading, "rb", 0), os.fdopen(writing, "wb", 0)


def write_all(pipe: IO[bytes], data: bytes) -> None:
    while data:
        data = data[pipe.write(data) :]
