"""The id that every answer carries."""

from secrets import token_hex
from time import time_ns

from starlette.types import ASGIApp, Message, Receive, Scope, Send


def new_request_id() -> str:
    """In order of time, which keeps the usage log's index cheap to write."""
    return f"req_{time_ns() // 1_000_000:011x}{token_hex(8)}"


def with_request_ids(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        request_id = new_request_id()
        scope.setdefault("state", {})["request_id"] = request_id

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = [
                    (b"x-request-id", request_id.encode()),
                    (b"x-content-type-options", b"nosniff"),
                ]
                message["headers"] = [*message["headers"], *own]
            await send(message)

        await app(scope, receive, send_with_id)

    return wrapped
