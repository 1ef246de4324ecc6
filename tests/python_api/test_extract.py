"""`extract()` with what the caller knows of the answer, the html format, and the record's type."""

import sys
from datetime import datetime, timedelta, timezone
from typing import get_args, get_type_hints, is_typeddict

import pytest

from htmlparse_spiders import RecordDict, extract
from tests.support.commands import RECORD, ROOT, content, crawl, outcome, run
from tests.support.records import documents, record_paths
from tests.support.servers import SENTENCES, article, reply

RECENT = article(body=f"<span class=date>Published 3 hours ago</span></p><p>{SENTENCES}")
GREEK = article("Νέοι πίνακες παλίρροιας")


@pytest.mark.parametrize(
    ("body", "status", "headers"),
    [
        (RECENT.encode(), 200, {"Content-Type": "text/html"}),
        (GREEK.encode("iso-8859-7"), 200, {"content-type": "text/html; charset=iso-8859-7"}),
        (b"<h1>One moment</h1>", 403, {"Content-Type": "text/html", "CF-Mitigated": "challenge"}),
        (b"{}", 200, {"Content-Type": "application/json"}),
    ],
)
def test_it_gives_the_record_that_a_crawl_gives(site, body, status, headers):
    named = {name.title().replace("-", "_"): value for name, value in headers.items()}
    url = site.add("/page", reply(body, status, **named))
    crawled = crawl([url], "--formats", "parse,html_parser,html")[url]
    given = {"status": status, "headers": headers, "fetched_at": crawled["fetch"]["fetched_at"]}
    record = extract(body, url=url, formats="parse,html_parser,html", **given)
    assert type(record) is dict
    assert documents(record) == documents(crawled)


def test_a_relative_date_counts_from_the_fetch_and_is_null_without_one():
    noon = datetime(2024, 3, 5, 14, tzinfo=timezone(timedelta(hours=2)))
    for time in (noon, "2024-03-05T12:00:00Z", "2024-03-05 12:00"):
        record = extract(RECENT, fetched_at=time)
        assert record["fetch"]["fetched_at"] == "2024-03-05T12:00:00.000Z"
        assert content(record)["publishedAt"] == "2024-03-05T09:00:00.000Z"
    record = extract(RECENT, status=200, headers=[("Server", "harbour")])
    RECORD.validate(record)
    assert (outcome(record), content(record)["publishedAt"]) == ("ok", None)


def test_rules_are_a_file_a_dict_of_hosts_or_one_hosts_rules(tmp_path):
    page = article(body=f"{SENTENCES}</p><p class=who>Ada Quay")
    (file := tmp_path / "rules.toml").write_text('["example.com"]\ntitle = ".who"')
    for rules in (file, str(file), {"example.com": {"title": ".who"}}, {"title": ".who"}):
        record = extract(page, url="https://www.example.com/a", rules=rules)
        assert content(record)["title"] == "Ada Quay"
    assert content(extract(page, url="https://example.org/", rules=file))["title"] != "Ada Quay"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"status": 20}, "HTTP status"),
        ({"fetched_at": "yesterday"}, "yesterday"),
        ({"rules": {"titel": "h1"}}, "titel"),
        ({"rules": "missing.toml"}, "missing.toml"),
    ],
)
def test_a_wrong_argument_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        extract(article(), **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-7"])
def test_the_html_format_is_the_markup_as_text(encoding):
    page = GREEK.replace(
        "<head>", "<head><meta charset=iso-8859-7>" if "7" in encoding else "<head>"
    )
    assert extract(page.encode(encoding), formats="html")["html"] == page


def test_the_type_has_every_key_of_the_schema():
    def paths(kind, above=()):
        for name, inner in get_type_hints(kind).items():
            nested = [each for each in (inner, *get_args(inner)) if is_typeddict(each)]
            is_object = nested and getattr(inner, "__origin__", None) not in (list, dict)
            yield from paths(nested[0], (*above, name)) if is_object else [(*above, name)]

    assert record_paths() <= set(paths(RecordDict))


def test_mypy_catches_a_misspelt_key(tmp_path):
    pytest.importorskip("mypy")
    (script := tmp_path / "script.py").write_text(
        "import htmlparse_spiders\n"
        "record = htmlparse_spiders.extract('')\n"
        "words: int = record['html_parser']['word_count']\n"
        "record['parse']['data']['primaryContnet']\n"
    )
    result = run(sys.executable, "-m", "mypy", "--follow-imports=silent", script, cwd=ROOT)
    errors = [line for line in result.stdout.splitlines() if ": error:" in line]
    assert len(errors) == 1, result.stdout
    assert 'no key "primaryContnet"' in errors[0]
