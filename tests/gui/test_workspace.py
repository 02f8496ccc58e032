from PIL import Image
from PySide6.QtCore import Qt

from tests.gui.panel import choose
from tests.gui.test_picture_export import previewed
from tests.tables import HEART


def test_undo_restores_the_tree_and_the_selection(user):
    user.open(HEART, "Heart disease")
    before = user.workspace.analysis
    user.press(Qt.Key.Key_Return)
    assert user.workspace.model.tree.root.split.column == "High BP"
    assert user.workspace.node.summary.rows == 10
    user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (user.workspace.analysis, user.workspace.selected) == (before, 1)


def test_from_the_welcome_screen_to_a_saved_picture_by_clicks(user, tmp_path):
    clicks = []

    def click(text):
        clicks.append(text)
        user.click(text)

    def root_column():
        return user.workspace.model.tree.root.split.column

    user.will_choose(HEART)
    click("Open a spreadsheet")
    click("Start building")
    click("Accept")
    assert root_column() == "High BP"

    # An override and its undoing are a detour, so their clicks aren't counted.
    canvas = user.bench.canvas
    user.qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=canvas.node_rect(1).center().toPoint())
    user.settle()
    choose(user, "High cholesterol")
    user.click("Accept")
    assert (root_column(), user.workspace.model.tree.root.decision.how) == ("High cholesterol", "overridden")
    user.click("Undo")
    assert root_column() == "High BP"

    user.will_choose(picture := tmp_path / "tree.png")
    click("Export")
    assert "High BP?" in previewed(user)[0]
    click("Save")
    with Image.open(picture) as image:
        assert image.format == "PNG" and len(image.getcolors(1 << 24)) > 100
    assert len(clicks) <= 5
