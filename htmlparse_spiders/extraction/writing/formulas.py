"""A formula, once, from the best of the forms in which the page holds it."""

import re
from unicodedata import normalize

from htmlparse_spiders.extraction.page.tree import (
    Element,
    Node,
    Text,
    child_elements,
    collapse,
    parse_fragment,
)
from htmlparse_spiders.extraction.writing.allowlist import MATH_TAGS, start_tag, text_markup

_TOKENS = ("mi", "mn", "mo", "mtext")
# MathJax draws the parts of these in MathML's order, but for the two scripts of an msubsup.
_DRAWN_IN_ORDER = ("mfrac", "msqrt", "msub", "msup", "msubsup", "mtable", "mtr", "mtd")
_GLYPH = re.compile(r"(?:^|mjx-c)(10|0?[0-9A-F])?([0-9A-F]{2,4})\b")
_STYLED_TEX = re.compile(r"\{\\(?:display|text)style (.*)\}")
_DEEPEST = 60


def formula_markup(formula: Element) -> str:
    """MathML in allowlisted tags; else TeX between its delimiters; else what is drawn."""
    if formula.tag == "script":
        kind = formula.attr("type") or ""
        if "mml" in kind and (inner := parse_fragment(formula.text).find("math")) is not None:
            return _mathml(inner, is_display=False)
        if "tex" not in kind:
            return text_markup(collapse(formula.text))
        return _tex(formula.text, is_display="display" in kind)
    if source := formula.attr("data-formula"):
        return text_markup(collapse(source))
    is_display = formula.attr("display") in ("block", "true") or any(
        sign in (formula.attr("class") or "") for sign in ("-display", "_Display")
    )
    math = formula if formula.tag == "math" else formula.find("math")
    if math is None and (stored := _inner_attribute(formula, "data-mathml")):
        math = parse_fragment(stored).find("math")
    if math is not None:
        return _mathml(math, is_display=is_display)
    if source := _inner_attribute(formula, "data-latex") or _inner_attribute(formula, "alt"):
        return _tex(source, is_display=is_display)
    if drawn := _drawn_by_mathjax(formula, 0):
        return f"{start_tag('math', {'display': 'block' if is_display else None})}{drawn}</math>"
    return _drawn_by_katex(formula, 0).strip()


def _inner_attribute(formula: Element, name: str) -> str | None:
    return (formula if formula.attr(name) else formula.select_one(f"[{name}]") or formula).attr(
        name
    )


def _bare_tex(source: str) -> str:
    # A comment would run on over the lines that are joined to it.
    source = collapse(re.sub(r"(?<!\\)%.*", "", source))
    return styled[1].strip() if (styled := _STYLED_TEX.fullmatch(source)) else source


def _tex(source: str, *, is_display: bool) -> str:
    tex = text_markup(_bare_tex(source))
    return tex and (rf"\[{tex}\]" if is_display else rf"\({tex}\)")


def _mathml(math: Element, *, is_display: bool) -> str:
    source = math.select_one("annotation[encoding*=tex i]")
    tex = _bare_tex(source.text if source is not None else math.attr("alttext") or "")
    display = "block" if is_display else math.attr("display")
    out = [start_tag("math", {"display": display, "alttext": tex})]
    pending: list[Node | str] = ["</math>", *reversed(math.children)]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            out.append(node)
        elif isinstance(node, Text):
            out.append(text_markup(collapse(node.data)))
        elif isinstance(node, Element) and node.namespace == math.namespace:
            if node.tag.startswith("annotation") or node.tag in ("script", "style"):
                continue
            if node.tag != "semantics":
                tag = node.tag if node.tag in MATH_TAGS and node.tag != "math" else "mrow"
                out.append(f"<{tag}>")
                pending.append(f"</{tag}>")
            pending += reversed(node.children)
    return "".join(out)


def _drawn_by_mathjax(element: Element, depth: int) -> str:
    return "".join(_mathjax_parts(element, depth))


def _mathjax_parts(element: Element, depth: int) -> list[str]:
    """What MathJax draws is named after the MathML that it stands for."""
    name = element.attr("data-mml-node") or element.tag
    name = (element.attr("class") or "").partition(" ")[0] if name == "span" else name
    name = name.removeprefix("mjx-").lower()
    if name in _TOKENS:
        text = collapse(element.text) or _glyphs(element)
        return [f"<{name}>{text_markup(text)}</{name}>"] if text not in ("", "√") else []
    if depth > _DEEPEST:
        return []
    parts = [part for child in child_elements(element) for part in _mathjax_parts(child, depth + 1)]
    if name == "msubsup":
        parts[1:] = parts[:0:-1]
    if parts and (name in _DRAWN_IN_ORDER or name in ("mrow", "texatom")):
        name = name if name in _DRAWN_IN_ORDER else "mrow"
        return [f"<{name}>{''.join(parts)}</{name}>"]
    return parts


def _glyphs(token: Element) -> str:
    """Characters that are drawn by a font's class or by a path, named by their code points."""
    names = (each.attr("data-c") or each.attr("class") for each in token.select("mjx-c, [data-c]"))
    points = ("".join(found.groups("")) for name in names if (found := _GLYPH.search(name or "")))
    return normalize("NFKC", "".join(chr(int(point, 16)) for point in points))


def _drawn_by_katex(node: Node, depth: int) -> str:
    if not isinstance(node, Element) or depth > _DEEPEST:
        return text_markup(node.text.replace("\u200b", ""))
    if node.has_class("mspace"):
        return " "
    stack = node.select_one(".vlist") if node.matches(".msupsub, .mfrac, .op-limits") else None
    if stack is None:
        inner = "".join([_drawn_by_katex(child, depth + 1) for child in node.children])
        return f"√({inner})" if node.has_class("sqrt") else inner
    # A stack's rows come from the bottom up.
    rows = [row for child in stack.children if (row := _drawn_by_katex(child, depth + 1).strip())]
    if node.has_class("mfrac"):
        return "/".join(row if row.isalnum() else f"({row})" for row in reversed(rows))
    base = rows.pop(len(rows) > 1) if rows and node.has_class("op-limits") else ""
    hangs_below = len(rows) > 1 or node.select_one(".vlist-t2") is not None
    tags = ("sub", "sup") if hangs_below else ("sup",)
    return base + "".join(f"<{tag}>{row}</{tag}>" for tag, row in zip(tags, rows, strict=False))
