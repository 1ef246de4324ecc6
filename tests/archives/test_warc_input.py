"""WARC files as other programs write them, and as disks and downloads damage them."""

import gzip
import hashlib
import random
import zipfile
import zlib

import brotli
import pytest

from htmlparse_spiders import read_warc
from htmlparse_spiders.archives.members import zstd
from tests.support.commands import (
    HTMLPARSE,
    assert_fails,
    content,
    crawl,
    htmlparse,
    outcome,
    program,
    read_records,
    run,
    start,
)
from tests.support.records import documents
from tests.support.servers import article, redirect, reply, wait_until
from tests.support.warcs import answer, extracted, members, record, write

PAGE = article("Café prices").encode()
URL = "https://example.com/a"


def chunked(body, size=40):
    parts = [body[at : at + size] for at in range(0, len(body), size)]
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in [*parts, b""])


@pytest.mark.parametrize("options", [(), ("--no-warc-compression",)], ids=["gzipped", "plain"])
def test_wgets_archive_gives_the_records_of_a_crawl(site, tmp_path, options):
    def in_chunks(handler):
        handler.begin(Transfer_Encoding="chunked", Content_Encoding="gzip")
        handler.wfile.write(chunked(gzip.compress(PAGE)))

    greek = article("Νέοι πίνακες").encode("iso-8859-7")
    pages = [
        f"{site.url}/plain",
        site.add("/chunked", in_chunks),
        site.add("/greek", reply(greek, Content_Type="text/html; charset=iso-8859-7")),
        site.add("/wall", reply("<h1>One moment</h1>", 403, CF_Mitigated="challenge")),
    ]
    others = [
        site.add("/logo.png", reply(b"\x89PNG\r\n", Content_Type="image/png")),
        site.add("/old", redirect("/plain", 301)),
        f"{site.url}/robots.txt",
    ]
    wget = program("wget"), "-q", "--no-config", "--no-proxy", "--no-hsts", "--delete-after"
    run(*wget, "--warc-file=site", *options, *pages, *others, cwd=tmp_path)
    live, hits = crawl(pages), len(site.hits)
    [archive] = tmp_path.glob("site.warc*")
    records, said = extracted(archive)

    assert len(site.hits) == hits
    assert sorted(each["url"] for each in records) == sorted([*pages, pages[0]])
    assert all(words in said for words in ("1 not_html", "1 redirect", "1 not_a_page"))
    for each in records:
        assert each["origin"] == {"via": "warc", "from": str(archive)}
        each["fetch"]["fetched_at"] = live[each["url"]]["fetch"]["fetched_at"]
        assert documents(each) == documents(live[each["url"]])


READABLE = {
    "brotli": answer(brotli.compress(PAGE), Content_Encoding="br"),
    "deflate in chunks": answer(
        chunked(zlib.compress(PAGE)), Content_Encoding="deflate", Transfer_Encoding="chunked"
    ),
    "gzip as a transfer coding": answer(
        chunked(gzip.compress(PAGE)), Transfer_Encoding="gzip, chunked"
    ),
    "decoded, with its old headers": answer(
        PAGE, Content_Encoding="gzip", Transfer_Encoding="chunked", Content_Length=120
    ),
    "decoded, with renamed headers": answer(PAGE, X_Crawler_Content_Encoding="gzip"),
    "decoded, and opening with text": answer(b"Notice: no index\n" + PAGE, Content_Encoding="gzip"),
    "joined, and opening with 0": answer(b"0\r\n" + PAGE, Transfer_Encoding="chunked"),
    "joined, and opening with a size": answer(b"a\n" + PAGE, Transfer_Encoding="chunked"),
    "decoded, as browsertrix marks it": answer(PAGE, x_orig_content_encoding="br"),
    "a blank line too many": answer(b"\r\n" + PAGE, Content_Length=len(PAGE)),
    "HTTP/2": answer(PAGE, "200", "HTTP/2", Content_Type=None, content_type="text/html"),
    "no type": answer(PAGE, Content_Type=None),
    "after an interim answer": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + answer(PAGE),
    "bare line feeds": b"HTTP/1.0 200 OK\nContent-Type: text/html\n\n" + PAGE,
}
UNREADABLE = {
    "length": (answer(PAGE[:200], Content_Length=200), {"WARC_Truncated": "length"}, "too_large"),
    "time": (
        answer(gzip.compress(PAGE)[:90], Content_Encoding="gzip"),
        {"WARC_Truncated": "time"},
        "timeout",
    ),
    "segment": (answer(PAGE), {"WARC_Segment_Number": 1}, "too_large"),
    "short": (answer(PAGE[:200], Content_Length=len(PAGE)), {}, "connection"),
    "chunks": (answer(chunked(PAGE)[:200], Transfer_Encoding="chunked"), {}, "connection"),
    "gzip": (answer(gzip.compress(PAGE)[:90], Content_Encoding="gzip"), {}, "connection"),
    "bomb": (answer(gzip.compress(b" " * 40_000_000), Content_Encoding="gzip"), {}, "too_large"),
    "part": (answer(PAGE[:200], "206 Partial Content"), {}, "connection"),
    "not HTTP": (b"hello", {}, "connection"),
}


def test_each_answer_is_read_as_it_was_stored(tmp_path):
    stored = [record(f"{URL}?{name}", block) for name, block in READABLE.items()]
    stored += [record(f"{URL}?{n}", block, **said) for n, (block, said, _) in UNREADABLE.items()]
    stored += [
        record(f"{URL}?resource", PAGE, "resource", Content_Type="text/html"),
        record(f"{URL}?marked", answer(PAGE, Content_Length=120), WARC_Truncated="length"),
        record(None, b"software: any", "warcinfo"),
        record(URL, b"GET /a HTTP/1.1\r\n\r\n", "request"),
        record(URL, b"outlink: /b", "metadata"),
        record(f"urn:pageinfo:{URL}", b"{}", "resource", Content_Type="application/json"),
        record("dns:example.com", b"20240305120000\nexample.com. IN A", Content_Type="text/dns"),
        record(URL, answer(b"GIF89a", Content_Type="image/gif"), WARC_Truncated="length"),
        record(URL, answer(b""), "revisit"),
        record(URL, b"Its text alone", "conversion", Content_Type="text/plain"),
    ]
    records, said = extracted(write(tmp_path / "all.warc.gz", stored))

    named = {each["url"].partition("?")[2]: each for each in records}
    assert {name: outcome(each) for name, each in named.items()} == {
        **dict.fromkeys([*READABLE, "resource", "marked"], "ok"),
        **{name: code for name, (_, _, code) in UNREADABLE.items()},
    }
    for name in (*READABLE, "resource", "marked"):
        assert content(named[name])["title"] == "Café prices"
        assert named[name]["fetch"]["fetched_at"] == "2024-03-05T12:00:00.000Z"
    assert "(skipped 3 not_html, 1 revisit)" in said


def test_folders_collections_and_pipes_are_read(tmp_path):
    def one(name):
        return record(f"{URL}?{name}", answer(PAGE))

    (folder := tmp_path / "all" / "night").mkdir(parents=True)
    write(folder / "a.WARC", [one("plain")])
    write(folder / "b.warc.gz", [one("whole") + one("file") + one("gzipped")])
    write(folder / "c.warc.gz", [])
    (folder / "saved.html").write_bytes(PAGE)
    with zipfile.ZipFile(folder / "d.wacz", "w") as collection:
        collection.writestr("archive/data.warc.gz", gzip.compress(one("wacz")))
    records, _ = extracted(tmp_path / "all", "-", input=one("pipe").decode())
    names = [(each["url"] or "?saved").partition("?")[2] for each in records]
    assert sorted(names) == ["file", "gzipped", "pipe", "plain", "saved", "wacz", "whole"]
    assert {outcome(each) for each in records} == {"ok"}


def test_a_collection_of_collections_is_read(tmp_path):
    with zipfile.ZipFile(inner := tmp_path / "crawl.wacz", "w") as collection:
        collection.writestr("archive/data.warc.gz", gzip.compress(record(URL, answer(PAGE))))
    with zipfile.ZipFile(outer := tmp_path / "all.wacz", "w") as collection:
        collection.write(inner, inner.name)
    assert [row["html"] for row in rows(outer)] == [PAGE]


def test_a_file_that_is_no_warc_is_named(tmp_path):
    (path := tmp_path / "urls.warc").write_text(URL)
    assert_fails(htmlparse("crawl", path), "urls.warc holds no WARC record")
    assert_fails(htmlparse("crawl", "gone.warc", cwd=tmp_path), "is not a file")


def rows(path):
    return [row for batch in read_warc(path) for row in batch.to_pylist()]


def digested(number, chance):
    block = answer(article(body=chance.randbytes(chance.choice([9, 900, 90_000])).hex()))
    digest = f"sha1:{hashlib.sha1(block).hexdigest()}"
    return record(f"{URL}{number}", block, WARC_Block_Digest=digest)


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz", "a.warc.zst"])
@pytest.mark.parametrize("harm", ["cut", "end", "changed", "junk"])
def test_damage_costs_only_its_own_record_and_is_never_silent(tmp_path, name, harm):
    chance, path = random.Random(name + harm), tmp_path / name
    for _ in range(60):
        stored = [digested(number, chance) for number in range(4)]
        good = {row["url"]: row["html"] for row in rows(write(path, stored))}
        parts = members(path, stored)
        part = parts[hurt := chance.randrange(4)]
        at = chance.choice([chance.randrange(25, 250), chance.randrange(25, len(part) - 4)])
        if harm == "changed":
            at = chance.randrange(len(part) - 150, len(part) - 9)
        parts[hurt] = {
            "changed": part[:at] + bytes([part[at] ^ 0x55]) + part[at + 1 :],
            "junk": part + b"junk" + chance.randbytes(at),
        }.get(harm, part[:at])
        parts = parts[: hurt + 1] if harm == "end" else parts
        path.write_bytes(b"".join(parts))

        found = rows(path)
        kept = [n for n in range(len(parts)) if n != hurt or harm == "junk"]
        assert {row["url"]: row["html"] for row in found if not row["error"]} == {
            f"{URL}{n}": good[f"{URL}{n}"] for n in kept
        }, (hurt, at)
        assert [row["error"] for row in found if row["error"]] == ["extraction_failed"], (hurt, at)


def test_heritrixs_gzip_field_and_browsertrixs_digests_are_read(tmp_path):
    block = answer(PAGE)
    digest = f"sha256:{hashlib.sha256(block).hexdigest()}"
    stored = record(URL, block, WARC_Block_Digest=digest, WARC_JSON_Metadata='{"issuer":"Ünï"}')
    member = gzip.compress(stored)
    member = member[:3] + b"\x04" + member[4:10] + b"\x08\0LX\x04\0\0\0\0\0" + member[10:]
    (tmp_path / "a.warc.gz.open").write_bytes(member * 2)
    write(tmp_path / "b.warc", [stored, stored.replace(b"prices", b"PRICES"), stored])
    assert [row["html"] for row in rows(tmp_path / "a.warc.gz.open")] == [PAGE] * 2
    assert [row["html"] for row in rows(tmp_path / "b.warc")] == [PAGE, None, PAGE]


@pytest.mark.parametrize("packed", [bytes, zstd.compress])
def test_a_zstandard_archive_may_open_with_a_dictionary(tmp_path, packed):
    stored = [record(f"{URL}{n}", answer(article(f"Story {n}"))) for n in range(300)]
    dictionary = zstd.train_dict(stored, 2000)
    content = packed(dictionary.dict_content)
    frames = [zstd.compress(each, zstd_dict=dictionary) for each in stored[:3]]
    frames[1] = frames[1][:-9]
    opening = b"\x5d\x2a\x4d\x18" + len(content).to_bytes(4, "little") + content
    (tmp_path / "a.warc.zst").write_bytes(opening + b"".join(frames))
    (tmp_path / "whole.warc.zst").write_bytes(zstd.compress(b"".join(stored[3:5])))
    records, _ = extracted(tmp_path, "--formats=html_parser")
    titles = [each["html_parser"].get("title", outcome(each)) for each in records]
    assert sorted(titles) == ["Story 0", "Story 2", "Story 3", "Story 4", "extraction_failed"]


@pytest.mark.parametrize("name", ["old.arc.gz", "old.gz"])
def test_an_arc_file_is_refused_by_name(tmp_path, name):
    head = b"filedesc://old.arc 0.0.0.0 20080101000000 text/plain 76\n1 0 Somebody\n"
    (tmp_path / name).write_bytes(gzip.compress(head + f"{URL} 0.0.0.0 2008 text/html 0".encode()))
    assert_fails(htmlparse("crawl", name, cwd=tmp_path), f"{name} is an ARC file")


def test_padding_between_records_is_no_damage(tmp_path):
    members = [gzip.compress(record(f"{URL}{n}", answer(PAGE))) + b"\0" * 99 for n in range(3)]
    (path := tmp_path / "a.warc.gz").write_bytes(b"".join(members))
    assert [row["error"] for row in rows(path)] == [None] * 3


def test_a_cut_file_that_was_gzipped_as_a_whole_gives_what_it_has(tmp_path):
    chance = random.Random(1)
    whole = gzip.compress(b"".join(digested(number, chance) for number in range(40)))
    (path := tmp_path / "a.warc.gz").write_bytes(whole[: len(whole) // 2])
    *found, last = rows(path)
    assert [row["url"] for row in found] == [f"{URL}{n}" for n in range(max(10, len(found)))]
    assert last["error"] == "extraction_failed"


def test_every_capture_of_a_url_has_one_record_after_a_kill_and_a_resume(tmp_path):
    stored = [record(URL, answer(article(f"Edition {number}"))) for number in range(300)]
    stored[5] = stored[5][:-99]
    archive, output = write(tmp_path / "a.warc.gz", stored), tmp_path / "out.jsonl"
    command = ("crawl", archive, "-o", output, "--resume", "--formats", "html_parser")
    with start(*HTMLPARSE, *command) as killed:
        wait_until(lambda: output.exists() and output.read_bytes().count(b"\n") > 10)
        killed.kill()
    assert "resumed" in htmlparse(*command).stderr
    records = read_records(output.read_text())
    titles = sorted(each["html_parser"].get("title", "") for each in records)
    assert titles == sorted(["", *(f"Edition {number}" for number in range(300) if number != 5)])
    [damaged] = [each for each in records if each["error"]]
    assert damaged["url"] == URL
    assert f"of {archive} is cut short or damaged" in damaged["error"]["message"]
