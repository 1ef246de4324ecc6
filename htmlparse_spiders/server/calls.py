"""What every API call goes through: its key, its limits, its credit and its log entry."""

import asyncio
import json
import sqlite3
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from ipaddress import ip_network
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from htmlparse_spiders.server.credits import Credits
from htmlparse_spiders.server.keys import Key, Keys
from htmlparse_spiders.server.refusals import Refusal
from htmlparse_spiders.server.throttle import Throttle
from htmlparse_spiders.server.usage import Usage

MAX_BODY_BYTES = 8 * 1024 * 1024  # JSON's escapes make the largest allowed `html` this much larger
_MAX_BYTES_IN_HAND = 16 * MAX_BODY_BYTES
_SECONDS_TO_SEND_A_BODY = 30
_BAD_KEYS_A_MINUTE = 20


@dataclass
class Call:
    key: Key
    parameters: dict[str, Any]
    size: int = 0
    """The bytes set aside for its body."""
    charged: int = 0
    failure: str | None = None
    """Its record's error code."""

    def text(self, name: str) -> str | None:
        """A string parameter; None if it is missing, null or blank."""
        value = self.parameters.get(name)
        if not isinstance(value, str | None):
            raise Refusal("invalid_request", f"{name} must be a string")
        return value if value and not value.isspace() else None


def refusal_response(request: Request, refusal: Refusal) -> Response:
    request.state.outcome = refusal.code
    body = refusal.body(request.url.path, request.state.request_id)
    response = Response(body, refusal.status, media_type="application/json")
    if refusal.retry_after is not None:
        response.headers["Retry-After"] = str(refusal.retry_after)
    return response


class Gate:
    def __init__(self, database: sqlite3.Connection, max_calls: int) -> None:
        self._keys, self._credits, self._usage = Keys(database), Credits(database), Usage(database)
        self._calls, self._bad_keys = Throttle("calls"), Throttle("bad keys from this address")
        self._free_places, self._free_bytes = max_calls, _MAX_BYTES_IN_HAND
        self._promised: Counter[str] = Counter()

    async def answer(
        self, request: Request, scope: str, work: Callable[[Call], Awaitable[bytes]]
    ) -> Response:
        call = None
        try:
            call = Call(self._key(request, scope), {})
            _require(call.key, scope)
            if request.scope["state"].get("is_overlong"):
                advice = "send the parameters in a JSON body"
                raise Refusal("invalid_request", f"The URL exceeds the 64 KiB size limit; {advice}")
            with self._place(call):
                self._calls.count(call.key.id, call.key.rate)
                if request.method == "HEAD":  # it would get no document, so none is made
                    response = Response(media_type="application/json")
                    del response.headers["Content-Length"]
                else:
                    query = dict(request.query_params) if scope == "html-parser" else {}
                    call.parameters = query | await self._json_body(request, call)
                    response = Response(await work(call), media_type="application/json")
        except Refusal as refusal:
            response = refusal_response(request, refusal)
        response.headers["X-Credits-Charged"] = str(call.charged if call else 0)
        if call:
            if call.failure:
                request.state.outcome = call.failure
            remaining = self._credits.account(call.key.organisation).remaining
            response.headers["X-Credits-Remaining"] = str(remaining)
            entry = (request.url.path, response.status_code, call.charged)
            self._usage.add(request.state.request_id, call.key, *entry)
        return response

    def admit(self, request: Request, scope: str) -> None:
        """For what costs nothing, and must be answered even when the server is full."""
        _require(key := self._key(request, scope), scope)
        self._calls.count(key.id, key.rate)

    @contextmanager
    def paying(self, call: Call) -> Iterator[None]:
        """Set a credit aside for the enclosed work, and take it only if the work succeeds."""
        if call.key.is_test:
            yield
            return
        name = call.key.organisation
        lack = Refusal("insufficient_credits", "The organisation has no credits left.")
        if self._credits.account(name).remaining <= self._promised[name]:
            raise lack
        self._promised[name] += 1
        try:
            yield
        finally:
            self._promised[name] -= 1
        if not self._credits.charge(name):
            raise lack
        call.charged = 1

    def _key(self, request: Request, scope: str) -> Key:
        if scope != "html-parser":
            scheme, _, text = request.headers.get("Authorization", "").partition(" ")
            text = text if scheme.lower() == "bearer" else ""
        else:
            text = request.headers.get("X-Api-Key", "")
        if key := self._keys.active(text.strip()):
            request.state.key = key.id
            return key
        self._bad_keys.count(_client(request), _BAD_KEYS_A_MINUTE)
        raise Refusal("invalid_key", "X-Api-Key is missing, wrong, revoked or expired.")

    @contextmanager
    def _place(self, call: Call) -> Iterator[None]:
        if not self._free_places:
            raise _overloaded()
        self._free_places -= 1
        try:
            yield
        finally:
            self._free_places += 1
            self._free_bytes += call.size

    def _make_room(self, call: Call, size: int) -> None:
        if size > MAX_BODY_BYTES:
            raise Refusal("invalid_request", "The body exceeds the 8 MiB size limit")
        more = max(0, size - call.size)
        if more > self._free_bytes:
            raise _overloaded()
        self._free_bytes -= more
        call.size += more

    async def _json_body(self, request: Request, call: Call) -> dict[str, Any]:
        self._make_room(call, int(request.headers.get("Content-Length", 0)))
        chunks, size = [], 0
        try:
            async with asyncio.timeout(_SECONDS_TO_SEND_A_BODY):
                async for chunk in request.stream():
                    chunks.append(chunk)
                    self._make_room(call, size := size + len(chunk))
            value = json.loads(b"".join(chunks)) if size else {}
        except (TimeoutError, ClientDisconnect):
            raise Refusal("invalid_request", "The body did not arrive whole") from None
        except (ValueError, RecursionError):
            raise Refusal("invalid_request", "The body is not valid JSON") from None
        if not isinstance(value, dict):
            raise Refusal("invalid_request", "The body must be a JSON object")
        return value


def _require(key: Key, scope: str) -> None:
    if scope not in key.scopes.split(","):
        raise Refusal("forbidden_scope", f"The key does not have the scope {scope}.")


def _client(request: Request) -> str:
    """Its address, or in IPv6 its /64, since one machine can take any address in that."""
    address = request.client.host if request.client else ""
    if ":" in address and "." not in address:
        with suppress(ValueError):
            return str(ip_network((address, 64), strict=False))
    return address


def _overloaded() -> Refusal:
    return Refusal("overloaded", "The server is full; try again shortly.", retry_after=1)
