"""Stands before the REST server, to do what it will not: ask for tokens, and lose or hold up commits."""

import json
import threading
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tables import SERVER

Answer = tuple[int, bytes]
# Given a way to pass a commit on, gives the answer, or None to hang up.
Fault = Callable[[Callable[[], Answer]], Answer | None]

PREFIX = "tenants/7"


@dataclass
class Gateway:
    url: str = ""
    # Those that it accepts. None: it asks for none.
    tokens: set[str] | None = None
    # What a client must send to get one.
    login: dict[str, str] = field(default_factory=dict)
    tokens_given: int = 0
    # One for each of the next commits.
    faults: list[Fault] = field(default_factory=list)
    requests: list[tuple[str, dict[str, str]]] = field(default_factory=list)

    def answer(self, path: str, headers: dict[str, str], body: bytes | None) -> Answer | None:
        self.requests.append((path, headers))
        if path.endswith("/tokens"):
            return self._give_token(body or b"")
        token = headers.get("Authorization", "").removeprefix("Bearer ")
        if self.tokens is not None and token not in self.tokens:
            return 401, json.dumps({"error": {"message": f"{token} is unknown", "code": 401}}).encode()
        if path.startswith("/v1/config"):
            return 200, json.dumps(
                {"defaults": {"prefix": "unused"}, "overrides": {"prefix": PREFIX}}
            ).encode()
        if not path.startswith(f"/v1/{PREFIX}/"):
            return 400, b""
        is_commit = body is not None and "/tables/" in path
        fault: Fault = self.faults.pop(0) if is_commit and self.faults else lambda send: send()
        return fault(lambda: forward(path.replace(f"/{PREFIX}", "", 1), body))

    def _give_token(self, body: bytes) -> Answer:
        if self.tokens is None or dict(urllib.parse.parse_qsl(body.decode())) != self.login:
            return 401, b'{"error": "invalid_client"}'
        self.tokens_given += 1
        token = f"token-{self.tokens_given}"
        self.tokens.add(token)
        return 200, json.dumps({"access_token": token, "token_type": "bearer", "expires_in": 3600}).encode()


def forward(path: str, body: bytes | None) -> Answer:
    request = urllib.request.Request(SERVER + path, body, {"Content-Type": "application/json"})
    try:
        with urllib.request.urlopen(request) as answer:
            return answer.status, answer.read()
    except urllib.error.HTTPError as error:
        return error.code, error.read()


@contextmanager
def serving(gateway: Gateway) -> Iterator[Gateway]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            size = int(self.headers.get("Content-Length", 0))
            if answer := gateway.answer(self.path, dict(self.headers), self.rfile.read(size) or None):
                self.send_response(answer[0])
                self.send_header("Content-Length", str(len(answer[1])))
                self.end_headers()
                self.wfile.write(answer[1])

        def do_POST(self) -> None:
            self.do_GET()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        gateway.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield gateway
        finally:
            server.shutdown()
