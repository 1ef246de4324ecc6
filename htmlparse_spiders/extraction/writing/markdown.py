"""The body as GitHub-flavoured Markdown.

turbohtml walks the tree, and writes paragraphs, links and code. Our converters write the rest, and
each of their modules says why.
"""

import re

from htmlparse_spiders.extraction.page.tree import (
    HEADING_TAGS,
    Element,
    Markdown,
    collapse,
    parse_fragment,
)
from htmlparse_spiders.extraction.writing import markdown_emphasis, markdown_lists, markdown_tables
from htmlparse_spiders.extraction.writing.allowlist import MATH_TAGS
from htmlparse_spiders.extraction.writing.markdown_text import (
    LINE_BREAK,
    VERBATIM,
    as_html,
    destination,
    escape_texts,
    escaped_in_link,
    formula,
    split_code,
    uses_tex,
    without_placeholders,
)

_KEPT_AS_HTML = MATH_TAGS | {"sub", "sup", "ruby", "rt"}  # Markdown has no signs for these
_DISPLAYED_TEX = re.compile(r"\\\[.*\\\]|\$\$[^$]*\$\$|\\begin\{.*\\end\{[\w*]+\}")
_CLOSING_HASHES = re.compile(r"(?<![^ ])#+$")


def to_markdown(simplified_html: str) -> str:
    """Text from the page is escaped, so none of it turns into an image, HTML or a hidden link.

    >>> to_markdown("<h2>Tides</h2><p>H<sub>2</sub>O, <em>not</em> *salt*</p>")
    '## Tides\\n\\nH<sub>2</sub>O, *not* \\\\*salt\\\\*'
    """
    # Two code spans that touch would be read as one with backticks in it.
    body = parse_fragment(simplified_html.replace("</code><code>", ""))
    _reshape(body)
    if "\\" in simplified_html or "$$" in simplified_html:
        _join_lines_of_tex(body)
    escape_texts(body, tex=uses_tex(simplified_html))
    return without_placeholders(body.to_markdown(_OPTIONS))


def _reshape(body: Element) -> None:
    """Put what Markdown cannot show in a form that it can."""
    for definitions in body.select("dl"):
        _list_bare_terms(definitions)
    for term in body.select("dt"):
        if not term.select_one("code, strong, p, pre, img, math, h2, h3, h4"):
            term.wrap_children(Element("strong"))
    markdown_lists.set_apart(body)
    for table in body.select("table"):
        markdown_tables.reshape(table)
    for code in body.select("code:has(a, br), kbd:has(a, br), a code, a kbd"):
        _reshape_code(code)
    for link in body.select("a[href*=' ']"):
        link.attrs["href"] = (link.attr("href") or "").replace(" ", "%20")
    # What needs an escape depends on the text on both sides of these.
    body.strip_tags("u, mark, abbr, span").normalize()


def _join_lines_of_tex(body: Element) -> None:
    """An editor puts a line break for each line of TeX."""
    for paragraph in body.select("p:has(> br)"):
        if _DISPLAYED_TEX.fullmatch(paragraph.text):
            paragraph.set_text(" ".join(paragraph.strings))


def _list_bare_terms(definitions: Element) -> None:
    """Links that define nothing, as in a table of contents, are a list."""
    if len(definitions) > 1 and all(
        _opens_with(part, "a") if part.tag == "dt" else len(part) == 1 and _opens_with(part, "dl")
        for part in definitions.iter_elements(("dt", "dd"))
    ):
        for part in list(definitions.iter_elements(("dl", "dt"), include_self=True)):
            part.tag = "ul" if part.tag == "dl" else "li"
        definitions.strip_tags("dd")


def _opens_with(element: Element, tag: str) -> bool:
    return len(element) > 0 and isinstance(first := element[0], Element) and first.tag == tag


def _reshape_code(code: Element) -> None:
    """A code span can hold neither a link nor a line break."""
    if code.closest("a") is None:
        link = code.find("a")
        if link is None or link.text != code.text:
            if code.closest("pre") is None:
                split_code(code)
            return
        code.wrap(Element("a", {"href": link.attr("href")}))
    # At the head of a paragraph, "[`a]: b`" would open a link's definition.
    if "]:" in code.text:
        code.strip_tags("*").unwrap()


def _heading(heading: Element, content: str) -> str:
    text = content.replace(LINE_BREAK, " ")
    text = _CLOSING_HASHES.sub(r"\\\g<0>", text) if text.endswith("#") else text
    return text and f"{'#' * int(heading.tag[1])} {text}"


def _math(math: Element, content: str) -> str:
    if not (tex := collapse(math.attr("alttext") or "")):
        return as_html("math", content)
    written = formula(tex, is_display=bool(math.attr("display")))
    return written if math.closest("a") is None else escaped_in_link(written)


def _image(image: Element, content: str) -> str:
    return f"![{escaped_in_link(image.attr('alt') or '')}]({destination(image.attr('src') or '')})"


_OPTIONS = Markdown(
    escaping=Markdown.Escaping(mode="none", asterisks=False, underscores=False),
    inline=Markdown.Inline(quote_open="“", quote_close="”"),
    converters={
        **dict.fromkeys(_KEPT_AS_HTML, lambda element, content: as_html(element.tag, content)),
        **markdown_emphasis.CONVERTERS,
        **markdown_lists.CONVERTERS,
        **markdown_tables.CONVERTERS,
        **dict.fromkeys(HEADING_TAGS, _heading),
        "math": _math,
        "img": _image,
        "br": lambda element, content: LINE_BREAK,
        VERBATIM: lambda element, content: element.text,
    },
)
