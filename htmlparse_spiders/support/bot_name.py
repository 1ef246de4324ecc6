"""The name by which robots.txt and pages address the crawler."""

import re
from typing import Any

TOKEN = re.compile(r"\*(?!\S)|[\w-]+")
_COMPATIBLE = re.compile(r"\bcompatible;\s*([\w-]+)", re.IGNORECASE)


def bot_name(settings: Any) -> str:
    return product_token(settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or "")


def product_token(user_agent: str) -> str:
    """It is "mybot" for "MyBot/2.1", and for "Mozilla/5.0 (compatible; MyBot/2.1)"."""
    if found := _COMPATIBLE.search(user_agent):
        return found[1].lower()
    return found[0].lower() if (found := TOKEN.search(user_agent)) else "*"
