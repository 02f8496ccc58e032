"""The window's response: python run.py benchmark window TABLE.csv [WEIGHT COLUMN]

Times the start and Accept. Then it grows up to 5,000 nodes and goes through the commands, to find the longest
that each blocks the window, and the longest that it works without showing progress.
"""

import gc
import resource
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from msgspec.structs import replace
from PySide6.QtWidgets import QAbstractButton, QDialog, QMessageBox, QPushButton

from engine import edits
from engine.automatic import auto_grow
from engine.splits.settings import Limits
from engine.warmup import load_kernels
from gui import memory
from gui.kit import prompts, theme
from gui.manners import PATIENT_LANES
from gui.window import Window
from tests.benchmarks.driving import accept_times, pause, scratch_app, wait
from tests.benchmarks.peers import TARGET, arrays, best_time, fit
from tests.benchmarks.process import ENVIRONMENT

FIRST_PAINT = """
import os
import gui.app, gui.welcome
gui.welcome.Welcome.paintEvent = lambda *_: os._exit(0)
gui.app.main()
"""
DEEP = Limits(max_depth=14, min_leaf_share=0, max_leaves=2500, prune=False)
PATIENCE = 6  # seconds, after which a command is cancelled
SMALL_TREE = """
edit_split edit_split look_ahead look_ahead compare_criteria compare_criteria export_png report_pdf
auto_grow prune
"""
LARGE_TREE = """
undo redo fit zoom_in zoom_out actual_size fewer_levels more_levels fold unfold_all sideways sideways shade
overview find costs settings node_details class_of_interest copy_rule copy_splits try_case prepare_table
copy_picture export_png export_svg export_pdf export_pptx export_json export_rules export_sql export_pmml
export_dot report_pdf report_html export_workbook save hold_back check_tree recount apply_tree refresh_data
remove_split undo prune
"""


class Sitting:
    def __init__(self, path, folder):
        self.window, self.blocks, self.silences = Window(), {}, {}
        self.bench, self.jobs = self.window.bench, self.window.jobs
        prompts.ask = lambda parent, text, answers: answers[0]
        prompts.file_to_open = lambda *_: path
        prompts.file_to_save = lambda parent, title, name, kinds: folder / Path(name).name
        self.window.show()

    def respond(self, what, act, patience=PATIENCE):
        start = shown = perf_counter()
        silence, outcome = 0.0, "done in"

        def is_done():
            nonlocal shown, silence, outcome
            silence = max(silence, perf_counter() - shown)
            if titled := self.jobs.titled():
                shown = perf_counter()
                if shown > start + patience:
                    outcome = "cancelled at"
                    self.jobs.cancel(*(job.lane for job in titled))
            return self.jobs.lanes <= PATIENT_LANES and all(job.lane == "rival" for job in self.jobs.titled())

        act()
        blocked = max(perf_counter() - start, wait(is_done))
        seconds = perf_counter() - start
        blocked = max(blocked, pause(0.1))
        self.blocks[what] = max(blocked, self.blocks.get(what, 0))
        self.silences[what] = max(silence, self.silences.get(what, 0))
        print(f"{what}: {outcome} {seconds:.2f} s; blocks for {1000 * blocked:.0f} ms", flush=True)

    def dialogs(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]

    def command(self, name):
        """Trigger it, and take any dialog's default."""
        if self.bench.action(name).isEnabled():
            self.respond(name, self.bench.action(name).trigger)
        for dialog in self.dialogs()[:1]:
            if isinstance(dialog, QMessageBox):
                print(f"  {dialog.text()}")
            for button in filter(QPushButton.isDefault, dialog.findChildren(QPushButton)):
                self.respond(f"{name}, confirmed", button.click)
        for dialog in self.dialogs():
            dialog.reject()

    def edit(self, what, work):
        self.respond(what, lambda: self.bench.workspace.edit(what, work), patience=600)

    def select_root(self):
        self.respond("Select the root", partial(self.bench.workspace.select, 1))

    def open_drawers(self):
        for tab in self.bench.drawers.tabs.findChildren(QAbstractButton):
            self.respond(tab.text(), tab.click)


def peak_memory():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def stump_time(path):
    x, y = arrays(path)
    return best_time(lambda _: fit(x, y, 1), runs=3 if x.size < 3e7 else 1)


def main(folder, path, weight=None):
    starting = best_time(
        lambda _: subprocess.run([sys.executable, "-c", FIRST_PAINT], env=ENVIRONMENT, check=True)
    )
    print(f"The window appears in {starting:.2f} s")
    with ProcessPoolExecutor(1) as pool:  # so that the peer's memory isn't counted
        stump = pool.submit(stump_time, path).result()
    memory.take_charge()
    theme.install()
    load_kernels()
    user = Sitting(Path(path), folder)
    memory.collect_regularly(user.window, user.jobs.is_busy)
    gc.freeze()
    pause(0.2)
    user.respond("Open", lambda: user.bench.document.open(Path(path), TARGET), patience=600)
    if weight:
        user.edit("Weigh", lambda old, _: edits.reanalyse(old, replace(old.settings, weight=weight)))
    times = accept_times(user.window)
    for what, seconds in (("first", times[0]), ("median", median(times))):
        print(f"Accept to the next ranking, {what}: {seconds:.3f} s; {stump / seconds:.1f}× a stump's speed")
    user.select_root()
    for name in SMALL_TREE.split():
        user.command(name)
    user.edit("Grow", lambda analysis, progress: auto_grow(analysis, 1, DEEP, progress))
    print(f"With {len(user.bench.workspace.model.tree):,} nodes, after a peak of {peak_memory():.1f} GB:")
    user.open_drawers()
    for name in LARGE_TREE.split():
        user.command(name)
    user.open_drawers()
    for what, figures in (("Longest blocks", user.blocks), ("Longest without progress", user.silences)):
        worst = sorted(figures, key=figures.get, reverse=True)[:5]
        print(f"{what}:", "; ".join(f"{name} {1000 * figures[name]:.0f} ms" for name in worst))
    user.jobs.close(patience=60)


if __name__ == "__main__":
    with scratch_app() as scratch:
        main(scratch, *sys.argv[1:])
