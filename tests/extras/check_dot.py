"""Needs Graphviz."""

import subprocess
from shutil import which
from xml.etree import ElementTree

import pytest

from engine.export import dot
from tests import awkward

pytestmark = pytest.mark.skipif(not which("dot"), reason="needs Graphviz")


def test_graphviz_draws_every_node_and_the_labels_as_typed(tmp_path):
    words = ""
    for seed in range(6):
        model = awkward.trial(tmp_path, seed, splits=40, rows=5).model
        drawn = subprocess.run(["dot", "-Tsvg"], input=dot.encode(model), capture_output=True, check=True)
        picture = ElementTree.fromstring(drawn.stdout)
        assert len(picture.findall(".//*[@class='node']")) == len(model.tree)
        words += " ".join(text.text for text in picture.findall(".//{*}text"))
    for label in ("<b>R&D</b>", "back\\slash", "end\\", '"<&>"', "東京都"):
        assert label in words
