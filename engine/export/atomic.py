"""The one way in which GiniTree writes a file: all of it or not at all, and never over its own input."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import time
from typing import BinaryIO
from uuid import uuid4

from engine.errors import UserError

ADVICE = {
    errno.ENOSPC: "The disk is full. Free some space, or choose another disk.",
    errno.EACCES: "It is read-only or open in another program. Close it there, or choose another place.",
    errno.EROFS: "The disk is read-only. Choose another place.",
    errno.ENOENT: "Its folder doesn't exist. Choose another place.",
}
DRAFT = ".ginitree-{}.part"
ABANDONED_SECONDS = 3600

_inputs: set[Path] = set()


def protect(*paths: Path) -> None:
    """Refuse every later write to these files, under whatever name they are reached."""
    _inputs.update(Path(os.path.realpath(path)) for path in paths)


def protect_only(*paths: Path) -> None:
    _inputs.clear()
    protect(*paths)


def _is_input(target: Path) -> bool:
    namesakes = [each for each in tuple(_inputs) if each.name.casefold() == target.name.casefold()]
    return any(each.exists() and each.samefile(target) for each in namesakes)


def _check_replaceable(target: Path) -> None:
    if not target.is_file():
        raise OSError("That name belongs to a folder or a device. Choose another name")
    if _is_input(target):
        raise OSError("GiniTree reads from that file, so it never replaces it. Choose another name")
    target.open("r+b").close()  # renaming would get past a read-only mark


def _clear_abandoned_drafts(folder: Path) -> None:
    """A program that is killed while it writes leaves its draft behind."""
    with suppress(OSError):
        for draft in folder.glob(DRAFT.format("*")):
            if time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                draft.unlink()


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` when the block ends. On any failure the old file stays whole."""
    target = Path(os.path.realpath(path))
    draft = target.parent / DRAFT.format(uuid4().hex)
    try:
        if replaces := target.exists():
            _check_replaceable(target)
        _clear_abandoned_drafts(target.parent)
        with draft.open("xb") as file:
            if replaces:
                with suppress(PermissionError):  # some disks keep no permissions
                    shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        advice = ADVICE.get(error.errno or 0, f"{error.strerror or error}.")
        raise UserError(f"Couldn't save “{path.name}”. {advice}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
