"""Sets up all that GiniTree needs, the first time, and then runs it.

python run.py [FILE] [--target COLUMN]    open the window
python run.py test [PYTEST OPTIONS]       run the tests
python run.py lint                        ruff, mypy and the import contracts
python run.py benchmark NAME [OPTIONS]    one of tests/benchmarks
python run.py bundle                      build a program that needs no Python, in dist/
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def call(*words: str | Path, folder: Path | None = ROOT) -> None:
    if status := subprocess.call(words, cwd=folder):
        sys.exit(status)


def is_loadable(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(task: str) -> None:
    if not shutil.which("apt-get"):
        return
    packages = [package for library, package in QT_LIBRARIES.items() if not is_loadable(library)]
    if not find_spec("ensurepip"):
        packages.append(f"python3.{sys.version_info.minor}-venv")
    if task == "bundle":
        packages += [] if shutil.which("objdump") else ["binutils"]
        if sys.base_prefix == "/usr" and not is_loadable(f"libpython3.{sys.version_info.minor}.so.1.0"):
            packages.append(f"libpython3.{sys.version_info.minor}")
    if packages:
        print(f"Installing system packages: {' '.join(packages)}", flush=True)
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        call(*apt, "update")
        call(*apt, "install", "--yes", "--no-install-recommends", *packages)


def install_python_packages(extra: str) -> None:
    """Again whenever pyproject.toml changes."""
    stamp = ENVIRONMENT / f"installed-{extra or 'app'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    print("Installing Python packages into .venv. This takes a minute or two, once.", flush=True)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    call(
        PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else "."
    )
    call(PROGRAMS / "python", "-c", "import engine.warmup; engine.warmup.load_kernels()")
    stamp.write_text(wanted)


def main(words: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what meets an older one)
        sys.exit("GiniTree needs Python 3.11 or later.")
    task = words[0] if words and words[0] in ("test", "lint", "benchmark", "bundle") else ""
    if task == "benchmark" and len(words) < 2:
        sys.exit(__doc__)
    install_system_packages(task)
    install_python_packages(task)
    python, options = PROGRAMS / "python", words[1:]
    if task == "test":
        call(python, "-m", "pytest", *options)
    elif task == "lint":
        call(python, "-m", "ruff", "check", ".")
        call(python, "-m", "ruff", "format", "--check", ".")
        call(python, "-m", "mypy")
        call(PROGRAMS / "lint-imports", "--no-cache")
    elif task == "benchmark":
        call(python, "-m", f"tests.benchmarks.{options[0]}", *options[1:])
    elif task == "bundle":
        call(python, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", "resources/bundle/ginitree.spec")
    else:
        call(python, ROOT / "main.py", *words, folder=None)


if __name__ == "__main__":
    main(sys.argv[1:])
