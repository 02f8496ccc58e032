"""The tree as a PMML 4.4 TreeModel."""

import re
from importlib.metadata import version
from itertools import count
from math import inf
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from engine.data.field import Field
from engine.explaining.captions import caption
from engine.export.branch_order import cases
from engine.export.typed_columns import (
    EVERYTHING,
    Meaning,
    NumberInput,
    TextInput,
    free_name,
    full_moment,
    inputs,
)
from engine.progress import Progress, silent
from engine.splits.condition import Condition
from engine.tree.model import Model
from engine.tree.tree import Node
from engine.wording import exact

MOST_LEVELS = 40  # XML parsers refuse deep nesting, some past 100 elements
MISSING = "#N/A"  # always a blank, so no category has this name
UNFIT = r"[\u0000-\u0008\u000b-\u001f\ufffe\uffff]"  # XML can't hold these
STAND_IN = "\ufffd"
# Where each part of an ISO text starts, and its length. The last is the fraction of a second.
MOMENT_PARTS = ((1, 4), (6, 2), (9, 2), (12, 2), (15, 2), (18, 2), (21, 6))
TIME_PARTS = ((1, 2), (4, 2), (7, 2), (10, 6))


def encode(model: Model, progress: Progress = silent) -> bytes:
    document = _Document(model, progress).root
    indent(document)
    return bytes(tostring(document, "utf-8", xml_declaration=True)) + b"\n"


def _fit(text: str) -> str:
    return re.sub(UNFIT, STAND_IN, text)


def _element(tag: str, /, *children: Element, text: str | None = None, **attributes: str) -> Element:
    element = Element(tag, {name: _fit(value) for name, value in attributes.items()})
    element.text = text and _fit(text)
    element.extend(children)
    return element


def _apply(function: str, *arguments: Element) -> Element:
    return _element("Apply", *arguments, function=function)


def _field(name: str) -> Element:
    return _element("FieldRef", field=name)


def _constant(text: str, kind: str = "string") -> Element:
    return _element("Constant", text=text, dataType=kind)


def _joined(joint: str, predicates: list[Element]) -> Element:
    if len(predicates) > 1:
        return _element("CompoundPredicate", *predicates, booleanOperator=joint)
    return predicates[0] if predicates else Element("True" if joint == "and" else "False")


def _limit(field: Field, value: float) -> str:
    return re.sub(r"[^\d.]", "", full_moment(field, value)) if field.kind == "date" else exact(value)


def _mining_field(field: Field) -> Element:
    """Some scorers refuse to trim or join a missing text, so it gets a stand-in."""
    blank = {} if field.kind == "number" else {"missingValueReplacement": MISSING}
    return _element("MiningField", name=field.name, invalidValueTreatment="asIs", **blank)


def _lookup(field: str, meanings: dict[str, Meaning], **options: str) -> Element:
    rows = (
        _element("row", _element("text", text=text), _element("value", text=meaning or MISSING))
        for text, meaning in meanings.items()
    )
    pair = _element("FieldColumnPair", field=field, column="text")
    table = _element("InlineTable", *rows)
    return _element("MapValues", pair, table, outputColumn="value", dataType="string", **options)


class _Document:
    def __init__(self, model: Model, progress: Progress) -> None:
        self._model, self._inputs = model, inputs(model)
        self._progress, self._written = progress, count()
        self._steps = Element("LocalTransformations")
        self._tested = {  # the field that a column's predicates look at
            name: self._category(source) if isinstance(source, TextInput) else self._number(source)
            for name, source in self._inputs.items()
        }
        schema = _element(
            "MiningSchema",
            _element("MiningField", name=model.target.name, usageType="target"),
            *(_mining_field(source.field) for source in self._inputs.values()),
        )
        tree = _element(
            "TreeModel",
            schema,
            self._outputs(),
            self._steps,
            self._node([], model.tree.root),
            modelName=f"Decision tree for {model.target.title}",
            functionName="regression" if model.is_regression else "classification",
            missingValueStrategy="none",  # a blank passes no comparison, and so takes the last branch
        )
        maker = _element("Application", name="GiniTree", version=version("ginitree"))
        header = _element("Header", maker, description=" ".join(caption(model)))
        self.root = _element(
            "PMML", header, self._dictionary(), tree, xmlns="http://www.dmg.org/PMML-4_4", version="4.4"
        )

    def _dictionary(self) -> Element:
        model = self._model
        classes = (_element("Value", value=value) for value in model.classes)
        fields = [_element("DataField", *classes, name=model.target.name, **self._types(model.is_regression))]
        for name, source in self._inputs.items():
            types = self._types(source.field.kind == "number")
            fields.append(_element("DataField", name=name, displayName=source.field.title, **types))
        return _element("DataDictionary", *fields, numberOfFields=str(len(fields)))

    @staticmethod
    def _types(is_number: bool) -> dict[str, str]:
        optype, kind = ("continuous", "double") if is_number else ("categorical", "string")
        return {"optype": optype, "dataType": kind}

    def _outputs(self) -> Element:
        model = self._model

        def output(name: str, feature: str, is_number: bool, **more: str) -> Element:
            types = self._types(is_number)
            return _element("OutputField", name=free_name(name, model), feature=feature, **types, **more)

        return _element(
            "Output",
            output("leaf", "entityId", False),
            output("prediction", "predictedValue", model.is_regression),
            *(output(f"probability({value})", "probability", True, value=value) for value in model.classes),
        )

    def _derived(self, step: str, column: str, expression: Element, is_number: bool = False) -> str:
        name = free_name(f"{step}({column})", self._model)
        self._steps.append(_element("DerivedField", expression, name=name, **self._types(is_number)))
        return name

    def _category(self, source: TextInput) -> str:
        """The value that a cell spells; MISSING for a blank; no value if it was never seen."""
        column, text = source.field.name, _field(source.field.name)
        if any(re.search(UNFIT, spelling) for spelling in source.spellings):
            text = _apply("replace", text, _constant(UNFIT), _constant(STAND_IN))
        trimmed = self._derived("trimmed", column, _apply("trimBlanks", text))
        spelled = self._derived("spelled", column, _lookup(trimmed, source.spellings, mapMissingTo=MISSING))
        if not source.any_case:
            return spelled
        lower = self._derived("lower", column, _apply("lowercase", _field(trimmed)))
        is_new = _apply("isMissing", _field(spelled))
        value = _apply("if", is_new, _lookup(lower, source.any_case), _field(spelled))
        return self._derived("value", column, value)

    def _number(self, source: NumberInput) -> str:
        """Few scorers know PMML's date types, so 2024-03-25 13:30 is text that becomes 20240325133000."""
        field = source.field
        if field.kind != "date":
            return field.name
        padded = self._derived(
            "padded", field.name, _apply("concat", _field(field.name), _constant("0" * 26))
        )
        *whole, fraction = (
            _apply("substring", _field(padded), *(_constant(str(number), "integer") for number in part))
            for part in (TIME_PARTS if field.clock == "time" else MOMENT_PARTS)
        )
        digits = _apply("concat", *whole, _constant("."), fraction)
        length = _apply("stringLength", _field(field.name))
        is_filled = _apply("greaterThan", length, _constant(str(len(MISSING)), "integer"))
        return self._derived("digits", field.name, _apply("if", is_filled, digits), is_number=True)

    def _predicate(self, taken: Condition) -> Element:
        source = self._inputs[taken.column]

        def test(operator: str, **value: str) -> Element:
            return _element("SimplePredicate", field=self._tested[taken.column], operator=operator, **value)

        if isinstance(source, TextInput):
            values = [*taken.values, *([MISSING] if taken.blanks else [])]
            return _joined("or", [test("equal", value=value) for value in values])

        def between(low: float, high: float) -> Element:
            ends = (("greaterThan", low), ("lessOrEqual", high))
            tests = [
                test(operator, value=_limit(source.field, end)) for operator, end in ends if abs(end) < inf
            ]
            return test("isNotMissing") if (low, high) == EVERYTHING else _joined("and", tests)

        ranges = _joined("or", [between(*ends) for ends in source.ranges(taken)])
        codes = (test("notEqual", value=_limit(source.field, code)) for code in source.codes)
        return _joined("and", [ranges, *codes])

    def _node(self, conditions: list[Condition], node: Node) -> Element:
        self._progress(0.7 * next(self._written) / len(self._model.tree))
        model, summary, prediction = self._model, node.summary, self._model.prediction(node)
        element = _element(
            "Node",
            _joined("and", [*map(self._predicate, conditions)]),
            id=str(node.id),
            score=prediction if isinstance(prediction, str) else exact(prediction),
            recordCount=str(summary.rows),
        )
        for value, rows, share in zip(model.classes, summary.counts, summary.probabilities, strict=True):
            SubElement(
                element,
                "ScoreDistribution",
                value=_fit(value),
                recordCount=str(rows),
                probability=exact(share),
            )
        for case in cases(model.tree, node, self._inputs, MOST_LEVELS):
            element.append(self._node(*case))
        return element
