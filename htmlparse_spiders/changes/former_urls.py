"""Earlier releases knew a page by its URL with `user:password@`. What they stored moves over."""

from ada_url import URL
from scrapy.crawler import Crawler

from htmlparse_spiders.changes.watch import Watch
from htmlparse_spiders.fetching.logins import listed_url, logins_of
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record, former_record
from htmlparse_spiders.runs.run import run_of
from htmlparse_spiders.userinfo import userinfo_of


class FormerUrls:
    """A key cannot be turned back into its URL, so each moves when its input comes by."""

    def __init__(self, crawler: Crawler, watch: Watch) -> None:
        self._logins, self._run = logins_of(crawler), run_of(crawler)
        self._state, self._files = watch.state, watch.files

    def move_page(self, page: Page) -> None:
        former = page.secret_url
        if not former and page.origin and self._logins.has_users and (url := listed_url(page)):
            former = _with_user(page.url or "", self._logins.user_at(url, page.job_id))
        if former:
            self.move(Record(url=page.url, id=page.job_id), former)

    def move(self, record: Record, former_url: str) -> None:
        former = former_record(record["url"], record.get("id"), former_url)
        user = userinfo_of(URL(former_url).href) if URL.can_parse(former_url) else ""
        if self._state:
            for batch in self._state.followed_pages(former.key.hex()):
                for known in batch:
                    if url := _with_user(known.url, user):
                        found = Record(url=known.url, id=record.get("id"))
                        self._move(Record(url=url, id=former["id"]), found, user)
        self._move(former, record, user)

    def _move(self, former: Record, record: Record, user: str) -> None:
        """The files first: after a kill, the state file still leads to them."""
        if self._files:
            with self._run.stopping_on_faults():
                self._files.move(former, record, {user, userinfo_of(former["url"])})
        if self._state:
            self._state.rename(former.key, record.key)


def _with_user(url: str, user: str | None) -> str | None:
    return url.replace("://", f"://{user}", 1) if user else None
