"""Types the columns of every format, by the same rules."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace
from numpy.typing import NDArray

from engine.data.categories import categories, value_labels
from engine.data.conventions import Evidence, as_choice, convention, evidence_of
from engine.data.field import Field
from engine.data.grid import Floats, Texts, matches
from engine.data.kinds import Draft, drafted, known_spellings
from engine.data.origin import Origin
from engine.data.parsed import Parsed
from engine.data.recipe import Choices, Recipe, differences
from engine.data.remarks import Answer, Question, Remark, quoted
from engine.data.table import BLANK, Column
from engine.progress import Progress
from engine.threads import spread
from engine.wording import counted, exact

MOST_BLANK_SPELLINGS = 200


def typed_columns(
    origin: Origin, wanted: Mapping[str, int], recipe: Recipe, like: Mapping[str, Field], progress: Progress
) -> tuple[list[Column], list[Remark]]:
    """`wanted` gives each new column's name its position in the origin."""
    names = list(wanted)
    size = len(origin.rows) if len(names) < 50 else 10 * len(origin.rows)

    def draft(index: int) -> Draft:
        progress(0.7 * index / len(names))
        name = names[index]
        preset = origin.grid.source.presets.get(origin.places[wanted[name]])
        return drafted(
            name, origin.column(wanted[name]), _over(preset, recipe.choices(name)), like.get(name), recipe
        )

    def column(index: int) -> Column:
        progress(0.7 + 0.3 * index / len(names))
        return _column(drafts[index], evidence, recipe)

    drafts = spread(draft, range(len(names)), size)
    evidence = evidence_of(drafts, origin.grid.source)
    columns = spread(column, range(len(names)), size)
    return columns, [*_blank_notes(drafts), *(remark for each in drafts for remark in each.remarks)]


def _over(preset: Choices | None, choices: Choices) -> Choices:
    """The user's choices, on top of what the file declares."""
    if preset is None:
        return choices
    made = differences(Choices(), choices)
    if choices.kind in ("number", "date"):
        made["order"] = ()
    return replace(preset, **made | {"blanks": preset.blanks + choices.blanks})


def _column(draft: Draft, evidence: Evidence, recipe: Recipe) -> Column:
    cells, parsed, choices = draft.cells, draft.parsed, draft.choices
    details: dict[str, Any] = {"kind": draft.kind}
    values = None
    data: NDArray[Any]
    if parsed:
        draft.blank |= draft.marked
        first = convention(draft, parsed, evidence, recipe)
        values = parsed.values(first is None or first)
        if first is not None and draft.kind != "category":
            details |= as_choice(parsed.kind, first)
    elif draft.marked.any():
        draft.blank |= draft.marked & cells.among(evidence.markers)
    blank = draft.blank

    if parsed and values is not None and (draft.kind != "category" or not _is_stated(draft)):
        blank = blank | ~parsed.readable
        _note_conversions(draft, parsed, values, recipe)
    if draft.kind == "category":
        found = categories(draft, _plain_names(draft, values), ~blank)
        data = found.codes
        details |= {"values": found.values, "spellings": found.spellings, "ordered": found.ordered}
    else:
        assert parsed and values is not None
        data = values
        details["clock"] = parsed.clock if parsed.readable.any() or not draft.like else draft.like.clock
        if choices.cuts:
            cuts = sorted(set(choices.cuts))
            data = np.where(blank, BLANK, np.searchsorted(cuts, values)).astype(np.int32)
            details |= {"kind": "category", "values": _classes(cuts), "ordered": True}
    if blank.any():
        seen = cells.raw.filter(blank).unique()[:MOST_BLANK_SPELLINGS].to_pylist()
        details["blank_spellings"] = tuple(sorted(filter(None, seen)))

    like, named = draft.like, choices.value_labels  # a number's values get their names if they become classes
    if named and "values" in details:
        named = value_labels(details["values"], named, choices.keep_case)
    field = Field(
        name=draft.name,
        declared=like.declared if like else recipe.choices(draft.name).kind is not None,
        label=choices.label or (like.label if like else ""),
        value_labels=(like.value_labels if like else {}) | named,
        **details,
    )
    return Column(field, cells.by_row(data))


def _is_stated(draft: Draft) -> bool:
    """Whether something other than its values made the column a category. Its words are values then."""
    return bool(draft.like or draft.choices.kind or draft.choices.merges or draft.choices.order)


def _plain_names(draft: Draft, values: Floats | None) -> Texts:
    """The texts, with a whole number written as `1` even where the file has `1.0` or `$1`."""
    parsed, texts = draft.parsed, draft.cells.texts
    if parsed is None or values is None:
        return texts
    is_whole = (values == np.floor(values)) & (np.abs(values) < 1e15)
    if _is_stated(draft):
        is_whole &= ~parsed.doubtful
        has_plain_values = draft.like and all(value.lstrip("-").isdigit() for value in draft.like.values)
        if draft.like:
            is_whole &= ~draft.cells.among(known_spellings(draft.like))
        if not has_plain_values:
            is_whole &= matches(texts, r"^[-+\d.,]+$")
    return pc.if_else(
        is_whole, pa.array(np.where(is_whole, values, 0).astype(np.int64)).cast(pa.string()), texts
    )


def _classes(cuts: list[float]) -> tuple[str, ...]:
    between = (f"> {exact(low)} and ≤ {exact(high)}" for low, high in pairwise(cuts))
    return (f"≤ {exact(cuts[0])}", *between, f"> {exact(cuts[-1])}")


def _note_conversions(draft: Draft, parsed: Parsed, values: Floats, recipe: Recipe) -> None:
    cells, name = draft.cells, draft.name
    if parsed.remark:
        draft.remarks.append(f"In “{name}”, {parsed.remark}.")
    if (strays := ~parsed.readable & ~draft.blank).any():
        draft.remarks.append(
            f"In “{name}”, read {counted(cells.count(strays), 'cell')} with no {parsed.kind} as blank: "
            f"{quoted(cells.listed(strays))}."
        )
    if (doubtful := parsed.doubtful).any():
        words = cells.listed(doubtful, MOST_BLANK_SPELLINGS)
        text = (
            f"“{name}” has {counted(cells.count(doubtful), 'cell')} with no plain number: {quoted(words)}. "
            f"“{words[0]}” is read as {exact(values[doubtful.argmax()])}."
        )
        answers = (
            Answer("Read as numbers", recipe.with_column(name, kind="number")),
            Answer("Read as blanks", recipe.with_column(name, blanks=(*recipe.choices(name).blanks, *words))),
            Answer("Make the column categories", recipe.with_column(name, kind="category")),
        )
        draft.remarks.append(text if _is_stated(draft) else Question(text, answers, name))


def _blank_notes(drafts: list[Draft]) -> list[str]:
    """One note for each set of markers, however many columns use it."""
    users: dict[tuple[str, ...], list[tuple[str, int]]] = {}
    for draft in drafts:
        if draft.blank.any() and (words := sorted(filter(None, draft.cells.listed(draft.blank, 6)))):
            count = draft.cells.count(draft.blank & ~draft.cells.among([""]))
            users.setdefault(tuple(words), []).append((draft.name, count))
    return [
        f"Read {quoted(words)} as blank in {counted(sum(count for _, count in columns), 'cell')} "
        f"of {quoted(name for name, _ in columns)}."
        for words, columns in users.items()
    ]
