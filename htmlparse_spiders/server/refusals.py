"""The errors that the APIs answer with, and each API's way of writing them."""

from typing import Any

from htmlparse_spiders.output.files import json_bytes

_PARSE_CODES = {
    "invalid_request": "INVALID_BODY",
    "job_failed": "VALIDATION_FAILED",
}
STATUSES = {
    "invalid_request": 400,
    "job_failed": 400,
    "invalid_key": 401,
    "insufficient_credits": 402,
    "forbidden_scope": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "rate_limited": 429,
    "fetch_failed": 502,
    "upstream_error": 502,
    "overloaded": 503,
}


class Refusal(Exception):
    def __init__(self, code: str, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.retry_after = code, message, retry_after
        self.status = STATUSES[code]

    def body(self, path: str, request_id: str) -> bytes:
        """In the shape of the API that `path` belongs to."""
        is_parse = path in ("/parse", "/extract", "/console", "/metrics")
        return json_bytes(self._for_parse() if is_parse else self._for_html_parser(request_id))

    def _for_html_parser(self, request_id: str) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": self.message, "request_id": request_id}}

    def _for_parse(self) -> dict[str, Any]:
        if self.code == "invalid_key":
            message = "Authentication failed for strategy: api-key"
            return {"success": False, "error": message, "code": "AUTHENTICATION_FAILED"}
        start = "Invalid request body: " if self.code == "invalid_request" else ""
        error = {"code": parse_code(self.code), "message": start + self.message}
        return {"success": False, "error": error}


def parse_code(code: str) -> str:
    return _PARSE_CODES.get(code, code.upper())
