"""What the report says. It holds no rows of data, and nothing of test rows that are still covered."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from msgspec.structs import replace

from engine.analysis import Analysis
from engine.data.field import Field
from engine.drawing.figures import marks
from engine.drawing.options import DEFAULTS, PAGES, PageName, PictureOptions
from engine.drawing.page import default_title
from engine.drawing.pagination import tree_pages
from engine.explaining import captions, decisions
from engine.judging import sheets
from engine.judging.charts import charts
from engine.judging.judgement import Judgement, Rival, judge
from engine.judging.leaves import RULE, WEAK, leaf_columns, leaves_sheet
from engine.progress import Progress, part, silent
from engine.report import opening
from engine.report.blocks import Block, Figures, Heading, Paragraph, Report, Table
from engine.report.pdf import room_for_figure
from engine.splits.split import GroupSplit
from engine.tree.model import Model
from engine.tree.tree import Node
from engine.wording import MANY, amount, conditions_text, counted, listed, percent

CHART_SIZE = (372, 290)  # two are scaled to fill a line
MOST_CLASSES_NAMED = 12
MOST_COLUMNS_NAMED = 30
MOST_AUTOMATIC = 15  # splits listed among the decisions; more would bury the user's own
GIST = re.compile(r"(“[^”]*”|(?![.:]( |$)| where ).)+")  # up to a full stop, a colon or a row filter


def report(analysis: Analysis, options: PictureOptions = DEFAULTS, progress: Progress = silent) -> Report:
    """The options give the title, the paper and the look of the tree, which is always shown whole."""
    model = analysis.model
    paper: PageName = "letter" if options.page == "letter" else "a4"
    judgement, today = judge(analysis, part(progress, 0, 0.3)), date.today()
    subtitle = "  ·  ".join(filter(None, [model.source, f"{today.day} {today:%B %Y}"]))
    head = [*opening.summary(judgement), Heading("1  The tree")]
    start = Report(options.title or default_title(model), subtitle, head, [], PAGES[paper])
    look = replace(options, branch=None, depth=None, one_page=False, transparent=False)
    depth = max(model.tree.depths.values())
    room = room_for_figure(start, Paragraph(opening.about_drawing(depth, has_appendix=True)))
    drawing, levels = opening.top_of_tree(model, look, room)
    whole = replace(look, title="Appendix: the whole tree", page=paper)
    appendix = tree_pages(model, whole, part(progress, 0.3, 0.9)) if levels < depth else []
    blocks = [
        *head,
        Paragraph(opening.about_drawing(levels, bool(appendix))),
        Figures([drawing]),
        Heading("2  The rules"),
        *_rules(model),
        Heading("3  How good is it?"),
        *_quality(judgement),
        Heading("4  Data and settings"),
        *_data(analysis),
        Heading("5  Decisions and their reasons"),
        *_decisions(model),
    ]
    return dataclasses.replace(start, blocks=blocks, appendix=appendix)


def _target(model: Model) -> str:
    root, target = model.tree.root.summary, model.target
    if model.is_regression:
        return f"{target.title}: mean {amount(root.mean)}, standard deviation {amount(root.spread)}."
    classes = [
        f"{target.shown(value)} ({counted(rows, 'row')}, {percent(rows / (root.rows or 1))})"
        for value, rows in zip(model.classes, root.counts, strict=True)
    ]
    return f"{target.title}: {listed(classes, most=MOST_CLASSES_NAMED)}."


def _data(analysis: Analysis) -> Iterator[Block]:
    model, sample = analysis.model, analysis.data
    doubts = captions.doubts(model)
    rows = [sentence for sentence in captions.rows_counted(model) if sentence not in doubts]
    unused = (
        [column.field.title for column in sample.columns if column.name not in model.tree.columns]
        if sample
        else []
    )
    left_out = [model.fields[name].title if name in model.fields else name for name in model.settings.ignored]
    facts = {
        "Predicts": _target(model),
        "Rows": " ".join([*rows, *(sample.notes if sample else [])]),
        "Reading": " ".join(_reading_notes(analysis)),
        "Preparation": " ".join(captions.preparation(model)),
        "Method": " ".join(captions.method(model)),
        "Growth": _growth(model),
        "Left out": listed(left_out, most=MOST_COLUMNS_NAMED),
        "Not used": listed(unused, most=MOST_COLUMNS_NAMED),
    }
    yield Table((), [fact for fact in facts.items() if fact[1]])
    splits = Counter(node.split.column for node in model.tree if node.split)
    lines = [
        [model.fields[name].title, _kind(model.fields[name]), f"{count:,}"] for name, count in splits.items()
    ]
    for name, line in zip(splits, lines, strict=True):
        if sample:
            line.append(f"{int(sample.table[name].blanks()[sample.rows].sum()):,}")
    if lines:
        yield Paragraph("The columns that the tree uses", "subheading")
        yield Table(("Column", "Holds", "Splits", "Blanks")[: len(lines[0])], lines, frozenset((2, 3)))


def _reading_notes(analysis: Analysis) -> Iterator[str]:
    """Only the gist of a note, as it goes on to quote cells, and none about a column outside the tree."""
    model = analysis.model
    others = [f"“{name}”" for name in model.fields if name not in (*model.tree.columns, model.target.name)]
    for note in analysis.table.notes if analysis.data else ():
        if not any(name in note for name in others) and (gist := GIST.match(note)):
            yield f"{gist[0]}."


def _kind(field: Field) -> str:
    if field.kind == "category":
        return counted(
            len(field.values), *(f"{'ordered ' * field.ordered}categor{end}" for end in ("y", "ies"))
        )
    return "numbers" if field.kind == "number" else "times of day" if field.clock == "time" else "dates"


def _growth(model: Model) -> str:
    ways = Counter(node.decision.how for node in decisions.decided(model) if node.decision)
    words = {
        "accepted": "accepted as suggested",
        "overridden": "chosen by hand",
        "copied": "copied",
        "automatic": "grown automatically",
    }
    parts = [f"{counted(count, 'split was', 'splits were')} {words[how]}" for how, count in ways.items()]
    return f"{listed(parts)}." if parts else ""


def _rule_in_lines(model: Model, leaf: Node) -> str:
    tests = "\nand ".join(conditions_text(model.fields, model.tree.conditions(leaf.id), MANY)) or "All rows"
    return f"{leaf.name}:\n{tests}" if leaf.name else tests


def _rules(model: Model) -> Iterator[Block]:
    yield Paragraph(
        "Each leaf is a rule, and every row meets exactly one. A blank or a value that a split never saw "
        "follows that split's largest branch."
    )
    sheet = leaves_sheet(model)
    figures = frozenset(at for at, column in enumerate(leaf_columns(model)) if not column.is_text)
    rows = [
        (*row[:RULE], _rule_in_lines(model, leaf), *row[RULE + 1 :])
        for leaf, row in zip(model.tree.leaves, sheet.rows, strict=True)
    ]
    yield Table(sheet.headings, rows, figures)
    splits = (node.split for node in model.tree if isinstance(node.split, GroupSplit))
    if any(len(group) > MANY + 1 for split in splits for group in split.groups):
        yield Paragraph("Long lists of values are cut short. “Rules in plain words” has them all.", "muted")
    if any(row[-1].startswith(WEAK) for row in rows):
        yield Paragraph("⚠ marks a leaf that doesn't hold up on the test rows.", "muted")


def _same_figures(judgement: Judgement, rival: Rival) -> bool:
    sheet = sheets.figures(judgement.model, [("", judgement.leading), ("", rival.measures)], 3)
    return all(own == other for _, own, other in sheet.rows)


def _quality(judgement: Judgement) -> Iterator[Block]:
    is_matched = judgement.rival is not None and _same_figures(judgement, judgement.rival)
    judgement = dataclasses.replace(judgement, rival=None) if is_matched else judgement
    sheet, model = judgement.figures(), judgement.model
    about = (
        f" The class of interest is “{model.target.shown(judgement.positive)}”." if judgement.positive else ""
    )
    yield Paragraph(judgement.verdict + about)
    yield Table(sheet.headings, sheet.rows, frozenset(range(1, len(sheet.headings))))
    if is_matched:
        yield Paragraph("An automatic tree with as many leaves gives the same figures.", "muted")
    pictures = charts(judgement, *CHART_SIZE)
    yield from (Figures(pictures[start : start + 2], True) for start in range(0, len(pictures), 2))
    yield Paragraph("What the measures mean", "subheading")
    yield Table((), [(row[0], meaning) for row, meaning in zip(sheet.rows, sheet.meanings, strict=True)])


def _filled_columns(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    filled = [at for at in range(len(headings)) if any(row[at] for row in rows)]
    return Table([headings[at] for at in filled], [[row[at] for at in filled] for row in rows])


def _record(model: Model, node: Node) -> list[str]:
    """A suggestion that was followed would only repeat the split."""
    record = dict(zip(decisions.HEADINGS, decisions.record(model, node, MANY), strict=True))
    if node.decision and node.decision.how in ("accepted", "automatic"):
        record["Suggestion"] = ""
    return list(record.values())


def _decisions(model: Model) -> Iterator[Block]:
    decided = decisions.decided(model)
    routine = [
        node.id
        for node in decided
        if node.decision and node.decision.how == "automatic" and not node.decision.reason
    ]
    unlisted = set(sorted(routine, key=model.tree.depths.__getitem__)[MOST_AUTOMATIC:])
    if records := [_record(model, node) for node in decided if node.id not in unlisted]:
        yield Paragraph("How each split was chosen, with its score at the time. A lower score is better.")
        yield _filled_columns(tuple(decisions.HEADINGS), records)
    else:
        yield Paragraph("No split has been made." if len(model.tree) == 1 else "No decisions are recorded.")
    if unlisted:
        yield Paragraph(f"Not listed: {counted(len(unlisted), 'deeper split')} that Auto-grow made.", "muted")
    remarks = [
        (str(node.id), node.name, "; ".join(filter(None, [*marks(model, node), node.note])))
        for node in model.tree
        if node.note or (node.split is None and (node.kept or node.label is not None))
    ]
    if remarks:
        yield Paragraph("Notes on nodes", "subheading")
        yield _filled_columns(("Node", "Name", "Note"), remarks)
