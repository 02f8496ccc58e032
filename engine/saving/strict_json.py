"""Versioned JSON, checked against msgspec types, and the words in which a saved file is refused."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from engine.errors import UserError

Shape = TypeVar("Shape")

VERSION = 1
LONGEST_CAUSE = 300


class _Heading(msgspec.Struct):
    """What every version of a format starts with."""

    format: str
    version: int


def encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # a file's name may hold bytes that are no text
        return json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode(errors="replace")


def decode(content: bytes, shape: type[Shape], format_name: str) -> Shape:
    """The version is read first, so that a newer file isn't taken for a damaged one."""
    content = content.removeprefix(BOM_UTF8)
    if not content.strip():
        raise UserError("It is empty.")
    try:
        heading = msgspec.json.decode(content, type=_Heading)
    except msgspec.ValidationError:
        heading = None
    if heading is None or heading.format != format_name:
        raise UserError(f"It is not a {format_name}.")
    if heading.version > VERSION:
        raise UserError("It was saved by a newer version of GiniTree. Update GiniTree to open it.")
    return msgspec.json.decode(content, type=shape)


@contextmanager
def refusing(name: str) -> Iterator[None]:
    """Turn whatever is wrong with a saved file into one message. ValueError stands for damage."""
    try:
        yield
    except UserError as error:
        cause = str(error)
    except RecursionError:
        cause = "Its contents are nested too deeply for a file of GiniTree's."
    except (ValueError, msgspec.MsgspecError) as error:
        cause = f"It is damaged, or was changed by hand: {str(error)[:LONGEST_CAUSE].rstrip('.')}."
    except MemoryError:
        cause = "It is too large for this computer's memory."
    except FileNotFoundError:
        cause = "There is no such file. It may have been moved."
    except OSError as error:
        cause = f"{error.strerror or error}."
    else:
        return
    raise UserError(f"“{name}” can't be opened. {cause}")
