"""The program that each of `Workers` runs."""

import math
import os
import resource
import signal
import sys
import threading
import time
import traceback
import warnings
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from omkg.graph.database.generations import Generations, State
from omkg.graph.sparql.reader import Reader
from omkg.model.errors import LimitError, OmkgError, StoreError

_opened: dict[Path, tuple[State, Reader]] = {}


def _reader(folder: Path) -> Reader:
    generations = Generations(folder)
    if folder not in _opened or _opened[folder][0] != generations.state():
        _opened.clear()
        current = generations.open()
        if current is None:
            raise StoreError("the store is gone")
        _opened[folder] = current
    return _opened[folder][1]


def _outcome(folder: Path, function: Any, arguments: tuple[Any, ...]) -> tuple[bool, Any]:
    try:
        return False, function(_reader(folder), *arguments)
    except OmkgError as error:
        return True, error
    except MemoryError:
        return True, LimitError("stopped at the memory limit")
    except Exception:
        return True, RuntimeError(traceback.format_exc())


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(0)


def serve(connection: Connection, memory: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if memory:
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    warnings.simplefilter("ignore")
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    while True:
        folder, function, arguments, seconds = connection.recv()
        connection.send_bytes(b"")
        # The kernel ends an overrun even if the parent that should do so is gone.
        signal.alarm(math.ceil(seconds) + 5 if seconds else 0)
        outcome = _outcome(folder, function, arguments)
        signal.alarm(0)
        connection.send(outcome)
        del outcome


if __name__ == "__main__":
    os.nice(int(sys.argv[3]))
    serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
