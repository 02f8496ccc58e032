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
    """Whether the column follows the first convention, or None if nothing in it shows or needs one.
    A note or a question is added where its own values leave room for doubt."""
    own, chosen = parsed.settled(), _stated(parsed.kind, draft.choices)
    if chosen is not None and not draft.like:
        return chosen
    if not parsed.ambiguous.any():
        return own
    index = int(parsed.ambiguous.argmax())
    example = draft.cells.texts[index].as_py()
    has_point = parsed.kind == "number" and "." in example
    # A workbook's own numbers reach us with a point, whatever mark its typed-in text has.
    if has_point and evidence.source.separator is None:
        if not parsed.votes[1]:
            return True
        first, in_doubt = own is True or parsed.votes[1] < int(parsed.ambiguous.sum()), True
    elif own is not None and not all(parsed.votes):
        return own
    else:
        for stated in (_stated(parsed.kind, draft.like), chosen, _stated(parsed.kind, recipe)):
            if stated is not None:
                return stated
        first, in_doubt = (own, True) if own is not None else _guess(parsed.kind, example, evidence)

    usual, other = _meaning(parsed, index, first), _meaning(parsed, index, not first)
    text = f"In “{draft.name}”, “{example}” is read as {usual}"
    if in_doubt:
        answers = tuple(
            Answer(meaning, recipe.with_column(draft.name, **as_choice(parsed.kind, way)))
            for meaning, way in ((usual, first), (other, not first))
        )
        draft.remarks.append(Question(f"{text}, but it could mean {other}.", answers, draft.name))
    elif not (has_point and first):
        draft.remarks.append(f"{text}, like the other columns.")
    return first


def _guess(kind: str, example: str, evidence: Evidence) -> tuple[bool, bool]:
    """The likelier convention for a column that shows none, and whether that is in doubt."""
    others = evidence.shown[kind]
    if len(others) == 1:
        return True in others, False
    is_european = evidence.source.separator == ";" or evidence.shown["number"] == {False}
    if kind == "date":
        return is_european or "." in example[:6], True
    return not is_european or "." in example, is_european or "," in example or bool(others)


def _meaning(parsed: Parsed, index: int, first: bool) -> str:
    value = (parsed.first if first else parsed.second)[index]
    if parsed.kind == "number":
        return exact(value)
    day = EPOCH + timedelta(seconds=value)
    return f"{day.day} {MONTHS[day.month - 1].split()[0].title()} {day.year}"
