"""The version, and the notices of the libraries, font and data that GiniTree is made with."""

import re
from importlib import metadata

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

import resources
from gui.kit.widgets import STRETCH, button, column, label, row

QT_NOTICE = (
    "Qt and PySide6 are © The Qt Company and contributors, and are used under the GNU Lesser General Public "
    "License, version 3. They are separate files, which you may replace with your own build."
)


def _libraries(name: str, found: dict[str, metadata.Distribution]) -> None:
    for requirement in metadata.requires(name) or ():
        needed = re.split(r"[^\w.-]", requirement)[0]
        if "extra" not in requirement.partition(";")[2]:
            for library in metadata.distributions(name=needed):
                if found.setdefault(library.name.casefold(), library) is library:
                    _libraries(needed, found)


def notices() -> str:
    found: dict[str, metadata.Distribution] = {}
    for own in metadata.distributions(name="ginitree"):
        _libraries(own.name, found)
    summary, texts = [], []
    for _, library in sorted(found.items()):
        facts = library.metadata.json
        licence = str(facts.get("license_expression") or facts.get("license") or "see below").splitlines()[0]
        summary.append(f"{library.name} {library.version}: {licence}")
        for file in library.files or ():
            if file.parts[0].endswith(".dist-info") and re.search("LICEN|COPYING|NOTICE", str(file).upper()):
                texts.append(f"——— {library.name} ———\n{file.read_binary().decode(errors='replace')}")
    bundled = [
        (resources.FOLDER / name).read_text("utf-8") for name in ("samples/CREDITS.md", "fonts/OFL.txt")
    ]
    return "\n\n".join([QT_NOTICE, "\n".join(summary), *bundled, *texts])


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget, text: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("About GiniTree")
        shown = QPlainTextEdit(text, readOnly=True)
        shown.setAccessibleName("Third-party notices")
        self.setLayout(
            column(
                label(f"GiniTree {resources.VERSION}", "heading"),
                label(
                    "Builds decision trees from spreadsheets. Your data never leaves this computer.", "muted"
                ),
                shown,
                row(STRETCH, button("Close", self.accept)),
                spacing=10,
                margin=18,
            )
        )
        self.resize(680, 520)
