"""Unsaved work on disk: a project's parts in two files, so that an edit never rewrites the table."""

from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import msgspec

from engine.analysis import Analysis
from engine.data.table import Table
from engine.progress import Progress, silent
from engine.saving import archive, project, strict_json
from engine.saving.project import Project

WORK = "work.zip"
NOTE = "note.json"


class Home(msgspec.Struct, frozen=True):
    """A project's file, as it was when it was last opened or saved."""

    path: str
    changed_ns: int

    @classmethod
    def at(cls, path: Path) -> "Home":
        try:
            return cls(str(path.absolute()), path.stat().st_mtime_ns)
        except OSError:
            return cls(str(path.absolute()), 0)

    def was_replaced(self) -> bool:
        return Home.at(Path(self.path)).changed_ns not in (0, self.changed_ns)


class Note(msgspec.Struct, frozen=True):
    name: str
    leaves: int
    tables: str  # the name of the file that holds them
    home: Home | None


class Keep:
    """One running copy's folder. Wherever a write is cut off, the work still has its tables."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._tables: list[Table] | None = None
        self._tables_file = ""

    def has_work(self) -> bool:
        return (self.folder / WORK).exists()

    def kept_at(self) -> float:
        return (self.folder / WORK).stat().st_mtime

    def hold(self, work: Project, name: str, home: Home | None, progress: Progress = silent) -> None:
        self._write_tables(work.analysis, progress)
        note = Note(name, len(work.analysis.tree.leaves), self._tables_file, home)
        archive.write(project.work_parts(work) | {NOTE: strict_json.encode(note)}, self.folder / WORK)
        self._drop_other_tables()

    def stand_by(self, analysis: Analysis, progress: Progress = silent) -> None:
        """Nothing is unsaved. With the table in place, the first edit will be safe at once."""
        with suppress(OSError):
            (self.folder / WORK).unlink()
        self._write_tables(analysis, progress)
        self._drop_other_tables()

    def note(self) -> Note:
        with strict_json.refusing("Unsaved work"):
            return msgspec.json.decode(archive.read(self.folder / WORK).get(NOTE, b""), type=Note)

    def restore(self, progress: Progress = silent) -> Project:
        note = self.note()
        with strict_json.refusing(note.name):
            parts = archive.read(self.folder / WORK) | archive.read(self.folder / note.tables, progress)
            restored = project.assemble(parts, progress)
        self._tables, self._tables_file = list(project.tables_of(restored.analysis).values()), note.tables
        return restored

    def _write_tables(self, analysis: Analysis, progress: Progress) -> None:
        tables = list(project.tables_of(analysis).values())
        if tables != self._tables or not (self.folder / self._tables_file).exists():
            name = f"tables-{uuid4().hex}.zip"
            archive.write(project.table_parts(analysis), self.folder / name, progress)
            self._tables, self._tables_file = tables, name

    def _drop_other_tables(self) -> None:
        with suppress(OSError):
            for file in self.folder.glob("tables-*.zip"):
                if file.name != self._tables_file:
                    file.unlink()
