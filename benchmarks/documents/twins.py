"""Files whose right text is known, because the same work exists as HTML."""

import gzip
import re
import subprocess
import tomllib
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import DEFAULT_FOLDER, scorer
from htmlparse_spiders import extract
from htmlparse_spiders.extraction.page.tree import collapse, parse_markup

MANUALS = tomllib.loads(Path(__file__).with_name("manuals.toml").read_text())
# What the HTML has only for getting from page to page.
_NAVIGATION = """script, style, .navheader, .navfooter, .NAVHEADER, .NAVFOOTER, div.header, .menu,
    .mini-toc, .section-toc, .shortcontents, :is(.chapter, .appendix, .preface) .toc, .related,
    .sphinxsidebar, .footer, .headerlink, .copiable-anchor, table.nav, .chlinktop, .chlinkbot,
    .chlinkprevnexttop, .chlinkprevnextbot, body > .ContSect, body > .ContChap"""
_ARTICLES = 40
_LOOKS = (
    "body { font: 11pt serif }",
    "body { font: 10pt/1.5 sans-serif } h2 { font-size: 1.2em }",
    "body { font: 10pt serif } main { columns: 2; text-align: justify }",
    "body { font: 12pt/1.3 serif } p { margin: 0; text-indent: 1.5em }",
    "body { font: 9pt sans-serif } main { columns: 3 }",
)


class Twin(NamedTuple):
    name: str
    maker: str
    path: Path
    title: str
    text: str
    headings: list[str]
    paragraphs: list[str]
    is_held_out: bool


def manuals(root: Path, folder: Path) -> Iterator[Twin]:
    for name, manual in MANUALS.items():
        source = root / "usr/share" / manual["pdf"]
        if not source.exists():
            packages = sorted(
                {each for row in MANUALS.values() for each in row["packages"].split()}
            )
            raise SystemExit(f"there is no {source}; install {' '.join(packages)}")
        content = source.read_bytes()
        path = folder / f"{name}.pdf"
        path.write_bytes(gzip.decompress(content) if source.suffix == ".gz" else content)
        pages = [page for glob in manual["html"] for page in sorted(root.glob(f"usr/share/{glob}"))]
        # Texinfo writes a page that only redirects for each anchor.
        markups = [each for page in pages if b'"Refresh"' not in (each := page.read_bytes())]
        label = _label(markups, manual["title"])
        yield Twin(name, manual["typesetter"], path, *label, manual.get("held_out", False))


def articles(folder: Path) -> Iterator[Twin]:
    """Corpus articles with headings, printed by Chromium and converted by LibreOffice."""
    sources = [folder / f"article-{number}.html" for number in range(_ARTICLES)]
    if not sources[-1].with_suffix(".docx").exists():
        for source, markup in zip(sources, _articles(), strict=False):
            source.write_text(markup)
        _print(sources)
        office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
        for kind in ("pdf:writer_pdf_Export", "docx:MS Word 2007 XML"):
            options = ["--infilter=HTML (StarWriter)", "--convert-to", kind, "--outdir", folder]
            subprocess.run([*office, *options, *sources], check=True, capture_output=True)
    makers = {".chromium.pdf": "Chromium", ".pdf": "LibreOffice", ".docx": "LibreOffice, as Word"}
    for number, source in enumerate(sources):
        markup = source.read_bytes()
        label = _label([markup], parse_markup(markup).select("h1")[0].text)
        for ending, maker in makers.items():
            path = source.with_suffix(ending)
            yield Twin(path.name, maker, path, *label, number >= _ARTICLES // 2)


def _articles() -> Iterator[str]:
    number = 0
    for page in scorer().load(DEFAULT_FOLDER / "articles.jsonl.xz"):
        content = extract(page["html"], formats="parse")["parse"]["data"]["primaryContent"] or {}
        body = (content.get("text") or {}).get("simplifiedHtml", "")
        body = re.sub(r"<figure.*?</figure>|<img[^>]*>", "", body, flags=re.DOTALL)
        if page.get("title") and len(re.findall("<h[2-4]", body)) > 1:
            title = escape(page["title"])
            declared = (title, "Microsoft Word - final3.doc", f"{title} | The Daily")[number % 3]
            yield (
                f"<!doctype html><html lang=en><meta charset=utf-8><title>{declared}</title>"
                f"<style>{_LOOKS[number % len(_LOOKS)]}</style><h1>{title}</h1><main>{body}</main>"
            )
            number += 1


def _print(sources: list[Path]) -> None:
    """With the browser's own heads and feet. Every fourth has tags, and none has bookmarks."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path="/usr/bin/chromium").new_page()
        for number, source in enumerate(sources):
            page.goto(source.as_uri())
            page.pdf(
                path=source.with_suffix(".chromium.pdf"),
                display_header_footer=True,
                margin=dict.fromkeys(("top", "right", "bottom", "left"), "2cm"),
                tagged=number % 4 == 0,
            )


def _label(markups: list[bytes], title: str) -> tuple[str, str, list[str], list[str]]:
    texts, headings, paragraphs = [], [], []
    for markup in markups:
        body = parse_markup(markup).select("body")[0]
        for element in body.select(_NAVIGATION):
            element.extract()
        texts.append(scorer().plain(f"<div>{body.inner_html}</div>"))
        headings += [collapse(each.text) for each in body.select("h1, h2, h3, h4")]
        paragraphs += [text for each in body.select("p") if len(text := each.text) > 200]
    return title, "\n".join(texts), [each for each in headings if each != title], paragraphs
