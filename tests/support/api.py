"""A real `htmlparse serve`, and a client for it."""

import httpx

from tests.support.commands import ALLOW, HTMLPARSE, htmlparse, start


class Api:
    """Its workers are its children only with `warm=False`."""

    def __init__(self, home, *options, warm=True, **env):
        self.home, self.env = home, {"HTMLPARSE_HOME": str(home)} | env
        command = (*HTMLPARSE, "serve", "--port", 0, *ALLOW, *options)
        self.process = start(*command, env=self.env, warm=warm)
        line = self.process.stderr.readline()
        if not line.startswith("Serving on "):
            self.process.kill()
            raise AssertionError(line + self.process.communicate()[1])
        self.url = line.split()[-1]
        limits = httpx.Limits(max_connections=None)
        self.client = httpx.Client(base_url=self.url, timeout=60, trust_env=False, limits=limits)

    def command(self, *words):
        result = htmlparse(*words, env=self.env)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def new_key(self, org="acme", *options):
        return self.command("keys", "create", "--org", org, "--rate", 10**6, *options).strip()

    def parse(self, key, **body):
        return self.client.post("/parse", json=body, headers={"Authorization": f"Bearer {key}"})

    def html_parser(self, key, section="", **body):
        path = f"/api/v1/html-parser{section}"
        return self.client.post(path, json=body, headers={"X-Api-Key": key})

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.client.close()
        self.process.terminate()
        self.output = "".join(self.process.communicate())


def code(response):
    return response.status_code, response.json()["error"]["code"]
