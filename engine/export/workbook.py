"""The tree as an Excel workbook: its leaves and rules, and a form whose formulas classify a typed row."""

from io import BytesIO
from itertools import zip_longest
from math import floor, log10
from textwrap import wrap
from typing import Any

from xlsxwriter import Workbook

from engine.drawing.figures import marks
from engine.drawing.palette import LIGHT
from engine.explaining.captions import caption
from engine.export.formulas import WORKING, Cell, Formula, Working, put
from engine.export.rules import HOW_TO_READ, full_rules
from engine.export.typed_columns import Input, TextInput, inputs
from engine.progress import Progress, part, silent
from engine.splits.summary import Summary
from engine.tree.model import Model
from engine.tree.tree import Node

FORM = "Try a row"
HEAD_ROW = 3  # counted from 0, under the title and a paragraph
LINE_HEIGHT = 15
TALLEST_ROW = 409
LABEL_WIDTH = 28
WIDTHS, FIGURE_WIDTH = {"Leaf": 8, "Rule": 76, "Name and notes": 36}, 14
WANTED = {"number": "a number", "date": "a date", "datetime": "a date and time", "time": "a time"}
ENTRY_FORMATS = {
    "number": "General",
    "date": "yyyy-mm-dd",
    "datetime": "yyyy-mm-dd hh:mm:ss",
    "time": "hh:mm:ss",
}
PERCENT, COUNT, GENERAL = "0.00%", "#,##0", "General"

Figure = tuple[str, Cell, str]  # a heading, a value and its number format


def encode(model: Model, progress: Progress = silent) -> bytes:
    file = BytesIO()
    book = Workbook(file, {"in_memory": True})  # not `with`, which would still pack it after a Cancel
    book.set_properties({"author": "GiniTree"})
    styles = _Styles(book)
    _write_leaves(book.add_worksheet("Leaves"), model, styles, part(progress, 0, 0.4))
    columns = inputs(model)
    typed_cells = [f"'{FORM}'!$B${HEAD_ROW + 2 + at}" for at in range(len(columns))]
    work = Working(model, columns, typed_cells)
    form = book.add_worksheet(FORM)
    _write_form(form, model, columns, work, styles)
    _write_answer(form, model, work, styles)
    sheet = book.add_worksheet(WORKING)
    sheet.set_column(0, work.blocks[-1].left + 1, 12)
    for done, block in enumerate(work.blocks):
        progress(0.45 + 0.2 * done / len(work.blocks))
        block.write(sheet, styles(bold=True), styles.heading())
    sheet.protect()  # against slips; it has no password
    book.close()
    return file.getvalue()


class _Styles:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._made: dict[str, Any] = {}

    def __call__(self, **look: object) -> Any:
        if (key := repr(look)) not in self._made:
            self._made[key] = self._book.add_format({"valign": "top", **look})
        return self._made[key]

    def heading(self, align: str = "left") -> Any:
        return self(bold=True, bg_color=LIGHT.ink, font_color=LIGHT.paper, text_wrap=True, align=align)

    def lined(self, **look: object) -> Any:
        return self(bottom=1, bottom_color=LIGHT.grid, **look)


def _height(text: str, width: int) -> float:
    """Not every spreadsheet program fits a row to its wrapped text."""
    lines = sum(len(wrap(line, width)) or 1 for line in text.splitlines())
    return min(LINE_HEIGHT * max(lines, 1) + 3, TALLEST_ROW)


def _introduce(sheet: Any, title: str, paragraph: str, styles: _Styles) -> None:
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    put(sheet, 0, 0, title, styles(bold=True, font_size=16))
    muted = styles(font_color=LIGHT.muted, text_wrap=True)
    sheet.merge_range(1, 0, 1, 5, "", muted)
    put(sheet, 1, 0, paragraph, muted)
    sheet.set_row(0, 26)
    sheet.set_row(1, _height(paragraph, 120))


def _amount_format(size: float) -> str:
    """About four significant digits for numbers of this size. The cell keeps them all."""
    if not 1e-6 <= size < 1e12:
        return "0.000E+00" if size else GENERAL
    return f"#,##0.{'0' * (3 - floor(log10(size)))}".rstrip(".")


def _target_format(model: Model) -> str:
    return _amount_format(model.tree.root.summary.spread) if model.is_regression else GENERAL


def _outcomes(model: Model, summary: Summary, suffix: str = "") -> list[Figure]:
    if model.is_regression:
        form = _target_format(model)
        found = [("Mean", summary.mean, form)] if suffix else []  # the leaf's own is its prediction
        found.append(("Standard deviation", summary.spread, form))
    else:
        shares = summary.probabilities or (0.0,) * len(model.classes)
        names = (f"Probability of {model.target.shown(value)}" for value in model.classes)
        found = [(name, share, PERCENT) for name, share in zip(names, shares, strict=True)]
    return [(heading + suffix, value if summary.rows else None, form) for heading, value, form in found]


def _figures(model: Model, leaf: Node, rule: str) -> list[Figure]:
    root, prediction = model.tree.root, model.prediction(leaf)
    figures: list[Figure] = [
        ("Leaf", leaf.id, "0"),
        ("Rule", rule, "@"),
        ("Prediction", model.target.shown(prediction), "@")
        if isinstance(prediction, str)
        else ("Prediction", prediction, _target_format(model)),
        ("Rows", leaf.summary.rows, COUNT),
        ("Share of rows", leaf.summary.rows / max(root.summary.rows, 1), PERCENT),
        *(
            [("Weighted total", leaf.summary.weight, _amount_format(root.summary.weight / 100))]
            if model.settings.weight
            else []
        ),
        *_outcomes(model, leaf.summary),
    ]
    if root.test:
        test = leaf.test or Summary(rows=0, weight=0, share=0, impurity=0)
        figures += [("Test rows", test.rows, COUNT), *_outcomes(model, test, " (test rows)")]
    remarks = "; ".join(filter(None, [leaf.name, *marks(model, leaf), leaf.note]))
    return [*figures, ("Name and notes", remarks, "@")]


def _write_leaves(sheet: Any, model: Model, styles: _Styles, progress: Progress) -> None:
    _introduce(sheet, f"Rules for {model.target.title}", " ".join([*caption(model), HOW_TO_READ]), styles)
    rules = full_rules(model, part(progress, 0, 0.3))
    rows = [_figures(model, leaf, "\nand ".join(tests) or "All rows") for tests, leaf in rules]
    if not any(figures[-1][1] for figures in rows):
        rows = [figures[:-1] for figures in rows]
    widths = [WIDTHS.get(heading, FIGURE_WIDTH) for heading, _, _ in rows[0]]
    lines: list[list[Cell]] = [[heading for heading, _, _ in rows[0]]]
    lines += [[cell for _, cell, _ in figures] for figures in rows]
    for row, cells in enumerate(lines, HEAD_ROW):
        progress(0.3 + 0.4 * (row - HEAD_ROW) / len(lines))
        pairs = zip(cells, widths, strict=True)
        sheet.set_row(row, max(_height(cell, width) for cell, width in pairs if isinstance(cell, str)))
    for column, (heading, _, form) in enumerate(rows[0]):
        progress(0.7 + 0.3 * column / len(widths))
        align = "left" if form == "@" or not column else "right"
        sheet.set_column(column, column, widths[column])
        put(sheet, HEAD_ROW, column, heading, styles.heading(align))
        # Text keeps the general format: in the text format, Excel shows a long cell as ####.
        style = styles.lined(num_format=GENERAL if form == "@" else form, text_wrap=True, align=align)
        for row, figures in enumerate(rows, HEAD_ROW + 1):
            put(sheet, row, column, figures[column][1], style)
    sheet.freeze_panes(HEAD_ROW + 1, 0)
    sheet.autofilter(HEAD_ROW, 0, HEAD_ROW + len(rows), len(rows[0]) - 1)


def _write_form(sheet: Any, model: Model, columns: dict[str, Input], work: Working, styles: _Styles) -> None:
    advice = "Fill in the yellow cells, and the prediction follows. An empty cell is a missing value."
    _introduce(sheet, f"Predict {model.target.title}", advice, styles)
    for column, width in enumerate((LABEL_WIDTH, 24, 26, 3, LABEL_WIDTH, 64)):
        sheet.set_column(column, column, width)
    for column, heading in enumerate(("Column", "Your value", "Read as")):
        put(sheet, HEAD_ROW, column, heading, styles.heading())
    for at, (name, source) in enumerate(columns.items()):
        field, row = source.field, HEAD_ROW + 1 + at
        number, found, text = (work.typed.cell(heading, at) for heading in ("Number", "Found", "Trimmed"))
        if isinstance(source, TextInput):
            form = "@"  # so that 007 and 1-2 stay as typed
            reading = f'IF({number}=0,"a new value",INDEX({work.values.cells("Value")},{number}))'
            choices = {"validate": "list", "source": f"={work.choices[name]}", "show_error": False}
            sheet.data_validation(row, 1, row, 1, choices)
            missing = '"missing"'
        else:
            kind = field.clock if field.kind == "date" else "number"
            form, reading = ENTRY_FORMATS[kind], f'"{WANTED[kind]}"'
            unread = f'IF({found}="","not {WANTED[kind]}, so missing","missing")'
            missing = f'IF({text}="","missing (type {WANTED[kind]})",{unread})'
        entry = styles(num_format=form, bg_color="#fff8d6", border=1, border_color=LIGHT.border, align="left")
        put(sheet, row, 0, field.title, styles.lined(text_wrap=True, align="left"))
        put(sheet, row, 1, None, entry)
        put(
            sheet,
            row,
            2,
            Formula(f'=IF({number}="",{missing},{reading})'),
            styles.lined(font_color=LIGHT.muted),
        )


def _write_answer(sheet: Any, model: Model, work: Working, styles: _Styles) -> None:
    figures: list[Figure] = [
        ("Prediction", work.result("Prediction"), _target_format(model)),
        ("Leaf", work.result("Node"), "0"),
        ("Rows in the leaf", work.result("Rows"), COUNT),
        *(
            (f"Probability of {model.target.shown(value)}", work.result(f"Share {number}"), PERCENT)
            for number, value in enumerate(model.classes, 1)
        ),
    ]
    if any(leaf.name for leaf in model.tree.leaves):
        figures.insert(2, ("Its name", Formula(f'{work.result("Name").text}&""'), GENERAL))
    for column, heading in ((4, "Answer"), (5, "")):
        put(sheet, HEAD_ROW, column, heading, styles.heading())
    for row, (heading, formula, form) in enumerate(figures, HEAD_ROW + 1):
        look = {"bold": True, "font_color": LIGHT.accent} if heading == "Prediction" else {}
        put(sheet, row, 4, heading, styles.lined(text_wrap=True, **look))
        put(sheet, row, 5, formula, styles.lined(num_format=form, align="left", **look))
    titles = (model.fields[name].title for name in model.tree.columns)
    for row, labels in enumerate(
        zip_longest(titles, (each[0] for each in figures), fillvalue=""), HEAD_ROW + 1
    ):
        sheet.set_row(row, max(_height(label, LABEL_WIDTH) for label in labels))
    for level in range(1, len(work.steps.rows)):
        row = HEAD_ROW + len(figures) + 1 + level
        put(sheet, row, 4, "Because" if level == 1 else None, styles(bold=True))
        put(sheet, row, 5, Formula(f"={work.steps.cell('Words', level)}"), styles(align="left"))
