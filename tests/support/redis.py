"""A real Redis, with persistence on."""

import json
import socket
import subprocess

from tests.support.commands import htmlparse, program, read_records
from tests.support.servers import free_port, wait_until


class RedisServer:
    def __init__(self, folder, *options):
        self.folder, self.port, self.options = folder, free_port(), options
        self.env = {"HTMLPARSE_REDIS_URL": f"redis://127.0.0.1:{self.port}"}
        self.start()

    def start(self):
        options = f"--bind 127.0.0.1 --port {self.port} --appendonly yes".split()
        command = [program("redis-server"), *options, *self.options]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_until(self._answers)

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()

    def queue(self, action, *arguments, **options):
        return htmlparse("queue", action, "q", *arguments, env=self.env, **options)

    def status(self):
        return json.loads(self.queue("status").stdout)

    def exported(self):
        return read_records(self.queue("export").stdout)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
