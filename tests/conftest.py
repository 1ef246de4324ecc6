import pytest

from tests.support.servers import Listener, Site


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def forbidden():
    with Listener() as listener:
        yield listener
