"""Text broken into lines that fit."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from engine.drawing.painter import text_width

LONGEST_LABEL = 400
_WORD = re.compile(r"(?:[≤>] )?\S+\s*")  # a sign stays with its number
_SYLLABLE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[_/\-])(?=[^\W\d])")


@lru_cache(maxsize=50_000)
def wrap(
    text: str, width: float, size: int, bold: bool = False, most: int = LONGEST_LABEL
) -> tuple[str, ...]:
    """Breaks between words if it can, then between the parts of a name, then between letters."""
    if len(text) > most:
        text = text[:most] + "…"
    lines = [""]
    for piece in _pieces(text, width, size, bold):
        if lines[-1] and not _fits(lines[-1] + piece, width, size, bold):
            lines.append("")
        lines[-1] += piece
    return tuple(line.rstrip() for line in lines if line)


def elided(text: str, width: float, size: int, bold: bool = False) -> str:
    """As much of the start as fits on one line."""
    if _fits(text, width, size, bold):
        return text
    kept = ""
    for letter in _letters(text):
        if not _fits(f"{kept}{letter}…", width, size, bold):
            break
        kept += letter
    return f"{kept.rstrip()}…"


def _fits(text: str, width: float, size: int, bold: bool) -> bool:
    return text_width(text.rstrip(), size, bold) <= width


def _pieces(text: str, width: float, size: int, bold: bool) -> Iterator[str]:
    for word in _WORD.findall(text):
        for part in [word] if _fits(word, width, size, bold) else _SYLLABLE.split(word):
            yield from [part] if _fits(part, width, size, bold) else _letters(part)


def _letters(text: str) -> list[str]:
    """Characters, each with its accents and whatever is joined to it."""
    letters: list[str] = []
    for character in text:
        if letters and (
            unicodedata.category(character)[0] == "M" or "\u200d" in (character, letters[-1][-1])
        ):
            letters[-1] += character
        else:
            letters.append(character)
    return letters
