import re
from html import unescape
from itertools import pairwise

import pytest
from msgspec.structs import replace

from engine import edits
from engine.analysis import Analysis, start
from engine.automatic import auto_grow
from engine.data.read import read_table
from engine.data.recipe import Recipe, RowFilter
from engine.data.table import Column, Table
from engine.drawing.options import PictureOptions
from engine.drawing.painter import text_width
from engine.drawing.picture import texts
from engine.export import rules
from engine.export.pictures import smallest_points
from engine.judging.checking import uncover
from engine.report import html, pdf
from engine.report.content import report
from engine.splits.settings import HoldShare, Limits, Settings
from engine.splits.split import GroupSplit, RangeSplit
from tests import awkward
from tests.tables import penguins, split, table_of

pytestmark = pytest.mark.usefixtures("qapp")


def page(analysis):
    return html.encode(report(analysis)).decode()


def printed(analysis):
    return " ".join(text.text for sheet in pdf.pages(report(analysis)) for text, _ in texts(sheet.shapes))


def held():
    return split(split(penguins(holdout=HoldShare()), 1), 2)


@pytest.mark.parametrize("read", [printed, lambda analysis: unescape(page(analysis))])
def test_both_formats_hold_every_part(read):
    analysis = split(penguins(), 1)
    decision = replace(analysis.tree.root.decision, reason="Easy to <measure>")
    words = read(edits.annotate(analysis, 1, decision=decision, note="R&D agreed").analysis)
    parts = ("Data and settings", "The tree", "flipper_length_mm ≤ 206", "Sensitivity", "ROC", "Accepted")
    assert [
        each for each in (*parts, "Easy to <measure>", "R&D agreed", "penguins.csv") if each not in words
    ] == []


def test_covered_rows_change_nothing_in_the_report():
    analysis = held()
    sample, columns = analysis.sample, []
    for column in sample.table.columns:
        data = column.data.copy()
        if column.name != "species":
            data[sample.test_rows] = data[sample.rows[0]]
        columns.append(Column(column.field, data))
    other = start(Table(tuple(columns), sample.table.name, notes=sample.table.notes), analysis.settings)
    assert page(split(split(other, 1), 2)) == page(analysis)
    assert "still covered" in page(analysis)


def test_it_says_if_the_tree_changed_after_the_check():
    checked = uncover(held()).analysis
    assert "accuracy on test rows" in page(checked)
    assert "changed after" not in page(checked)
    assert '<p class="warning">The tree was changed after' in page(split(checked, 3))


def test_without_its_table_it_leaves_out_what_needs_rows():
    analysis = split(penguins("body_mass_g"), 1)
    whole, bare = page(analysis), page(Analysis(analysis.model))
    assert all(part in whole and part not in bare for part in ("Blanks", "An automatic tree"))
    assert "RMSE" in bare


def test_it_holds_no_rows_of_data():
    table = table_of(name=[f"Person {n}" for n in range(20)], x=[*range(20)], y=["no"] * 10 + ["yes"] * 10)
    table = Table(table.columns, table.name, notes=("In “name”, read “person 3” as “Person 3”.",))
    assert "Person" not in page(split(start(table, Settings(target="y", admitted=("x",))), 1))


def test_it_quotes_no_cells_from_the_notes_on_reading(tmp_path):
    rows = [
        f"Zoë Müller {n};{'private remark' if n == 7 else n};{'no' if n < 30 else 'yes'}" for n in range(60)
    ]
    (path := tmp_path / "ward.csv").write_text("\n".join(["Dr Müller;;", "name;x;y", *rows]), "cp1252")
    table = read_table(path, Recipe(filters=(RowFilter("name", "is not", ("Zoë Müller 3",)),)))
    assert sum("Müller" in note or "private" in note for note in table.notes) == 4
    analysis = split(start(table, Settings(target="y", admitted=("x",))), 1)
    words = page(analysis) + rules.encode(analysis.model).decode()
    assert "Kept the 59 rows of 60." in words
    assert not re.search("Zoë|Müller|private", words)


def test_an_automatic_tree_is_shown_beside_one_that_differs():
    by_hand = split(penguins(), 1, RangeSplit(column="body_mass_g", cuts=(4000,)))
    assert all(part in page(by_hand) for part in ("Automatic (2 leaves)", "Suggestion"))
    assert not any(part in page(split(penguins(), 1)) for part in ("Automatic (2 leaves)", "Suggestion"))


def test_the_page_loads_nothing_and_users_text_is_no_markup(tmp_path):
    words = page(Analysis(awkward.trial(tmp_path, 0, splits=30, rows=5).model))
    assert "&lt;b&gt;R&amp;D" in words
    assert not re.search(r"<r>|<b>R|<script|<link|src=|url\(|href=\"[^#]", words)


@pytest.mark.parametrize("seed", [0, 1])
def test_no_text_overlaps_or_leaves_the_page_and_a_large_tree_gets_an_appendix(tmp_path, seed):
    content = report(Analysis(awkward.trial(tmp_path, seed, splits=30, rows=5).model))
    assert content.appendix
    for sheet in pdf.pages(content)[: -len(content.appendix)]:
        spans = []
        for text, frame in texts(sheet.shapes):
            width = 0 if text.upward else text_width(text.text, text.size, text.bold)
            x, y = frame.point(text.x + text.start(width), text.y)
            assert 60 < x <= x + width * frame.scale < sheet.width - 60, text
            assert 50 < y < sheet.height - 30, text
            spans.append((round(y), x, x + width * frame.scale))
        assert all(a[0] != b[0] or a[2] <= b[1] + 0.5 for a, b in pairwise(sorted(spans)))


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("depth", [1, 3, 6])
def test_the_tree_fills_the_first_page_beneath_the_verdict(paper, depth):
    limits = Limits(max_depth=depth, min_leaf_share=0, prune=False)
    analysis = uncover(auto_grow(penguins("sex", holdout=HoldShare()), 1, limits).analysis).analysis
    first = pdf.pages(report(analysis, PictureOptions(page=paper)))[0]
    shown = [(text.text, frame.point(text.x, text.y)[1]) for text, frame in texts(first.shapes)]
    assert {"#1", "#2", "#3"} <= {words for words, _ in shown}
    assert max(y for _, y in shown if y < first.height - pdf.BOTTOM) > 0.75 * first.height
    assert smallest_points([first]) >= 7


def test_it_opens_with_the_leaves_that_stand_out_and_passes_over_a_lucky_one():
    table = table_of(x=[*range(81)], y=["yes"] + ["no"] * 40 + ["no", "yes", "yes", "yes"] * 10)
    analysis = split(start(table, Settings(target="y")), 1, RangeSplit(column="x", cuts=(0, 40)))
    opening = page(analysis).split("<h2")[0]
    assert "High “yes” rate</th><td>Leaf 4: 75.0% in 40 rows.<br>x &gt; 40<" in opening
    assert "Leaf 3: 0% in 40 rows." in opening
    assert "High" not in page(start(table, Settings(target="y"))).split("<h2")[0]


def test_a_long_list_of_values_is_cut_short_and_says_so():
    values = tuple(f"town {number:03}" for number in range(200))
    analysis = start(
        table_of(town=values, y=["a"] * 100 + ["b"] * 100), Settings(target="y", admitted=("town",))
    )
    words = page(split(analysis, 1, GroupSplit(column="town", groups=(values[:100], values[100:]))))
    about_rules = words.split("The rules</h2>")[1].split("<h2")[0]
    assert "town 039 or 60 more" in about_rules and "cut short" in about_rules
