import subprocess
import sys
from pathlib import Path


def test_a_short_soak_meets_no_error_and_no_warning():
    command = [sys.executable, "-m", "tests.extras.soak", "150"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.startswith("150 actions")
