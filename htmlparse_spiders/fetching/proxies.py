"""Which proxy a request goes through, and with what credentials."""

from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes

from ada_url import URL
from scrapy import Request
from scrapy.settings import BaseSettings

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.options import Options


@dataclass(frozen=True, slots=True)
class Endpoint:
    host: str
    """An IPv6 address has no brackets."""
    port: int
    is_secure: bool = False

    @classmethod
    def of(cls, url: URL) -> "Endpoint":
        is_secure = url.protocol == "https:"
        return cls(url.hostname.strip("[]"), int(url.port or (443 if is_secure else 80)), is_secure)

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True, slots=True)
class Proxy:
    endpoint: Endpoint
    authorization: bytes | None = field(repr=False)


def proxy_for(request: Request, settings: BaseSettings) -> Proxy | None:
    """Only the user's code can set `meta`, so a proxy there is as trusted as the setting."""
    written = request.meta.get("proxy") or Options.proxy.value_in(settings)
    if not written:
        return None
    text = str(written)
    if not (text.lower().startswith(("http://", "https://")) and URL.can_parse(text)):
        # Without the value, which may hold a password.
        raise PageError(Code.CONNECTION, "A proxy must look like http://user:password@host:port")
    url = URL(text)
    authorization = basic_authorization(url) or request.headers.get("Proxy-Authorization")
    return Proxy(Endpoint.of(url), authorization)


def basic_authorization(url: URL) -> bytes | None:
    return basic(url.username, url.password) if url.username or url.password else None


def basic(name: str, password: str) -> bytes:
    """Both are percent-encoded, as in a URL."""
    return b"Basic " + b64encode(unquote_to_bytes(f"{name}:{password}"))
