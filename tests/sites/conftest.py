import pytest

from tests.sites.linked import CHEAP, by_path, crawled
from tests.support.commands import ALLOW


@pytest.fixture
def follow(site, tmp_path):
    return lambda path, *options: crawled(site, tmp_path, site.url + path, "--follow", *options)


@pytest.fixture
def run(site, tmp_path):
    return lambda *arguments: crawled(site, tmp_path, *arguments)


@pytest.fixture(params=["sqlite", "redis"])
def follow_all(request, site, tmp_path):
    """Gives the records by path, and the number of links that each limit stopped."""

    def follow_all(paths, *options):
        arguments = *(site.url + path for path in paths), "--follow", *options
        if request.param == "sqlite":
            crawl = crawled(site, tmp_path, *arguments)
            records, status = crawl.records, crawl.summary
        else:
            redis = request.getfixturevalue("redis")
            assert redis.queue("add", *arguments, *CHEAP).returncode == 0
            assert redis.queue("work", *ALLOW, *CHEAP[2:]).returncode == 0
            records, status = by_path(site, redis.exported()), redis.status()
        return records, {name: limit["links"] for name, limit in status.get("limits", {}).items()}

    return follow_all
