"""Answering, in the APIs' own shape, a request that uvicorn would refuse before they see it."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from htmlparse_spiders.server.refusals import Refusal
from htmlparse_spiders.server.watching import new_request_id

_MAX_TARGET_BYTES = 65535  # the most that httptools can split into a path and a query


class Protocol(HttpToolsProtocol):
    url = b""

    def on_url(self, url: bytes) -> None:
        """The rest of an overlong one is dropped as it comes, and the gate refuses the call."""
        room = _MAX_TARGET_BYTES - len(self.url)
        if len(url) > room:
            self.scope["state"]["is_overlong"] = True
        super().on_url(url[:room])

    def send_400_response(self, msg: str) -> None:
        request_id, path = new_request_id(), self.url.partition(b"?")[0].decode("latin-1")
        cause = "The request is not valid HTTP. Percent-encode spaces and non-ASCII in a query"
        body = Refusal("invalid_request", cause).body(path, request_id)
        head = (
            "HTTP/1.1 400 Bad Request\r\ncontent-type: application/json\r\nconnection: close\r\n"
            f"content-length: {len(body)}\r\nx-request-id: {request_id}\r\n\r\n"
        )
        self.transport.write(head.encode() + body)
        self.transport.close()
