from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import openpyxl
import pytest

from engine import cli, edits
from engine.analysis import Analysis, start
from engine.data.recipe import Choices, Recipe, RowFilter
from engine.errors import Cancelled
from engine.explaining.captions import preparation
from engine.export import dot, pmml, rules, workbook
from engine.export.formats import FORMATS, REPORTS, RULES
from engine.saving.files import save_tree
from engine.splits.settings import Settings
from engine.splits.split import GroupSplit, RangeSplit
from engine.wording import listed
from tests import awkward
from tests.tables import penguins, split, table_of


@pytest.fixture(scope="module")
def deep(tmp_path_factory):
    return awkward.trial(tmp_path_factory.mktemp("deep"), 0, splits=1100, rows=5, is_chain=True).model


def by_region():
    table = table_of(
        region=["North"] * 6 + ["South"] * 2, age=[1, 2, 3, 4, 5, 6, 1, 2], y=list("aabbbb") + ["c"] * 2
    )
    regions = GroupSplit(column="region", groups=(("North",), ("South",)))
    return split(split(start(table, Settings(target="y")), 1, regions), 2)


def test_rules_say_where_blanks_and_new_values_go():
    text = rules.encode(by_region().model).decode()
    assert (
        "Leaf 5\n"
        "  IF   region is North [or a new value or missing]\n"
        "  AND  age > 2 [or missing]\n"
        "  THEN y is b\n"
        "       (100% of 4 rows)\n"
    ) in text
    assert "  IF   region is South\n  THEN y is c" in text


def test_conditions_on_one_column_merge_and_a_label_set_by_hand_wins():
    analysis = split(by_region(), 5, RangeSplit(column="age", cuts=(4,)))
    text = rules.encode(edits.annotate(analysis, 6, label="a", name="Middling").analysis.model).decode()
    assert "Leaf 6: Middling" in text
    assert "age > 2 and ≤ 4 [or missing]\n  THEN y is a\n       (0% of 2 rows, label set by hand)" in text


def test_rules_list_spellings_and_missing_codes(tmp_path):
    text = rules.encode(awkward.trial(tmp_path, 0, splits=80, rows=5).model).decode()
    assert "“France” is also written “Lyon” or “Paris”" in text
    assert "“999” means missing" in text


def test_the_graph_has_an_edge_for_each_branch():
    graph = dot.encode(by_region().model).decode()
    assert graph.count(" -> ") == 4
    assert '1 -> 3 [label="region is South"]' in graph


def test_pmml_of_a_deep_tree_stays_shallow_and_has_every_leaf(deep):
    level, depth = [ElementTree.fromstring(document := pmml.encode(deep))], 0
    while level := [child for element in level for child in element]:
        depth += 1
    assert depth < 100
    ids = {int(node.get("id")) for node in ElementTree.fromstring(document).findall(".//{*}Node")}
    assert ids >= {leaf.id for leaf in deep.tree.leaves}


def cells(model):
    book = openpyxl.load_workbook(BytesIO(workbook.encode(model)))
    return [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.value is not None]


def test_a_predicted_amount_is_shown_rounded_and_kept_whole():
    model = split(penguins("body_mass_g"), 1).model
    cell = openpyxl.load_workbook(BytesIO(workbook.encode(model)))["Leaves"]["C5"]
    assert cell.number_format == "#,##0.0"
    assert cell.value == pytest.approx(model.tree.leaves[0].summary.mean, rel=1e-14)


def test_formulas_stay_short_however_deep_the_tree(deep):
    assert max(len(cell.value) for cell in cells(deep) if cell.data_type == "f") < 1000


def test_users_text_never_becomes_a_formula_or_part_of_one(tmp_path):
    found = cells(awkward.trial(tmp_path, 0, splits=60, rows=5).model)
    assert {"=1+1", "=A1", "<r>x</r>"} <= {cell.value for cell in found if cell.data_type == "s"}
    formulas = " ".join(cell.value for cell in found if cell.data_type == "f")
    assert not any(word in formulas for word in ("=1+1", "=A1", "O'Brien", "o'clock"))


@pytest.mark.parametrize("kind", FORMATS, ids=lambda kind: kind.title)
@pytest.mark.parametrize("splits", [0, 1])
def test_the_command_writes_every_format_from_json(qapp, tmp_path, kind, splits):
    save_tree(split(penguins(), 1) if splits else penguins(), tree := tmp_path / "tree.json")
    path = tmp_path / f"out{kind.suffix.upper()}"
    assert cli.run(["export", str(tree), "-o", str(path), *["--report"] * (kind in REPORTS)]) == 0
    starts = {
        ".png": b"\x89PNG",
        ".pdf": b"%PDF",
        ".pptx": b"PK",
        ".xlsx": b"PK",
        ".sql": b"--",
        ".json": b"{",
    }
    starts |= {".svg": b"<svg", ".html": b"<!DOC", ".txt": b"Rules", ".pmml": b"<?xml", ".dot": b"digraph"}
    assert path.read_bytes().startswith(starts[kind.suffix])


@pytest.mark.parametrize(
    ("words", "advice"), [(["a.doc"], ".pmml"), (["a.png", "--report"], ".pdf or .html")]
)
def test_an_unknown_format_is_refused_with_the_known_ones(capsys, words, advice):
    assert cli.run(["export", "tree.json", "-o", *words]) == 1
    assert advice in capsys.readouterr().err


def test_the_caption_names_missing_codes_and_the_groups_that_a_filter_keeps():
    columns = {"age": Choices(blanks=("-1", "-2")), "unused": Choices(blanks=("77",))}
    recipe = Recipe(blanks=("999",), columns=columns, filters=(RowFilter("ward", "is", ("East",)),))
    assert preparation(replace(by_region().model, recipe=recipe)) == [
        "Only rows where ward is East.",
        "In every column, “999” means missing.",
        "In age, “-1” or “-2” means missing.",
    ]


@pytest.mark.parametrize(("size", "text"), [(3, "a, b and c"), (4, "a, b and 2 more")])
def test_a_long_list_is_cut_short_but_not_by_one_word(size, text):
    assert listed("abcd"[:size], most=2) == listed("abc", most=2, total=size) == text


@pytest.mark.parametrize("suffix", [".svg", ".html", ".txt", ".sql", ".pmml", ".dot", ".json"])
def test_no_export_names_a_value_of_an_unused_column(qapp, tmp_path, suffix):
    rows = [
        f"Secret {n},{('Secret', 'SECRET', 'Secret too')[n % 3]},{n % 10},{n % 10 > 4}" for n in range(60)
    ]
    (table := tmp_path / "ward.csv").write_text("\n".join(["name,ward,x,y", *rows]), "utf-8")
    choices = ["--merge", "ward", "Secret too", "Secrets", "--value-label", "ward", "Secret", "A secret"]
    project, path = str(tmp_path / "tree.ginitree"), tmp_path / f"out{suffix}"
    assert cli.run(["grow", str(table), "--target", "y", "--max-depth", "1", *choices, "-o", project]) == 0
    assert cli.run(["export", project, "-o", str(path)]) == 0
    assert "secret" not in path.read_text("utf-8").lower()


@pytest.mark.parametrize("kind", RULES, ids=lambda kind: kind.name)
def test_each_export_reports_its_progress_and_can_stop_halfway(kind, tmp_path):
    analysis, shares = Analysis(awkward.trial(tmp_path, 0, splits=30, rows=5).model), []
    kind.draft(analysis).encode(shares.append)
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] <= 1

    def cancel(share):
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        kind.draft(analysis).encode(cancel)
