"""Pages that are empty until a browser runs their scripts."""

import re

from htmlparse_spiders.extraction.body import Block
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.verdicts.evidence import (
    Verdict,
    is_thin,
    noscript_lines,
    notice_with,
)

_MOUNT_POINTS = """#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #q-app, #react-root,
    #app-root, #main-app, #application, #mount, app-root, [ng-app], [ng-view], [ui-view],
    [data-reactroot], [v-cloak], router-view, router-outlet"""
_SCRIPTS = "script[src], script:not([type*=json]):not(:empty)"
_CHROME = """nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo],
    [role=dialog], :is([class*=cookie i], [id*=cookie i], [class*=consent i], [id*=consent i],
    [class*=footer i], [id*=footer i], #bottom, .bottom):not(html, body, :has(h1))"""
_NOTICE = re.compile(r"©|copyright \d{4}|\{\{", re.I)
_LONGEST_FOOTER = 2000


def script_shell(page: ParsedPage) -> Verdict | None:
    if len(page.body.text) > _LONGEST_FOOTER:
        return None
    tree, phrases, headline = page.document.tree, page.phrases, page.layout.headline
    if (mount := empty_mount(page)) is None and not is_thin(page):
        return None
    own, waiting = 0, ""
    for position, block in enumerate(page.body.blocks[:300]):
        text = block.text
        if block.link_chars * 2 > len(text) or block.element.closest(_CHROME) is not None:
            continue
        if len(text) < 300 and (
            phrases.is_all("loading", text) or phrases.search("needs_script", text)
        ):
            waiting = text
        elif not (_NOTICE.search(text) and len(text) < 300) and not page.site.is_named(text):
            is_footer = mount is not None and _is_below(page, mount, position, block)
            own += 0 if is_footer else len(text)
            if own > 200:
                return None
    is_tiny_piece = headline and own > len(headline.text) + 10
    if is_tiny_piece or tree.select_one(_SCRIPTS) is None:
        return None
    # A body that the page stores in its data, and does not show, is a body all the same.
    if len(page.body.text) > 600 and not page.layout.span:
        return None
    is_empty = not own and not page.body.text and tree.select_one("img, video, embed") is None
    asks = notice_with(page, "needs_script", noscript_lines(page))
    is_waiting = waiting and own < 60 + len(headline.text if headline else "")
    if not (mount is not None or is_empty or is_waiting or (asks and not own)):
        return None
    if page.document.rendered:
        return Verdict("The page stayed empty after its scripts ran", needs_scripts=True)
    finding = "The page is empty until its scripts run: use --render auto"
    return Verdict(finding, needs_scripts=True)


def empty_mount(page: ParsedPage) -> Element | None:
    """The place for an application, if it holds no more than a heading and "Loading…"."""
    for element in page.document.tree.select(_MOUNT_POINTS)[:3]:
        main = element.select_one("main") or element
        text, heading = main.text, main.find("h1")
        if len(text) < 1000:
            rest = text.replace(heading.text, "", 1) if heading is not None else text
            if not rest.strip() or page.phrases.is_all("loading", " ".join(rest.split())):
                return element
    return None


def _is_below(page: ParsedPage, mount: Element, position: int, block: Block) -> bool:
    """Whether text under an empty application is its footer, and no piece beside a widget."""
    if block.element.closest("article, main") is not None:
        return False
    headline = page.layout.headline
    if headline and mount not in page.body.blocks[headline.position].element.ancestors:
        return False
    return position >= page.once(_mount_position) and mount not in block.element.ancestors


def _mount_position(page: ParsedPage) -> int:
    mount, count = empty_mount(page), len(page.body.blocks)
    placed = page.layout.elements_at(range(count + 1), [mount.tag]) if mount is not None else []
    return next((position for position, element in placed if element == mount), count)
