"""A process for library calls that would harm the window: one can abort, another holds Python's lock."""

import json
import os
import pickle
import sys
from importlib import import_module

from engine.errors import UserError

FLAG = "--read-in-child"


def command(module: str, *words: str | None) -> list[str]:
    """What starts a child that sends the `messages(*words)` of a module in this folder."""
    # A bundle has no Python to start, so it starts itself.
    program = [] if getattr(sys, "frozen", False) else ["-P", "-m", __name__]
    return [sys.executable, *program, FLAG, module, json.dumps(words)]


def read_if_asked() -> None:
    """If `command` started this process, write the messages to the parent and exit."""
    if sys.argv[1:2] != [FLAG]:
        return
    messages = import_module(f"{__package__}.{sys.argv[2]}").messages
    with open(1, "wb") as pipe:  # a windowed program may have no sys.stdout
        try:
            for message in messages(*json.loads(sys.argv[3])):
                pickle.dump(message, pipe)
        except (UserError, OSError, MemoryError) as error:
            pickle.dump(error, pipe)
    os._exit(0)


if __name__ == "__main__":
    read_if_asked()
