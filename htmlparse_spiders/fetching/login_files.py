"""Reading the files that hold a log-in. No message quotes them."""

import re
from collections.abc import Iterable, Iterator
from http.cookiejar import Cookie
from netrc import NetrcParseError, netrc
from pathlib import Path
from tempfile import NamedTemporaryFile
from time import time

from htmlparse_spiders.errors import RunError, cause_of
from htmlparse_spiders.options import Options

# Domain, subdomains too, path, https only, expiry, name, value.
_COOKIE = re.compile(
    r"(#HttpOnly_)?(\S+?)(?::\d+)?\t(TRUE|FALSE)\t(/[^\t]*)\t(TRUE|FALSE)\t(-?[\d.]*)"
    r"\t([^\0\t]*)\t?([^\0\t]*)",
    re.IGNORECASE,
)


def read_headers(given: Iterable[str]) -> Iterator[tuple[str, str]]:
    for each in given:
        lines: Iterable[str] = [each]
        if each.startswith("@"):
            lines = Options.header.read(_text(each[1:]).splitlines(), f"each line of {each[1:]}")
        for name, _, value in (line.partition(":") for line in lines):
            yield name.strip(), value.strip()


def read_cookies(path: str) -> list[Cookie]:
    """Not with `MozillaCookieJar`, which needs a certain first line and drops session cookies."""
    text, cookies = _text(path), []
    if text.lstrip().startswith(("[", "{")):
        raise RunError(f"{path} is JSON; export the cookies in the Netscape (cookies.txt) format")
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or (line.startswith("#") and not line.lower().startswith("#httponly_")):
            continue
        fields = line.split("\t") if "\t" in line else line.split(maxsplit=6)  # as when pasted
        if not (found := _COOKIE.fullmatch("\t".join(map(str.strip, fields)))):
            raise RunError(
                f"line {number} of {path} is not a cookie in the Netscape (cookies.txt) format; "
                "for a Cookie header's text, use --header 'Cookie: ...'"
            )
        http_only, domain, is_wide, folder, secure, expiry, name, value = found.groups()
        domain = "." * (is_wide.upper() == "TRUE") + domain.lstrip(".")
        seconds = expiry.partition(".")[0]
        expires = int(seconds) or None if seconds.isdecimal() else None
        flags = {"secure": secure.upper() == "TRUE", "http_only": bool(http_only)}
        cookies.append(cookie(name, value, domain, folder, expires, **flags))
    if not (fresh := [each for each in cookies if not each.is_expired(int(time()))]):
        fault = "only cookies that have expired" if cookies else "no cookies"
        raise RunError(f"{path} holds {fault}; log in, and export them again")
    return fresh


def cookie(
    name: str,
    value: str,
    domain: str,
    path: str,
    expires: int | None,
    *,
    secure: bool,
    http_only: bool,
) -> Cookie:
    """A `domain` that starts with a dot takes in its subdomains."""
    host = domain.lstrip(".").lower()
    is_wide = domain.startswith(".") and "." in host and not host[-1].isdigit()
    # Python's jar calls a host without dots "host.local".
    domain = "." * is_wide + host + ".local" * ("." not in host)
    rest = {"HttpOnly": ""} if http_only else {}
    return Cookie(
        *(0, name, value, None, False, domain, is_wide, is_wide, path, True),
        *(secure, expires, False, None, None, rest),
    )


def read_netrc(path: str) -> dict[str, tuple[str, str]]:
    """Each host's user and password. The `default` entry is under that name."""
    # The library reads only files, and takes a BOM for a word.
    with NamedTemporaryFile("w", encoding="utf-8") as plain:
        plain.write(_text(path))
        plain.flush()
        try:
            hosts = netrc(plain.name).hosts
        except NetrcParseError as error:
            form = "machine HOST login NAME password PASSWORD"
            raise RunError(f"{path}, near line {error.lineno}: write `{form}`") from None
    if not hosts:
        raise RunError(f"{path} names no machine")
    return {host.lower(): (user, password or "") for host, (user, _, password) in hosts.items()}


def _text(path: str) -> str:
    try:
        return Path(path).expanduser().read_text("utf-8-sig")
    except OSError as error:
        # A cookie given in place of its file must not be shown.
        shown = "the file of cookies or passwords" if "=" in path else path
        raise RunError(f"cannot read {shown}: {cause_of(error)}") from None
    except UnicodeError:
        raise RunError(f"cannot read {path}: save it as UTF-8 text") from None
