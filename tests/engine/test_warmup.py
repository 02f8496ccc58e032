import os
import subprocess
import sys

from engine import warmup
from engine.analysis import start
from engine.splits import kernels
from engine.splits.ranking import rank
from engine.splits.settings import Settings
from tests.tables import table_of

FIRST_START = """
from engine.splits import compiler, kernels
from engine.warmup import compile_scoring, share_the_compiling
share_the_compiling()
compiler.await_helpers()
list(compile_scoring())
print(len(compiler.helpers), len(kernels.scan_sorted.stats.cache_hits))
"""


def test_the_child_compiles_the_very_kernels_that_the_search_calls():
    warmup.load_kernels()
    analysis = start(table_of(x=[*"pqrpqr"], y=[*"ABCABA"]), Settings(target="y"))
    rank(analysis.sample, analysis.sample.rows)
    list(warmup.compile_scoring())
    compiled = kernels.scan_sorted, kernels.scan_tallies, kernels.regroup
    assert [len(kernel.signatures) for kernel in compiled] == [1, 1, 1]


def test_only_a_first_start_needs_the_child(tmp_path):
    def begin():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output(
            [sys.executable, "-c", FIRST_START], env=environment, text=True
        ).split()

    assert (begin(), begin()) == (["1", "1"], ["0", "1"])
