"""Documents are read wherever a page is."""

import gzip
import json
from time import sleep

import pyarrow as pa
import pyarrow.parquet as pq

from tests.support.commands import ALLOW, content, crawl, htmlparse, outcome, program, read_records
from tests.support.documents import WORD_TYPE, docx, mhtml, paragraph, tide_pdf
from tests.support.servers import article, hang, reply, with_validators

MIB = 2**20
TITLE = "Tide tables"
FILES = {
    "a.pdf": (tide_pdf(), "application/pdf"),
    "b.docx": (docx(paragraph(TITLE, "Title"), paragraph("High water is at six.")), WORD_TYPE),
    "c.txt": (b"Tide tables\n\nHigh water is at six.", "text/plain"),
    "d.md": (b"# Tide tables\n\nHigh water is at six.", "text/markdown"),
    "e.mhtml": (mhtml(article(TITLE)), "multipart/related"),
}
ALL_READ = dict.fromkeys(FILES, TITLE)


def titles(*arguments, **options):
    """By each file's name; an error's code where it has one."""
    result = htmlparse("crawl", *arguments, *ALLOW, **options)
    return {
        (each["url"] or each["path"]).rpartition("/")[2]: (
            outcome(each) if each["error"] else content(each)["title"]
        )
        for each in read_records(result.stdout)
    }


def serve(site, folder="", kind=None):
    return [
        site.add(f"{folder}/{name}", reply(file, Content_Type=kind or own))
        for name, (file, own) in FILES.items()
    ]


def test_linked_and_archived_and_with_html_only_passed_over(site, tmp_path):
    serve(site)
    start = site.add("/start", article("Start", " ".join(f"<a href={n}>{n}</a>" for n in FILES)))
    archive, summary = tmp_path / "kept.warc.gz", tmp_path / "summary.json"
    assert titles(start, "--follow", "--warc", archive) == ALL_READ | {"start": "Start"}
    assert titles(archive) == ALL_READ | {"start": "Start"}
    for arguments in ([start, "--follow"], [archive]):
        assert titles(*arguments, "--html-only", "--summary", summary) == {"start": "Start"}
        assert json.loads(summary.read_text())["skipped"]["not_html"] == len(FILES)
    listed = titles(*serve(site), "--html-only")
    assert listed == dict.fromkeys(FILES, "not_html")


def test_types_and_limits_go_by_the_first_bytes(site):
    large = tide_pdf(padding=4 * MIB)

    def slow(handler):
        handler.begin(Content_Type="application/pdf", Content_Length=len(large))
        sleep(8.5)
        handler.wfile.write(large)

    def download(handler):
        handler.begin(Content_Type="application/octet-stream", Content_Length=900 * MIB)
        handler.wfile.write(bytes(100))
        hang(handler)

    read = [
        *serve(site, "/any", "application/octet-stream"),
        *serve(site, "/wrong", "application/x-download")[:2],
        site.add("/slow", slow),
        site.add("/as-html", reply(large)),
        site.add("/zipped", reply(gzip.compress(large), Content_Encoding="gzip")),
    ]
    failed = {
        site.add("/huge", reply(tide_pdf(padding=31 * MIB))): "too_large",
        site.add("/long", reply("word " * MIB, Content_Type="text/plain")): "too_large",
        site.add("/download", download): "not_html",
        site.add("/gone", reply("Not found here", 404, Content_Type="text/plain")): "http_status",
    }
    records = crawl([*read, *failed])
    assert {url: outcome(each) for url, each in records.items()} == dict.fromkeys(
        read, "ok"
    ) | failed
    assert {content(records[url])["title"] for url in read} == {TITLE}
    urls = site.url + "/slow", site.add("/larger", reply(tide_pdf(padding=6 * MIB)))
    limited = titles(*urls, "--max-size", "5MiB", "--timeout", "4", "-s", "RETRY_TIMES=0")
    assert limited == {"slow": "timeout", "larger": "too_large"}


def test_feeds_and_sitemaps_that_are_called_plain_text_are_still_indexes(site):
    [first, second, *_] = serve(site)
    feed = f"<rss><channel><item><link>{first}</link></item></channel></rss>"
    urls = [
        site.add("/news", reply(feed, Content_Type="text/plain")),
        site.add("/sitemap.txt", reply(second, Content_Type="text/plain")),
    ]
    assert titles(*urls) == {"a.pdf": TITLE, "b.docx": TITLE}


def test_a_folder_and_a_table(tmp_path):
    (folder := tmp_path / "saved").mkdir()
    (folder / "page.html").write_text(article("Page"))
    (folder / "README.md").write_text("# About\n\nThese pages were saved on Monday.")
    (folder / "robots.txt").write_text("User-agent: *\nDisallow:")
    (folder / "urls.txt").write_text("https://example.com/\n")
    assert titles(folder, "--formats", "parse,markdown", "--output-dir", folder, "-o", "-")
    assert len(list(folder.glob("markdown/*.md"))) == 1
    assert titles(folder) == {"page.html": "Page"}
    for name, (file, _) in FILES.items():
        (folder / name).write_bytes(file)
    assert titles(folder) == ALL_READ | {"page.html": "Page", "README.md": "About"}
    assert titles(folder, "--html-only") == {"page.html": "Page"}

    urls = [f"https://example.com/{name}" for name in FILES]
    table = pa.table({"url": urls, "html": [file for file, _ in FILES.values()]})
    pq.write_table(table, tmp_path / "files.parquet")
    assert titles(tmp_path / "files.parquet") == ALL_READ


def test_named_files_are_read_but_a_txt_file_is_a_list(site, tmp_path):
    (tmp_path / "urls.txt").write_text(serve(site)[0])
    (tmp_path / "d.md").write_bytes(FILES["d.md"][0])
    (tmp_path / "large.pdf").write_bytes(tide_pdf(padding=33 * MIB))
    found = titles(*tmp_path.iterdir(), "--max-size", "40MB")
    assert found == {"a.pdf": TITLE, "d.md": TITLE, "large.pdf": TITLE}


def test_a_second_run_tells_new_text_from_a_new_file(site, tmp_path):
    def changes(**files):
        urls = [site.add(f"/{name}", route) for name, route in files.items()]
        records = crawl(urls, "--state", tmp_path / "state.db")
        return [records[url]["change"] for url in urls], records

    def made(day, sentence="High water is at six."):
        return reply(tide_pdf(sentence, info=f"/CreationDate (D:202401{day})"))

    tagged = with_validators(tide_pdf(), '"1"')
    assert changes(same=made(10), edited=made(10), cut=made(10), tagged=tagged)[0] == ["new"] * 4
    edited, cut = made(11, "High water is at ten."), reply(tide_pdf()[:-60])
    found, records = changes(same=made(11), edited=edited, cut=cut, tagged=tagged)
    assert found == ["unchanged", "changed", None, "unchanged"]
    assert content(records[f"{site.url}/tagged"])["title"] == TITLE


def test_the_browser_is_not_asked_for_a_document(site):
    program("chromium")
    assert titles(*serve(site), "--render", "always") == ALL_READ
    assert {len(site.hits_on(f"/{name}")) for name in FILES} == {1}


def test_a_queues_entries_say_whether_documents_are_read(redis, site):
    first, second, *_ = serve(site)
    redis.queue("add", first)
    redis.queue("add", second, "--html-only")
    redis.queue("work", *ALLOW)
    assert {each["url"]: outcome(each) for each in redis.exported()} == {
        first: "ok",
        second: "not_html",
    }
