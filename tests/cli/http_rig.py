"""Runs `holdfast serve` or `holdfast ui` on a free loopback port, and talks to it."""

import http.client
import json
import os
import pty
import secrets
import signal
import subprocess
import urllib.parse

from harness import BIN

WRITE_TOKEN = secrets.token_hex(16)
READ_TOKEN = secrets.token_hex(16)
TOKENS = {"HOLDFAST_TOKEN": WRITE_TOKEN, "HOLDFAST_READ_TOKEN": READ_TOKEN}


class Reply:
    def __init__(self, response):
        self.status = response.status
        self.headers = response.headers
        self.body = response.read()
        is_json = self.body and self.headers.get("Content-Type") == "application/json"
        self.json = json.loads(self.body) if is_json else None

    def __repr__(self):
        return f"Reply({self.status}, {self.body[:300]!r})"


class Server:
    """With `terminal`, stdin is a terminal: a person runs it."""

    def __init__(self, project, *args, env=TOKENS, terminal=False):
        self.keyboard, device = pty.openpty()
        self.process = subprocess.Popen(
            [BIN, *args, "--port", "0", "--json"], cwd=project.root, env={**project.env, **env},
            stdin=device if terminal else subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE, text=True)
        os.close(device)
        self.started = self.announcement()
        self.address = urllib.parse.urlsplit(self.started["url"])
        self.token = env.get("HOLDFAST_TOKEN")

    def announcement(self):
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        return json.loads(line)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.send_signal(signal.SIGTERM)
        output, errors = self.process.communicate(timeout=60)
        os.close(self.keyboard)
        assert (self.process.returncode, output, errors) == (0, "", "")

    def connect(self):
        return http.client.HTTPConnection(self.address.hostname, self.address.port, timeout=60)

    def request(self, method, path, body=None, token=..., headers=()):
        token = self.token if token is ... else token
        connection = self.connect()
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body,
                           {**({"Authorization": f"Bearer {token}"} if token else {}),
                            **dict(headers)})
        reply = Reply(connection.getresponse())
        connection.close()
        return reply

    def api(self, operation, token=..., status=200, **args):
        reply = self.request("POST", "/api/" + operation.replace(" ", "/"), args, token)
        assert reply.status == status, reply
        return reply.json

    def tool(self, name, token=..., **args):
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call",
                   "params": {"name": name, "arguments": args}}
        return self.request("POST", "/mcp", message, token).json["result"]

    def sign_in(self, link):
        """Does what the page does with the link that `ui` prints."""
        return self.request("POST", "/api/caller", token=link.split("#code=")[1])
