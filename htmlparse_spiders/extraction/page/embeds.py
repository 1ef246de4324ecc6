"""What an embedded player, frame, post or object shows."""

import re
from urllib.parse import quote

from htmlparse_spiders.extraction.page.tree import Element

POST_CLASSES = """twitter-tweet twitter-video instagram-media tiktok-embed fb-post fb-video
    bluesky-embed text-post-media mastodon-embed reddit-embed-bq reddit-card
    imgur-embed-pub""".split()  # noqa: SIM905
# Custom elements that name what they show by an id: the attribute, and the page for that id.
_BY_ID = {
    "lite-youtube": ("videoid", "https://www.youtube.com/watch?v={}"),
    "lite-vimeo": ("videoid", "https://vimeo.com/{}"),
    "amp-youtube": ("data-videoid", "https://www.youtube.com/watch?v={}"),
    "amp-vimeo": ("data-videoid", "https://vimeo.com/{}"),
    "amp-dailymotion": ("data-videoid", "https://www.dailymotion.com/video/{}"),
    "amp-twitter": ("data-tweetid", "https://twitter.com/i/status/{}"),
    "amp-instagram": ("data-shortcode", "https://www.instagram.com/p/{}/"),
    "amp-tiktok": ("data-src", "https://www.tiktok.com/embed/v2/{}"),
    "amp-soundcloud": (
        "data-trackid",
        "https://w.soundcloud.com/player/?url=https://api.soundcloud.com/tracks/{}",
    ),
    "amp-gist": ("data-gistid", "https://gist.github.com/{}"),
    "amp-imgur": ("data-imgur-id", "https://imgur.com/{}"),
    "amp-jwplayer": ("data-media-id", "https://cdn.jwplayer.com/previews/{}"),
    "amp-wistia-player": ("data-media-hashed-id", "https://fast.wistia.net/embed/iframe/{}"),
}
_BY_URL = """iframe video audio embed object amp-iframe amp-video amp-video-iframe amp-audio
    amp-facebook amp-reddit amp-pinterest amp-embedly-card""".split()  # noqa: SIM905
EMBED_TAGS = frozenset({*_BY_ID, *_BY_URL, "amp-brightcove"})
_SOURCES = ("data-src", "data-lazy-src", "src", "data", "data-href", "data-url")
_PERMALINKS = ("data-instgrm-permalink", "data-text-post-permalink", "cite", "data-href")
# Scripts that write what they embed in their own place. The group is the page that shows it.
_EMBEDDING_SCRIPT = re.compile(
    r"((?:https?:)?//(?:gist\.github\.com|asciinema\.org/a|[^?]+/snippets(?=/\d+\.js))/[\w/]+)\.js"
    r"|((?:https?:)?//(?:jsfiddle\.net|datawrapper\.dwcdn\.net)/[\w/]+/)embed"
)
_PICTURE = re.compile(r"\.(?:svgz?|png|jpe?g|gif|webp|avif)(?:$|[?#])", re.I)


def embed_url(embed: Element) -> str | None:
    """The address of what the element shows, as the page wrote it."""
    if embed.tag == "script":
        found = _EMBEDDING_SCRIPT.match((embed.attr("src") or "")[:500])
        return found and (found[1] or found[2])
    if embed.tag not in EMBED_TAGS:
        return post_url(embed)
    if embed.tag in _BY_ID:
        attribute, page = _BY_ID[embed.tag]
        if name := embed.attr(attribute):
            return name if "://" in name else page.format(quote(name))
    if embed.tag == "amp-brightcove" and (video := embed.attr("data-video-id")):
        account = quote(embed.attr("data-account") or "")
        player = f"https://players.brightcove.net/{account}/default_default/index.html"
        return f"{player}?videoId={quote(video)}"
    if reference := next(filter(None, map(embed.attr, _SOURCES)), None):
        return reference
    source = embed.find("source")
    return source.attr("src") if source is not None else None


def post_url(post: Element) -> str | None:
    """The address of the post that a site's script would show in this element's place."""
    links = post.select("a[href]")
    at = 0 if "reddit" in (post.attr("class") or "") else -1
    declared = filter(None, map(post.attr, _PERMALINKS))
    return next(declared, links[at].attr("href") if links else None)


def is_picture(embed: Element) -> bool:
    """Whether an `<object>` or `<embed>` shows an image."""
    reference = embed_url(embed) or ""
    is_typed = (embed.attr("type") or "").startswith("image/")
    return bool(reference and (is_typed or _PICTURE.search(reference)))
