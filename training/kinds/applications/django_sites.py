"""A django-oscar shop or a django-machina forum, filled and served from the current folder."""

import json
import secrets
import sys
from importlib import import_module
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.urls import include, path, reverse

TEXTS = json.loads(Path("texts.json").read_text())
WORDS = ("police", "water", "year", "city", "people")
urlpatterns = []


def configure(apps, middleware, processors, folders=(), **others):
    stock = ("auth", "contenttypes", "sessions", "messages", "staticfiles")
    processors = [
        "django.template.context_processors.request",
        "django.template.context_processors.i18n",
        "django.contrib.auth.context_processors.auth",
        *processors,
    ]
    templates = {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
    settings.configure(
        SECRET_KEY=secrets.token_hex(),
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}},
        INSTALLED_APPS=[*(f"django.contrib.{app}" for app in stock), "haystack", *apps],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.locale.LocaleMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            middleware,
        ],
        TEMPLATES=[templates | {"DIRS": folders, "OPTIONS": {"context_processors": processors}}],
        **others,
    )
    django.setup()
    call_command("migrate", verbosity=0)


def oscar():
    own = import_module("oscar").INSTALLED_APPS
    defaults = {k: v for k, v in vars(import_module("oscar.defaults")).items() if k.isupper()}
    engine = {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": "index"}
    configure(
        ["django.contrib.sites", "django.contrib.flatpages", "sorl.thumbnail"]
        + [app for app in own if not app.startswith(("django.", "haystack"))],
        "oscar.apps.basket.middleware.BasketMiddleware",
        [
            "oscar.apps.search.context_processors.search_form",
            "oscar.core.context_processors.metadata",
        ],
        SITE_ID=1,
        MEDIA_ROOT=".",
        MEDIA_URL="/media/",
        HAYSTACK_CONNECTIONS={"default": engine},
        **defaults,
    )
    from oscar.apps.catalogue.categories import create_from_breadcrumbs
    from oscar.apps.catalogue.models import ProductClass
    from oscar.apps.partner.models import Partner

    urlpatterns.append(path("i18n/", include("django.conf.urls.i18n")))
    urlpatterns.append(path("", include(django.apps.apps.get_app_config("oscar").urls[0])))
    shelves = [create_from_breadcrumbs(f"Books > {name}") for name in ("New", "History", "Travel")]
    books, partner = ProductClass.objects.create(name="Book"), Partner.objects.create(name="Depot")
    for n, text in enumerate(TEXTS):
        description = "".join(f"<p>{line}</p>" for line in text["paragraphs"][: n % 5])
        title = " ".join(text["title"].split()[:4])
        book = books.products.create(title=title, description=description, upc=str(97800 + n))
        book.categories.add(shelves[n % 3])
        book.stockrecords.create(partner=partner, partner_sku=n, price=5 + n, num_in_stock=n % 7)
        yield "product", book.get_absolute_url()
    call_command("rebuild_index", interactive=False)
    yield from (("collection", shelf.get_absolute_url()) for shelf in shelves)
    yield from (("listing collection", f"/search/?q={word}") for word in WORDS)
    yield "wall", "/accounts/orders/"


def machina():
    parts = """ _conversation _conversation.forum_attachments _conversation.forum_polls _feeds
        _moderation _search _tracking _member _permission"""
    cache = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    configure(
        ["mptt", "widget_tweaks", "machina"]
        + [f"machina.apps.forum{part}" for part in ("", *parts.split())],
        "machina.apps.forum_permission.middleware.ForumPermissionMiddleware",
        ["machina.core.context_processors.metadata"],
        [import_module("machina").MACHINA_MAIN_TEMPLATE_DIR],
        CACHES={"default": cache, "machina_attachments": cache},
        HAYSTACK_CONNECTIONS={
            "default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}
        },
    )
    from django.contrib.auth.models import AnonymousUser, User
    from machina.apps.forum.models import Forum
    from machina.apps.forum_permission.shortcuts import assign_perm

    urlpatterns.append(path("", include("machina.urls")))
    users = [User.objects.create_user(name) for name in ("ada", "bo_l", "carmen77", "dev")]
    for permission in ("can_see_forum", "can_read_forum"):
        assign_perm(permission, AnonymousUser())
    boards = [Forum.objects.create(name=name, type=Forum.FORUM_POST) for name in WORDS]
    for n, text in enumerate(TEXTS):
        board, title = boards[n % 5], text["title"]
        topic = board.topics.create(poster=users[0], subject=title, type=0, status=0)
        for turn, line in enumerate(text["paragraphs"]):
            topic.posts.create(poster=users[turn % 4], subject=title, content=line)
        names = [board.slug, board.pk, topic.slug, topic.pk]
        yield "forum", reverse("forum_conversation:topic", args=names)
    yield from (("listing", reverse("forum:forum", args=[b.slug, b.pk])) for b in boards)
    yield "listing", "/"


if __name__ == "__main__":
    routes = {"oscar": oscar, "machina": machina}[sys.argv[1]]()
    Path("routes.tsv").write_text("".join(f"{kind}\t{path}\n" for kind, path in routes))
    call_command("runserver", f"127.0.0.1:{sys.argv[2]}", "--noreload", "--skip-checks")
