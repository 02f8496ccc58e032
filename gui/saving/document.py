"""Opens and saves the workspace's tree, and never lets work go without asking."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QDateTime, QObject

from engine.analysis import Analysis
from engine.edits import Edited
from engine.errors import UserError
from engine.saving import files, project
from engine.saving.project import Project
from engine.saving.recovery import Home, Note
from engine.wording import counted
from gui.importing.preview import import_table
from gui.kit import prompts
from gui.saving import recent, recovery

if TYPE_CHECKING:
    from gui.workbench import Workbench

SAVE_TITLE = "Save the project: it contains your data (to share the tree without it, use Export JSON)"
SAVE_KINDS = {project.SUFFIX: "GiniTree project, with every row of your data"}


class Document(QObject):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self._bench, self._workspace = bench, bench.workspace
        self._home: Home | None = None  # the project that Save writes to
        self.opened_from: Path | None = None
        self._safe: Analysis | None = None  # the one that can go without loss
        self.keeper = recovery.Keeper(self, bench.jobs)
        self.keeper.failed.connect(self._warn_unprotected)
        self._workspace.opened.connect(self._start_afresh)
        self._workspace.changed.connect(self._follow)
        self._workspace.view_changed.connect(self._follow)

    @property
    def name(self) -> str:
        path = Path(self._home.path) if self._home else self.opened_from
        return path.name if path else self._workspace.model.source or "Tree"

    @property
    def stem(self) -> str:
        """What to start the names of exported files with."""
        return Path(self.name).stem or "Tree"

    @property
    def is_modified(self) -> bool:
        return self._workspace.is_open and self._workspace.analysis is not self._safe

    def open(self, path: Path, target: str | None = None) -> None:
        def adopt_table(analysis: Analysis) -> None:
            recent.remember(path)
            self.adopt(analysis)

        def adopt_tree(result: tuple[Home, Project]) -> None:
            home, opened = result
            recent.remember(path)
            if not self.may_discard():
                return
            if home.was_replaced():  # the user has just saved to this very file
                self.open(path, target)
                return
            self._show(opened, home if files.is_project(path) else None, path, opened.analysis)
            if opened.analysis.data is None:
                notice = (
                    "This tree is open without its rows. To build on it, choose File, Open the tree's table."
                )
                self._workspace.noticed.emit(notice)

        if files.holds_tree(path):
            self._bench.jobs.run(
                "open",
                lambda progress: (Home.at(path), files.open_project(path, progress)),
                adopt_tree,
                f"Opening {path.name}",
            )
        else:
            import_table(self._bench, path, target, adopt_table)

    def adopt(self, analysis: Analysis) -> None:
        """Make this the open tree, if the user is willing to leave the one before."""
        if self.may_discard():
            self._workspace.open(analysis)

    def commit_as_saved(self, text: str, edited: Edited) -> None:
        """For a change that adds nothing of the user's own, so that leaving needn't ask."""
        if not self.is_modified:
            self._safe = edited.analysis
        self._workspace.commit(text, edited)

    def save(self) -> None:
        self._bench.jobs.finish("save")
        if self._home is None:
            self.save_as()
        elif not self._home.was_replaced():
            self._write(Path(self._home.path))
        else:
            question = f"“{self.name}” was changed elsewhere since you opened or saved it."
            answer = prompts.ask(self._bench.shell, question, ["Save under another name…", "Replace it"])
            if answer == "Replace it":
                self._write(Path(self._home.path))
            elif answer:
                self.save_as()

    def save_as(self) -> None:
        self._bench.jobs.finish("save")
        name = self._home.path if self._home else self.stem + project.SUFFIX
        if path := prompts.file_to_save(self._bench.shell, SAVE_TITLE, name, SAVE_KINDS):
            self._write(path)

    def may_discard(self) -> bool:
        """A save that is under way finishes first. One that fails leaves the tree open."""
        self._bench.jobs.finish("save")
        if not self.is_modified:
            return True
        question = f"Your latest work on the tree in this window ({self.name}) isn't saved."
        answer = prompts.ask(self._bench.shell, question, ["Save", "Discard it"])
        if answer != "Save":
            return answer is not None
        self.save()
        self._bench.jobs.finish("save")
        return not self.is_modified

    def close(self) -> bool:
        if may_close := self.may_discard():
            self.keeper.close()
        return may_close

    def keep(self, at_once: bool = True) -> None:
        """Bring the copy for recovery up to date."""
        if not self._workspace.is_open:
            return
        work, name, home = self._project(), self.name, self._home
        if self.is_modified:
            self.keeper.schedule(lambda keep, progress: keep.hold(work, name, home, progress), at_once)
        else:
            self.keeper.schedule(lambda keep, progress: keep.stand_by(work.analysis, progress), at_once)

    def offer_recovery(self) -> bool:
        """Whether the user took back some work. Cancel leaves it for another time."""
        for claim in recovery.abandoned():
            note: Note | None = None
            try:
                note = claim.keep.note()
            except UserError as error:
                question = f"GiniTree didn't close properly. {error}"
            else:
                moment = QDateTime.fromSecsSinceEpoch(int(claim.keep.kept_at())).toString("d MMMM 'at' HH:mm")
                question = (
                    f"GiniTree didn't close properly, but it kept your unsaved work on “{note.name}”: "
                    f"a tree of {counted(note.leaves, 'leaf', 'leaves')}, as it was on {moment}."
                )
            answer = prompts.ask(self._bench.shell, question, ["Recover it", "Discard it"][note is None :])
            if answer is None:
                break
            if note and answer == "Recover it":
                adopt = partial(self._adopt_recovered, claim, note)
                self._bench.jobs.run("open", claim.keep.restore, adopt, f"Recovering {note.name}")
                return True
            claim.discard()
        return False

    def _adopt_recovered(self, claim: recovery.Claim, note: Note, work: Project) -> None:
        if self.may_discard():
            self.keeper.take_over(claim)
            self._show(work, note.home, Path(note.name), None)

    def _project(self) -> Project:
        return Project(self._workspace.analysis, self._workspace.view, self._workspace.selected)

    def _show(self, opened: Project, home: Home | None, path: Path, safe: Analysis | None) -> None:
        self._workspace.open(opened.analysis, opened.selected, opened.view)
        self._home, self.opened_from, self._safe = home, path, safe
        self._follow()

    def _write(self, path: Path) -> None:
        work = self._project()

        def note_saved(_: None) -> None:
            self._home, self._safe = Home.at(path), work.analysis
            recent.remember(path)
            self._follow(at_once=True)
            self._bench.report_done(f"Saved “{path.name}”")

        self._bench.jobs.run("save", partial(project.write, work, path), note_saved, f"Saving {path.name}")

    def _start_afresh(self) -> None:
        self._home, self.opened_from, self._safe = None, None, self._workspace.analysis

    def _follow(self, at_once: bool = False) -> None:
        files.protect_sources(self._workspace.analysis)
        shell = self._bench.shell
        shell.setWindowTitle(f"{self.name.replace('[*]', '[*][*]')}[*] – GiniTree")
        shell.setWindowModified(self.is_modified)
        self.keep(at_once)

    def _warn_unprotected(self, cause: str) -> None:
        self._workspace.noticed.emit(f"No copy is being kept in case of a crash, so save often. {cause}")
