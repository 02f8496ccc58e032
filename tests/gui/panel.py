"""Reads and drives the side panel."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel


def rows_of(user, name="Candidate splits"):
    model = user.find(name).model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]


def middle_of(user, name, text):
    """Where the row that starts with this text lies in a list."""
    view = user.find(name)
    index = view.model().index([cells[0] for cells in rows_of(user, name)].index(text), 0)
    view.scrollTo(index)
    return view.visualRect(index).center()


def choose(user, text, name="Candidate splits", modifier=Qt.KeyboardModifier.NoModifier):
    user.qtbot.mouseClick(
        user.find(name).viewport(), Qt.MouseButton.LeftButton, modifier, middle_of(user, name, text)
    )
    user.settle()
    user.qtbot.waitUntil(lambda: user.bench.side.draft.profile is not None)


def said(user, name):
    return " ".join(user.find(name).accessibleDescription().split())


def words(user):
    shown = (each.text() for each in user.bench.side.findChildren(QLabel) if each.isVisible())
    return "\n".join(shown).replace("\u00a0", " ")


def advised(user):
    adviser, jobs = user.bench.side.adviser, user.window.jobs
    user.qtbot.waitUntil(lambda: adviser.are_wins_final and not jobs.is_busy(), timeout=60_000)
