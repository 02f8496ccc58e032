"""Text broken into lines that fit."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from engine.drawing.painter import text_width

LONGEST_LABEL = 400
WIDEST_LETTER = 0.7  # of the size, among the characters of a threshold
_THRESHOLD = re.compile(r"[≤>] [-0-9.]+")
LONGEST_VALUE = 30  # of a list; anything longer between commas is prose
_BREAKS = (
    re.compile(r"(?<=, )"),  # between the values of a list
    re.compile(r"(?<=\s)(?<![≤>] )(?=\S)"),  # between words, but a sign stays with its number
    re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[_/\-])(?=[^\W\d])"),  # between the parts of a name
)


@lru_cache(maxsize=50_000)
def wrap(
    text: str, width: float, size: int, bold: bool = False, most: int = LONGEST_LABEL
) -> tuple[str, ...]:
    """Breaks at the best kind of place that will do, and as a last resort between letters."""
    if len(text) > most:
        text = text[:most] + "…"
    if _THRESHOLD.fullmatch(text) and len(text) * size * WIDEST_LETTER <= width:
        return (text,)  # most labels are like this, and measuring is what takes the time
    lines = [""]
    for piece in _pieces(text, width, size, bold):
        if lines[-1] and not _fits(lines[-1] + piece, width, size, bold):
            lines.append("")
        lines[-1] += piece
    return tuple(line.rstrip() for line in lines if line.strip())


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


def _pieces(text: str, width: float, size: int, bold: bool, way: int = 0) -> Iterator[str]:
    if way == len(_BREAKS):
        yield from _letters(text)
        return
    for piece in _BREAKS[way].split(text):
        is_whole = (way > 0 or len(piece) <= LONGEST_VALUE) and _fits(piece, width, size, bold)
        yield from [piece] if is_whole else _pieces(piece, width, size, bold, way + 1)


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
