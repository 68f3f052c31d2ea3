import pytest


@pytest.fixture(autouse=True)
def no_static_files(settings):
    """Each new test client would list them all again, and these tests make many."""
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if not name.startswith("servestatic")]
