"""Real pages with their text taken out, and a notice, a form, a spinner or a line put in."""

import random
import re
from collections.abc import Iterator

from benchmarks.corpora import Page
from htmlparse_spiders.extraction.layout.notice_cues import stems, topics_of
from htmlparse_spiders.extraction.layout.page_kind import INDEXES, SHELL
from htmlparse_spiders.extraction.page.tree import Element, Text, escape
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from training.frames import Frame
from training.kinds.lines import Line, lines_by_fold
from training.kinds.made_up import SCRIPT, MadeUp
from training.shapes import Shapes

_SHARES = {
    "soft_error": 10,
    "consent_page": 1,
    "interstitial": 1,
    "login_form": 3,
    "challenge": 3,
    "region_block": 1.5,
    "age_or_password_gate": 1,
}
_STATUSES = {"soft_error": (403, 500, 503), "challenge": (403, 429, 503)}
_LOGIN = """<form><label>{}</label><input name=user><input type=password name=pass>
    <button>{}</button></form>"""
_CONTACT = "<form><input type=email><textarea></textarea><div class=g-recaptcha></div></form>"
_CONSENT = "<div><button>Accept all</button> <button>Reject all</button></div>"
_BANNER = "<div class={}><p>We use cookies and data to personalise ads.</p>{}</div>"
_NOSCRIPT = "<noscript>Please enable JavaScript to get the most from this site.</noscript>"
_GUEST = ("You are not logged in.", "Please log in or register.", "You must log in to reply.")
_MEDIA = (
    "<video src=/clip.mp4></video>",
    "<iframe src=https://www.youtube.com/embed/a1B2c3D4e5F></iframe>",
    "<figure><img src=/quay.jpg width=900><figcaption>The quay</figcaption></figure>",
)
_ADDRESSES = ("/{}", "/wiki/{}", "/index.php?page={}", "/show?id={}", "/?p=4172", "/n/4172")
_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=。)")
_TITLE, _HEADING, _TEXT = "\ue000", "\ue001", "\ue002"


class Variants:
    def __init__(self, seed: int) -> None:
        self._seed, self._lines = seed, lines_by_fold()

    def of(self, source: Page, page: ParsedPage) -> Iterator[Page]:
        """It takes the page's tree apart."""
        self._source = source
        self._chance = chance = random.Random(f"{self._seed} {source['id']}")
        if ".example/" in (source["url"] or "") and self._draws(0.85):
            return  # an application has many pages, all in one frame
        headline, kinds = page.layout.headline, source["kinds"]
        prose = [b.text for b in page.body.kept if len(b.text) > 80 and b.element.tag != "pre"]
        page.document.tree.root.remove("script:not([type*='ld+json']), style, svg")
        if kinds == INDEXES and chance.random() < 0.4:
            yield from self._retitled(page)
        if kinds == ("forum",):
            yield self._for_a_guest(page)
        if not (headline and prose and page.layout.span) or chance.random() < 0.35:
            return
        self._shapes, self._title, self._prose = Shapes(prose, chance), headline.text, prose
        self._made_up = MadeUp(prose, chance)
        self._opening = self._opening_of(prose, page.document.lang)
        yield from self._pair(self._made_up_site())
        yield self._made_up_shell(prose)
        yield self._plain_page(self._made_up_site())
        heading = page.body.blocks[headline.position].element
        text = [block.element for block in page.body.kept if block.element != heading]
        if self._draws(0.3) or not (text and _hollow(text, heading)):
            return
        story = page.document.tree.html
        if kinds == ("article",):
            yield self._page(story.replace(_TEXT, _paragraphs(self._opening)), "article")
        if "article" not in kinds:  # much of a product or a thread would be left
            return
        # A declared body would fill the hole.
        shell = story.replace("articleBody", "x").replace(_TEXT, self._wait())
        yield self._page(shell, SHELL, is_hollowed=True)
        if site := self._site(page, heading):
            yield from self._pair(site)
            yield self._plain_page(site)

    def _draws(self, share: float) -> bool:
        return self._chance.random() < share

    def _page(self, html: str, *kinds: str, **others: object) -> Page:
        known = {key: self._source[key] for key in ("id", "url", "fold")}
        return known | {"corpus": "variants", "html": html, "kinds": kinds, **others}

    def _line(self, kind: str) -> Line:
        return self._chance.choice(self._lines[self._source["fold"], kind])

    def _some(self, markup: str, share: float) -> str:
        return markup if self._draws(share) else ""

    def _opening_of(self, prose: list[str], language: str) -> Line:
        start = self._chance.randrange(len(prose)) * (self._chance.random() < 0.3)
        sentence = _SENTENCE_END.split(prose[start])[0]
        if self._draws(0.4):  # the one that sounds most like a notice
            sentences = (each for text in prose[:30] for each in _SENTENCE_END.split(text))
            sentence = max(sentences, key=lambda each: len(topics_of(stems(each))))
        choices = [sentence], [sentence], prose[start : start + 1], prose[start : start + 2]
        return Line(language, self._title, self._chance.choice(choices))

    def _pair(self, site: str) -> Iterator[Page]:
        """A stand-in and a real short page on one site, so that the site tells nothing."""
        chance = self._chance
        (kind,) = chance.choices(list(_SHARES), list(_SHARES.values()))
        line = self._line(kind)
        if self._draws(0.3) and line.paragraphs:  # there are few messages, so they are mixed
            line = line._replace(heading=self._line(kind).heading)
        extra = {
            "login_form": self._some(_LOGIN.format("Email", "OK"), 0.7 if line.paragraphs else 1),
            "challenge": self._some("<div class=g-recaptcha></div>", 0.25),
            "consent_page": _CONSENT,
        }.get(kind, self._some('<p><a href="/">Home</a></p>', 0.3))
        story = _paragraphs(self._opening)
        if kind == "region_block" and self._draws(0.45):  # a player's message
            line, extra = (
                line._replace(heading=self._title),
                self._some(self._byline(), 0.5) + story,
            )
        elif kind == "soft_error" and "404" in line.heading and self._draws(0.4):
            extra += story + _paragraphs(Line("", "", self._prose[:3]))
        elif kind == "challenge" and line.paragraphs and self._draws(0.1):
            line, extra = Line("", "", []), f"<noscript>{line.paragraphs[0]}</noscript>{SCRIPT}"
        if self._draws(0.5) and (
            quoting := self._about(self._line(chance.choice([kind, "challenge"])))
        ):
            html = self._filled(site, *quoting, has_heading=True)
            yield self._page(html, "article")
        status = chance.choice(_STATUSES.get(kind, (403,))) if self._draws(0.15) else None
        yield self._page(self._filled(site, line, extra), kind, status=status)
        line = self._line("article") if chance.random() < 0.55 else self._opening
        extra = self._some(_CONTACT, 0.06) or self._some(_LOGIN.format("Name", "OK"), 0.04)
        extra = self._some(_paragraphs(Line("", "", self._prose[1:4])), 0.15) + extra
        extra += self._some(self._made_up.widget(self._wait()), 0.1)
        html = self._filled(site, line, extra)
        dialog = (
            f"<ul>{'<li><a href=/2020>2020</a>' * 22}</ul><div><h4>{chance.choice(_GUEST)}</h4>"
        )
        html += self._some(f"{dialog}{_LOGIN.format('', 'OK')}</div>", 0.04)
        yield self._page(html, "article", "documentation", "service")
        line = Line("", self._some(self._title, 0.6), [])
        if self._draws(0.3):
            yield self._page(self._filled(site, line, self._wait()), SHELL)
        elif line.heading and self._draws(0.15):
            yield self._page(self._filled(site, line, chance.choice(_MEDIA)), "article")

    def _about(self, notice: Line) -> tuple[Line, str] | None:
        """A piece whose headline or text has a notice's words."""
        chance, words = self._chance, self._shapes.phrase
        prose = self._prose[: chance.randint(2, 4)]
        if self._draws(0.4) and sum(map(len, prose)) > 300:
            heading = f"{words(2, 4)} {notice.heading.lower()} {words(1, 2).lower()}"
            return Line("", heading, prose), ""
        if not notice.paragraphs or notice.language not in ("en", "de", "fr", "es"):
            return None
        quoted = _SENTENCE_END.split(notice.paragraphs[0])[0].lower().removeprefix("please ")
        told = f"{words(3, 8)} {quoted}"
        dated = self._some("<meta name=date content=2024-05-04>", 0.5)
        text = [told, *prose[: chance.randint(0, 2)]]
        return Line("", self._title, text), dated + self._some(self._byline(), 0.3)

    def _filled(self, site: str, line: Line, extra: str, *, has_heading: bool = False) -> str:
        chance, name = self._chance, self._shapes.phrase(1, 3)
        heading = escape(line.heading)
        title = chance.choice([heading, f"{heading} | {name}", f"{heading} - {name}", name, ""])
        tag = chance.choice(["h1", "h1", "h1", "h2"])
        shown = self._some(
            f"<{tag}>{heading}</{tag}>", 0.75 if line.paragraphs and not has_heading else 1
        )
        if line.heading and not (line.paragraphs or extra):
            title, shown = heading, self._some(shown, 0.7)
        if line.language:
            lang = self._some(f' lang="{line.language}"', 0.7)
            site = re.sub("<html[^>]*>", f"<html{lang}>", site, count=1)
        text = _paragraphs(line) + extra
        return site.replace(_TITLE, title).replace(_HEADING, shown).replace(_TEXT, text)

    def _wait(self, *, is_plain: bool = False) -> str:
        return self._made_up.wait(" ".join(self._line(SHELL).paragraphs), is_plain=is_plain)

    def _byline(self) -> str:
        return (
            f"<p>By {self._shapes.phrase(2, 2).title()}, {self._chance.randint(1, 28)} May 2024</p>"
        )

    def _made_up_shell(self, prose: list[str]) -> Page:
        """With a static headline, byline or logo, or long small print; or its story, if whole."""
        chance, shapes = self._chance, self._shapes
        top = self._some("<img src=/logo.png alt=Logo>", 0.25)
        top += self._some(self._byline(), 0.35) + self._some("<img src=/quay.jpg width=900>", 0.2)
        site, heading = self._made_up_site(), self._some(self._title, 0.7)
        if self._draws(0.08):  # a bare title is no notice
            html, script = f"<title>{shapes.phrase(1, 7)}</title>", self._some(SCRIPT, 0.5)
            return self._page(html + script, SHELL if script else "article")
        if heading and self._draws(0.25):  # a standfirst, which is no sentence
            top = f"<p>{shapes.phrase(5, 16)}</p>{top}"
        if self._draws(0.45):
            tag, name = chance.choice([("footer", ""), ("div", "footer"), ("div", "legal")])
            small = _paragraphs(Line("", "", [t[:700] for t in prose[-chance.randint(1, 3) :]]))
            if self._draws(0.5):  # only the application above it tells this from a story
                inside = self._some(f"<h1>{escape(self._title)}</h1><p>Loading…</p>", 0.4)
                menu = self._some(f"<nav>{shapes.link('Home')} {shapes.link('News')}</nav>", 0.7)
                html = f"<title>{escape(self._title)}</title>{menu}<div id=app>{inside}</div>"
                box = "main" if not inside and self._draws(0.25) else "div"
                html += f"<{box}>{small}</{box}>{SCRIPT}"
                return self._page(html, SHELL if box == "div" else "article")
            site = site.replace("</body>", f'<{tag} class="{name}">{small}</{tag}></body>')
        if heading and self._draws(0.45):
            wait = self._wait()
            widget = self._some(wait if self._draws(0.4) else self._made_up.widget(wait), 0.5)
            text = _paragraphs(self._opening._replace(paragraphs=prose[: chance.randint(1, 4)]))
            text = widget + text if self._draws(0.3) else text + widget
            return self._page(self._filled(site, Line("", heading, []), top + text), "article")
        wait = self._wait(is_plain=True) if self._draws(0.92) else SCRIPT
        return self._page(self._filled(site, Line("", heading, []), top + wait), SHELL)

    def _made_up_site(self) -> str:
        chance = self._chance
        box = chance.choice(
            ["{}", "{}", "<div>{}</div>", "<main>{}</main>", "<article>{}</article>"]
        )
        inside = box.format(_HEADING + _TEXT)
        if chance.random() < 0.5:
            inside = Frame(self._shapes, chance).around(inside)
        inside = chance.choice(["{}"] * 9 + ["<div id=root>{}</div>"]).format(inside)
        extras = self._some(_BANNER.format(chance.choice(["cookies", "bar"]), _CONSENT), 0.2)
        small = "".join(
            f"<p>{self._shapes.sentences(2, 4)}</p>" for _ in range(chance.randint(1, 24))
        )
        inside += self._some(f"<footer>{small}</footer>", 0.2)
        extras += self._some(_NOSCRIPT, 0.1) + self._some(SCRIPT, 0.5)
        extras = self._some("<div id=app></div>", 0.04) + extras
        return f"<html><head><title>{_TITLE}</title></head><body>{inside}{extras}</body></html>"

    def _plain_page(self, site: str) -> Page:
        """A story, an index, a thread or a product, of which the site and address say nothing."""
        chance, shapes, made_up = self._chance, self._shapes, self._made_up
        label, name = Line("", shapes.phrase(1, 3), []), Line("", self._title, [])
        story = self._opening._replace(paragraphs=self._prose[: chance.randint(1, 6)])
        piece = "article documentation"
        choices = [
            (9, piece, lambda: (story, self._some("".join(shapes.sections()[:2]), 0.3))),
            (2, piece, lambda: (label, self._byline() + made_up.teasers())),  # a round-up
            (2, "article", lambda: (name, made_up.live_blog())),
            (5, "listing", lambda: (label, made_up.index())),
            (3, "forum", lambda: (name, made_up.thread())),
            (2, "product", lambda: (label, made_up.product())),
            (1, "collection", lambda: (label, made_up.shelf())),
        ]
        ((_, kinds, make),) = chance.choices(choices, [share for share, _, _ in choices])
        line, extra = make()
        slug = chance.choice("-_").join(line.heading.lower().split()[:4])
        url = f"https://site.example{chance.choice(_ADDRESSES).format(slug)}"
        wait = self._some(self._wait(), 0.3 * (line is not story))
        extra = wait + extra if self._draws(0.5) else extra + wait
        html = self._filled(site, line, extra, has_heading=True)
        return self._page(html, *kinds.split(), url=self._some(url, 0.85) or None)

    def _site(self, page: ParsedPage, heading: Element) -> str:
        """The page without all that told of its story."""
        tree = page.document.tree
        hole = next((e for e in tree.select("[data-hole]")), None)
        if hole is None or not _hollow([hole, heading], None):
            return ""
        tree.root.remove("title, #comments, .comments")
        if self._chance.random() < 0.85:
            tree.root.remove("meta, script")
        tree.select_one("head").append(Element("title", None, [Text(_TITLE)]))
        tree.select_one("body").append(Element("script", {"src": "/site.js"}))
        return tree.html.replace(_TEXT, _HEADING + _TEXT)

    def _retitled(self, page: ParsedPage) -> Iterator[Page]:
        """Search results in another language."""
        if lines := self._lines[self._source["fold"], "listing"]:
            title = f"<title>{escape(self._chance.choice(lines).heading)}</title>"
            html = re.sub("<title.*?</title>", lambda _: title, page.document.tree.html, count=1)
            yield self._page(html, *INDEXES)

    def _for_a_guest(self, page: ParsedPage) -> Page:
        """The start of a thread, under a line that asks to log in."""
        for block in page.body.kept[self._chance.randint(3, 12) :]:
            if not block.element.select_one("p, div, table"):
                block.element.extract()
        line = f"<p>{self._chance.choice(_GUEST)}</p>{self._some(_LOGIN.format('Name', 'OK'), 0.5)}"
        html = re.sub("<body[^>]*>", lambda tag: tag[0] + line, page.document.tree.html, count=1)
        return self._page(html, "forum")


def _paragraphs(line: Line) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in line.paragraphs)


def _hollow(elements: list[Element], heading: Element | None) -> bool:
    """Put one hole in place of these elements and all between them, but for the heading."""
    first, last = ([each, *each.ancestors] for each in (elements[0], elements[-1]))
    box = next((each for each in first[1:] if each in last[1:]), None)
    if not isinstance(box, Element) or box.tag == "html":
        return False
    children = list(box.children)
    start, end = sorted(children.index(path[path.index(box) - 1]) for path in (first, last))
    spared = [heading, *heading.ancestors] if heading is not None else []
    children[end].insert_after(Element("div", {"data-hole": ""}, [Text(_TEXT)]))
    for node in [*children[start : end + 1], *elements]:
        if node not in spared and node.parent is not None:
            node.extract()
    return True
