"""Text as Markdown that reads back as the same text, with no more escapes than that takes."""

import re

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
_VERBATIM = re.compile(f"(?P<url>{_URL})|{_TEX}", re.I)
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


def escaped(text: str, *, in_link: bool = False, is_last: bool = True, tex: bool = False) -> str:
    r"""`is_last` says that nothing follows. TeX stays as it is, and a bare URL stays whole.

    >>> print(escaped(r"max_wait is *not* \(2^n\)"))
    max_wait is \*not\* $2^n$
    """
    if in_link:
        text = _signs_escaped(text)
        if ("[" not in text and "]" not in text) or _NOTE_NUMBER.fullmatch(text):
            return text
        return _BRACKET.sub(lambda found: found[1] or _with_backslash(found), text)
    if not ("://" in text or "www." in text or "$" in text or "\\" in text):
        return _signs_escaped(text)
    parts: list[str] = []
    done = 0
    position = 0
    while found := _VERBATIM.search(text, position):
        if found["url"]:
            written, position = _bare_url(found, is_last=is_last)
        elif written := _raw_tex(found, is_sure=tex):
            position = found.end()
        else:
            position = found.start() + 2
            continue
        before = _signs_escaped(text[done : found.start()])
        parts += before_link(before) if written[0] == "[" else before, written
        done = position
    return "".join([*parts, _signs_escaped(text[done:])])


def _signs_escaped(text: str) -> str:
    return _SIGNS.sub(_with_backslash, text)


def _with_backslash(found: re.Match[str]) -> str:
    return "\\" + found[0]


def before_link(markdown: str) -> str:
    """An exclamation mark would make the link an image."""
    return markdown[:-1] + r"\!" if markdown.endswith("!") else markdown


def line_start_escaped(line: str) -> str:
    """The line, unable to open a heading, a list, a quote, a rule or a table."""
    if not (found := _LINE_START.match(line)):
        return line
    at = found.end(1) if found[1] else 0
    return f"{line[:at]}\\{line[at:]}"


def formula(tex: str, *, is_display: bool) -> str:
    fence = "$$" if is_display else "$"
    return fence + _UNSAFE_TEX.sub(lambda found: _TEX_EQUALS[found[0]], tex).strip() + fence


def code_span(code: str) -> str:
    fence = "`" * (longest_run_of_ticks(code) + 1)
    is_padded = "`" in (code[:1], code[-1:]) or (code[:1] == code[-1:] == " " and code.strip())
    return f"{fence} {code} {fence}" if is_padded else f"{fence}{code}{fence}"


def longest_run_of_ticks(code: str) -> int:
    return max(map(len, re.findall("`+", code))) if "`" in code else 0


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
        return f"[{escaped(url, in_link=True)}](http://{destination(url)})", end
    return f"<{url}>", end
