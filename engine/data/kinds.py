"""Decides from a whole column whether it holds numbers, dates or categories."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data import blanks
from engine.data.dates import read_dates, read_plain_dates
from engine.data.distinct import Distinct
from engine.data.field import Field, Kind
from engine.data.grid import Mask, Texts, matches, sample
from engine.data.numbers import first_code, read_numbers, read_plain_numbers
from engine.data.parsed import Parsed
from engine.data.recipe import Choices, Recipe
from engine.data.remarks import Answer, Question, Remark, quoted
from engine.wording import counted

MOST_STRAYS = 0.05
# A number or a date has no letter before its first digit, unless a currency or a month stands there.
PROMISING = re.compile(r"^[\W_]*\d|^[^\W\d]{1,3}[$. ]|\d{4}$|[ ,-]\d\d$")
GLANCE = 200  # texts that are tried before all of them are


@dataclass(eq=False)
class Draft:
    """A column whose kind is known, before the rest of the file settles what is left open."""

    name: str
    cells: Distinct
    choices: Choices
    like: Field | None  # the column that a tree was built on
    blank: Mask
    marked: Mask  # NA and the like
    kind: Kind = "category"
    parsed: Parsed | None = None  # a category has one too, if its values are numbers
    remarks: list[Remark] = field(default_factory=list)

    @property
    def filled(self) -> Mask:
        return ~(self.blank | self.marked)


def drafted(name: str, column: Texts, choices: Choices, like: Field | None, recipe: Recipe) -> Draft:
    cells = Distinct(column)
    codes = [code.strip() for code in (*choices.blanks, *recipe.blanks)]
    # A column of bare numbers has nothing to trim and no marker to look for.
    bare = None if codes or (like and like.blank_spellings) else read_plain_numbers(_without(cells.raw, None))
    if bare:
        cells.texts = cells.raw
        blank, marked = ~bare.readable, np.zeros(len(cells), dtype=bool)
    else:
        blank, marked = _blanks(cells, codes, like)
    draft = Draft(name, cells, choices, like, blank, marked)
    if choices.decimal:
        bare = None
    wanted = (
        "number" if choices.cuts else like.kind if like else "category" if choices.merges else choices.kind
    )
    if wanted is None and choices.order:
        wanted = "category"
    if wanted == "date":
        draft.kind, draft.parsed = wanted, _dates(draft, declared=True)
    elif wanted == "number":
        draft.kind, draft.parsed = wanted, bare or _numbers(draft)
    elif draft.filled.any():
        _infer(draft, bare, recipe, is_category=wanted == "category")
    return draft


def known_spellings(like: Field | None) -> dict[str, str]:
    """The value for each text that a tree's column has seen."""
    if like is None:
        return {}
    others = {text.strip(): value for value, texts in like.spellings.items() for text in texts}
    return others | {value: value for value in like.values}


def _without(texts: Texts, hidden: Mask | None) -> Texts:
    """The texts with nulls in place of the hidden ones, or of the empty ones. No text is copied."""
    shown = pc.not_equal(texts, "") if hidden is None else pa.array(~hidden)
    if not shown.false_count:
        return texts
    padded = pa.concat_arrays([pa.repeat(False, texts.offset), shown])
    buffers = [padded.buffers()[1], *texts.buffers()[1:]]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers, offset=texts.offset)


def _blanks(cells: Distinct, codes: list[str], like: Field | None) -> tuple[Mask, Mask]:
    found = pc.index_in(cells.texts, blanks.WORDS).fill_null(-1).to_numpy()
    blank, marked = (found >= 0) & (found < len(blanks.ALWAYS)), found >= len(blanks.ALWAYS)
    if codes:
        # 999 also means 999.0, and "unknown" also "Unknown".
        escaped = "|".join(rf"\Q{code}\E" for code in codes if "\\E" not in code)
        blank |= cells.among(codes) | matches(cells.texts, rf"(?i)^(?:{escaped})(?:[.,]00?|\.0{{4,}})?$")
    if like:
        blank |= cells.among(text.strip() for text in like.blank_spellings)
        marked &= ~cells.among(known_spellings(like))
    return blank, marked & ~blank


def _numbers(draft: Draft) -> Parsed:
    texts = _without(draft.cells.texts, ~draft.filled)
    return (not draft.choices.decimal and read_plain_numbers(texts)) or read_numbers(texts)


def _dates(draft: Draft, declared: bool = False) -> Parsed:
    texts = _without(draft.cells.texts, ~draft.filled)
    return read_plain_dates(texts) or read_dates(texts, declared)


def _infer(draft: Draft, bare: Parsed | None, recipe: Recipe, is_category: bool) -> None:
    cells, filled = draft.cells, draft.filled
    some = None if bare else sample(cells.texts.filter(filled), GLANCE)
    if some is not None and not any(map(PROMISING.search, some.to_pylist())):
        return
    is_short = len(cells) <= GLANCE
    numbers = bare or (_numbers(draft) if is_short or _promises(read_numbers(some)) else None)
    if numbers and _fits(draft, numbers):
        has_decimals = any(numbers.votes)
        if code := None if has_decimals else first_code(cells.texts.filter(filled)):
            if not is_category:
                draft.remarks.append(
                    f"“{draft.name}” holds codes such as “{code}”, so it is read as categories."
                )
            return
        values = numbers.values(True)
        is_yes_no = not ((values != 0) & (values != 1) & numbers.readable).any()
        draft.kind, draft.parsed = "category" if is_category or is_yes_no else "number", numbers
        return
    if is_category:
        draft.parsed = (
            numbers if draft.like and not first_code(pa.array(draft.like.values, pa.string())) else None
        )
        return
    dates = _dates(draft) if is_short or _promises(read_dates(some)) else None
    if dates and _fits(draft, dates):
        draft.kind, draft.parsed = "date", dates
    else:
        draft.remarks += [
            remark for parsed in (numbers, dates) if parsed and (remark := _near_miss(draft, parsed, recipe))
        ]


def _promises(glance: Parsed) -> bool:
    return bool((~glance.readable | glance.odd).mean() < 0.9)


def _strays(draft: Draft, parsed: Parsed) -> Mask:
    return (~parsed.readable | parsed.odd) & draft.filled


def _bounds(draft: Draft, parsed: Parsed) -> int:
    return draft.cells.count(parsed.bounds & draft.filled)


def _fits(draft: Draft, parsed: Parsed) -> bool:
    total = draft.cells.count(draft.filled)
    strays = draft.cells.count(_strays(draft, parsed))
    # <18 and 40+ are classes, but a laboratory's <0.5 may fill most of a column of measurements.
    return strays <= MOST_STRAYS * total and (
        2 * _bounds(draft, parsed) < total or _is_varied(draft, parsed.readable & ~parsed.doubtful)
    )


def _is_varied(draft: Draft, chosen: Mask) -> bool:
    return len(draft.cells.listed(chosen, 6)) == 6


def _near_miss(draft: Draft, parsed: Parsed, recipe: Recipe) -> Remark | None:
    """Explain why a column that is mostly numbers or dates is read as categories."""
    strays = _strays(draft, parsed)
    count = draft.cells.count(strays)
    if not count or 2 * (count + _bounds(draft, parsed)) >= draft.cells.count(draft.filled):
        return None
    words = draft.cells.listed(strays)
    text = (
        f"“{draft.name}” is read as categories, because it has {counted(count, 'cell')} "
        f"with something other than a {parsed.kind}: {quoted(words)}."
    )
    if len(words) > 3 or not _is_varied(draft, draft.filled & ~strays):
        return text
    answers = (
        Answer("Keep as categories", recipe.with_column(draft.name, kind="category")),
        Answer(f"Read as {parsed.kind}s", recipe.with_column(draft.name, kind=parsed.kind)),
    )
    return Question(text, answers, draft.name)
