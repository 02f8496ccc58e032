"""Dates and times of day as people write them, in seconds since 1970 or since midnight."""

import re
from datetime import date
from functools import cache
from math import nan

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data.grid import Floats, Texts, mask
from engine.data.parsed import Parsed

DAY = 86400
EPOCH = date(1970, 1, 1).toordinal()
EXCEL_EPOCH = date(1899, 12, 30).toordinal()
EARLIEST, LATEST = (1 - EPOCH) * DAY, (date.max.toordinal() + 1 - EPOCH) * DAY
LAST_SHORT_YEAR = 49  # 49 is 2049 and 50 is 1950, as in Windows

PARTS = (
    r"(?i)^(?P<day>.*?)(?:(?:^|[ T,:]|, | at | - )"
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"[\s\x{202f}\x{a0}]*(?:(?P<half>[ap])\.?m\.?)?\s*(?:Z|UTC|GMT)?(?P<zone>[-+]\d\d(?::?\d\d)?)?)?$"
)
MONTHS = (
    "january januar janvier enero gennaio janeiro januari jänner",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz maerz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei maj",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
)
FILLER = re.compile(
    r"^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b|(?<=\d)(st|nd|rd|th|er)\b|\b(of|de)\b|[年月日년월일]"
)


def read_dates(texts: Texts, bare_numbers: bool = False) -> Parsed:
    """With `bare_numbers`, 20240131, 2024 and Excel's day numbers are dates too."""
    day, hour, minute, second, half, zone = (
        part.fill_null("") for part in pc.extract_regex(texts, PARTS).flatten()
    )
    days = day.dictionary_encode()
    readings = [_day(text, bare_numbers) for text in days.dictionary.to_pylist()]
    both = np.array(readings).reshape(-1, 2)[days.indices.to_numpy()]
    has_time, has_day = mask(pc.not_equal(hour, "")), mask(pc.not_equal(day, ""))
    time = _time(hour, minute, second, half)
    if np.count_nonzero(has_time & ~has_day) > np.count_nonzero(has_day & ~np.isnan(both).all(axis=1)):
        seconds = np.where(has_time & ~has_day, time % DAY, np.nan)
        return Parsed("date", seconds, seconds, clock="time")

    zones = zone.dictionary_encode()
    offsets = np.array([_offset(text) for text in zones.dictionary.to_pylist()])
    if offsets.any():
        time -= offsets[zones.indices.to_numpy()]
    both = both + time[:, None]
    first, second = np.where((both >= EARLIEST) & (both < LATEST), both, np.nan).T.copy()
    remark = "converted the times to UTC" if offsets.any() else ""
    if pc.any(pc.match_substring_regex(days.dictionary, r"^(\d\d?[-/. ]+\w+|\D+)[-/., ]+\d\d$")).as_py():
        remark = f"read two-digit years as {1901 + LAST_SHORT_YEAR} to {2000 + LAST_SHORT_YEAR}"
    has_times = bool((np.fmin(first, second) % DAY > 0).any())
    return Parsed("date", first, second, clock="datetime" if has_times else "date", remark=remark)


def read_plain_dates(texts: Texts) -> Parsed | None:
    """The fast way, for texts that are all ISO dates with no time zone. Nulls are blanks."""
    try:
        texts[:20].cast(pa.timestamp("us"))  # a cast goes on after a failure, so try a few first
        moments = texts.cast(pa.timestamp("us"))
    except pa.ArrowInvalid:
        return None
    seconds = moments.cast(pa.int64()).to_numpy(zero_copy_only=False) / 1e6
    if ((seconds < EARLIEST) | (seconds >= LATEST)).any():
        return None
    return Parsed("date", seconds, seconds, clock="datetime" if (seconds % DAY > 0).any() else "date")


def _time(hour: Texts, minute: Texts, second: Texts, half: Texts) -> Floats:
    hours, minutes, seconds = (
        pc.utf8_lpad(part, 1, "0").cast(pa.float64()).to_numpy()
        for part in (hour, minute, pc.replace_substring(second, ",", "."))
    )
    is_halved, is_late = mask(pc.not_equal(half, "")), mask(pc.equal(pc.ascii_lower(half), "p"))
    time = (
        np.where(is_halved & (hours <= 12), hours % 12 + 12 * is_late, hours) * 3600 + minutes * 60 + seconds
    )
    return np.where((time <= DAY) & (minutes < 60) & (seconds < 61), time, np.nan)


def _offset(zone: str) -> int:
    digits = zone[1:].replace(":", "").ljust(4, "0")
    return (-1 if zone.startswith("-") else 1) * (int(digits[:2]) * 3600 + int(digits[2:]) * 60)


@cache
def _months() -> dict[str, int]:
    """Each month's names, and their beginnings that no other month shares."""
    starts = {
        (name[:length], month)
        for month, names in enumerate(MONTHS, 1)
        for name in names.split()
        for length in range(3, len(name) + 1)
    }
    shared = [start for start, _ in starts]
    return {start: month for start, month in starts if shared.count(start) == 1}


def _day(text: str, bare_numbers: bool) -> tuple[float, float]:
    """The start of a day, with the day first and with the month first."""
    if bare_numbers and re.fullmatch(r"\d{5}(\.\d+)?", text):
        return (round((float(text) + EXCEL_EPOCH - EPOCH) * DAY),) * 2
    if bare_numbers and re.fullmatch(r"\d{4}(\d\d){0,2}", text):
        return (_seconds(text[:4], text[4:6] or 1, text[6:] or 1),) * 2
    if re.fullmatch(r"\d{4}[-/]\d\d|\d\d?/(19|20)\d\d", text):  # a month
        year, month = sorted(re.split("[-/]", text), key=len, reverse=True)
        return (_seconds(year, month, 1),) * 2
    parts = re.findall(r"\d+|[^-/.,\s\d]+", FILLER.sub(" ", text.lower())) if len(text) < 50 else []
    figures = [part for part in parts if part.isdecimal()]
    match figures, [_months().get(part) for part in parts if part not in figures]:
        case [year, month, day], [] if len(year) == 4:
            return (_seconds(year, month, day),) * 2
        case [one, other, year], [] if len(year) == 4 or not re.fullmatch(r"\d\.\d+\.\d+|\d+ \d+ \d+", text):
            return _seconds(year, other, one), _seconds(year, one, other)
        case [one, other], [int(named)]:
            return (_seconds(one, named, other) if len(one) == 4 else _seconds(other, named, one),) * 2
        case [year], [int(named)] if len(year) == 4 or re.fullmatch(r"\D+-\d\d", text):  # Excel's Jan-24
            return (_seconds(year, named, 1),) * 2
    return nan, nan


def _seconds(year: str, month: str | int, day: str | int) -> float:
    if len(year) not in (2, 4) or max(len(str(month)), len(str(day))) > 2:
        return nan
    century = 0 if len(year) == 4 else 2000 if int(year) <= LAST_SHORT_YEAR else 1900
    try:
        return float(date(century + int(year), int(month), int(day)).toordinal() - EPOCH) * DAY
    except ValueError:
        return nan
