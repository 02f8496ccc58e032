import re

from PySide6.QtCore import Qt

import resources
from gui.dialogs.manual import Pages


def test_f1_opens_the_manual(user):
    user.press(Qt.Key.Key_F1)
    assert "Choose a question" in user.window.findChild(Pages).toPlainText()


def test_every_link_and_picture_in_the_docs_exists():
    for page in [*resources.DOCS.glob("*.md"), resources.DOCS.parent / "README.md"]:
        for target in re.findall(r"\]\(([\w./]+)\)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_about_gives_the_version_and_the_notices(user):
    user.trigger("about")
    notices = user.find("Third-party notices").toPlainText()
    assert all(words in notices for words in ("Lesser General Public", "Kristen Gorman", "Open Font License"))
