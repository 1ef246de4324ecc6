"""Scrapy's TLS settings, as a context."""

import os
import ssl
from pathlib import Path

import certifi
from scrapy.settings import BaseSettings

from htmlparse_spiders.errors import RunError

_LEGACY_SERVER_CONNECT = 0x4  # for servers without RFC 5746; `ssl` names it from Python 3.12
_VERSIONS = {
    "TLSv1.0": ssl.TLSVersion.TLSv1,
    "TLSv1.1": ssl.TLSVersion.TLSv1_1,
    "TLSv1.2": ssl.TLSVersion.TLSv1_2,
    "TLSv1.3": ssl.TLSVersion.TLSv1_3,
}


def tls_context(settings: BaseSettings) -> ssl.SSLContext:
    # Not `create_default_context`: from Python 3.13 it refuses certificates that browsers take.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.set_alpn_protocols(["http/1.1"])
    context.options |= _LEGACY_SERVER_CONNECT  # as browsers do
    if settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
        context.load_default_certs()
        if not _has_authorities(context):  # as in python.org's build for macOS
            context.load_verify_locations(certifi.where())
    else:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    if lowest := _version(settings, "DOWNLOAD_TLS_MIN_VERSION"):
        context.minimum_version = lowest
    if highest := _version(settings, "DOWNLOAD_TLS_MAX_VERSION"):
        context.maximum_version = highest
    if ciphers := settings["DOWNLOADER_CLIENT_TLS_CIPHERS"]:
        context.set_ciphers(ciphers)
    if key_log := os.environ.get("SSLKEYLOGFILE"):
        context.keylog_filename = key_log
    return context


def _has_authorities(context: ssl.SSLContext) -> bool:
    """Whether the user or the system names any. Those in a folder are loaded only when needed."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return True
    folder = ssl.get_default_verify_paths().capath
    return bool(context.cert_store_stats()["x509"] or (folder and any(Path(folder).glob("*.0"))))


def _version(settings: BaseSettings, name: str) -> ssl.TLSVersion | None:
    if settings[name] and settings[name] not in _VERSIONS:
        raise RunError(f"{name} must be one of {', '.join(_VERSIONS)}, not {settings[name]!r}")
    return _VERSIONS.get(settings[name])
