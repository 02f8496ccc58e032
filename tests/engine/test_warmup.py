import os
import subprocess
import sys

from engine import warmup
from engine.splits import kernels

FIRST_START = """
import threading
from engine.splits import kernels
from engine.warmup import compile_the_walk, share_the_compiling
share_the_compiling()
helpers = threading.enumerate()[1:]
for helper in helpers:
    helper.join()
compile_the_walk()
print(len(helpers), len(kernels.scan_sorted.stats.cache_hits))
"""


def test_the_child_compiles_the_very_kernel_that_the_search_calls():
    warmup.load_kernels()
    warmup.compile_the_walk()
    assert len(kernels.scan_sorted.signatures) == 1


def test_only_a_first_start_needs_the_child(tmp_path):
    def start():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output(
            [sys.executable, "-c", FIRST_START], env=environment, text=True
        ).split()

    assert (start(), start()) == (["1", "1"], ["0", "1"])
