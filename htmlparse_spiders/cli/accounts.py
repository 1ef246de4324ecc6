"""`htmlparse keys`, `credits` and `usage`. They work whether or not the server is running."""

import argparse
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from time import time
from typing import Any

from htmlparse_spiders.cli.parser import Commands, add_parser
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.server.credits import Credits
from htmlparse_spiders.server.keys import ALL_SCOPES, DEFAULT_RATE, SCOPES, Keys
from htmlparse_spiders.server.store import open_store
from htmlparse_spiders.server.usage import Usage


def add_command(commands: Commands) -> None:
    keys = add_parser(commands, "keys", "manage the server's API keys")
    actions = keys.add_subparsers(required=True, metavar="ACTION")
    add = add_parser(actions, "create", "make a key and print it, once", _create).add_argument
    add(
        "--org",
        required=True,
        type=_name,
        metavar="NAME",
        help="the organisation that owns the key; a new name creates one",
    )
    add("--test", action="store_true", help="make a key whose calls cost no credits")
    add(
        "--scope",
        action="append",
        choices=ALL_SCOPES,
        help="limit the key to this (default: both APIs, and not metrics)",
    )
    add("--rate", type=_positive, default=DEFAULT_RATE, help="calls a minute (default: 60)")
    add("--expires", type=_expiry, metavar="WHEN", help="a UTC date or time, or a span like 30d")
    key: dict[str, Any] = {"metavar": "KEY", "help": "the key, or its id from `keys list`"}
    add_parser(actions, "list", "list the keys, without their secrets", _list)
    add_parser(actions, "revoke", "revoke a key at once", _revoke).add_argument("key", **key)
    add = add_parser(actions, "rate", "change a key's rate limit", _set_rate).add_argument
    add("key", **key)
    add("rate", type=_positive, metavar="CALLS", help="calls a minute")

    add = add_parser(
        commands, "credits", "show or change an organisation's credits", _credits
    ).add_argument
    add("--org", required=True, metavar="NAME", help="the organisation")
    add("--allowance", type=_count, metavar="N", help="set the credits given each month")
    add("--add", type=_count, default=0, metavar="N", help="top up the balance")

    add = add_parser(commands, "usage", "show the latest API calls", _usage).add_argument
    add("--request-id", metavar="ID", help="only the call with this X-Request-Id")
    add("--org", metavar="NAME", help="only this organisation's calls")
    add("--limit", type=_positive, default=50, metavar="N", help="show N calls (default: 50)")


def _create(options: argparse.Namespace) -> None:
    print(
        Keys(open_store()).create(
            options.org,
            is_test=options.test,
            scopes=options.scope or SCOPES,
            rate=options.rate,
            expires=options.expires,
        )
    )


def _list(_: argparse.Namespace) -> None:
    rows = [
        (key.id, key.organisation, key.state, key.scopes, key.rate, _moment(key.expires))
        for key in Keys(open_store()).all()
    ]
    _print_table(("id", "org", "state", "scopes", "rate", "expires"), rows)


def _revoke(options: argparse.Namespace) -> None:
    Keys(open_store()).revoke(options.key)


def _set_rate(options: argparse.Namespace) -> None:
    Keys(open_store()).set_rate(options.key, options.rate)


def _credits(options: argparse.Namespace) -> None:
    credits = Credits(open_store())
    credits.adjust(options.org, allowance=options.allowance, top_up=options.add)
    account = credits.account(options.org)
    row = (account.allowance, account.used, account.balance, account.remaining)
    _print_table(("allowance", "used", "balance", "remaining"), [row])


def _usage(options: argparse.Namespace) -> None:
    calls = Usage(open_store()).latest(
        options.limit, request_id=options.request_id, organisation=options.org
    )
    if options.request_id and not calls:
        raise RunError(f"no call has the request id {options.request_id}")
    rows = [(request_id, _moment(when), *rest) for request_id, when, *rest in calls]
    _print_table(("request", "time", "org", "key", "path", "status", "credits"), rows)


def _print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [list(map(str, row)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _moment(seconds: float | None) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}" if seconds else "never"


def _name(text: str) -> str:
    if not (text.strip() and text.isprintable()):
        raise argparse.ArgumentTypeError("expected a printable name")
    return text.strip()


def _count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,12}", text):
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)


def _positive(text: str) -> int:
    if not _count(text):
        raise argparse.ArgumentTypeError("expected a number above 0")
    return int(text)


def _expiry(text: str) -> float:
    if span := re.fullmatch(r"(\d{1,5})([shd])", text):
        return time() + int(span[1]) * {"s": 1, "h": 3600, "d": 86400}[span[2]]
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected 2030-01-31 or 30d, not {text!r}") from None
    seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    if seconds <= time():
        raise argparse.ArgumentTypeError(f"{text} has passed")
    return seconds
