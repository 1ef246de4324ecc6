"""Loaded by every process that the tests start: a name service that never leaves the machine.

a-b-c-d.test is that address, with more of them joined by "_" for several answers.
"""

import ipaddress
import os
import socket
import sys
import time

real_getaddrinfo = socket.getaddrinfo
rebinding = iter(["127.0.0.1"])


def getaddrinfo(host, port, *arguments, **options):
    if host == "rebinding.test":
        addresses = [next(rebinding, "127.0.0.2")]
    elif host == "xn--bcher-kva.test":
        addresses = ["127.0.0.1"]
    elif host.startswith("slow-"):
        time.sleep(20)
        addresses = ["127.0.0.1"]
    elif host.startswith("127-"):
        addresses = host.removesuffix(".test").replace("-", ".").split("_")
    else:
        try:
            addresses = [host if host == "localhost" else str(ipaddress.ip_address(host))]
        except ValueError:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known") from None
    return [a for each in addresses for a in real_getaddrinfo(each, port, *arguments, **options)]


socket.getaddrinfo = getaddrinfo

# In a shell script that a test runs: see tests/support/warm.
if door := os.environ.pop("WORKERS_DOOR", None):
    sys.path.insert(0, __file__.rpartition("/tests/")[0])
    from tests.support.warm import fork_workers

    del sys.path[0]
    fork_workers(socket.socket(fileno=int(door)))
