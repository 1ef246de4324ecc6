"""The YAML that opens a Markdown file."""

import json
import re

from htmlparse_spiders.items.record import Record

# JSON leaves these as they are, and YAML refuses them or takes them for line breaks.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def front_matter(record: Record) -> str:
    """Every value is a quoted string or null, so no page can add a key or choose a type."""
    source = {name: record[name] for name in ("url", "path") if name in record}
    lines = (f"{name}: {_scalar(value)}\n" for name, value in (source | record.about).items())
    return f"---\n{''.join(lines)}---\n\n"


def _scalar(value: str | None) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
