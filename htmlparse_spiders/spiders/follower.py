"""Following links on one machine: putting each answer to the policy, and storing its decision.

The entries of feeds and sitemaps come here too, so that each page of theirs has one record.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, replace
from functools import cached_property
from pathlib import Path

from scrapy import signals

from htmlparse_spiders.changes.watch import Watch
from htmlparse_spiders.errors import RunError, cause_of
from htmlparse_spiders.extraction.links.context import FollowOptions
from htmlparse_spiders.following.found_pages import (
    context_of,
    fingerprint_keys,
    identity_key,
    is_down,
    piece_key,
    reserved_key,
    start_key_of,
    unanswered,
)
from htmlparse_spiders.following.link_store import LinkStore
from htmlparse_spiders.following.policy import HELD, LATER, Decision, History, Policy
from htmlparse_spiders.following.store import Claim, Status
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.runs.host_queues import HostQueues
from htmlparse_spiders.runs.meta import NO_HOST
from htmlparse_spiders.spiders.indexes import IndexSpider
from htmlparse_spiders.spiders.sites import Sites
from htmlparse_spiders.spiders.twins import Twins, Waiting


class LocalFollower:
    def __init__(
        self, spider: IndexSpider, options: FollowOptions | None, watch: Watch | None
    ) -> None:
        """Without options, no links are followed."""
        self._spider, self._run, self._options, self._watch = spider, spider.run, options, watch
        self._state = watch.state if watch else None
        self._path: Path | None = None
        self._resumes = False
        self._later: HostQueues[tuple[Page, str]] = HostQueues(spider)
        """The pages that wait for a piece, each with its link's id."""
        self._retried: dict[bytes, str] = {}
        """The URLs of the links whose failures the output has, by key."""

    def open(self, output: Path | None, *, resume: bool) -> None:
        """The store lies beside an output that can be resumed, and under that output's lock."""
        self._path = output and output.with_name(f"{output.name}.links")
        self._resumes = resume
        if self._options:
            with self._stopping_on_faults():
                _ = self._store

    @cached_property
    def _store(self) -> LinkStore:
        """A run of listed URLs never needs it."""
        found_by = "entries"
        if options := self._options:
            *older, keeps_noindex, _ = astuple(replace(options, max_pages=options.is_limited))
            found_by = json.dumps(older + ["noindex"] * keeps_noindex)
        store = LinkStore(self._path, found_by, keep=self._resumes)
        self._spider.crawler.signals.connect(self._close, signals.spider_closed)
        return store

    @cached_property
    def _policy(self) -> Policy:
        return Policy(self._store)

    @cached_property
    def _twins(self) -> Twins:
        return Twins(self._store, self._state, self._spider.seen.has)

    @cached_property
    def _sites(self) -> Sites:
        return Sites(self._spider, self._store, self._policy, self._state, self._stopping_on_faults)

    def note_listed(self, page: Page) -> None:
        if key := reserved_key(page):
            self._store.reserve(page.key, key)

    def note_earlier(self, record: Record) -> None:
        if not (self._options or (record.get("origin") or {}).get("via") in ("feed", "sitemap")):
            return
        keys, status = [record.key], Status.FAILED
        if pages := (record.get("fetch") or {}).get("pages"):
            keys += (piece_key(url, record.get("id")) for url in (record["url"], pages[0]))
        if record.get("fetch") and record.outcome == "ok" and record.get("path") is None:
            keys.append(identity_key(record["fetch"]["final_url"], record.get("id")))
            status = Status.WORKED
        with self._stopping_on_faults():
            self._store.put_claim(keys, Claim(record.key, status))

    def note_retried(self, record: Record) -> None:
        if self._options and record.get("origin"):
            self._retried[record.key] = record["url"]

    def square_with_output(self) -> None:
        if not (self._options or (self._resumes and self._path and self._path.exists())):
            return
        if (lost := self._store.square_with_output()) and self._options:
            self._run.notes.append(
                f"{self._path} lacked the links of {lost:,} stored page{'s' * (lost != 1)}, "
                "which had to be read again."
            )

    def goes_on_from(self, start: Page) -> bool:
        """For a start URL that has its record. False if it must be read again for its links."""
        if not (finished := self._store.scope_if_finished(start_key_of(start))):
            return False
        context, (scope, keeps_noindex) = context_of(start), finished
        options = replace(context.options, keeps_noindex=keeps_noindex)
        start.following = context._replace(options=options, scope=scope)
        self._sites.open(start, is_in_hand=False)
        return True

    async def take_in(self, page: Page) -> str | None:
        with self._stopping_on_faults(), self._store.at_once():
            if self._state and page.is_link and page.content and not (page.error or is_down(page)):
                self._state.forget_notice(page)
            twins, history = self._twins, self._history(page)
            keys = twins.keys_of(page)
            # While it waits, a page keeps its place under `max_pages`, and gives it to its twin.
            if twin := twins.waiting_with(keys):
                self._count(twin.page, -1)
            decision = await self._policy.after_fetch(page, history)
            if not page.is_link:
                self._store.add_start(page)
                if page.following:
                    self._sites.open(page, is_in_hand=True)
            link_id = self._sites.link_ids.get(page.ticket) or start_key_of(page) or page.key.hex()
            if twin:
                decision = self._settle(twin, page, decision)
            if decision.reason == HELD:
                twins.hold(page, link_id)
                self._count(page, 1)
                return HELD
            reason, limit, record, counts = decision
            if reason == LATER:
                self._later.put(NO_HOST, (unanswered(page), link_id))
                return LATER
            if (page.change == "unchanged" or (history.is_known and is_down(page))) and not reason:
                unclaimed = [key for key in keys if not self._store.claim_on(key)]
                self._store.put_claim(unclaimed, Claim(page.key, Status.GRANTED))
            prints = b"".join(fingerprint_keys(page)) if counts else b""
            # While it was being fetched, another start URL may have found a shorter way to it.
            is_again = page.is_link and self._store.status_of(link_id) == "waiting"
            status = "waiting" if is_again else limit or "done"
            self._store.mark(link_id, status, record, prints or None, counts=counts)
            if reason == "over_limit" and history.is_known and self._watch:
                self._watch.count_without_record(page)
            return reason
        return None

    async def send_waiting(self) -> bool:
        """When all else is done, fetch again the pages that waited and met no twin or piece."""
        left = self._twins.release() if "_twins" in vars(self) else []
        for waiting in left:
            self._count(waiting.page, -1)
        again = [(each.page, each.link_id) for each in left]
        while self._later.lengths and not left:  # one of those may be their piece
            page, link_id = self._later.take(NO_HOST)
            if not (piece := self._store.claim_on(piece_key(page.waited_for or "", page.job_id))):
                again.append((page, link_id))
            elif self._watch and self._state and self._state.knows(page):
                self._store.mark(link_id, "done", page.key)
                self._watch.hold_part(page, piece.record)
            else:
                self._store.mark(link_id, "done")
                self._run.skip("joined", page.url)
        for page, link_id in again:
            self._sites.send(page, link_id)
        if self._retried and not again:
            self._note_mended()
        return bool(again)

    def _note_mended(self) -> None:
        """A link that now needs no record of its own loses its earlier failure too."""
        done = self._store.done_among(self._retried.values())
        for key, url in self._retried.items():
            claim = self._store.claim_on(key)
            if url in done and not (claim and claim.record == key):
                self._spider.indexes_read.add(key)

    def _settle(self, twin: Waiting, page: Page, decision: Decision) -> Decision:
        """`decision` is that on `page`, which has the same content as one that waits."""
        waits_in_its_place = decision.reason == HELD and twin.gives_way_to(page)
        if decision.record or waits_in_its_place:
            self._twins.drop(twin)
            self._store.mark(twin.link_id, "done", decision.record or page.key)
            self._run.skip("duplicate", twin.page.url)
            return decision
        self._count(twin.page, 1)
        return Decision("duplicate", record=twin.page.key) if decision.reason == HELD else decision

    def _count(self, page: Page, step: int) -> None:
        if page.is_link:
            self._store.add_to_count(start_key_of(page), step)

    def _history(self, page: Page) -> History:
        is_known, url = bool(self._state and self._state.knows(page)), self._twins.known_url(page)
        if not (is_known or url):
            return History(must_wait=self._twins.must_wait(page))
        is_start = is_known and page.following and not page.is_link
        is_doubted = bool(is_start and self._watch and self._watch.doubts_links_of(page))
        return History(is_known, is_doubted, url)

    def _close(self) -> None:
        with self._stopping_on_faults():
            self._run.limits = self._store.limits()
            self._store.close()
            is_spent = self._run.has_reached_its_end and not self._run.skipped["duplicate"]
            if self._path and not self._options and is_spent:
                self._path.unlink(missing_ok=True)

    @contextmanager
    def _stopping_on_faults(self) -> Iterator[None]:
        try:
            yield
        except RunError as error:
            self._run.fail(str(error))
        except (sqlite3.Error, OSError) as error:
            self._run.fail(f"cannot use {self._path or 'a temporary file'}: {cause_of(error)}")
