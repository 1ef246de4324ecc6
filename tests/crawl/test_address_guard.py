import json
import random
import ssl
from ipaddress import IPv4Address, IPv6Address

import psutil
import pytest
import trustme

from htmlparse_spiders.fetching.addresses import AddressPolicy
from htmlparse_spiders.options import Options
from tests.support.commands import (
    ALLOW,
    HTMLPARSE,
    assert_fails,
    crawl,
    htmlparse,
    outcome,
    read_records,
    start,
)
from tests.support.servers import Site, hang, redirect, reply, wait_until

NOT_PUBLIC = [
    *("0.0.0.0", "10.1.2.3", "100.64.0.1", "127.9.9.9", "169.254.169.254", "172.31.0.1"),
    *("192.0.0.8", "192.0.0.9", "192.0.2.1", "192.88.99.1", "192.168.0.1", "198.18.0.1"),
    *("224.0.0.1", "239.1.1.1", "240.0.0.1", "255.255.255.255", "168.63.129.16"),
    *("::", "::1", "fe80::1%eth0", "fec0::1", "fd00:ec2::254", "ff02::1", "2001:db8::1"),
    *("2001::1", "64:ff9b:1::1", "100::1", "3fff::1"),
]


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_private_and_reserved_ranges_are_refused(address):
    assert not AddressPolicy().allows(address)


@pytest.mark.parametrize(
    "address", ["8.8.8.8", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::808:808"]
)
def test_public_addresses_are_allowed(address):
    assert AddressPolicy().allows(address)


def test_no_wrapping_makes_a_private_address_public():
    generator = random.Random(1)
    for _ in range(500):
        private = int(IPv4Address("10.0.0.0")) + generator.getrandbits(24)
        prefixes = ("::", "::ffff:0:0", "::ffff:0:0:0", "64:ff9b::")
        wrapped = [int(IPv6Address(prefix)) + private for prefix in prefixes]
        for number in (*wrapped, int(IPv6Address("2002::")) + (private << 80)):
            assert not AddressPolicy().allows(str(IPv6Address(number)))


def test_an_allowed_network_exempts_only_itself():
    policy = AddressPolicy(Options({"allow_network": ["10.1.0.0/16, fd00::/8"]}).allow_network)
    assert [policy.allows(a) for a in ("10.1.2.3", "fd00::1", "10.2.0.1")] == [True, True, False]


def test_nothing_reaches_a_forbidden_address(site, forbidden):
    hosts = ["127.0.0.2", "2130706434", "0x7f000002", "0177.0.0.02", "127.2", "127.0.0.2."]
    hosts += ["[::ffff:127.0.0.2]", "[::ffff:7f00:2]", "127-0-0-2.test", "①②⑦.0.0.2"]
    urls = [f"http://{host}:{forbidden.port}/" for host in hosts]
    urls += [
        site.add("/moved", redirect(forbidden.url)),
        site.add("/moved-to-name", redirect(f"http://127-0-0-2.test:{forbidden.port}/")),
        site.add("/moved-to-hex", redirect(f"http://0x7f.2:{forbidden.port}/")),
        site.add("/refresh", f'<meta http-equiv=Refresh content="0; url={forbidden.url}">'),
    ]
    site.add("/robots.txt", redirect(forbidden.url + "/robots.txt"))
    proxies = dict.fromkeys(("http_proxy", "HTTP_PROXY", "https_proxy", "all_proxy"), forbidden.url)

    records = crawl([*urls, site.url + "/fine"], env=proxies)

    assert outcome(records[site.url + "/fine"]) == "ok"
    for url in urls:
        assert outcome(records[url]) == "blocked_address", url
        assert "--allow-network" in records[url]["error"]["message"]
    behind_a_user = f"http://127.0.0.1@127.0.0.2:{forbidden.port}/"
    [record] = read_records(htmlparse("crawl", behind_a_user, *ALLOW).stdout)
    assert outcome(record) == "blocked_address"
    assert forbidden.contacts == 0


def test_the_listener_does_count_once_its_address_is_allowed(forbidden):
    crawl(
        [forbidden.url], "--allow-network", "127.0.0.2", "--timeout", "0.3", "-s", "RETRY_TIMES=0"
    )
    assert forbidden.contacts > 0


def test_the_guard_holds_without_its_middleware(forbidden):
    off = 'DOWNLOADER_MIDDLEWARES={"htmlparse_spiders.fetching.guard.AddressGuardMiddleware": null}'
    assert outcome(crawl([forbidden.url], "-s", off)[forbidden.url]) == "blocked_address"
    assert forbidden.contacts == 0


def test_a_name_that_rebinds_or_has_mixed_answers_reaches_only_the_allowed_one(site, forbidden):
    rebinds = site.add("/rebind", redirect(f"http://rebinding.test:{forbidden.port}/"))
    rebinds = rebinds.replace("127.0.0.1", "rebinding.test")
    mixed = f"http://127-0-0-2_127-0-0-1.test:{forbidden.port}/"
    records = crawl([rebinds, mixed], "-s", "RETRY_TIMES=0")
    assert (outcome(records[rebinds]), outcome(records[mixed])) == ("blocked_address", "connection")
    assert site.hits_on("/rebind")
    assert forbidden.contacts == 0


def test_only_http_and_https_are_fetched(site, tmp_path):
    secret = tmp_path / "secret.html"
    secret.write_text("<p>not for the output")
    listed = [secret.as_uri(), str(secret), "ftp://127.0.0.1/", "data:text/html,<p>x", "s3://b/k"]
    moved = site.add("/to-file", redirect(secret.as_uri()))
    records = crawl([*listed, moved])
    assert {outcome(records[url]) for url in listed} == {"invalid_url"}
    assert records[listed[0]]["parse"]["error"]["code"] == "INVALID_BODY"
    assert outcome(records[moved]) == "http_status"
    assert "not for the output" not in str(records)


def test_another_download_handler_stops_the_crawl(site):
    other = (
        'DOWNLOAD_HANDLERS={"http": "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"}'
    )
    result = htmlparse("crawl", site.url, *ALLOW, "-s", other)
    assert (result.returncode, site.hits) == (1, [])
    assert "address guard cannot hold" in result.stderr


def test_a_request_cannot_choose_another_download_handler(site, tmp_path):
    (tmp_path / "own.py").write_text(
        "class Choose:\n    def process_request(self, request):\n"
        "        request.meta['download_handler'] = 'stock'\n"
    )
    named = {"stock": "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"}
    options = ("-s", 'DOWNLOADER_MIDDLEWARES={"own.Choose": 600}', "-s", "ROBOTSTXT_OBEY=0")
    options += ("-s", f"DOWNLOAD_HANDLERS_BY_NAME={json.dumps(named)}")
    result = htmlparse("crawl", site.url, *ALLOW, *options, env={"PYTHONPATH": str(tmp_path)})
    assert_fails(result, "address guard cannot hold")
    assert site.hits == []


def test_certificates_are_verified(tmp_path):
    authority, stranger = trustme.CA(), trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def secure_site(issuer):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        issuer.issue_cert("127-0-0-1.test").configure_cert(context)
        return Site(tls=context)

    with secure_site(authority) as good, secure_site(stranger) as bad:
        trusted, untrusted = (f"https://127-0-0-1.test:{each.port}/" for each in (good, bad))
        records = crawl(
            [trusted, untrusted, good.url], env={"SSL_CERT_FILE": str(tmp_path / "ca.pem")}
        )
    assert [outcome(records[url]) for url in (trusted, untrusted, good.url)] == ["ok", "tls", "tls"]
    assert bad.hits == []


def test_a_named_proxy_is_used_and_private_targets_are_still_refused(site, forbidden):
    proxy = site.url.replace("//", "//user:secret@")
    site.add("http://only-the-proxy-knows.test/robots.txt", reply("", 404))
    urls = ["http://only-the-proxy-knows.test/a", forbidden.url, "http://127-0-0-2.test/"]
    result = htmlparse("crawl", *urls, "--proxy", proxy)
    outcomes = {record["url"]: outcome(record) for record in read_records(result.stdout)}
    assert [outcomes[url] for url in urls] == ["ok", "blocked_address", "blocked_address"]
    assert site.hits_on(urls[0])[0].headers["Proxy-Authorization"] == "Basic dXNlcjpzZWNyZXQ="
    assert not [hit for hit in site.hits if "127" in hit.path]
    assert "secret" not in result.stdout + result.stderr


def test_no_port_listens_during_a_crawl(site):
    with start(*HTMLPARSE, "crawl", site.add("/hang", hang), *ALLOW) as process:
        wait_until(lambda: site.hits_on("/hang"))
        states = {each.status for each in psutil.Process(process.pid).net_connections()}
        process.kill()
    assert states == {psutil.CONN_ESTABLISHED}
