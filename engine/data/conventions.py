"""Settles each column's decimal mark and date order: by its own values, then by the rest of the file."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from engine.data import blanks
from engine.data.dates import MONTHS
from engine.data.field import Field
from engine.data.grid import Source
from engine.data.kinds import Draft
from engine.data.parsed import Parsed
from engine.data.recipe import Choices, Recipe
from engine.data.remarks import Answer, Question
from engine.wording import EPOCH, exact


@dataclass(frozen=True)
class Evidence:
    """What the file as a whole shows."""

    source: Source
    shown: dict[str, set[bool]]  # by kind: the conventions that columns settled for themselves
    markers: set[str]  # those that a number or date column uses for a blank


def evidence_of(drafts: Sequence[Draft], source: Source) -> Evidence:
    evidence = Evidence(source, {"number": set(), "date": set()}, set())
    for draft in drafts:
        if draft.parsed:
            if (settled := draft.parsed.settled()) is not None:
                evidence.shown[draft.parsed.kind].add(settled)
            evidence.markers.update(draft.cells.listed(draft.marked, len(blanks.MARKERS)))
    return evidence


def _stated(kind: str, choices: Choices | Recipe | Field | None) -> bool | None:
    if choices is None:
        return None
    if kind == "date":
        return choices.day_first
    return None if choices.decimal is None else choices.decimal == "."


def as_choice(kind: str, first: bool) -> dict[str, object]:
    return {"day_first": first} if kind == "date" else {"decimal": "." if first else ","}


def convention(draft: Draft, parsed: Parsed, evidence: Evidence, recipe: Recipe) -> bool | None:
    """Whether the column follows the first convention, or None if nothing in it depends on that.
    A note or a question is added where its own values leave room for doubt."""
    own, is_mixed = parsed.settled(), all(parsed.votes)
    chosen = _stated(parsed.kind, draft.choices)
    if chosen is not None and not draft.like:
        return chosen
    if not parsed.ambiguous.any():
        return own
    index = int(parsed.ambiguous.argmax())
    example = draft.cells.texts[index].as_py()
    # A workbook's own numbers reach us with a point, whatever its typed-in text has.
    may_be_stored = evidence.source.separator is None and parsed.kind == "number" and "." in example
    if own is not None and not is_mixed and (own or not may_be_stored):
        return own
    for stated in (_stated(parsed.kind, draft.like), chosen, _stated(parsed.kind, recipe)):
        if stated is not None and not (may_be_stored and draft.like):
            return stated or (may_be_stored and own is None)

    others = evidence.shown[parsed.kind]
    is_european = evidence.source.separator == ";" or evidence.shown["number"] == {False}
    if own is not None:
        first, in_doubt = own or (may_be_stored and parsed.votes[1] < parsed.ambiguous.sum()), True
    elif may_be_stored:
        return True
    elif len(others) == 1:
        first, in_doubt = True in others, False
    elif parsed.kind == "date":
        first, in_doubt = is_european or "." in example[:6], True
    else:
        first, in_doubt = not is_european or "." in example, is_european or "," in example or bool(others)
    if parsed.kind == "number" and first and "." in example and not in_doubt:
        return True

    def meaning(way: bool) -> str:
        value = (parsed.first if way else parsed.second)[index]
        if parsed.kind == "date":
            day = EPOCH + timedelta(seconds=value)
            return f"{day.day} {MONTHS[day.month - 1].split()[0].title()} {day.year}"
        return exact(value)

    text = f"In “{draft.name}”, “{example}” is read as {meaning(first)}"
    if in_doubt:
        answers = tuple(
            Answer(meaning(way), recipe.with_column(draft.name, **as_choice(parsed.kind, way)))
            for way in (first, not first)
        )
        draft.remarks.append(
            Question(f"{text}, but it could mean {meaning(not first)}.", answers, draft.name)
        )
    else:
        draft.remarks.append(f"{text}, like the other columns.")
    return first
