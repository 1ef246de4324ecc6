"""The links that do something when a logged-in user follows them."""

import re
from functools import lru_cache
from unicodedata import normalize
from urllib.parse import parse_qsl, unquote

from ada_url import URL

from htmlparse_spiders.extraction.links.addresses import address, bare
from htmlparse_spiders.extraction.links.context import Links
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Element


def _plain(text: str) -> str:
    """Its letters and digits, in lower case and without accents."""
    return re.sub(r"[\W_]+", "", normalize("NFKD", text.casefold()))


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(map(_plain, words.split()))})"


_LOG_OUT_WORDS = _any_of(
    """log-out log-off sign-out sign-off log-me-out sign-me-out end-session
    abmelden abmeldung ausloggen uitloggen afmelden logga-ut logg-ut log-ud log-af kirjaudu-ulos
    déconnexion se-déconnecter me-déconnecter déconnecter cerrar-sesión desconectar desconectarse
    salir sair terminar-sessão encerrar-sessão esci disconnetti disconnettiti deconectare
    tanca-la-sessió wyloguj wyloguj-się odhlásit odhlásit-se odhlásiť-sa odhlášení odjava
    kijelentkezés çıkış-yap oturumu-kapat keluar đăng-xuất выйти выход вийти вихід изход αποσύνδεση
    تسجيل-الخروج خروج התנתק התנתקות लॉग-आउट ออกจากระบบ ログアウト サインアウト 로그아웃
    退出 退出登录 登出 注销"""
)
_LOG_OUT = re.compile(
    rf"(?:do|user|customer|member|account|auth|sso|app|wp)?{_LOG_OUT_WORDS}(?:user|action|now)?"
)
_VERBS = _any_of(
    """delete del remove destroy trash untrash restore revert rollback purge approve unapprove
    activate deactivate unsubscribe unwatch unfollow unlike unlock upvote downvote toggle cancel
    add-to-cart add-to-basket add-to-wishlist remove-item mark-patrolled"""
)
# These name pages too, as in /watch/123.
_VAGUE_VERBS = _any_of(
    "watch follow like vote subscribe bookmark favorite favourite lock hide ban spam publish mark"
)
# Opening an editor can lock the page, or make a draft.
_EDITORS = _any_of("edit create new reply quote move")
_VERB = re.compile(rf"{_VERBS}(?:all|post|topic|comment|item|user)?")
_ANY_VERB = re.compile(rf"{_VERB.pattern}|{_VAGUE_VERBS}|{_EDITORS}")
_MARK_READ = re.compile(r"mark(?:all|forums?|topics?|threads?|subforums)*(?:as)?(?:un)?read")
_WHAT_IS_MARKED = re.compile(r"all|forums|topics|threads|(?:un)?read")
_PROOF = re.compile(
    r".*(?:(?<!an)nonce|csrf|xsrf).*|(?:form|auth|authenticity|security|xf)?token|sesskey|sectok"
)
_BUTTON = re.compile("btn|button|icon|danger")
_PARAMETER = re.compile(r"([?&][^=&?]*=)([^&]*)")
_SESSION = re.compile(r"[a-zA-Z0-9]{20}")
_COMMANDS = ("action", "act", "do", "cmd", "op", "mode", "task")
_ID = re.compile(r"(?:.*-|.*\D\.)?\d+")  # "5", "tides-5" or "tides.5"; not "3.1"
_SCRIPT_ENDING = re.compile(r"\.(?:php|aspx?|ashx|jsp|do|action|cgi|pl|cfm)$", re.IGNORECASE)
# Merely opening its screens makes drafts and locks posts.
_DASHBOARD = "/wp-admin/"


def without_actions(document: Document, links: Links) -> Links:
    """Those that would log out, or change the site, get a limit."""
    base, stopped = document.base_url or document.url or "", dict[str, str]()
    for anchor in document.tree.select("a[href]"):
        href = anchor.attr("href") or ""
        if (limit := _by_markup(anchor)) and URL.can_parse(href, base):
            stopped[address(bare(URL(href, base).href))] = limit
    found = []
    for link in links.found:
        is_dashboard = _DASHBOARD in link.address and _DASHBOARD not in links.scope
        limit = stopped.get(link.address) or limit_by_address(link.url)
        if limit or is_dashboard:
            url = _PARAMETER.sub(_without_proof, link.url)
            link = link._replace(url=url, address=address(url), limit=limit or "action")
        found.append(link)
    return links._replace(found=found)


def _without_proof(parameter: re.Match[str]) -> str:
    """The link is stored and shown, and it may hold a nonce or the user's session."""
    is_secret = _PROOF.fullmatch(_plain(parameter[1])) or _SESSION.search(parameter[2])
    return parameter[1] if is_secret else parameter[0]


def _by_markup(anchor: Element) -> str | None:
    labels = [anchor.text, anchor.attr("title"), anchor.attr("aria-label")]
    labels += (picture.attr("alt") for picture in anchor.select("img"))
    if limit := next(filter(None, (_by_label(each[:200]) for each in labels if each)), None):
        return limit
    # Where a script sends another method, as in `data-method=delete`, a GET only shows the page.
    asks_first = anchor.attr("data-confirm") or "confirm(" in (anchor.attr("onclick") or "")
    # A manual links to its page on "DELETE" too, but not with a button.
    is_button = _BUTTON.search(anchor.attr("class") or "")
    acts = asks_first or (is_button and _VERB.fullmatch(_plain(anchor.text[:200])))
    return "action" if acts and not anchor.attr("data-method") else None


@lru_cache(maxsize=8192)
def _by_label(label: str) -> str | None:
    words = _plain(re.sub(r"[(\[].*", "", label.strip().lstrip("([")))  # "Log out (ann)"
    return "log_out" if _LOG_OUT.fullmatch(words) else _MARK_READ.fullmatch(words) and "action"


@lru_cache(maxsize=8192)
def limit_by_address(url: str) -> str | None:
    parsed = URL(url)
    segments = unquote(parsed.pathname + parsed.hash[1:].replace("!", "/")).split("/")  # "#/logout"
    path = [_SCRIPT_ENDING.sub("", part) for part in segments if part]
    query = parse_qsl(parsed.search[1:], keep_blank_values=True)
    # As in "Special:UserLogout", "?route=account/logout" and "?task=user.logout".
    parts = [*path, *(part for pair in query for part in pair)]
    words = (_plain(word) for part in parts for word in re.split(r"[:/.;]", part))
    if any(map(_LOG_OUT.fullmatch, words)):
        return "log_out"
    for name, value in ((_plain(name), _plain(value)) for name, value in query):
        command = value if name in _COMMANDS else name
        if _PROOF.fullmatch(name) or _ANY_VERB.fullmatch(command) or _MARK_READ.fullmatch(command):
            return "action"
    return "action" if _path_acts(path, any(_ID.fullmatch(value) for _, value in query)) else None


def _path_acts(path: list[str], has_id_in_query: bool) -> bool:
    """A verb needs something to act on: /topic/5/delete does, and a manual's /sql/delete not."""
    for before, part, after in zip(["", *path], path, [*path[1:], ""], strict=False):
        word, follows_id = _plain(part), _ID.fullmatch(before)
        if _MARK_READ.fullmatch(word) or (word == "mark" and _WHAT_IS_MARKED.fullmatch(after)):
            return True
        if _VERB.fullmatch(word) and (follows_id or after.isdecimal() or has_id_in_query):
            return True
        if follows_id and not after and _ANY_VERB.fullmatch(word):
            return True
    return bool(path[2:] and _ID.fullmatch(path[-3]) and path[-1] in ("create", "edit"))
