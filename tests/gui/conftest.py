import gc

import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QWidget

from gui.kit import prompts, theme
from gui.window import Window


class User:
    """Drives the window as a person would."""

    def __init__(self, qtbot, window, monkeypatch):
        self.qtbot, self.window, self.monkeypatch = qtbot, window, monkeypatch
        self.bench = window.bench
        self.workspace = self.bench.workspace

    def settle(self):
        """Wait for all work but the advice, which a person doesn't wait for either."""
        self.qtbot.wait(1)
        jobs = self.window.jobs
        self.qtbot.waitUntil(lambda: jobs.lanes <= {"stability", "look-ahead"}, timeout=60_000)
        self.qtbot.wait(1)  # a widget that joins a visible layout is shown at the next turn
        self.qtbot.waitUntil(lambda: all(each.updatesEnabled() for each in self.window.findChildren(QDialog)))

    def open(self, path, target=None):
        self.bench.document.open(path, target)
        self.settle()

    def show(self, analysis):
        self.workspace.open(analysis)
        self.settle()

    def trigger(self, name):
        assert self.bench.action(name).isEnabled(), f"{name} is disabled"
        self.bench.action(name).trigger()
        self.settle()

    def dialog(self):
        """The topmost open dialog, or None."""
        return next((each for each in reversed(self.window.findChildren(QDialog)) if each.isVisible()), None)

    def find(self, name, within=None):
        """The visible widget with this accessible name."""
        widgets = (within or self.dialog() or self.window).findChildren(QWidget)
        return next(each for each in widgets if each.accessibleName() == name and each.isVisible())

    def click(self, text, within=None):
        """Click the visible button whose text starts like this."""
        buttons = (within or self.dialog() or self.window).findChildren(QAbstractButton)
        button = next(
            each for each in buttons if each.isVisible() and each.text().replace("&", "").startswith(text)
        )
        assert button.isEnabled(), f"{text} is disabled"
        self.qtbot.mouseClick(
            button, Qt.MouseButton.LeftButton, pos=button.rect().adjusted(8, 8, 0, 0).topLeft()
        )
        self.settle()

    def type(self, name, text):
        """Replace what a field holds."""
        field = self.find(name)
        field.setFocus()
        self.qtbot.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        self.qtbot.keyClick(field, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(field, text)
        self.settle()

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        self.settle()

    def will_choose(self, path):
        """Answer the next file dialogs with this path."""
        for name in ("getOpenFileName", "getSaveFileName"):
            self.monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))

    def will_answer(self, start):
        """Answer the next questions with the button that starts like this, or None to cancel."""
        asked = []

        def ask(parent, text, answers):
            asked.append(text)
            return start and next(answer for answer in answers if answer.startswith(start))

        self.monkeypatch.setattr(prompts, "ask", ask)
        return asked


@pytest.fixture(scope="session")
def themed(qapp):
    qapp.setOrganizationName("GiniTree tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    theme.install()


@pytest.fixture
def user(themed, qtbot, tmp_path, monkeypatch):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setenv("GINITREE_RECOVERY", str(tmp_path / "recovery"))
    gc.disable()
    window = Window()
    window.showNormal()
    window.resize(1366, 768)
    with qtbot.waitActive(window):
        window.activateWindow()
    user = User(qtbot, window, monkeypatch)
    yield user
    user.will_answer("Discard")
    assert window.close()
    window.jobs.close(patience=60)
    window.deleteLater()
    qtbot.wait(1)
    gc.collect()
    gc.enable()
