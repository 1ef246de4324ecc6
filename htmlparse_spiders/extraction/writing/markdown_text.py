"""Text as Markdown that reads back as the same text, with no more escapes than that takes.

turbohtml's own escaping would put backslashes into TeX, bare URLs and names such as max_wait.
"""

import re

from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS, HEADING_TAGS, Element, Text

VERBATIM = "body"
"""A block whose text is written as it is. The parser puts no such tag in a fragment."""
LINE_BREAK = "\0b"
"""Stands for `<br>` until it is known what holds it. No parsed text has a NUL."""
# After each converter's ">", turbohtml reads the whole line again, which is slow on a long one.
_AFTER_TAG = "\0."

_LITERAL = f"code, kbd, pre, {VERBATIM}"
_ONE_LINE = ", ".join(("td", "th", *HEADING_TAGS))
_AUTOLINK = re.compile(r"https?://[^\s<>&|]+")
_ANY_SIGN = re.compile(r"[`~\\&<[\]*_$]")
_BLOCK_SIGNS = "#>-+=:|0123456789"
_ENTITY = r"&(?=#?\w{1,32};)"
# It opens with a set of characters, which lets the search skip ahead.
_SIGNS = re.compile(
    r"[`~\\&<\]*_](?:(?<=[`~])|(?<=\\)(?![^\W_])|(?<=&)(?=#?\w{1,32};)|(?<=<)(?![ =])"
    r"|(?<=\])(?=[(:])|(?<=\*)(?:(?<! .)|(?! ))|(?<=_)(?:(?<![^\W_].)|(?![^\W_])))"
)
_NOTE_NUMBER = re.compile(r"\[\d+\]")
_BRACKET = re.compile(r"(\\.)|[\[\]]")
# A bracket may open a task, a note or a link's definition, but not if a word and "]" follow it.
_LINE_START = re.compile(
    r"(?:#{1,6}|[-+*])(?= |$)|>|\[(?!\w[\w ]{1,80}+\]|\d\])|[-=:| ]+$|(\d{1,9})[.)](?= |$)"
)
_URL = r"""(?:https?://|ftp://|(?<![^\s(*_~])www\.)(?:[^\s<>`"“”，。&]|&(?!#?\w{1,32};))++"""
_REST_OF_WORD = re.compile(r"\S{0,20}+(?=\s|$)")
_STOPS = "?!.,:;*_~'])"
_TEX = (
    r"\\\((?P<inline>(?:[^\\]|\\[^()]){1,2000}+)\\\)"
    r"|\\\[(?P<display>(?:[^\\]|\\[^\[\]]){1,5000}+)\\\]"
    r"|\$\$(?P<dollars>[^$]{1,5000}+)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>\w{1,20}\*?)\}(?:(?!\\begin\{(?P=name)\}).){1,5000}?"
    r"\\end\{(?P=name)\})"
    r"|(?<![\w$])\$(?P<dollar>[^$\s][^$]{0,300}+)(?<!\s)\$(?![\w$])"
)
_URL_OR_TEX = re.compile(f"(?P<url>{_URL})|{_TEX}", re.I)
_TEX_SIGN = re.compile(r"\\[a-zA-Z]{2}|[\w}][_^]\{|\w\^\w")
_FORMULA = re.compile(r"(?!.*[a-zA-Z]{2}).*\w|.*\w(?:_\w\b| = )")
_DELIMITED_TEX = re.compile(rf"\\[(\[][^<]{{0,200}}?(?:{_TEX_SIGN.pattern})")
# TeX that a reader without maths would take for HTML, a link or code, and its harmless equal.
_TEX_EQUALS = {"<": r"\lt ", ">": r"\gt ", "](": "] (", "]:": "] :", "`": "'", "$": r"\$"}
_UNSAFE_TEX = re.compile(r"[<>`]|\][(:]|(?<!\\)\$")
_UNSAFE_IN_URL = re.compile(r"[\s<>\\`|]")


def uses_tex(markup: str) -> bool:
    r"""Whether `\(xy\)` in this page is a formula, and not, say, a group in a pattern."""
    return "\\" in markup and bool(_DELIMITED_TEX.search(markup))


def as_html(tag: str, content: str) -> str:
    return f"<{tag}>{content}</{tag}>{_AFTER_TAG}"


def without_placeholders(markdown: str) -> str:
    if "\0" not in markdown:
        return markdown
    return markdown.replace(LINE_BREAK, "  \n").replace(_AFTER_TAG, "")


def split_code(code: Element) -> None:
    """Make it one code span for each of its lines."""
    for line_break in code.select("br"):
        line_break.replace_with(Text("\n"))
    lines = (Element("code", None, [Text(line)]) for line in code.text.split("\n") if line.strip())
    code.replace_with(*[node for line in lines for node in (Element("br"), line)][1:])


def escape_texts(body: Element, *, tex: bool) -> None:
    """Turn each text outside code into its Markdown. `tex` is what `uses_tex` said."""
    for node in body.descendants:
        if type(node) is Text:
            text = node.data.lstrip()
            may_start_block = text[:1] in _BLOCK_SIGNS and _LINE_START.match(text)
            if may_start_block or _ANY_SIGN.search(text) or "://" in text or "www." in text:
                node.data = _markdown_of(node, tex=tex)


def _markdown_of(node: Text, *, tex: bool) -> str:
    text, parent = node.data, node.parent
    assert isinstance(parent, Element)
    if parent.closest(_LITERAL) is not None:
        return text
    if (link := parent.closest("a")) is not None:
        is_autolink = text == link.attr("href") == link.text and _AUTOLINK.fullmatch(text)
        written = text if is_autolink else escaped_in_link(text)
    else:
        is_last = node.next_sibling is None and parent.tag in BLOCK_TAGS
        written = escaped(text.replace("\n", " "), is_last=is_last, tex=tex)
    # A bare "www." may have become a link, whose bracket must stay.
    is_exposed = text.lstrip()[0] not in "wW" and _starts_line(node, parent)
    return _line_start_escaped(written.lstrip()) if is_exposed else written


def _starts_line(node: Text, parent: Element) -> bool:
    before = node.previous_sibling
    if isinstance(before, Element):
        is_first = before.tag == "br" or before.tag in BLOCK_TAGS
    else:
        is_first = parent.tag in BLOCK_TAGS
    return is_first and parent.closest(_ONE_LINE) is None


def escaped_in_link(text: str) -> str:
    text = _signs_escaped(text)
    if ("[" not in text and "]" not in text) or _NOTE_NUMBER.fullmatch(text):
        return text
    return _BRACKET.sub(lambda found: found[1] or _with_backslash(found), text)


def escaped(text: str, *, is_last: bool = True, tex: bool = False) -> str:
    r"""`is_last` says that nothing follows. TeX stays as it is, and a bare URL stays whole.

    >>> print(escaped(r"max_wait is *not* \(2^n\)"))
    max_wait is \*not\* $2^n$
    """
    if not ("://" in text or "www." in text or "$" in text or "\\" in text):
        return _signs_escaped(text)
    parts: list[str] = []
    done = 0
    position = 0
    while found := _URL_OR_TEX.search(text, position):
        if found["url"]:
            written, position = _bare_url(found, is_last=is_last)
        elif written := _raw_tex(found, is_sure=tex):
            position = found.end()
        else:
            position = found.start() + 2
            continue
        before = _signs_escaped(text[done : found.start()])
        parts += _before_link(before) if written[0] == "[" else before, written
        done = position
    return "".join([*parts, _signs_escaped(text[done:])])


def _signs_escaped(text: str) -> str:
    return _SIGNS.sub(_with_backslash, text)


def _with_backslash(found: re.Match[str]) -> str:
    return "\\" + found[0]


def _before_link(markdown: str) -> str:
    """An exclamation mark would make the link an image."""
    return markdown[:-1] + r"\!" if markdown.endswith("!") else markdown


def _line_start_escaped(line: str) -> str:
    """The line, unable to open a heading, a list, a quote, a rule or a table."""
    if not (found := _LINE_START.match(line)):
        return line
    at = found.end(1) if found[1] else 0
    return f"{line[:at]}\\{line[at:]}"


def formula(tex: str, *, is_display: bool) -> str:
    fence = "$$" if is_display else "$"
    return fence + _UNSAFE_TEX.sub(lambda found: _TEX_EQUALS[found[0]], tex).strip() + fence


def destination(url: str) -> str:
    url = _UNSAFE_IN_URL.sub(lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), url)
    if "(" in url or ")" in url:
        is_balanced = re.fullmatch(r"(?:[^()]|\([^()]*+\))*+", url)
        url = url if is_balanced else re.sub(r"[()]", r"\\\g<0>", url)
    return re.sub(_ENTITY, "&amp;", url) if ";" in url else url


def _raw_tex(found: re.Match[str], *, is_sure: bool) -> str:
    kind = found.lastgroup or ""
    tex = found[kind]
    is_marked = _TEX_SIGN.search(tex) or (kind != "dollar" and (is_sure or _FORMULA.match(tex)))
    return formula(tex, is_display=kind not in ("inline", "dollar")) if is_marked else ""


def _bare_url(found: re.Match[str], *, is_last: bool) -> tuple[str, int]:
    """Its Markdown and its end. GFM links up to the next space, and takes in any backslash."""
    rest = _REST_OF_WORD.match(found.string, found.end())
    if rest and (is_last or rest.end() < len(found.string)):
        word = found[0] + rest[0]
        if _signs_escaped(word) == word:
            return word, rest.end()
    url = found[0][:8] + found[0][8:].rstrip(_STOPS)
    if url.count("(") > url.count(")") and found[0].startswith(")", len(url)):
        url += ")"
    end = found.start() + len(url)
    if url[0] in "wW":
        return f"[{escaped_in_link(url)}](http://{destination(url)})", end
    return f"<{url}>", end
