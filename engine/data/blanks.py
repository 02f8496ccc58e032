"""The texts that stand for a missing value."""

import pyarrow as pa

ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"),
    *("#GETTING_DATA", "#FIELD!", "#BLOCKED!", "#UNKNOWN!", "#CONNECT!", "#BUSY!", "#PYTHON!"),
    *("#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOM?", "#N/D", "#¡VALOR!", "#¡DIV/0!", "#N/B"),
)
ALWAYS = ("", "?", *ERRORS)
_MARKERS = ("NA", "N/A", "N.A.", "NaN", "NaT", "<NA>", "null", "\\N", "-", "--", "–", "—", ".", "..")
MARKERS = tuple(
    sorted({case(marker) for marker in _MARKERS for case in (str, str.lower, str.upper, str.title)})
)
"""Blanks among numbers and dates. Among categories they may be real values, such as the region NA."""

WORDS = pa.array([*ALWAYS, *MARKERS])
