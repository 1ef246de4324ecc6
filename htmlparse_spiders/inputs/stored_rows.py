"""Rows of our own outputs as inputs, so that what was fetched once can be extracted again."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.fetching.responses import read_stored_answer, utc_time
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import timestamp


def is_our_row(columns: Mapping[str, Any]) -> bool:
    """Whether it is a record with the html format, or a flat row that we wrote with that column."""
    is_record = {"fetch", "error"} <= columns.keys() and isinstance(columns["fetch"], dict | None)
    return "html" in columns and (is_record or {"final_url", "error_message"} <= columns.keys())


def page_from_our_row(url: str | None, row: Mapping[str, Any], *, may_fetch: bool) -> Page:
    """The documents that the row holds are left behind."""
    page = Page(url=url, path=_text(row, "path"), job_id=_text(row, "id"))
    page.title_hint, page.base_url = _text(row, "title_hint"), _text(row, "base_url")
    page.columns = _gathered(row, "input")
    origin = {key: value for key, value in _gathered(row, "origin").items() if value}
    if "via" in origin and "from" in origin:
        page.origin = _as_in_a_record(origin)
    html = row["html"] if isinstance(row["html"], bytes) else _text(row, "html")
    if html is None and url and may_fetch and origin.get("via") != "warc":
        page.path = None  # an entry never opens a local file
        return page
    page.html, page.is_stored = html, True
    _read_fetch(page, _object(row.get("fetch")) or row)
    if _text(row, "html_file"):
        message = "The CSV holds only the start of this page. Extract from JSON Lines or Parquet."
        page.error = Problem(Code.TOO_LARGE, message)
    elif html is None:
        page.error = _earlier_problem(row) or Problem(Code.NOT_HTML, "The row has no html.")
    return page


def _gathered(row: Mapping[str, Any], name: str) -> dict[str, Any]:
    """A CSV spreads an object over columns such as `input.team`."""
    start = f"{name}."
    spread = {key.removeprefix(start): cell for key, cell in row.items() if key.startswith(start)}
    return _object(row.get(name)) | spread


def _as_in_a_record(origin: dict[str, Any]) -> dict[str, Any]:
    if str(origin.get("depth")).isdecimal():
        origin["depth"] = int(origin["depth"])
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        origin["published_at"] = timestamp(utc_time(origin["published_at"]))
    return origin


def _read_fetch(page: Page, fetch: Mapping[str, Any]) -> None:
    if not (url := _text(fetch, "final_url")):
        return
    try:
        # They were read as Latin-1, and go back as the bytes that they were.
        headers = {k: v.encode("latin-1") for k, v in _object(fetch.get("headers")).items()}
        read_stored_answer(page, url, int(fetch["status"]), headers, _text(fetch, "fetched_at"))
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        page.error = Problem(Code.INVALID_URL, "The row's status, headers or time is wrong.")
    if page.fetch:
        page.fetch.rendered = fetch.get("rendered") is True


def _earlier_problem(row: Mapping[str, Any]) -> Problem | None:
    error = _object(row.get("error")) or {
        "code": row.get("error"),
        "message": row.get("error_message"),
    }
    is_known = error.get("code") in list(Code)
    return Problem(Code(error["code"]), str(error.get("message"))) if is_known else None


def _text(row: Mapping[str, Any], name: str) -> str | None:
    return value if isinstance(value := row.get(name), str) and value else None


def _object(value: Any) -> dict[str, Any]:
    """A flat row holds it as JSON."""
    try:
        value = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
