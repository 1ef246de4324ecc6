"""Keeping a crawl's arguments, without secrets, so that its report can show a whole command."""

import argparse
import re
from pathlib import Path
from typing import Any

from htmlparse_spiders.options import OPTIONS, Options
from htmlparse_spiders.userinfo import url_without_user, without_users

_HARMLESS_VALUE = re.compile(r"[\d.]{1,12}|true|false", re.IGNORECASE)
_SECRET_NAME = re.compile("PASS|KEY|SECRET|TOKEN|AUTH(?!OR)|PIN")
_HARMLESS_SETTINGS = {"USER_AGENT", "ITEM_PIPELINES", "FEED_EXPORT_FIELDS"} | {
    option.setting for option in OPTIONS.values() if not option.secret
}


def command_note(parsed: argparse.Namespace) -> dict[str, Any]:
    """`options` has each one's values as they were typed; a switch has none."""
    options, left_out = dict[str, list[str]](), []
    for name in parsed.declared:
        if not (given := vars(parsed)[name]):
            continue
        values = [] if given is True else given if isinstance(given, list) else [given]
        shown = [text for value in values if (text := _shown(name, value)) is not None]
        if shown or given is True:
            options[name] = shown
        for value in values:
            if value not in shown:
                flag = "a URL's password" if name == Options.urls.name else OPTIONS[name].flag
                left_out.append(f"-s {value.partition('=')[0]}" if name == "set" else flag)
    return {"folder": str(Path.cwd()), "options": options, "left_out": sorted(set(left_out))}


def _shown(name: str, value: str) -> str | None:
    if name == "set":
        setting, _, text = value.partition("=")
        is_plain = _HARMLESS_VALUE.fullmatch(text) and not _SECRET_NAME.search(setting)
        return without_users(value) if is_plain or setting in _HARMLESS_SETTINGS else None
    if OPTIONS[name].secret:
        is_harmless = value.startswith("@") if name == "header" else "@" not in value
        return value if is_harmless else None
    return url_without_user(value)
