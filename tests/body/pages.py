"""Small pages for the body's tests."""

from htmlparse_spiders import extract

URL = "https://example.org/news/ferry"
OPENING = (
    "The island ferry will run through the winter for the first time in forty years, the harbour "
    "board said on Tuesday, after a trial that carried twice as many people as it had expected."
)
MIDDLE = (
    "Crossings will leave the north pier at seven and at "
    "noon, weather allowing. Fares stay as they "
    "are, and the board will pay for the extra fuel out of last summer's mooring fees."
)
CLOSING = (
    "Islanders have asked for the change since the school "
    "closed. Until now, pupils had to board on "
    "the mainland from November to March, and came home only when a fishing boat could take them."
)
STORY = f"<p>{OPENING}</p><p>{MIDDLE}</p><p>{CLOSING}</p>"
MENU = "".join(
    f'<li><a href="/{name.lower()}">{name}</a></li>'
    for name in ("Home", "News", "Sport", "Weather", "Contact")
)


def page(article, *, before="", after="", head="", root="", title="Ferry to run all winter"):
    return f"""<html {root}><head><title>{title}</title>{head}</head><body>
        <header><nav><ul>{MENU}</ul></nav></header>{before}
        <main><article><h1>{title}</h1>{article}</article>{after}</main>
        <footer><p>© Harbour Post. All rights reserved.</p></footer></body></html>"""


def record(html, formats=("parse", "markdown", "details")):
    return extract(html, url=URL, formats=formats)


def body(html):
    content = record(html, ["parse"])["parse"]["data"]["primaryContent"]
    return content["text"]["simplifiedHtml"] if content and content["text"] else ""


def within_story(markup):
    return page(f"<p>{OPENING}</p><p>{MIDDLE}</p>{markup}<p>{CLOSING}</p>")


def simplified(markup):
    """What becomes of `markup` in the middle of a story."""
    html, before, after = (
        body(within_story(markup)),
        f"<p>{OPENING}</p><p>{MIDDLE}</p>",
        f"<p>{CLOSING}</p>",
    )
    assert html.startswith(before) and html.endswith(after), html
    return html[len(before) : -len(after)]
