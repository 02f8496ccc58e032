"""A zip file of named parts."""

import zlib
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from engine.data.store import Writer
from engine.errors import UserError
from engine.export.atomic import writing
from engine.progress import Progress, part, silent

Parts = dict[str, bytes]

MOST_PARTS = 100
MOST_GIGABYTES = 20
# GiniTree compresses nothing, but a file that was zipped again by hand should still open.
SMALL_BYTES = 50_000_000
MOST_EXPANSION = 20


def write(parts: Mapping[str, bytes | Writer], path: Path, progress: Progress = silent) -> None:
    large, done = sum(map(callable, parts.values())), 0
    with writing(path) as file, ZipFile(file, "w") as archive:
        for name, content in parts.items():
            with archive.open(name, "w", force_zip64=callable(content)) as entry:
                if callable(content):
                    content(entry, part(progress, done / large, (done + 1) / large))
                    done += 1
                else:
                    entry.write(content)
        progress(1)


def read(path: Path, progress: Progress = silent) -> Parts:
    """Sizes are checked before anything is unpacked, and each part's checksum after."""
    size = path.stat().st_size
    if not (size and path.is_file()):
        raise UserError("It is empty." if path.is_file() else "It is not a file.")
    with path.open("rb") as file:
        try:
            with ZipFile(file) as archive:
                _check_listing(archive, size)
                parts, entries = {}, archive.infolist()
                for index, entry in enumerate(entries):
                    progress(index / len(entries))
                    with archive.open(entry) as content:
                        parts[entry.filename] = content.read(entry.file_size + 1)
                return parts
        except (BadZipFile, EOFError, NotImplementedError, OSError, OverflowError, ValueError, zlib.error):
            raise UserError("It is damaged, cut short, or not a GiniTree project.") from None


def _check_listing(archive: ZipFile, size: int) -> None:
    entries = archive.infolist()
    unpacked = sum(entry.file_size for entry in entries)
    if len(entries) > MOST_PARTS:
        raise UserError("It is not a GiniTree project.")
    if unpacked > MOST_GIGABYTES * 1e9:
        raise UserError(f"It holds more than {MOST_GIGABYTES} GB, which is the limit for a project.")
    if unpacked > max(SMALL_BYTES, MOST_EXPANSION * size):
        raise UserError(f"It would unpack to {unpacked // size:,} times its size, as no project does.")
    if any(entry.flag_bits & 1 or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
        raise UserError("It has a password, or is packed in a way that GiniTree doesn't use.")
