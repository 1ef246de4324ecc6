"""How one site's known pages have answered in a run, and whether that is an outage."""

from collections import Counter

from htmlparse_spiders.changes.signs import Sign

SMALL_SITE = 5
_CLEAR_LEAD = 25


class SiteCounts(Counter[Sign]):
    """`NEW` counts only the listed pages and a feed's: a link may be a notice's."""

    @property
    def sound(self) -> int:
        return self[Sign.SAME] + self[Sign.EDITED]

    @property
    def answered(self) -> int:
        return self.total() - self[Sign.NEW]

    def shows_it_is_up(self, known_pages: int) -> bool:
        """Whether so many have been sound that the rest need not be waited for."""
        return 2 * self.sound >= known_pages or 2 * self.sound - self.answered >= _CLEAR_LEAD

    @property
    def is_mostly_lost(self) -> bool:
        lost = self[Sign.LESS] + self[Sign.GONE]
        return lost > max(self.sound + self[Sign.REWRITTEN], SMALL_SITE)

    @property
    def trouble(self) -> str | None:
        """Why nothing of the site is to be deleted or replaced."""
        if self.is_mostly_lost:
            counts = {"would be removed": self[Sign.GONE], "are stand-ins": self[Sign.LESS]}
            lost = " and ".join(f"{count:,} {what}" for what, count in counts.items() if count)
            return f"of its {self.answered:,} known pages, {lost}"
        # However small the site: what is left of it may be a placeholder.
        not_found, others = self[Sign.GONE] + self[Sign.MISSING], self[Sign.REWRITTEN]
        if not self.sound and not_found > others + self[Sign.NEW]:
            return "none of its known pages is as it was"
        return None
