"""From a column's texts to the values of a category."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.data.grid import Mask, Texts, mask, matches
from engine.data.kinds import Draft, known_spellings
from engine.data.remarks import quoted
from engine.data.table import BLANK
from engine.wording import counted

NUMBER = r"^[-+]?[0-9]+(\.[0-9]+)?$"
BATCH = 50_000  # texts that become Python's in one call, during which the window waits


@dataclass(frozen=True)
class Categories:
    values: tuple[str, ...]
    codes: NDArray[np.int32]  # for each of the column's distinct texts
    spellings: dict[str, tuple[str, ...]]
    ordered: bool


def _keys(texts: Texts, keep_case: bool) -> Texts:
    """Texts with the same key are one value. One-letter codes keep their case."""
    if keep_case:
        return texts
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.replace_substring(pc.utf8_normalize(texts, "NFC"), "\xa0", " ")
    words = pc.utf8_lower(texts)
    return pc.if_else(pc.greater(pc.utf8_length(words), 1), words, texts)


def _array(texts: Iterable[str]) -> Texts:
    return pa.array(list(texts), pa.string())


def _each(texts: Texts) -> Iterator[str]:
    for start in range(0, len(texts), BATCH):
        yield from texts[start : start + BATCH].to_pylist()


def _found(texts: Texts, among: Texts, keep_case: bool) -> Any:
    """Where each text stands among others, or else another spelling of it; null if neither does."""
    loosely = pc.index_in(_keys(texts, keep_case), _keys(among, keep_case))
    return pc.coalesce(pc.index_in(texts, among), loosely)


def _renamed(values: Texts, names: dict[str, str], keep_case: bool) -> Any:
    """Each value's entry in `names`, or null."""
    olds = [old for old in reversed(names) if names[old]]  # of two spellings, the later one counts
    return _array(names[old] for old in olds).take(_found(values, _array(olds), keep_case))


def value_labels(values: tuple[str, ...], labels: dict[str, str], keep_case: bool) -> dict[str, str]:
    """The labels that belong to some value, under that value's spelling."""
    found = _each(_renamed(_array(values), labels, keep_case))
    return {value: label for value, label in zip(values, found, strict=True) if label}


def categories(draft: Draft, names: Texts, filled: Mask) -> Categories:
    """`names` are the draft's texts, with any whole numbers in their plain form."""
    choices, like = draft.choices, draft.like
    values, groups = _commonest_spellings(draft, names.filter(filled), draft.cells.counts[filled])
    if choices.merges and not like:
        _note_merges(draft, values)
    for known in filter(None, (choices.merges, known_spellings(like))):
        values, places = _sorted_distinct(pc.coalesce(_renamed(values, known, choices.keep_case), values))
        groups = places[groups]
    spellings = _other_spellings(draft.cells.raw.filter(filled), values, groups)

    order = like.values if like and like.ordered else choices.order
    arranged = _arranged(values, order, choices.keep_case)
    codes = np.full(len(filled), BLANK, dtype=np.int32)
    codes[filled] = _ranks(arranged)[groups]
    return Categories(tuple(_each(values.take(arranged))), codes, spellings, bool(order))


def _ranks(order: NDArray[Any]) -> NDArray[np.int32]:
    ranks = np.empty(len(order), dtype=np.int32)
    ranks[order] = np.arange(len(order))
    return ranks


def _sorted_distinct(texts: Texts) -> tuple[Texts, NDArray[np.int32]]:
    """With the position among them of each text."""
    encoded = texts.dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    return encoded.dictionary.take(order), _ranks(order)[encoded.indices.to_numpy()]


def _arranged(values: Texts, order: tuple[str, ...], keep_case: bool) -> NDArray[Any]:
    """The positions of sorted values: those of `order` first, then the rest, by size if all are numbers."""
    arranged = np.arange(len(values))
    if all(matches(texts, NUMBER).all() for texts in (values[:1], values)):
        arranged = np.argsort(values.cast(pa.float64()).to_numpy(), kind="stable")
    if not order:
        return arranged
    first = _found(_array(order), values, keep_case).drop_null().unique().to_numpy()
    return np.append(first, arranged[~np.isin(arranged, first)])


def _other_spellings(raw: Texts, values: Texts, groups: NDArray[Any]) -> dict[str, tuple[str, ...]]:
    """For each value, the texts that stand for it and differ from it."""
    others = np.flatnonzero(mask(pc.not_equal(raw, values.take(groups))))
    if not len(others):
        return {}
    others = others[np.argsort(groups[others])]
    pairs = zip(_each(values.take(groups[others])), _each(raw.take(others)), strict=True)
    return {value: tuple(sorted({text for _, text in some})) for value, some in groupby(pairs, itemgetter(0))}


def _commonest_spellings(draft: Draft, names: Texts, counts: NDArray[Any]) -> tuple[Texts, NDArray[Any]]:
    """The values, sorted, and the position among them of each name."""
    spellings, spelling_of = _sorted_distinct(names)
    keyed = _keys(spellings, draft.choices.keep_case).dictionary_encode()
    if len(keyed.dictionary) == len(spellings):
        return spellings, spelling_of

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
    return spellings.take(kept), value_of[spelling_of]


def _note_merges(draft: Draft, values: Texts) -> None:
    merged = _array(draft.choices.merges)
    if unknown := merged.filter(_found(merged, values, draft.choices.keep_case).is_null()).to_pylist():
        draft.remarks.append(f"“{draft.name}” has no {quoted(unknown)} to merge.")
