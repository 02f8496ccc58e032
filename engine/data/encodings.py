"""The encodings that the user is offered, and the question about a file that is in no UTF."""

import codecs
from collections.abc import Iterator
from contextlib import suppress

from engine.data.grid import Source
from engine.data.recipe import Recipe
from engine.data.remarks import Answer, Question, quoted

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
}


def encoding_name(encoding: str) -> str:
    return ENCODINGS.get(codecs.lookup(encoding).name.removesuffix("-sig"), encoding)


def encoding_question(source: Source, recipe: Recipe) -> Iterator[Question]:
    """A file from another region decodes without error, so only the user can tell if it is right."""
    if recipe.encoding or not source.encoding or not source.doubtful_words:
        return
    words = [word.decode(source.encoding, "replace") for word in source.doubtful_words]
    answers = {tuple(words): source.encoding}
    for encoding in (name for name in ENCODINGS if not name.startswith("utf")):
        with suppress(UnicodeError):
            decoder = codecs.getincrementaldecoder(encoding)  # a word may be cut inside its last letter
            answers.setdefault(tuple(decoder().decode(word) for word in source.doubtful_words), encoding)
    yield Question(
        f"The file doesn't state its encoding, so it is read as {encoding_name(source.encoding)} text. "
        f"Check that these words look right: {quoted(words)}.",
        tuple(
            Answer(f"{spelled[0]} ({encoding_name(encoding)})", recipe.changed(encoding=encoding))
            for spelled, encoding in answers.items()
        ),
    )
