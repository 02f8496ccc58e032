"""What a refresh changed, in words and in tables whose first row holds the headings."""

from engine import wording
from engine.data.remarks import quoted
from engine.refresh import Refreshed
from engine.splits.split import Split
from engine.tree.model import Model
from engine.tree.tree import Node
from engine.wording import counted

Cells = list[tuple[str, ...]]

MOST_COLUMNS = 8


def headline(refreshed: Refreshed) -> str:
    before, after = refreshed.before, refreshed.after
    if before.data:
        old, new, noun = len(before.table), len(after.table), "row"
    else:
        old, new = before.tree.root.summary.rows, after.tree.root.summary.rows
        noun = "building row" if after.settings.holdout else "usable row"
    change = f"{abs(new - old):,} {'more' if new > old else 'fewer'} than" if new != old else "as many as"
    return f"“{after.table.name}” has {counted(new, noun)}, {change} before."


def findings(refreshed: Refreshed) -> list[str]:
    model, new_values, found = refreshed.after.model, refreshed.new_values, []
    if refreshed.vanished:
        found.append(f"Columns that have gone: {quoted(refreshed.vanished, MOST_COLUMNS)}.")
    if refreshed.dropped:
        found.append(refreshed.dropped)
    if refreshed.added:
        found.append(f"New columns: {quoted(refreshed.added, MOST_COLUMNS)}.")
    for name in sorted(new_values, key=lambda name: name not in model.tree.columns)[:MOST_COLUMNS]:
        fate = " At each split they join the largest branch." if name in model.tree.columns else ""
        found.append(f"New values in {model.fields[name].title}: {quoted(new_values[name], 5)}.{fate}")
    if len(new_values) > MOST_COLUMNS:
        found.append(f"There are new values in {counted(len(new_values) - MOST_COLUMNS, 'more column')}.")
    if empty := sum(not leaf.summary.rows for leaf in model.tree.leaves):
        found.append(f"No rows reach {counted(empty, 'leaf', 'leaves')}.")
    old = refreshed.before.model
    if old.settings.holdout and not model.settings.holdout:
        found.append("The file of test rows is no part of a tree's JSON. Choose it again to test the tree.")
    if turned := sum(old.prediction(old.tree[leaf.id]) != model.prediction(leaf) for leaf in _classed(model)):
        found.append(f"The prediction changed in {counted(turned, 'leaf', 'leaves')}.")
    if refreshed.beaten:
        found.append(f"{counted(len(refreshed.beaten), 'split is', 'splits are')} no longer the best.")
    return found or ["Every split still applies, and each that was the best still is."]


def reading_notes(refreshed: Refreshed) -> list[str]:
    return [*refreshed.after.table.notes, *refreshed.after.sample.notes]


def _classed(model: Model) -> tuple[Node, ...]:
    return () if model.is_regression else model.tree.leaves


def _moved(old: str, new: str) -> str:
    return new if old == new else f"{old} → {new}"


def _rate(model: Model, node: Node, of_class: str) -> str:
    if not node.summary.rows:
        return "none"
    if model.is_regression:
        return wording.amount(node.summary.mean)
    return wording.percent(dict(zip(model.classes, node.summary.probabilities, strict=True)).get(of_class, 0))


def leaves(refreshed: Refreshed) -> Cells:
    """A leaf's rate is that of the class of interest, or else of the class that it used to predict."""
    before, after = refreshed.before.model, refreshed.after.model
    rate = "Average" if after.is_regression else "Rate"
    cells: Cells = [("Leaf", "Rows", rate, *(["Prediction"] * (not after.is_regression)), "Rule")]
    for leaf in after.tree.leaves:
        old = before.tree[leaf.id]
        of_class = before.positive or str(before.prediction(old))
        figures = [_moved(_rate(before, old, of_class), _rate(after, leaf, of_class))]
        if not after.is_regression:
            figures[0] += f" {after.target.shown(of_class)}"
            figures.append(_moved(wording.prediction_text(before, old), wording.prediction_text(after, leaf)))
        rows = _moved(f"{old.summary.rows:,}", f"{leaf.summary.rows:,}")
        cells.append((str(leaf.id), rows, *figures, wording.rule(after, leaf.id, wording.MANY)))
    return cells


def _question(model: Model, split: Split | None) -> str:
    if split is None:
        return ""
    field = model.fields[split.column]
    return f"{field.title}: {wording.split_label(field, split, wording.FEW)}"


def beaten_splits(refreshed: Refreshed) -> Cells:
    model, measure = refreshed.after.model, refreshed.after.sample.measure
    cells: Cells = [("Node", wording.SCORE_NAMES[measure], "Its split", "The best split now")]
    for node_id, score, best in refreshed.beaten:
        scores = " against ".join(wording.distinct_scores(measure, [score, best.score]))
        questions = (_question(model, split) for split in (model.tree[node_id].split, best.split))
        cells.append((str(node_id), scores, *questions))
    return cells
