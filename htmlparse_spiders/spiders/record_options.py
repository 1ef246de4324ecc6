"""The options that shape a record. What a state file remembers holds only for these."""

import json

from htmlparse_spiders.items.rules_file import read_rules_file
from htmlparse_spiders.runs.digests import digest
from htmlparse_spiders.runs.state import Options
from htmlparse_spiders.spiders.base import RecordSpider
from htmlparse_spiders.workers.loader_choice import loader_paths


def record_options(spider: RecordSpider, *, changed_only: bool) -> Options:
    settings = spider.settings
    path, rendering = settings["HTMLPARSE_RULES"], spider.rendering
    extraction = {
        "render": rendering and [rendering.always, rendering.wait_for],
        "rules": path and read_rules_file(path),
        "front_matter": settings.getbool("HTMLPARSE_FRONT_MATTER"),
        **loader_paths(settings),
    }
    # Only those in use, so that an option added by a later release changes no digest.
    given = {name: value for name, value in extraction.items() if value}
    text = json.dumps(given | {"formats": spider.formats}, sort_keys=True, default=str)
    return Options(digest([text]), are_plain=not given, changed_only=changed_only)
