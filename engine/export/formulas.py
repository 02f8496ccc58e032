"""The workbook's Working sheet: the tree as tables, and short formulas that walk a typed row down it.

No formula holds any of the user's text, and none grows with the tree, so Excel's limits are never near.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from engine.errors import UserError
from engine.export.sheet import LONGEST_CELL, SHEET_ROWS
from engine.export.typed_columns import Input, Meaning, NumberInput, TextInput
from engine.splits.condition import condition
from engine.tree.model import Model
from engine.tree.tree import ROOT, Node
from engine.wording import condition_text, exact

WORKING = "Working"
FIRST_ROW = 3  # as Excel counts, under each table's title and headings
LARGEST = 9.99999999999999e307
EPOCH_DAY = 25569  # Excel's number for 1970-01-01
BLANK = -1


@dataclass(frozen=True)
class Formula:
    text: str


Cell = str | float | Formula | None


def put(sheet: Any, row: int, column: int, cell: Cell, style: Any = None) -> None:
    """Text is always written as text, whatever it starts with."""
    if isinstance(cell, Formula):
        sheet.write_formula(row, column, cell.text, style, "")  # with no stored result, it is worked out
    elif not (isinstance(cell, str) and cell):
        sheet.write(row, column, None if cell == "" else cell, style)
    elif (text := cell[:LONGEST_CELL]).startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])  # or it passes for markup
    else:
        sheet.write_string(row, column, text, style)


class Block:
    """One of the tables that stand side by side."""

    def __init__(self, title: str, headings: Sequence[str], after: "Block | None" = None) -> None:
        self.title, self.headings = title, headings
        self.left: int = after.left + len(after.headings) + 1 if after else 0
        self.rows: list[Sequence[Cell]] = []

    def cell(self, heading: str, row: int) -> str:
        return f"{WORKING}!${self._letter(heading)}${FIRST_ROW + row}"

    def cells(self, heading: str, start: int = 0) -> str:
        """From a row to the last so far."""
        last = FIRST_ROW + max(len(self.rows) - 1, start)
        return f"{self.cell(heading, start)}:${self._letter(heading)}${last}"

    def _letter(self, heading: str) -> str:
        return str(xl_col_to_name(self.left + self.headings.index(heading)))

    def write(self, sheet: Any, title_style: Any, heading_style: Any) -> None:
        if len(self.rows) + FIRST_ROW > SHEET_ROWS:
            raise UserError("This tree names more values than an Excel sheet has rows. Export it as SQL.")
        put(sheet, 0, self.left, self.title, title_style)
        for row, cells in enumerate([self.headings, *self.rows], 1):
            for column, cell in enumerate(cells, self.left):
                put(sheet, row, column, cell, heading_style if row == 1 else None)


class Working:
    """Each typed cell becomes a number, or "" for a blank. A category's number is its row in `values`."""

    def __init__(self, model: Model, columns: dict[str, Input], typed_cells: Sequence[str]) -> None:
        self._model, self._columns = model, columns
        self._places = {name: place for place, name in enumerate(columns, 1)}
        self.typed = Block("The typed row", ("Column", "Trimmed", "Found", "Number"))
        self.steps = Block("Its steps", ("Node", "Row", "Column", "Number", "Branch", "Words"), self.typed)
        shares = [f"Share {number}" for number in range(1, len(model.classes) + 1)]
        about = ("Node", "Column", "If missing", "If new", "Saw missing", "Reached by", "Name", "Prediction")
        self.nodes = Block("Nodes", (*about, "Rows", *shares), self.steps)
        self._routes = Block("Branches", ("Node", "Above", "Up to", "Goes to"), self.nodes)
        self.values = Block("Values", ("Value",), self._routes)
        self._spellings = Block("Spellings", ("Text", "Value"), self.values)
        self.blocks = (self.typed, self.steps, self.nodes, self._routes, self.values, self._spellings)
        self.choices: dict[str, str] = {}  # the cells that list each category's values
        self._numbers: dict[str, dict[Meaning, int]] = {}
        for source, cell in zip(columns.values(), typed_cells, strict=True):
            self._add_column(source, cell)
        self._add_nodes()
        for level in range(max(model.tree.depths.values()) + 1):
            self._add_step(level)

    def result(self, heading: str) -> Formula:
        """What the table of nodes says about the leaf that the row reaches."""
        return Formula(
            f"=INDEX({self.nodes.cells(heading)},{self.steps.cell('Row', len(self.steps.rows) - 1)})"
        )

    def _add_column(self, source: Input, cell: str) -> None:
        text, found = (self.typed.cell(heading, len(self.typed.rows)) for heading in ("Trimmed", "Found"))
        # TRIM also closes up inner spaces, so it is kept for the cells that need it.
        trimmed = f'=IFERROR(IF(OR(LEFT({cell},1)=" ",RIGHT({cell},1)=" "),TRIM({cell}),{cell}&""),"")'
        if isinstance(source, TextInput):
            sought, is_missing = self._lookup(source, text), [f"{found}={BLANK}"]
        else:
            sought = _as_number(source, f"IF(ISNUMBER({cell}),{cell},VALUE({text}))")
            is_missing = [f"{found}={exact(code)}" for code in source.codes]
        tests = ",".join([f'{found}=""', *is_missing])
        formulas = (trimmed, f'=IF({text}="","",IFERROR({sought},""))', f'=IF(OR({tests}),"",{found})')
        self.typed.rows.append((source.field.title, *map(Formula, formulas)))

    def _lookup(self, source: TextInput, text: str) -> str:
        """0 for a new value. It uses EXACT, because = ignores case and MATCH reads * and ? as wildcards."""
        field, start = source.field, len(self.values.rows)
        numbers: dict[Meaning, int] = {value: start + at for at, value in enumerate(field.values, 1)}
        self._numbers[field.name] = numbers = numbers | {None: BLANK}
        self.values.rows += [(field.shown(value),) for value in field.values]
        self.choices[field.name] = self.values.cells("Value", start)

        def among(meanings: dict[str, Meaning], sought: str) -> str:
            block, start = self._spellings, len(self._spellings.rows)
            block.rows += [(each, numbers.get(meaning, 0)) for each, meaning in meanings.items() if each]
            return f"SUMPRODUCT(EXACT({block.cells('Text', start)},{sought})*{block.cells('Value', start)})"

        labels: dict[str, Meaning] = {label: value for value, label in field.value_labels.items()}
        spelled = among(labels | source.spellings, text)
        return (
            f"IF({spelled}=0,{among(source.any_case, f'LOWER({text})')},{spelled})"
            if source.any_case
            else spelled
        )

    def _add_nodes(self) -> None:
        model, reached_by = self._model, {ROOT: "All rows"}
        for node in model.tree:
            question: tuple[Cell, ...] = (0, None, None, None)
            if split := node.split:
                for branch, child in enumerate(node.children):
                    taken = condition(split, branch)
                    reached_by[child] = condition_text(model.fields[split.column], taken)
                    self._add_routes(node, branch)
                blanks = node.children[split.unseen if split.blanks is None else split.blanks]
                saw_blanks = int(split.blanks is not None)
                question = (self._places[split.column], blanks, node.children[split.unseen], saw_blanks)
            prediction, summary = model.prediction(node), node.summary
            shown = model.target.shown(prediction) if isinstance(prediction, str) else prediction
            answer = (node.name, shown, summary.rows, *summary.probabilities)
            self.nodes.rows.append((node.id, *question, reached_by[node.id], *answer))

    def _add_routes(self, node: Node, branch: int) -> None:
        assert node.split
        taken = condition(node.split, branch)
        if isinstance(source := self._columns[taken.column], NumberInput):
            ranges = source.ranges(taken)
        else:
            numbers = self._numbers[taken.column]
            ranges = [(numbers[value] - 1, numbers[value]) for value in taken.values if value in numbers]
        child = node.children[branch]
        self._routes.rows += [
            (node.id, max(low, -LARGEST), min(high, LARGEST), child) for low, high in ranges
        ]

    def _add_step(self, level: int) -> None:
        """A row that has reached its leaf stays there."""
        node, row, column, number, _, _ = (self.steps.cell(each, level) for each in self.steps.headings)
        at, above, up_to, goes_to = map(self._routes.cells, self._routes.headings)
        arrives: Cell = ROOT
        words: Cell = None
        if level:
            last, last_row, last_column, last_number, taken, _ = (
                self.steps.cell(each, level - 1) for each in self.steps.headings
            )
            missing, new, saw_missing = (
                f"INDEX({self.nodes.cells(each)},{last_row})"
                for each in ("If missing", "If new", "Saw missing")
            )
            arrives = Formula(
                f'=IF({last_column}=0,{last},IF({last_number}="",{missing},IF({taken}=0,{new},{taken})))'
            )
            is_unseen = f'IF({last_number}="",{saw_missing}=0,{taken}=0)'
            why = f'IF({last_number}="","missing","a new value")'
            words = Formula(
                f'=IF({last_column}=0,"",INDEX({self.nodes.cells("Reached by")},{row})'
                f'&IF({is_unseen}," (the largest branch, as yours is "&{why}&")",""))'
            )
        formulas = (
            f"=MATCH({node},{self.nodes.cells('Node')},0)",
            f"=INDEX({self.nodes.cells('Column')},{row})",
            f'=IF({column}=0,"",INDEX({self.typed.cells("Number")},{column}))',
            f'=IF({number}="",0,SUMPRODUCT(({at}={node})*({above}<{number})*({number}<={up_to})*{goes_to}))',
        )
        self.steps.rows.append((arrives, *map(Formula, formulas), words))


def _as_number(source: NumberInput, value: str) -> str:
    """Excel counts days; the tree counts seconds."""
    if source.field.kind != "date":
        return value
    days = f"MOD({value},1)" if source.field.clock == "time" else f"({value}-{EPOCH_DAY})"
    return f"ROUND({days}*86400,3)"
