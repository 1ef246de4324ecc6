"""The piece's own video, and how long it runs."""

import re
from collections.abc import Iterator

from htmlparse_spiders.extraction.field import Field, Rule
from htmlparse_spiders.extraction.fields.declared import clean_url, meta_tags, microdata
from htmlparse_spiders.extraction.page.embeds import EMBED_TAGS, embed_url
from htmlparse_spiders.extraction.page.linked_data import Json
from htmlparse_spiders.extraction.page.sites import host_of
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_PLAYER = re.compile(
    r"youtube(?:-nocookie)?\.com/(?:embed|v)/|youtu\.be/|player\.vimeo\.com/|dailymotion\.com/(?:embed|player)"
    r"|players\.brightcove\.net|wistia\.\w+/embed|jwp(?:layer|latform)\.com/players|player\.twitch\.tv"
    r"|loom\.com/embed|rutube\.ru/play|player\.bilibili\.com|/videos?/embed|/embed/video|plugins/video"
)
# A silent loop with no controls is decoration.
_FILM = "video:is([src], [data-src], [data-lazy-src], :has(source)):is([controls], :not([loop]))"
_ITEM = "[itemtype$=VideoObject]"
_NUMBER = r"(\d{1,7}(?:\.\d{1,9})?)"
# "P1M" is a month, which is no video's length. In "P1M30S" it is the "T" that was forgotten.
_ISO_DURATION = re.compile(
    rf"(?!P\d+M$)P?(?:0+Y)?(?:0+M(?=\d*D|T))?"
    rf"(?:{_NUMBER}D)?T?(?:{_NUMBER}H)?(?:{_NUMBER}M)?(?:{_NUMBER}S)?"
)
_CLOCK = re.compile(rf"(?:(?:(\d{{1,3}}):)?(\d{{1,3}}):)?{_NUMBER}")


def clean_duration(page: ParsedPage, raw: str) -> str | None:
    """An ISO 8601 duration, from one, from seconds, or from "1:02:03"."""
    text = raw.strip().upper()
    if not (match := _CLOCK.fullmatch(text) or _ISO_DURATION.fullmatch(text)):
        return None
    sizes = zip(reversed(match.groups()), (1, 60, 3600, 86400), strict=False)
    minutes, seconds = divmod(round(sum(float(number or 0) * size for number, size in sizes)), 60)
    units = zip((*divmod(minutes, 60), seconds), "HMS", strict=True)
    written = "".join(f"{number}{unit}" for number, unit in units if number)
    return f"PT{written}" if written else None


def _declared_duration(page: ParsedPage) -> Iterator[str]:
    for video in _own_videos(page):
        if VIDEO_URL.of(page) in (clean_url(page, raw) for raw in _urls(page, video)):
            yield from page.document.linked_data.texts(video, "duration")


def _own_videos(page: ParsedPage) -> list[Json]:
    data = page.document.linked_data
    attached = [video for work in data.works for video in data.objects(work, "video", 2)]
    loose = data.about("videoobject")
    # Many videos that belong to nothing are a playlist.
    return attached + (loose if len(loose) <= 2 else [])


def _urls(page: ParsedPage, video: Json) -> Iterator[str]:
    data = page.document.linked_data
    yield from data.texts(video, "contentUrl")
    yield from data.texts(video, "embedUrl")
    # On the site's own host, `url` is often just the page or its section.
    for url in data.texts(video, "url"):
        if host_of(url) != page.site.host or "video" in url or url.endswith((".mp4", ".webm")):
            yield url


def _tagged_urls(page: ParsedPage) -> Iterator[str]:
    yield from page.document.meta_values("og:video:secure_url", "og:video:url", "og:video")
    yield from filter(_PLAYER.search, page.document.meta_values("twitter:player"))


def _player(page: ParsedPage) -> Iterator[str]:
    """A player between the headline and the body's end."""
    top, stop = page.layout.top, page.layout.span.stop
    for _, element in page.layout.elements_at(range(top - 1, max(stop, top + 1) + 1), EMBED_TAGS)[
        :30
    ]:
        url = (embed_url(element) or "").replace("youtube.com/watch?v=", "youtube.com/embed/")
        if (element.matches(_FILM) or _PLAYER.search(url)) and not page.asides.contain(element):
            yield url


_URL_RULES: dict[str, Rule] = {
    "json_ld": lambda page: (url for video in _own_videos(page) for url in _urls(page, video)),
    "meta_tag": _tagged_urls,
    "microdata": microdata("contenturl embedurl", within=_ITEM, inner="url"),
    "player": _player,
}
_DURATION_RULES = {
    "json_ld": _declared_duration,
    "meta_tag": meta_tags("og:video:duration video:duration"),
    "microdata": microdata("duration", within=_ITEM),
}
VIDEO_URL = Field("video_url", clean_url, _URL_RULES)
VIDEO_DURATION = Field("video_duration", clean_duration, _DURATION_RULES, needs=VIDEO_URL.of)
