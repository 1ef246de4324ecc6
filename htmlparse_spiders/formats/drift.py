"""What a worker notes of a page's drifting labels, for the comparison that follows."""

import json

from htmlparse_spiders.errors import PageError
from htmlparse_spiders.extraction.fields.drift import find_drift
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.structured import structured_data
from htmlparse_spiders.extraction.page.tree import parse_markup
from htmlparse_spiders.formats.comparing import VIEWS, steady_text, steady_value
from htmlparse_spiders.formats.drift_columns import clear_views, names_views, view_cells
from htmlparse_spiders.items.results import Drift
from htmlparse_spiders.support.digests import digest

# Without the pixels that count visits, whose URLs are never twice the same.
_MARKED = """img:not([height='0'], [height='1']), a, pre, code, strong, b, em, i, s, del, li, td,
    h1, h2, h3, h4, blockquote, iframe, video, audio, source"""


def drift_of(document: Document) -> Drift:
    tree, text = document.tree, document.shown_text
    drift = Drift(*find_drift(text, document))
    if names_views(text) and (cells := view_cells(tree)):
        # A bare figure is no label, since a price or a count of replies may read the same.
        views = VIEWS + digest(cell.text for cell in cells).hex()
        drift = drift._replace(labels=drift.labels | {views})
        tree = parse_markup(tree.html)  # a copy, since others share the page's
        clear_views(tree)
        text = tree.to_text()
    if not drift.labels:
        return drift
    marked = [
        [each.tag, *map(each.attr, ("href", "src", "data-src", "alt"))]
        for each in tree.select(_MARKED)
    ]
    code = [each.text for each in tree.select("pre")]
    try:
        declared = [document.title, structured_data(document)]
    except PageError:  # its microdata is too large
        return drift
    rest = steady_text(drift, text), code, steady_value(drift, [marked, declared])
    return drift._replace(rest=digest([json.dumps(rest, default=str)]).hex()[:16])
