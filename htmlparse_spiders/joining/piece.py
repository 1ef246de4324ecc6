"""A story or thread while its pages come in."""

from html import escape
from operator import eq

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.extraction.links.page_numbers import Step, comments_page_number, step_between
from htmlparse_spiders.extraction.page.strings import words
from htmlparse_spiders.items import Page, PrimaryContent
from htmlparse_spiders.items.answer import Answer
from htmlparse_spiders.items.results import Drift, Results
from htmlparse_spiders.joining.seams import Post, joined_body, joined_outline, joined_posts

_NEVER_JOINED = ("listing", "collection", "product", "document")


def is_joinable(page: Page) -> bool:
    if page.error or page.is_stored or not (page.fetch and page.content):
        return False
    if page.content.page_type == "forum" and not page.content.posts:  # an index of threads
        return False
    return page.content.is_consumable and page.content.page_type not in _NEVER_JOINED


class Piece:
    def __init__(self, answer: Answer, results: Results, most_pages: int) -> None:
        assert answer.fetch and results.content
        self._most_pages = most_pages
        self._answer, self._results = answer, results
        self._contents = [results.content]
        self._urls = answer.fetch.pages = [answer.fetch.final_url]
        self._seen = {address(answer.fetch.final_url)}
        self._next = results.content.next_page
        self._comment_urls = dict.fromkeys(results.content.comment_pages)
        self._comments: dict[int, list[Post]] = {}
        """By their page's number."""

    def next_url(self) -> str | None:
        """The piece's own pages come first, and then those of its comments."""
        if self._answer.error:
            return None
        if self._next and address(self._next) in self._seen:
            self._next = None
        urls = filter(None, (self._next, *self._comment_urls))
        url = next((each for each in urls if address(each) not in self._seen), None)
        if url and len(self._urls) >= self._most_pages:
            limit = f"{self._most_pages:,} pages (HTMLPARSE_MAX_JOINED_PAGES)"
            self._fail(url, Code.TOO_LARGE, f"is over the limit of {limit}")
        return None if self._answer.error else url

    def add(self, answer: Answer, results: Results) -> None:
        asked, content = answer.later_url or "", results.content
        if content:
            self._contents[0].access_restrictions += content.access_restrictions
        if answer.error or not (answer.fetch and content):
            error = answer.error or Problem(Code.EXTRACTION_FAILED, "It was not extracted.")
            self._fail(asked, error.code, f"failed: {error.message}")
            return
        url = answer.fetch.final_url
        is_seen = address(url) in self._seen
        self._seen |= {address(asked), address(url)}
        if content.is_notice or not content.simplified_html or answer.fetch.render_error:
            self._fail(asked, Code.EXTRACTION_FAILED, f"is not there: {content.reason}")
        elif asked != self._next:
            self._comments[comments_page_number(asked) or 0] = content.posts
            self._comment_urls |= dict.fromkeys(content.comment_pages)
            self._note_page(asked, results)
        elif is_seen or any(_is_same(content, each) for each in self._contents):
            self._next = None  # as when a site answers a page past the last with the last
        elif self._goes_on_in(url, content):
            self._contents.append(_with_its_opening(content, self._contents))
            self._note_page(url, results)
            if content.access_restrictions:
                self._fail(asked, Code.EXTRACTION_FAILED, f"is cut short: {content.reason}")
            else:
                self._next = content.next_page
        elif address(url) == address(asked):
            self._next = None  # it is the next story
        else:
            self._fail(asked, Code.HTTP_STATUS, f"leads to another page, {url}")

    def finished(self) -> tuple[Answer, Results]:
        first, contents, results = self._contents[0], self._contents, self._results
        posts = [content.posts for content in contents]
        comments = [self._comments[number] for number in sorted(self._comments)]
        # A story shows either the first page of its comments or the last.
        first.posts = joined_posts(comments + posts if 1 in self._comments else posts + comments)
        first.outline = joined_outline([content.outline for content in contents])
        first.simplified_html = joined_body(contents, [*self._urls, self._next or ""])
        first.access_restrictions = list(dict.fromkeys(first.access_restrictions))
        first.next_page = self._next
        if not self._next:
            first.sources.pop("next_page", None)
        if error := self._answer.error:
            first.is_consumable, first.reason = False, error.message
        elif len(contents) > 1:
            first.reason = f"The piece goes on over {len(contents)} pages, which were joined."
        if links := results.links:
            own = {address(url) for url in self._urls[1:]}
            found = {link.address: link for link in links.found if link.address not in own}
            results.links = links._replace(found=list(found.values()))
        return self._answer, results

    def _goes_on_in(self, url: str, content: PrimaryContent) -> bool:
        is_numbered = step_between(self._urls[-1], url) is Step.NEXT
        return is_numbered or _has_title(content, self._contents[0])

    def _note_page(self, url: str, results: Results) -> None:
        self._urls.append(url)
        own, drift = self._results, results.drift
        for name, items in results.fields.items():
            if isinstance(items, list) and isinstance(earlier := own.fields.get(name), list):
                own.fields[name] = earlier + [item for item in items if item not in earlier]
        if own.links and results.links:
            own.links.found.extend(results.links.found)
        stated = tuple(dict.fromkeys(own.drift.stated + drift.stated))
        own.drift = Drift(own.drift.labels | drift.labels, stated)

    def _fail(self, url: str, code: Code, cause: str) -> None:
        message = f"The piece is not whole. Its page {url} {cause}"
        self._answer.error = Problem(code, message.rstrip(".") + ".")


def _with_its_opening(later: PrimaryContent, earlier: list[PrimaryContent]) -> PrimaryContent:
    """A body lacks its headline and lead image, and those of a later page may be new."""
    opening = ""
    if later.title and not _has_title(later, earlier[0]) and earlier[0].page_type != "forum":
        opening = f"<h2>{escape(later.title, quote=False)}</h2>"
        later.outline.insert(0, {"level": 2, "text": later.title, "anchor": None})
    if later.image_url and later.image_url not in [each.image_url for each in earlier]:
        caption = later.image_caption and f"<figcaption>{escape(later.image_caption)}</figcaption>"
        opening += f'<figure><img src="{escape(later.image_url)}">{caption or ""}</figure>'
    later.simplified_html = opening + (later.simplified_html or "")
    return later


def _has_title(later: PrimaryContent, first: PrimaryContent) -> bool:
    """Perhaps with "Page 2" added. "Chapter 2" is not the title "Chapter 1"."""
    wanted, found = set(words(first.title or "")), set(words(later.title or ""))
    is_a_number = "1" in wanted and len(wanted) <= 4
    return bool(wanted) and wanted - {"1"} <= found and len(found - wanted) <= 4 and not is_a_number


def _is_same(one: PrimaryContent, other: PrimaryContent) -> bool:
    texts = ([post["text"] for post in each.posts] for each in (one, other))
    return one.simplified_html == other.simplified_html and eq(*texts)
