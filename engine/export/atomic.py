"""The one way in which GiniTree writes a file: all of it, or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from engine.errors import UserError

ADVICE = {
    errno.ENOSPC: "The disk is full. Free some space, or choose another disk.",
    errno.EACCES: "It is read-only or open in another program. Close it there, or choose another place.",
    errno.EROFS: "The disk is read-only. Choose another place.",
    errno.ENOENT: "Its folder doesn't exist. Choose another place.",
}


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` when the block ends. On any failure the old file stays whole."""
    target = path.resolve()
    draft = target.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                # Renaming would get past a read-only mark, and would forget who may read the file.
                target.open("r+b").close()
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
