"""The window's look, which follows the system's light or dark theme and shares the pictures' colours."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication

import resources
from engine.drawing.painter import font_family
from engine.drawing.palette import DARK, LIGHT, Palette, ink_on, mix

ICONS = (resources.FOLDER / "icons").as_posix()
STYLE = """
QMainWindow, QDialog, QMenuBar, QToolBar, QScrollArea {{ background: {paper}; border: none; }}
QMenuBar {{ padding: 2px 6px 0; }}
QMenuBar::item {{ padding: 5px 9px; border-radius: 5px; }}
QMenuBar::item:selected, QMenu::item:selected {{ background: {tint}; color: {ink}; }}
QMenu {{ background: {paper}; border: 1px solid {border}; padding: 5px; }}
QMenu::item {{ padding: 5px 22px 5px 12px; border-radius: 5px; }}
QMenu::separator {{ height: 1px; background: {grid}; margin: 5px 6px; }}
QToolBar {{ padding: 4px 10px 8px; spacing: 6px; border-bottom: 1px solid {grid}; }}
QToolBar::separator {{ width: 8px; background: transparent; }}
QStatusBar {{ background: {canvas}; border-top: 1px solid {grid}; }}
QStatusBar::item {{ border: none; }}
QToolTip {{ background: {paper}; color: {ink}; border: 1px solid {border}; padding: 5px; }}
QSplitter::handle {{ background: {grid}; }}

QPushButton, QToolButton, QComboBox, QLineEdit, QAbstractSpinBox, QPlainTextEdit {{
    background: {paper}; border: 1px solid {border}; border-radius: 6px; padding: 5px 8px; }}
QPushButton, QToolButton {{ padding: 6px 12px; }}
QToolButton#qt_toolbar_ext_button {{ padding: 0; border: none; }}
QFileDialog QToolButton {{ padding: 3px; }}
QToolButton::menu-indicator {{ image: none; }}
QAbstractSpinBox QLineEdit, QComboBox QLineEdit, QAbstractItemView QLineEdit {{
    padding: 0; border-radius: 0; }}
QPushButton:hover, QToolButton:hover, QComboBox:hover {{ background: {canvas}; }}
QPushButton:pressed, QToolButton:pressed, QPushButton:checked, QToolButton:checked {{ background: {tint}; }}
QPushButton:focus, QToolButton:focus, QComboBox:focus, QLineEdit:focus, QAbstractSpinBox:focus,
QPlainTextEdit:focus {{ border-color: {accent}; }}
QPushButton:disabled, QToolButton:disabled, QComboBox:disabled, QLineEdit:disabled,
QAbstractSpinBox:disabled {{ border-color: {grid}; color: {faint}; }}
QAbstractButton[look="primary"] {{
    background: {accent}; border-color: {accent}; color: {on_accent}; font-weight: 600; }}
QAbstractButton[look="primary"]:hover {{ background: {strong}; }}
QAbstractButton[look="primary"]:focus {{ border-color: {ink}; }}
QAbstractButton[look="primary"]:disabled {{ background: {grid}; border-color: {grid}; color: {faint}; }}
QAbstractButton[look="link"] {{
    background: transparent; border-color: transparent; color: {accent};
    padding: 2px 4px; text-align: left; }}
QAbstractButton[look="link"]:hover {{ background: {tint}; }}
QAbstractButton[look="link"]:focus {{ border-color: {accent}; }}
QAbstractButton[look="link"]:disabled {{ color: {faint}; }}
QAbstractButton[look="tab"] {{ background: transparent; border-color: transparent; color: {muted}; }}
QAbstractButton[look="tab"]:hover, QAbstractButton[look="tab"]:checked {{ background: {tint}; color: {ink}; }}
QAbstractButton[look="tab"]:focus {{ border-color: {accent}; }}
QComboBox {{ padding-right: 22px; combobox-popup: 0; }}
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{
    border: none; width: 20px; }}
QComboBox::down-arrow, QAbstractSpinBox::down-arrow {{ image: url("{icons}/down.svg"); }}
QAbstractSpinBox::up-arrow {{ image: url("{icons}/up.svg"); }}
QComboBox QAbstractItemView {{ border: 1px solid {border}; }}
QCheckBox::indicator, QRadioButton::indicator, QAbstractItemView::indicator {{
    width: 14px; height: 14px; border: 1px solid {faint}; border-radius: 4px; background: {paper}; }}
QRadioButton::indicator {{ border-radius: 8px; }}
QCheckBox::indicator:checked, QRadioButton::indicator:checked, QAbstractItemView::indicator:checked {{
    background: {checked}; border-color: {checked}; image: url("{icons}/tick.svg"); }}
QRadioButton::indicator:checked {{ image: url("{icons}/dot.svg"); }}
QCheckBox::indicator:disabled, QRadioButton::indicator:disabled {{
    background: {grid}; border-color: {border}; }}

QLabel[look="title"] {{ font-size: 26px; font-weight: 600; }}
QLabel[look="heading"] {{ font-size: 16px; font-weight: 600; }}
QLabel[look="strong"] {{ font-weight: 600; }}
QLabel[look="muted"] {{ color: {muted}; }}
QLabel[look="warning"] {{ color: {warning}; }}
QFrame[look="rule"] {{ background: {grid}; border: none; }}
QFrame[look="notice"] {{ background: {tint}; border: none; }}
QFrame[look="card"] {{ background: {paper}; border: 1px solid {accent}; border-radius: 10px; }}

QAbstractItemView {{ background: {paper}; border: none; outline: 0; gridline-color: {grid};
    selection-background-color: {tint}; selection-color: {ink}; }}
QHeaderView::section, QTableCornerButton::section {{
    background: {paper}; color: {muted}; border: none; border-bottom: 1px solid {grid}; padding: 4px 6px; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {grid}; }}
QTabBar::tab {{ padding: 7px 12px; color: {muted}; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {ink}; border-color: {accent}; }}
QProgressBar {{ background: {grid}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 11px; }}
QScrollBar:horizontal {{ height: 11px; }}
QScrollBar::handle {{
    background: {border}; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 24px; }}
QScrollBar::handle:vertical {{ min-width: 0; }}
QScrollBar::handle:horizontal {{ min-height: 0; }}
QScrollBar::handle:hover {{ background: {faint}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
"""


def _app() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def palette() -> Palette:
    """Read it when painting. A widget that keeps colours renews them on a PaletteChange event."""
    return DARK if _app().palette().window().color().lightness() < 128 else LIGHT


def tint(colours: Palette) -> str:
    """Behind whatever is selected."""
    return mix(colours.paper, colours.accent, 0.1 if colours is LIGHT else 0.2)


def install() -> None:
    app = _app()
    app.setStyle("Fusion")
    font = QFont(font_family())
    font.setPixelSize(13)
    app.setFont(font)
    app.setWindowIcon(QIcon(f"{ICONS}/ginitree.svg"))
    app.styleHints().colorSchemeChanged.connect(follow)
    follow(app.styleHints().colorScheme())


def follow(scheme: Qt.ColorScheme) -> None:
    colours = DARK if scheme == Qt.ColorScheme.Dark else LIGHT
    faint, role = mix(colours.muted, colours.paper, 0.35), QPalette.ColorRole
    roles = QPalette(QColor(colours.paper), QColor(colours.paper))
    for colour, uses in (
        (colours.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (colours.paper, (role.Base, role.ToolTipBase)),
        (colours.canvas, (role.AlternateBase,)),
        (colours.accent, (role.Highlight, role.Link, role.Accent)),
        (ink_on(colours.accent), (role.HighlightedText,)),
        (faint, (role.PlaceholderText,)),
    ):
        for use in uses:
            roles.setColor(use, QColor(colour))
    for use in (role.WindowText, role.Text, role.ButtonText):
        roles.setColor(QPalette.ColorGroup.Disabled, use, QColor(faint))
    _app().setStyleSheet("")  # replacing a sheet takes Qt longer than dropping it and setting another
    _app().setPalette(roles)
    _app().setStyleSheet(
        STYLE.format(
            **vars(colours),
            icons=ICONS,
            faint=faint,
            tint=tint(colours),
            checked=LIGHT.accent,
            on_accent=ink_on(colours.accent),
            strong=mix(colours.accent, colours.ink, 0.2),
        )
    )
