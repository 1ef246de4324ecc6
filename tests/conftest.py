import compileall
import sys

import pytest

from htmlparse_spiders.support.garbage import collector_paused, settle
from tests.support.commands import ROOT, TEMPLATES
from tests.support.redis import RedisServer
from tests.support.servers import Listener, Site


def pytest_addoption(parser):
    parser.addoption("--cold", action="store_true", help="start a new interpreter for each command")


def pytest_configure(config):
    # Elsewhere the system's own libraries do not all survive a fork.
    TEMPLATES.are_used = sys.platform == "linux" and not config.option.cold
    config.add_cleanup(TEMPLATES.close)
    # Where PYTHONDONTWRITEBYTECODE is set, every process would compile the whole source again.
    for folder in ("htmlparse_spiders", "items", "pipelines", "settings"):
        compileall.compile_dir(ROOT / folder, quiet=1)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    with collector_paused():
        collected = yield
        settle()
    return collected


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
