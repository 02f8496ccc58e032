"""Starts the program. The window shows first; the heavy libraries load behind it."""

import os
import sys
import threading
from argparse import ArgumentParser
from pathlib import Path

from engine import child


def main() -> None:
    child.serve_if_asked()
    parser = ArgumentParser(prog="ginitree", description="Build a decision tree from a spreadsheet.")
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table, a project or a tree")
    parser.add_argument("--target", metavar="COLUMN", help="the column to predict")
    args = parser.parse_args()

    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from gui import memory
    from gui.dialogs.apology import Apology
    from gui.kit import theme
    from gui.window import Window

    memory.take_charge()
    app = QApplication.instance() or QApplication(sys.argv[:1])
    app.setOrganizationName("GiniTree")
    app.setApplicationName("GiniTree")
    theme.install()
    window = Window()
    sys.excepthook = Apology(window).report
    window.show()
    QTimer.singleShot(0, window, lambda: window.start(args.file, args.target))
    status = app.exec()
    if threading.active_count() > 1:
        os._exit(status)  # all is saved, and a library call that can't be cancelled mustn't hold up the exit
    sys.exit(status)
