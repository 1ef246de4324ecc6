"""The options that shape a record. What a state file remembers holds only for these."""

import json

from scrapy.settings import BaseSettings

from htmlparse_spiders.changes.state import Options
from htmlparse_spiders.items.rules_file import read_rules_file
from htmlparse_spiders.rendering.options import Rendering
from htmlparse_spiders.support.digests import digest
from htmlparse_spiders.workers.loader_choice import loader_paths


def record_options(
    settings: BaseSettings,
    formats: tuple[str, ...],
    rendering: Rendering | None,
    *,
    changed_only: bool,
) -> Options:
    path = settings["HTMLPARSE_RULES"]
    extraction = {
        "render": rendering and [rendering.always, rendering.wait_for],
        "rules": path and read_rules_file(path),
        "front_matter": settings.getbool("HTMLPARSE_FRONT_MATTER"),
        **loader_paths(settings),
    }
    # Only those in use, so that an option added by a later release changes no digest.
    given = {name: value for name, value in extraction.items() if value}
    text = json.dumps(given | {"formats": formats}, sort_keys=True, default=str)
    return Options(digest([text]), are_plain=not given, changed_only=changed_only)
