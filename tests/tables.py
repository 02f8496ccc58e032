"""Small tables and analyses for tests."""

from io import BytesIO

import numpy as np

import resources
from engine import edits
from engine.analysis import start
from engine.data.field import Field
from engine.data.read import read_table
from engine.data.store import store_table
from engine.data.table import BLANK, Column, Table
from engine.progress import silent
from engine.splits.ranking import rank
from engine.splits.settings import Settings

HEART = resources.FOLDER / "samples" / "heart_example.csv"
PENGUINS = resources.FOLDER / "samples" / "penguins.csv"


def column_of(name, cells, **details):
    """Text makes a category; None is a blank."""
    if not any(isinstance(cell, str) for cell in cells):
        return Column(Field(**{"name": name, "kind": "number", **details}), np.array(cells, np.float64))
    values = tuple(sorted({str(cell) for cell in cells if cell is not None}))
    codes = [BLANK if cell is None else values.index(cell) for cell in cells]
    return Column(Field(name=name, kind="category", values=values, **details), np.array(codes, np.int32))


def table_of(**columns):
    return Table(tuple(column_of(name, cells) for name, cells in columns.items()), "test.csv")


def penguins(target="species", **settings):
    return start(read_table(PENGUINS), Settings(target=target, **settings))


def split(analysis, node_id, chosen=None):
    """The analysis after accepting the suggestion at a node, or after making the chosen split."""
    suggestion = rank(analysis.sample, analysis.rows(node_id)).suggestion
    tried = edits.trial(analysis, node_id, chosen or suggestion.split)
    return edits.split_node(analysis, node_id, tried, edits.decide(analysis, tried, suggestion)).analysis


def stored(table):
    """What `load_table` takes."""
    info, *writers = store_table(table)
    sinks = BytesIO(), BytesIO()
    for write, sink in zip(writers, sinks, strict=True):
        write(sink, silent)
    return info, *(sink.getvalue() for sink in sinks)
