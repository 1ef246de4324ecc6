import pytest

from tests.support.api import Api
from tests.support.browser import chromium, page  # noqa: F401


@pytest.fixture(scope="session")
def api(tmp_path_factory):
    with Api(tmp_path_factory.mktemp("home")) as server:
        yield server


@pytest.fixture(scope="session")
def key(api):
    return api.new_key()
