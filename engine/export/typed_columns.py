"""How another program's typed column stands for what the splits see: blanks, spellings and classes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from math import inf

from msgspec.structs import replace

from engine.data import blanks
from engine.data.field import Field
from engine.data.grid import SPACES
from engine.data.recipe import Recipe
from engine.data.typed import typed_value
from engine.errors import UserError
from engine.splits.condition import Condition, condition
from engine.splits.split import RangeSplit, Split
from engine.tree.model import Model
from engine.wording import EPOCH, branch_label, exact

Meaning = str | None  # a category's value, or None for a blank
PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")
TRUTHS = {"0": "false", "1": "true"}


class NumberInput:
    """Numbers, dates or times, even where the tree sees them cut into classes."""

    def __init__(self, field: Field, recipe: Recipe) -> None:
        cuts = tuple(sorted(set(recipe.choices(field.name).cuts))) if field.kind == "category" else ()
        self.field = replace(field, kind="number") if cuts else field
        self._classes = RangeSplit(column=field.name, cuts=cuts) if cuts else None
        self._blanks = (*field.blank_spellings, *missing_codes(field, recipe))

    @cached_property
    def codes(self) -> list[float]:
        """The values that mean missing, such as 999."""
        found = set()
        for text in self._blanks:
            if any(map(str.isdigit, text)):
                with suppress(UserError):
                    found.add(typed_value(self.field, text))
        return sorted(found)

    def ranges(self, taken: Condition) -> list[tuple[float, float]]:
        """A value passes if it is above the first number of a pair and at most the second."""
        if self._classes is None:
            return [(taken.low, taken.high)] if taken.has_range else []
        found: list[tuple[float, float]] = []
        for index in range(self._classes.parts):
            if taken.takes(branch_label(self.field, self._classes, index)):
                own = condition(self._classes, index)
                found.append((found.pop()[0] if found and found[-1][1] == own.low else own.low, own.high))
        return found

    def last_branch(self, split: Split) -> int:
        """The branch that takes what no comparison can pass."""
        return split.unseen if split.blanks is None else split.blanks


class TextInput:
    """A cell is trimmed and sought in `spellings`; failing that, in lower case, in `any_case`.
    What is in neither was never seen."""

    def __init__(self, field: Field, recipe: Recipe) -> None:
        self.field = field
        choices, codes = recipe.choices(field.name), missing_codes(field, recipe)
        seen = {text: value for value, texts in field.spellings.items() for text in texts}
        named = {value: value for value in field.values} | choices.merges | seen
        is_numeric = all(map(PLAIN_NUMBER.fullmatch, field.values))
        markers = [text for text in blanks.MARKERS if is_numeric and text not in named]
        missing = dict.fromkeys((*blanks.ALWAYS, *markers, *field.blank_spellings, *codes))
        # Other programs trim only plain spaces.
        self.spellings: dict[str, Meaning] = {
            text.strip(spaces): meaning
            for text, meaning in (named | missing).items()
            for spaces in (" ", SPACES)
        }
        for text, meaning in list(self.spellings.items()):
            for printed in _as_printed(text):
                self.spellings.setdefault(printed, meaning)
        caseless = {
            text
            for text, meaning in self.spellings.items()
            if text in codes or (meaning is not None and not choices.keep_case and _ignores_case(text))
        }
        self._add_truths(caseless)
        meanings: dict[str, set[Meaning]] = {}
        for text, meaning in self.spellings.items():
            meanings.setdefault(text.lower(), set()).add(meaning)
        self.any_case: dict[str, Meaning] = {
            text.lower(): meaning
            for text, meaning in self.spellings.items()
            if text in caseless and len(meanings[text.lower()]) == 1
        }

    def _add_truths(self, caseless: set[str]) -> None:
        """One program holds yes-or-no as 0 and 1, and the next as false and true."""
        known = {text.lower(): meaning for text, meaning in self.spellings.items() if meaning is not None}
        forms = [[figure, word, *_as_printed(figure)] for figure, word in TRUTHS.items()]
        if set(known) <= {*forms[0], *forms[1]}:
            for texts in forms:
                for meaning in [known[text] for text in texts if text in known][:1]:
                    self.spellings = dict.fromkeys(texts, meaning) | self.spellings
                    caseless.update(texts)

    @cached_property
    def _by_meaning(self) -> dict[Meaning, tuple[list[str], list[str]]]:
        found: dict[Meaning, tuple[list[str], list[str]]] = {}
        for text, meaning in self.any_case.items():
            found.setdefault(meaning, ([], []))[0].append(text)
        for text, meaning in self.spellings.items():
            # Programs agree on the lower case of ASCII letters only.
            if text.lower() not in self.any_case or not text.isascii():
                found.setdefault(meaning, ([], []))[1].append(text)
        return found

    def texts(self, taken: Condition) -> tuple[list[str], list[str]]:
        """What a condition names: the texts to seek in lower case, and those to seek as they are."""
        meanings = [*taken.values, *([None] if taken.blanks else [])]
        pairs = [self._by_meaning.get(meaning, ([], [])) for meaning in meanings]
        return [text for pair in pairs for text in pair[0]], [text for pair in pairs for text in pair[1]]

    def last_branch(self, split: Split) -> int:
        """The branch that takes what no list can name."""
        return split.unseen


Input = NumberInput | TextInput
EVERYTHING = (-inf, inf)


def inputs(model: Model) -> dict[str, Input]:
    """For each column that the tree uses."""
    recipe, fields = model.recipe, (model.fields[name] for name in model.tree.columns)
    return {
        field.name: TextInput(field, recipe)
        if field.kind == "category" and not recipe.choices(field.name).cuts
        else NumberInput(field, recipe)
        for field in fields
    }


def free_name(name: str, model: Model) -> str:
    """A name for an added column that none of the table's own has."""
    taken = {each.casefold() for each in (*model.fields, model.target.name)}
    while name.casefold() in taken:
        name = f"tree_{name}"
    return name


def full_moment(field: Field, value: float) -> str:
    """A date or time with all its parts, so that even as text it sorts after its shorter spellings."""
    moment = (EPOCH + timedelta(seconds=value)).isoformat(" ", "microseconds")
    return moment.split()[1] if field.clock == "time" else moment


def missing_codes(field: Field, recipe: Recipe) -> list[str]:
    return [code.strip() for code in (*recipe.choices(field.name).blanks, *recipe.blanks)]


def _ignores_case(text: str) -> bool:
    return len(text.rstrip(".")) > 1  # one-letter codes keep their case


def _as_printed(text: str) -> Iterator[str]:
    """How programs write a category that they hold as a number."""
    if PLAIN_NUMBER.fullmatch(text):
        plain = exact(float(text))
        yield from [plain] if "." in plain else [plain, f"{plain}.0", f"{plain}.00"]
