"""htmlparse mcp, through the SDK's own client."""

import asyncio
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import yaml
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from htmlparse_spiders import extract
from tests.support.commands import ALLOW, HTMLPARSE, ROOT, environment, has_ended, program, start
from tests.support.servers import SENTENCES, Site, article, hang, redirect, reply, wait_until

PAGES = ROOT / "examples/pages"


class Agent:
    def __init__(self, portal, client, folder):
        self.portal, self.client, self.folder = portal, client, folder

    def call(self, url, **more):
        arguments = {"url": str(url)} | more
        result = self.portal.call(self.client.call_tool, "read_page", arguments)
        return result.is_error, result.content[0].text

    def read(self, url, **more):
        is_error, text = self.call(url, **more)
        assert not is_error, text
        _, head, body = text.split("---\n", 2)
        return yaml.safe_load(head), body.strip()

    def refusal(self, url, **more):
        is_error, text = self.call(url, **more)
        assert is_error, text
        return text


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    folder = tmp_path_factory.mktemp("allowed")
    arguments = [*HTMLPARSE[1:], "mcp", *ALLOW, "--allow-folder", str(folder)]
    server = StdioServerParameters(command=HTMLPARSE[0], args=arguments, env=environment())
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as c:
        yield Agent(portal, c, folder)


def test_it_gives_a_pages_facts_outline_and_markdown(agent, site):
    [tool] = agent.portal.call(agent.client.list_tools).tools
    assert (tool.name, tool.input_schema["required"]) == ("read_page", ["url"])
    url = site.add("/story", html := (PAGES / "tide-tables.html").read_text())
    about, markdown = agent.read(url)
    record = extract(html, url=url, formats="parse,markdown")
    assert markdown == record["markdown"]
    assert about == {
        "url": url,
        "title": "Harbour prints new tide tables",
        "author": "Ada Quay",
        "published_at": "2026-03-05T08:30:00.000Z",
        "verdict": record["parse"]["data"]["consumability"]["reason"],
        "part": "1 of 1",
        "outline": {1: "## Where to get them"},
    }


def test_a_long_page_comes_in_parts_and_sections_from_one_fetch(agent, site):
    def section(n):
        text = "".join(f"<p>Mark {n}.{m}. {SENTENCES}</p>" for m in range(25))
        return f"<h2 id=buoy-{n}>Buoy {n}</h2>{text}<h3>Light {n}</h3><p>It flashes {n} times.</p>"

    url = site.add(
        "/long", html := article(body=f"{SENTENCES}</p>{''.join(map(section, range(12)))}")
    )
    about, first = agent.read(url)
    count = int(about["part"].split()[-1])
    site.add("/long", article("Rewritten"))
    rest = [agent.read(url, part=n)[1] for n in range(2, count + 1)]
    assert count > 2
    assert max(map(len, rest)) < 20_100
    whole = re.sub(r"\n\n\[For what follows.*", "", "\n\n".join([first, *rest]))
    assert whole == extract(html, url=url, formats="markdown")["markdown"]

    assert about["outline"][15] == "## Buoy 7"
    for name in (15, "buoy 7", "## Buoy 7", "#buoy-7"):
        about, text = agent.read(url, section=name)
        assert (text[:9], text[-19:]) == ("## Buoy 7", "It flashes 7 times.")
    assert about["outline"] == {16: "### Light 7"}
    assert "no section 'Fog'" in agent.refusal(url, section="Fog")
    assert f"the last is {count}" in agent.refusal(url, part=99)
    assert len(site.hits_on("/long")) == 1
    assert agent.read(url)[0]["title"] == "Rewritten"


def test_a_teaser_and_a_failure_say_what_they_are(agent, site):
    about, _ = agent.read(site.add("/teaser", (PAGES / "members-only.html").read_text()))
    assert about["verdict"].startswith("Not the whole text.")
    assert "404" in agent.refusal(site.add("/gone", reply("", 404)))
    assert "--render" in agent.refusal(
        site.add("/app", "<div id=root></div><script src=a></script>")
    )
    assert "invalid_url" in agent.refusal("tide tables")


def test_it_reaches_no_other_private_address_and_obeys_robots_txt(agent, site, forbidden):
    site.add("/robots.txt", reply("User-agent: *\nDisallow: /no", Content_Type="text/plain"))
    assert "robots_disallowed" in agent.refusal(f"{site.url}/no")
    named = f"http://127-0-0-2.test:{forbidden.port}/"
    for url in (forbidden.url, named, site.add("/away", redirect(forbidden.url))):
        assert "--allow-network" in agent.refusal(url)
    assert not forbidden.contacts


def test_it_reads_only_the_files_in_an_allowed_folder(agent, tmp_path):
    (inside := agent.folder / "tide tables.html").write_text(article())
    (outside := tmp_path / "private.html").write_text(article())
    (agent.folder / "link.html").symlink_to(outside)
    for name in (inside, inside.as_uri()):
        assert agent.read(name)[1] == SENTENCES
    climbing = agent.folder / ".." / tmp_path.name / outside.name
    names = outside, outside.as_uri(), agent.folder / "link.html", climbing, tmp_path / "missing"
    [refusal] = set(map(agent.refusal, names))
    assert "--allow-folder" in refusal
    assert "no such file" in agent.refusal(agent.folder)


def test_a_slow_page_holds_up_no_other_call(agent, site):
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(agent.call, site.add("/slow", hang))
        wait_until(lambda: site.hits_on("/slow"))
        assert agent.read(f"{site.url}/quick")[0]["title"] == "Page /quick"
        assert not slow.done()
        site.closing.set()


def test_by_default_it_reads_no_file_and_nothing_on_this_machine(site, tmp_path):
    (file := tmp_path / "page.html").write_text(article())

    async def ask():
        server = StdioServerParameters(
            command=HTMLPARSE[0], args=[*HTMLPARSE[1:], "mcp"], cwd=tmp_path
        )
        async with Client(server) as client:
            names = site.url, str(file), file.as_uri()
            return [await client.call_tool("read_page", {"url": name}) for name in names]

    assert all(result.is_error for result in asyncio.run(ask()))
    assert not site.hits


def test_it_renders_and_sends_a_header_only_where_the_user_said(site):
    program("chromium")
    shell = f"<div id=root></div><script>root.innerHTML = `{article()}`</script>"
    options = "--render", "--header", "X-Token: sesame", "--login-origin", site.url

    async def ask(*urls):
        arguments = [*HTMLPARSE[1:], "mcp", *ALLOW, *options]
        async with Client(StdioServerParameters(command=HTMLPARSE[0], args=arguments)) as client:
            return [await client.call_tool("read_page", {"url": url}) for url in urls]

    with Site() as other:
        results = asyncio.run(ask(site.add("/app", shell), other.url))
    assert all(SENTENCES in result.content[0].text for result in results)
    assert site.hits_on("/app")[0].headers["X-Token"] == "sesame"
    assert not any(hit.headers["X-Token"] for hit in other.hits)


def test_it_ends_with_its_input_and_leaves_no_worker():
    with start(*HTMLPARSE, "mcp", stdin=subprocess.PIPE) as process:
        wait_until(lambda: psutil.Process(process.pid).children())
        workers = psutil.Process(process.pid).children()
        assert (process.communicate(timeout=120), process.returncode) == (("", ""), 0)
    wait_until(lambda: all(map(has_ended, workers)))
