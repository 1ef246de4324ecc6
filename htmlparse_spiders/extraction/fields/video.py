"""The piece's own video, and how long it runs."""

import re
from collections.abc import Iterator

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.fields.image import clean_url
from htmlparse_spiders.extraction.page.linked_data import Json
from htmlparse_spiders.extraction.page.sites import host_of
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_PLAYER = re.compile(
    r"youtube(?:-nocookie)?\.com/(?:embed|v)/|youtu\.be/|player\.vimeo\.com/|dailymotion\.com/(?:embed|player)"
    r"|players\.brightcove\.net|wistia\.\w+/embed|jwp(?:layer|latform)\.com/players|player\.twitch\.tv"
    r"|loom\.com/embed|rutube\.ru/play|player\.bilibili\.com|/videos?/embed|/embed/video|plugins/video"
)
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


class Address:
    @staticmethod
    def json_ld(page: ParsedPage) -> Iterator[str]:
        for video in _own_videos(page):
            yield from _urls(page, video)

    @staticmethod
    def meta_tag(page: ParsedPage) -> Iterator[str]:
        yield from _declared_urls(page)

    @staticmethod
    def microdata(page: ParsedPage) -> Iterator[str]:
        yield from _item_values(page, "contenturl", "embedurl")

    @staticmethod
    def player(page: ParsedPage) -> Iterator[str]:
        """A player between the headline and the body's end."""
        for element in page.document.tagged("video", "iframe", "lite-youtube, amp-youtube")[:30]:
            if (url := _played(element)) and _is_in_piece(page, element):
                yield url


class Duration:
    @staticmethod
    def json_ld(page: ParsedPage) -> Iterator[str]:
        data, url = page.document.linked_data, VIDEO_URL.of(page)
        for video in _own_videos(page):
            if url in (clean_url(page, raw) for raw in _urls(page, video)):
                yield from data.texts(video, "duration")

    @staticmethod
    def meta_tag(page: ParsedPage) -> Iterator[str]:
        yield from page.document.meta_values("og:video:duration", "video:duration")

    @staticmethod
    def microdata(page: ParsedPage) -> Iterator[str]:
        yield from _item_values(page, "duration")


def _own_videos(page: ParsedPage) -> list[Json]:
    data = page.document.linked_data
    attached = [video for work in data.works for video in data.objects(work, "video", 2)]
    entities = [node for work in data.works for node in data.objects(work, "mainEntity", 1)]
    loose = data.of_type("videoobject") + [n for n in entities if n.get("@type") == "VideoObject"]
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


def _declared_urls(page: ParsedPage) -> Iterator[str]:
    yield from page.document.meta_values("og:video:secure_url", "og:video:url", "og:video")
    yield from filter(_PLAYER.search, page.document.meta_values("twitter:player"))


def _item_values(page: ParsedPage, *names: str) -> Iterator[str]:
    for name in names:
        for element in page.document.properties.get(name, ())[:3]:
            if element.closest("[itemtype$=VideoObject]") is not None and not page.asides.hold(
                element
            ):
                yield element.attr("content") or element.attr("href") or ""


def _played(element: Element) -> str:
    if key := element.attr("videoid") or element.attr("data-videoid"):
        return f"https://www.youtube.com/embed/{key}" if "youtube" in element.tag else ""
    sources = [element.attr(name) or "" for name in ("data-src", "data-lazy-src", "src")]
    if element.tag == "iframe":
        return next(filter(_PLAYER.search, sources), "")
    # A silent loop with no controls is decoration.
    if element.attr("controls") is None and element.attr("loop") is not None:
        return ""
    if (source := element.find("source")) is not None:
        sources += [source.attr("src") or "", source.attr("data-src") or ""]
    return next(filter(None, sources), "")


def _is_in_piece(page: ParsedPage, element: Element) -> bool:
    if page.asides.hold(element):
        return False
    position = page.layout.position_of(element)
    position = len(page.body.blocks) if position is None else position
    return page.layout.top - 1 <= position <= max(page.layout.span.stop, page.layout.top + 1)


VIDEO_URL = Field(
    "video_url", clean_url, (Address.json_ld, Address.meta_tag, Address.microdata, Address.player)
)
VIDEO_DURATION = Field(
    "video_duration",
    clean_duration,
    (Duration.json_ld, Duration.meta_tag, Duration.microdata),
    needs=VIDEO_URL.of,
)
