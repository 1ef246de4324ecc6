"""Noting a judged answer in the state file, and working out its record's `change`."""

from htmlparse_spiders.changes.old_digests import is_beyond_old_digests
from htmlparse_spiders.changes.signs import REASONS, Finding, Sign
from htmlparse_spiders.changes.state import State
from htmlparse_spiders.changes.state_file import Remembered
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Wholeness


def note_outcome(page: Page, state: State, row: Remembered | None, finding: Finding) -> bool:
    """Gives whether the page needs a record."""
    if page.change == "unchanged":  # the server, or its feed, said so
        page.error = None
        state.note_not_modified(page)
        return False
    if page.change == "removed":
        state.note_removed(page)
    elif page.is_link and page.is_not_found and not row:
        if state.changed_only and state.has_told_of_broken_link(page):
            return False
        state.note_broken_link(page)
    elif page.has_failed:
        state.note_failure(page.key)
        if page.answer.stand_in:
            state.note_stood_in_for(page)
    else:
        return _accept(page, state, row, finding)
    return True


def _accept(page: Page, state: State, row: Remembered | None, finding: Finding) -> bool:
    now, earlier = finding.now, finding.earlier
    assert now
    is_notice = now.wholeness is Wholeness.NOTICE
    change, is_owed = "new", True
    if row and earlier:
        is_same = earlier.is_same and is_notice == (earlier.wholeness is Wholeness.NOTICE)
        # A stopped run may or may not have told the user what it saw.
        if is_same and row.untold != "removed":
            change = row.untold or "unchanged"
        elif finding.sign is not Sign.NEW and row.untold not in ("new", "removed"):
            change = "changed"
        was_not_compared = not row.impression and is_beyond_old_digests(page)
        is_stale = state.has_stale_files(row) or was_not_compared
        page.answer.is_back = is_same and row.has_failed and not is_stale
        is_owed = not is_same or is_stale or row.has_failed
    is_needed = is_owed or not state.changed_only
    state.remember(page, now, finding.site, change if is_needed else None)
    page.change, page.answer.stand_in = change, REASONS[now.wholeness] if is_notice else None
    return is_needed
