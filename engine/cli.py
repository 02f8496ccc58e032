"""ginitree-cli: a thin layer over the calls that the window makes."""

import gc
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from io import TextIOWrapper
from pathlib import Path

from engine import child
from engine.commands import building, exporting, reading, using
from engine.errors import UserError
from engine.export.atomic import protect_only


def run(words: Sequence[str] | None = None) -> int:
    """Returns the exit status: 1 for bad input. Bad usage exits with 2."""
    parser = ArgumentParser(prog="ginitree-cli", description="Build, use and export decision trees.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (reading, building, using, exporting):
        module.register(commands)
    args = parser.parse_args(words)
    inputs = (value for name, value in vars(args).items() if isinstance(value, Path) and name != "output")
    protect_only(*inputs)
    try:
        args.run(args)
    except UserError as error:
        print(error, file=sys.stderr)
        return 1
    except MemoryError:
        print("The computer ran out of memory. Try a file with fewer rows or columns.", file=sys.stderr)
        return 1
    return 0


def main() -> None:
    child.serve_if_asked()
    gc.disable()  # a command is short, and its imports alone would set off many collections
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]  # numba would load it, for nothing
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = run()
        sys.stdout.flush()
    except (BrokenPipeError, KeyboardInterrupt):
        status = 1
    # Everything is on disk. Unloading the libraries, or waiting for the compiler, would only take time.
    os._exit(status)
