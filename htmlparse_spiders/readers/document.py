"""What the readers of documents share: a body and a file's metadata become a tree."""

import re
from typing import NamedTuple

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.page.document import FILE_KIND, UNREAD
from htmlparse_spiders.extraction.page.strings import words
from htmlparse_spiders.extraction.page.tree import (
    Element,
    Tree,
    collapse,
    escape,
    parse_markup,
    unescape,
)

# What a program fills in: a file's name or path, or a placeholder.
_NO_TITLE = re.compile(
    r"^microsoft (?:office )?\w+ - |\.(?:docx?|pdf|rtf|odt|txt|tex|dvi|e?ps|indd|qx[dp]|pptx?|xlsx?"
    r"|cdr|ai|fm|book|p65|pmd|pub|pages|wpd|html?|xml|md|tmp)$|^[a-z]:\\|://|^\S*[_/\\]\S*$"
    r"|^\W*(?:untitled|unknown|unbenannt|sans titre|sin título|no title|title|titel|none|print"
    r"|(?:word |new )?do[ck]ument\w?|(?:powerpoint[ -])?pr\w?sentation|slide|layout|about:blank)?"
    r"(?: document)?[\W\d]*$|^(?-i:[a-z\d.-]+)$",
    re.IGNORECASE,
)
_TAG = re.compile(r"<[^<>]*>")
_OPENING_BLOCKS = 30
_LONGEST_TITLE = 300


class Properties(NamedTuple):
    """What a file says of itself, as it is written there. The dates are ISO 8601."""

    title: str = ""
    author: str = ""
    created: str = ""
    modified: str = ""
    description: str = ""
    language: str = ""
    unread: str = ""
    """What the file has that is not in its tree, for the verdict's reason."""


NO_PROPERTIES = Properties()
_META_NAMES = {
    "author": "author",
    "created": "dcterms.created",
    "modified": "dcterms.modified",
    "description": "description",
    "unread": UNREAD,
}


def unreadable(kind: str, cause: str) -> PageError:
    return PageError(Code.EXTRACTION_FAILED, f"The {kind} {cause}.")


def document_tree(kind: str, body: str, properties: Properties = NO_PROPERTIES) -> Tree:
    """`body` is markup. Its `h1`, if it has one, is the title that it shows."""
    if properties.modified[:10] == properties.created[:10]:
        properties = properties._replace(modified="")
    tags = "".join(
        f'<meta name="{name}" content="{escape(value)}">'
        for key, name in _META_NAMES.items()
        if (value := getattr(properties, key).strip())
    )
    language = f' lang="{escape(properties.language)}"' if properties.language else ""
    tree = parse_markup(
        f'<!doctype html><html {FILE_KIND}="{kind}"{language}><title></title>{tags}<body>{body}'
    )
    declared = collapse(properties.title)[:_LONGEST_TITLE]
    is_filled_in = kind != "Markdown" and _NO_TITLE.search(declared)
    tree.select("title")[0].text = _title(tree, "" if is_filled_in else declared)
    return tree


def with_title_heading(body: str, title: str = "") -> str:
    """For markup whose first level is `h1`. Where that holds sections, all move down by one.

    A lone `h1` near the start is the title, unless the author has given another `title`.
    """
    before, _, rest = body.partition("<h1>")
    shown, _, after = rest.partition("</h1>")
    is_early = len(_TAG.sub("", before).strip()) < _LONGEST_TITLE and "<h2" not in before
    is_named = words(unescape(_TAG.sub("", shown))) == words(title)
    if not rest or (is_early and "<h1>" not in after and (is_named or not title)):
        return body
    if is_early and is_named:
        return f"{before}<h1>{shown}</h1>{_moved_down(after)}"
    return _moved_down(body)


def _moved_down(body: str) -> str:
    return re.sub(r"(</?h)([1-5])\b", lambda tag: f"{tag[1]}{int(tag[2]) + 1}", body)


def _title(tree: Tree, declared: str) -> str:
    """What is shown wins, but the metadata can tell which of the first lines it is."""
    shown = tree.select_one("h1")
    for mark in tree.select("h1 > sup:last-child"):
        if mark.next_sibling is None and not mark.text.isalnum():  # it leads to a footnote
            mark.extract()
    wanted = set(words(declared))

    def share(block: Element) -> float:
        own = set(words(block.text[: _LONGEST_TITLE + 1]))
        return len(own & wanted) / len(own | wanted)

    if wanted and (shown is None or share(shown) < 0.5):
        blocks = tree.select("body > *")[:_OPENING_BLOCKS]
        if (best := max(blocks, key=share, default=None)) is not None and share(best) >= 0.5:
            return declared if share(best) == 1 or best.tag == "p" else collapse(best.text)
    return declared if shown is None else collapse(shown.text)
