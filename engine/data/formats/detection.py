"""Which encoding a text file is in. A child process imports this, so it loads nothing but chardet."""

from pathlib import Path

import chardet

UTFS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")


def encoding_of(path: str, code_page: str) -> str | None:
    """One of the UTFs or the code page; None for a file that is not text."""
    data = Path(path).read_bytes()
    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=["ascii", *UTFS, code_page], no_match_encoding=code_page
    )["encoding"]
    return "utf-8" if found == "ascii" else found and found.lower()
