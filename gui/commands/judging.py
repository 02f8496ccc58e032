"""Judging and using the tree."""

from typing import TYPE_CHECKING, cast

from engine.judging import checking
from engine.judging.judgement import status_line
from engine.judging.measures import class_of_interest
from gui.actions import Command, can_edit, is_open
from gui.dialogs.form import FormDialog, form
from gui.judging import case, quality, rules
from gui.judging.applying import apply_tree
from gui.judging.holding import HoldDialog
from gui.judging.interest import INTEREST, INTEREST_TIP, choose_positive, class_options
from gui.kit import prompts
from gui.kit.controls import choice
from gui.kit.widgets import column, label

if TYPE_CHECKING:
    from gui.workbench import Workbench


def check_tree(bench: "Workbench") -> None:
    bench.workspace.edit("check my tree", lambda analysis, _: checking.uncover(analysis), "Checking the tree")
    bench.drawers.open(quality.TITLE)


def choose_class(bench: "Workbench") -> None:
    model, dialog = bench.workspace.model, FormDialog(bench.shell, INTEREST)
    options = {None: "Show none in the nodes"} | class_options(model)
    chooser = choice(options, model.classes[class_of_interest(model)], INTEREST)

    def confirm() -> None:
        choose_positive(bench.workspace, chooser.value)
        dialog.accept()

    dialog.lay_out(column(label(INTEREST_TIP, "muted", wrap=True), form((INTEREST, chooser))), "OK", confirm)
    prompts.show(dialog)


def install(bench: "Workbench") -> None:
    bench.drawers.add(rules.TITLE, lambda: rules.Rules(bench), 1)
    bench.drawers.add(quality.TITLE, lambda: quality.Quality(bench), 2)
    bench.drawers.add(case.TITLE, lambda: case.Case(bench), 4)
    bench.workspace.changed.connect(lambda: bench.status.setText(status_line(bench.workspace.analysis)))


COMMANDS = (
    Command(
        "hold_back",
        "&Hold rows back for testing…",
        lambda bench: prompts.show(HoldDialog(bench)),
        "Tree",
        30,
        can_edit,
        tip="Choose the rows that test the tree and play no part in building it",
    ),
    Command(
        "check_tree",
        "Check &my tree",
        check_tree,
        "Tree",
        31,
        lambda bench: can_edit(bench) and bench.workspace.model.is_covered,
        ("Ctrl+K",),
        "Uncover how the tree does on the test rows. Best done once, when it is finished",
    ),
    Command(
        "recount",
        "Recount on all ro&ws",
        lambda bench: bench.workspace.edit("recount on all rows", checking.recount, "Recounting"),
        "Tree",
        32,
        lambda bench: can_edit(bench) and checking.can_recount(bench.workspace.model),
        tip="Give the finished tree its final figures, from every row. The test's result is kept",
    ),
    Command(
        "class_of_interest",
        "Class of &interest…",
        choose_class,
        "Tree",
        40,
        lambda bench: is_open(bench) and not bench.workspace.model.is_regression,
        tip=INTEREST_TIP,
    ),
    Command(
        "try_case",
        "&Try a case",
        lambda bench: cast(case.Case, bench.drawers.open(case.TITLE)).begin(),
        "Tree",
        41,
        keys=("Ctrl+T",),
        tip="Fill in one row, and follow it down the tree",
    ),
    Command(
        "apply_tree",
        "Appl&y the tree to a file…",
        apply_tree,
        "File",
        30,
        tip="Add the tree's prediction to each row of another file",
    ),
)
