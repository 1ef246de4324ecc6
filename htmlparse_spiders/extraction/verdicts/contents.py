"""What an unrestricted page holds: an error, a notice, nothing yet, an index or a piece."""

from htmlparse_spiders.extraction.page.strings import shortened
from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.verdicts.verdict import (
    Verdict,
    is_refused,
    is_signed,
    is_thin,
    names,
    noscript_lines,
    notice_with,
)

_MOUNT_POINTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #q-app, #react-root, #app-root, #main-app,"
    " #application, #mount, app-root, [ng-app], [ng-view], [ui-view], [data-reactroot], [v-cloak],"
    " router-view, router-outlet"
)
_SCRIPTS = "script[src], script:not([type*=json]):not(:empty)"
_CHROME = """nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo],
    [role=dialog], [class*=cookie i], [id*=cookie i], [class*=consent i], [id*=consent i]"""
_INDEXES = {"listing": "an index of other pages", "collection": "a category of products"}
_KINDS = {
    "article": "an article",
    "documentation": "a page of documentation",
    "forum": "a discussion",
    "product": "a product description",
    "service": "a description of a service",
}


def http_error(piece: Piece) -> Verdict | None:
    if not is_refused(piece):
        return None
    name = piece.headline.text if piece.headline else piece.document.title
    return Verdict(f"The server answered with an error page (HTTP {piece.document.status})", name)


def soft_error(piece: Piece) -> Verdict | None:
    if len(piece.body.text) > 2500 or (
        "published_at" in piece.values and len(piece.body.text) > 300
    ):
        return None
    phrases = piece.phrases
    # Above several paragraphs, a longer headline is that of a piece about such errors.
    has_prose = sum(len(block.text) > 100 for block in piece.body.kept) >= 3
    for name in names(piece):
        missing = phrases.search("not_found", name) if len(name) < 100 else None
        if missing and len(missing[0]) > len(name) * (0.7 if has_prose else 1 / 3):
            return Verdict("The page says that what was asked for does not exist", name)
        if phrases.is_all("error_title", name) and len(piece.body.text) < 1000:
            return Verdict("The page is an error message", name)
    is_bare = len(piece.body.text) < 400 and not is_signed(piece)
    if is_bare and (line := notice_with(piece, "not_found")):
        return Verdict("The page says that what was asked for does not exist", line)
    return None


def consent_page(piece: Piece) -> Verdict | None:
    """A page whose only text asks for consent; a banner over a piece is no such page."""
    if piece.visible_chars > 5000 or len(piece.body.text) > 3000:
        return None
    if is_signed(piece) and len(piece.body.text) > 1000:
        return None
    if not (line := notice_with(piece, "consent")):
        return None
    phrases = piece.phrases
    if not any(phrases.starts("accept", block.text) for block in piece.body.blocks[:120]):
        buttons = piece.document.tree.select("button, input[type=submit]")[:20]
        if not any(phrases.starts("accept", e.attr("value") or e.text.strip()) for e in buttons):
            return None
    prose = [block.text for block in piece.body.kept if len(block.text) > 20]
    about = sum(len(text) for text in prose if phrases.search("privacy", text))
    is_named = any(phrases.search("consent", name) for name in names(piece))
    if is_named or (
        about * 2 >= sum(map(len, prose)) and not is_signed(piece) and not _mount(piece)
    ):
        return Verdict("A request for consent stands in place of the page", line)
    return None


def interstitial(piece: Piece) -> Verdict | None:
    if (
        piece.visible_chars < 600
        and not is_signed(piece)
        and (line := notice_with(piece, "leaving"))
    ):
        return Verdict("The page only leads on to another", line)
    return None


def script_shell(piece: Piece) -> Verdict | None:
    if len(piece.body.text) > 600 or not is_thin(piece):
        return None
    tree, phrases = piece.document.tree, piece.phrases
    own, waiting = 0, ""
    for block in piece.body.blocks[:300]:
        text = block.text
        if block.link_chars * 2 > len(text) or block.element.closest(_CHROME) is not None:
            continue
        if len(text) < 300 and (
            phrases.is_all("loading", text) or phrases.search("needs_script", text)
        ):
            waiting = text
        elif "{{" not in text and "©" not in text and not piece.site.is_named(text):
            own += len(text)
            if own > 200:
                return None
    is_tiny_piece = piece.headline and own > len(piece.headline.text) + 10
    if is_tiny_piece or tree.select_one(_SCRIPTS) is None:
        return None
    mount = _mount(piece)
    is_empty = not own and not piece.body.text and tree.select_one("img, video, embed") is None
    asks = notice_with(piece, "needs_script", noscript_lines(piece))
    if not (mount or is_empty or (waiting and own < 60) or (asks and not own)):
        return None
    if piece.document.rendered:
        return Verdict("The page stayed empty after its scripts ran", is_script_shell=True)
    finding = "The page is empty until its scripts run: use --render auto (or -a render=auto)"
    return Verdict(finding, is_script_shell=True)


def _mount(piece: Piece) -> bool:
    """Whether the page has a place for an application, with no content in it yet."""
    for element in piece.document.tree.select(_MOUNT_POINTS)[:3]:
        main = element.select_one("main") or element
        text = " ".join(main.text[:400].split())
        if not text or piece.phrases.is_all("loading", text):
            return True
    return False


def video_page(piece: Piece) -> Verdict | None:
    headline = piece.headline.text if piece.headline else ""
    if "video_url" not in piece.values or piece.body.text not in ("", headline):
        return None
    finding = "The page holds a video, and no text"
    return Verdict(finding, _title(piece), has_content=True, is_consumable=True)


def no_text(piece: Piece) -> Verdict | None:
    if piece.body.text:
        return None
    if piece.visible_chars:
        return Verdict("The page has only navigation and other furniture, and no text of its own")
    return Verdict("The page has no visible text")


def index_page(piece: Piece) -> Verdict | None:
    if piece.page_type not in _INDEXES or piece.values.get("is_digest"):
        return None
    # A declared article with much prose of its own is one, whatever it looks like.
    prose = sum(len(block.text) for block in piece.body.kept if len(block.text) > 200)
    if piece.document.linked_data.articles and prose > 1000:
        return None
    return Verdict(f"The page is {_INDEXES[piece.page_type]}", _title(piece), has_content=True)


def whole_piece(piece: Piece) -> Verdict:
    body, values = piece.body, piece.values
    kind = "a digest" if values.get("is_digest") else _KINDS.get(piece.page_type, "an article")
    finding = f"The page holds {kind} of {len(body.text):,} characters"
    if author := values.get("author"):
        finding += f" by {shortened(author, 60)}"
    return Verdict(finding, _title(piece), has_content=True, is_consumable=True)


def _title(piece: Piece) -> str:
    return str(piece.values.get("title", ""))
