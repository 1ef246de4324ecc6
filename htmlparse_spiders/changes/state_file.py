"""The state file's tables, and one row of them."""

from dataclasses import dataclass

APPLICATION_ID = int.from_bytes(b"hpst")
GONE = b""
"""In place of a digest: a link leads to no page, or no longer does."""
ANY_TARGETS = b"?"
"""In place of a digest of links that held the user's password."""

_AFTER_SCHEME = "substr(final_url, instr(final_url, '://') + 3)"
MIGRATIONS = (
    """CREATE TABLE pages (
        key BLOB PRIMARY KEY, final_url TEXT, etag TEXT, last_modified TEXT,
        digest BLOB NOT NULL, encoding TEXT, html BLOB
    )""",
    """ALTER TABLE pages RENAME COLUMN encoding TO content_type;
    UPDATE pages SET content_type = 'text/html' || char(59) || 'charset=' || content_type;
    ALTER TABLE pages ADD COLUMN targets BLOB;
    ALTER TABLE pages ADD COLUMN options BLOB;
    ALTER TABLE pages ADD COLUMN has_failed INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE pages ADD COLUMN entry_date REAL;
    ALTER TABLE pages ADD COLUMN site TEXT;
    ALTER TABLE pages ADD COLUMN identity BLOB;
    ALTER TABLE pages ADD COLUMN link TEXT;
    CREATE INDEX of_sites ON pages (site, key) WHERE site IS NOT NULL;
    CREATE INDEX identities ON pages (identity) WHERE identity IS NOT NULL;
    CREATE TABLE pending AS SELECT * FROM pages WHERE 0;
    CREATE UNIQUE INDEX pending_keys ON pending (key)""",
    # Version 2 kept a killed run's rows apart, and took a date of publication for an entry's date.
    # Its URLs had their credentials; `former_urls` moves their keys.
    f"""ALTER TABLE pages RENAME COLUMN site TO start;
    ALTER TABLE pages ADD COLUMN untold TEXT;
    UPDATE pages SET untold = 'removed'
        WHERE digest != x'' AND key IN (SELECT key FROM pending WHERE digest = x'');
    REPLACE INTO pages SELECT pending.*, CASE
            WHEN pending.digest = x'' THEN 'unchanged'
            WHEN coalesce(pages.digest, x'') = x'' THEN 'new'
            WHEN pending.digest = pages.digest
                AND coalesce(pending.targets = pages.targets, 1) THEN 'unchanged'
            ELSE 'changed' END
        FROM pending LEFT JOIN pages USING (key) WHERE pages.untold IS NULL;
    DROP TABLE pending;
    ALTER TABLE pages ADD COLUMN site TEXT;
    ALTER TABLE pages ADD COLUMN impression TEXT;
    ALTER TABLE pages ADD COLUMN fetched_at TEXT;
    ALTER TABLE pages ADD COLUMN is_set_aside INTEGER NOT NULL DEFAULT 0;
    UPDATE pages SET final_url = without_user(final_url),
        targets = CASE WHEN targets IS NOT NULL THEN x'{ANY_TARGETS.hex()}' END
        WHERE final_url LIKE '%@%' AND final_url != without_user(final_url);
    UPDATE pages SET link = json_set(link, '$[0]', without_user(json_extract(link, '$[0]')),
        '$[1]', without_user(json_extract(link, '$[1]'))) WHERE link LIKE '%@%';
    UPDATE pages SET entry_date = NULL, site = coalesce(
        json_extract(link, '$[3]'),
        (SELECT json_extract(found.link, '$[3]') FROM pages AS found
            WHERE found.start = lower(hex(pages.key))),
        substr({_AFTER_SCHEME}, 1, instr({_AFTER_SCHEME}, '/')));
    ALTER TABLE pages ADD COLUMN kin BLOB;
    ALTER TABLE pages ADD COLUMN fingerprint BLOB;
    ALTER TABLE pages ADD COLUMN entry_url TEXT;
    UPDATE pages SET kin = x'' WHERE start IS NOT NULL;
    CREATE INDEX kin ON pages (kin) WHERE kin IS NOT NULL;
    CREATE INDEX sites ON pages (site, digest, untold);
    CREATE TABLE stand_ins (mark TEXT PRIMARY KEY) WITHOUT ROWID""",
)


@dataclass(frozen=True)
class Remembered:
    """A page as it was when it last worked. The fields are the columns, in order."""

    key: bytes
    final_url: str | None
    etag: str | None
    last_modified: str | None
    digest: bytes
    """Of its title and body."""
    content_type: str | None
    html: bytes | None
    """Compressed. Kept where an unchanged page must still give a record."""
    targets: bytes | None
    """Of the body's links and pictures, in a row of version 2."""
    options: bytes | None
    """The digest of the options that made its record. Version 1 did not keep it."""
    has_failed: bool
    """Whether a failure or a stand-in has been written for it since."""
    entry_date: float | None
    """When a sitemap or feed said that it was last modified, as a timestamp."""
    start: str | None
    """For a page that a link led to, its start URL's key."""
    identity: bytes | None
    link: str | None
    """A `Followed`, as JSON."""
    untold: str | None
    """The `change` of a record whose run has not finished, so that the user may never see it."""
    site: str | None
    """The pages that are judged together: a start URL's scope, or a host."""
    impression: str | None
    """An `Impression`, as JSON. Versions 1 and 2 did not keep it."""
    fetched_at: str | None
    """When the server last gave it, or said that it had not changed."""
    is_set_aside: bool
    """Whether it has been a stand-in since a run in which its site was well."""
    kin: bytes | None
    """What other URLs of it would have too. Empty for a followed page of version 2."""
    fingerprint: bytes | None
    entry_url: str | None
    """Its URL, if a feed or a sitemap listed it."""
