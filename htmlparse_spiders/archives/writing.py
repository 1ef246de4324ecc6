"""One answer as the bytes of a WARC record, without the user's credentials."""

import json
import re
from base64 import b32encode
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha1
from http.client import responses as status_phrases
from io import BytesIO
from itertools import chain
from typing import Any
from uuid import uuid4

from fastwarc.stream_io import GzipWriter
from fastwarc.warc import WarcRecord, WarcRecordType
from scrapy import Request
from scrapy.http import Headers

from htmlparse_spiders import __version__
from htmlparse_spiders.archives.answers import INPUT_HEADER
from htmlparse_spiders.archives.mending import OUTPUT_HEADER
from htmlparse_spiders.fetching.logins import SECRET_NAME
from htmlparse_spiders.runs.meta import SENT
from htmlparse_spiders.userinfo import url_without_user, without_users

_GZIP_LEVEL = 3
_SECRET_PART = re.compile(rb"[^\s;,=\"]{8,}")
# A site often hands the user's own session back in these.
_LEFT_OUT = (b"set-cookie", b"set-cookie2", b"authentication-info", b"transfer-encoding")


@dataclass(slots=True)
class Answer:
    request: Request
    url: str
    status: int
    headers: Headers
    body: bytes = b""
    truncated: str | None = None
    """The value of WARC-Truncated."""
    address: object = None
    is_rendered: bool = False
    time: datetime = field(default_factory=lambda: datetime.now(UTC))


def warcinfo_bytes(output_mark: str | None, is_gzip: bool) -> bytes:
    fields = f"software: htmlparse-spiders/{__version__}\r\nformat: WARC File Format 1.1\r\n"
    headers = {"Content-Type": "application/warc-fields", OUTPUT_HEADER: output_mark}
    return _record_bytes(WarcRecordType.warcinfo, headers, fields.encode(), is_gzip)


def answer_bytes(
    answer: Answer, listed: dict[str, Any] | None, record_id: str | None, is_gzip: bool
) -> bytes:
    """`listed` describes the input whose page this is."""
    digest = sha1(answer.body, usedforsecurity=False).digest()
    headers = {
        "WARC-Record-ID": f"<urn:uuid:{record_id or uuid4()}>",
        "WARC-Date": answer.time.isoformat(timespec="microseconds").replace("+00:00", "Z"),
        "WARC-Target-URI": url_without_user(answer.url),
        "WARC-IP-Address": answer.address and str(answer.address),
        "WARC-Truncated": answer.truncated,
        "WARC-Payload-Digest": f"sha1:{b32encode(digest).decode()}",
        "Content-Type": "application/http; msgtype=response",
        INPUT_HEADER: json.dumps(listed),
    }
    return _record_bytes(WarcRecordType.response, headers, _head(answer) + answer.body, is_gzip)


def _head(answer: Answer) -> bytes:
    sent = answer.request.headers.items()
    own = (values for name, values in sent if name[:2] in (b"X-", b"x-") or SECRET_NAME.match(name))
    secrets = _SECRET_PART.findall(b" ".join(chain(answer.request.meta.get(SENT, ()), *own)))
    headers = answer.headers.copy()
    if not answer.truncated:  # the body is stored without its chunks, and a page decoded
        headers["Content-Length"] = str(len(answer.body))
    lines = [f"HTTP/1.1 {answer.status} {status_phrases.get(answer.status, '')}".encode()]
    for name, each in headers.items():
        for value in () if name.lower() in _LEFT_OUT else each:
            if b"@" in value:
                text = value.decode("latin-1")
                text = url_without_user(text) if text.startswith("//") else without_users(text)
                value = text.encode("latin-1")
            for secret in () if name.lower().startswith(b"content-") else secrets:
                value = value.replace(secret, b"REDACTED")
            lines.append(name + b": " + b" ".join(value.splitlines()))
    return b"\r\n".join([*lines, b"", b""])


def _record_bytes(
    kind: WarcRecordType, headers: dict[str, Any], block: bytes, is_gzip: bool
) -> bytes:
    record, stored = WarcRecord(), BytesIO()
    record.init_headers(kind)
    for name, value in headers.items():
        if value:
            record.headers.set(name, value)
    record.set_bytes_content(block)
    if is_gzip:
        record.write(member := GzipWriter(stored, _GZIP_LEVEL), checksum_data=True)
        member.finish()
        member.flush()
    else:
        record.write(stored, checksum_data=True)
    return stored.getvalue()
