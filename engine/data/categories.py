"""From a column's texts to the values of a category."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.data.grid import Mask, Texts, mask
from engine.data.kinds import Draft, known_spellings
from engine.data.remarks import quoted
from engine.data.table import BLANK
from engine.wording import counted

NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


@dataclass(frozen=True)
class Categories:
    values: tuple[str, ...]
    codes: NDArray[np.int32]  # for each of the column's distinct texts
    spellings: dict[str, tuple[str, ...]]
    ordered: bool


def keys(texts: Texts, keep_case: bool) -> Texts:
    """Texts with the same key are one value. One-letter codes keep their case."""
    if keep_case:
        return texts
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.utf8_normalize(texts, "NFC")
    words = pc.utf8_lower(texts)
    return pc.if_else(pc.greater(pc.utf8_length(words), 1), words, texts)


def looked_up(values: Sequence[str], known: dict[str, str], keep_case: bool) -> list[str | None]:
    """What `known` holds for each value, or else for another spelling of it."""
    if not known:
        return [None] * len(values)
    ours, theirs = (
        keys(pa.array(list(texts), pa.string()), keep_case).to_pylist() for texts in (values, known)
    )
    by_key = dict(zip(theirs, known.values(), strict=True))
    return [known.get(value) or by_key.get(key) for value, key in zip(values, ours, strict=True)]


def categories(draft: Draft, names: Texts, filled: Mask) -> Categories:
    """`names` are the draft's texts, with any whole numbers in their plain form."""
    choices, like = draft.choices, draft.like
    values, groups = _commonest_spellings(draft, names.filter(filled), draft.cells.counts[filled])
    renamed = values
    for known in (choices.merges, known_spellings(like)):
        if known:
            found = looked_up(renamed, known, choices.keep_case)
            renamed = [new or old for new, old in zip(found, renamed, strict=True)]
    if choices.merges and not like:
        _note_merges(draft, values)
    order = like.values if like and like.ordered else choices.order
    final = renamed if renamed is values else sorted(set(renamed))
    if all(map(NUMBER.fullmatch, final)):
        final = sorted(final, key=float)
    if order:
        placed = looked_up(order, {value: value for value in final}, choices.keep_case)
        final = list(dict.fromkeys([*filter(None, placed), *final]))
    if final is not values:
        position = {value: code for code, value in enumerate(final)}
        groups = np.array([position[value] for value in renamed], dtype=np.int32)[groups]

    codes = np.full(len(filled), BLANK, dtype=np.int32)
    codes[filled] = groups
    raw = draft.cells.raw.filter(filled)
    differs = mask(pc.not_equal(raw, pa.array(final, pa.string()).take(groups)))
    spellings: dict[str, set[str]] = {}
    for code, text in zip(groups[differs].tolist(), raw.filter(differs).to_pylist(), strict=True):
        spellings.setdefault(final[code], set()).add(text)
    listed = {value: tuple(sorted(texts)) for value, texts in sorted(spellings.items())}
    return Categories(tuple(final), codes, listed, bool(order))


def _commonest_spellings(draft: Draft, names: Texts, counts: NDArray[Any]) -> tuple[list[str], NDArray[Any]]:
    """The values, sorted, and the position among them of each name."""
    encoded = names.dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy().astype(np.intp)
    spellings = encoded.dictionary.take(order)
    rank = np.empty(len(order), dtype=np.int32)
    rank[order] = np.arange(len(order))
    spelling_of = rank[encoded.indices.to_numpy()]
    keyed = keys(spellings, draft.choices.keep_case).dictionary_encode()
    if len(keyed.dictionary) == len(spellings):
        return spellings.to_pylist(), spelling_of

    group, cells = keyed.indices.to_numpy(), np.bincount(spelling_of, counts)
    by_count = np.lexsort((-cells, group))
    commonest = by_count[np.unique(group[by_count], return_index=True)[1]][group]
    kept, value_of = np.unique(commonest, return_inverse=True)
    others = np.flatnonzero(commonest != np.arange(len(group)))
    pairs = (f"“{spellings[other]}” as “{spellings[commonest[other]]}”" for other in others[:2])
    draft.remarks.append(
        f"In “{draft.name}”, gave {counted(int(cells[others].sum()), 'cell')} "
        f"the commonest spelling, reading {', '.join(pairs)}{' and others' if len(others) > 2 else ''}."
    )
    return spellings.take(kept).to_pylist(), value_of[spelling_of]


def _note_merges(draft: Draft, values: list[str]) -> None:
    merges = draft.choices.merges
    found = looked_up(list(merges), {value: value for value in values}, draft.choices.keep_case)
    if unknown := [value for value, seen in zip(merges, found, strict=True) if not seen]:
        draft.remarks.append(f"“{draft.name}” has no {quoted(unknown)} to merge.")
