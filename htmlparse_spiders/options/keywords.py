"""The options of `htmlparse crawl`, as a jobs file and `crawl()` write them."""

from collections.abc import Mapping
from typing import Any

from htmlparse_spiders.errors import OptionError
from htmlparse_spiders.options.declared import OPTIONS, Options
from htmlparse_spiders.options.option import Switch

KEYWORDS = {"settings"} | {
    name
    for name, option in OPTIONS.items()
    if option.group and "crawl" in option.group.commands and option is not Options.urls
}


def read_keywords(keywords: Mapping[str, Any], inputs: object = None) -> Options:
    """False leaves any option out, so that a job can undo a default."""
    given = {name: v for name, v in keywords.items() if v is not None and v is not False}
    settings = dict(given.pop("settings", {}))
    for name, value in given.items():
        if isinstance(OPTIONS[name], Switch) and value is not True:
            raise OptionError(f"{name} must be true or false, not {value!r}")
    options = Options(given | {"urls": inputs})
    options.given["set"] = settings | options.set
    return options
