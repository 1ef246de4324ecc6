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
