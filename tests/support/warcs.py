"""WARC files for the tests, written byte by byte so that they can be wrong."""

import gzip
from functools import partial
from uuid import uuid4

from warcio.archiveiterator import ArchiveIterator

from htmlparse_spiders.archives.members import zstd
from tests.support.commands import htmlparse, read_records
from tests.support.servers import article

DATE = "2024-03-05T12:00:00Z"


def answer(body, status="200 OK", version="HTTP/1.1", **headers):
    body = body.encode() if isinstance(body, str) else body
    given = {"Content_Type": "text/html"} | headers
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in given.items() if value]
    return "\r\n".join([f"{version} {status}", *lines, "", ""]).encode() + body


def record(url, block, kind="response", **headers):
    given = {
        "WARC_Type": kind,
        "WARC_Target_URI": url,
        "WARC_Date": DATE,
        "WARC_Record_ID": f"<urn:uuid:{uuid4()}>",
        "Content_Type": "application/http; msgtype=response",
        "Content_Length": len(block),
    } | headers
    lines = [f"{name.replace('_', '-')}: {v}" for name, v in given.items() if v is not None]
    return "\r\n".join(["WARC/1.0", *lines, "", ""]).encode() + block + b"\r\n\r\n"


def members(path, records):
    checked = partial(zstd.compress, options={zstd.CompressionParameter.checksum_flag: 1})
    return list(map({".gz": gzip.compress, ".zst": checked}.get(path.suffix, bytes), records))


def write(path, records):
    path.write_bytes(b"".join(members(path, records)))
    return path


def extracted(*arguments, **options):
    """The records, and the closing line."""
    result = htmlparse("crawl", *arguments, **options)
    assert result.returncode == 0, result.stderr
    return read_records(result.stdout), result.stderr


def answers_in(path):
    """As warcio reads them: (URL, status, headers, body)."""
    with path.open("rb") as file:
        return [
            (
                each.rec_headers["WARC-Target-URI"],
                int(each.http_headers.get_statuscode()),
                dict(each.rec_headers.headers + each.http_headers.headers),
                each.content_stream().read(),
            )
            for each in ArchiveIterator(file)
            if each.rec_type == "response"
        ]


def write_mixed(path):
    """A page in a legacy encoding, a wall, a page cut short, an image and a torn record."""
    greek = article("Νέοι πίνακες").encode("iso-8859-7")
    wall = answer("<h1>One moment</h1>", "403 Forbidden", CF_Mitigated="challenge")
    site = f"https://example.com/{path.name}"
    return write(
        path,
        [
            record(f"{site}/1", answer(greek, Content_Type="text/html; charset=iso-8859-7")),
            record(f"{site}/2", wall),
            record(f"{site}/3", answer(article()[:200]), WARC_Truncated="length"),
            record(f"{site}/4", answer(b"\x89PNG", Content_Type="image/png")),
            record(f"{site}/5", answer(article()))[:-99],
        ],
    )
