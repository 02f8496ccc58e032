"""What the window holds once a tree is open: toolbar, canvas, panels, and the commands that serve them."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QToolBar, QToolButton, QWidget

from engine.errors import UserError
from engine.tree.tree import Tree
from gui.actions import Command, fill_menu, make_action
from gui.canvas.view import Canvas
from gui.commands import building, files, help, judging, method, nodes, pictures, rules, view
from gui.drawers import Drawers
from gui.importing import commands as importing
from gui.jobs import Jobs
from gui.kit import prompts
from gui.kit.widgets import ElidedLabel, button, column, label, panel, row, rule
from gui.manners import Manners
from gui.panels.side import SidePanel
from gui.panels.target import TargetChooser
from gui.saving.document import Document
from gui.workspace import Workspace

if TYPE_CHECKING:
    from gui.window import Window

FEATURES = (files, importing, building, method, nodes, judging, view, pictures, rules, help)
MESSAGE_MS = 6000
TOOLBAR = (
    ("open", "save"),
    ("undo", "redo"),
    ("auto_grow", "prune"),
    ("fit",),
    ("copy_picture", "export_picture", "report_pdf"),
)


class Workbench(QWidget):
    shell: "Window"
    jobs: Jobs
    workspace: Workspace
    manners: Manners
    document: Document
    canvas: Canvas
    side: SidePanel
    drawers: Drawers
    copied_splits: tuple[Tree, int] | None = None

    def __init__(self, shell: "Window") -> None:
        super().__init__(shell.pages)
        self.shell, self.jobs = shell, shell.jobs
        self.workspace = Workspace(self, self.jobs)
        self.manners = Manners(self, self.workspace)
        self._commands = [command for feature in FEATURES for command in feature.COMMANDS]
        self._actions = {command.name: make_action(command, self) for command in self._commands}
        self.document = Document(self)
        self.canvas = Canvas(self)
        self.side = SidePanel(self)
        self.drawers = Drawers()
        self.status = ElidedLabel("muted")
        self._toolbar = self._make_toolbar()
        self._lay_out()
        for feature in FEATURES:
            if hasattr(feature, "install"):
                feature.install(self)
        self._fill_menus()
        workspace = self.workspace
        workspace.opened.connect(self._come_forward)
        workspace.changed.connect(self._notice_bar.hide)
        workspace.noticed.connect(self._show_notice)
        for signal in (
            workspace.preview_changed,
            workspace.view_changed,
            workspace.history.indexChanged,
            self.jobs.changed,
        ):
            signal.connect(self.refresh_actions)
        self.refresh_actions()

    def action(self, name: str) -> QAction:
        return self._actions[name]

    def perform(self, command: Command) -> None:
        self.manners.give_way()
        try:
            command.run(self)
        except UserError as error:
            prompts.tell(self.shell, str(error))
        self.refresh_actions()

    def report_done(self, message: str) -> None:
        self.shell.statusBar().showMessage(message, MESSAGE_MS)

    def refresh_actions(self) -> None:
        for command in self._commands:
            self._actions[command.name].setEnabled(command.enabled(self))
            if command.checked:
                self._actions[command.name].setChecked(command.checked(self))

    def _make_toolbar(self) -> QToolBar:
        toolbar = QToolBar("Toolbar", self.shell, movable=False)
        toolbar.toggleViewAction().setVisible(False)
        for names in TOOLBAR:
            toolbar.addActions([self._actions[name] for name in names])
            toolbar.addSeparator()
        for tool in toolbar.findChildren(QToolButton):
            tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        toolbar.addWidget(TargetChooser(self.workspace))
        self.shell.addToolBar(toolbar)
        toolbar.hide()
        return toolbar

    def _lay_out(self) -> None:
        self._notice = label(wrap=True)
        notice = row(self._notice, margin=8)
        notice.addWidget(button("Dismiss", lambda: self._notice_bar.hide(), "link"))
        notice.setStretch(0, 1)
        self._notice_bar = panel(notice)
        self._notice_bar.setProperty("look", "notice")
        self._notice_bar.hide()
        above = column(self.canvas, self._notice_bar, rule(), self.drawers.tabs, spacing=0)
        above.setStretch(0, 1)
        left = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        left.addWidget(panel(above))
        left.addWidget(self.drawers)
        left.setSizes([500, 400])
        both = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=1)
        both.addWidget(left)
        both.addWidget(self.side)
        both.setStretchFactor(0, 1)
        both.setSizes([800, 500])
        self.setLayout(column(both))
        self.status.setIndent(10)
        self.status.setContentsMargins(10, 3, 0, 3)
        self.shell.statusBar().addWidget(self.status, 1)

    def _fill_menus(self) -> None:
        menus = self.shell.menus
        for title, menu in menus.items():
            entries = [
                (each.place, self._actions[each.name]) for each in self._commands if each.menu == title
            ]
            if title == "File":
                entries += [(1, menus["Recent"].menuAction()), (40, menus["Export"].menuAction())]
            fill_menu(menu, entries)

    def _come_forward(self) -> None:
        self._toolbar.show()
        self.shell.pages.setCurrentWidget(self)
        self.side.setFocus()

    def _show_notice(self, text: str) -> None:
        self._notice.setText(text)
        self._notice_bar.show()
