import pytest

from tests.fields.pages import (
    FOOTER,
    MENU,
    PARAGRAPHS,
    PROSE,
    article,
    data,
    fetched,
    json_ld,
    meta,
    notice,
)

TEASER = f"<p>{PARAGRAPHS[0]}</p>"
NOT_FREE = json_ld(isAccessibleForFree=False)
WIDGET = '<div class="g-recaptcha" data-sitekey="k"></div>'
LOGIN_FORM = '<form><input name="user"><input type="password"><button>Go</button></form>'


def restrictions(found):
    return (found["primaryContent"] or {}).get("accessRestrictionType")


def assert_wall(found, kinds):
    assert restrictions(found) == kinds
    assert not found["hasPrimaryContent"] and found["primaryContent"]["text"] is None
    assert not found["consumability"]["isConsumable"]


@pytest.mark.parametrize(
    ("text", "lang", "kind"),
    [
        ("We are checking your browser before you go on.", "en", "bot-detected"),
        ("Bitte bestätigen Sie, dass Sie ein Mensch sind.", "de", "bot-detected"),
        ("Nous vérifions que vous n'êtes pas un robot.", "fr", "bot-detected"),
        ("Hemos detectado tráfico inusual en tu red.", "es", "bot-detected"),
        ("Confirme que você é humano.", "pt", "bot-detected"),
        ("Conferma di non essere un robot.", "it", "bot-detected"),
        ("Bevestig dat je geen robot bent.", "nl", "bot-detected"),
        ("Подтвердите, что вы не робот.", "ru", "bot-detected"),
        ("あなたが人間であることを確認しています。", "ja", "bot-detected"),
        ("请完成安全验证后继续访问。", "zh", "bot-detected"),
        ("Sorry, this site is not available in your country.", "en", "geo"),
        ("Our website is currently unavailable in most European countries.", "en", "geo"),
        ("Dieses Angebot ist in Ihrem Land leider nicht verfügbar.", "de", "geo"),
        ("Ce contenu n'est pas disponible dans votre pays.", "fr", "geo"),
        ("Este contenido no está disponible en tu país.", "es", "geo"),
        ("Этот сайт недоступен в вашем регионе.", "ru", "geo"),
        ("お住まいの地域ではご利用いただけません。", "ja", "geo"),
        ("Please turn off your ad blocker to continue.", "en", "adblock-detected"),
        ("Bitte deaktivieren Sie Ihren Adblocker.", "de", "adblock-detected"),
        ("Disattiva il tuo adblock per continuare.", "it", "adblock-detected"),
        ("请关闭广告拦截插件后刷新。", "zh", "adblock-detected"),
        ("You must be logged in to view this page.", "en", "login-required"),
        ("Vous devez vous connecter pour voir cette page.", "fr", "login-required"),
        ("You must be over 18 to enter this site.", "en", "other"),
    ],
)
@pytest.mark.parametrize("declares_language", [True, False])
def test_notice_in_place_of_the_page(text, lang, kind, declares_language):
    found = data(notice(f"<p>{text}</p>", lang=lang if declares_language else ""))
    assert_wall(found, [kind])
    assert text in found["consumability"]["reason"]


@pytest.mark.parametrize(
    "page",
    [
        notice("", title="Just a moment..."),
        notice("<h1>Access Denied</h1><p>Reference #18.4f2a91c0.1700000000.7b</p>"),
        notice("<h1>Blocked</h1><p>2024-03-04 10:00 UTC</p><p>You are being rate limited.</p>"),
        notice("<script>window._cf_chl_opt = {}</script>"),
        notice(
            "<noscript>We need to verify that you're not a robot.</noscript><script>go()</script>"
        ),
        notice('<iframe src="/_Incapsula_Resource?CWUDNSAI=1"></iframe>'),
    ],
)
def test_challenge_with_little_or_no_text(page):
    found = data(page)
    assert_wall(found, ["bot-detected"])
    assert "--render" not in found["consumability"]["reason"]


def test_captcha():
    assert_wall(data(notice(f"<h1>Are you a robot?</h1>{WIDGET}")), ["bot-detected", "captcha"])


@pytest.mark.parametrize(
    ("status", "headers", "text", "kinds"),
    [
        (403, {"cf-mitigated": "challenge"}, "", ["bot-detected"]),
        (401, {}, "No.", ["login-required"]),
        (402, {}, "No.", ["subscription-required"]),
        (451, {}, "Unavailable for legal reasons", ["geo"]),
        (451, {}, "Removed after a court order.", ["other"]),
        (403, {"server": "cloudflare"}, "Forbidden", None),
        (404, {}, LOGIN_FORM, None),
        (500, {}, PROSE, None),
    ],
)
def test_status_and_headers(status, headers, text, kinds):
    found = fetched(notice(f"<div>{text}</div>"), status, headers)
    assert restrictions(found) == kinds
    assert not found["hasPrimaryContent"]


def test_a_login_dialog_far_below_a_short_post_is_no_wall():
    years = "".join(f'<li><a href="/{year}">{year}</a></li>' for year in range(2000, 2025))
    widgets = f'<div class="sidebar"><h3>Archive</h3><ul>{years}</ul></div>'
    dialog = f"<div><h4>You must log in</h4>{LOGIN_FORM}</div>"
    found = data(notice(f"<div><h1>Ferries</h1><p>{PARAGRAPHS[0]}</p></div>{widgets}{dialog}"))
    assert found["primaryContent"]["accessRestrictionType"] is None
    assert PARAGRAPHS[0] in found["primaryContent"]["text"]["simplifiedHtml"]


def test_login_page():
    page = notice(f"{MENU}<h1>Sign in</h1>{LOGIN_FORM}{FOOTER}", title="Sign in | Harbour Post")
    assert_wall(data(page), ["login-required"])


@pytest.mark.parametrize(
    ("prompt", "lang", "kind"),
    [
        ("Subscribe to continue reading.", "en", "subscription-required"),
        ("This article is for paid subscribers only.", "en", "subscription-required"),
        (
            "You have reached your limit of free articles. Subscribe today.",
            "en",
            "subscription-required",
        ),
        ("Create a free account to keep reading.", "en", "login-required"),
        ("Log in to read the full story.", "en", "login-required"),
        ("Jetzt weiterlesen mit dem Digital-Abo.", "de", "subscription-required"),
        ("La suite est réservée aux abonnés.", "fr", "subscription-required"),
        ("Suscríbete para seguir leyendo.", "es", "subscription-required"),
        ("Regístrate gratis para seguir leyendo.", "es", "login-required"),
        ("Conteúdo exclusivo para assinantes.", "pt", "subscription-required"),
        ("Abbonati per continuare a leggere.", "it", "subscription-required"),
        ("Dit artikel is exclusief voor abonnees.", "nl", "subscription-required"),
        ("Материал доступен только подписчикам.", "ru", "subscription-required"),
        ("この記事は有料会員限定です。", "ja", "subscription-required"),
        ("订阅后继续阅读全文", "zh", "subscription-required"),
        ("Disable your ad blocker to keep reading.", "en", "adblock-detected"),
    ],
)
def test_teaser_has_content_and_names_its_restriction(prompt, lang, kind):
    found = data(article(body=TEASER, end=f"<div><p>{prompt}</p></div>", lang=lang))
    assert restrictions(found) == [kind]
    assert found["hasPrimaryContent"] and not found["consumability"]["isConsumable"]


def test_markup_counts_only_with_a_cut():
    cut = article(head=NOT_FREE, body=f"<p>{PARAGRAPHS[0][:-20]}…</p>")
    assert restrictions(data(cut)) == ["subscription-required"]
    assert restrictions(data(article(head=NOT_FREE))) is None


def test_prompt_in_an_aside():
    page = article(body=TEASER, after="<aside><p>Subscribe to continue reading.</p></aside>")
    assert restrictions(data(page)) == ["subscription-required"]


def test_paywall_with_no_teaser():
    page = article(body="<p>This article is for subscribers only. Subscribe to read it.</p>")
    assert_wall(data(page), ["subscription-required"])


@pytest.mark.parametrize(
    "parts",
    [
        {"end": "<p>Subscribe to read the comments.</p>"},
        {"end": "<p>You must be logged in to post a comment.</p>"},
        {"end": "<p>Subscribe to our newsletter. Already a subscriber? Log in.</p>"},
        {"end": '<p><a href="/next">Click to continue reading</a></p>'},
        {"end": "<p>Please consider turning off your ad blocker to support us.</p>"},
        {"top": "<p>This article is for subscribers only.</p>", "body": PROSE * 2},
        {"after": f"<form><textarea></textarea>{WIDGET}</form>"},
        {"after": LOGIN_FORM},
        {"head": '<script src="/_Incapsula_Resource?SWJIYLWA=1"></script>'},
        {
            "head": meta("date", "2024-03-04"),
            "body": "<p>More sites now ask you to verify that you are human.</p>",
        },
        {"h1": "Sign in sheets return to the harbour", "after": LOGIN_FORM},
        {"end": "<p>The booking app is not available in your country if you live abroad.</p>"},
    ],
)
def test_whole_article_is_not_restricted(parts):
    found = data(article(**parts))
    assert restrictions(found) is None
    assert found["consumability"]["isConsumable"]


OFFERS = [
    "Sign up to get the latest report from the coast in your inbox.",
    "Want to read more stories like this? Subscribe for £2 a month.",
    "Enjoyed this article? Subscribe to read more from our reporters.",
    "Thanks for reading. To keep reading our journalism, become a member.",
    "Subscribe to unlock all our articles.",
    "Sign up to read our weekly newsletter.",
    "Like this story? Subscribe now for unlimited access.",
    "Subscribe to keep reading our coverage of the coast.",
    "Join now to unlock member benefits.",
    "Subscribe to continue supporting local news.",
    "This article is free to read. Subscribe to unlock everything else.",
    "Our weekly briefing is exclusively for subscribers.",
    "<b>The Quayside newsletter</b></p><p>Sign up to continue the day well informed.",
]


@pytest.mark.parametrize("offer", OFFERS)
@pytest.mark.parametrize("box", ["<p>{}</p>", '<div class="paywall-promo"><p>{}</p></div>'])
def test_an_offer_after_a_whole_article_is_no_wall(offer, box):
    assert restrictions(data(article(end=box.format(offer)))) is None


@pytest.mark.parametrize(
    "prompt",
    [
        "Subscribe to continue reading.",
        "Subscribe to continue",
        "To keep reading, please subscribe.",
        "To continue reading this article you must be a subscriber.",
        "Subscribe to read the full story.",
        "Subscribe to unlock this article and get our newsletters.",
        "Keep reading with a 7-day trial. Subscribe to read on.",
        "This post is for paid subscribers",
        "The rest of this story is for subscribers.",
        "Subscriber-only story",
        "You have reached your limit of free articles. Subscribe today.",
    ],
)
def test_a_prompt_about_this_piece_is_a_wall_after_any_length(prompt):
    assert restrictions(data(article(end=f"<p>{prompt}</p>"))) == ["subscription-required"]


def test_the_same_offer_after_a_cut_is_one():
    page = article(body=f"<p>{PARAGRAPHS[0][:-20]}…</p>", end=f"<p>{OFFERS[4]}</p>")
    assert restrictions(data(page)) == ["subscription-required"]


@pytest.mark.parametrize(
    ("prompt", "kind"),
    [
        ("This post is for members only.</p><p>Join for $5 a month. Log in.", "subscription"),
        ("Member-only story", "subscription"),
        ("Become a member to read this story.", "subscription"),
        ("Sign up for a free trial to keep reading.", "subscription"),
        ("This post is for paying members only.</p><p>Or sign up for free.", "subscription"),
        ("This post is for members only.</p><p>Membership is free.", "login"),
        ("Become a free member to read this story.", "login"),
        ("This post is for subscribers only.</p><p>Subscribe for free.", "login"),
    ],
)
def test_a_membership_is_a_subscription_unless_it_is_free(prompt, kind):
    found = data(article(body=TEASER, end=f"<div><p>{prompt}</p></div>"))
    assert restrictions(found) == [f"{kind}-required"]


@pytest.mark.parametrize(
    "check",
    [
        '<iframe src="https://geo.captcha-delivery.com/interstitial/?cid=1"></iframe>',
        '<p>Verifying your device</p><div class="g-recaptcha" data-size="invisible"></div>',
        '<p>Checking your browser</p><form action="/captcha"><input type="hidden"></form>',
    ],
)
def test_a_silent_check_is_no_captcha(check):
    assert_wall(data(notice(check)), ["bot-detected"])


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Access denied for the user agent HarbourBot/1.0.", ["bot-detected"]),
        ("<h1>Forbidden</h1>Client IP: 203.0.113.9", ["bot-detected"]),
        ("Crawlers are not allowed on this site.", ["bot-detected"]),
        ("<h1>Forbidden</h1>Web server at 203.0.113.9, port 80", None),
    ],
)
def test_a_refusal_that_names_the_client(text, kinds):
    page = notice(f"<div>{text}</div>")
    assert restrictions(fetched(page, 403)) == restrictions(data(page)) == kinds


@pytest.mark.parametrize(
    "message",
    [
        "This video can't be played in your country.",
        "For licensing reasons we withhold it in your region.",
    ],
)
def test_a_players_message(message):
    top = f'<p>By Ada Reed</p><p>4 March 2024</p><p>12 min</p><div class="player">{message}</div>'
    assert restrictions(data(article(top=top, body=TEASER))) == ["geo"]


def test_a_piece_that_quotes_a_paywall_is_whole():
    line = "<p>Most papers now stop their readers with “Subscribe to continue reading”.</p>"
    found = data(article(body=f"<p>{PARAGRAPHS[0]}</p><p>{PARAGRAPHS[1]}</p>", end=line))
    assert found["consumability"]["isConsumable"]
    assert "Most papers" in found["primaryContent"]["text"]["simplifiedHtml"]


def test_a_manuals_page_on_logging_in_is_no_wall():
    steps = "<li>Run <code>tide login</code>.</li><li>Enter your user name and password.</li>"
    body = (
        f"<article><h1>Log in</h1><p>You must log in before you can see the tables.</p><ol>{steps}"
        "</ol><h2>Forgot your password?</h2><p>Ask the office to reset it.</p></article>"
    )
    assert data(notice(body, title="Log in"))["consumability"]["isConsumable"]
