"""An option is declared once, and every way of giving it follows."""

import shutil
import sys
from datetime import UTC, datetime
from ipaddress import ip_network

import pytest

from htmlparse_spiders import crawl
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.formats import DEFAULT_FORMATS
from htmlparse_spiders.options import OPTIONS, Options
from htmlparse_spiders.spiders.pages import PagesSpider
from tests.support.commands import ALLOW, HTMLPARSE, ROOT, SCRAPY, assert_fails, htmlparse, run
from tests.support.redis import RedisServer

DECLARATIONS = """
    stamps = Option(read.whole_from(1), 1, group=FETCHING, metavar="N", help="stamp each record")
    ink = Option(read.size, "1KB", group=FETCHING, setting="HTMLPARSE_INK", help="use this much")
"""
USE = """
from htmlparse_spiders.options import options_of

class Stamp:
    @classmethod
    def from_crawler(cls, crawler):
        options = options_of(crawler)
        with open("seen.txt", "w") as file:
            print(repr(options.stamps), repr(options.ink), file=file)
        return cls()
"""
THEIR_SPIDER = """
import scrapy

class Theirs(scrapy.Spider):
    name = "theirs"
    custom_settings = {"ADDONS": {"htmlparse_spiders.ExtractionAddon": 0}}
    stamps = options = "their own"
"""
STAMP = ("-s", 'EXTENSIONS={"stamping.Stamp": 0}')


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The environment for a copy of the package that has two more declarations."""
    folder = tmp_path_factory.mktemp("extended")
    shutil.copytree(ROOT / "htmlparse_spiders", folder / "htmlparse_spiders")
    file, place = folder / "htmlparse_spiders/options/declared.py", "class Options(Values):\n"
    file.write_text(file.read_text().replace(place, place + DECLARATIONS))
    (folder / "stamping.py").write_text(USE)
    settings = "htmlparse_spiders.settings.project"
    return {"PYTHONPATH": str(folder), "SCRAPY_SETTINGS_MODULE": settings}


@pytest.fixture
def seen(extended, tmp_path):
    (tmp_path / "a.html").write_text("<title>Tides</title>")

    def after(*command, env=None):
        result = run(*command, cwd=tmp_path, env=extended | (env or {}))
        assert result.returncode == 0, result.stderr
        return (tmp_path / "seen.txt").read_text().strip()

    return after


CALL = """
from htmlparse_spiders import crawl
list(crawl("a.html", stamps=3, ink="2KB", settings={"EXTENSIONS": {"stamping.Stamp": 0}}))
"""
JOBS = """
[jobs.a]
inputs = "a.html"
stamps = 3
ink = "2KB"
settings = { EXTENSIONS = { "stamping.Stamp" = 0 } }
"""
ARGUMENTS = ("-a", "urls=a.html", "-a", "stamps=3", "-s", "HTMLPARSE_INK=2KB")
WAYS = {
    "command": (*HTMLPARSE, "crawl", "a.html", "--stamps", "3", "--ink", "2KB", *STAMP),
    "scrapy": (*SCRAPY, "crawl", "pages", *ARGUMENTS, *STAMP),
    "jobs": (*HTMLPARSE, "schedule", "jobs.toml", "--once", "a"),
    "python": (sys.executable, "-c", CALL),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_new_declaration_reaches_a_component_typed(seen, tmp_path, way):
    (tmp_path / "jobs.toml").write_text(JOBS)
    assert seen(*WAYS[way]) == "3 2048"


def test_a_new_declaration_reaches_the_queue(seen, site, tmp_path):
    with RedisServer(tmp_path) as redis:
        add = ("queue", "add", "q", site.url, "--stamps", "2")
        assert seen(*HTMLPARSE, *add, *STAMP, env=redis.env) == "2 1024"
        work = ("queue", "work", "q", *ALLOW, "--ink", "3KB")
        assert seen(*HTMLPARSE, *work, *STAMP, env=redis.env) == "1 3072"


def test_a_new_declaration_is_read_under_another_projects_spider(seen, tmp_path):
    (tmp_path / "theirs.py").write_text(THEIR_SPIDER)
    assert seen(*SCRAPY, "runspider", "theirs.py", "-s", "HTMLPARSE_INK=2KB", *STAMP) == "1 2048"


def test_a_new_declaration_has_its_help_and_its_check_in_its_commands_alone(extended, tmp_path):
    there = {"cwd": tmp_path, "env": extended}
    assert "stamp each record (default: 1)" in htmlparse("serve", "--help", **there).stdout
    assert "--stamps" not in htmlparse("export", "--help", **there).stdout
    result = htmlparse("crawl", "a.html", "--stamps", "0", **there)
    assert_fails(result, "--stamps must be a whole number from 1, not '0'")
    assert result.returncode == 2


@pytest.mark.parametrize(
    ("name", "written", "value"),
    [
        ("follow", " Yes", True),
        ("max_depth", "0", 0),
        ("timeout", "2.5s", 2.5),
        ("max_size", "1.5 MiB", 1536 * 1024),
        ("since", "2026-01", datetime(2026, 1, 1, tzinfo=UTC)),
        ("since", "", None),
        ("state", ROOT, str(ROOT)),
        ("include", "a,b", ("a,b",)),
        ("formats", ["Markdown", "parse"], ("parse", "markdown")),
        ("render", "AUTO", "auto"),
        ("allow_network", ["10.1.2.3/8, ::1"], ("10.0.0.0/8", "::1/128")),
        ("allow_network", ip_network("10.0.0.0/8"), ("10.0.0.0/8",)),
        ("set", ["A=b=c"], {"A": "b=c"}),
    ],
)
def test_a_value_is_read_and_reads_as_itself(name, written, value):
    """The command hands the spider what it has read."""
    assert getattr(Options({name: written}), name) == value
    assert getattr(Options({name: value}), name) == value


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("follow", "no"),
        ("max_pages", 2.5),
        ("max_pages", True),
        ("timeout", float("nan")),
        ("timeout", 0),
        ("max_size", 0),
        ("max_size", "9" * 400),
        ("since", "soon"),
        ("state", True),
        ("state", ["a", "b"]),
        ("exclude", "("),
        ("wait_for", "p["),
        ("render", "sometimes"),
        ("allow_network", "lan"),
        ("proxy", "socks5://ann:secret@127.0.0.1:1"),
        ("set", "A"),
    ],
)
def test_a_bad_value_is_named_at_the_call(name, value):
    with pytest.raises(ValueError, match=f"^{name}") as raised:
        crawl("a.html", **{name: value})
    assert "secret" not in str(raised.value)


def test_every_default_can_be_read():
    defaults = {name: getattr(Options({}), name) for name in OPTIONS}
    assert (defaults["formats"], defaults["max_size"]) == (DEFAULT_FORMATS, 3 * 1024**2)


def test_a_subclass_adds_its_own_arguments_and_scrapyds_pass():
    class Mine(PagesSpider):
        def __init__(self, *, colour="red", **others):
            super().__init__(urls="https://example.com/", **others)

    spider = Mine(colour="blue", formats="markdown", _job="7")
    assert (spider.formats, spider._job) == (("markdown",), "7")
    with pytest.raises(RunError, match=r"unknown argument 'timeout'.*colour"):
        Mine(timeout="5")


def test_the_command_loads_no_format_before_it_runs():
    script = """
import sys
from htmlparse_spiders.cli import main
try:
    main(["--help"])
finally:
    print({"scrapy", "htmlparse_spiders.items"}.intersection(sys.modules))
"""
    assert run(sys.executable, "-c", script).stdout.endswith("set()\n")
