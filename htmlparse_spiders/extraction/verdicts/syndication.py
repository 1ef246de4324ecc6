"""Whether the piece is another publisher's, and whose."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from htmlparse_spiders.extraction.body import Block
from htmlparse_spiders.extraction.fields.authors.author import AUTHOR
from htmlparse_spiders.extraction.fields.dates.parsing import clean_date, dates_in
from htmlparse_spiders.extraction.layout.landmarks import PARAGRAPH
from htmlparse_spiders.extraction.page.sites import (
    agencies,
    agency_named,
    brand_of,
    host_of,
    name_key,
    web_url,
)
from htmlparse_spiders.extraction.page.strings import tidy
from htmlparse_spiders.extraction.parsed_page import ParsedPage

# "OSLO (Reuters) -"; "【ロンドン共同】" and "新华社北京3月4日电".
_DATELINE = re.compile(r"[^!?(（]{0,60}?[(（/]([^()（）]{2,30}?)[)）/] ?[-–—―:.]")
_UNSPACED_DATELINE = re.compile(r"[（【［(][^）】］)]{2,30}[）】］)]|\w{3,12}月\d+日[电電]")
_DATELINE_SIGN = re.compile("[(（/【［电電]")
_SIGN_OFF = re.compile(r"[(（\[]([^()（）\[\]]{2,40})[)）\]]\.?$")
_COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright)[ ©\d]*+([^.,\d]{2,40})", re.I)
_NAME_END = re.compile(r"[,;(]|\.(?: |$)| [-–—|] |:(?!//)")
_PARTS = re.compile(r"[,/|;]| [-–—] ")
# Hosts that show a site's own pages under their name.
_MIRRORS = re.compile(
    r"(?:^|\.)(?:archive|ampproject|google|googleusercontent|translate)(?:\.\w{2,4}){1,2}$"
)


class Origin(NamedTuple):
    evidence: str
    publisher: str | None = None
    url: str | None = None
    domain: str | None = None
    published_at: str | None = None


def credit_line(page: ParsedPage) -> Iterator[Origin]:
    """A note such as "This story first appeared in …"."""
    phrases, blocks = page.language.own_phrases, _edges(page)
    for number in phrases.mentioning("first_published", [b.text.lower() for b in blocks]):
        block, text = blocks[number], blocks[number].text[:400]
        if not (match := phrases.search("first_published", text)):
            continue
        if "source" in match.re.groupindex and match["source"]:
            rest = text[match.start("source") : match.end("source")]
        else:
            rest = _after_link_word(page, text[match.end() :])
        dates = (text[date.start : date.end] for date in dates_in(page, text))
        if origin := _named(page, block, rest):
            yield origin._replace(published_at=clean_date(page, next(dates, "")))


def agency_byline(page: ParsedPage) -> Iterator[Origin]:
    if not (author := AUTHOR.of(page)):
        return
    names = author.split(", ")
    # Staff who sign together with an agency have made the piece their own.
    if all(_agency(page, name) for name in names):
        yield from _agency(page, names[0], author)
    for block in page.layout.short_blocks(page.layout.opening[:10], 100):
        _, name, rest = block.text.rpartition(names[-1] if names[-1] in block.text else names[0])
        if name and (employer := next(filter(str.strip, _PARTS.split(rest)), "")):
            found = _agency(page, employer.strip(" ()"), block.text)
            is_credit = found and (
                page.phrases.search("credit", block.text) or page.site.resembles(name)
            )
            yield from () if is_credit else found


def agency_dateline(page: ParsedPage) -> Iterator[Origin]:
    for block in islice((block for block in page.body.kept if len(block.text) > 60), 3):
        start = block.text[:110]
        if not _DATELINE_SIGN.search(start) or block.element.closest("figure") is not None:
            continue
        if (match := _DATELINE.match(start)) and match[0].count(" ") < 10:
            yield from _agency(page, match[1].partition("/")[0], match[0])
        elif match := _UNSPACED_DATELINE.match(start):
            for name in agencies():
                if not name.isascii() and name in match[0]:
                    yield from _agency(page, name, match[0])


def agency_sign_off(page: ParsedPage) -> Iterator[Origin]:
    """An agency's name or copyright at the body's end."""
    end = page.layout.span.stop
    paragraphs = [block for block in page.body.kept[-4:] if len(block.text) > PARAGRAPH]
    for block in paragraphs[-1:] + page.body.blocks[max(end - 2, 0) : end + 3]:
        text = block.text
        if len(text) < 100 and (label := page.phrases.starts("source_label", text)):
            text = text[label.end() :].strip(" :：")
        elif match := _SIGN_OFF.search(text[-50:]) or ("/" not in text and _COPYRIGHT.match(text)):
            text = match[1]
        found = _agency(page, _PARTS.split(text)[0], block.text[-100:]) if len(text) < 40 else []
        if found and not _is_caption_or_aside(page, block):
            yield from found


def source_line(page: ParsedPage) -> Iterator[Origin]:
    """An agency named as the source below the headline."""
    for block in page.layout.short_blocks(page.layout.opening[1:5], 100):
        label = page.phrases.search("source_label", block.text)
        if label and not _is_caption_or_aside(page, block):
            name = block.text[label.end() :].strip(" :：")
            yield from _agency(page, name, block.text) or _agency(
                page, name.partition(" ")[0], block.text
            )


def source_tag(page: ParsedPage) -> Iterator[Origin]:
    data = page.document.linked_data
    for node in (node for work in data.articles for node in data.objects(work, "provider", 1)):
        name, url = (next(data.texts(node, key), "") for key in ("name", "url"))
        if name and _is_foreign(page, url) and not page.site.resembles(name):
            yield Origin(name, tidy(name, 100), domain=host_of(url))
    for url in page.document.meta_values("syndication-source", "original-source"):
        if _is_foreign(page, url):
            yield Origin(url, url=url)


def foreign_canonical(page: ParsedPage) -> Iterator[Origin]:
    url, here = page.site.canonical, page.document.url or ""
    host = page.site.host if here else ""
    if not _is_foreign(page, url) or "." not in host or _MIRRORS.search(host) or host[-1].isdigit():
        return
    # A site that has moved, or has two names, keeps its paths.
    paths = [address.partition("?")[0].rstrip("/").split("/")[3:] for address in (url, here)]
    is_piece = page.page_type == "article"
    is_itself = any(
        name_key(name) == brand_of(host) for name in page.document.meta_values("og:site_name")
    )
    if is_piece and paths[0] and (paths[0] != paths[1] or is_itself):
        yield Origin(url, url=url)


def completed(page: ParsedPage, origin: Origin) -> Origin:
    """`origin` with its URL made safe, and with what follows from that URL."""
    canonical = page.site.canonical
    if not origin.url and _is_foreign(page, canonical):
        origin = origin._replace(url=canonical)
    url = web_url(page.document, origin.url or "")
    domain = host_of(url) or origin.domain
    owners = (name for name, site in agencies().values() if site == domain)
    is_page = bool(url) and bool("".join((url or "").split("/")[3:]))
    return origin._replace(
        url=url if is_page else None,
        domain=domain,
        publisher=origin.publisher or next(owners, None),
    )


def _edges(page: ParsedPage) -> list[Block]:
    """The blocks around the body's start and end, but for plain prose."""
    positions = {*page.layout.opening[:8], *page.layout.span[:3], *page.layout.closing}
    blocks = (page.body.blocks[position] for position in sorted(positions))
    return [block for block in blocks if 8 < len(block.text) < (450 if block.link_chars else 220)]


def _after_link_word(page: ParsedPage, rest: str) -> str:
    """What follows "on", "in" or "by", past a date if one comes first."""
    for _ in range(2):
        link = page.phrases.search("source_link", rest[:45])
        if not link or ". " in rest[: link.start()].lstrip("0123456789. "):
            return rest[1:] if rest.startswith(":") else ""
        rest = rest[link.end() :].strip()
        date = next(dates_in(page, rest), None)
        if not date or date.start > 4:
            break
        rest = rest[date.end :]
    return rest


def _named(page: ParsedPage, block: Block, rest: str) -> Origin | None:
    """The publisher that `rest` opens with, unless that is this site."""
    name = _NAME_END.split(rest.strip(), maxsplit=1)[0].strip(" \"'“”„«»")
    links = [
        (tidy(a.text, 200), a.attr("href") or "")
        for a in islice(block.element.iter_elements("a"), 8)
    ]
    label, url = next(((text, href) for text, href in links if text and text in name), ("", ""))
    if url and not _is_foreign(page, url):
        return None
    if label and name.removeprefix("the ").startswith(label):
        name = label
    elif cut := page.phrases.search("after_source", name):
        name = name[: cut.start()].strip()
    name = name.removeprefix("the ")
    if not 1 < len(name) < 60 or name[0].isdigit() or page.phrases.search("own_edition", name):
        return None
    if (name[0].islower() and "." not in name and not url) or page.phrases.month(name.split()[0]):
        return None
    if page.site.resembles(name) or page.asides.contain(block.element):
        return None
    # The link to the piece itself is often beside the link to its publisher's home page.
    urls = [href for _, href in links if _is_foreign(page, href) and "creativecommons" not in href]
    brand = brand_of(host_of(url or "".join(urls[:1])))
    url = max((href for href in urls if brand_of(host_of(href)) == brand), key=len, default="")
    known = agency_named(name)
    return Origin(block.text, host_of(name) or name, url or None, known and known[1])


def _is_foreign(page: ParsedPage, url: str) -> bool:
    host = host_of(url)
    brand = brand_of(host) if host != page.site.host else ""
    return bool(brand) and not (
        _MIRRORS.search(host) or brand.isdigit() or page.site.resembles(brand)
    )


def _is_caption_or_aside(page: ParsedPage, block: Block) -> bool:
    legend = "figure, [class*=caption i], [class*=credit i], [class*=image i], [class*=photo i]"
    around = block.element.closest(legend)
    return (around is not None and len(around.text) < 1000) or page.asides.contain(block.element)


def _agency(page: ParsedPage, name: str, evidence: str = "") -> list[Origin]:
    """The agency of that name, if there is one and this site is not its own."""
    known = agency_named(name)
    if not known or page.site.resembles(known[0]) or page.site.resembles(brand_of(known[1])):
        return []
    return [Origin(evidence, known[0], domain=known[1])]


RULES = (
    credit_line,
    agency_byline,
    agency_dateline,
    agency_sign_off,
    source_line,
    source_tag,
    foreign_canonical,
)
