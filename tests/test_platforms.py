"""Other platforms, as far as this one can stand in for them."""

import shutil
import sys

import pytest

from tests.support.commands import (
    ALLOW,
    HTMLPARSE,
    ROOT,
    SCRAPY,
    assert_fails,
    outcome,
    program,
    read_records,
    run,
)
from tests.support.proxies import Authority
from tests.support.servers import Site

NO_UNIX_MODULES = "import sys; sys.modules.update(fcntl=None, resource=None)"
SYSTEM_STORE = """
import runpy, ssl, certifi, os
runpy.run_path({dns!r})
certifi.where = lambda: {bundled!r}
def load(context, *_):
    if path := os.environ.get("SSL_CERT_FILE", {system!r}):
        context.load_verify_locations(path)
ssl.SSLContext.load_default_certs = load
paths = ssl.get_default_verify_paths()._replace(cafile={system!r}, capath={empty!r})
ssl.get_default_verify_paths = lambda: paths
"""


def starting_with(code, folder):
    """The command prefix that runs `code` in each Python before anything else."""
    (folder / "sitecustomize.py").write_text(code)
    return ("env", f"PYTHONPATH={folder}")


@pytest.mark.parametrize("has_links", [True, False], ids=["wheel", "checkout without links"])
def test_windows_is_pointed_to_wsl(has_links, tmp_path):
    windows = starting_with(NO_UNIX_MODULES, tmp_path)
    if not has_links:
        package = tmp_path / "htmlparse_spiders"
        shutil.copytree(ROOT / package.name, package, symlinks=True)
        for name in ("items", "pipelines", "settings"):
            (package / name).unlink()
            (package / name).write_text(f"../{name}")

    def python(code):
        return run(*windows, sys.executable, "-c", code, cwd=tmp_path)

    for command in ((*HTMLPARSE, "crawl", "a.html"), (sys.executable, ROOT / "examples/demo.py")):
        result = run(*windows, *command, cwd=tmp_path)
        assert_fails(result, "WSL")
        assert result.stderr.count("\n") == 1
    shutil.copy(ROOT / "scrapy.cfg", tmp_path)
    for result in (
        run(*windows, *SCRAPY, "crawl", "pages", cwd=tmp_path),
        python("from htmlparse_spiders import Addon"),
        python("from htmlparse_spiders import crawl; list(crawl('a.html'))"),
    ):
        assert "WSL" in result.stderr.splitlines()[-1]
        assert "fcntl" not in result.stderr
    result = python("import htmlparse_spiders as h; print(h.extract('<p>Hi')['error'])")
    assert result.stdout == "None\n" if has_links else "WSL" in result.stderr


@pytest.mark.parametrize(
    ("has_store", "has_variable", "render", "trusted"),
    [
        (False, False, "never", "bundled"),
        (True, False, "never", "system"),
        (False, True, "never", "named"),
        (False, True, "always", "named"),
    ],
)
def test_bundled_authorities_stand_in_only_for_none(
    has_store, has_variable, render, trusted, tmp_path
):
    if render == "always":
        program("chromium")
    files, sites = {}, {}
    for name in ("bundled", "system", "named"):
        (tmp_path / name).mkdir()
        authority = Authority(tmp_path / name)
        files[name], sites[name] = authority.env["SSL_CERT_FILE"], Site(tls=authority.context())
    code = SYSTEM_STORE.format(
        dns=str(ROOT / "tests/support/fake_dns/sitecustomize.py"),
        bundled=files["bundled"],
        system=files["system"] if has_store else None,
        empty=str(tmp_path),
    )
    prefix = ("env", "-u", "SSL_CERT_FILE", "-u", "SSL_CERT_DIR", *starting_with(code, tmp_path))
    prefix += (f"SSL_CERT_FILE={files['named']}",) * has_variable
    with sites["bundled"], sites["system"], sites["named"]:
        urls = [site.url for site in sites.values()]
        output = run(*prefix, *HTMLPARSE, "crawl", *urls, *ALLOW, "--render", render).stdout
    records = {record["url"]: record for record in read_records(output)}
    assert {name: outcome(records[site.url]) for name, site in sites.items()} == {
        name: "ok" if name == trusted else "tls" for name in sites
    }
    assert records[sites[trusted].url]["fetch"]["rendered"] == (render == "always")


def test_the_demo_prints_its_results_and_no_access_log(tmp_path):
    result = run(sys.executable, ROOT / "examples/demo.py", cwd=tmp_path)
    assert "The page holds an article" in result.stdout
    assert [line.split()[:2] for line in result.stderr.splitlines()] == [["3", "records"]]
