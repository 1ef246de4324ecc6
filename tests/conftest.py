import pytest

from tests.support.redis import RedisServer
from tests.support.servers import Listener, Site


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def forbidden():
    with Listener() as listener:
        yield listener


@pytest.fixture
def redis(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


def pytest_make_parametrize_id(val, argname):
    """Bytes may hold the time, as gzip's do, and every worker must name a test alike."""
    return argname if isinstance(val, bytes) else None
