"""A stand-in for Confluent's Schema Registry.

It registers schemas and gives them back, for the user `weir` with the password `weir` or for the bearer
token `weir`. It checks no compatibility.
"""

import json
import threading
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

from process import HOST

CREDENTIALS = {f"Basic {b64encode(b'weir:weir').decode()}", "Bearer weir"}


class Registry(BaseHTTPRequestHandler):
    # A schema's id is its place in the list, from 1.
    schemas: ClassVar[list[str]] = []

    def do_GET(self) -> None:
        self.respond(None)

    def do_POST(self) -> None:
        self.respond(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["schema"])

    def respond(self, posted: str | None) -> None:
        status, answer = self.answer(posted)
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def answer(self, posted: str | None) -> tuple[int, dict[str, object]]:
        if self.headers["Authorization"] not in CREDENTIALS:
            return 401, {"error_code": 401, "message": "Unauthorized"}
        match urlsplit(self.path).path.split("/")[1:]:
            case ["subjects", _, "versions"] if posted:
                if posted not in self.schemas:
                    self.schemas.append(posted)
                return 200, {"id": self.schemas.index(posted) + 1}
            case ["schemas", "ids", number] if int(number) >= 1 << 31:
                return 404, {"error_code": 404, "message": "HTTP 404 Not Found"}
            case ["schemas", "ids", number] if 0 < int(number) <= len(self.schemas):
                return 200, {"schema": self.schemas[int(number) - 1]}
        return 404, {"error_code": 40403, "message": "Schema not found"}

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serve(_folder: Path) -> Iterator[int]:
    with HTTPServer((HOST, 0), Registry) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
