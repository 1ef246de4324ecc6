"""Making the browser trust the authorities that the plain fetch trusts.

Chromium reads no SSL_CERT_FILE. So the gateway makes the TLS connection to the site itself, and
shows the browser a certificate of its own, whose key lasts for one run.
"""

import os
import ssl
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from secrets import token_hex
from tempfile import NamedTemporaryFile

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from scrapy.settings import BaseSettings


def has_own_trust(settings: BaseSettings) -> bool:
    has_authorities = bool(os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"))
    return has_authorities or not settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")


def gateway_certificate() -> tuple[ssl.SSLContext, str]:
    """The gateway's TLS context, and the flag that makes Chromium accept that one key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "htmlparse gateway")])
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - timedelta(days=1),
        not_valid_after=now + timedelta(days=365),
    ).sign(key, hashes.SHA256())
    pem, password = serialization.Encoding.PEM, token_hex().encode()
    locked = serialization.BestAvailableEncryption(password)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with NamedTemporaryFile() as file:  # the ssl module loads keys only from files
        file.write(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, locked))
        file.write(certificate.public_bytes(pem))
        file.flush()
        context.load_cert_chain(file.name, password=password)
    public = key.public_key().public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    fingerprint = b64encode(sha256(public).digest()).decode()
    return context, f"--ignore-certificate-errors-spki-list={fingerprint}"
