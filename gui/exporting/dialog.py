"""One dialog for every picture format, with a live preview."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog

from engine.drawing.options import MM, PictureKind, PictureOptions
from engine.drawing.picture import UNITS_PER_INCH
from engine.export.draft import Draft
from engine.export.formats import PICTURES, Options
from engine.export.pictures import ADVICE, points_text, resolution, smallest_points
from engine.progress import Progress
from engine.wording import counted
from gui.activity import Activity
from gui.exporting import preview
from gui.exporting.form import Form, page_noun
from gui.exporting.memory import Memory
from gui.exporting.sending import choose_file, copy_picture
from gui.kit import prompts
from gui.kit.widgets import STRETCH, action_button, button, column, label, panel, row

if TYPE_CHECKING:
    from gui.workbench import Workbench

LAYOUT, SAVING = "picture layout", "picture file"
FORM_WIDTH = 370


def _facts(kind: PictureKind, draft: Draft, options: PictureOptions) -> str:
    pages, first = draft.pages, draft.pages[0]
    facts = [f"{first.width / MM / 10:.1f} × {first.height / MM / 10:.1f} cm"]
    if kind == "png":
        scale = resolution(first, options) / UNITS_PER_INCH
        facts.append(f"{round(first.width * scale):,} × {round(first.height * scale):,} pixels")
    if len(pages) > 1:
        facts.append(counted(len(pages), page_noun(kind)))
    facts.append(f"smallest text {points_text(smallest_points(pages))}")
    return "  ·  ".join(facts)


class ExportDialog(QDialog):
    def __init__(
        self, bench: "Workbench", kind: PictureKind | None = None, branch: int | None = None
    ) -> None:
        super().__init__(bench.shell)
        self._bench, self._workspace, self._jobs = bench, bench.workspace, bench.jobs
        self._memory = Memory.of(bench.workspace)
        last_kind, options = self._memory.recall()
        self._form = self._make_form(kind or last_kind, replace(options, branch=branch))
        self._preview = preview.Preview(bench.jobs)
        self._facts, self._cautions = label(look="muted"), label(look="warning", wrap=True)
        self._spread = button("Make a PDF of several pages", self._use_several_pages, "link")
        self._covered = panel(column(spacing=2))
        self._save = button("Save…", self._ask_to_save, "primary")
        self._draft: Draft | None = None  # of the form's choices, once they are laid out
        self._wants_saving = False
        self._lay_out()
        self._save.setDefault(True)
        self._save.setFocus()
        self._workspace.changed.connect(self._follow_tree)
        self._jobs.changed.connect(self._follow_jobs)
        self.finished.connect(self._finish)
        self._refresh()

    def _make_form(self, kind: PictureKind, options: PictureOptions) -> Form:
        form = Form(self._workspace.model, self._workspace.selected, kind, options)
        form.changed.connect(self._refresh)
        return form

    def _lay_out(self) -> None:
        self.setWindowTitle("Export picture")
        if self._workspace.model.is_covered:
            hint = label(
                "The held-back rows are still covered, so the picture has no test figures.", "muted", True
            )
            check = action_button(self._bench.action("check_tree"), "Check my tree first", "link")
            self._covered = panel(column(hint, row(check, STRETCH), spacing=2))
        self._spread.hide()
        copy = button("Copy", self._copy, tip="Copy the picture, to paste into Word or an email")
        buttons = row(copy, STRETCH, button("Cancel", self.reject), self._save)
        self._side = column(self._form, STRETCH, self._covered, buttons)
        side = panel(self._side)
        side.setFixedWidth(FORM_WIDTH)
        # The window's own Cancel is out of reach behind this dialog.
        state = row(self._facts, STRETCH, self._spread, Activity(self._jobs))
        left = column(self._preview, self._cautions, state, spacing=6)
        left.setStretch(0, 1)
        self.setLayout(row(left, side, spacing=16, margin=14))
        self.resize(self._bench.shell.size().boundedTo(QSize(1260, 800)) - QSize(60, 80))

    def _follow_tree(self) -> None:
        self._covered.setVisible(self._workspace.model.is_covered)
        self._renew_form(self._form.kind, self._form.options)

    def _follow_jobs(self) -> None:
        self._save.setEnabled(not self._jobs.is_busy(SAVING))
        self._wants_saving &= self._jobs.is_busy(LAYOUT)  # Cancel takes back an early click on Save

    def _use_several_pages(self) -> None:
        page = "letter" if self._form.options.page == "letter" else None
        self._renew_form("pdf", replace(self._form.options, page=page, one_page=False))

    def _renew_form(self, kind: PictureKind, options: PictureOptions) -> None:
        old, self._form = self._form, self._make_form(kind, options)
        self._side.replaceWidget(old, self._form)
        old.hide()
        old.deleteLater()
        self._save.setFocus()
        self._refresh()

    def _refresh(self) -> None:
        kind, analysis, options = self._form.kind, self._workspace.analysis, self._form.options

        def lay_out(progress: Progress) -> tuple[Draft, str]:
            draft = PICTURES[kind].draft(analysis, Options(pictures=options), progress)
            return draft, _facts(kind, draft, options)

        self._draft = None
        self._facts.clear()
        self._spread.hide()
        self._jobs.run(LAYOUT, lay_out, lambda made: self._show(*made), "Laying out the picture", self._tell)

    def _show(self, draft: Draft, facts: str) -> None:
        self._draft, said = draft, " ".join(draft.cautions)
        is_news = bool(said) and said != self._cautions.text()
        wants_saving, self._wants_saving = self._wants_saving, False
        self._preview.show_pages(draft.pages)
        self._facts.setText(facts)
        self._cautions.setText(said)
        self._cautions.setVisible(bool(said))
        self._spread.setVisible(ADVICE in said)
        if wants_saving and not is_news:
            self._ask_to_save()

    def _tell(self, message: str) -> None:
        prompts.tell(self, message)

    def _ask_to_save(self) -> None:
        """A caution is read before saving, so a click that outruns the preview waits for it."""
        if not (draft := self._draft):
            self._wants_saving = True
            if not self._jobs.is_busy(LAYOUT):  # it was cancelled
                self._refresh()
            return
        if not (path := choose_file(self._bench, PICTURES[self._form.kind], self)):
            return

        def finish(_: None) -> None:
            self._bench.report_done(f"Saved “{path.name}”")
            self.accept()

        self._jobs.run(SAVING, partial(draft.save, path), finish, f"Saving {path.name}", self._tell)

    def _copy(self) -> None:
        copy_picture(self._bench, self._form.options)
        self.accept()

    def _finish(self) -> None:
        self._workspace.changed.disconnect(self._follow_tree)
        self._jobs.changed.disconnect(self._follow_jobs)
        self._jobs.cancel(LAYOUT, SAVING, preview.LANE)
        self._memory.keep(self._form.kind, self._form.options)
