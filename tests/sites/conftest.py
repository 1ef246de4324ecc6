import pytest

from tests.sites.linked import crawled


@pytest.fixture
def follow(site, tmp_path):
    return lambda path, *options: crawled(site, tmp_path, site.url + path, "--follow", *options)


@pytest.fixture
def run(site, tmp_path):
    return lambda *arguments: crawled(site, tmp_path, *arguments)
