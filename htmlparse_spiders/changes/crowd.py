"""What only a whole run shows: which answers stand in for many pages, and which sites are down."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator

from htmlparse_spiders.changes.signs import Finding, Sign
from htmlparse_spiders.changes.state import State
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Wholeness
from htmlparse_spiders.support.database import scratch_database

_MANY = 4
"""Two or three pages are often merged, or made copies of one another."""
_SMALL_SITE = 5
_CLEAR_LEAD = 25
_SOUND = (Sign.SAME, Sign.EDITED)


class Crowd:
    """It counts each site's signs, and holds the pages whose fate depends on the others'."""

    def __init__(self, state: State | None, *, has_files: bool, allows_removals: bool) -> None:
        self._state, self._has_files, self._allows_removals = state, has_files, allows_removals
        self._signs: defaultdict[str, Counter[Sign]] = defaultdict(Counter)
        self._known: dict[str, int] = {}
        self._stand_ins: dict[str, str] = {}
        """The reason, for each body or URL that is one."""
        self._database = scratch_database(
            """CREATE TABLE held (site, sign, gist, target, mark, page);
            CREATE TABLE bodies (gist PRIMARY KEY, is_stand_in) WITHOUT ROWID"""
        )
        self._is_settled = False

    def count(self, site: str, sign: Sign) -> None:
        if sign not in (Sign.NEW, Sign.FAILED):
            self._signs[site][sign] += 1

    def must_wait(self, finding: Finding) -> bool:
        sign, site, gist = finding.sign, finding.site, finding.now and finding.now.gist
        if sign in (Sign.LESS, Sign.REWRITTEN):
            self._database.execute("REPLACE INTO bodies VALUES (?, ?)", (gist, sign is Sign.LESS))
        if sign is Sign.NEW:
            return bool(self._known_pages(site)) and (
                self._is_suspect(gist) or not self._is_up(site)
            )
        if sign is Sign.EDITED:
            is_small = self._known_pages(site) <= _SMALL_SITE
            return self._has_files and not is_small and not self._is_up(site)
        return sign in (Sign.REWRITTEN, Sign.GONE, Sign.DETOUR)

    def hold(self, page: Page, finding: Finding) -> None:
        sign, site, now, earlier, target = finding
        # A page that is evidently itself is no copy of a notice, whatever others look like.
        gist = now.gist if now and not (earlier and earlier.is_alike) else None
        if self._allows_removals:
            gist, target = None if sign is Sign.GONE else gist, None
        row = site, sign.name, gist, target, earlier and earlier.mark, pickle.dumps((page, finding))
        self._database.execute("INSERT INTO held VALUES (?, ?, ?, ?, ?, ?)", row)

    def settle(self) -> None:
        """Call it when every page has answered."""
        if self._is_settled:
            return
        self._is_settled = True
        self._find_stand_ins("gist", "now have this same body")
        self._find_stand_ins("target", "now lead to this same URL")
        rows = self._database.execute(
            "SELECT site, sign, gist, target FROM held WHERE sign != 'NEW'"
        )
        for site, sign, *marks in rows:
            if self._shared_reason(*marks):
                self._signs[site].update({Sign[sign]: -1, Sign.LESS: 1})

    def release(self, most: int) -> Iterator[tuple[Page, Finding, str | None]]:
        """Each with the reason, if it is not to be believed."""
        query = "SELECT rowid, gist, target, page FROM held ORDER BY rowid LIMIT ?"
        for number, gist, target, stored in self._database.execute(query, (most,)).fetchall():
            self._database.execute("DELETE FROM held WHERE rowid = ?", (number,))
            page, finding = pickle.loads(stored)
            reason = self._shared_reason(gist, target)
            if not reason and finding.sign is Sign.NEW and self._is_suspect(gist, only_sure=True):
                reason = "Other pages have lost their content, and have this same body."
            # A new story replaces nothing, and may have left its feed by the next run. A link
            # will be found again, and may be a notice's.
            is_harmless = finding.sign is Sign.NEW and not page.is_link and not _is_notice(finding)
            if not (reason or is_harmless) and (trouble := self.trouble(finding.site)):
                reason = f"Its site is in trouble: {trouble}."
            yield page, finding, reason

    def sites(self) -> Iterator[str]:
        return iter(self._signs)

    def is_mostly_lost(self, site: str) -> bool:
        signs = self._signs[site]
        lost, kept = signs[Sign.LESS] + signs[Sign.GONE], _sound(signs) + signs[Sign.REWRITTEN]
        return not self._allows_removals and lost > max(kept, _SMALL_SITE)

    def trouble(self, site: str) -> str | None:
        """Why nothing of the site is to be deleted or replaced."""
        signs = self._signs[site]
        gone, less = signs[Sign.GONE], signs[Sign.LESS]
        if self.is_mostly_lost(site):
            counts = {"would be removed": gone, "are stand-ins": less}
            lost = " and ".join(f"{count:,} {what}" for what, count in counts.items() if count)
            return f"of its {signs.total():,} known pages, {lost}"
        # However small the site: what is left of it may be a placeholder.
        is_bare = not _sound(signs) and gone + signs[Sign.MISSING] > signs[Sign.REWRITTEN]
        if is_bare and not self._allows_removals:
            return "none of its known pages is as it was"
        return None

    def _find_stand_ins(self, column: str, finding: str) -> None:
        query = f"""SELECT {column}, count(DISTINCT mark), site FROM held
            WHERE {column} IS NOT NULL AND sign != 'NEW' GROUP BY {column}
            HAVING count(DISTINCT mark) > 1"""
        for mark, count, site in self._database.execute(query).fetchall():
            if count >= _MANY or not _sound(self._signs[site]):
                self._stand_ins[mark] = f"{count:,} pages that used to differ {finding}."
                if self._state:
                    self._state.note_stand_in(mark, is_url=column == "target")

    def _shared_reason(self, gist: str | None, target: str | None) -> str | None:
        for mark in filter(None, (gist, target)):
            if reason := self._stand_ins.get(mark):
                return reason
            if self._state and self._state.is_known_stand_in(mark):
                return "This answer has stood in for many pages before."
        return None

    def _is_suspect(self, gist: str | None, *, only_sure: bool = False) -> bool:
        """Whether a known page has been given this body in place of its own."""
        query = "SELECT 1 FROM bodies WHERE gist = ? AND is_stand_in >= ?"
        is_shared = self._database.execute(query, (gist, only_sure)).fetchone()
        return bool(is_shared or self._shared_reason(gist, None))

    def _is_up(self, site: str) -> bool:
        """Whether enough of its pages have been sound that the rest need not be waited for."""
        sound = _sound(signs := self._signs[site])
        return 2 * sound >= self._known_pages(site) or 2 * sound - signs.total() >= _CLEAR_LEAD

    def _known_pages(self, site: str) -> int:
        if site not in self._known:
            self._known[site] = self._state.known_pages(site) if self._state else 0
        return self._known[site]


def _is_notice(finding: Finding) -> bool:
    return bool(finding.now and finding.now.wholeness is Wholeness.NOTICE)


def _sound(signs: Counter[Sign]) -> int:
    return sum(signs[sign] for sign in _SOUND)
