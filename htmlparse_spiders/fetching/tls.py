"""Scrapy's TLS settings, as a context."""

import os
import ssl

from scrapy.settings import BaseSettings

from htmlparse_spiders.errors import RunError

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
    if settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
        context.load_default_certs()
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


def _version(settings: BaseSettings, name: str) -> ssl.TLSVersion | None:
    if settings[name] and settings[name] not in _VERSIONS:
        raise RunError(f"{name} must be one of {', '.join(_VERSIONS)}, not {settings[name]!r}")
    return _VERSIONS.get(settings[name])
