"""Numbers as people write them: `1,200.50`, `1.200,50 €`, `(120.50)`, `12%`, `70 kg`, `<0.5`."""

import re
import unicodedata
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.data.grid import Floats, Texts, mask, matches, sample
from engine.data.parsed import Parsed

GAPS = " '’\xa0\u2009\u202f"
PARTS = (
    rf"^(?P<before>\D*?)(?P<digits>[.,]?\d(?:[\d.,{GAPS}]*\d)?)(?P<power>[eE][-+]?\d{{1,3}})?"
    r"(?P<after>\D*|\s?[/A-Za-zµ-\x{ffff}]*m[23])$"  # with \pL for the letters, it is six times slower
)
CURRENCY = (
    r"[A-Z]{0,2}\$|[€£¥₹₽₩₺₪₫₴₦₱฿￥]|[kK]r\.?|Rs\.?|zł|Kč"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL"
)
BEFORE = re.compile(rf"(?P<bound>[<>]=?|[≤≥~≈])?(?P<sign>[-+(]?)(?P<currency>{CURRENCY})?(?P<late>[-(]?)")
AFTER = re.compile(
    rf"(?:[.,]-?)?(?P<early>[-+)]?)(?:(?P<currency>{CURRENCY})|(?P<unit>%|[^\W\d][\w/.°%]*|°\w?|/\w+))?(?P<sign>[-+)]?)"
)
CODE = r"^[-+]?(0\d+|\d{16,})$"


class _Dress(NamedTuple):
    """What stands around a number's digits."""

    sign: int = 1
    unit: str = ""
    is_currency: bool = False
    is_bound: bool = False
    is_odd: bool = False


def read_numbers(texts: Texts) -> Parsed:
    texts = _western(texts.fill_null(""))
    # Taking a text apart is slow, and most need none of it.
    is_dressed = ~matches(texts, r"^(-?[\d.,]*\d)?$")
    dressed = pc.extract_regex(texts.filter(is_dressed), PARTS).flatten()
    negative, nothing = pc.starts_with(texts, "-"), pa.repeat("", len(texts))
    bare = pc.if_else(negative, "-", ""), pc.ascii_ltrim(texts, "-"), nothing, nothing
    before, digits, power, after = (
        pc.replace_with_mask(whole, pa.array(is_dressed), part.fill_null(""))
        for whole, part in zip(bare, dressed, strict=True)
    )
    around = pc.binary_join_element_wise(before, after, "\n").dictionary_encode()
    dresses = [_dress(*text.rsplit("\n", 1)) for text in around.dictionary.to_pylist()]
    worn = around.indices.to_numpy()

    def each(values: list[bool] | list[int]) -> NDArray[Any]:
        return np.asarray(np.take(values, worn))

    percent = each([dress.unit == "%" for dress in dresses])
    if percent.any():  # as an exponent, so that 7.5% is exactly the 0.075 that a workbook holds
        power = pc.if_else(percent & mask(pc.equal(power, "")), "e-2", power)
    sign = each([dress.sign for dress in dresses])
    point, comma = (sign * _values(digits, power, mark) for mark in ".,")

    wearers = np.bincount(worn[~np.isnan(point) | ~np.isnan(comma)], minlength=len(dresses))
    units: Counter[str] = Counter()
    for dress, count in zip(dresses, wearers.tolist(), strict=True):
        units[dress.unit] += count * bool(dress.unit)
    unit, count = units.most_common(1)[0] if units else ("", 0)
    is_common = 2 * count >= wearers.sum() or any(
        dress.is_currency for dress in dresses if dress.unit == unit
    )
    bounds = each([dress.is_bound or (dress.unit == unit != "" and not is_common) for dress in dresses])
    if unit == "%" and is_common:  # a bare 15 among percentages may be 15% or 1500%
        bounds |= ~percent & (np.fmin(np.abs(point), np.abs(comma)) > 1)
    odd = each([dress.is_odd or dress.unit not in ("", unit) for dress in dresses])
    remark = ""
    if count and is_common:
        remark = (
            "read percentages as shares, so 12% is 0.12"
            if unit == "%"
            else f"read the numbers without “{unit}”"
        )
    return Parsed("number", point, comma, bounds=bounds, odd=odd, remark=remark)


def read_plain_numbers(texts: Texts) -> Parsed | None:
    """The fast way, for texts that are all bare numbers with one kind of decimal mark. Nulls are blanks."""
    some = "\n".join(sample(texts, 50).drop_null().to_pylist())
    if not re.fullmatch(r"[-+\d.,eE\n]+", some):
        return None
    mark = "," if "," in some else "."
    # Three decimals may be thousands, so some other number must show that the mark is decimal.
    is_decimal = re.search(rf"(?m)[{mark}](\d\d?|\d{{4,}})$|^-?0[{mark}]", some)
    if (not is_decimal and _may_hold(texts, mark)) or (mark == "," and _may_hold(texts, ".")):
        return None
    try:
        values = (pc.replace_substring(texts, ",", ".") if mark == "," else texts).cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    floats = values.to_numpy(zero_copy_only=False)
    if np.count_nonzero(np.isfinite(floats)) + texts.null_count < len(texts):
        return None
    other = np.broadcast_to(np.nan, len(floats)) if is_decimal else floats
    return Parsed("number", *((floats, other) if mark == "." else (other, floats)))


def _may_hold(texts: Texts, mark: str) -> bool:
    """Looks at the bytes of the whole column, header and all, which is far quicker than text by text."""
    return bool((np.frombuffer(texts.buffers()[2], np.uint8) == ord(mark)).any())


def first_code(texts: Texts) -> str | None:
    """A text that a number can't stand for: it has leading zeros, or more digits than a number keeps."""
    codes = texts.filter(pc.match_substring_regex(_western(texts), CODE))
    return str(codes[0]) if len(codes) else None


def _western(texts: Texts) -> Texts:
    """With other scripts' digits and marks as 0 to 9, points and commas."""
    if pc.all(pc.string_is_ascii(texts)).as_py():
        return texts
    is_foreign = pc.match_substring_regex(texts, r"[^\P{Nd}0-9]")
    foreign = unicodedata.normalize("NFKC", "\0".join(texts.filter(is_foreign).to_pylist()))
    digits = {ord(each): str(int(each)) for each in set(foreign) if each.isdecimal()}
    western = foreign.translate(digits | str.maketrans("٫٬٪", ".,%")).split("\0")
    return pc.replace_with_mask(texts, is_foreign, pa.array(western))


def _dress(before: str, after: str) -> _Dress:
    is_attached = not after[:1].isspace()
    before, after = (re.sub(r"\s", "", re.sub("[−–]", "-", text)) for text in (before, after))
    left, right = BEFORE.fullmatch(before), AFTER.fullmatch(after)
    if not left or not right:
        return _Dress(sign=-1 if before == "-" else 1, is_odd=True)
    opening, closing = left["sign"] + left["late"], right["early"] + right["sign"]
    currency, unit = left["currency"] or right["currency"], right["unit"] or ""
    is_label = is_attached and re.fullmatch("[A-Z]|[a-f]|st|nd|rd|th|[ap]m", unit)  # 2A, 3b, 4th
    return _Dress(
        sign=-1 if opening in ("-", "(") or closing == "-" else 1,
        unit=currency or re.sub(r"(?<=\w\w)s?\.?$", "", unit.lower()),
        is_currency=bool(currency),
        is_bound=bool(left["bound"]) or closing == "+",
        is_odd=bool(is_label or (currency and unit)) or ("(" in opening) != (")" in closing),
    )


def _values(digits: Texts, power: Texts, mark: str) -> Floats:
    group = f"[{',' if mark == '.' else '.'}{GAPS}]"
    whole = (
        rf"\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"  # 12,34,567 in India
    )
    valid = matches(digits, rf"^(?:{whole})(?:[{mark}]\d+)?$") & mask(pc.not_equal(digits, ""))
    bare = digits.filter(valid)
    if matches(bare, group).any():
        bare = pc.replace_substring_regex(bare, group, "")
    if mark == ",":
        bare = pc.replace_substring(bare, ",", ".")
    values = np.full(len(digits), np.nan)
    values[valid] = pc.binary_join_element_wise(bare, power.filter(valid), "").cast(pa.float64()).to_numpy()
    return np.where(np.isfinite(values), values, np.nan)
