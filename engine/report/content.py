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
from engine.drawing.options import DEFAULTS, PAGES, SMALLEST_POINTS, PageName, PictureOptions
from engine.drawing.page import default_title, tree_picture
from engine.drawing.pagination import MOST_LEAVES, tree_pages
from engine.drawing.picture import Picture
from engine.explaining import captions, decisions
from engine.export.pictures import smallest_points
from engine.judging import sheets
from engine.judging.charts import charts
from engine.judging.judgement import Judgement, Rival, judge
from engine.judging.leaves import leaf_columns, leaves_sheet
from engine.judging.measures import ClassMeasures
from engine.progress import Progress, part, silent
from engine.report.blocks import Block, Figures, Heading, Paragraph, Report, Table, Tiles
from engine.tree.model import Model
from engine.tree.tree import Node
from engine.wording import amount, conditions_text, counted, listed, percent

CHART_SIZE = (372, 290)  # two are scaled to fill a line
MOST_CLASSES_NAMED = 12
MOST_COLUMNS_NAMED = 30
MOST_AUTOMATIC = 15  # splits listed among the decisions; more would bury the user's own
GIST = re.compile(r"(“[^”]*”|(?![.:]( |$)| where ).)+")  # up to a full stop, a colon or a row filter


def report(analysis: Analysis, options: PictureOptions = DEFAULTS, progress: Progress = silent) -> Report:
    """The options give the title, the paper and the look of the tree, which is always shown whole."""
    model = analysis.model
    paper: PageName = "letter" if options.page == "letter" else "a4"
    judgement = judge(analysis, part(progress, 0, 0.5))
    look = replace(options, branch=None, depth=None, one_page=False, transparent=False)
    drawing, levels = _top_of_tree(model, replace(look, title="", page="wide-column"))
    is_whole = levels == max(model.tree.depths.values())
    appendix = (
        []
        if is_whole
        else tree_pages(
            model, replace(look, title="Appendix: the whole tree", page=paper), part(progress, 0.5, 1)
        )
    )
    blocks = [
        *_summary(judgement),
        Heading("1  Data and settings"),
        *_data(analysis),
        Heading("2  The tree"),
        Paragraph(_about_drawing(levels, len(appendix))),
        Figures([drawing]),
        Heading("3  The rules"),
        *_rules(model),
        Heading("4  How good is it?"),
        *_quality(judgement),
        Heading("5  Decisions and their reasons"),
        *_decisions(model),
    ]
    today = date.today()
    subtitle = "  ·  ".join(filter(None, [model.source, f"{today.day} {today:%B %Y}"]))
    return Report(options.title or default_title(model), subtitle, blocks, appendix, PAGES[paper])


def _summary(judgement: Judgement) -> Iterator[Block]:
    model, found = judgement.model, judgement.leading
    basis = "test rows" if judgement.test else "building rows"
    leaves = len(model.tree.leaves)
    figures = [
        (f"{model.tree.root.summary.rows:,}", model.counted_on.removeprefix("all ")),
        (f"{leaves:,}", "leaf" if leaves == 1 else "leaves"),
    ]
    if isinstance(found, ClassMeasures):
        figures += [(percent(found.accuracy.value), f"accuracy on {basis}")] if found.accuracy else []
        figures += [(f"{found.curves.auc:.3f}", f"AUC on {basis}")] if found.curves else []
    else:
        figures.append((amount(found.rmse), f"RMSE on {basis}"))
        figures += [] if found.r2 is None else [(f"{found.r2:.3f}", f"R² on {basis}")]
    yield Paragraph(judgement.verdict, "lead")
    doubts = captions.doubts(model)
    yield from (Paragraph(doubt, "warning") for doubt in doubts)
    if remarks := [remark for remark in judgement.remarks if remark not in doubts]:
        yield Paragraph(" ".join(remarks), "muted")
    yield Tiles(figures)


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


def _top_of_tree(model: Model, options: PictureOptions) -> tuple[Picture, int]:
    """As many levels as stay readable within the text, and how many those are."""
    drawing, levels = tree_picture(model, replace(options, depth=0)), 0
    for depth in range(1, max(model.tree.depths.values()) + 1):
        shown = replace(options, depth=depth)
        is_small = sum(level <= depth for level in model.tree.depths.values()) <= 2 * MOST_LEAVES
        if not is_small or smallest_points([deeper := tree_picture(model, shown)]) < SMALLEST_POINTS:
            break
        drawing, levels = deeper, depth
    return drawing, levels


def _about_drawing(levels: int, appendix_pages: int) -> str:
    reading = (
        "Start at node #1 and follow the branch that fits a row. The leaf where it ends gives its prediction."
    )
    if not appendix_pages:
        return reading
    shown = f"These are the first {levels} levels" if levels > 1 else "This is the top of the tree"
    numbers = ", whose pages have their own numbers" if appendix_pages > 1 else ""
    return f"{reading} {shown}. The whole tree is in the appendix{numbers}."


def _rule_in_lines(model: Model, leaf: Node) -> str:
    tests = "\nand ".join(conditions_text(model.fields, model.tree.conditions(leaf.id))) or "All rows"
    return f"{leaf.name}:\n{tests}" if leaf.name else tests


def _rules(model: Model) -> Iterator[Block]:
    yield Paragraph(
        "Each leaf is a rule, and every row meets exactly one. A blank or a value that a split never saw "
        "follows that split's largest branch."
    )
    sheet = leaves_sheet(model)
    figures = frozenset(at for at, column in enumerate(leaf_columns(model)) if at and not column.is_text)
    rows = [
        (row[0], _rule_in_lines(model, leaf), *row[2:])
        for leaf, row in zip(model.tree.leaves, sheet.rows, strict=True)
    ]
    yield Table(sheet.headings, rows, figures)
    if any("⚠" in row[-1] for row in sheet.rows):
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
    record = dict(zip(decisions.HEADINGS, decisions.record(model, node), strict=True))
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
