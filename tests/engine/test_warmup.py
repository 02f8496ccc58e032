import os
import subprocess
import sys

from engine import warmup
from engine.splits import kernels

FIRST_START = """
from engine.splits import compiler, kernels
from engine.warmup import compile_scans, share_the_compiling
share_the_compiling()
compiler.await_helpers()
compile_scans()
print(len(compiler.helpers), len(kernels.scan_sorted.stats.cache_hits))
"""


def test_the_child_compiles_the_very_kernels_that_the_search_calls():
    warmup.load_kernels()
    warmup.compile_scans()
    assert len(kernels.scan_sorted.signatures) == len(kernels.scan_tallies.signatures) == 1


def test_only_a_first_start_needs_the_child(tmp_path):
    def start():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output(
            [sys.executable, "-c", FIRST_START], env=environment, text=True
        ).split()

    assert (start(), start()) == (["1", "1"], ["0", "1"])
