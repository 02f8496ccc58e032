import pytest


@pytest.fixture(autouse=True)
def _application(qapp):
    """Left alone, the painter would start an application that has no widgets, and later tests need them."""
