"""The docs' examples run, with example.com served on loopback, and their tables match the code."""

import os
import re
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from scrapy.settings import Settings

from htmlparse_spiders import Addon
from htmlparse_spiders.errors import Code
from htmlparse_spiders.options import OPTIONS
from htmlparse_spiders.spiders.pages import PagesSpider
from tests.support.api import Api
from tests.support.commands import ROOT, program, run, start
from tests.support.documents import tide_pdf
from tests.support.redis import RedisServer
from tests.support.servers import SENTENCES, article, behind, reply

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
# .ci/run runs the first; the next three have tests of their own; the rest need the corpora.
RUN_ELSEWHERE = re.compile(
    r"python3 -m venv|scrapyd-deploy|langchain_core|llama_index|python -m (benchmarks|training)"
)
FETCHES = re.compile(
    r"htmlparse (?:crawl|read|queue (?:add|work) \w+)|scrapy (?:crawl|runspider) \S+"
)
EXPORTED = re.compile(r"^([A-Z_]+)=(.*)\n", re.MULTILINE)
KETTLE = """<title>Copper kettle</title><h1>Copper kettle</h1><p>Product code: CK-200</p>
<p><del>£59.99</del> £44.50</p><button>Add to basket</button>"""
APP = """<title>Ferry times</title><div id=root></div><script>root.innerHTML = `<article>
<h1>Ferry times</h1><p>The first ferry leaves the north slipway at seven, and the last comes back
at dusk.</article>`</script>"""
POSTS = {
    "ann": "Does anyone know whether the moorings by the north slipway dry out at low water?",
    "bob": "They do at spring tides, for about two hours. My boat sat on the mud last week.",
    "cleo": "Ask the harbour office for one of the outer moorings, which stay afloat all year.",
}
THREAD = "<title>Moorings</title><h1>Moorings</h1>" + "".join(
    f"<div class=post><a class=author href=/member/{name}>{name}</a> <time>{day} March 2026, "
    f"09:15</time><div class=content><p>{text}</div></div>"
    for day, (name, text) in enumerate(POSTS.items(), 1)
)


def examples(page):
    return [
        (language, name, text)
        for language, name, text in BLOCK.findall(page.read_text())
        if name or (language in ("sh", "python", "output") and not RUN_ELSEWHERE.search(text))
    ]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, site, tmp_path):
    story = site.add("/news/tide-tables", (ROOT / "examples/pages/tide-tables.html").read_text())
    site.add("/sitemap.xml", reply(f"<urlset><url><loc>{story}</loc></url></urlset>"))
    site.add("/feed.xml", reply(f"<rss><channel><item><link>{story}</link></item></channel></rss>"))
    site.add("/news/no-such-story", reply("", 404))
    site.add("/manual/", article("Pilot's manual", f"{SENTENCES} <a href=bank>Read on</a>."))
    site.add("/shop/kettle", KETTLE)
    site.add("/tides.pdf", reply(tide_pdf(), Content_Type="application/pdf"))
    site.add("/manual/bank", article("Crossing the bank"))
    site.add("/app", APP)
    site.add("/forum/", article("Harbour forum", "<a href=moorings>Moorings</a>"))
    site.add("/forum/moorings", THREAD)
    members = article("Members", f"{SENTENCES} <a href=minutes>Read</a> <a href=bye>Log out</a>")
    site.add("/members/", behind("session=4f9a1c", members, "Cookie"))
    (tmp_path / "scrapy.cfg").write_text((ROOT / "scrapy.cfg").read_text())
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "urls.txt").write_text(story)
    env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "no_proxy": "*"}
    swaps = {"https://example.com": site.url, '["example.com"': '["127.0.0.1"'}
    swaps["_example.com\t"] = "_127.0.0.1\t"
    swaps["[jobs.news]"] = '[jobs.news]\nallow_network = "127.0.0.1"'
    # The examples' own choice of network would replace this one.
    swaps["10.20.0.0/16"] = "127.0.0.1"

    printed = ""
    with ExitStack() as stack:
        for language, name, text in examples(page):
            for old, new in swaps.items():
                text = text.replace(old, new)
            if name:
                (tmp_path / name).write_text(text)
            elif language == "output":  # of the example before it
                assert _lines(printed) == _lines(text)
            elif text.startswith("htmlparse serve"):
                api = stack.enter_context(Api(tmp_path, *text.split()[2:], "--port", 0))
                env |= api.env
                swaps["http://127.0.0.1:8000"] = api.url
            elif text == "htmlparse schedule jobs.toml\n":
                with start(*text.split(), cwd=tmp_path, env=env) as scheduler:
                    first_line = scheduler.stderr.readline()
                    scheduler.terminate()
                assert "first runs at" in first_line
            else:
                if "htmlparse queue" in text:
                    env |= stack.enter_context(RedisServer(tmp_path)).env
                if "--render" in text:
                    program("chromium")
                printed = _run_example(language, text, tmp_path, env)
                env |= dict(EXPORTED.findall(printed))
                printed = EXPORTED.sub("", printed)


def _lines(printed):
    """Pages finish in any order, and take any time."""
    return sorted(re.sub(r" in [\d.]+ s\b", "", printed).splitlines())


def _run_example(language, text, folder, env):
    """Gives what it prints on both streams, and the variables that it exports."""
    if language == "python":
        text = re.sub(r"(\ba?crawl\(.*)\):", r"\1, allow_network='127.0.0.1'):", text)
        command = (sys.executable, "-c", text)
    else:
        text = FETCHES.sub(r"\g<0> -s HTMLPARSE_ALLOW_NETWORKS=127.0.0.1", text)
        exports = "".join(f"echo {n}=${n}\n" for n in re.findall(r"^export (\w+)", text, re.M))
        command = ("bash", "-ec", text.replace("curl ", "curl --fail ") + exports)
    result = run(*command, cwd=folder, env=env)
    assert result.returncode == 0, text + result.stderr
    assert "ERROR" not in result.stderr
    return result.stderr + result.stdout


def table(name, heading):
    section = (ROOT / "docs" / name).read_text().partition(heading)[2].partition("\n\n#")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]
    return {row[0].strip(" `"): [cell.strip() for cell in row[1:]] for row in rows}


def test_the_settings_page_lists_exactly_the_declared_options():
    def flag(option):
        written = "INPUT..." if option.name == "urls" else option.flag
        return f"`{written}`" if option.group else ""

    settings = Settings()
    settings.setmodule("htmlparse_spiders.settings.project")
    Addon().update_settings(settings)
    options = OPTIONS.values()
    assert {name: row[:2] for name, row in table("settings.md", "\n## Settings").items()} == {
        each.setting: [flag(each), "" if value in (None, ()) else str(value)]
        for each in options
        if each.setting
        for value in [settings[each.setting]]
    }
    arguments = {name: row[0] for name, row in table("settings.md", "## Spider arguments").items()}
    assert arguments == {each.name: flag(each) for each in options if each.is_argument}
    assert sorted(arguments) == PagesSpider.arguments()
    assert {name: row[0] for name, row in table("settings.md", "## The commands' own").items()} == {
        each.flag: ", ".join(f"`{command}`" for command in each.group.commands)
        for each in options
        if not (each.setting or each.is_argument)
    }


def test_every_error_code_is_documented():
    assert list(table("formats.md", "| `error.code`")) == list(Code)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
