"""The font, icons, samples and schemas that ship with GiniTree."""

from pathlib import Path

FOLDER = Path(__file__).parent
# An installed copy carries the docs in this folder; a checkout has them beside it.
DOCS = FOLDER / "docs" if (FOLDER / "docs").is_dir() else FOLDER.parent / "docs"
VERSION = "1.0.0"
