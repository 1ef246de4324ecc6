"""What only a whole run shows: which answers stand in for many pages, and which sites are down."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from htmlparse_spiders.changes.signs import URL_MARK, Finding, Sign
from htmlparse_spiders.changes.site_counts import SMALL_SITE, SiteCounts
from htmlparse_spiders.changes.state import State
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Wholeness
from htmlparse_spiders.support.database import scratch_database

_MANY = 4
"""Two or three pages are often merged, or made copies of one another."""
_TABLES = """CREATE TABLE held (finding, page);
    CREATE TABLE marks (mark, site, sign, earlier); CREATE INDEX by_mark ON marks (mark, sign)"""
_WAY_OUT = "If that is right, pass --allow-removals."


class Crowd:
    """It counts each site's signs, and holds the pages whose fate depends on the others'."""

    def __init__(self, state: State | None, *, has_files: bool, allows_removals: bool) -> None:
        self._state, self._has_files, self._allows_removals = state, has_files, allows_removals
        self.sites: defaultdict[str, SiteCounts] = defaultdict(SiteCounts)
        self._known_pages = cache(state.known_pages if state else lambda site: 0)
        self._stand_ins: dict[str, str] | None = None
        """Once every page has answered, the reason for each mark that is a stand-in's."""
        self._database = scratch_database(_TABLES)

    def count(self, page: Page, finding: Finding) -> None:
        sign = finding.sign
        if sign is Sign.NEW:
            counts = _is_new_story(page, finding) and self._known_pages(finding.site)
        else:
            counts = sign is not Sign.FAILED and not (sign is Sign.LESS and finding.is_set_aside)
        if counts:
            self.sites[finding.site][sign] += 1
        if sign is not Sign.NEW:
            rest = finding.site, sign.name, finding.earlier and finding.earlier.mark
            rows = ((mark, *rest) for mark in finding.marks)
            self._database.executemany("INSERT INTO marks VALUES (?, ?, ?, ?)", rows)

    def must_wait(self, finding: Finding) -> bool:
        if finding.sign not in (Sign.NEW, Sign.EDITED):
            return finding.sign in (Sign.REWRITTEN, Sign.GONE, Sign.DETOUR)
        if not (known := self._known_pages(finding.site)):
            return False
        is_up = self.sites[finding.site].shows_it_is_up(known)
        if finding.sign is Sign.NEW:
            return not is_up or self._is_shared(finding) or bool(self._reason(finding))
        return self._has_files and known > SMALL_SITE and not is_up

    def hold(self, page: Page, finding: Finding) -> None:
        row = pickle.dumps(finding), pickle.dumps(page)
        self._database.execute("INSERT INTO held VALUES (?, ?)", row)

    def release(self, most: int) -> Iterator[tuple[Page, Finding, str | None]]:
        """Each with the reason, if it is not to be believed. Call it when all have answered."""
        if self._stand_ins is None:
            self._settle()
        query = "SELECT rowid, finding, page FROM held ORDER BY rowid LIMIT ?"
        for number, *stored in self._database.execute(query, (most,)).fetchall():
            self._database.execute("DELETE FROM held WHERE rowid = ?", (number,))
            finding, page = map(pickle.loads, stored)
            reason = self._reason(finding)
            if not reason and finding.sign is Sign.NEW and self._is_shared(finding, Sign.LESS):
                reason = "Other pages have lost their content, and have this same body."
            if not (reason or _is_new_story(page, finding)) and (why := self.trouble(finding.site)):
                reason = f"Its site is in trouble: {why}."
            yield page, finding, reason

    def trouble(self, site: str) -> str | None:
        return None if self._allows_removals else self.sites[site].trouble

    def _settle(self) -> None:
        self._stand_ins = {}
        query = """SELECT mark, count(DISTINCT earlier), site FROM marks WHERE sign != 'LESS'
            GROUP BY mark HAVING count(DISTINCT earlier) > 1"""
        for mark, count, site in self._database.execute(query).fetchall():
            sound, is_url = self.sites[site].sound, mark.startswith(URL_MARK)
            # Nobody means one body for all of a site but its home page, even with --allow-removals.
            is_allowed = self._allows_removals and (is_url or sound > 1 or count <= SMALL_SITE)
            if (count >= _MANY or not sound) and not is_allowed:
                shared = "lead to this same URL" if is_url else "have this same body"
                self._stand_ins[mark] = f"{count:,} pages that used to differ now {shared}."
                if self._state:
                    self._state.note_stand_in(mark)
        for (stored,) in self._database.execute("SELECT finding FROM held"):
            finding = pickle.loads(stored)
            if finding.sign is not Sign.NEW and self._reason(finding):
                change = {finding.sign: -1, Sign.LESS: int(not finding.is_set_aside)}
                self.sites[finding.site].update(change)

    def _reason(self, finding: Finding) -> str | None:
        """If it has the mark of a stand-in."""
        if self._allows_removals and finding.sign is Sign.GONE:
            return None
        for mark in finding.marks:
            if reason := (self._stand_ins or {}).get(mark):
                return reason if self._allows_removals else f"{reason} {_WAY_OUT}"
            if self._state and not self._allows_removals and self._state.meets_stand_in(mark):
                return f"This answer stood in for many pages in the last run. {_WAY_OUT}"
        return None

    def _is_shared(self, finding: Finding, sign: Sign | None = None) -> bool:
        """Whether a known page has been given this body in place of its own."""
        query = "SELECT 1 FROM marks WHERE mark = ? AND sign = coalesce(?, sign)"
        name = sign and sign.name
        return any(self._database.execute(query, (mark, name)).fetchone() for mark in finding.marks)


def _is_new_story(page: Page, finding: Finding) -> bool:
    """It replaces nothing, and may have left its feed by the next run. A link is found again."""
    is_notice = finding.now and finding.now.wholeness is Wholeness.NOTICE
    return finding.sign is Sign.NEW and not (page.is_link or is_notice)
