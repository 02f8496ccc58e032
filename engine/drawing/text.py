"""Users' text, made safe to draw in every format."""

import re

_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\ud800-\udfff\ufffe\uffff]"  # some make XML invalid
)
_RTL = r"\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RTL_RUN = re.compile(rf"[{_RTL}]+(?: +[{_RTL}]+)*")
_RTL_START = re.compile(rf"[\W\d_]*[{_RTL}]")


def printable(text: str) -> str:
    """One line with no control characters, which runs in the direction of its first letter."""
    line = _UNPRINTABLE.sub(" ", text)
    return f"\u2068{line}\u2069" if _RTL_START.match(line) else line


def isolated(sentence: str) -> str:
    """An English sentence whose right-to-left names can't turn `≤ 5` or their neighbours around."""
    return _RTL_RUN.sub("\u2068\\g<0>\u2069", sentence)
