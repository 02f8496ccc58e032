"""A process for library calls that would harm the window: they can abort, or they hold Python's lock."""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pkgutil import resolve_name
from types import GeneratorType
from typing import IO

from engine.errors import UserError

FLAG = "--child"


def command(function: Callable[..., object], *words: str | None) -> list[str]:
    """A bundle has no Python to start, so it starts itself."""
    program = [] if getattr(sys, "frozen", False) else ["-P", "-m", __name__]
    return [sys.executable, *program, FLAG, f"{function.__module__}:{function.__name__}", json.dumps(words)]


def start(
    function: Callable[..., object], *words: str | None, complaints: IO[bytes] | int = subprocess.DEVNULL
) -> "subprocess.Popen[bytes]":
    """A child that calls `function`, and pickles to its output what that returns or yields."""
    return subprocess.Popen(
        command(function, *words),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=complaints,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def serve_if_asked() -> None:
    """If `start` started this process, write the messages to the parent and exit."""
    if sys.argv[1:2] != [FLAG]:
        return
    with open(1, "wb") as pipe:  # a windowed program may have no sys.stdout
        try:
            result = resolve_name(sys.argv[2])(*json.loads(sys.argv[3]))
            for message in result if isinstance(result, GeneratorType) else [result]:
                pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
                pipe.flush()
        except (UserError, OSError, MemoryError) as error:
            pickle.dump(error, pipe)
    os._exit(0)


if __name__ == "__main__":
    serve_if_asked()
