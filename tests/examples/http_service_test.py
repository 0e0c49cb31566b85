#!/usr/bin/env python3
"""http_service_test.py PROGRAM: clicks that many clients send show in the example's answers."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

DIRECT = build_opener(ProxyHandler({}))


def click(address: str, visitor: int) -> None:
    with DIRECT.open(f"{address}/clicks", f"page=/home&visitor={visitor}".encode()) as response:
        assert response.status == 202, response.status


def traffic(address: str, page: str) -> object:
    with DIRECT.open(f"{address}/traffic?page={page}") as response:
        return json.load(response)


def check(address: str) -> None:
    with ThreadPoolExecutor(4) as clients:
        list(clients.map(lambda number: click(address, number % 7), range(100)))
    deadline = time.monotonic() + 30
    while (found := traffic(address, "/home")) != {"views": 100, "visitors": 7}:
        assert time.monotonic() < deadline, found
    assert traffic(address, "/other") == {"views": 0, "visitors": 0}


def main() -> None:
    with subprocess.Popen([sys.argv[1]], stdout=subprocess.PIPE, text=True) as service:
        try:
            assert service.stdout
            check(service.stdout.readline().strip())
        finally:
            service.terminate()


if __name__ == "__main__":
    main()
