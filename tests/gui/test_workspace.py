from PySide6.QtCore import Qt

from tests.tables import HEART


def test_undo_restores_the_tree_and_the_selection(user):
    user.open(HEART, "Heart disease")
    before = user.workspace.analysis
    user.press(Qt.Key.Key_Return)
    assert user.workspace.model.tree.root.split.column == "High BP"
    assert user.workspace.node.summary.rows == 10
    user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (user.workspace.analysis, user.workspace.selected) == (before, 1)
