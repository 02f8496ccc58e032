"""Needs Java, and the packages pypmml and jpmml-evaluator, which also holds the schema."""

from importlib.util import find_spec
from pathlib import Path
from shutil import which
from zipfile import ZipFile

import pytest

from engine.export import pmml
from tests import awkward

pytestmark = pytest.mark.skipif(not which("java"), reason="needs Java")


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    return list(awkward.assorted(tmp_path_factory.mktemp("trees"), seeds=18, rows=100))


def test_pypmml_equals_the_app(trials):
    pypmml = pytest.importorskip("pypmml")
    for trial in trials:
        scorer = pypmml.Model.fromString(pmml.encode(trial.model).decode())
        for row, (leaf, prediction) in zip(trial.rows, trial.expected, strict=True):
            found = scorer.predict({name: awkward.as_text(cell) for name, cell in row.items()})
            assert (found["tree_leaf"], found["prediction"]) == (str(leaf), prediction), row
            shares = [found[f"probability({value})"] for value in trial.model.classes]
            assert shares == pytest.approx(trial.model.tree[leaf].summary.probabilities)


def test_jpmml_equals_the_app(trials, request):
    jpmml = pytest.importorskip("jpmml_evaluator")
    backend = jpmml.make_backend("py4j")
    request.addfinalizer(backend.destroyGateway)
    for trial in trials[-6:]:
        scorer = jpmml.make_evaluator(pmml.encode(trial.model), backend=backend)
        for row, (leaf, prediction) in zip(trial.rows, trial.expected, strict=True):
            found = scorer.evaluate({name: awkward.as_text(row[name]) for name in trial.model.tree.columns})
            assert (found["tree_leaf"], found["prediction"]) == (str(leaf), prediction), row


def test_the_document_is_valid(trials):
    etree = pytest.importorskip("lxml.etree")
    if (package := find_spec("jpmml_evaluator")) is None:
        pytest.skip("needs jpmml-evaluator")
    with ZipFile(next(Path(package.origin).parent.rglob("pmml-model-[0-9]*.jar"))) as jar:
        schema = etree.XMLSchema(etree.fromstring(jar.read("pmml.xsd")))
    for trial in trials:
        schema.assertValid(etree.fromstring(pmml.encode(trial.model)))
