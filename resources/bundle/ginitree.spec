# The PyInstaller recipe. Build with `python run.py bundle`.
import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata
from PySide6.QtGui import QImageReader

import resources

HERE = Path(SPECPATH)
ROOT = HERE.parent.parent
SVG = resources.FOLDER / "icons" / "ginitree.svg"
# PyInstaller turns a PNG into the icon format of Windows or macOS.
icon = str(Path(workpath) / "ginitree.png")
QImageReader(str(SVG)).read().save(icon)

datas = [(ROOT / "resources" / name, f"resources/{name}") for name in ("fonts", "icons", "samples", "schemas")]
datas += [(path, "resources/docs") for path in (ROOT / "docs").glob("*.md")]
datas += [(ROOT / "docs" / "images", "resources/docs/images")]
datas += copy_metadata("ginitree", recursive=True)  # the About box shows these licences

scripts = [ROOT / "main.py", HERE / "command_line.py"]
found = Analysis(
    scripts,
    pathex=[str(ROOT)],
    datas=datas,
    hiddenimports=collect_submodules("engine") + collect_submodules("chardet") + collect_submodules("pyreadstat"),
    # Development tools that libraries import only if they happen to be installed.
    excludes=["tkinter", "matplotlib", "sklearn", "scipy", "pytest", "mypy", "pydantic", "duckdb", "openpyxl", "IPython", "rich"],
    # numba keys its cache on the kernels' source files, so those stay files.
    module_collection_mode={"engine.splits": "py"},
)
archive = PYZ(found.pure)


def program(name, other_script, **options):
    own = [script for script in found.scripts if script[0] != other_script]
    return EXE(archive, own, exclude_binaries=True, name=name, icon=None if sys.platform == "linux" else icon, **options)


folder = COLLECT(
    program("GiniTree", "command_line", console=False, argv_emulation=True),
    program("ginitree-cli", "main"),
    found.binaries,
    found.datas,
    name="GiniTree",
)

if sys.platform == "darwin":
    project = {"CFBundleTypeName": "GiniTree project", "CFBundleTypeExtensions": ["ginitree"], "CFBundleTypeRole": "Editor"}
    BUNDLE(folder, name="GiniTree.app", icon=icon, version=resources.VERSION, info_plist={"CFBundleDocumentTypes": [project]})
elif sys.platform == "linux":
    for path in (SVG, HERE / "add-to-menu.sh"):
        shutil.copy(path, Path(DISTPATH) / "GiniTree")
