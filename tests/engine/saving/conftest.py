import pytest

from engine.export import atomic


@pytest.fixture(autouse=True)
def _fresh_start(qapp):
    """Pictures need the application; and no file is protected because an earlier test read it."""
    atomic.protect_only()
