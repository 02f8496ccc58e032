"""The font, icons, samples and schemas that ship with GiniTree."""

from pathlib import Path

FOLDER = Path(__file__).parent
