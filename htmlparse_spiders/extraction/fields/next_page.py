"""The next page of this same piece or list, and never the next story."""

import re
from collections.abc import Iterator
from functools import cache

from htmlparse_spiders.extraction.field import DerivedField
from htmlparse_spiders.extraction.fields.declared import clean_url
from htmlparse_spiders.extraction.links.page_numbers import (
    Step,
    is_first_page,
    last_name,
    page_number,
    step_between,
)
from htmlparse_spiders.extraction.page.sites import host_of
from htmlparse_spiders.extraction.page.tree import Element, collapse
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.phrases import fold, read_table
from htmlparse_spiders.extraction.ranking import (
    Candidate,
    Features,
    Option,
    RankedField,
    Wording,
    cues,
)

_ARROWS = ">›»→＞▶►▸⟩❯〉≫"
_NUMBERED = re.compile(r"[=/_,a-z-]\d{1,6}(?:&|(?:/|\.\w+)?(?:$|[?#]))")
_NOT_IN_A_SELECTOR = re.compile(r"[^\w-].*", re.S)
_DIGIT = re.compile(r"\d")
_NAMED_NEXT = "a[rel~=next i], a[class*=next i], [class*=next i] > a"
_BACK_ARROW = re.compile("[<‹«←＜◀◄◂⟨❮〈≪]")
_NUMBER = re.compile(r"\W{0,2}(?:[^\W\d]{1,8} ?)?(\d{1,4})(?: ?[页頁])?\W{0,2}")
_FIGURES = re.compile(r"(?<![\d.,:/-])\d{1,4}(?![\d:/-]|[.,]\d)")
_NAMES = {
    name: re.compile(pattern)
    for name, pattern in {
        "next": "next",
        "back": "prev|first",
        "last": "last|end",
        "pager": "pagin|pager|paging|page.?(?:n[ua]|li)|pages|pnav",
        "story": "post|article|story|entry|chapter|product",
        "widget": "comment|review|carousel|slid|gallery|calendar|widget|sidebar|tab",
        "disabled": "disabled|inactive",
        "current": r"current|(?<!in)active|selected",
    }.items()
}
_MOST_LINKS, _LONGEST_LABEL, _LONGEST_PAGER = 5000, 40, 200


def _labelled_links(page: ParsedPage) -> list[tuple[Element, str]]:
    links = page.document.tree.select("a[href]")[:_MOST_LINKS]
    return [
        (link, text.replace("\n", " "))
        for link in links
        if len(text := link.text.strip()) <= _LONGEST_LABEL
    ]


def _link_tag(page: ParsedPage) -> Iterator[Candidate]:
    for link in page.document.tree.select("link[rel~=next i]"):
        yield Candidate(link.attr("href") or "")


def _worded(page: ParsedPage) -> Iterator[Candidate]:
    """Links that say "Next" or point that way, in their text, their picture or their markup."""
    links = page.once(_labelled_links)
    # One look at all the labels spares most pages a look at each.
    labels = fold("\n".join([text for _, text in links]))
    shown = [sign for sign in (*_words("next"), *_ARROWS) if sign in labels]
    found = [
        link
        for (link, text), label in zip(links, labels.split("\n"), strict=False)
        for sign in shown
        if sign in label and (len(text) <= 3 or sign not in _ARROWS)
    ]
    found += page.document.tree.select(_NAMED_NEXT)
    pictures = (link for link, text in links if not text and _DIGIT.search(link.attr("href") or ""))
    found += [link for link in pictures if _says("next", _hint(link))]
    for link in dict.fromkeys(found):
        if _leads_on(page, link):
            yield _candidate(page, link)


def _numbered_links(page: ParsedPage) -> dict[Element, int]:
    return {
        link: int(match[1])
        for link, text in page.once(_labelled_links)
        if len(text) < 16 and (match := _NUMBER.fullmatch(text))
    }


def _numbered(page: ParsedPage) -> Iterator[Candidate]:
    """In a row of numbers, the link after the one that is marked as this page."""
    numbered = page.once(_numbered_links)
    rows: dict[Element, int | None] = {}
    for link, number in list(numbered.items())[:200]:
        if number > 1 and (row := _row_of(link)) is not None:
            if row not in rows:
                rows[row] = _current_number(page, row, numbered)
            if rows[row] == number - 1 and _leads_on(page, link):
                yield _candidate(page, link)


def _addressed(page: ParsedPage) -> Iterator[Candidate]:
    """Any link to this page's own address with the next number, whatever its markup."""
    name = _NOT_IN_A_SELECTOR.sub("", last_name(page.site.url)) or "pag"
    selector = f"a:is([href*='{name}'], [href^='?']):not([href*='=http'])"
    for link in page.document.tree.select(selector)[:200]:
        url = (link.attr("href") or "")[:2000]
        if _NUMBERED.search(url) and _step(page, url) is Step.NEXT:
            yield _candidate(page, link)


def may_go_on(page: ParsedPage) -> bool:
    """A quick look, for those who would not wait for every link to be read."""
    return bool(NEXT_PAGE.is_given(page) or any(_link_tag(page)) or any(_addressed(page)))


@cache
def _words(key: str) -> list[str]:
    return str(read_table("pagers")[key]).split()


def _says(key: str, text: str) -> bool:
    return any(map(fold(text).__contains__, _words(key)))


def _hint(link: Element) -> str:
    """What a link with no words says to those who cannot see it."""
    hints = [link.attr("aria-label"), link.attr("title"), link.attr("id")]
    for inner in link.select("img, i, span")[:2]:
        hints += [inner.attr("alt"), inner.attr("class"), (inner.attr("src") or "")[-24:]]
    return " ".join(filter(None, hints))[:200].replace("_", " ")


def _leads_on(page: ParsedPage, link: Element) -> bool:
    url = (link.attr("href") or "#").strip()
    return not url.lower().startswith(("#", "javascript:")) and host_of(url) in ("", page.site.host)


def _row_of(link: Element) -> Element | None:
    """The nearest element around a number that has others, and little else."""
    for outer in list(link.ancestors)[:4]:
        if not isinstance(outer, Element) or len(outer.text) > 20 * _LONGEST_PAGER:
            break
        text = " ".join(outer.stripped_strings)
        if len(_FIGURES.findall(text)) > 1:
            return outer if len(text) <= _LONGEST_PAGER else None
    return None


def _current_number(page: ParsedPage, row: Element, numbered: dict[Element, int]) -> int | None:
    links = [link for link in row.select("a") if link in numbered]
    for link in links:
        holder = link.parent if isinstance(link.parent, Element) and link.parent != row else link
        names = f"{link.attr('class')} {holder.attr('class')}".lower()
        is_marked = link.attr("aria-current") not in (None, "false") or _NAMES["current"].search(
            names
        )
        if is_marked or (link.attr("href") or "#").startswith(("#", "javascript:")):
            return numbered[link]
    linked = {numbered[link] for link in links}
    shown = map(int, _FIGURES.findall(" ".join(row.stripped_strings)))
    plain = [n for n in shown if n not in linked and linked & {n - 1, n + 1}]
    if plain:
        return plain[0]
    here = (Step.SAME, Step.TO_ONE)
    own = (numbered[link] for link in links if _step(page, link.attr("href") or "") in here)
    return next(own, page_number(page.site.url) if len(linked) > 1 else None)


def _step(page: ParsedPage, url: str) -> Step:
    return step_between(page.site.url, page.document.absolute(url))


def _candidate(page: ParsedPage, link: Element) -> Candidate:
    text = collapse(link.text[:400])
    arrows = sum(map(text.count, _ARROWS))
    label = f"{text} {_hint(link)}"
    found = cues(
        says_next=_says("next", label),
        only_next=len(text) < 16 and _says("next", text),
        says_page=_says("page", label),
        says_story=_says("other_story", label),
        one_arrow=arrows == 1,
        two_arrows=arrows > 1 or "|" in text,
        back_arrow=_BACK_ARROW.search(text),
        a_number=_NUMBER.fullmatch(text),
        wordless=not text,
        long_label=len(text) > 24,
        rel_next="next" in (link.attr("rel") or ""),
        among_numbers=_row_of(link) is not None,
        in_an_aside=link.closest("aside, #comments, #sidebar") is not None,
    )
    around = [link, *(each for each in list(link.ancestors)[:4] if isinstance(each, Element))]
    for where, elements in (("named", around[:2]), ("under", around[2:])):
        names = " ".join(f"{each.attr('class')} {each.attr('id')}"[:200] for each in elements)
        found += [f"{where} {name}" for name in _NAMES if _NAMES[name].search(names.lower())]
    return Candidate(link.attr("href") or "", found)


class _NextPage(RankedField):
    def read(self, page: ParsedPage, raw: str) -> Wording | None:
        url = clean_url(page, raw[:2000]) if host_of(raw) in ("", page.site.host) else None
        if url is None or _step(page, raw) in (Step.SAME, Step.WIDGET):
            return None
        return Wording(url, url.partition("#")[0], set())

    def is_better_form(self, new: Option, old: Option) -> bool:
        return "#" not in new.raw

    def describe(self, page: ParsedPage, option: Option, others: list[Option]) -> Features:
        step = _step(page, option.raw)
        return {
            f"step: {step.name}": 1.0,
            "a rival is the next": step is not Step.NEXT
            and any(_step(page, other.raw) is Step.NEXT for other in others),
            "a rival is numbered": any("pager" in other.finders for other in others),
            "on a later page": page_number(page.site.url) > 1,
        }


def _first_page(page: ParsedPage) -> Found | None:
    for link, text in page.once(_labelled_links):
        url = clean_url(page, link.attr("href") or "") if text == "1" else None
        if url and (is_first_page(url, of=page.site.url) or _is_pager_past(page, link, url)):
            return Found(url, "")
    return None


def _is_pager_past(page: ParsedPage, first: Element, url: str) -> bool:
    """A post's permalink may show a later page, and only its pager say so."""
    is_own = url.partition("?")[0] == page.site.url.partition("?")[0] and page_number(url) == 1
    row = _row_of(first) if is_own and _step(page, url) is not Step.WIDGET else None
    return row is not None and (_current_number(page, row, page.once(_numbered_links)) or 1) > 1


NEXT_PAGE = _NextPage(
    "next_page",
    clean_url,
    rounds=[
        {},
        {"link_tag": _link_tag, "pager": _numbered, "label": _worded, "address": _addressed},
    ],
)
FIRST_PAGE = DerivedField("first_page", clean_url, derive=_first_page)
