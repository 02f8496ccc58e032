"""The process that reads a workbook: one far cell can abort the library, and must not end the app."""

import json
import os
import pickle
import sys

FLAG = "--read-sheet"
MEMORY = 3_500_000_000
END_OF_CELL = "\0"  # no workbook can hold it
FAR_CELL = (
    "The sheet is too large, or has a stray cell far from the table. In Excel, press Ctrl+End to find "
    "its last cell and delete the empty rows and columns before it, or save the table as CSV."
)


def command(path: str, wanted: str | None, usual: str | None) -> list[str]:
    """A bundle has no Python to start, so it starts itself."""
    module = [] if getattr(sys, "frozen", False) else ["-P", "-m", __name__]
    return [sys.executable, *module, FLAG, json.dumps([path, wanted, usual])]


def read_sheet_if_asked() -> None:
    """If `command` started this process, write the sheet's messages to the parent and exit."""
    if sys.argv[1:2] != [FLAG]:
        return
    from engine.data.formats.sheets import messages

    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY if hard < 0 else min(MEMORY, hard), hard))
    with open(1, "wb") as pipe:  # a windowed program may have no sys.stdout
        for message in messages(*json.loads(sys.argv[2])):
            pickle.dump(message, pipe)
    os._exit(0)


if __name__ == "__main__":
    read_sheet_if_asked()
