"""The options that shape a record. What a state file remembers holds only for these."""

import json

from htmlparse_spiders.items.rules_file import read_rules_file
from htmlparse_spiders.options import Options
from htmlparse_spiders.support.digests import digest
from htmlparse_spiders.workers.loader_choice import loader_paths


def options_digest(options: Options) -> bytes:
    extraction = {
        "render": options.renders and [options.render == "always", options.wait_for],
        "rules": options.rules and read_rules_file(options.rules),
        "join_pages": options.join_pages,
        "html_only": options.html_only,
        "front_matter": options.front_matter,
        "chunk_size": "chunks" in options.formats and options.chunk_size,
        **loader_paths(options),
    }
    # Only those in use, so that an option added by a later release changes no digest.
    given = {name: value for name, value in extraction.items() if value}
    text = json.dumps(given | {"formats": options.formats}, sort_keys=True, default=str)
    return digest([text])
