"""The one place that decides what an answer is: the page, a stand-in for it, gone, or failed."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from scrapy import signals
from scrapy.crawler import Crawler

from htmlparse_spiders.changes.crowd import Crowd
from htmlparse_spiders.changes.impressions import Earlier, impression_of, text_of
from htmlparse_spiders.changes.in_files import earlier_in_file
from htmlparse_spiders.changes.outcomes import note_outcome
from htmlparse_spiders.changes.signs import (
    REASONS,
    URL_MARK,
    Finding,
    Sign,
    marks_of,
    sign_of_answer,
    sign_of_not_found,
)
from htmlparse_spiders.changes.state import State, earlier_in
from htmlparse_spiders.changes.state_file import Remembered
from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.following.found_pages import final_url, reason_to_leave, unanswered
from htmlparse_spiders.formats import FORMATS, value_of
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Turn, Wholeness
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.options import options_of
from htmlparse_spiders.output.page_files import PageFiles
from htmlparse_spiders.runs.run import run_of
from htmlparse_spiders.support.parts import Part

_RELEASED_AT_ONCE = 100
_WAY_OUT = "If that is no outage, pass --allow-removals."


class Watch:
    """It compares answers with the state file or, failing that, with the files of an earlier run.

    An answer that would replace or delete something, and could be part of an outage, is held until
    the others are in. It then goes through the pipelines again, with its fate on it.
    """

    def __init__(self, crawler: Crawler) -> None:
        options = options_of(crawler)
        self.state = State(crawler, Path(options.state)) if options.state else None
        self.files = PageFiles(Path(options.output_dir)) if options.output_dir else None
        self._run, self._allows_removals = run_of(crawler), options.allow_removals
        self._crowd = Crowd(
            self.state, has_files=bool(self.files), allows_removals=options.allow_removals
        )
        self._doubted: set[str] = set()
        self._parts: list[tuple[Page, bytes]] = []
        crawler.signals.connect(self._note_error, signals.item_error)
        crawler.signals.connect(self._end_run, signals.spider_closed)

    def judge(self, page: Page) -> str | None:
        """Set `change` and `stand_in`. Gives the reason, if the page is to have no record now."""
        row = self._row_of(page)
        finding = self._examine(page, row)
        if page.answer.turn is not Turn.SECOND:
            if page.fetch and not page.is_stored:
                self._crowd.count(page, finding)
                if self._crowd.must_wait(finding):
                    page.answer.turn = Turn.HELD
                    self._crowd.hold(_as_it_came(page), finding)
                    return "held"
            if finding.sign is Sign.LESS:
                page.answer.stand_in = REASONS[Wholeness.NOTICE if page.error else page.wholeness]
        if (stand_in := page.answer.stand_in) and page.content and page.content.is_consumable:
            page.content.is_consumable, page.content.reason = False, stand_in
        needs_record = not self.state or note_outcome(page, self.state, row, finding)
        return None if needs_record else "unchanged"

    def _row_of(self, page: Page) -> Remembered | None:
        return self.state.recall(page.key) if self.state else None

    def _examine(self, page: Page, row: Remembered | None) -> Finding:
        site = (row and row.site) or _site_of(page)
        if page.change == "unchanged":  # the server, or its feed, said so
            return Finding(Sign.SAME, site)
        if row and page.is_not_found:
            return Finding(sign_of_not_found(page, allows_removals=self._allows_removals), site)
        is_set_aside = bool(row and row.is_set_aside)
        if row and page.error and page.content and page.content.access_restrictions:  # as with 403
            return Finding(Sign.LESS, site, is_set_aside=is_set_aside)
        if page.has_failed:
            had_files = page.is_not_found and self.files and self.files.stored_text(page, FORMATS)
            return Finding(Sign.MISSING if had_files and had_files[1] else Sign.FAILED, site)
        earlier = None if row else self._in_files(page)
        if not (self.state or earlier):
            return Finding(Sign.NEW, site)
        now = impression_of(page)
        earlier = earlier_in(row, page, now) if row else earlier
        sign = sign_of_answer(page, earlier, allows_removals=self._allows_removals)
        return Finding(sign, site, now, earlier, marks_of(page, now, earlier), is_set_aside)

    def doubts_links_of(self, start: Page) -> bool:
        """Whether a start URL has newly led somewhere else, which may be a status page's site."""
        marks = () if self._allows_removals else self._examine(start, self._row_of(start)).marks
        return any(mark.startswith(URL_MARK) for mark in marks)

    def hold_part(self, page: Page, piece: bytes) -> None:
        """For a later page that had a record of its own, and the key of its piece's."""
        self._parts.append((page, piece))

    def count_without_record(self, page: Page) -> None:
        self._crowd.count(page, self._examine(page, self._row_of(page)))

    def count_spared(self, site: str | None) -> None:
        self._crowd.sites[site or ""][Sign.SAME] += 1

    def note_earlier(self, record: Record, *, is_kept: bool) -> None:
        """For each record that a resumed run finds in its output."""
        if not self.state:
            return
        self.state.note_earlier(record)
        is_sound = record.get("change") in ("changed", "unchanged")
        if is_kept and (is_sound or record.get("stand_in")):
            row = self.state.recall(record.key)
            if row and row.site and (is_sound or not row.is_set_aside):
                self._crowd.sites[row.site][Sign.SAME if is_sound else Sign.LESS] += 1

    def released(self) -> Iterator[Page]:
        """Some of the held pages; none only when all have gone. Call it when the rest are done."""
        has_any = False
        while not has_any and (batch := list(self._crowd.release(_RELEASED_AT_ONCE))):
            for page, finding, doubt in batch:
                page.answer.turn, page.answer.stand_in = Turn.SECOND, doubt
                if doubt:
                    self._doubted.add(finding.site)
                elif finding.sign is Sign.DETOUR:
                    self._run.skip(reason_to_leave(page) or "repeated", page.url)
                    continue
                elif finding.sign is Sign.GONE:
                    _mark_removed(page)
                has_any = True
                yield page
        if not has_any:
            yield from self._removed_parts()

    def _removed_parts(self) -> Iterator[Page]:
        """They come last, since a part's files may go only once its whole piece is stored."""
        while self.state and self._parts:
            page, piece = self._parts.pop()
            if (row := self.state.recall(piece)) and not row.has_failed:
                page.answer.turn, page.change = Turn.SECOND, "removed"
                page.fail(Problem(Code.HTTP_STATUS, f"The page is now joined to {row.final_url}"))
                yield page
            else:
                self._run.skip("joined", page.url)

    def _in_files(self, page: Page) -> Earlier | None:
        if not (self.files and (stored := self.files.stored_text(page, page.formats))):
            return None
        name, then = stored
        text = FORMATS[name].text_of(value_of(name, page)) or text_of(page)
        return earlier_in_file(then, text, page.wholeness)

    def _note_error(self, item: object) -> None:
        if self.state and isinstance(item, Page):
            self.state.note_failure(item.key)

    def _end_run(self, reason: str) -> None:
        if reason != "finished":
            return
        troubles = {site: why for site in self._crowd.sites if (why := self._crowd.trouble(site))}
        for site, why in troubles.items():
            line = f"Nothing of {site} was deleted or replaced: {why}. {_WAY_OUT}"
            if self._crowd.sites[site].is_mostly_lost:
                self._run.outages.append(line)
            elif site in self._doubted:
                self._run.notes.append(line)
        if self.state:
            self.state.end_run(list(troubles))


def _site_of(page: Page) -> str:
    """The scope that it was followed in. A sitemap's or a feed's entry counts with its host."""
    links = page.results.links
    if page.following and page.following.depth:
        return page.following.scope
    return (
        links.scope if links and not page.origin else address(final_url(page)).split("/")[0] + "/"
    )


def _as_it_came(page: Page) -> Page:
    """Before any pipeline changed it."""
    held = unanswered(page)
    held.answer, held.ticket = replace(page.answer, html=page.answer.body), page.ticket
    return held


def _mark_removed(page: Page) -> None:
    page.change = "removed"
    if not page.error:
        page.fail(Problem(Code.HTTP_STATUS, f"The page has moved for good, to {final_url(page)}"))


WATCH = Part[Watch]("watch")
