"""A user's value reaches whatever depends on it, however it is given."""

import pytest
from itemloaders.processors import Join, MapCompose

from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.items import PrimaryContent
from htmlparse_spiders.items.content_loader import PrimaryContentLoader
from tests.fields.pages import HEADLINE, PROSE, URL, article, json_ld, notice

PAGE = article(head=json_ld(author="Ada Reed"), body=f'<p class="x">Reuters</p>{PROSE}')


def load(loader_class, html=PAGE, **context):
    document = Document(parse_page(html), url=URL)
    loader = loader_class(
        document=document, body_elements=document.tree.select("article"), **context
    )
    loader.populate()
    return loader.load_item()


class AddsFirst(PrimaryContentLoader):
    def populate(self):
        self.add_css("author", ".x::text")
        super().populate()


class Replaces(PrimaryContentLoader):
    def populate(self):
        super().populate()
        assert self.get_output_value("access_restrictions") == []
        assert "Ada Reed" in self.get_output_value("reason")
        self.replace_css("author", ".x::text")


class Nests(PrimaryContentLoader):
    def populate(self):
        super().populate()
        self.nested_css("article").replace_css("author", ".x::text")


class ProcessesInput(PrimaryContentLoader):
    author_in = MapCompose(lambda name: name.replace("Ada Reed", "Reuters"))


class ProcessesOutput(PrimaryContentLoader):
    author_out = staticmethod(lambda names: "Reuters")


def test_without_a_users_value():
    item = load(PrimaryContentLoader)
    assert (item.author, item.syndicated) == ("Ada Reed", False)
    assert "Reuters" in item.simplified_html


@pytest.mark.parametrize(
    ("loader_class", "overrides"),
    [
        *((each, {}) for each in (AddsFirst, Replaces, Nests, ProcessesInput, ProcessesOutput)),
        (PrimaryContentLoader, {"author": "Reuters"}),
    ],
)
def test_an_author_reaches_the_reason_the_origin_and_the_body(loader_class, overrides):
    item = load(loader_class, overrides=overrides)
    assert (item.author, item.is_consumable) == ("Reuters", True)
    assert "by Reuters" in item.reason
    assert (item.syndicated, item.original_domain) == (True, "reuters.com")
    assert "Reuters" not in item.simplified_html


def setting(name, value):
    class Loader(PrimaryContentLoader):
        def populate(self):
            self.add_value(name, value)
            super().populate()

    return Loader


def test_a_title_leaves_the_body():
    html = article(h1="", body=f"<p>Winter sailings</p>{PROSE}")
    assert "Winter sailings" in load(PrimaryContentLoader, html).simplified_html
    for item in (
        load(setting("title", "Winter sailings"), html),
        load(PrimaryContentLoader, html, overrides={"title": "Winter sailings"}),
    ):
        assert "Winter sailings" in item.reason
        assert "Winter sailings" not in item.simplified_html


def test_an_original_url_makes_the_piece_syndicated():
    item = load(setting("original_url", "https://tidings.example/ferry"))
    assert (item.syndicated, item.original_domain) == (True, "tidings.example")


def test_a_page_type_a_restriction_and_a_text_reach_the_verdict():
    assert "an index" in load(setting("page_type", "listing")).reason
    assert not load(setting("access_restrictions", "geo")).is_consumable
    assert load(setting("simplified_html", "<p>Mine</p>"), notice("")).is_consumable


def test_an_output_processor_sees_every_value_in_order():
    class Joins(PrimaryContentLoader):
        title_out = Join(" / ")

        def populate(self):
            self.add_value("title", "Before")
            super().populate()
            self.add_value("title", "After")

    assert load(Joins).title == f"Before / {HEADLINE} / After"


def test_only_the_wanted_fields_are_filled_and_they_are_as_ever():
    whole = load(PrimaryContentLoader)
    for name in ("title", "simplified_html", "reason", "language", "authors"):
        assert getattr(whole, name)
        alone = load(PrimaryContentLoader, wanted={name})
        assert alone == PrimaryContent(**{name: getattr(whole, name)})
    assert list(load(PrimaryContentLoader, wanted={"author", "sources"}).sources) == ["author"]


def test_a_subclass_may_read_fields_that_no_format_wants():
    class Signs(PrimaryContentLoader):
        def load_item(self):
            item = super().load_item()
            item.title = f"{item.title}, by {item.authors[0]}"
            return item

    assert load(Signs, wanted={"title"}).title == f"{HEADLINE}, by Ada Reed"
