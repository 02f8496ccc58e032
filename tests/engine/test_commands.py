import json
from random import Random

import pytest

from engine.cli import run
from engine.export import tree_json
from tests.tables import HEART, PENGUINS


@pytest.fixture
def ranked(capsys):
    def ranked(path, target, *options):
        assert run(["rank", str(path), "--target", target, "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    return ranked


def test_the_heart_example_ranks_as_on_paper(ranked):
    report = ranked(HEART, "heart disease")
    assert [each["weighted_impurity"] for each in report["candidates"]] == pytest.approx(
        [8 / 35, 3 / 7, 106 / 231]
    )
    assert report["candidates"][0]["branches"] == [{"label": "0", "rows": 4}, {"label": "1", "rows": 10}]


def test_chaid_adds_its_test(ranked):
    best = ranked(HEART, "Heart disease", "--criterion", "chaid")["candidates"][0]
    assert (best["chi_square"], best["p_value"]) == pytest.approx((112 / 15, 0.006285), rel=1e-4)


def test_look_ahead_names_two_numbers_that_matter_only_together(ranked, tmp_path):
    random = Random(0)
    rows = [[round(random.gauss(0, 1), 3) for _ in range(5)] for _ in range(1500)]
    lines = (",".join(map(str, [*row, "AB"[(row[1] > 0) == (row[3] > 0)]])) for row in rows)
    (tmp_path / "t.csv").write_text("\n".join(["a,b,c,d,e,y", *lines]))
    assert sorted(ranked(tmp_path / "t.csv", "y", "--look-ahead")["hidden_pair"]["columns"]) == ["b", "d"]


@pytest.mark.parametrize(
    "text", ["y\nA\nB\n", "x,y\n3,A\n7,B\n", "x,y\n3,0.5\n7,1.5\n8,2.5\n", "x,y\nk,A\nk,B\n,A\n"]
)
@pytest.mark.parametrize("options", [[], ["--max-depth", "3", "--prune"], ["--min-leaf", "9"]])
def test_tiny_tables_grow(text, options, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    assert (
        run(["grow", str(tmp_path / "t.csv"), "--target", "y", *options, "-o", str(tmp_path / "t.json")]) == 0
    )
    assert tree_json.read(tmp_path / "t.json").tree.root.summary.rows == text.count("\n") - 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--min-leaf 0", "--min-leaf is"),
        ("--holdout 2", "--holdout is"),
        ("--cost Adelie Gentoo -1", "--cost is"),
        ("--prior Adelie lots", "--prior is"),
        ("--cost Adelie Emperor 2", "no class"),
        ("--ignore wings", "no column"),
        ("--target body_mass_g --criterion chaid", "variance"),
    ],
)
def test_bad_options_get_one_message(options, words, capsys):
    assert run(["rank", str(PENGUINS), "--target", "species", *options.split()]) == 1
    assert words in capsys.readouterr().err
