"""The name by which the two entry points know `child.read_if_asked`."""

from engine.data.formats.child import read_if_asked

read_sheet_if_asked = read_if_asked
