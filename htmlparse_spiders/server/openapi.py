"""The OpenAPI document, built on the formats' JSON Schemas."""

from typing import Any

from htmlparse_spiders import __version__
from htmlparse_spiders.formats import DEFAULT_FORMATS, FORMATS
from htmlparse_spiders.formats.schemas import schemas
from htmlparse_spiders.inputs.rows import MAX_JOB_ID_LENGTH, MAX_TITLE_LENGTH
from htmlparse_spiders.items.metadata import SECTION_KEYS
from htmlparse_spiders.server.endpoints import HTML_PARSER_PATHS, MAX_HTML_BYTES, MIN_CHUNK_SIZE
from htmlparse_spiders.server.refusals import STATUSES, parse_code

Json = dict[str, Any]

_STRING = {"type": "string"}
_OPTIONAL = {"type": ["string", "null"]}
_SHARED_CODES = (
    "invalid_request",
    "invalid_key",
    "insufficient_credits",
    "forbidden_scope",
    "rate_limited",
    "upstream_error",
    "overloaded",
)
_PAGE_PARAMETERS = {
    "url": _OPTIONAL | {"description": "An http or https URL; fetched unless html is given."},
    "html": _OPTIONAL | {"maxLength": MAX_HTML_BYTES, "description": "At most 2 MiB of UTF-8."},
    "title": _OPTIONAL | {"maxLength": MAX_TITLE_LENGTH, "description": "A hint for the title."},
    "jobId": _OPTIONAL
    | {
        "maxLength": MAX_JOB_ID_LENGTH,
        "description": "Your name for the call. A repeat gets its result, free.",
    },
}
_HTML_PARSER_PARAMETERS = {
    "html": "The page. It wins over url.",
    "url": "An http or https URL to fetch.",
    "base_url": "What relative links resolve against.",
}


def openapi_document() -> Json:
    paths = {"/extract": {"post": _extract_operation()}, "/parse": {"post": _parse_operation()}}
    for path, sections in HTML_PARSER_PATHS.items():
        paths[path] = {
            method: _html_parser_operation(method, sections) for method in ("get", "post")
        }
    health = {"200": _answer("Calls are being served.", _object(status=_STRING, version=_STRING))}
    health["503"] = _answer("The crawl behind the server has stopped.", {"type": "object"})
    paths["/health"] = {"get": {"summary": "Whether the server works", "responses": health}}
    metrics = {
        "description": "Prometheus's text format.",
        "content": {"text/plain": {"schema": _STRING}},
    }
    paths["/metrics"] = {
        "get": {
            "summary": "Counts, latency and queue depth; the key needs the scope metrics",
            "security": [{"bearer": []}],
            "responses": {"200": metrics}
            | _parse_refusals("invalid_key", "forbidden_scope", "rate_limited"),
        }
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "htmlparse", "version": __version__},
        "paths": paths,
        "components": {
            "securitySchemes": {
                "bearer": {"type": "http", "scheme": "bearer"},
                "apiKey": {"type": "apiKey", "in": "header", "name": "X-Api-Key"},
            }
        },
    }


def _extract_operation() -> Json:
    named = schemas()
    record = named.pop("record")
    record["properties"] |= named
    for key in ("path", "input", "origin", "change", "stand_in"):  # only a crawl has these
        del record["properties"][key]
    for schema in (record, *named.values()):
        del schema["$schema"]
    formats = {
        "type": ["array", "string", "null"],
        "items": {"enum": list(FORMATS)},
        "description": f"In a string, use commas. The default is {', '.join(DEFAULT_FORMATS)}.",
    }
    size = {"type": ["integer", "null"], "minimum": MIN_CHUNK_SIZE}
    size |= {
        "description": "The most characters in a chunk. The default is the server's --chunk-size."
    }
    body = _request_body(**_PAGE_PARAMETERS, formats=formats, chunk_size=size)
    body["content"]["application/json"]["schema"]["additionalProperties"] = False
    return {
        "summary": "A page's record, in any formats; needs url or html",
        "description": "A page that failed is a 200 too, and free: see the record's error. "
        "Try again after timeout, connection, render_failed, or http_status with 408, 429 or 5xx.",
        "security": [{"bearer": []}],
        "requestBody": body | {"required": True},
        "responses": {"200": _answer("The record.", record)} | _parse_refusals(*_SHARED_CODES),
    }


def _parse_operation() -> Json:
    responses = {"200": _answer("The parse document.", _success_schema("parse"))}
    return {
        "summary": "The primary content of a page; needs url or html",
        "security": [{"bearer": []}],
        "requestBody": _request_body(**_PAGE_PARAMETERS) | {"required": True},
        "responses": responses | _parse_refusals(*_SHARED_CODES, "job_failed"),
    }


def _parse_refusals(*all_codes: str) -> Json:
    failure, responses = {"const": False}, {}
    for status, codes in _by_status(*all_codes).items():
        error = _object(code={"enum": list(map(parse_code, codes))}, message=_STRING)
        responses[status] = _answer(
            ", ".join(map(parse_code, codes)), _object(success=failure, error=error)
        )
    flat = _object(success=failure, error=_STRING, code={"const": "AUTHENTICATION_FAILED"})
    return responses | {"401": _answer("AUTHENTICATION_FAILED", flat)}


def _html_parser_operation(method: str, sections: tuple[str, ...]) -> Json:
    properties = _success_schema("html_parser")["properties"]
    result = _object(**{key: properties[key] for name in sections for key in SECTION_KEYS[name]})
    responses = {"200": _answer("The html_parser document.", result)}
    for status, codes in _by_status(*_SHARED_CODES, "fetch_failed").items():
        error = _object(code={"enum": codes}, message=_STRING, request_id=_STRING)
        responses[status] = _answer(", ".join(codes), _object(error=error))
    operation = {
        "summary": f"A page's {', '.join(sections)}; needs html or url",
        "security": [{"apiKey": []}],
        "responses": responses,
    }
    described = _HTML_PARSER_PARAMETERS.items()
    if method == "post":
        fields = {name: _OPTIONAL | {"description": text} for name, text in described}
        return operation | {"requestBody": _request_body(**fields)}
    query = [{"name": n, "in": "query", "schema": _STRING, "description": d} for n, d in described]
    return operation | {"parameters": query}


def _by_status(*codes: str) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for code in codes:
        grouped.setdefault(str(STATUSES[code]), []).append(code)
    return grouped


def _success_schema(name: str) -> Json:
    return dict(schemas()[name]["oneOf"][0])


def _object(**properties: object) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _request_body(**properties: object) -> Json:
    return {
        "content": {"application/json": {"schema": {"type": "object", "properties": properties}}}
    }


def _answer(description: str, schema: Json) -> Json:
    count = {"schema": {"type": "integer"}}
    return {
        "description": description,
        "headers": {
            "X-Request-Id": {"schema": _STRING, "required": True},
            "X-Credits-Charged": count,
            "X-Credits-Remaining": count,
        },
        "content": {"application/json": {"schema": schema}},
    }
